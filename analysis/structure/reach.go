package structure

import (
	"slices"

	"github.com/archls/archls/index/graph"
)

// This file measures the value edges as a whole, with no search per edge.
//   - Components come with their dependencies first, so one pass gives levels and what lies below each.
//   - An edge between components has a second way if another edge or a longer path reaches its target's component.
//   - An edge within a component has none if it is a bridge, from vertex 0 or towards it.

// measure sets degrees, levels and which value edges have a second way.
func (s *Structure) measure() {
	last := [2]int32{-1, -1}
	for _, e := range s.Edges {
		s.Vertices[e.to].ValueIn += count(e.class() == Value)
		if ends := [2]int32{e.from, e.to}; e.class() != "" && ends != last && e.from != e.to {
			s.Vertices[e.from].Out++
			s.Vertices[e.to].In++
			last = ends
		}
	}
	g := s.graph(func(e *Edge) string {
		if e.class() == Value {
			return Value
		}
		return ""
	})
	components := g.Components(everyEdge)
	for v, level := range g.Levels(components) {
		s.Vertices[v].Level = level
	}
	only := onlyWays(g, components)
	for _, e := range s.Edges {
		e.AlsoReachable = e.class() == Value && !only[[2]int32{e.from, e.to}]
	}
}

// block is a set of consecutive components. Taking one block at a time keeps memory linear.
type block [16]uint64

const blockSize = int32(64 * len(block{}))

// onlyWays returns the edges without which their source would not reach their target.
func onlyWays(g *graph.Graph, components [][]int32) map[[2]int32]bool {
	of := numbered(components, len(g.Names))
	only := map[[2]int32]bool{}
	leaving := make([][]graph.Edge, len(components))
	for c, members := range components {
		for _, v := range members {
			for _, e := range g.Out(v) {
				if of[e.To] != int32(c) {
					leaving[c] = append(leaving[c], e)
				}
			}
		}
		if len(members) > 1 {
			inner := induced(g, members)
			for _, e := range bridges(inner) {
				only[[2]int32{members[e.From], members[e.To]}] = true
			}
			for _, e := range bridges(reversed(inner)) {
				only[[2]int32{members[e.To], members[e.From]}] = true
			}
		}
	}
	below := make([]block, len(components))
	for low := int32(0); int(low) < len(components); low += blockSize {
		for c := int(low); c < len(components); c++ {
			// again holds what a second edge, or a longer path, reaches.
			var direct, again block
			for _, e := range leaving[c] {
				bit := of[e.To] - low
				if bit < 0 {
					continue
				}
				for i, word := range &below[of[e.To]] {
					again[i] |= word
				}
				if bit < blockSize {
					again[bit/64] |= direct[bit/64] & (1 << (bit % 64))
					direct[bit/64] |= 1 << (bit % 64)
				}
			}
			for _, e := range leaving[c] {
				if bit := of[e.To] - low; 0 <= bit && bit < blockSize && again[bit/64]&(1<<(bit%64)) == 0 {
					only[[2]int32{e.From, e.To}] = true
				}
			}
			for i := range again {
				below[c][i] = again[i] | direct[i]
			}
		}
	}
	return only
}

// bridges lists the edges that every path from vertex 0 to their target takes. In a strongly
// connected graph, these and those of its reverse are the edges that have no way round.
func bridges(g *graph.Graph) []*graph.Edge {
	dominates := dominance(g)
	var found []*graph.Edge
	for v := int32(1); int(v) < len(g.Names); v++ {
		entries := slices.DeleteFunc(slices.Clone(g.In(v)), func(e *graph.Edge) bool { return dominates(v, e.From) })
		if len(entries) == 1 {
			found = append(found, entries[0])
		}
	}
	return found
}

// dominance tells whether every path from vertex 0 to b passes a. Vertex 0 must reach
// all others. It iterates over the vertices in reverse postorder until nothing changes.
func dominance(g *graph.Graph) func(a, b int32) bool {
	var order []int32
	finished, seen := make([]int, len(g.Names)), make([]bool, len(g.Names))
	var visit func(v int32)
	visit = func(v int32) {
		seen[v] = true
		for _, e := range g.Out(v) {
			if !seen[e.To] {
				visit(e.To)
			}
		}
		finished[v], order = len(order), append(order, v)
	}
	visit(0)
	parent := slices.Repeat([]int32{-1}, len(g.Names))
	parent[0] = 0
	common := func(a, b int32) int32 {
		for a != b {
			if finished[a] < finished[b] {
				a = parent[a]
			} else {
				b = parent[b]
			}
		}
		return a
	}
	for changed := true; changed; {
		changed = false
		for _, v := range slices.Backward(order[:len(order)-1]) {
			nearest := int32(-1)
			for _, e := range g.In(v) {
				switch {
				case parent[e.From] < 0:
				case nearest < 0:
					nearest = e.From
				default:
					nearest = common(nearest, e.From)
				}
			}
			changed, parent[v] = changed || parent[v] != nearest, nearest
		}
	}
	return func(a, b int32) bool { return common(a, b) == a }
}

func reversed(g *graph.Graph) *graph.Graph {
	out := make([][]graph.Edge, len(g.Names))
	for v := range out {
		for _, e := range g.In(int32(v)) {
			out[v] = append(out[v], graph.Edge{From: e.To, To: e.From})
		}
	}
	return graph.New(g.Names, out)
}
