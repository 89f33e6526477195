package index

import (
	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/requirement"
)

// The kinds of edge into an item: from its child, and from a test.
const (
	TracesTo = "traces_to"
	Verifies = "verifies"
)

// Requirements returns the documents and items of the workspace. Most workspaces have none.
func (s *Snapshot) Requirements() *requirement.Catalog { return s.modules.requirements() }

func (s *Snapshot) loadRequirements(m *modules) func() *requirement.Catalog {
	var sources []requirement.Source
	for _, f := range s.withRole(format.JambSettings) {
		if f.JambSettings != nil {
			sources = append(sources, requirement.Source{Path: f.Path, YAML: f.JambSettings})
		}
	}
	return func() *requirement.Catalog { return requirement.Load(sources, m) }
}

// Item returns the item with an id, or nil.
func (s *Snapshot) Item(uid string) *requirement.Item {
	if f := s.File(s.Requirements().Path(uid)); f != nil {
		return f.Item
	}
	return nil
}

// TestLinks lists what the tests in a file say they verify.
func (f *File) TestLinks() []lang.TestLink {
	if f.Facts != nil {
		return f.Facts.Verifies
	}
	return f.Verifies
}

// traced lists the ids that a file links to or verifies.
func (f *File) traced() []string {
	var uids []string
	if f.Item != nil {
		for _, link := range f.Item.Links {
			uids = append(uids, link.UID)
		}
	}
	for _, v := range f.TestLinks() {
		uids = append(uids, v.UID)
	}
	return uids
}

// traceEdges joins requirements to the file graph.
func (s *Snapshot) traceEdges(v int32) []graph.Edge {
	f, kind := s.At(v), Verifies
	uids := f.traced()
	if len(uids) == 0 || f.Class.IsFixture() {
		return nil
	}
	if f.Item != nil {
		kind = TracesTo
		if s.Requirements().DocumentOf(f.Path) == nil {
			return nil
		}
	}
	var edges []graph.Edge
	for i, uid := range uids {
		if to, ok := s.number[s.Requirements().Path(uid)]; ok && to != v {
			edges = append(edges, graph.Edge{From: v, To: to, Kind: kind,
				Cause: graph.Cause{Kind: graph.Trace, File: v, Index: int32(i)}})
		}
	}
	return edges
}

// Verifiers lists the files in which a test says what it verifies.
func (s *Snapshot) Verifiers() []*File {
	var files []*File
	for _, v := range s.linked().verifiers {
		files = append(files, s.At(v))
	}
	return files
}
