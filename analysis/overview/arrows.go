package overview

// This file chooses the arrows. Links are taken heaviest first, so what would close a cycle is its lighter way round.

import (
	"cmp"
	"slices"

	"github.com/archls/archls/index/graph"
)

const (
	// lightGap is by how many magnitudes a light link falls short of the heaviest at each of its ends.
	lightGap = 3
	// mostAgainst keeps the arrows that stand out few enough to do so.
	mostAgainst = 4
)

func (l link) weight() int { return magnitude(l.imports) }

// sortByWeight breaks a tie in favour of the link from the box that needs more, to the one that is needed more.
func sortByWeight(links []link, boxes int) {
	height := make([]int, boxes)
	for _, l := range links {
		height[l.from]++
		height[l.to]--
	}
	firmness := func(l link) int {
		if l.isHard {
			return l.weight() + 1
		}
		return l.weight()
	}
	slices.SortStableFunc(links, func(a, b link) int {
		return cmp.Or(firmness(b)-firmness(a), (height[b.from]-height[b.to])-(height[a.from]-height[a.to]))
	})
}

func (o *Overview) connect(links []link) {
	sortByWeight(links, len(o.Boxes))
	order := graph.NewOrder(len(o.Boxes))
	var down, against, ofOthers []link
	for _, l := range links {
		switch {
		case o.Boxes[l.from].IsOthers || o.Boxes[l.to].IsOthers:
			ofOthers = append(ofOthers, l)
		case l.breaksRule:
			against = slices.Insert(against, 0, l)
		case order.Add(l.from, l.to):
			down = append(down, l)
		case l.inCycle:
			against = append(against, l)
		default:
			o.Light++
		}
	}
	o.Tangled = max(0, len(against)-mostAgainst)
	against = against[:len(against)-o.Tangled]
	down = o.withoutImplied(o.withoutLight(down))
	o.Arrows = []Arrow{}
	// Each box gets an arrow before any gets a second.
	spare := o.draw(down, func(l link) bool { return !o.hasArrow(l.from) || !o.hasArrow(l.to) })
	o.sortByNearness(ofOthers, order.Levels())
	ofOthers = o.draw(ofOthers, func(l link) bool { return (!o.hasArrow(l.from) || !o.hasArrow(l.to)) && order.Add(l.from, l.to) })
	spare = o.draw(spare, func(link) bool { return true })
	o.Light += len(ofOthers) + len(spare)
	for _, l := range against {
		o.Arrows = append(o.Arrows, Arrow{l.from, l.to, true})
	}
	slices.SortFunc(o.Arrows, func(a, b Arrow) int { return cmp.Or(a.From-b.From, a.To-b.To) })
}

// sortByNearness puts first the links of the box of others that make the shortest arrows.
func (o *Overview) sortByNearness(links []link, levels []int) {
	length := func(l link) int {
		switch {
		case o.Boxes[l.from].Frame == o.Boxes[l.to].Frame:
			return 0
		case o.Boxes[l.to].IsOthers:
			return 1 + levels[l.from]
		}
		return 1 + slices.Max(levels) - levels[l.to]
	}
	slices.SortStableFunc(links, func(a, b link) int { return length(a) - length(b) })
}

// draw adds the wanted links while there is room, and returns the others.
func (o *Overview) draw(links []link, isWanted func(link) bool) (left []link) {
	for _, l := range links {
		if len(o.Arrows) < mostArrows-mostAgainst && isWanted(l) {
			o.Arrows = append(o.Arrows, Arrow{From: l.from, To: l.to})
		} else {
			left = append(left, l)
		}
	}
	return left
}

func (o *Overview) hasArrow(box int) bool {
	return slices.ContainsFunc(o.Arrows, func(a Arrow) bool { return a.From == box || a.To == box })
}

func (o *Overview) withoutLight(links []link) []link {
	heaviestOut, heaviestIn := make([]int, len(o.Boxes)), make([]int, len(o.Boxes))
	for _, l := range links {
		heaviestOut[l.from], heaviestIn[l.to] = max(heaviestOut[l.from], l.weight()), max(heaviestIn[l.to], l.weight())
	}
	kept := slices.DeleteFunc(slices.Clone(links), func(l link) bool {
		return !l.isDeclared && l.weight()+lightGap <= min(heaviestOut[l.from], heaviestIn[l.to])
	})
	o.Light += len(links) - len(kept)
	return kept
}

func (o *Overview) withoutImplied(links []link) []link {
	order := graph.NewOrder(len(o.Boxes))
	for _, l := range links {
		order.Add(l.from, l.to)
	}
	kept := slices.DeleteFunc(slices.Clone(links), func(l link) bool { return order.Implies(l.from, l.to) })
	o.Implied += len(links) - len(kept)
	return kept
}

// settleFrames takes away each frame that would hold under two boxes, or that a path of arrows leaves and enters again.
// The boxes then bear its name.
func (o *Overview) settleFrames() {
	for frame := len(o.Frames); frame > 0; frame-- {
		inside := 0
		for _, b := range o.Boxes {
			if o.isInside(b.Frame, frame) {
				inside++
			}
		}
		if inside < 2 || inside == len(o.Boxes) || !o.canStack(frame) {
			o.removeFrame(frame, inside < len(o.Boxes))
		}
	}
}

func (o *Overview) isInside(inner, frame int) bool {
	for inner != 0 && inner != frame {
		inner = o.Frames[inner-1].Frame
	}
	return inner == frame
}

// canStack reports whether all arrows can still run down if a frame, and those settled before it, each count as one box.
func (o *Overview) canStack(frame int) bool {
	vertexOf := func(box int) int {
		for f := frame; f <= len(o.Frames); f++ {
			if o.isInside(o.Boxes[box].Frame, f) {
				return len(o.Boxes) + f
			}
		}
		return box
	}
	order := graph.NewOrder(len(o.Boxes) + len(o.Frames) + 1)
	return !slices.ContainsFunc(o.Arrows, func(a Arrow) bool {
		from, to := vertexOf(a.From), vertexOf(a.To)
		return !a.Against && from != to && !order.Add(from, to)
	})
}

func (o *Overview) removeFrame(frame int, keepName bool) {
	gone := o.Frames[frame-1]
	move := func(of *int, name *string, isNamedInFull bool) {
		if *of == frame && keepName && !isNamedInFull {
			*name = gone.Name + "/" + *name
		}
		if *of == frame {
			*of = gone.Frame
		} else if *of > frame {
			*of--
		}
	}
	for _, b := range o.Boxes {
		move(&b.Frame, &b.Name, b.IsOthers || b.Parts[0].IsRest || b.Parts[0].Target.Node != nil)
	}
	o.Frames = slices.Delete(o.Frames, frame-1, frame)
	for _, f := range o.Frames {
		move(&f.Frame, &f.Name, f.Part.Target.Node != nil)
	}
}
