package rules

import (
	"slices"
	"strings"

	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/model"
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
	names := j.Model.IDs()
	out := j.nodeLinks
	behind := map[link][]violation{}
	if j.BetweenFiles {
		names, out = j.Paths(), j.fileLinks
	} else if j.needsEdges(); len(names) < 2 {
		j.matchesNothing(j.Name.Place, "the model has fewer than two nodes; for cycles between files, set `level: file`")
	}
	// Only what lies in a cycle is worth linking again, statement by statement.
	edges, reasons := out(len(names))
	component := make([]int, len(names))
	rough := graph.New(names, edges)
	for i, members := range rough.Components(func(*graph.Edge) bool { return true }) {
		for _, v := range members {
			component[v] = i
		}
	}
	for v := range edges {
		for _, e := range edges[v] {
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

// nodeLinks returns the edges between nodes, and a function that lists what lies behind one.
func (j *judge) nodeLinks(nodes int) ([][]graph.Edge, func(link) []violation) {
	out, imports, edges := make([][]graph.Edge, nodes), map[link]*crossing{}, map[link][]violation{}
	join := func(from, to *model.Node) link {
		l := link{from.Index, to.Index}
		if imports[l] == nil && edges[l] == nil {
			out[l[0]] = append(out[l[0]], graph.Edge{From: l[0], To: l[1]})
		}
		return l
	}
	for _, c := range j.crossings() {
		if j.countsKind(model.DependsOn) && !j.toOwnPart(c) {
			imports[join(c.from, c.to)] = c
		}
	}
	for _, e := range j.declaredEdges() {
		if e.Lifecycle == model.Active {
			l := join(e.from, e.to)
			edges[l] = append(edges[l], j.ofDeclared(e))
		}
	}
	return out, func(l link) (violations []violation) {
		if c := imports[l]; c != nil {
			for _, e := range j.importsAcross(c) {
				violations = append(violations, j.ofImport(e))
			}
		}
		return append(violations, edges[l]...)
	}
}

// fileLinks is nodeLinks for production files. Files of one package, which need no import, are no cycle.
func (j *judge) fileLinks(files int) ([][]graph.Edge, func(link) []violation) {
	out := make([][]graph.Edge, files)
	for v, f := range j.All() {
		if !f.Test {
			out[v] = j.FileGraph().Out(int32(v))
		}
	}
	return out, func(l link) (violations []violation) {
		for _, e := range j.statements(l[0], func(e *graph.Edge) bool { return e.To == l[1] && e.Cause.Kind == graph.Import }) {
			violations = append(violations, j.ofImport(e))
		}
		return violations
	}
}
