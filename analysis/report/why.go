package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/lipgloss/tree"

	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/analysis/report/style"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/text"
)

// WhyTree renders a blast radius for a terminal. The sum comes last, where the eye is. It lists at most mostUses uses.
func WhyTree(why impact.Why, mostUses int) string {
	var out strings.Builder
	fmt.Fprintln(&out, style.Bold.Render(text.Plain(why.Node.RefID)), style.Faint.Render(text.Plain(why.Node.Kind)))
	for _, line := range []string{why.Node.Summary, why.Node.Signature, why.Node.Comment} {
		if line != "" {
			fmt.Fprintln(&out, text.Plain(text.OneLine(line)))
		}
	}
	out.WriteString(usesList(why.Uses, mostUses))
	for _, side := range []struct {
		title    string
		style    lipgloss.Style
		branches []*impact.Branch
	}{{"Depends on", style.Cyan, why.Upstream}, {"Used by", style.Green, why.Downstream}} {
		if len(side.branches) > 0 {
			top := tree.Root(side.style.Bold(true).Render(side.title)).EnumeratorStyle(side.style.PaddingRight(1))
			fmt.Fprintf(&out, "\n%s\n", grow(top, side.branches))
		}
	}
	out.WriteString(inYAML(why, mostUses))
	fmt.Fprintf(&out, "\n%s", style.Bold.Render(text.Count(why.Reach.Direct, "direct dependent")))
	var kinds []string
	for _, kind := range slices.Sorted(maps.Keys(why.Reach.ByKind)) {
		kinds = append(kinds, fmt.Sprintf("%d %s", why.Reach.ByKind[kind], text.Plain(kind)))
	}
	if len(kinds) > 1 {
		fmt.Fprintf(&out, " (%s)", strings.Join(kinds, ", "))
	}
	fmt.Fprintf(&out, " · %d transitive · %s\n", why.Reach.Transitive, text.Count(why.Reach.Tests, "test"))
	if len(why.Downstream) > 0 && why.Downstream[0].EdgeKind != index.TracesTo && why.Downstream[0].EdgeKind != index.Verifies {
		fmt.Fprintf(&out, "%.0f%% of the dependents listed are documented", why.Impact.DocCoverage)
		if why.Impact.StaleCount > 0 {
			fmt.Fprint(&out, ", ", style.Yellow.Render(fmt.Sprintf("%d stale", why.Impact.StaleCount)))
		}
		fmt.Fprintln(&out)
	}
	if why.Truncated {
		fmt.Fprintln(&out, style.Faint.Render("The tree is cut; raise --depth or --max-nodes to see more."))
	}
	if len(why.NoParser) > 0 {
		fmt.Fprintln(&out, style.Yellow.Render("No parser for "+strings.Join(why.NoParser, ", ")+": dependents in that language are unknown."))
	}
	if why.UnresolvedImports > 0 {
		fmt.Fprintln(&out, style.Yellow.Render(text.Count(why.UnresolvedImports, "import")+" unresolved in the workspace; `archls graph` lists them."))
	}
	return out.String() + Unknown(why.Unknown)
}

// usesList has a line for each use, and a count of those in tests.
func usesList(uses []impact.Use, most int) string {
	if len(uses) == 0 {
		return ""
	}
	var lines []string
	for _, use := range uses {
		line := text.Plain(strings.TrimSpace(fmt.Sprintf("%s:%d:%d %s", use.Path, use.Line, use.Column, use.Symbol)))
		if remark := use.Remark(); remark != "" {
			line += " " + style.Faint.Render("("+remark+")")
		}
		if !use.Test {
			lines = append(lines, line)
		}
	}
	inTests := len(uses) - len(lines)
	lines = cutTo(lines, most)
	if inTests > 0 {
		lines = append(lines, style.Faint.Render(fmt.Sprintf("%d in tests", inTests)))
	}
	return titledList("Uses", lines)
}

func cutTo(lines []string, most int) []string {
	if len(lines) > most {
		return append(lines[:most], style.Faint.Render(fmt.Sprintf("%d more", len(lines)-most)))
	}
	return lines
}

func titledList(title string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	list := tree.Root(style.Green.Bold(true).Render(title)).EnumeratorStyle(style.Green.PaddingRight(1))
	for _, line := range lines {
		list.Child(line)
	}
	return fmt.Sprintf("\n%s\n", list)
}

// inYAML lists a service's code, and for any other target the lines that name it and the services that it reaches.
func inYAML(why impact.Why, most int) string {
	var code, named, services []string
	for _, name := range why.Code {
		code = append(code, text.Plain(name))
	}
	for _, n := range why.NamedBy {
		named = append(named, text.Plain(fmt.Sprintf("%s:%d:%d", n.Path, n.Line, n.Column)))
	}
	for _, service := range why.Services {
		services = append(services, text.Plain(service.Name)+" "+style.Faint.Render("("+text.Plain(service.Remark())+")"))
	}
	return titledList("Code", cutTo(code, most)) + titledList("Named by", cutTo(named, most)) + titledList("Services", cutTo(services, most))
}

// mostSummary keeps a branch to one line of a terminal.
const mostSummary = 60

func grow(parent *tree.Tree, branches []*impact.Branch) *tree.Tree {
	for _, branch := range branches {
		label := text.Plain(branch.RefID)
		if branch.EdgeKind != "value" && branch.EdgeKind != "" {
			label += " " + style.Faint.Render("("+text.Plain(branch.EdgeKind)+")")
		}
		if branch.Uncertain {
			label += " " + style.Faint.Render("(not certain)")
		}
		if summary := []rune(text.Plain(text.OneLine(branch.Summary))); len(summary) > mostSummary {
			label += "  " + style.Faint.Render(string(summary[:mostSummary-1])+"…")
		} else if len(summary) > 0 {
			label += "  " + style.Faint.Render(string(summary))
		}
		parent.Child(grow(tree.Root(label), branch.Children))
	}
	return parent
}
