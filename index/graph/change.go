package graph

import (
	"cmp"
	"slices"
	"sync"

	"github.com/archls/archls/index/paged"
)

// mostPatched is how many vertices may differ from a graph's base before it becomes a base itself.
const mostPatched = 256

// With returns a graph in which some vertices have other outgoing edges. It costs as much as those.
func (g *Graph) With(out map[int32][]Edge) *Graph {
	next := &Graph{Names: g.Names, out: g.out.With(out), byName: g.byName}
	base := cmp.Or(g.base, g)
	if changed := next.Differing(base); len(changed) <= mostPatched {
		next.base = base
		next.in = sync.OnceValue(func() paged.List[[]*Edge] { return next.patchIncoming(changed) })
	} else {
		next.in = sync.OnceValue(next.reverse)
	}
	return next
}

// Differing lists, in order, the vertices that do not share their outgoing edges with a graph of the same vertices.
func (g *Graph) Differing(other *Graph) []int32 {
	return g.out.Differing(other.out, func(a, b []Edge) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) })
}

// patchIncoming makes the incoming edges from those of the base.
func (g *Graph) patchIncoming(changed []int32) paged.List[[]*Edge] {
	isReplaced := func(e *Edge) bool {
		_, found := slices.BinarySearch(changed, e.From)
		return found
	}
	in := map[int32][]*Edge{}
	for _, v := range changed {
		for _, e := range slices.Concat(g.base.Out(v), g.Out(v)) {
			if _, started := in[e.To]; !started {
				in[e.To] = slices.DeleteFunc(slices.Clone(g.base.In(e.To)), isReplaced)
			}
		}
		for _, e := range g.Edges(v, Dependencies) {
			in[e.To] = append(in[e.To], e)
		}
	}
	for _, edges := range in {
		slices.SortStableFunc(edges, func(a, b *Edge) int { return cmp.Compare(a.From, b.From) })
	}
	return g.base.in().With(in)
}
