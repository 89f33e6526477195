package structure

import (
	"fmt"
	"slices"

	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/source"
)

// selectFiles lists the source files that count, and the other files that they import.
// unread counts the source whose imports archls could not see.
func selectFiles(snapshot *index.Snapshot, o Options) (files []int32, unread int, err error) {
	if o.Within != nil && o.Within.Kind != resolve.Folder && o.Within.Kind != resolve.Node {
		return nil, 0, fmt.Errorf("--within takes a folder or a node, and %q is a %s", o.Within.ID(), o.Within.KindName())
	}
	counts := func(v int32) bool {
		return (o.Tests || !snapshot.At(v).Class.IsTest()) && isWithin(snapshot, v, o.Within)
	}
	// Requirements would drown a picture of the code, so they are in it only when asked for.
	traced := slices.ContainsFunc([]*resolve.Target{o.Around, o.Within}, func(t *resolve.Target) bool {
		return t != nil && slices.ContainsFunc(t.Files(snapshot), func(v int32) bool { return snapshot.At(v).Item != nil }) &&
			!slices.ContainsFunc(t.Files(snapshot), func(v int32) bool { return snapshot.At(v).IsSource() })
	})
	g, kept := snapshot.FileGraph(), make([]bool, len(snapshot.Paths()))
	for v, f := range snapshot.All() {
		unread += count(counts(int32(v)) && ((f.IsSource() && f.Problem != nil) || source.LacksParser(f.Path)) && !f.Class.IsFixture())
		if counts(int32(v)) && (f.IsSource() || (traced && f.Item != nil)) {
			kept[v] = true
			for _, e := range g.Out(int32(v)) {
				kept[e.To] = counts(e.To) && (traced || e.Cause.Kind != graph.Trace)
			}
		}
	}
	for v := range kept {
		if kept[v] {
			files = append(files, int32(v))
		}
	}
	return files, unread, nil
}

// targetFiles lists the files that a target stands for; those of a doc are the ones it is about.
func targetFiles(snapshot *index.Snapshot, o Options) []int32 {
	files := o.Around.Files(snapshot)
	if o.Around.Kind == resolve.Doc && len(files) > 0 {
		for _, e := range o.Mentions().Graph().Out(files[0]) {
			files = append(files, e.To)
		}
		for _, node := range snapshot.Model.NodesOfDoc(o.Around.Path) {
			files = append(files, snapshot.Owned(node)...)
		}
		slices.Sort(files)
	}
	return files
}

// markTarget returns the vertices that the target is made of.
func (s *Structure) markTarget(snapshot *index.Snapshot, o Options) ([]int32, error) {
	if s.Level == ServiceLevel {
		return s.markServices(snapshot, *o.Around)
	}
	var start []int32
	files := targetFiles(snapshot, o)
	for i, v := range s.Vertices {
		if s.Level == NodeLevel && o.Around.Kind == resolve.Node {
			v.Target = holds(o.Around.Node, snapshot.Model.Node(v.ID))
		} else {
			v.Target = slices.ContainsFunc(v.files, func(f int32) bool {
				_, found := slices.BinarySearch(files, f)
				return found
			})
		}
		if v.Target {
			start = append(start, int32(i))
		}
	}
	has := func(is func(*index.File) bool) bool {
		return slices.ContainsFunc(files, func(v int32) bool { return is(snapshot.At(v)) })
	}
	var why string
	switch {
	case len(start) > 0:
		return start, nil
	case has(func(f *index.File) bool { return f.IsSource() && (o.Tests || !f.Class.IsTest()) }):
		why = "belongs to no node"
		if o.Within != nil {
			why = fmt.Sprintf("has no %s within %q", s.Level, s.Within)
		}
	case has(func(f *index.File) bool { return f.Class.IsTest() }):
		why = "is test code; add --tests"
	case o.Around.Kind == resolve.Node:
		why = "owns no source; try --level node"
	default:
		why = "stands for no source that archls reads"
	}
	return nil, fmt.Errorf("%q %s", o.Around.ID(), why)
}

// cut keeps the target, its dependents and dependencies up to a depth, and the edges that lead to them.
func (s *Structure) cut(snapshot *index.Snapshot, o Options) error {
	start, err := s.markTarget(snapshot, o)
	if err != nil {
		return err
	}
	s.Around = &Neighbourhood{o.Around.ID(), o.Depth}
	g := s.Graph()
	down := impact.Walk(g, impact.Policy{Direction: graph.Dependencies}, start)
	up := impact.Walk(g, impact.Policy{Direction: graph.Dependents}, start)
	s.Edges = slices.DeleteFunc(s.Edges, func(e *Edge) bool {
		walked := down.Within(e.from, o.Depth-1) || up.Within(e.to, o.Depth-1)
		return !walked && (!s.Vertices[e.from].Target || !s.Vertices[e.to].Target)
	})
	number, kept := make([]int32, len(s.Vertices)), s.Vertices[:0]
	for v, vertex := range s.Vertices {
		if down.Within(int32(v), o.Depth) || up.Within(int32(v), o.Depth) {
			number[v], kept = int32(len(kept)), append(kept, vertex)
		}
	}
	s.Vertices = kept
	for _, e := range s.Edges {
		e.from, e.to = number[e.from], number[e.to]
	}
	shown := s.Graph()
	s.Cycles = slices.DeleteFunc(s.Cycles, func(c *Cycle) bool {
		return !slices.ContainsFunc(c.Members, func(id string) bool {
			_, found := shown.Vertex(id)
			return found
		})
	})
	s.numberCycles()
	return nil
}
