package diagram

import (
	"fmt"
	"strings"

	"github.com/archls/archls/index/text"
)

// DOT writes a diagram for Graphviz. Without newrank, dot fails on some cycles between clusters.
func (d *Diagram) DOT() string {
	var out strings.Builder
	line := func(depth int, words string) { out.WriteString(strings.Repeat("  ", depth) + words + "\n") }
	line(0, "digraph archls {")
	line(1, `newrank=true; ranksep=0.4; fontname="Helvetica"; labeljust=l`)
	line(1, `node [shape=box, style=rounded, fontname="Helvetica"]; edge [fontname="Helvetica"]`)
	if len(d.Legend) > 0 {
		line(1, "label="+dotLines(append(d.legendLines(), ""), `\l`))
	}
	boxes, lengths := d.ranks()
	d.nest(boxes, func(box, depth int) {
		label, note := d.Boxes[box].lines(longestLine)
		look := map[Look]string{Subject: ", penwidth=3", Folded: `, style="rounded,dashed"`}[d.Boxes[box].Look]
		line(depth, fmt.Sprintf("n%d [label=%s%s]", box, dotLines(append(label, note...), `\n`), look))
	}, func(frame, depth int) {
		line(depth, fmt.Sprintf("subgraph cluster_%d {", frame))
		line(depth+1, "label="+dotLines([]string{d.Frames[frame-1].Title}, ""))
	}, func(depth int) { line(depth, "}") })
	for i, a := range d.Arrows {
		var attributes []string
		if a.Label != "" {
			attributes = append(attributes, "label="+dotLines([]string{a.Label}, ""))
		}
		if a.IsWeak {
			attributes = append(attributes, "style=dashed")
		}
		if a.IsAgainst {
			attributes = append(attributes, `color="`+againstColour+`"`, "weight=0")
		}
		if d.isTurned(a) {
			attributes, a.From, a.To = append(attributes, "dir=back"), a.To, a.From
		}
		if lengths[i] > 1 {
			attributes = append(attributes, fmt.Sprint("minlen=", lengths[i]))
		}
		line(1, strings.TrimSuffix(fmt.Sprintf("n%d -> n%d [%s]", a.From, a.To, strings.Join(attributes, ", ")), " []"))
	}
	return out.String() + "}\n"
}

// Graphviz reads both backslash escapes and HTML entities in a label.
var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

func dotLines(lines []string, lineEnd string) string {
	escaped := make([]string, len(lines))
	for i, line := range lines {
		escaped[i] = dotEscapes.Replace(strings.ToValidUTF8(text.Plain(strings.TrimSpace(line)), "\uFFFD"))
	}
	return `"` + strings.Join(escaped, lineEnd) + `"`
}
