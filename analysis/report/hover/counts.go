package hover

// This file puts the figures of a blast radius in words, each with its unit.

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/symbolgraph"
	"github.com/archls/archls/index/text"
)

func (c Renderer) counts(r *impact.Radius) string {
	direct := c.strong(text.Count(len(r.Direct), "direct dependent"))
	if details := joined(": ", c.unit(r), c.kinds(r)); details != "" {
		direct += " (" + details + ")"
	}
	return fmt.Sprintf("%s · %d transitive · %s", direct, len(r.Transitive), text.Count(r.Tests(), "test"))
}

// unit says what the dependents are, unless they are nodes as the target is.
func (c Renderer) unit(r *impact.Radius) string {
	folders := 0
	for _, n := range r.Direct {
		if n.Target.Kind == resolve.Folder {
			folders++
		}
	}
	plural := func(noun string) string {
		if len(r.Direct) == 1 {
			return noun
		}
		return noun + "s"
	}
	switch {
	case len(r.Direct) == 0 || (r.Target.Kind == resolve.Node && folders == 0):
		return ""
	case r.Target.Kind == resolve.Node && folders < len(r.Direct):
		return text.Count(len(r.Direct)-folders, "node") + " and " + text.Count(folders, "folder")
	case folders == 0:
		return plural("file")
	}
	if packages := c.otherPackages(r); packages > 0 {
		return plural("folder") + " in " + text.Count(packages, "package")
	}
	return plural("folder")
}

// otherPackages counts the packages that depend on a folder which is itself one.
func (c Renderer) otherPackages(r *impact.Radius) int {
	if r.Target.Kind != resolve.Folder || c.Snapshot.ProjectOf(r.Target.Path) != r.Target.Path {
		return 0
	}
	packages := map[string]bool{}
	for _, n := range r.Direct {
		packages[c.Snapshot.ProjectOf(n.Path)] = true
	}
	return len(packages)
}

// uses counts the places that depend on a symbol outside the tests.
func (c Renderer) uses(r *impact.Radius) string {
	var byRelation [symbolgraph.Dispatch + 1]int
	uncertain := 0
	for _, use := range r.Uses {
		if !impact.IsInTest(c.Snapshot, use) && !impact.IsOwn(use) {
			byRelation[use.Relation]++
			if !use.Certain {
				uncertain++
			}
		}
	}
	var parts []string
	for relation, noun := range [...]string{symbolgraph.Uses: "use", symbolgraph.Implements: "implementer", symbolgraph.Dispatch: "dispatched call"} {
		if byRelation[relation] > 0 {
			parts = append(parts, text.Count(byRelation[relation], noun))
		}
	}
	if uncertain > 0 {
		parts = append(parts, fmt.Sprint(uncertain, " not certain"))
	}
	return strings.Join(parts, " · ")
}

// contracts names the members of interfaces and base classes that a method stands in for.
func (c Renderer) contracts(t resolve.Target) string {
	if t.Kind != resolve.Symbol {
		return ""
	}
	return listed("Implements", firstFew(c.Snapshot.SymbolGraph().Overridden(impact.SymbolOf(t)), mostNames, func(contract symbolgraph.Symbol) string {
		return c.link(contract.Name, impact.TargetOf(c.Snapshot, contract))
	}))
}

// caveats lists the gaps that concern the target.
func caveats(gaps impact.Gaps) []string {
	var notes []string
	if len(gaps.NoParser) > 0 {
		notes = append(notes, "no parser for "+strings.Join(gaps.NoParser, ", "))
	}
	if gaps.Skipped > 0 {
		notes = append(notes, text.Count(gaps.Skipped, "file")+" left out")
	}
	if gaps.Own > 0 {
		notes = append(notes, text.Count(gaps.Own, "import")+" unresolved here")
	}
	if gaps.Towards > 0 {
		notes = append(notes, text.Count(gaps.Towards, "unresolved import")+" may mean it")
	}
	if len(gaps.Hiding) > 0 {
		names := firstFew(gaps.Hiding, fewNames, path.Base)
		notes = append(notes, "its name is in "+strings.Join(names, ", ")+", which archls cannot read")
	}
	if gaps.Framework != "" {
		notes = append(notes, gaps.Framework+" imports it with no statement")
	}
	if gaps.Unnamed {
		notes = append(notes, "a library or the language itself may call it")
	}
	return notes
}

// kinds breaks the direct dependents down, unless they all simply import the target.
func (c Renderer) kinds(r *impact.Radius) string {
	counts := map[string]int{}
	var order []string
	for _, n := range r.Direct {
		kind := n.Kind
		if r.Target.Kind == resolve.Node && n.Cause.Kind != graph.Declared && kind != model.PartOf {
			kind = "value"
		}
		counts[kind]++
		if counts[kind] == 1 {
			order = append(order, kind)
		}
	}
	if len(order) == 0 || r.Target.Kind == resolve.Symbol || (len(order) == 1 && order[0] == "value") {
		return ""
	}
	slices.SortStableFunc(order, func(a, b string) int { return counts[b] - counts[a] })
	for i, kind := range order {
		switch n := counts[kind]; kind {
		case "value":
			order[i] = fmt.Sprint(n, " import it")
			if n == 1 {
				order[i] = "1 imports it"
			}
		case "type":
			order[i] = fmt.Sprint(n, " for types only")
		case model.PartOf:
			order[i] = text.Count(n, "part")
		case model.DependsOn, "":
			order[i] = fmt.Sprint(n, " declared")
		default:
			order[i] = fmt.Sprint(n, " ", c.words(kind))
		}
	}
	return strings.Join(order, ", ")
}
