package diagram

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/archls/archls/index/text"
)

// Mermaid's defaults for maxEdges and maxTextSize, which a diagram cannot raise for itself.
const (
	mermaidEdges = 500
	mermaidText  = 50_000
)

// mermaidSettings keeps a picture narrow, and so its text large. Labels come wrapped.
const mermaidSettings = `%%{init: {"themeVariables": {"fontSize": "16px"}, "flowchart": {"wrappingWidth": 720, "minNodeWidth": 40, "padding": 8, "nodeSpacing": 24}}}%%`

// mermaidLine is how long a label's line may be. Mermaid sets all the boxes of a wide fan of arrows side by side, so there it is short.
func (d *Diagram) mermaidLine() int {
	const wideFan, shortLine = 8, 14
	in, out := make([]int, len(d.Boxes)), make([]int, len(d.Boxes))
	for _, a := range d.Arrows {
		in[a.To]++
		out[a.From]++
		if d.IsRanked && max(in[a.To], out[a.From]) >= wideFan {
			return shortLine
		}
	}
	return longestLine
}

// Mermaid writes a diagram as a flowchart. warning is set if Mermaid would refuse it for its size.
func (d *Diagram) Mermaid() (chart, warning string) {
	var out strings.Builder
	line := func(depth int, words string) { out.WriteString(strings.Repeat("  ", depth) + words + "\n") }
	line(0, "flowchart TB")
	line(1, mermaidSettings)
	boxes, lengths := d.ranks()
	longest := d.mermaidLine()
	d.nest(boxes, func(box, depth int) {
		b := d.Boxes[box]
		label, note := b.lines(longest)
		class := ""
		if b.Look != "" {
			class = ":::" + string(b.Look)
		}
		line(depth, fmt.Sprintf("n%d[%s]%s", box, mermaidLines(append(label, note...)), class))
	}, func(frame, depth int) {
		line(depth, fmt.Sprintf("subgraph z%d[%s]", frame, mermaidLines([]string{d.Frames[frame-1].Title})))
	}, func(depth int) { line(depth, "end") })
	var against []string
	for i, a := range d.Arrows {
		arrow := "-" + strings.Repeat("-", lengths[i]) + ">"
		if a.IsWeak {
			arrow = "-" + strings.Repeat(".", lengths[i]) + "->"
		}
		if a.Label != "" {
			arrow += "|" + mermaidLines([]string{a.Label}) + "|"
		}
		if d.isTurned(a) { // Mermaid has no arrow with a head at its start alone; two are true of a cycle
			arrow, a.From, a.To = "<"+arrow, a.To, a.From
		}
		line(1, fmt.Sprintf("n%d %s n%d", a.From, arrow, a.To))
		if a.IsAgainst {
			against = append(against, strconv.Itoa(i))
		}
	}
	if len(against) > 0 {
		line(1, "linkStyle "+strings.Join(against, ",")+" stroke:"+againstColour)
	}
	if len(d.Legend) > 0 && len(boxes) > 0 {
		line(1, fmt.Sprintf("n%d ~~~ legend[%s]:::legend", boxes[len(boxes)-1], mermaidLines(d.legendLines())))
	}
	for _, class := range [][2]string{
		{string(Subject), "stroke-width:4px"}, {string(Folded), "stroke-dasharray:3 3"}, {"legend", "fill:none,stroke:none,text-align:left"},
	} {
		if strings.Contains(out.String(), "]:::"+class[0]) {
			line(1, "classDef "+class[0]+" "+class[1])
		}
	}
	chart = out.String()
	if size := len(utf16.Encode([]rune(chart))); len(d.Arrows) > mermaidEdges || size > mermaidText {
		warning = fmt.Sprintf("this diagram has %s and %d characters, and by default Mermaid draws at most %d and %d; "+
			"narrow it with a target, --within or --level, or use --format dot\n",
			text.Count(len(d.Arrows), "edge"), size, mermaidEdges, mermaidText)
	}
	return chart, warning
}

func mermaidLines(lines []string) string {
	escaped := make([]string, len(lines))
	for i, line := range lines {
		escaped[i] = mermaidWords(strings.TrimSpace(line))
	}
	return `"` + cmp.Or(strings.Join(escaped, "<br>"), " ") + `"`
}

// mermaidWords escapes s. Even between quotes Mermaid reads Markdown, HTML and some
// keywords, so all but plainly harmless characters become entity codes.
func mermaidWords(s string) string {
	var out strings.Builder
	s = text.Plain(s)
	for i, r := range s {
		harmless := unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("/,(…", r)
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
	return out.String()
}
