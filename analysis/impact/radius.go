// Package impact answers "what breaks if I change this?". It walks the graph
// that suits the target, and never counts a test as a dependent.
package impact

import (
	"cmp"
	"path"
	"slices"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/text"
)

// Filter narrows the edges that are followed. The zero Filter follows all.
type Filter struct {
	Kinds []string
	// Declared leaves out the edges between nodes that come from imports.
	Declared bool
}

// Radius is the blast radius of a target.
type Radius struct {
	Target resolve.Target
	// Direct and Dependencies are the target's neighbours on either side.
	Direct, Dependencies []Neighbour
	// Transitive lists the dependents that are not direct, nearest first.
	Transitive []int32

	snapshot *index.Snapshot
	// down and up lead to the dependents and to the dependencies.
	down, up Policy
	graph    *graph.Graph
	// start holds the target's own vertices; users the edges to a symbol.
	start []int32
	users []*graph.Edge
}

// Neighbour is a target at the other end of an edge.
type Neighbour struct {
	resolve.Target
	// Kind is that of the first edge to it.
	Kind string
	// Cause is an import if any of its edges has one, and else the declared edge.
	Cause  graph.Cause
	vertex int32
}

// Of computes a blast radius. mentions is needed for a doc only.
func Of(snapshot *index.Snapshot, mentions func() *resolve.Mentions, t resolve.Target, filter Filter) *Radius {
	r := &Radius{Target: t, snapshot: snapshot, down: Policy{Kinds: filter.Kinds}}
	switch t.Kind {
	case resolve.Node:
		r.graph = snapshot.NodeGraph().Graph
		r.start = []int32{t.Node.Index}
		if filter.Declared {
			r.down.Causes = []graph.CauseKind{graph.Declared}
		}
	case resolve.Folder:
		r.graph = snapshot.FolderGraph(false)
		whole := !resolve.IsPackage(snapshot, t.Path)
		for v, name := range r.graph.Names {
			if name == t.Path || (text.Within(name, t.Path) && whole) {
				r.start = append(r.start, int32(v))
			}
		}
	default:
		r.graph = snapshot.FileGraph()
		if t.Kind == resolve.Doc {
			r.graph = mentions().Graph()
		}
		r.start = t.Files(snapshot)
		// A requirement is there to be verified, so its tests are walked too.
		if t.Kind == resolve.Requirement {
			r.down.Causes = []graph.CauseKind{graph.Trace}
		} else {
			r.down.Avoid = Production(snapshot).Avoid
		}
	}
	r.up = Policy{Direction: graph.Dependencies, Kinds: r.down.Kinds, Causes: r.down.Causes}
	if t.Kind == resolve.Symbol && len(r.start) > 0 {
		r.users = usersOf(snapshot, r.start[0], t.Decl)
	}
	r.Direct = r.neighbours(r.start, r.down, r.seen())
	if t.Kind != resolve.Symbol {
		r.Dependencies = r.neighbours(r.start, r.up, r.seen())
	}
	direct := make([]int32, len(r.Direct))
	for i, n := range r.Direct {
		direct[i] = n.vertex
	}
	// The walk starts at the direct dependents, since those of a symbol are only some of its file's.
	own, onward := r.seen(), r.down
	onward.Avoid = func(v int32) bool { return own[v] || (r.down.Avoid != nil && r.down.Avoid(v)) }
	r.Transitive = Walk(r.graph, onward, direct).Order[len(direct):]
	return r
}

func (r *Radius) seen() []bool {
	seen := make([]bool, len(r.graph.Names))
	for _, v := range r.start {
		seen[v] = true
	}
	return seen
}

// At returns the target that a vertex of the walk stands for.
func (r *Radius) At(v int32) resolve.Target {
	switch r.Target.Kind {
	case resolve.Node:
		return resolve.OfNode(r.snapshot.Model.Nodes[v])
	case resolve.Folder:
		return resolve.Target{Kind: resolve.Folder, Path: r.graph.Names[v]}
	}
	return resolve.OfPath(r.snapshot, r.graph.Names[v])
}

// edges lists the edges of some vertices. Towards a node, declared edges come first, as written.
func (r *Radius) edges(vertices []int32, d graph.Direction) []*graph.Edge {
	if r.Target.Kind == resolve.Symbol && d == graph.Dependents && slices.Equal(vertices, r.start) {
		return r.users
	}
	var edges []*graph.Edge
	for _, v := range vertices {
		edges = append(edges, r.graph.Edges(v, d)...)
	}
	// Declared is the last kind of cause, so those edges sort first.
	if r.Target.Kind == resolve.Node && d == graph.Dependents {
		slices.SortStableFunc(edges, func(a, b *graph.Edge) int {
			if a.Cause.Kind == graph.Declared || b.Cause.Kind == graph.Declared {
				return cmp.Or(cmp.Compare(b.Cause.Kind, a.Cause.Kind), cmp.Compare(a.Cause.Index, b.Cause.Index))
			}
			return cmp.Compare(a.Cause.File, b.Cause.File)
		})
	} else if len(vertices) > 1 {
		slices.SortStableFunc(edges, func(a, b *graph.Edge) int {
			return cmp.Or(cmp.Compare(d.FarEnd(a), d.FarEnd(b)), cmp.Compare(graph.Strength(a.Kind), graph.Strength(b.Kind)))
		})
	}
	return edges
}

// neighbours claims the vertices next to some that are not yet seen.
func (r *Radius) neighbours(vertices []int32, p Policy, seen []bool) []Neighbour {
	var found []Neighbour
	for _, e := range r.edges(vertices, p.Direction) {
		v := p.Direction.FarEnd(e)
		switch {
		case !p.Follows(e):
		case !seen[v]:
			seen[v] = true
			found = append(found, Neighbour{Target: r.At(v), Kind: e.Kind, Cause: e.Cause, vertex: v})
		case r.Target.Kind == resolve.Node && e.Cause.Kind != graph.Declared:
			if i := slices.IndexFunc(found, func(n Neighbour) bool { return n.vertex == v }); i >= 0 && found[i].Cause.Kind == graph.Declared {
				found[i].Cause = e.Cause
			}
		}
	}
	return found
}

// Tests counts the test files that a change to the target selects; for a requirement, those that verify it.
func (r *Radius) Tests() int {
	var seeds Seeds
	switch r.Target.Kind {
	case resolve.Requirement:
		reached := Walk(r.graph, Policy{Causes: r.down.Causes}, r.start).Order
		return len(slices.DeleteFunc(reached, func(v int32) bool { return !r.snapshot.At(v).Class.IsTest() }))
	case resolve.Symbol:
		for _, e := range r.users {
			seeds.Users = append(seeds.Users, r.graph.Names[e.From])
		}
	default:
		seeds.Changed = r.Target.Paths(r.snapshot)
	}
	return len(seeds.Tests(r.snapshot))
}

// Gaps is why a radius may be too small.
type Gaps struct {
	// Unresolved counts the workspace's imports that lead nowhere; Own those of the target's files.
	Unresolved, Own int
	// NoParser lists the extensions of the target's source files that archls cannot read.
	NoParser []string
	// Skipped counts the target's files that were left out for a limit.
	Skipped int
}

// Gaps tells what archls could not see.
func (r *Radius) Gaps() Gaps {
	if r.Target.Kind == resolve.Doc || r.Target.Kind == resolve.Requirement {
		return Gaps{}
	}
	gaps := Gaps{Unresolved: r.snapshot.UnresolvedCount()}
	for _, v := range r.Target.Files(r.snapshot) {
		f := r.snapshot.At(v)
		gaps.Own += len(r.snapshot.Unresolved(v))
		if extension := path.Ext(f.Path); source.LacksParser(f.Path) && !slices.Contains(gaps.NoParser, extension) {
			gaps.NoParser = append(gaps.NoParser, extension)
		}
		if f.Problem != nil {
			gaps.Skipped++
		}
	}
	slices.Sort(gaps.NoParser)
	return gaps
}
