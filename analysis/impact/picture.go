package impact

import (
	"slices"
)

// Picture is as much of a blast radius as fits a screen, in columns: dependents
// of dependents, dependents, the target, and its dependencies.
type Picture struct {
	Columns []Column
	Arrows  []Arrow
}

// Column is the targets at one distance. More counts those that did not fit.
type Column struct {
	Title   string
	Targets []Neighbour
	More    int
}

// The titles of the columns. The target's own has none.
const (
	TransitiveDependents = "Transitive"
	DirectDependents     = "Direct dependents"
	DependsOn            = "Depends on"
)

// Arrow says that one target of a picture depends on another, by their ids.
type Arrow struct {
	From string `json:"from"`
	To   string `json:"to"`
	Kind string `json:"kind"`
}

// Picture keeps, of each column, the height targets that most others depend on.
func (r *Radius) Picture(height int) Picture {
	var p Picture
	column := func(title string, all []Neighbour) []Neighbour {
		all = slices.Clone(all)
		slices.SortStableFunc(all, func(a, b Neighbour) int { return len(r.graph.In(b.vertex)) - len(r.graph.In(a.vertex)) })
		c, kept := Column{Title: title, More: max(0, len(all)-height)}, all[:min(len(all), height)]
		c.Targets = kept
		p.Columns = append(p.Columns, c)
		return kept
	}
	for _, n := range column(DependsOn, r.Dependencies) {
		p.Arrows = append(p.Arrows, Arrow{r.Target.ID(), n.ID(), n.Kind})
	}
	p.Columns = append(p.Columns, Column{Targets: []Neighbour{{Target: r.Target}}})
	seen := r.seen()
	for _, n := range r.Direct {
		seen[n.vertex] = true
	}
	// Each far dependent stands beside the one it came through, so that arrows do not cross.
	far := Column{Title: TransitiveDependents}
	direct := column(DirectDependents, r.Direct)
	for _, n := range direct {
		p.Arrows = append(p.Arrows, Arrow{n.ID(), r.Target.ID(), n.Kind})
		behind := r.neighbours([]int32{n.vertex}, r.down, seen)
		for _, next := range behind[:min(len(behind), max(2, height/len(direct)), height-len(far.Targets))] {
			far.Targets = append(far.Targets, next)
			p.Arrows = append(p.Arrows, Arrow{next.ID(), n.ID(), next.Kind})
		}
	}
	far.More = len(r.Transitive) - len(far.Targets)
	p.Columns = slices.DeleteFunc(append(p.Columns, far), func(c Column) bool { return len(c.Targets)+c.More == 0 })
	slices.Reverse(p.Columns)
	return p
}
