package structure

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/archls/archls/index/graph"
)

// Each answer is checked by taking the edge out and searching.
func TestOnlyWaysAgreesWithSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 400 {
		n, acyclic := 2+random.IntN(14), false
		if round < 2 { // more than one block, with few cycles and with a large one
			n, acyclic = int(blockSize)*2+50, round == 0
		}
		out := make([][]graph.Edge, n)
		for range n + random.IntN(2*n) {
			from, to := random.Int32N(int32(n)), random.Int32N(int32(n))
			if acyclic && random.IntN(50) > 0 {
				from, to = max(from, to), min(from, to)
			}
			if e := (graph.Edge{From: from, To: to}); from != to && !slices.Contains(out[from], e) {
				out[from] = append(out[from], e)
			}
		}
		g := graph.New(make([]string, n), out)
		only := onlyWays(g, g.Components(everyEdge))
		for _, e := range slices.Concat(out...) {
			reachable := slices.Contains(g.Walk(graph.Dependents, func(other *graph.Edge) bool { return *other != e }, []int32{e.To}).Order[1:], e.From)
			if only[[2]int32{e.From, e.To}] == reachable {
				t.Fatalf("round %d: a search says that %d -> %d has a way round: %v", round, e.From, e.To, reachable)
			}
		}
	}
}
