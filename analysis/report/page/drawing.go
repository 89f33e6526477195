package page

// This file draws a blast radius, of a target or of a change, in the same shape: what depends on it above, and what it depends on below.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/change"
	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/analysis/report/diagram"
	"github.com/archls/archls/analysis/report/hover"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/model"
)

// mostAtDistance is how many boxes stand at one distance from the subject.
const mostAtDistance = 6

// The sections that a drawing's "N more" lead to.
const (
	directSection       = "direct"
	transitiveSection   = "transitive"
	dependenciesSection = "dependencies"
)

// radiusDrawing has its subject as box 0.
type radiusDrawing struct{ diagram.Diagram }

func newRadiusDrawing(subject diagram.Box) *radiusDrawing {
	subject.Look = diagram.Subject
	return &radiusDrawing{diagram.Diagram{
		Title: "The blast radius of " + subject.Label, Boxes: []diagram.Box{subject},
		Legend: []string{"An arrow points at what is used. A dashed one is indirect, or no plain import."},
	}}
}

// add adds a box with its arrow to another, and returns its place.
func (d *radiusDrawing) add(box diagram.Box, to int, isWeak bool) int {
	d.Boxes = append(d.Boxes, box)
	d.Arrows = append(d.Arrows, diagram.Arrow{From: len(d.Boxes) - 1, To: to, IsWeak: isWeak})
	return len(d.Boxes) - 1
}

// turn makes the latest arrow lead from the subject.
func (d *radiusDrawing) turn() {
	last := &d.Arrows[len(d.Arrows)-1]
	last.From, last.To = last.To, last.From
}

func (d *radiusDrawing) addMore(count int, note, section string, isWeak bool) {
	if count > 0 {
		link := diagram.Link{Section: section, Hint: "List them all"}
		d.add(diagram.Box{Label: fmt.Sprint(count, " more"), Note: note, Look: diagram.Folded, Link: link}, 0, isWeak)
	}
}

// finished is nil if the subject stands alone.
func (d *radiusDrawing) finished() *diagram.Diagram {
	if len(d.Arrows) == 0 {
		return nil
	}
	return &d.Diagram
}

func drawChange(dependents change.Dependents) *diagram.Diagram {
	var changed []string
	for _, g := range dependents.ByNode {
		if len(g.Changed) > 0 {
			changed = append(changed, g.Node)
		}
	}
	d := newRadiusDrawing(diagram.Box{Label: "the change", Note: index.Some(changed), Link: diagram.Link{Section: filesSection, Hint: "List its files"}})
	groups := slices.DeleteFunc(slices.Clone(dependents.ByNode), func(g change.Group) bool { return len(g.Direct)+len(g.Transitive) == 0 })
	slices.SortStableFunc(groups, func(a, b change.Group) int { return len(b.Direct) - len(a.Direct) })
	drawn, direct, far := map[string]int{}, 0, 0
	for _, g := range groups {
		g.Changed = nil
		box := diagram.Box{Label: g.Node, Note: groupWords(g), Link: diagram.Link{Section: directSection, Hint: "List its files"}}
		via := slices.IndexFunc(dependents.Arrows, func(a change.Arrow) bool { return a.From == g.Node && drawn[a.To] > 0 })
		switch {
		case len(g.Direct) > 0 && direct < mostAtDistance:
			drawn[g.Node] = d.add(box, 0, false)
			direct++
		case len(g.Direct) == 0 && via >= 0 && far < mostAtDistance:
			d.add(box, drawn[dependents.Arrows[via].To], false)
			far++
		}
	}
	d.addMore(len(groups)-direct-far, "", directSection, true)
	return d.finished()
}

func (a Atlas) drawRadius(r *impact.Radius) *diagram.Diagram {
	box := func(n impact.Neighbour, at Place) diagram.Box {
		return diagram.Box{Label: hover.ShortName(a.Snapshot, n.Target), Link: at.link(), Signs: a.signs(n.Target)}
	}
	isWeak := func(n impact.Neighbour) bool {
		return n.Uncertain || slices.Contains([]string{"type", "dynamic", model.PartOf}, n.Kind)
	}
	subject := box(impact.Neighbour{Target: r.Target}, a.home(r.Target))
	subject.Signs = subject.Signs[1:]
	d, picture := newRadiusDrawing(subject), r.Picture(mostAtDistance)
	direct := map[string]int{}
	for _, column := range slices.Backward(picture.Columns) {
		for _, n := range column.Targets {
			switch column.Title {
			case impact.DependsOn:
				d.add(box(n, a.home(n.Target)), 0, isWeak(n))
				d.turn()
			case impact.DirectDependents:
				direct[n.ID()] = d.add(box(n, a.use(n)), 0, isWeak(n))
			case impact.TransitiveDependents:
				via := slices.IndexFunc(picture.Arrows, func(arrow impact.Arrow) bool { return arrow.From == n.ID() })
				d.add(box(n, a.use(n)), direct[picture.Arrows[via].To], isWeak(n))
			}
		}
		switch {
		case column.Title == impact.DependsOn && column.More > 0:
			d.addMore(column.More, "", dependenciesSection, false)
			d.turn()
		case column.Title == impact.DirectDependents:
			d.addMore(column.More, "direct", directSection, false)
		case column.Title == impact.TransitiveDependents:
			d.addMore(column.More, "transitive", transitiveSection, true)
		}
	}
	d.Legend = append(d.Legend, signWords)
	return d.finished()
}

func groupWords(g change.Group) string {
	var parts []string
	for i, files := range [][]string{g.Changed, g.Direct, g.Transitive} {
		if len(files) > 0 {
			parts = append(parts, fmt.Sprint(len(files), []string{" changed", " direct", " transitive"}[i]))
		}
	}
	return strings.Join(parts, " · ")
}
