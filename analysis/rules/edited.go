package rules

import (
	"slices"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/model"
)

// This file judges the imports of the files that are being edited, at a cost that does not grow with the workspace.
//   - It starts from a verdict with the same model and owners, so nodes and files have the same numbers in both.
//   - It gives what a check of all files would give in those files, with one exception: a link that is the
//     weakest only of some longer cycle than its shortest is blamed once that check has been made.

// rejudge returns the outcomes with the imports of some files as they are now, and those of others left out.
func (v *verdict) rejudge(snapshot *index.Snapshot, names []string) []*outcome {
	d := newDependencies(snapshot)
	var files []int32
	for _, name := range names {
		if file, ok := snapshot.Vertex(name); ok && snapshot.At(file).Facts != nil {
			files = append(files, file)
		}
	}
	outcomes := slices.Clone(v.outcomes)
	for i, last := range outcomes {
		judgeFile := fileJudges[last.Type]
		if judgeFile == nil {
			continue
		}
		j := newJudge(d, last.Rule)
		for _, file := range files {
			judgeFile(j, file, last)
		}
		for _, old := range last.violations {
			if old.cause.Kind == graph.Declared {
				j.violations = append(j.violations, old)
			}
		}
		j.used, j.idle = last.used, last.idle
		outcomes[i] = j.outcome
	}
	return outcomes
}

// fileJudges has the rules that stand on imports.
var fileJudges = map[string]func(j *judge, file int32, last *outcome){
	model.Deny:   func(j *judge, file int32, _ *outcome) { j.denyCrossings(j.crossingsOfFile(file)) },
	model.Forbid: func(j *judge, file int32, _ *outcome) { j.forbidDependencies(j.crossingsOfFile(file)) },
	model.Layers: func(j *judge, file int32, _ *outcome) { j.holdToLayers(j.edgesOfFile(file)) },
	model.ForbidImport: func(j *judge, file int32, last *outcome) {
		if f := j.At(file); j.FromFiles.Match(f.Path) && f.Class.IsTest() == last.isAboutTests {
			j.forbidImportsOf(file)
		}
	},
	model.ForbidCycles: (*judge).forbidCyclesThrough,
}

// crossingsOfFile lists the crossings of a file's node, each with that file's evidence alone.
func (j *judge) crossingsOfFile(file int32) []graph.Bundle {
	if owner := j.ownerOf(file); owner != nil {
		return narrow(j.nodes.Crossings(owner), file)
	}
	return nil
}

// edgesOfFile is crossingsOfFile for the edges that the rule counts.
func (j *judge) edgesOfFile(file int32) []graph.Bundle {
	if owner := j.ownerOf(file); owner != nil && j.countsKind(model.DependsOn) {
		return narrow(j.nodes.Imports(owner), file)
	}
	return nil
}

func narrow(bundles []graph.Bundle, file int32) (narrowed []graph.Bundle) {
	for _, b := range bundles {
		if i := slices.IndexFunc(b.Evidence, func(e *graph.Edge) bool { return e.From == file }); i >= 0 {
			narrowed = append(narrowed, graph.Bundle{Edge: b.Edge, Evidence: b.Evidence[i : i+1]})
		}
	}
	return narrowed
}

// forbidCyclesThrough blames the links of a file that are the weakest of their shortest cycle, or that were blamed and are still in one.
func (j *judge) forbidCyclesThrough(file int32, last *outcome) {
	c := j.newCycles()
	from := file
	if !j.BetweenFiles {
		edges := j.edgesOfFile(file)
		if len(edges) == 0 {
			return
		}
		from = edges[0].From
	}
	// Only a vertex whose edges have changed can lead to a higher rank, so no way leads back from below all of those.
	lowest := last.ranks[from]
	for _, v := range c.Differing(last.searched) {
		lowest = min(lowest, last.ranks[v])
	}
	follow := func(e *graph.Edge) bool { return last.ranks[e.To] >= lowest && c.mayCount(e) }
	if len(c.Loops(from, follow)) == 0 {
		return
	}
	for _, l := range j.linksOfFile(file) {
		wasBlamed := slices.ContainsFunc(last.violations, func(v violation) bool { return v.path != nil && v.link == l })
		if loop := c.shortestLoop(l, follow); loop != nil && (wasBlamed || c.isWeakest(loop[0], loop)) {
			c.blame(loop, func(v violation) bool { return v.cause.Kind != graph.Declared && v.cause.File == file })
		}
	}
}

func (j *judge) linksOfFile(file int32) (links []link) {
	if j.BetweenFiles {
		for _, e := range j.FileGraph().Out(file) {
			links = append(links, link{e.From, e.To})
		}
		return links
	}
	for _, e := range j.edgesOfFile(file) {
		links = append(links, link{e.From, e.To})
	}
	return links
}

// shortestLoop returns the shortest cycle that starts with a link, or nil if the rule sees none.
// It weighs only the links of the cycles that it tries.
func (c *cycles) shortestLoop(l link, follow func(*graph.Edge) bool) []*graph.Edge {
	for c.weight(l) > 0 {
		loops := c.Loops(l[1], follow)
		i := slices.IndexFunc(loops, func(loop []*graph.Edge) bool { return loop[len(loop)-1].From == l[0] })
		if i < 0 || len(loops[i]) > c.judge.MaxDepth {
			return nil
		}
		if loop := loops[i]; !slices.ContainsFunc(loop, func(e *graph.Edge) bool { return c.weight(linkOf(e)) == 0 }) {
			return startingAt(loop, len(loop)-1)
		}
	}
	return nil
}
