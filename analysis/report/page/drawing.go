package page

import (
	"fmt"
	"math/bits"

	"github.com/archls/archls/analysis/change"
	"github.com/archls/archls/index/text"
)

// Drawing is the affected graph, laid out in columns by distance from the change.
type Drawing struct {
	Width, Height, BoxWidth, BoxHeight int
	Boxes, Captions                    []Box
	Curves                             []Curve
}

// Box is a node or a folder. Label is its Name, shortened to fit.
type Box struct {
	X, Y               int
	Name, Label, Words string
	First              bool
}

// Curve is an arrow, as an SVG path.
type Curve struct {
	Path  string
	Width int
}

func draw(dependents change.Dependents) *Drawing {
	// In pixels: a box, the gap between columns, the step between rows, the room for captions and the widest arrow.
	const width, height, gap, step, top, thickest = 220, 40, 70, 50, 24, 4
	// As many columns and rows as fit a window, and letters as fit a box.
	const columns, rows, letters = 4, 12, 27
	if len(dependents.ByNode) == 0 {
		return nil
	}
	d, placed := &Drawing{BoxWidth: width, BoxHeight: height}, map[string]Box{}
	var filled [columns]int
	column, last := -1, -1
	for _, g := range dependents.ByNode {
		if g.Distance != last && column < columns-1 {
			column, last = column+1, g.Distance
			caption := map[bool]string{false: text.Count(last, "import") + " away", true: fmt.Sprint(last, " or more imports away")}[column == columns-1]
			if last == 0 {
				caption = "Changed"
			}
			d.Captions = append(d.Captions, Box{X: 2 + column*(width+gap), Y: 14, Label: caption})
		}
		filled[column]++
		if filled[column] > rows {
			continue
		}
		box := Box{2 + column*(width+gap), top + (filled[column]-1)*step, g.Node, g.Node, groupWords(g), g.Distance == 0}
		if name := []rune(g.Node); len(name) > letters {
			box.Label = "…" + string(name[len(name)-letters+1:])
		}
		placed[g.Node], d.Boxes = box, append(d.Boxes, box)
		d.Width, d.Height = max(d.Width, box.X+width+2), max(d.Height, box.Y+step+16)
	}
	for column, n := range filled {
		if n > rows {
			d.Captions = append(d.Captions, Box{X: 2 + column*(width+gap), Y: top + rows*step + 6, Label: fmt.Sprintf("and %d more", n-rows)})
		}
	}
	for _, arrow := range dependents.Arrows {
		// Each group reaches the change through the column before it, and longer arrows would cross boxes.
		if from, to := placed[arrow.From], placed[arrow.To]; to.Name != "" && from.X == to.X+width+gap {
			path := fmt.Sprintf("M%d %dC%d %[2]d %[3]d %d %d %[4]d", from.X, from.Y+height/2, from.X-gap/2, to.Y+height/2, to.X+width)
			d.Curves = append(d.Curves, Curve{path, min(thickest, bits.Len(uint(arrow.Imports)))})
		}
	}
	return d
}
