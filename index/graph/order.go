package graph

import "math/big"

// Order is a graph that grows an edge at a time, and refuses an edge that would close a cycle.
// Add the edges that matter most first. Its cost is quadratic, so it suits what fits a picture.
type Order struct {
	next [][]int
	// below has a bit for each vertex that a vertex reaches.
	below []big.Int
}

// NewOrder makes an order of so many vertices, with no edge.
func NewOrder(vertices int) *Order {
	return &Order{next: make([][]int, vertices), below: make([]big.Int, vertices)}
}

// Reaches reports whether a path of one edge or more leads from one vertex to another.
func (o *Order) Reaches(from, to int) bool { return o.below[from].Bit(to) == 1 }

// Add adds an edge and reports true, unless it would close a cycle.
func (o *Order) Add(from, to int) bool {
	if from == to || o.Reaches(to, from) {
		return false
	}
	o.next[from] = append(o.next[from], to)
	for v := range o.below {
		if v == from || o.Reaches(v, from) {
			o.below[v].Or(&o.below[v], &o.below[to])
			o.below[v].SetBit(&o.below[v], to, 1)
		}
	}
	return true
}

// Implies reports whether a path of two edges or more leads from one vertex to another.
func (o *Order) Implies(from, to int) bool {
	for _, between := range o.next[from] {
		if o.Reaches(between, to) {
			return true
		}
	}
	return false
}

// Levels counts, for each vertex, the edges on the longest path that leaves it.
func (o *Order) Levels() []int {
	levels := make([]int, len(o.next))
	for changed := true; changed; {
		changed = false
		for v, next := range o.next {
			for _, to := range next {
				if levels[v] <= levels[to] {
					levels[v], changed = levels[to]+1, true
				}
			}
		}
	}
	return levels
}
