package diagram

import (
	"fmt"
	"strings"

	"github.com/archls/archls/analysis/structure"
	"github.com/archls/archls/index/text"
)

// DOT draws a graph for Graphviz.
func DOT(s *structure.Structure) string {
	var out strings.Builder
	d := diagramOf(s)
	out.WriteString("digraph archls {\n  rankdir=LR\n  node [shape=box]\n")
	for i, g := range d.groups {
		indent := "  "
		if g.title != "" {
			indent = "    "
			fmt.Fprintf(&out, "  subgraph cluster_%d {\n    label=%s\n", i, dotText(g.title))
		}
		for _, b := range g.boxes {
			fmt.Fprintf(&out, "%s%s [label=%s", indent, b.key, dotText(b.label))
			if b.target {
				out.WriteString(", penwidth=3")
			}
			if b.inCycle {
				fmt.Fprintf(&out, ", color=%q", cycleColour)
			}
			out.WriteString("]\n")
		}
		if g.title != "" {
			out.WriteString("  }\n")
		}
	}
	for _, c := range d.lines {
		var attributes []string
		if c.label != "" {
			attributes = append(attributes, "label="+dotText(c.label))
		}
		if c.weak {
			attributes = append(attributes, "style=dashed")
		}
		if c.colour != "" {
			attributes = append(attributes, "color="+dotText(c.colour))
		}
		fmt.Fprintf(&out, "  %s -> %s", c.from, c.to)
		if len(attributes) > 0 {
			fmt.Fprintf(&out, " [%s]", strings.Join(attributes, ", "))
		}
		out.WriteString("\n")
	}
	return out.String() + "}\n"
}

// Graphviz reads both backslash escapes and HTML entities in a label.
var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

func dotText(s string) string {
	return `"` + dotEscapes.Replace(strings.ToValidUTF8(text.Plain(s), "\uFFFD")) + `"`
}
