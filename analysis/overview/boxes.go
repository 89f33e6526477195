package overview

// This file chooses the boxes: it opens the large parts, and then folds the small ones until all fit.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/parts"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
)

const (
	// A part with 1/dominantShare of the code is opened even if others must be folded for it. One with 1/largeShare is if all fit.
	dominantShare, largeShare = 3, 8
	// fewestFiles is how many make a folder worth opening into them.
	fewestFiles = 5
	// mostFrames keeps the nesting readable.
	mostFrames = 3
	// fewestLines is the least code that earns a rest or a file a box beside folders. Less is a package's marker.
	fewestLines = 32
)

func boxesOf(whole *parts.Part, frame int) (boxes []*Box) {
	for _, p := range whole.Parts {
		isMarker := (p.IsRest || p.Target.Kind == resolve.File) && len(p.Files) > 0 && p.Lines < fewestLines && !p.IsCommand
		if !isMarker || whole.IsFlat() || p.Target.Kind == resolve.Node {
			boxes = append(boxes, &Box{Name: nameOf(p), Frame: frame, Parts: []*parts.Part{p}, Whole: whole})
		}
	}
	return boxes
}

func nameOf(p *parts.Part) string {
	switch {
	case p.Name == ".":
		return "(root)"
	case p.IsRest && p.Target.Kind == resolve.Folder:
		return path.Base(p.Name) + "/*"
	}
	return p.Name
}

// open starts from the parts of the root, and replaces the largest by their own.
func (o *Overview) open(root *parts.Part) {
	o.Boxes = boxesOf(root, 0)
	for len(o.Boxes) == 1 && len(o.Boxes[0].Parts[0].Parts) > 0 {
		o.Boxes = boxesOf(o.Boxes[0].Parts[0], 0)
	}
	for len(o.Frames) < mostFrames {
		candidates := slices.DeleteFunc(slices.Clone(o.Boxes), func(b *Box) bool { return !o.isWorthOpening(b.Parts[0], root) })
		if len(candidates) == 0 {
			return
		}
		largest := slices.MaxFunc(candidates, func(a, b *Box) int { return magnitude(a.Parts[0].Lines) - magnitude(b.Parts[0].Lines) })
		frame := largest.Frame
		if !largest.Parts[0].IsRest {
			o.Frames = append(o.Frames, &Frame{Name: largest.Name, Frame: largest.Frame, Part: largest.Parts[0]})
			frame = len(o.Frames)
		}
		at := slices.Index(o.Boxes, largest)
		o.Boxes = slices.Replace(o.Boxes, at, at+1, boxesOf(largest.Parts[0], frame)...)
	}
}

func (o *Overview) isWorthOpening(p, root *parts.Part) bool {
	inner := len(boxesOf(p, 0))
	hasNodes := slices.ContainsFunc(p.Parts, func(part *parts.Part) bool { return part.Target.Kind == resolve.Node })
	fits := len(o.Boxes)-1+inner <= mostBoxes
	hasRoom := len(o.Boxes) <= mostBoxes/2
	isLarge := p.Lines*largeShare > root.Lines
	isDominant := p.Lines*dominantShare > root.Lines
	isOverHalf := p.Lines*2 > root.Lines
	isOverTwoThirds := p.Lines*3 > root.Lines*2
	switch {
	case inner < 2:
		return false
	case p.Target.Kind == resolve.Node:
		return hasNodes && ((fits && isLarge) || (hasRoom && isOverHalf))
	case p.IsGroup():
		return isDominant || (fits && isLarge)
	case p.IsFlat(): // files come and go, so they are boxes only where there is little else
		return hasRoom && inner >= fewestFiles && (isOverTwoThirds || (p.IsRest && isOverHalf))
	}
	return hasRoom && (isOverHalf || (fits && isDominant))
}

const wordEnds = "-_."

// familyOf is the first word of a part's name.
func familyOf(p *parts.Part) string {
	if p.IsRest {
		return ""
	}
	return p.Name[:strings.IndexAny(p.Name+"-", wordEnds)]
}

// RestFamily is the Family that stands for what a part holds besides its other parts.
const RestFamily = "*"

// family keeps those of a whole's parts, and of its rest, that have a word.
func family(whole *parts.Part, word string) *parts.Part {
	kept := &parts.Part{Target: whole.Target}
	for _, p := range whole.Parts {
		if p.IsRest && word == RestFamily {
			return p
		}
		candidates := []*parts.Part{p}
		if p.IsRest {
			candidates = p.Parts
		}
		for _, candidate := range candidates {
			if familyOf(candidate) == word {
				kept.Parts, kept.Files = append(kept.Parts, candidate), append(kept.Files, candidate.Files...)
				kept.Lines += candidate.Lines
			}
		}
	}
	return kept
}

// fold brings the boxes down to mostBoxes, and returns the links between those that are left.
func (o *Overview) fold(snapshot *index.Snapshot, links []link) []link {
	unfolded := slices.Clone(o.Boxes)
	o.foldFamilies()
	if len(o.Boxes) > mostBoxes {
		o.foldLeast(regroup(links, unfolded, o.Boxes), parts.Named(snapshot))
	}
	return regroup(links, unfolded, o.Boxes)
}

// foldFamilies joins parts such as js_lexer and js_parser, the largest family first.
func (o *Overview) foldFamilies() {
	type key struct {
		whole *parts.Part
		word  string
	}
	byWord := map[key][]*Box{}
	var keys []key
	for _, b := range o.Boxes {
		k := key{b.Whole, familyOf(b.Parts[0])}
		if k.word != "" && byWord[k] == nil {
			keys = append(keys, k)
		}
		byWord[k] = append(byWord[k], b)
	}
	slices.SortStableFunc(keys, func(a, b key) int { return len(byWord[b]) - len(byWord[a]) })
	count, folded := len(o.Boxes), map[*Box]bool{}
	for _, k := range keys {
		// A word that most parts start with is the project's own name.
		if members := byWord[k]; count > mostBoxes && len(members) > 1 && 2*len(members) <= len(o.Boxes) {
			family := members[0]
			for _, b := range members[1:] {
				family.Parts, folded[b] = append(family.Parts, b.Parts...), true
			}
			slices.SortFunc(family.Parts, func(a, b *parts.Part) int { return cmp.Compare(a.Name, b.Name) })
			family.Name, family.Family = sharedWords(family.Parts)+"*", k.word
			count -= len(members) - 1
		}
	}
	o.Boxes = slices.DeleteFunc(o.Boxes, func(b *Box) bool { return folded[b] })
}

// sharedWords is the words that the names of a family all start with.
func sharedWords(family []*parts.Part) string {
	shared := family[0].Name
	isStranger := func(p *parts.Part) bool {
		rest, starts := strings.CutPrefix(p.Name, shared)
		return !starts || (rest != "" && !strings.ContainsAny(rest[:1], wordEnds))
	}
	for slices.ContainsFunc(family, isStranger) {
		shared = shared[:strings.LastIndexAny(shared, wordEnds)]
	}
	return shared
}

// In magnitudes. A program is short and nothing imports it, and a part that the architecture doc names is what its readers look for.
const commandBonus, namedBonus = 3, 5

// foldLeast keeps the boxes that are large and have many neighbours, and gathers the others in one.
func (o *Overview) foldLeast(links []link, isNamed func(*parts.Part) bool) {
	neighbours, scores := make([]int, len(o.Boxes)), map[*Box]int{}
	for _, l := range links {
		neighbours[l.from]++
		neighbours[l.to]++
	}
	for i, b := range o.Boxes {
		lines := 0
		for _, p := range b.Parts {
			lines += p.Lines
		}
		scores[b] = magnitude(lines) + magnitude(neighbours[i])
		if neighbours[i] == 0 {
			scores[b] /= 2
		}
		if slices.ContainsFunc(b.Parts, hasCommand) {
			scores[b] += commandBonus
		}
		if slices.ContainsFunc(b.Parts, isNamed) {
			scores[b] += namedBonus
		}
	}
	ranked := slices.Clone(o.Boxes)
	slices.SortStableFunc(ranked, func(a, b *Box) int { return scores[b] - scores[a] })
	others := &Box{Name: "others", IsOthers: true, Frame: ranked[mostBoxes-1].Frame}
	for _, b := range ranked[mostBoxes-1:] {
		others.Parts = append(others.Parts, b.Parts...)
		if b.Frame != others.Frame {
			others.Frame = 0
		}
	}
	slices.SortStableFunc(others.Parts, func(a, b *parts.Part) int { return cmp.Compare(a.Name, b.Name) })
	o.Boxes = append(slices.DeleteFunc(o.Boxes, func(b *Box) bool { return !slices.Contains(ranked[:mostBoxes-1], b) }), others)
}

// hasCommand reports whether a part is a program, or only gathers programs.
func hasCommand(p *parts.Part) bool {
	isOther := func(part *parts.Part) bool { return !part.IsCommand }
	return p.IsCommand || (p.IsGroup() && !slices.ContainsFunc(p.Parts, isOther))
}
