// Package graph is the one dependency graph type. Its vertices are files, folders
// or nodes, and it does not know which. A Graph is immutable.
package graph

import (
	"cmp"
	"slices"
	"sync"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/paged"
)

// Edge says that From depends on To.
type Edge struct {
	From, To int32
	// Kind is that of an import or a trace between files and folders, and any word between nodes.
	Kind  string
	Cause Cause
	// Inactive is set on a declared edge that is planned, deprecated or external. A dead one is in no graph.
	Inactive bool
	// Uncertain is set on a use that only a name supports.
	Uncertain bool
}

// Cause is where an edge is written.
type Cause struct {
	Kind CauseKind
	// File is a vertex of the file graph. A Declared edge has none.
	File  int32
	Index int32
}

// CauseKind says which list a Cause's Index points into.
type CauseKind uint8

// The kinds of cause.
const (
	WholeFile CauseKind = iota // none: no line of the file is to blame
	Import                     // the file's imports
	Use                        // the file's uses, where no import is needed
	Name                       // none: Index is the offset of a name in the file
	Reference                  // the doc's references
	Trace                      // the requirement's links, or the ids that the test verifies
	Declared                   // the model's edges
)

// CauseOf is the cause of a file's link: its import, or else its use.
func CauseOf(file int32, link lang.Link) Cause {
	switch {
	case link.Import != lang.None:
		return Cause{Import, file, link.Import}
	case link.Use != lang.None:
		return Cause{Use, file, link.Use}
	}
	return Cause{File: file}
}

// Graph is a directed graph over numbered vertices.
type Graph struct {
	// Names holds each vertex's path or id.
	Names  []string
	out    paged.List[[]Edge]
	in     func() paged.List[[]*Edge]
	byName func() map[string]int32
	// base is the graph from whose incoming edges this one's are made. It is nil if they are made from nothing.
	base *Graph
}

// New makes a graph from each vertex's outgoing edges.
func New(names []string, out [][]Edge) *Graph {
	g := &Graph{Names: names, out: paged.Of(out)}
	g.in = sync.OnceValue(g.reverse)
	g.byName = sync.OnceValue(func() map[string]int32 {
		index := make(map[string]int32, len(names))
		for i, name := range names {
			index[name] = int32(i)
		}
		return index
	})
	return g
}

func (g *Graph) reverse() paged.List[[]*Edge] {
	counts, total := make([]int32, len(g.Names)), 0
	for _, edges := range g.out.All() {
		total += len(edges)
		for i := range edges {
			counts[edges[i].To]++
		}
	}
	all, in := make([]*Edge, total), make([][]*Edge, len(g.Names))
	for v, count := range counts {
		in[v], all = all[:0:count], all[count:]
	}
	for _, edges := range g.out.All() {
		for i := range edges {
			in[edges[i].To] = append(in[edges[i].To], &edges[i])
		}
	}
	return paged.Of(in)
}

// Vertex finds a vertex by name.
func (g *Graph) Vertex(name string) (int32, bool) {
	v, ok := g.byName()[name]
	return v, ok
}

// Out lists what v depends on.
func (g *Graph) Out(v int32) []Edge { return g.out.At(v) }

// In lists what depends on v, by vertex.
func (g *Graph) In(v int32) []*Edge { return g.in().At(v) }

// Strength orders the kinds of import: between two vertices the lowest wins.
func Strength(kind string) int { return slices.Index([]string{"value", "dynamic", "type"}, kind) }

// Collapse keeps one edge per target: the first of the strongest kind. It reuses edges.
func Collapse(edges []Edge) []Edge {
	at, kept := map[int32]int{}, edges[:0]
	for _, e := range edges {
		if i, seen := at[e.To]; !seen {
			at[e.To], kept = len(kept), append(kept, e)
		} else if e.Kind != kept[i].Kind && Strength(e.Kind) < Strength(kept[i].Kind) {
			kept[i] = e
		}
	}
	slices.SortFunc(kept, func(a, b Edge) int { return cmp.Compare(a.To, b.To) })
	return kept
}

// Bundle is an edge between two groups of vertices. Its kind and cause are those of the first of its strongest evidence.
type Bundle struct {
	Edge
	// Evidence lists the edges between members of the groups, in the graph's order.
	Evidence []*Edge
}

// Group bundles the edges between groups of vertices, and within each, sorted by their ends.
// ends gives the groups of an edge; a negative one leaves the edge out.
func (g *Graph) Group(ends func(*Edge) (from, to int32)) []Bundle {
	all := make([]int32, len(g.Names))
	for v := range all {
		all[v] = int32(v)
	}
	return g.GroupFrom(all, ends)
}

// GroupFrom is Group for the edges that leave some vertices, which are sorted.
func (g *Graph) GroupFrom(vertices []int32, ends func(*Edge) (from, to int32)) []Bundle {
	var bundles []Bundle
	at := map[[2]int32]int{}
	for _, v := range vertices {
		edges := g.Out(v)
		for i := range edges {
			e := &edges[i]
			from, to := ends(e)
			if from < 0 || to < 0 {
				continue
			}
			place, seen := at[[2]int32{from, to}]
			if !seen {
				place = len(bundles)
				at[[2]int32{from, to}] = place
				bundles = append(bundles, Bundle{})
			}
			b := &bundles[place]
			if !seen || (b.Kind != e.Kind && Strength(e.Kind) < Strength(b.Kind)) {
				b.Edge = Edge{From: from, To: to, Kind: e.Kind, Cause: e.Cause}
			}
			b.Evidence = append(b.Evidence, e)
		}
	}
	slices.SortFunc(bundles, func(a, b Bundle) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To)) })
	return bundles
}

// OfBundles makes a graph of groups.
func OfBundles(names []string, bundles []Bundle) *Graph {
	out := make([][]Edge, len(names))
	for _, b := range bundles {
		out[b.From] = append(out[b.From], b.Edge)
	}
	return New(names, out)
}
