package diagram

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/archls/archls/analysis/structure"
	"github.com/archls/archls/index/text"
)

// Mermaid's defaults for maxEdges and maxTextSize, which a diagram cannot raise for itself.
const (
	mermaidEdges = 500
	mermaidText  = 50_000
)

// Mermaid draws a graph as a flowchart. warning is set if Mermaid would refuse it for its size.
func Mermaid(s *structure.Structure) (chart, warning string) {
	var out strings.Builder
	d := diagramOf(s)
	// marked holds the boxes of each class, and the connectors of each colour.
	marked := map[string][]string{}
	out.WriteString("flowchart LR\n")
	for i, g := range d.groups {
		indent := "  "
		if g.title != "" {
			indent = "    "
			fmt.Fprintf(&out, "  subgraph z%d[%s]\n", i, mermaidLabel(g.title))
		}
		for _, b := range g.boxes {
			fmt.Fprintf(&out, "%s%s[%s]\n", indent, b.key, mermaidLabel(b.label))
			if b.target {
				marked["target"] = append(marked["target"], b.key)
			}
			if b.inCycle {
				marked["cycle"] = append(marked["cycle"], b.key)
			}
		}
		if g.title != "" {
			out.WriteString("  end\n")
		}
	}
	for i, c := range d.lines {
		arrow := "-->"
		if c.weak {
			arrow = "-.->"
		}
		if c.label != "" {
			arrow += "|" + mermaidLabel(c.label) + "|"
		}
		fmt.Fprintf(&out, "  %s %s %s\n", c.from, arrow, c.to)
		marked[c.colour] = append(marked[c.colour], strconv.Itoa(i))
	}
	for _, mark := range [][2]string{
		{"target", "  classDef target stroke-width:4px\n  class %s target\n"},
		{"cycle", "  classDef cycle stroke:" + cycleColour + "\n  class %s cycle\n"},
		{cycleColour, "  linkStyle %s stroke:" + cycleColour + "\n"},
		{backEdgeColour, "  linkStyle %s stroke:" + backEdgeColour + "\n"},
	} {
		if keys := marked[mark[0]]; len(keys) > 0 {
			fmt.Fprintf(&out, mark[1], strings.Join(keys, ","))
		}
	}
	chart = out.String()
	if size := len(utf16.Encode([]rune(chart))); len(d.lines) > mermaidEdges || size > mermaidText {
		warning = fmt.Sprintf("this diagram has %s and %d characters, and by default Mermaid draws at most %d and %d; "+
			"narrow it with a target, --within or --level, or use --format dot\n",
			text.Count(len(d.lines), "edge"), size, mermaidEdges, mermaidText)
	}
	return chart, warning
}

// mermaidLabel quotes s. Even between quotes Mermaid reads Markdown, HTML and some
// keywords, so all but plainly harmless characters become entity codes.
func mermaidLabel(s string) string {
	var out strings.Builder
	s = text.Plain(s)
	for i, r := range s {
		harmless := unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("/,(", r)
		switch r {
		case '-':
			harmless = i > 0
		case '.', ')': // after a number they start a list, and after www a link
			harmless = i == 0 || (strings.Trim(s[:i], "0123456789") != "" && !strings.HasSuffix(strings.ToLower(s[:i]), "www"))
		case ' ':
			harmless = i > 0 && !strings.HasSuffix(s[:i], "direction")
		}
		if harmless {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return `"` + out.String() + `"`
}
