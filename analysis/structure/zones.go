package structure

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/memo"
	"github.com/archls/archls/index/model"
)

// Zone is a node, or a folder of files that no node owns. A folder's ID ends in a slash.
type Zone struct {
	ID   string `json:"id"`
	Kind string `json:"kind"`
	// Rank is 1 for the bottom layer. It and Layer are nil outside the layers rule.
	Rank  *int    `json:"rank"`
	Layer *string `json:"layer"`
	Files int     `json:"files"`
	Lines int     `json:"lines"`
}

// ZoneEdge is the traffic from one zone to another, in pairs of files.
type ZoneEdge struct {
	From      string `json:"from"`
	To        string `json:"to"`
	Imports   int    `json:"imports"`
	Value     int    `json:"value"`
	Type      int    `json:"type"`
	Dynamic   int    `json:"dynamic"`
	BackEdges int    `json:"back_edges"`
	// TypeInversions also counts pairs whose type-only import a stronger one hides.
	TypeInversions int `json:"type_inversions"`
}

// zoning gives a zone to each node, and to each file that is owned or selected.
type zoning struct {
	snapshot       *index.Snapshot
	ofNode, ofFile []*Zone
	links          func(file int32) []lang.Link
}

func divide(snapshot *index.Snapshot, files []int32) zoning {
	z := zoning{snapshot: snapshot, ofFile: make([]*Zone, len(snapshot.Paths()))}
	linker := snapshot.Linker(nil)
	z.links = memo.Of(len(snapshot.Paths()), func(file int32) []lang.Link { return linker(snapshot.Paths()[file]).Links })
	for _, node := range snapshot.Model.Nodes {
		zone := &Zone{ID: node.ID.Value, Kind: "node"}
		if rank, layer := snapshot.Model.Rank(node); rank > 0 {
			zone.Rank, zone.Layer = &rank, &layer
		}
		z.ofNode = append(z.ofNode, zone)
		for _, v := range snapshot.Owned(node) {
			z.ofFile[v] = zone
		}
	}
	unowned := slices.DeleteFunc(slices.Clone(files), func(v int32) bool { return z.ofFile[v] != nil })
	// A folder such as src/ that holds most of the code would hide every boundary, so it is opened.
	for opened := ""; len(unowned) > 0; {
		folders := map[string][]int32{}
		for _, v := range unowned {
			name := snapshot.Paths()[v]
			folder := name[:len(opened)+strings.IndexByte(name[len(opened):], '/')+1]
			folders[folder] = append(folders[folder], v)
		}
		parent := opened
		unowned = nil
		for folder, members := range folders {
			overTwoThirds := 3*len(members) > 2*len(files)
			if folder != parent && overTwoThirds {
				opened, unowned = folder, members
				continue
			}
			zone := &Zone{ID: cmp.Or(folder, "./"), Kind: "folder"}
			for _, v := range members {
				z.ofFile[v] = zone
			}
		}
	}
	return z
}

func inverted(from, to *Zone) bool {
	return from.Rank != nil && to.Rank != nil && *from.Rank < *to.Rank
}

func holds(whole, node *model.Node) bool { return node == whole || node.IsPartOf(whole) }

func linesOf(f *index.File) int {
	if f.Facts == nil {
		return 0
	}
	return int(f.Facts.Lines)
}

func (s *Structure) countZones(snapshot *index.Snapshot, z zoning) {
	zones := map[*Zone]bool{}
	for _, v := range s.Vertices {
		zones[v.zone] = true
		for _, f := range v.files {
			zone := z.ofFile[f]
			zones[zone] = true
			zone.Files++
			zone.Lines += linesOf(snapshot.At(f))
		}
	}
	s.Zones = slices.AppendSeq([]*Zone{}, maps.Keys(zones))
	slices.SortFunc(s.Zones, func(a, b *Zone) int { return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Kind, b.Kind)) })

	s.ZoneEdges = []*ZoneEdge{}
	traffic := map[[2]*Zone]*ZoneEdge{}
	add := func(pairs []*graph.Edge) {
		for _, p := range pairs {
			from, to := z.ofFile[p.From], z.ofFile[p.To]
			if from == to {
				continue
			}
			e := traffic[[2]*Zone{from, to}]
			if e == nil {
				e = &ZoneEdge{From: from.ID, To: to.ID}
				traffic[[2]*Zone{from, to}] = e
				s.ZoneEdges = append(s.ZoneEdges, e)
			}
			e.Imports++
			e.Value += count(p.Kind == Value)
			e.Type += count(p.Kind == Type)
			e.Dynamic += count(p.Kind == Dynamic)
			e.BackEdges += count(z.leadsUp(p) && p.Kind == Value)
			e.TypeInversions += count(z.leadsUp(p) && z.hasLink(p, func(l lang.Link) bool { return l.Kind == lang.TypeOnly }))
		}
	}
	for _, e := range s.Edges {
		add(e.pairs)
	}
	for _, v := range s.Vertices {
		add(v.inner)
	}
	slices.SortStableFunc(s.ZoneEdges, func(a, b *ZoneEdge) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To)) })
}
