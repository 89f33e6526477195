package layout

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// randomGraph has nested frames, each with a box, and arrows at random, so cycles too.
func randomGraph(random *rand.Rand) (g Graph) {
	for frame := range random.IntN(4) {
		g.Frames = append(g.Frames, Frame{TitleWidth: random.IntN(200), Frame: random.IntN(frame + 1)})
	}
	for box := range len(g.Frames) + 2 + random.IntN(14) {
		frame := box + 1
		if frame > len(g.Frames) {
			frame = random.IntN(len(g.Frames) + 1)
		}
		g.Boxes = append(g.Boxes, Box{Width: 60 + random.IntN(200), Height: 34 + random.IntN(50), Frame: frame})
	}
	for range random.IntN(30) {
		if from, to := random.IntN(len(g.Boxes)), random.IntN(len(g.Boxes)); from != to {
			g.Arrows = append(g.Arrows, Arrow{From: from, To: to, Upward: random.IntN(10) == 0, Style: random.IntN(2)})
		}
	}
	return g
}

func (r Rect) overlaps(other Rect) bool {
	return r.X < other.X+other.Width && other.X < r.X+r.Width && r.Y < other.Y+other.Height && other.Y < r.Y+r.Height
}

func TestNothingOverlaps(t *testing.T) {
	for seed := range uint64(500) {
		g := randomGraph(rand.New(rand.NewPCG(seed, 0)))
		plan := Place(g)
		for i, box := range plan.Boxes {
			if slices.ContainsFunc(plan.Boxes[:i], box.overlaps) || box.X < 0 || box.X+box.Width > plan.Width || box.Y+box.Height > plan.Height {
				t.Fatalf("seed %d: box %d covers another, or lies outside", seed, i)
			}
			for f, frame := range plan.Frames {
				if isInside := slices.Contains(g.framesAround(g.Boxes[i].Frame), f+1); frame.overlaps(box) != isInside {
					t.Fatalf("seed %d: box %d is drawn in the wrong frames", seed, i)
				}
			}
		}
		for i, route := range plan.Routes {
			head, tip := plan.Boxes[g.Arrows[i].To], route[len(route)-1]
			if tip.X < head.X || tip.X > head.X+head.Width || (tip.Y != head.Y && tip.Y != head.Y+head.Height) {
				t.Fatalf("seed %d: arrow %d misses its box", seed, i)
			}
			for step := 1; step < len(route); step++ {
				swept := Rect{X: route[step-1].X, Y: route[step-1].Y}.union(Rect{X: route[step].X, Y: route[step].Y})
				if slices.ContainsFunc(plan.Boxes, swept.overlaps) {
					t.Fatalf("seed %d: arrow %d crosses a box", seed, i)
				}
			}
		}
	}
}

func TestArrowsRunDown(t *testing.T) {
	for seed := range uint64(200) {
		g := randomGraph(rand.New(rand.NewPCG(seed, 1)))
		g.Frames = nil
		for i := range g.Boxes {
			g.Boxes[i].Frame = 0
		}
		for i, a := range g.Arrows { // with no cycle
			g.Arrows[i] = Arrow{From: min(a.From, a.To), To: max(a.From, a.To)}
		}
		for i, route := range Place(g).Routes {
			if route[0].Y >= route[len(route)-1].Y {
				t.Fatalf("seed %d: arrow %d runs up", seed, i)
			}
		}
	}
}
