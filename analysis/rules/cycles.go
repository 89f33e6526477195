package rules

import (
	"slices"
	"strings"

	"github.com/archls/archls/index/graph"
)

// step is one dependency on the way round a cycle.
type step struct {
	cause graph.Cause
	words string
}

// link is an edge of the graph in which cycles are sought.
type link [2]int32

// forbidCycles blames a cycle on its weakest links, those with the fewest imports and declared
// edges behind them. An import that has just closed a cycle is always one.
func (j *judge) forbidCycles() {
	rough, reasons := j.cycleGraph()
	names := rough.Names
	// Only what lies in a cycle is worth linking again, statement by statement.
	behind := map[link][]violation{}
	component := make([]int, len(names))
	for i, members := range rough.Components(func(*graph.Edge) bool { return true }) {
		for _, v := range members {
			component[v] = i
		}
	}
	for v := range names {
		for _, e := range rough.Out(int32(v)) {
			if l := (link{e.From, e.To}); component[e.From] == component[e.To] {
				// An excused link breaks its cycles, wherever their weakest link is.
				behind[l] = slices.DeleteFunc(reasons(l), j.excuses)
			}
		}
	}
	weight := func(e *graph.Edge) int { return len(behind[link{e.From, e.To}]) }
	blamed := map[link]bool{}
	for v := range names {
		for _, loop := range rough.Loops(int32(v), func(e *graph.Edge) bool { return weight(e) > 0 }) {
			least := weight(slices.MinFunc(loop, func(a, b *graph.Edge) int { return weight(a) - weight(b) }))
			for i, e := range loop {
				if l := (link{e.From, e.To}); len(loop) <= j.MaxDepth && weight(e) == least && !blamed[l] {
					blamed[l] = true
					j.blame(names, slices.Concat(loop[i:], loop[:i]), behind)
				}
			}
		}
	}
}

// blame reports what lies behind the first edge of a loop.
func (j *judge) blame(names []string, loop []*graph.Edge, behind map[link][]violation) {
	round := []string{names[loop[0].From]}
	var path []step
	for i, e := range loop {
		round = append(round, names[e.To])
		if i > 0 {
			path = append(path, step{behind[link{e.From, e.To}][0].cause, "`" + names[e.From] + "` depends on `" + names[e.To] + "`"})
		}
	}
	for _, v := range behind[link{loop[0].From, loop[0].To}] {
		v.path = path
		j.add(v, "this closes the cycle `%s`", strings.Join(round, "` → `"))
	}
}

// cycleGraph returns the graph in which the rule seeks cycles, and a function that lists what lies behind a link.
func (j *judge) cycleGraph() (*graph.Graph, func(link) []violation) {
	if j.BetweenFiles {
		// Files of one package, which need no import, are no cycle.
		return j.FileGraph(), func(l link) []violation {
			if j.At(l[0]).Class.IsTest() {
				return nil
			}
			return j.imports(l[0], func(e *graph.Edge) bool { return e.To == l[1] && e.Cause.Kind == graph.Import })
		}
	}
	j.needsEdges()
	if len(j.Model.Nodes) < 2 {
		j.matchesNothing(j.Name.Place, "the model has fewer than two nodes; for cycles between files, set `level: file`")
	}
	edges, parallel := j.activeEdges(), map[link][]graph.Bundle{}
	for _, e := range edges {
		parallel[link{e.From, e.To}] = append(parallel[link{e.From, e.To}], e)
	}
	return graph.OfBundles(j.Model.IDs(), edges), func(l link) (violations []violation) {
		for _, e := range parallel[l] {
			violations = append(violations, j.behind(e)...)
		}
		return violations
	}
}
