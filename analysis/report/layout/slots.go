package layout

// This file orders and spaces the rows, after Sugiyama: an arrow takes a slot in each row that it passes.

import (
	"cmp"
	"math"
	"slices"
)

// slot is a box, or a gap for arrows, in a row.
type slot struct {
	// box is negative in a gap.
	box, row int
	width    float64
	// x is its middle; while rows are ordered, its place in the row.
	x            float64
	above, below []*slot
}

type slots struct {
	rows [][]*slot
	// paths has the slots of each arrow, from tail to head.
	paths [][]*slot
}

func newSlots(g Graph, rows [][]int) *slots {
	s := &slots{rows: make([][]*slot, len(rows))}
	ofBox := make([]*slot, len(g.Boxes))
	for r, row := range rows {
		for _, box := range row {
			ofBox[box] = &slot{box: box, row: r, width: float64(g.Boxes[box].Width + boxGap)}
			s.rows[r] = append(s.rows[r], ofBox[box])
		}
	}
	const gapWidth = 12
	gaps := map[[3]int]*slot{}
	for _, a := range g.Arrows {
		path, head := []*slot{ofBox[a.From]}, ofBox[a.To]
		step := cmp.Compare(head.row, path[0].row)
		for r := path[0].row + step; r != head.row; r += step {
			key := [3]int{r, a.To, a.Style}
			if gaps[key] == nil {
				gaps[key] = &slot{box: -1, row: r, width: gapWidth}
				s.rows[r] = append(s.rows[r], gaps[key])
			}
			path = append(path, gaps[key])
		}
		path = append(path, head)
		for i := 1; i < len(path); i++ {
			join(path[i-1], path[i])
		}
		s.paths = append(s.paths, path)
	}
	return s
}

func join(upper, lower *slot) {
	if upper.row > lower.row {
		upper, lower = lower, upper
	}
	if !slices.Contains(upper.below, lower) {
		upper.below, lower.above = append(upper.below, lower), append(lower.above, upper)
	}
}

// sweeps is how often the rows are ordered, and then spaced. More change little.
const sweeps = 24

func number(row []*slot) {
	for i, at := range row {
		at.x = (float64(i) + 0.5) / float64(len(row))
	}
}

// middleOf is the mean place of some slots, or else of the slot itself.
func (at *slot) middleOf(others []*slot) float64 {
	if len(others) == 0 {
		return at.x
	}
	sum := 0.0
	for _, other := range others {
		sum += other.x
	}
	return sum / float64(len(others))
}

// untangle sorts each row by its neighbours, down and up in turn, and keeps the order with the fewest crossings.
func (s *slots) untangle() {
	for _, row := range s.rows {
		number(row)
	}
	var best [][]*slot
	fewest := -1
	for sweep := 0; sweep < sweeps && fewest != 0; sweep++ {
		for i := range s.rows {
			row, neighbours := s.rows[i], func(at *slot) []*slot { return at.above }
			if sweep%2 == 1 {
				row, neighbours = s.rows[len(s.rows)-1-i], func(at *slot) []*slot { return at.below }
			}
			slices.SortStableFunc(row, func(a, b *slot) int { return cmp.Compare(a.middleOf(neighbours(a)), b.middleOf(neighbours(b))) })
			number(row)
		}
		if count := s.swapNeighbours(); fewest < 0 || count < fewest {
			fewest, best = count, nil
			for _, row := range s.rows {
				best = append(best, slices.Clone(row))
			}
		}
	}
	s.rows = best
}

// crossings counts those between the arrows of two slots, if the one stands left of the other.
func crossings(left, right *slot) (count int) {
	for _, sides := range [][2][]*slot{{left.above, right.above}, {left.below, right.below}} {
		for _, a := range sides[0] {
			for _, b := range sides[1] {
				if a.x > b.x {
					count++
				}
			}
		}
	}
	return count
}

// swapNeighbours swaps two slots wherever that saves a crossing. It returns twice the crossings that are left.
func (s *slots) swapNeighbours() (left int) {
	for _, row := range s.rows {
		for i := 1; i < len(row); i++ {
			if a, b := row[i-1], row[i]; crossings(b, a) < crossings(a, b) {
				row[i-1], row[i], a.x, b.x = b, a, b.x, a.x
			}
		}
	}
	for _, row := range s.rows {
		for i, a := range row {
			for _, b := range row[i+1:] {
				left += crossings(a, b)
			}
		}
	}
	return left
}

// align draws each slot towards its neighbours, within the width of the widest row.
func (s *slots) align() {
	width := float64(rowWidth)
	for _, row := range s.rows {
		filled := 0.0
		for _, at := range row {
			at.x, filled = 0, filled+at.width
		}
		width = max(width, filled)
	}
	for sweep := range 2 * sweeps {
		for i := range s.rows {
			if sweep%2 == 1 {
				i = len(s.rows) - 1 - i
			}
			space(s.rows[i], width)
		}
	}
	for _, path := range s.paths {
		s.straighten(path[1 : len(path)-1])
	}
}

// straighten puts as many gaps of an arrow above each other as their neighbours allow.
func (s *slots) straighten(gaps []*slot) {
	for len(gaps) > 0 {
		left, right, count := math.Inf(-1), math.Inf(1), 0
		for _, gap := range gaps {
			row, from, to := s.rows[gap.row], left, right
			i := slices.Index(row, gap)
			if i > 0 {
				from = max(from, row[i-1].x+(row[i-1].width+gap.width)/2)
			}
			if i+1 < len(row) {
				to = min(to, row[i+1].x-(row[i+1].width+gap.width)/2)
			}
			if count > 0 && from > to {
				break
			}
			left, right, count = from, to, count+1
		}
		x := min(max(gaps[0].middleOf(gaps[:count]), left), right)
		for _, gap := range gaps[:count] {
			gap.x = x
		}
		gaps = gaps[count:]
	}
}

// space sets a row's slots as near to their neighbours as their order and widths allow. Slots that would overlap move as one run.
func space(row []*slot, width float64) {
	// straightness is how much more a gap counts than a box, so that long arrows bend little.
	const straightness = 3
	type run struct {
		end         int
		sum, weight float64
	}
	var runs []run
	offsets, filled := make([]float64, len(row)), 0.0
	for i, at := range row {
		offsets[i], filled = filled+at.width/2, filled+at.width
		weight := float64(max(1, len(at.above)+len(at.below)))
		if at.box < 0 {
			weight *= straightness
		}
		neighbours := slices.Concat(at.above, at.below)
		if len(neighbours) == 0 { // it keeps to its row
			neighbours, weight = row, weight/straightness
		}
		r := run{i + 1, weight * (at.middleOf(neighbours) - offsets[i]), weight}
		for last := len(runs) - 1; last >= 0 && runs[last].sum/runs[last].weight > r.sum/r.weight; last-- {
			r.sum, r.weight, runs = r.sum+runs[last].sum, r.weight+runs[last].weight, runs[:last]
		}
		runs = append(runs, r)
	}
	i := 0
	for _, r := range runs {
		start := min(max(r.sum/r.weight, -width/2), width/2-filled)
		for ; i < r.end; i++ {
			row[i].x = start + offsets[i]
		}
	}
}

// routes leads each arrow through its slots.
func (s *slots) routes(boxes []Rect, bands []band) (routes [][]Point) {
	for _, path := range s.paths {
		last := len(path) - 1
		route := leave(path[0], path[1], boxes, bands)
		for _, gap := range path[1:last] {
			enter, exit := bands[gap.row].top, bands[gap.row].bottom
			if path[0].row > gap.row {
				enter, exit = exit, enter
			}
			route = append(route, Point{int(gap.x), enter}, Point{int(gap.x), exit})
		}
		arrival := leave(path[last], path[last-1], boxes, bands)
		slices.Reverse(arrival)
		route = slices.Compact(append(route, arrival...))
		if last == 1 && path[0].row > path[1].row { // beside the arrow that may come down the same way
			for i := range route {
				route[i].X += portGap * 2 / 3
			}
		}
		routes = append(routes, route)
	}
	return routes
}

// leave returns the way from a box's edge out of its row. The arrows on one side are spread in the order of their other ends.
func leave(from, towards *slot, boxes []Rect, bands []band) []Point {
	box, side := boxes[from.box], from.below
	edge, exit := box.Y+box.Height, bands[from.row].bottom
	if towards.row < from.row {
		side, edge, exit = from.above, box.Y, bands[from.row].top
	}
	before := 0
	for _, other := range side {
		if other.x < towards.x {
			before++
		}
	}
	gap := min(portGap, box.Width/(len(side)+1))
	x := box.X + box.Width/2 + (2*before+1-len(side))*gap/2
	return []Point{{x, edge}, {x, exit}}
}
