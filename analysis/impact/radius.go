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
	filter   Filter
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
	r := &Radius{Target: t, snapshot: snapshot, filter: filter}
	switch t.Kind {
	case resolve.Node:
		r.graph = snapshot.NodeGraph()
		r.start = []int32{t.Node.Index}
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
		if v, ok := snapshot.Vertex(t.Path); ok {
			r.start = []int32{v}
		}
	}
	if t.Kind == resolve.Symbol && len(r.start) > 0 {
		r.users = usersOf(snapshot, r.start[0], t.Decl)
	}
	seen := r.seen()
	r.Direct = r.neighbours(r.start, downstream, seen)
	if t.Kind != resolve.Symbol {
		r.Dependencies = r.neighbours(r.start, upstream, r.seen())
	}
	direct := make([]int32, len(r.Direct))
	for i, n := range r.Direct {
		direct[i] = n.vertex
	}
	r.Transitive = r.graph.Walk(graph.Dependents, func(e *graph.Edge) bool { return !seen[e.From] && r.follows(e, downstream) }, direct).Order[len(direct):]
	return r
}

type direction bool

const (
	upstream   direction = true
	downstream direction = false
)

func (r *Radius) seen() []bool {
	seen := make([]bool, len(r.graph.Names))
	for _, v := range r.start {
		seen[v] = true
	}
	return seen
}

func (r *Radius) follows(e *graph.Edge, d direction) bool {
	switch {
	case len(r.filter.Kinds) > 0 && !slices.Contains(r.filter.Kinds, e.Kind):
		return false
	case r.Target.Kind == resolve.Requirement && e.Cause.Kind != graph.Trace:
		return false
	case r.Target.Kind == resolve.Node:
		return !r.filter.Declared || e.Cause.Kind == graph.Declared
	}
	// A requirement is there to be verified, so its tests are walked too.
	return d == upstream || r.Target.Kind == resolve.Folder || e.Kind == index.Verifies || !r.snapshot.At(e.From).Test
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
func (r *Radius) edges(vertices []int32, d direction) []*graph.Edge {
	if r.Target.Kind == resolve.Symbol && d == downstream && slices.Equal(vertices, r.start) {
		return r.users
	}
	var edges []*graph.Edge
	for _, v := range vertices {
		if d == downstream {
			edges = append(edges, r.graph.In(v)...)
			continue
		}
		for i := range r.graph.Out(v) {
			edges = append(edges, &r.graph.Out(v)[i])
		}
	}
	if r.Target.Kind == resolve.Node && d == downstream {
		slices.SortStableFunc(edges, func(a, b *graph.Edge) int {
			if a.Cause.Kind == graph.Declared || b.Cause.Kind == graph.Declared {
				return cmp.Or(cmp.Compare(b.Cause.Kind, a.Cause.Kind), cmp.Compare(a.Cause.Index, b.Cause.Index))
			}
			return cmp.Compare(a.Cause.File, b.Cause.File)
		})
	} else if len(vertices) > 1 {
		slices.SortStableFunc(edges, func(a, b *graph.Edge) int {
			return cmp.Or(cmp.Compare(d.farEnd(a), d.farEnd(b)), cmp.Compare(graph.Strength(a.Kind), graph.Strength(b.Kind)))
		})
	}
	return edges
}

func (d direction) farEnd(e *graph.Edge) int32 {
	if d == upstream {
		return e.To
	}
	return e.From
}

// neighbours claims the vertices next to some that are not yet seen.
func (r *Radius) neighbours(vertices []int32, d direction, seen []bool) []Neighbour {
	var found []Neighbour
	for _, e := range r.edges(vertices, d) {
		v := d.farEnd(e)
		switch {
		case !r.follows(e, d):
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

// Tests counts the test files that reach the target, at any depth.
func (r *Radius) Tests() int {
	all := r.snapshot.All()
	isTest := func(v int32) bool { return all[v].Test }
	start, count := r.Target.Files(r.snapshot), 0
	if r.Target.Kind == resolve.Symbol {
		start = nil
		for _, e := range r.users {
			start = append(start, e.From)
			if isTest(e.From) {
				count++
			}
		}
	} else if len(start) > 1 {
		start = slices.DeleteFunc(start, isTest)
	}
	for _, v := range r.snapshot.FileGraph().Walk(graph.Dependents, func(*graph.Edge) bool { return true }, start).Order[len(start):] {
		if isTest(v) {
			count++
		}
	}
	return count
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
