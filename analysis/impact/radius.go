// Package impact answers "what breaks if I change this?". It walks the graph
// that suits the target, and never counts a test as a dependent.
package impact

import (
	"cmp"
	"context"
	"slices"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/symbolgraph"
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
	// Uses lists every place that depends directly on a symbol, in tests and its own file too.
	Uses []symbolgraph.Use

	snapshot *index.Snapshot
	// down and up lead to the dependents and to the dependencies.
	down, up Policy
	graph    *graph.Graph
	// start holds the target's own vertices.
	start []int32
	// unread and byImports are those of a symbol's Spread.
	unread    []string
	byImports bool
}

// Neighbour is a target at the other end of an edge.
type Neighbour struct {
	resolve.Target
	// Kind is that of the first edge to it.
	Kind string
	// Cause is an import if any of its edges has one, and else the declared edge.
	Cause graph.Cause
	// Uncertain is set if only a name ties it to a symbol.
	Uncertain bool
	vertex    int32
}

// Of computes a blast radius. mentions is needed for a doc only.
func Of(ctx context.Context, snapshot *index.Snapshot, mentions func() *resolve.Mentions, t resolve.Target, filter Filter) *Radius {
	r := &Radius{Target: t, snapshot: snapshot, down: Policy{Kinds: filter.Kinds}}
	switch t.Kind {
	case resolve.Node:
		r.graph = snapshot.NodeGraph().WithUnowned()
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
	case resolve.Service:
		r.graph, r.start = snapshot.Services().Graph, []int32{t.Service.Index}
	case resolve.Symbol:
		r.walkSymbol(ctx)
		r.down.Avoid = func(v int32) bool { return v != r.start[0] && snapshot.At(v).Class.IsTest() }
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
	if t.Kind == resolve.Node {
		r.up.Avoid = r.isUnowned
	}
	r.Direct = r.neighbours(r.start, r.down, r.seen())
	r.Dependencies = r.neighbours(r.start, r.up, r.seen())
	r.Transitive = Walk(r.graph, r.down, r.start).Order[len(r.start)+len(r.Direct):]
	return r
}

func (r *Radius) seen() []bool {
	seen := make([]bool, len(r.graph.Names))
	for _, v := range r.start {
		seen[v] = true
	}
	return seen
}

// isUnowned reports whether a vertex of the graph of nodes is a folder of code that no node owns.
func (r *Radius) isUnowned(v int32) bool { return int(v) >= len(r.snapshot.Model.Nodes) }

// At returns the target that a vertex of the walk stands for.
func (r *Radius) At(v int32) resolve.Target {
	switch {
	case r.Target.Kind == resolve.Service:
		return resolve.OfService(r.snapshot.Services().All[v])
	case r.Target.Kind == resolve.Node && !r.isUnowned(v):
		return resolve.OfNode(r.snapshot.Model.Nodes[v])
	case r.Target.Kind == resolve.Node || r.Target.Kind == resolve.Folder:
		return resolve.Target{Kind: resolve.Folder, Path: r.graph.Names[v]}
	}
	return resolve.OfPath(r.snapshot, r.graph.Names[v])
}

// edges lists the edges of some vertices. Towards a node, declared edges come first, as written.
func (r *Radius) edges(vertices []int32, d graph.Direction) []*graph.Edge {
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
			found = append(found, Neighbour{Target: r.At(v), Kind: e.Kind, Cause: e.Cause, Uncertain: e.Uncertain, vertex: v})
		case r.Target.Kind == resolve.Node && e.Cause.Kind != graph.Declared:
			if i := slices.IndexFunc(found, func(n Neighbour) bool { return n.vertex == v }); i >= 0 && found[i].Cause.Kind == graph.Declared {
				found[i].Cause = e.Cause
			}
		}
	}
	return found
}

// Parts lists the direct dependents that are parts of a node.
func (r *Radius) Parts() []Neighbour {
	if r.Target.Kind != resolve.Node {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.Direct), func(n Neighbour) bool { return n.Kind != model.PartOf })
}

// Users lists the direct dependents but for the Parts, unless there are only those.
func (r *Radius) Users() []Neighbour {
	if users := slices.DeleteFunc(slices.Clone(r.Direct), func(n Neighbour) bool { return n.Kind == model.PartOf }); len(users) > 0 {
		return users
	}
	return r.Direct
}

// Tests counts the test files that a change to the target selects; for a requirement, those that verify it.
func (r *Radius) Tests() int {
	var seeds Seeds
	switch r.Target.Kind {
	case resolve.Requirement:
		reached := Walk(r.graph, Policy{Causes: r.down.Causes}, r.start).Order
		return len(slices.DeleteFunc(reached, func(v int32) bool { return !r.snapshot.At(v).Class.IsTest() }))
	case resolve.Symbol:
		for _, use := range r.Uses {
			if !IsOwn(use) {
				seeds.Users = append(seeds.Users, use.Path)
			}
		}
	default:
		seeds.Changed = r.Target.Paths(r.snapshot)
		seeds.IsArea = r.Target.Kind == resolve.Folder || r.Target.Kind == resolve.Node || r.Target.Kind == resolve.Service
	}
	return len(seeds.Tests(r.snapshot).Tests)
}
