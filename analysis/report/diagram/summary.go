package diagram

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/archls/archls/analysis/report/style"
	"github.com/archls/archls/analysis/structure"
	"github.com/archls/archls/index/text"
)

// summaryRows is how many entries a list of the summary shows.
const summaryRows = 10

// Summary says what is most depended on, which boundaries are busiest, and what the cycles are.
func Summary(s *structure.Structure) string {
	var out strings.Builder
	t := s.Totals
	fmt.Fprintln(&out, style.Bold.Render(graphScope(s)))
	fmt.Fprintf(&out, "%s in %s, %s%s\n", text.Count(t.Vertices, s.Level), text.Count(t.Zones, "zone"), text.Count(t.Edges, "edge"),
		byKind(t.ValueEdges, t.TypeEdges, t.DynamicEdges, t.DeclaredEdges))
	if t.UnreadFiles > 0 {
		fmt.Fprintln(&out, style.Yellow.Render("The imports of "+text.Count(t.UnreadFiles, "source file")+" are missing: archls has no parser for the language, or skipped the file."))
	}

	used := slices.DeleteFunc(slices.Clone(s.Vertices), func(v *structure.Vertex) bool { return v.In == 0 })
	slices.SortStableFunc(used, func(a, b *structure.Vertex) int { return cmp.Compare(b.In, a.In) })
	ranking(&out, "Most depended on", used[:min(len(used), summaryRows)], func(v *structure.Vertex) (int, string) {
		if v.ValueIn == v.In || s.Level == structure.ServiceLevel {
			return v.In, text.Plain(v.ID)
		}
		return v.In, text.Plain(v.ID) + style.Faint.Render(fmt.Sprintf(" (%d by value)", v.ValueIn))
	})

	busiest := slices.Clone(s.ZoneEdges)
	slices.SortStableFunc(busiest, func(a, b *structure.ZoneEdge) int { return cmp.Compare(b.Imports, a.Imports) })
	ranking(&out, "Busiest boundaries", busiest[:min(len(busiest), summaryRows)], func(e *structure.ZoneEdge) (int, string) {
		return e.Imports, arrows(e.From, e.To) + style.Faint.Render(byKind(e.Value, e.Type, e.Dynamic, 0))
	})

	upward := slices.DeleteFunc(busiest, func(e *structure.ZoneEdge) bool { return e.BackEdges+e.TypeInversions == 0 })
	slices.SortStableFunc(upward, func(a, b *structure.ZoneEdge) int {
		return cmp.Or(cmp.Compare(b.BackEdges, a.BackEdges), cmp.Compare(b.TypeInversions, a.TypeInversions))
	})
	ranking(&out, "Against the layers", upward, func(e *structure.ZoneEdge) (int, string) {
		return e.BackEdges + e.TypeInversions, arrows(e.From, e.To) +
			style.Faint.Render(" ("+text.Count(e.BackEdges, "back-edge")+", "+text.Count(e.TypeInversions, "type inversion")+")")
	})

	cycles := slices.DeleteFunc(slices.Clone(s.Cycles), func(c *structure.Cycle) bool { return c.OnePackage })
	ranking(&out, "Cycles"+byKind(t.ValueCycles, t.TypeCycles, t.DynamicCycles, t.DeclaredCycles), cycles, func(c *structure.Cycle) (int, string) {
		loop := c.Path
		if len(loop) > summaryRows {
			loop = slices.Concat(loop[:summaryRows-2], []string{"…"}, loop[len(loop)-1:])
		}
		return len(c.Members), s.Level + "s, " + c.Kind + ": " + arrows(loop...)
	})
	if len(cycles) == 0 && t.PackageCycles > 0 {
		fmt.Fprintln(&out, "\nNo cycles, other than among the files of one package.")
	} else if len(cycles) == 0 {
		fmt.Fprintln(&out, "\nNo cycles.")
	}

	ranking(&out, "Edges by declared authority", s.AuthorityCounts, func(a structure.AuthorityCount) (int, string) { return a.Edges, text.Plain(a.Label) })
	if t.AlsoReachable > 0 {
		fmt.Fprintf(&out, "\nAlso reachable at distance 2 or more: %s. That does not make an import removable.\n", text.Count(t.AlsoReachable, "value edge"))
	}
	return out.String()
}

func graphScope(s *structure.Structure) string {
	scope := "Production code"
	if s.Tests {
		scope = "Code and tests"
	}
	if s.Level == structure.ServiceLevel {
		scope = "Services"
	}
	if s.Within != "" {
		scope += " within " + text.Plain(s.Within)
	}
	if s.Around != nil {
		scope += ", up to " + text.Count(s.Around.Depth, "step") + " from " + text.Plain(s.Around.Target)
	}
	return scope
}

// ranking writes a titled list of figures with their words, unless it is empty.
func ranking[T any](out *strings.Builder, title string, entries []T, row func(T) (int, string)) {
	if len(entries) == 0 {
		return
	}
	fmt.Fprintf(out, "\n%s\n", style.Bold.Render(title))
	for _, entry := range entries[:min(len(entries), summaryRows)] {
		n, words := row(entry)
		fmt.Fprintf(out, "%6d %s\n", n, words)
	}
	if more := len(entries) - summaryRows; more > 0 {
		fmt.Fprintln(out, style.Faint.Render(fmt.Sprintf("       and %d more; --json lists all", more)))
	}
}

func arrows(names ...string) string { return text.Plain(strings.Join(names, " → ")) }

func byKind(value, typeOnly, dynamic, declared int) string {
	var parts []string
	for i, n := range []int{value, typeOnly, dynamic, declared} {
		if n > 0 {
			parts = append(parts, strconv.Itoa(n)+" "+[]string{structure.Value, structure.Type, structure.Dynamic, structure.Declared}[i])
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return " (" + strings.Join(parts, ", ") + ")"
}
