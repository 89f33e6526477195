// Package diagram has the one kind of picture that archls draws, and renders it as SVG, Mermaid or DOT.
// It also prints a graph as rows or as a summary.
//   - An arrow points at what is depended on, and runs down unless it is Against the others.
//   - A label is never cut, only wrapped, and is always text: no name can be taken for syntax.
package diagram

import (
	"strings"

	"github.com/charmbracelet/lipgloss"

	"github.com/archls/archls/analysis/report/layout"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/text"
)

// Diagram is a picture, before it has a layout or a format. Frames count from 1, and 0 is none.
type Diagram struct {
	// Title is for those who cannot see it.
	Title  string
	Frames []Frame
	Boxes  []Box
	Arrows []Arrow
	// Legend is sentences.
	Legend []string
	// IsRanked makes Mermaid and DOT keep the rows of archls's own layout, which fit a window.
	IsRanked bool
}

// Frame lies in another that comes before it, and holds a box at some depth.
type Frame struct {
	Title string
	Frame int
	Link  Link
}

// Box is a label, with a note below it and signs beside it.
type Box struct {
	Label, Note string
	Frame       int
	Look        Look
	Link        Link
	Signs       []Sign
}

// Look is how a box is drawn. Its value is its class in every format.
type Look string

// The looks besides the plain one: what the picture is about, and several things folded into one.
const (
	Subject Look = "subject"
	Folded  Look = "folded"
)

// Sign is a small button in a box.
type Sign struct {
	Mark  rune
	Warns bool
	Link  Link
}

// Link is where a click leads: to a view of a target, to a section of the same page, or to a line of a file.
// The zero Link leads nowhere.
type Link struct {
	View, Target, Level, Family string
	Section                     string
	Path                        string
	Line                        int
	// Hint says what a click does.
	Hint string
}

// Arrow joins two different boxes, by their places.
type Arrow struct {
	From, To int
	Label    string
	// IsWeak draws it dashed.
	IsWeak    bool
	IsAgainst bool
}

const againstColour = "#d62728"

// In pixels. Text is set in a monospaced font, so that its width is known without one.
const (
	labelCell, noteCell = 8, 7
	lineHeight          = 16
	boxPadding          = 10
	signWidth           = 18
	// longestLine is in cells.
	longestLine = 26
)

// wrap breaks words into lines, after a space, else after a separator. A word is broken only if it is longer than any line.
func wrap(words string, longest int) (lines []string) {
	line, lastBreak := "", 0
	for _, r := range strings.ToValidUTF8(text.Plain(words), "\uFFFD") {
		width := lipgloss.Width(line + string(r))
		if r != ' ' && width > longest && (lastBreak > 0 || width > longestLine) {
			if lastBreak == 0 {
				lastBreak = len(line)
			}
			lines, line, lastBreak = append(lines, line[:lastBreak]), line[lastBreak:], 0
		}
		line += string(r)
		if r == ' ' || (strings.ContainsRune("/-_#", r) && !strings.Contains(line, " ")) {
			lastBreak = len(line)
		}
	}
	if line != "" {
		lines = append(lines, line)
	}
	return lines
}

func widest(lines []string) (cells int) {
	for _, line := range lines {
		cells = max(cells, lipgloss.Width(strings.TrimSpace(line)))
	}
	return cells
}

func (b Box) lines(longest int) (label, note []string) {
	return wrap(b.Label, longest), wrap(b.Note, longest)
}

// measured is the diagram as the layout sees it.
func (d *Diagram) measured() (g layout.Graph) {
	const narrowest = 40
	for _, b := range d.Boxes {
		label, note := b.lines(longestLine)
		width := max(narrowest, widest(label)*labelCell, widest(note)*noteCell) + len(b.Signs)*signWidth
		g.Boxes = append(g.Boxes, layout.Box{Width: width + 2*boxPadding, Height: (len(label)+len(note)+1)*lineHeight + 2, Frame: b.Frame})
	}
	for _, f := range d.Frames {
		g.Frames = append(g.Frames, layout.Frame{TitleWidth: lipgloss.Width(text.Plain(f.Title)) * labelCell, Frame: f.Frame})
	}
	for i, a := range d.Arrows {
		arrow := layout.Arrow{From: a.From, To: a.To, Upward: a.IsAgainst}
		if a.IsWeak || a.IsAgainst || a.Label != "" {
			arrow.Style = i + 1
		}
		g.Arrows = append(g.Arrows, arrow)
	}
	return g
}

// ranks returns the boxes from the top down, and for each arrow how many rows it spans, at least 1.
func (d *Diagram) ranks() (boxes, lengths []int) {
	rowOf := make([]int, len(d.Boxes))
	if d.IsRanked {
		for r, row := range layout.Rows(d.measured()) {
			for _, box := range row {
				boxes, rowOf[box] = append(boxes, box), r
			}
		}
	}
	for box := len(boxes); box < len(d.Boxes); box++ {
		boxes = append(boxes, box)
	}
	for _, a := range d.Arrows {
		lengths = append(lengths, max(1, rowOf[a.To]-rowOf[a.From], rowOf[a.From]-rowOf[a.To]))
	}
	return boxes, lengths
}

// isTurned reports whether an arrow is written from its head to its tail: one of a map that closes a cycle.
// Else Mermaid and Graphviz may turn others to break it.
func (d *Diagram) isTurned(a Arrow) bool {
	if !d.IsRanked || !a.IsAgainst {
		return false
	}
	order := graph.NewOrder(len(d.Boxes))
	for _, other := range d.Arrows {
		if !other.IsAgainst {
			order.Add(other.From, other.To)
		}
	}
	return order.Reaches(a.To, a.From)
}

// nest visits the boxes in their order, each frame where its first box is. It calls enter and leave around a frame's own.
func (d *Diagram) nest(boxes []int, visit func(box, depth int), enter func(frame, depth int), leave func(depth int)) {
	contents := make([][]int, len(d.Frames)+1) // a frame is there as its negative
	for _, box := range boxes {
		for item, frame := box, d.Boxes[box].Frame; ; item, frame = -frame, d.Frames[frame-1].Frame {
			contents[frame] = append(contents[frame], item)
			if frame == 0 || len(contents[frame]) > 1 {
				break
			}
		}
	}
	var walk func(frame, depth int)
	walk = func(frame, depth int) {
		for _, item := range contents[frame] {
			if item >= 0 {
				visit(item, depth)
				continue
			}
			enter(-item, depth)
			walk(-item, depth+1)
			leave(depth)
		}
	}
	walk(0, 1)
}

// legendCells is the width of a legend.
const legendCells = 84

func (d *Diagram) legendLines() (lines []string) {
	for _, sentence := range d.Legend {
		for _, line := range wrap(sentence, legendCells) {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}
