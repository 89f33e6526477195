// Package graph is the one dependency graph type. Its vertices are files, folders
// or nodes, and it does not know which. A Graph is immutable.
package graph

import (
	"cmp"
	"slices"
	"sync"
)

// Edge says that From depends on To.
type Edge struct {
	From, To int32
	// Kind is that of an import or a trace between files and folders, and any word between nodes.
	Kind  string
	Cause Cause
}

// Cause is where an edge comes from: an import or a use in a file, or else an
// edge of the model. Indexes that do not apply are negative.
type Cause struct {
	File, Import, Use, Declared int32
	// Trace counts, from 1, the ids of requirements that the file writes. It is 0 for any other cause.
	Trace int32
}

// Graph is a directed graph over numbered vertices.
type Graph struct {
	// Names holds each vertex's path or id.
	Names  []string
	out    [][]Edge
	in     func() [][]*Edge
	byName func() map[string]int32
}

// New makes a graph from each vertex's outgoing edges.
func New(names []string, out [][]Edge) *Graph {
	g := &Graph{Names: names, out: out}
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

func (g *Graph) reverse() [][]*Edge {
	counts, total := make([]int32, len(g.out)), 0
	for _, edges := range g.out {
		total += len(edges)
		for i := range edges {
			counts[edges[i].To]++
		}
	}
	all, in := make([]*Edge, total), make([][]*Edge, len(g.out))
	for v, count := range counts {
		in[v], all = all[:0:count], all[count:]
	}
	for _, edges := range g.out {
		for i := range edges {
			in[edges[i].To] = append(in[edges[i].To], &edges[i])
		}
	}
	return in
}

// Vertex finds a vertex by name.
func (g *Graph) Vertex(name string) (int32, bool) {
	v, ok := g.byName()[name]
	return v, ok
}

// Out lists what v depends on.
func (g *Graph) Out(v int32) []Edge { return g.out[v] }

// In lists what depends on v, by vertex.
func (g *Graph) In(v int32) []*Edge { return g.in()[v] }

// Dependents returns every vertex that reaches one of start by edges that follow
// accepts, nearest first, without start itself.
func (g *Graph) Dependents(start []int32, follow func(*Edge) bool) []int32 {
	in, seen := g.in(), make([]bool, len(g.out))
	for _, v := range start {
		seen[v] = true
	}
	queue := slices.Clone(start)
	for i := 0; i < len(queue); i++ {
		for _, edge := range in[queue[i]] {
			if !seen[edge.From] && follow(edge) {
				seen[edge.From] = true
				queue = append(queue, edge.From)
			}
		}
	}
	return queue[len(start):]
}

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

// Group returns the edges between groups of vertices, collapsed. from and to give
// a vertex's group at either end of an edge, or a negative number to leave it out.
func (g *Graph) Group(groups int, from, to func(v int32) int32) [][]Edge {
	out := make([][]Edge, groups)
	at := map[[2]int32]int{}
	for v, edges := range g.out {
		source := from(int32(v))
		for _, edge := range edges {
			edge.From, edge.To = source, to(edge.To)
			if source < 0 || edge.To < 0 || edge.To == source {
				continue
			}
			if i, seen := at[[2]int32{source, edge.To}]; !seen {
				at[[2]int32{source, edge.To}] = len(out[source])
				out[source] = append(out[source], edge)
			} else if kept := &out[source][i]; kept.Kind != edge.Kind && Strength(edge.Kind) < Strength(kept.Kind) {
				*kept = edge
			}
		}
	}
	for i := range out {
		out[i] = Collapse(out[i])
	}
	return out
}
