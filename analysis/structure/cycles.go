package structure

import (
	"cmp"
	"path"
	"slices"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/graph"
)

// Cycle is a set of vertices that all reach each other, by edges of its kind and of those before it in cycleKinds.
type Cycle struct {
	Kind    string   `json:"kind"`
	Members []string `json:"members"`
	// Path is one loop that needs an edge of the kind. It ends where it starts.
	Path []string `json:"path"`
	// OnePackage is set on files of one package, as in Go, which are meant to use each other.
	OnePackage bool `json:"one_package"`

	// index is the cycle's place in Cycles; vertices and edges point at it.
	index int
}

var cycleKinds = []string{Value, Type, Dynamic, Declared}

func everyEdge(*graph.Edge) bool { return true }

func (s *Structure) findCycles(snapshot *index.Snapshot) {
	s.Cycles = []*Cycle{}
	before := make([]int32, len(s.Vertices))
	for v := range before {
		before[v] = int32(v)
	}
	for i, kind := range cycleKinds {
		if !slices.ContainsFunc(s.Edges, func(e *Edge) bool { return e.class() == kind }) {
			continue
		}
		follows := func(e *Edge) bool { return slices.Contains(cycleKinds[:i+1], e.class()) }
		g := s.graph(func(e *Edge) string {
			if follows(e) {
				return e.class()
			}
			return ""
		})
		components := g.Components(everyEdge)
		now := numbered(components, len(s.Vertices))
		found := map[int32]*Cycle{}
		for _, e := range s.Edges {
			// Only an edge that joins what was apart makes a new cycle.
			if c := now[e.from]; e.class() == kind && c == now[e.to] && before[e.from] != before[e.to] && found[c] == nil {
				found[c] = s.newCycle(snapshot, induced(g, components[c]), components[c], e)
				s.Cycles = append(s.Cycles, found[c])
			}
		}
		for _, e := range s.Edges {
			if e.Cycle != nil || !follows(e) || now[e.from] != now[e.to] || e.from == e.to {
				continue
			}
			// An edge inside an earlier cycle belongs to the latest one that holds its ends.
			if c := found[now[e.from]]; c != nil {
				e.Cycle = &c.index
			} else {
				e.Cycle = &s.Vertices[e.from].widest.index
			}
		}
		before = now
	}
	slices.SortStableFunc(s.Cycles, func(a, b *Cycle) int {
		return cmp.Or(cmp.Compare(slices.Index(cycleKinds, a.Kind), slices.Index(cycleKinds, b.Kind)), cmp.Compare(len(b.Members), len(a.Members)))
	})
	s.numberCycles()
}

func (s *Structure) numberCycles() {
	for i, c := range s.Cycles {
		c.index = i
	}
}

// newCycle describes a component, given as a graph of its own, by its shortest loop through an edge.
func (s *Structure) newCycle(snapshot *index.Snapshot, g *graph.Graph, members []int32, through *Edge) *Cycle {
	c := &Cycle{Kind: through.class(), Members: g.Names, Path: []string{through.From}, OnePackage: s.Level == FileLevel}
	for _, v := range members {
		vertex := s.Vertices[v]
		vertex.widest = c
		if vertex.Cycle == nil {
			vertex.Cycle = &c.index
		}
		if c.OnePackage {
			facts := snapshot.File(vertex.ID).Facts
			c.OnePackage = facts != nil && facts.Package != "" && path.Dir(vertex.ID) == path.Dir(through.From)
		}
	}
	from, _ := g.Vertex(through.From)
	to, _ := g.Vertex(through.To)
	for _, e := range g.Loops(from, func(e *graph.Edge) bool { return e.From != from || e.To == to })[0] {
		c.Path = append(c.Path, g.Names[e.To])
	}
	return c
}

// numbered gives each vertex the index of its component.
func numbered(components [][]int32, vertices int) []int32 {
	of := make([]int32, vertices)
	for c, members := range components {
		for _, v := range members {
			of[v] = int32(c)
		}
	}
	return of
}

// induced is the graph among sorted members, numbered by their place.
func induced(g *graph.Graph, members []int32) *graph.Graph {
	names, out := make([]string, len(members)), make([][]graph.Edge, len(members))
	for i, v := range members {
		names[i] = g.Names[v]
		for _, e := range g.Out(v) {
			if to, found := slices.BinarySearch(members, e.To); found && to != i {
				out[i] = append(out[i], graph.Edge{From: int32(i), To: int32(to)})
			}
		}
	}
	return graph.New(names, out)
}
