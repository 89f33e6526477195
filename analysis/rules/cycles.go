package rules

import (
	"maps"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/index/graph"
)

// step is one dependency on the way round a cycle.
type step struct {
	cause graph.Cause
	words string
}

// link is the ends of an edge of the graph in which cycles are sought.
type link [2]int32

func linkOf(e *graph.Edge) link { return link{e.From, e.To} }

// cycles is that graph, of files or of nodes, with what lies behind the links that were weighed.
type cycles struct {
	*graph.Graph
	judge  *judge
	policy impact.Policy
	behind map[link][]violation
	// hasEmpty is set once a link has turned out to have nothing behind it.
	hasEmpty bool
}

func (j *judge) newCycles() *cycles {
	if j.BetweenFiles {
		return &cycles{Graph: j.FileGraph(), judge: j, behind: map[link][]violation{}}
	}
	return &cycles{Graph: j.nodes.Graph, judge: j, policy: j.activePolicy(), behind: map[link][]violation{}}
}

// mayCount reports whether the rule follows an edge, as far as is known without weighing it.
func (c *cycles) mayCount(e *graph.Edge) bool {
	if c.hasEmpty {
		if reasons, weighed := c.behind[linkOf(e)]; weighed && len(reasons) == 0 {
			return false
		}
	}
	return c.judge.BetweenFiles || c.policy.Follows(e)
}

// weight counts the imports and declared edges behind a link. An excused link has none, so it breaks its cycles.
func (c *cycles) weight(l link) int {
	if _, weighed := c.behind[l]; !weighed {
		c.behind[l] = slices.DeleteFunc(c.reasons(l), c.judge.excuses)
		c.hasEmpty = c.hasEmpty || len(c.behind[l]) == 0
	}
	return len(c.behind[l])
}

func (c *cycles) reasons(l link) (violations []violation) {
	j := c.judge
	if j.BetweenFiles {
		if j.At(l[0]).Class.IsTest() {
			return nil
		}
		// Files of one package, which need no import, are no cycle.
		return j.imports(l[0], func(e *graph.Edge) bool { return e.To == l[1] && e.Cause.Kind == graph.Import })
	}
	for _, e := range c.Out(l[0]) {
		if e.To != l[1] || !c.policy.Follows(&e) {
			continue
		}
		if e.Cause.Kind == graph.Declared {
			violations = append(violations, j.behind(graph.Bundle{Edge: e})...)
			continue
		}
		crossings := j.nodes.Crossings(j.Model.Nodes[e.From])
		i := slices.IndexFunc(crossings, func(b graph.Bundle) bool { return b.To == e.To })
		violations = append(j.behind(crossings[i]), violations...)
	}
	return violations
}

func (c *cycles) isWeakest(e *graph.Edge, loop []*graph.Edge) bool {
	weight := c.weight(linkOf(e))
	return !slices.ContainsFunc(loop, func(other *graph.Edge) bool { return c.weight(linkOf(other)) < weight })
}

func startingAt(loop []*graph.Edge, i int) []*graph.Edge { return slices.Concat(loop[i:], loop[:i]) }

// forbidCycles blames a cycle on its weakest links, those with the fewest imports and declared
// edges behind them. An import that has just closed a cycle is always one.
func (j *judge) forbidCycles() {
	if !j.BetweenFiles {
		j.needsEdges()
		if len(j.Model.Nodes) < 2 {
			j.matchesNothing(j.Name.Place, "the model has fewer than two nodes; for cycles between files, set `level: file`")
		}
	}
	c := j.newCycles()
	// Only what lies in a cycle is worth linking again, statement by statement.
	component := make([]int, len(c.Names))
	for i, members := range c.Components(c.mayCount) {
		for _, v := range members {
			component[v] = i
		}
	}
	j.searched, j.ranks = c.Graph, component
	counts := func(e *graph.Edge) bool {
		return component[e.From] == component[e.To] && c.mayCount(e) && c.weight(linkOf(e)) > 0
	}
	// blamed holds, for each link, a cycle in which it is weakest: if it can, its own shortest, which is the loop that it ends.
	blamed := map[link][]*graph.Edge{}
	for v := range c.Names {
		for _, loop := range c.Loops(int32(v), counts) {
			for i, e := range loop {
				isBetter := blamed[linkOf(e)] == nil || i == len(loop)-1
				if len(loop) <= j.MaxDepth && isBetter && c.isWeakest(e, loop) {
					blamed[linkOf(e)] = startingAt(loop, i)
				}
			}
		}
	}
	for _, l := range slices.SortedFunc(maps.Keys(blamed), func(a, b link) int { return slices.Compare(a[:], b[:]) }) {
		c.blame(blamed[l], func(violation) bool { return true })
	}
}

// blame reports what is wanted of all that lies behind the first edge of a loop.
func (c *cycles) blame(loop []*graph.Edge, isWanted func(violation) bool) {
	round := []string{c.Names[loop[0].From]}
	var path []step
	for i, e := range loop {
		round = append(round, c.Names[e.To])
		if i > 0 {
			path = append(path, step{c.behind[linkOf(e)][0].cause, "`" + c.Names[e.From] + "` depends on `" + c.Names[e.To] + "`"})
		}
	}
	for _, v := range c.behind[linkOf(loop[0])] {
		if isWanted(v) {
			v.link, v.path = linkOf(loop[0]), path
			c.judge.add(v, "this closes the cycle `%s`", strings.Join(round, "` → `"))
		}
	}
}
