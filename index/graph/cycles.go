package graph

import (
	"slices"
	"sync"
)

// Components returns the strongly connected components under the edges that follow accepts,
// single vertices too. Members are sorted, and dependencies come before their dependents.
func (g *Graph) Components(follow func(*Edge) bool) [][]int32 {
	// Tarjan's algorithm, with a stack of its own since a chain of imports can be long.
	const done = 1<<31 - 1
	type frame struct{ v, order, next, base int32 }
	low := make([]int32, len(g.Names))
	var components [][]int32
	var frames []frame
	var open []int32
	var count int32
	enter := func(v int32) {
		count++
		low[v] = count
		frames = append(frames, frame{v, count, 0, int32(len(open))})
		open = append(open, v)
	}
	for root := range g.Names {
		if low[root] == 0 {
			enter(int32(root))
		}
		for len(frames) > 0 {
			f := &frames[len(frames)-1]
			if edges := g.Out(f.v); int(f.next) < len(edges) {
				if e := &edges[f.next]; !follow(e) {
					f.next++
				} else if low[e.To] == 0 {
					enter(e.To) // the edge is looked at again on the way back
				} else {
					low[f.v] = min(low[f.v], low[e.To])
					f.next++
				}
				continue
			}
			if low[f.v] == f.order {
				members := slices.Sorted(slices.Values(open[f.base:]))
				for _, v := range members {
					low[v] = done
				}
				components = append(components, members)
				open = open[:f.base]
			}
			frames = frames[:len(frames)-1]
		}
	}
	return components
}

// spareSteps spares Loops a table of all vertices for each call, since most calls reach few.
var spareSteps = sync.Pool{New: func() any { return new([]*Edge) }}

// Loops returns, for each edge into v that closes a cycle, the shortest such cycle
// from v, shortest first. An edge from v to itself is none.
func (g *Graph) Loops(v int32, follow func(*Edge) bool) [][]*Edge {
	var loops [][]*Edge
	// via holds the edge by which each vertex was reached. It is all nil again when it is put back.
	spare := spareSteps.Get().(*[]*Edge)
	via := slices.Grow((*spare)[:0], len(g.Names))[:len(g.Names)]
	reached := []int32{v}
	defer func() {
		for _, v := range reached {
			via[v] = nil
		}
		*spare = via
		spareSteps.Put(spare)
	}()
	for next := 0; next < len(reached); next++ {
		edges := g.Out(reached[next])
		for i := range edges {
			switch e := &edges[i]; {
			case e.To == e.From || via[e.To] != nil || !follow(e):
			case e.To != v:
				via[e.To], reached = e, append(reached, e.To)
			default:
				var loop []*Edge
				for step := e; step != nil; step = via[step.From] {
					loop = append(loop, step)
				}
				slices.Reverse(loop)
				loops = append(loops, loop)
			}
		}
	}
	return loops
}

// Levels counts, for each vertex, the edges on the longest path that leaves it, with each of the graph's Components as one vertex.
func (g *Graph) Levels(components [][]int32) []int {
	// The members of a component are still at -1 while it is looked at, so the edges between them add nothing.
	levels := slices.Repeat([]int{-1}, len(g.Names))
	for _, members := range components {
		level := 0
		for _, v := range members {
			for _, e := range g.Out(v) {
				level = max(level, levels[e.To]+1)
			}
		}
		for _, v := range members {
			levels[v] = level
		}
	}
	return levels
}
