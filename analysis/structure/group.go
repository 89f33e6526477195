package structure

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/text"
)

// group makes the vertices and edges of the level.
func (s *Structure) group(snapshot *index.Snapshot, o Options, files []int32, z zoning) {
	s.Vertices = vertices(snapshot, o, files, z)
	s.Edges = []*Edge{}
	vertexOf := slices.Repeat([]int32{lang.None}, len(snapshot.Paths()))
	for i, v := range s.Vertices {
		for _, f := range v.files {
			vertexOf[f] = int32(i)
		}
	}
	// A node depends on another even if it imports only that one's test helpers.
	targetOf := slices.Clone(vertexOf)
	for i, v := range s.Vertices {
		if s.Level == NodeLevel {
			for _, f := range snapshot.Owned(snapshot.Model.Node(v.ID)) {
				if snapshot.At(f).Class.IsTest() && isWithin(snapshot, f, o.Within) {
					targetOf[f] = int32(i)
				}
			}
		}
	}
	for _, b := range snapshot.FileGraph().Group(func(e *graph.Edge) (from, to int32) { return vertexOf[e.From], targetOf[e.To] }) {
		from, to := s.Vertices[b.From], s.Vertices[b.To]
		if from == to || (s.Level == NodeLevel && snapshot.Model.Node(to.ID).IsPartOf(snapshot.Model.Node(from.ID))) {
			from.inner = append(from.inner, b.Evidence...)
			continue
		}
		e := z.describe(b)
		e.From, e.To = from.ID, to.ID
		s.Edges = append(s.Edges, e)
	}
	if s.Level == NodeLevel {
		s.addDeclared(snapshot)
	}
}

// isWithin reports whether a file lies within a folder, at any depth, or a node. Every file is within nil.
func isWithin(snapshot *index.Snapshot, v int32, within *resolve.Target) bool {
	if within == nil || within.Kind == resolve.Folder {
		return within == nil || text.Within(snapshot.Paths()[v], within.Path)
	}
	owner := snapshot.Owner(snapshot.Paths()[v])
	return owner != nil && holds(within.Node, owner)
}

func vertices(snapshot *index.Snapshot, o Options, files []int32, z zoning) []*Vertex {
	byID := map[string]*Vertex{}
	for _, f := range files {
		id := snapshot.Paths()[f]
		switch o.Level {
		case PackageLevel:
			id = path.Dir(id)
		case NodeLevel:
			if snapshot.Owner(id) == nil {
				continue
			}
			id = z.ofFile[f].ID
		}
		v := byID[id]
		if v == nil {
			v = &Vertex{ID: id, zone: z.ofFile[f]}
			byID[id] = v
		}
		v.files = append(v.files, f)
		v.Files++
		v.Lines += linesOf(snapshot.At(f))
	}
	for _, node := range snapshot.Model.Nodes {
		if id := node.ID.Value; o.Level == NodeLevel && byID[id] == nil && liesWithin(node, o.Within) {
			byID[id] = &Vertex{ID: id, zone: z.ofNode[node.Index]}
		}
	}
	all := make([]*Vertex, 0, len(byID))
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		v := byID[id]
		// A folder that nodes share goes with the one that owns most of it.
		if len(v.files) > 1 {
			share := map[*Zone]int{}
			for _, f := range v.files {
				share[z.ofFile[f]]++
				if share[z.ofFile[f]] > share[v.zone] {
					v.zone = z.ofFile[f]
				}
			}
		}
		v.Zone, all = v.zone.ID, append(all, v)
	}
	return all
}

func liesWithin(node *model.Node, within *resolve.Target) bool {
	switch {
	case within == nil || within.Path == ".":
		return true
	case within.Kind == resolve.Node:
		return holds(within.Node, node)
	}
	return slices.ContainsFunc(node.Sources, func(source model.LocatedString) bool { return text.Within(source.Value, within.Path) })
}

func (s *Structure) addDeclared(snapshot *index.Snapshot) {
	g := s.Graph()
	for _, e := range snapshot.NodeGraph().Declared {
		declared := snapshot.Model.Edges[e.Cause.Index]
		from, hasFrom := g.Vertex(declared.Src.Value)
		to, hasTo := g.Vertex(declared.Dst.Value)
		if hasFrom && hasTo {
			s.Edges = append(s.Edges, &Edge{From: declared.Src.Value, To: declared.Dst.Value, Kind: declared.Kind, Declared: true, Contract: declared.Contract,
				File: declared.Src.Path, Authorities: []string{}, from: from, to: to,
				BackEdge: declared.Kind == model.DependsOn && inverted(s.Vertices[from].zone, s.Vertices[to].zone)})
		}
	}
	slices.SortStableFunc(s.Edges, func(a, b *Edge) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to)) })
}
