package layout

import (
	"slices"

	"github.com/archls/archls/index/graph"
)

// Rows lists the boxes of each row, from the top. It is the first step of Place.
func Rows(g Graph) [][]int { return g.rowsIn(0) }

// rowsIn ranks the items of a frame: its boxes, and the frames in it, each of which counts as one.
// A box's item is its own number, and those of the frames follow.
func (g Graph) rowsIn(frame int) (rows [][]int) {
	levels := g.levelsIn(frame)
	for level := slices.Max(levels); level >= 0; level-- {
		var boxes []int
		for i, box := range g.Boxes {
			if box.Frame == frame && levels[i] == level {
				boxes = append(boxes, i)
			}
		}
		rows = append(rows, g.wrap(boxes)...)
		for i, inner := range g.Frames {
			if inner.Frame == frame && levels[len(g.Boxes)+i] == level {
				rows = append(rows, g.rowsIn(i+1)...)
			}
		}
	}
	return rows
}

// outside is the item of a box that is not in the frame.
const outside = -1

func (g Graph) itemIn(frame, box int) int {
	item := box
	for in := g.Boxes[box].Frame; in != frame; in = g.Frames[in-1].Frame {
		if in == 0 {
			return outside
		}
		item = len(g.Boxes) + in - 1
	}
	return item
}

// levelsIn puts each item as low as it can go, and then raises those whose arrows get shorter by that.
func (g Graph) levelsIn(frame int) []int {
	items := len(g.Boxes) + len(g.Frames) + 1
	order := graph.NewOrder(items)
	above, pull := make([][]int, items), make([]int, items)
	for _, isUpward := range []bool{false, true} {
		for _, a := range g.Arrows {
			from, to := g.itemIn(frame, a.From), g.itemIn(frame, a.To)
			if a.Upward != isUpward || from == to {
				continue
			}
			if isUpward || (from != outside && to != outside && order.Reaches(to, from)) {
				from, to = to, from
			}
			if from != outside && to != outside && order.Add(from, to) {
				above[to] = append(above[to], from)
			}
			if from != outside && !isUpward {
				pull[from]--
			}
			if to != outside && !isUpward {
				pull[to]++
			}
		}
	}
	levels := order.Levels()
	top := slices.Max(levels)
	for level := top; level >= 0; level-- {
		for item := range levels {
			if levels[item] == level && pull[item] > 0 {
				levels[item] = top
				for _, from := range above[item] {
					levels[item] = min(levels[item], levels[from]-1)
				}
			}
		}
	}
	return levels
}

// wrap spreads the boxes of one level evenly over as few rows as hold them. Those that arrows lead to go first.
func (g Graph) wrap(boxes []int) (rows [][]int) {
	// A short box counts as wider, since Mermaid draws it so, in these same rows.
	const mostInRow = 6
	sizeOf := func(box int) int { return max(g.Boxes[box].Width+boxGap, rowWidth/mostInRow) }
	width := 0
	for _, box := range boxes {
		width += sizeOf(box)
	}
	if width > rowWidth {
		pull := make([]int, len(g.Boxes))
		for _, a := range g.Arrows {
			pull[a.From]--
			pull[a.To]++
		}
		slices.SortStableFunc(boxes, func(a, b int) int { return pull[b] - pull[a] })
	}
	fewestRows := width/(rowWidth+1) + 1
	even := width/fewestRows + 1
	filled := 0
	for i, box := range boxes {
		size := sizeOf(box)
		if i == 0 || filled >= even || filled+size > rowWidth {
			rows, filled = append(rows, nil), 0
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], box)
		filled += size
	}
	return rows
}
