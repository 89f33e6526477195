package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/health"
	"github.com/archls/archls/analysis/report/style"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/text"
)

// Status renders a project's health for a terminal. Long lists are cut; the JSON has them whole.
func Status(s *health.Status) string {
	noun := strings.TrimSuffix(s.Level, "s")
	out := &statusText{}
	fmt.Fprintf(out, "%s, %s · %s, %s\n", style.Bold.Render(text.Count(s.Nodes, noun)), text.Count(s.Edges, "edge"),
		text.Count(s.Files, "source file"), text.Count(s.FileEdges, "edge"))
	fmt.Fprintf(out, "Documented: %d of %s (%.0f%%), %d of %s\n", s.DocumentedNodes, text.Count(s.Nodes, noun), s.DocCoverage, s.DocumentedFiles, text.Count(s.Files, "file"))
	var verdicts []string
	for _, verdict := range []freshness.Verdict{freshness.OK, freshness.Stale, freshness.Missing, freshness.Unverified, freshness.Exempt} {
		if s.Docs[verdict] > 0 {
			verdicts = append(verdicts, fmt.Sprint(s.Docs[verdict], " ", verdict))
		}
	}
	fmt.Fprintln(out, "Docs:", cmp.Or(strings.Join(verdicts, ", "), "none"))
	out.WriteString(Unknown(s.Unknown))
	out.names("Isolated", s.Isolated)
	if s.UnparsedFiles+s.UnresolvedImports > 0 {
		fmt.Fprintln(out, style.Yellow.Render(fmt.Sprintf("Edges may be missing: %s not parsed, %s unresolved",
			text.Count(s.UnparsedFiles, "file"), text.Count(s.UnresolvedImports, "import"))))
	}
	out.ranked("Undocumented "+s.Level, s.Undocumented)
	out.ranked("Undocumented files", s.UndocumentedFiles)
	out.parts(s)
	if s.Trend == nil {
		fmt.Fprintf(out, "\n%s unknown: %s\n", style.Bold.Render("Trend"), text.Plain(s.TrendUnknown))
	} else {
		out.trend(s)
	}
	return out.String()
}

// These keep the status to about one screen.
const mostNames, mostRanked, mostParts = 8, 5, 15

type statusText struct{ strings.Builder }

func (out *statusText) names(title string, names []string) {
	if len(names) > mostNames {
		names = append(names[:mostNames:mostNames], fmt.Sprint("+", len(names)-mostNames))
	}
	if len(names) > 0 {
		fmt.Fprintf(out, "%s: %s\n", title, text.Plain(strings.Join(names, ", ")))
	}
}

// table writes the first rows in columns, and counts the rest.
func (out *statusText) table(rows [][]string, most int) {
	shown, widths := rows[:min(len(rows), most)], map[int]int{}
	for _, row := range shown {
		for i, cell := range row {
			row[i] = text.Plain(cell)
			widths[i] = max(widths[i], lipgloss.Width(row[i]))
		}
	}
	for _, row := range shown {
		line := ""
		for i, cell := range row {
			if widths[i] > 0 {
				line += "  " + cell + strings.Repeat(" ", widths[i]-lipgloss.Width(cell))
			}
		}
		fmt.Fprintln(out, strings.TrimRight(line, " "))
	}
	if len(rows) > most {
		fmt.Fprintln(out, " ", style.Faint.Render(fmt.Sprintf("+%d more in --json", len(rows)-most)))
	}
}

func (out *statusText) ranked(title string, all []health.Ranked) {
	var rows [][]string
	for _, r := range all[:min(len(all), mostRanked)] {
		rows = append(rows, []string{r.RefID, text.Count(r.Dependents, "dependent")})
	}
	if len(rows) > 0 {
		fmt.Fprintf(out, "\n%s\n", style.Bold.Render(title+" with most dependents"))
		out.table(rows, len(rows))
	}
}

func (out *statusText) parts(s *health.Status) {
	parts := slices.DeleteFunc(slices.Clone(s.Parts), func(p health.Part) bool { return p.Activity == nil })
	if len(parts) == 0 {
		return
	}
	slices.SortFunc(parts, func(a, b health.Part) int {
		return cmp.Or(b.Activity.Commits30-a.Activity.Commits30, b.Activity.Commits90-a.Activity.Commits90, b.Tests.Files-a.Tests.Files, cmp.Compare(a.RefID, b.RefID))
	})
	var rows [][]string
	levels, untested := map[health.Level]int{}, []string{}
	for _, p := range parts {
		row := []string{p.RefID, string(p.Activity.Level), text.Count(p.Tests.Files, "test file")}
		levels[p.Activity.Level]++
		if p.Activity.Commits90 > 0 {
			row = append(row, p.Activity.Pace(), "last "+p.Activity.LastCommit, p.Activity.Names())
		}
		rows = append(rows, row)
		if p.Tests.Files == 0 {
			untested = append(untested, p.RefID)
		}
	}
	summary := fmt.Sprintf("%d hot, %d warm, %d cold, %d dormant", levels[health.Hot], levels[health.Warm], levels[health.Cold], levels[health.Dormant])
	if s.ActivityUnknown != "" {
		summary = "unknown: " + text.Plain(s.ActivityUnknown)
	}
	fmt.Fprintf(out, "\n%s %s\n", style.Bold.Render("Activity"), summary)
	out.table(rows, mostParts)
	if s.UnplacedTests == 0 { // else any of them may have one
		out.names("No test file of their own", untested)
	} else {
		fmt.Fprintf(out, "%s not placed; a node can claim tests with `tests:`\n", text.Count(s.UnplacedTests, "test file"))
	}
}

func (out *statusText) trend(s *health.Status) {
	t := s.Trend
	fmt.Fprintf(out, "\n%s since %s (%s)\n", style.Bold.Render("Trend"), git.ID(t.Commit).Short(), t.Date)
	var rows [][]string
	figure := func(name string, before, now float64, unit string) {
		if before != now {
			rows = append(rows, []string{name, fmt.Sprintf("%v%s → %v%[2]s", before, unit, now)})
		}
	}
	count := func(name string, before, now int) {
		if before != now {
			rows = append(rows, []string{name, fmt.Sprintf("%d → %d", before, now), fmt.Sprintf("%+d", now-before)})
		}
	}
	count(s.Level, t.Before.Nodes, s.Nodes)
	count("edges", t.Before.Edges, s.Edges)
	count("isolated", t.Before.IsolatedNodes, s.IsolatedNodes)
	count("source files", t.Before.Files, s.Files)
	count("file edges", t.Before.FileEdges, s.FileEdges)
	figure("doc coverage", t.Before.DocCoverage, s.DocCoverage, "%")
	for _, verdict := range []freshness.Verdict{freshness.Stale, freshness.Missing, freshness.Unverified} {
		count(string(verdict)+" docs", t.Before.Docs[verdict], s.Docs[verdict])
	}
	if len(rows)+len(t.NodesGained)+len(t.EdgesGained) == 0 {
		rows = [][]string{{"no change"}}
	}
	out.table(rows, len(rows))
	out.names("Gained "+s.Level, t.NodesGained)
	out.names("Lost "+s.Level, t.NodesLost)
	out.edges("Gained edges:", t.EdgesGained)
	out.edges("Lost edges:", t.EdgesLost)
}

func (out *statusText) edges(title string, edges []health.Edge) {
	var rows [][]string
	for _, e := range edges {
		if e.Kind == model.DependsOn {
			e.Kind = ""
		}
		rows = append(rows, []string{e.Src + " → " + e.Dst, e.Kind, e.Contract})
	}
	if len(rows) > 0 {
		fmt.Fprintln(out, title)
		out.table(rows, mostNames)
	}
}
