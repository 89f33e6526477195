// Package layout places boxes in rows and routes the arrows between them. It knows sizes, and no names.
//   - An arrow runs down, unless it is marked Upward or would close a cycle with those before it.
//   - A row lies in one frame, so no frame covers a box that is not its own.
//   - An arrow passes each row in a gap of its own, so it crosses no box. Like arrows to one box share their gaps.
package layout

// Graph is what is to be placed. Frames count from 1, and frame 0 is the picture.
type Graph struct {
	Boxes  []Box
	Frames []Frame
	Arrows []Arrow
}

// Box has a size in pixels.
type Box struct{ Width, Height, Frame int }

// Frame lies in another, which comes before it.
type Frame struct{ TitleWidth, Frame int }

// Arrow joins two different boxes. Only arrows of one Style are merged.
type Arrow struct {
	From, To int
	Upward   bool
	Style    int
}

// Rect is a place in the picture.
type Rect struct{ X, Y, Width, Height int }

// Point is a place on an arrow.
type Point struct{ X, Y int }

// Plan has a place for each box, frame and arrow, in the order of the Graph.
type Plan struct {
	Width, Height int
	Boxes, Frames []Rect
	// Routes run from an arrow's tail to its head, and are vertical at each point.
	Routes [][]Point
}

// In pixels.
const (
	// rowWidth is how much of a row its boxes may fill. With the gaps for arrows, a picture then fits a window of 1,000.
	rowWidth = 800
	boxGap   = 22
	rowGap   = 38
	// portGap is between the arrows on one side of a box.
	portGap = 18
	// framePadding is around a frame's boxes, and titleHeight is above them.
	framePadding, titleHeight = 12, 26
	margin                    = 12
)

// Place lays a graph out.
func Place(g Graph) Plan {
	s := newSlots(g, Rows(g))
	s.untangle()
	s.align()
	plan := Plan{Boxes: make([]Rect, len(g.Boxes)), Frames: make([]Rect, len(g.Frames))}
	bands := plan.stack(g, s)
	plan.enclose(g)
	plan.Routes = s.routes(plan.Boxes, bands)
	plan.fit()
	return plan
}

// band is where a row starts and ends.
type band struct{ top, bottom int }

// framesAround lists the frames that hold a frame's boxes, from the inside out.
func (g Graph) framesAround(frame int) (frames []int) {
	for ; frame != 0; frame = g.Frames[frame-1].Frame {
		frames = append(frames, frame)
	}
	return frames
}

// stack sets the rows one below the other, with room for the frames that end and start between them.
func (p *Plan) stack(g Graph, s *slots) []band {
	bands := make([]band, len(s.rows))
	var above []int
	y := -rowGap
	for r, row := range s.rows {
		height, frames := 0, []int(nil)
		for _, at := range row {
			if at.box >= 0 {
				height, frames = max(height, g.Boxes[at.box].Height), g.framesAround(g.Boxes[at.box].Frame)
			}
		}
		shared := 0
		for shared < min(len(above), len(frames)) && above[len(above)-1-shared] == frames[len(frames)-1-shared] {
			shared++
		}
		y += rowGap + (len(above)-shared)*framePadding + (len(frames)-shared)*titleHeight
		bands[r] = band{y, y + height}
		for _, at := range row {
			if at.box >= 0 {
				size := g.Boxes[at.box]
				p.Boxes[at.box] = Rect{int(at.x) - size.Width/2, y + (height-size.Height)/2, size.Width, size.Height}
			}
		}
		y, above = y+height, frames
	}
	return bands
}

func (r Rect) union(other Rect) Rect {
	if r == (Rect{}) {
		return other
	}
	x, y := min(r.X, other.X), min(r.Y, other.Y)
	return Rect{x, y, max(r.X+r.Width, other.X+other.Width) - x, max(r.Y+r.Height, other.Y+other.Height) - y}
}

// enclose draws each frame around what it holds, the innermost first.
func (p *Plan) enclose(g Graph) {
	for i, box := range g.Boxes {
		if box.Frame > 0 {
			p.Frames[box.Frame-1] = p.Frames[box.Frame-1].union(p.Boxes[i])
		}
	}
	for i := len(g.Frames) - 1; i >= 0; i-- {
		inner := p.Frames[i]
		width := max(inner.Width, g.Frames[i].TitleWidth) + 2*framePadding
		p.Frames[i] = Rect{inner.X - framePadding, inner.Y - titleHeight, width, inner.Height + titleHeight + framePadding}
		if outer := g.Frames[i].Frame; outer > 0 {
			p.Frames[outer-1] = p.Frames[outer-1].union(p.Frames[i])
		}
	}
}

// fit moves the picture to the origin, and measures it.
func (p *Plan) fit() {
	var all Rect
	for _, rects := range [][]Rect{p.Boxes, p.Frames} {
		for _, r := range rects {
			all = all.union(r)
		}
	}
	for _, route := range p.Routes {
		for _, at := range route {
			all = all.union(Rect{X: at.X, Y: at.Y})
		}
	}
	right, down := margin-all.X, margin-all.Y
	for _, rects := range [][]Rect{p.Boxes, p.Frames} {
		for i := range rects {
			rects[i].X, rects[i].Y = rects[i].X+right, rects[i].Y+down
		}
	}
	for _, route := range p.Routes {
		for i, at := range route {
			route[i] = Point{at.X + right, at.Y + down}
		}
	}
	p.Width, p.Height = all.Width+2*margin, all.Height+2*margin
}
