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
	pairs := pairsOf(snapshot, files, z)
	labels := labelsOf(snapshot.Model)
	for i, v := range s.Vertices {
		byTarget := map[int32][]*pair{}
		for _, f := range v.files {
			at, _ := slices.BinarySearch(files, f)
			for _, p := range pairs[at] {
				if to := vertexOf[p.To]; to != lang.None {
					byTarget[to] = append(byTarget[to], p)
				}
			}
		}
		for _, to := range slices.Sorted(maps.Keys(byTarget)) {
			if to == int32(i) || (s.Level == NodeLevel && snapshot.Model.Node(s.Vertices[to].ID).IsPartOf(snapshot.Model.Node(v.ID))) {
				v.inner = append(v.inner, byTarget[to]...)
				continue
			}
			e := merge(snapshot, byTarget[to], labels)
			e.From, e.To, e.from, e.to = v.ID, s.Vertices[to].ID, int32(i), to
			s.Edges = append(s.Edges, e)
		}
	}
	if s.Level == NodeLevel {
		s.addDeclared(snapshot)
	}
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
		v.Files = v.Files + 1
		v.Lines = v.Lines + linesOf(snapshot.At(f))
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

// merge makes one edge of pairs, with the strongest of their kinds.
func merge(snapshot *index.Snapshot, pairs []*pair, labels []string) *Edge {
	first := slices.MinFunc(pairs, func(a, b *pair) int { return cmp.Compare(graph.Strength(a.Kind), graph.Strength(b.Kind)) })
	e := &Edge{Kind: first.Kind, Imports: len(pairs), File: snapshot.Paths()[first.From], Line: first.line(snapshot), Authorities: []string{}, pairs: pairs}
	for _, p := range pairs {
		e.BackEdge = e.BackEdge || (p.inverted && p.Kind == Value)
		e.TypeInversion = e.TypeInversion || (p.inverted && p.Kind == Type)
	}
	for _, label := range labels {
		if slices.ContainsFunc(pairs, func(p *pair) bool { return slices.Contains(p.labels, label) }) {
			e.Authorities = append(e.Authorities, label)
		}
	}
	return e
}

func (s *Structure) addDeclared(snapshot *index.Snapshot) {
	g := s.Graph()
	for _, declared := range snapshot.Model.Edges {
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
