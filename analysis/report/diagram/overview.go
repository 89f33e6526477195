package diagram

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"github.com/archls/archls/analysis/overview"
	"github.com/archls/archls/analysis/parts"
	"github.com/archls/archls/analysis/report/style"
	"github.com/archls/archls/index/text"
)

// mostMembers and mostOthers bound the names in a family's box and in the legend.
const mostMembers, mostOthers = 8, 24

// OfOverview draws a map. Its frames and boxes are in the overview's order. It holds no counts.
func OfOverview(o *overview.Overview) *Diagram {
	d := &Diagram{Title: "The parts of " + cmp.Or(o.Within, "the workspace"), IsRanked: true}
	for _, f := range o.Frames {
		d.Frames = append(d.Frames, Frame{Title: f.Name, Frame: f.Frame})
	}
	others := ""
	for _, b := range o.Boxes {
		box := Box{Label: b.Name, Frame: b.Frame}
		switch {
		case b.IsOthers:
			box.Look = Folded
			others = "Others: " + names(b.Parts, "", mostOthers)
		case b.Family != "":
			box.Note = names(b.Parts, strings.TrimSuffix(path.Base(b.Name), "*"), mostMembers)
		}
		d.Boxes = append(d.Boxes, box)
	}
	hasAgainst := false
	for _, a := range o.Arrows {
		d.Arrows = append(d.Arrows, Arrow{From: a.From, To: a.To, IsAgainst: a.Against})
		hasAgainst = hasAgainst || a.Against
	}
	// The first sentence is the same whatever is left out, since a light link comes and goes with one import.
	d.Legend = []string{pointsAt + " Implied and light arrows are left out."}
	if len(o.Arrows) == 0 {
		d.Legend = []string{"No dependency between these parts is known."}
	}
	switch {
	case o.Tangled > 0:
		d.Legend = append(d.Legend, "Red runs against the layers, or closes a cycle. Only the heaviest are drawn.")
	case hasAgainst:
		d.Legend = append(d.Legend, againstWords)
	}
	if len(o.Unparsed) > 0 {
		d.Legend = append(d.Legend, "The imports of "+strings.Join(o.Unparsed, ", ")+" files are unknown.")
	}
	if others != "" {
		d.Legend = append(d.Legend, others)
	}
	return d
}

const (
	pointsAt     = "An arrow points at what is used."
	againstWords = "Red runs against the layers, or closes a cycle."
)

// names lists the first parts, without the word that they share.
func names(members []*parts.Part, family string, most int) string {
	var all []string
	for _, p := range members[:min(len(members), most)] {
		rest := p.Name
		if family != "" {
			rest = strings.TrimLeft(strings.TrimPrefix(p.Name, family), "-_")
		}
		all = append(all, cmp.Or(rest, p.Name))
	}
	if len(members) > most {
		all = append(all, "…")
	}
	return strings.Join(all, ", ")
}

// Outline writes a map for a terminal: each box, from the top down, with those that it points at.
func (d *Diagram) Outline() string {
	var out strings.Builder
	boxes, _ := d.ranks()
	width := 0
	for _, b := range d.Boxes {
		width = max(width, lipgloss.Width(text.Plain(b.Label))+2*len(d.Frames))
	}
	d.nest(boxes, func(box, depth int) {
		var used []string
		for _, a := range d.Arrows {
			name := text.Plain(d.Boxes[a.To].Label)
			if a.From == box && a.IsAgainst {
				used = append(used, style.Red.Render("↑"+name))
			} else if a.From == box {
				used = append(used, name)
			}
		}
		line := strings.Repeat("  ", depth-1) + text.Plain(d.Boxes[box].Label)
		if len(used) > 0 {
			line += strings.Repeat(" ", width-lipgloss.Width(line)) + " → " + strings.Join(used, ", ")
		}
		fmt.Fprintln(&out, line)
	}, func(frame, depth int) {
		fmt.Fprintln(&out, strings.Repeat("  ", depth-1)+style.Bold.Render(text.Plain(d.Frames[frame-1].Title)+":"))
	}, func(int) {})
	out.WriteString("\n")
	for _, line := range d.legendLines() {
		fmt.Fprintln(&out, style.Faint.Render(strings.Replace(line, "Red runs", "↑ runs", 1)))
	}
	return out.String()
}
