package prose

import (
	"regexp"
	"strings"

	"github.com/archls/archls/index/text"
)

// Diagram is a Mermaid flowchart.
type Diagram struct {
	Arrows []Arrow
	// Labels maps a box's id to the first line of its label, if it has one.
	Labels map[string]string
}

// Arrow is a directed, solid link between two boxes, by id.
type Arrow struct {
	From, To string
	Span     text.Span
}

var (
	flowchartHeader = regexp.MustCompile(`(?m)^\s*(graph|flowchart)\b[ \t]*\w*;?`)
	flowchartOther  = regexp.MustCompile(`^\s*(%%|(subgraph|end|style|classDef|class|click|linkStyle|direction)\b)`)
	box             = regexp.MustCompile(`^\s*([\pL\pN_]+(?:[./-][\pL\pN_]+)*)(?:[\[({>]+[/\\]?\s*(?:"([^"]*)"|([^\])}]*))\s*[/\\]?[\])}]+)?(?::::[\w-]+)?`)
	connector       = regexp.MustCompile(`^\s*(&|;|(?:--|==|-\.)\s[^>]*?\s(?:--+|==+|\.+-)>?|<?(?:--+|==+|-\.+-|~~~)[>]?)(?:\s*\|[^|]*\|)?`)
	lineBreak       = regexp.MustCompile(`(?i)<br\s*/?>|\\n`)
	markup          = regexp.MustCompile(`</?\w+>|[*\x60]`)
)

// ReadFlowchart reads the boxes and arrows of a flowchart; other diagrams give false.
func ReadFlowchart(fence string, base int) (Diagram, bool) {
	header := flowchartHeader.FindStringIndex(fence)
	if header == nil {
		return Diagram{}, false
	}
	diagram := Diagram{Labels: map[string]string{}}
	base += header[1]
	for line := range strings.Lines(fence[header[1]:]) {
		if !flowchartOther.MatchString(line) {
			diagram.readStatement(line, base)
		}
		base += len(line)
	}
	return diagram, len(diagram.Arrows) > 0
}

// mostBoxes bounds each side of `a & b --> c & d`, whose arrows are the product of the two.
const mostBoxes = 50

// readStatement reads a chain such as `a & b --> c -->|label| d`.
func (d *Diagram) readStatement(line string, base int) {
	type placed struct {
		id    string
		start int
	}
	var from, to []placed
	for at := 0; ; {
		found := box.FindStringSubmatch(line[at:])
		if found == nil {
			return
		}
		id := found[1]
		if label := found[2] + found[3]; label != "" {
			d.Labels[id] = strings.TrimSpace(markup.ReplaceAllString(lineBreak.Split(label, 2)[0], ""))
		}
		to = append(to, placed{id, at + strings.Index(found[0], id)})
		at += len(found[0])
		for _, source := range from {
			d.Arrows = append(d.Arrows, Arrow{source.id, id, text.At(source.start, at).Shift(base)})
		}
		link := connector.FindStringSubmatch(line[at:])
		if link == nil || len(to) > mostBoxes {
			return
		}
		at += len(link[0])
		switch arrow := link[1]; {
		case arrow == "&":
		case strings.HasSuffix(arrow, ">") && !strings.HasPrefix(arrow, "<") && !strings.HasPrefix(arrow, "-."):
			from, to = to, nil
		default: // dotted, two-way and plain links claim no dependency
			from, to = nil, nil
		}
	}
}
