package graph

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func randomEdges(random *rand.Rand, from int32, vertices int) (edges []Edge) {
	for range random.IntN(4) {
		edges = append(edges, Edge{From: from, To: int32(random.IntN(vertices))})
	}
	return Collapse(edges)
}

// TestWithEqualsNew changes a graph often enough to pass several bases.
func TestWithEqualsNew(t *testing.T) {
	const vertices = 600
	random := rand.New(rand.NewPCG(1, 1))
	out := make([][]Edge, vertices)
	g := New(make([]string, vertices), slices.Clone(out))
	for range 60 {
		changes := map[int32][]Edge{}
		for range 30 {
			v := int32(random.IntN(vertices))
			out[v] = randomEdges(random, v, vertices)
			changes[v] = out[v]
		}
		g = g.With(changes)
		want := New(g.Names, slices.Clone(out))
		for v := range int32(vertices) {
			if !slices.Equal(g.Out(v), want.Out(v)) || !slices.Equal(g.In(v), want.In(v)) {
				t.Fatalf("vertex %d has %v and %v, want %v and %v", v, g.Out(v), g.In(v), want.Out(v), want.In(v))
			}
		}
	}
}
