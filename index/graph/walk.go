package graph

import "slices"

// Direction is the way in which edges are followed.
type Direction bool

// The directions.
const (
	Dependents   Direction = false
	Dependencies Direction = true
)

// FarEnd is the vertex that an edge leads to.
func (d Direction) FarEnd(e *Edge) int32 {
	if d == Dependencies {
		return e.To
	}
	return e.From
}

// Edges lists the edges that lead on from v.
func (g *Graph) Edges(v int32, d Direction) []*Edge {
	if d == Dependents {
		return g.In(v)
	}
	out := g.Out(v)
	edges := make([]*Edge, len(out))
	for i := range edges {
		edges[i] = &out[i]
	}
	return edges
}

// Reached is the result of a walk.
type Reached struct {
	// Order lists the vertices, the seeds too, nearest first.
	Order []int32
	// Distance counts the steps to each vertex of the graph, and is negative where there is no way.
	Distance []int
}

// Within reports whether a vertex was reached in so many steps or fewer.
func (r Reached) Within(v int32, steps int) bool { return 0 <= r.Distance[v] && r.Distance[v] <= steps }

// Walk goes breadth first from seeds, and from next, which count as one step away whatever the edges say.
// follow is asked only about edges to a vertex that is not yet reached.
func (g *Graph) Walk(d Direction, follow func(*Edge) bool, seeds []int32, next ...int32) Reached {
	r := Reached{Distance: slices.Repeat([]int{-1}, len(g.Names))}
	reach := func(v int32, distance int) {
		if r.Distance[v] < 0 {
			r.Distance[v] = distance
			r.Order = append(r.Order, v)
		}
	}
	for _, v := range seeds {
		reach(v, 0)
	}
	for _, v := range next {
		reach(v, 1)
	}
	for i := 0; i < len(r.Order); i++ {
		v := r.Order[i]
		for _, e := range g.Edges(v, d) {
			if far := d.FarEnd(e); r.Distance[far] < 0 && follow(e) {
				reach(far, r.Distance[v]+1)
			}
		}
	}
	return r
}
