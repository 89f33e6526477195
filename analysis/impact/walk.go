package impact

import (
	"slices"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/graph"
)

// Policy says which edges a walk follows. The zero Policy follows all, towards the dependents.
type Policy struct {
	Direction graph.Direction
	// Kinds and Causes, unless empty, list those that count. Except is a kind that does not.
	Kinds  []string
	Causes []graph.CauseKind
	Except string
	// ActiveOnly leaves out the edges that are planned, deprecated or external.
	ActiveOnly bool
	// Avoid, if set, picks the vertices that are neither reached nor passed through.
	Avoid func(v int32) bool
}

// inCode are the causes of the edges by which code depends on code.
var inCode = []graph.CauseKind{graph.Import, graph.Use, graph.Name, graph.WholeFile}

// Production leads to the dependents of a file: along imports, and never to a test.
func Production(snapshot *index.Snapshot) Policy {
	return Policy{Causes: inCode, Avoid: func(v int32) bool { return snapshot.At(v).Class.IsTest() }}
}

// Follows reports whether an edge counts.
func (p Policy) Follows(e *graph.Edge) bool {
	switch {
	case len(p.Kinds) > 0 && !slices.Contains(p.Kinds, e.Kind),
		len(p.Causes) > 0 && !slices.Contains(p.Causes, e.Cause.Kind),
		p.Except != "" && e.Kind == p.Except,
		p.ActiveOnly && e.Inactive:
		return false
	}
	return p.Avoid == nil || !p.Avoid(p.Direction.FarEnd(e))
}

// Walk finds all that seeds lead to. next are one step away, whatever the edges say.
func Walk(g *graph.Graph, p Policy, seeds []int32, next ...int32) graph.Reached {
	return g.Walk(p.Direction, p.Follows, seeds, next...)
}

// Seeds is a change to files, by their paths. A path may be gone.
type Seeds struct {
	// Changed holds the files that may behave differently. Tidied holds tests, and
	// files in which only comments or layout changed: they select tests, and have no dependents.
	Changed, Tidied []string
	// Users holds more direct dependents than the graph shows, such as those of what is gone.
	Users []string
	// IsArea is set if Changed is all files of a folder or a node. That a few of those cannot be traced then tells nothing.
	IsArea bool
}

// Dependents walks from a change to the production files that reach it.
func (s Seeds) Dependents(snapshot *index.Snapshot) graph.Reached {
	return s.DependentsIn(snapshot, snapshot.FileGraph())
}

// DependentsIn is Dependents in another graph of the files.
func (s Seeds) DependentsIn(snapshot *index.Snapshot, files *graph.Graph) graph.Reached {
	policy := Production(snapshot)
	vertices := func(names []string) (found []int32) {
		for _, name := range names {
			if v, ok := snapshot.Vertex(name); ok && !snapshot.ClassOf(name).IsForTests() {
				found = append(found, v)
			}
		}
		return found
	}
	return Walk(files, policy, vertices(s.Changed), vertices(s.Users)...)
}
