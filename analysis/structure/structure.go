// Package structure measures the dependency graph as a whole: zones and their
// traffic, levels, cycles and declared authorities. It describes and gates nothing.
package structure

import (
	"errors"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/model"
)

// What a vertex is.
const (
	FileLevel    = "file"
	PackageLevel = "package"
	NodeLevel    = "node"
	ServiceLevel = "service"
)

// The kinds of import. A cycle has one of these kinds, or Declared.
const (
	Value    = "value"
	Type     = "type"
	Dynamic  = "dynamic"
	Declared = "declared"
)

// Options says which graph is wanted.
type Options struct {
	Level string
	Tests bool
	// Within, if set, is a folder or node outside which nothing counts.
	Within *resolve.Target
	// Around, if set, cuts the measured graph to what lies Depth steps or fewer from it.
	Around *resolve.Target
	Depth  int
	// Mentions is needed only around a doc.
	Mentions func() *resolve.Mentions
}

// Structure is a measured graph. Its lists are sorted, and never nil.
type Structure struct {
	Level           string           `json:"level"`
	Tests           bool             `json:"tests"`
	Within          string           `json:"within,omitempty"`
	Around          *Neighbourhood   `json:"around,omitempty"`
	Totals          Totals           `json:"totals"`
	Zones           []*Zone          `json:"zones"`
	ZoneEdges       []*ZoneEdge      `json:"zone_edges"`
	Vertices        []*Vertex        `json:"vertices"`
	Edges           []*Edge          `json:"edges"`
	Cycles          []*Cycle         `json:"cycles"`
	AuthorityCounts []AuthorityCount `json:"authority_counts"`
}

// Neighbourhood says how a graph was cut.
type Neighbourhood struct {
	Target string `json:"target"`
	Depth  int    `json:"depth"`
}

// Vertex is a file, a folder or a node. Its figures are those of the uncut graph.
type Vertex struct {
	ID    string `json:"id"`
	Zone  string `json:"zone"`
	Files int    `json:"files"`
	Lines int    `json:"lines"`
	// In and Out count neighbours, by any edge but part_of.
	In      int `json:"in"`
	Out     int `json:"out"`
	ValueIn int `json:"value_in"`
	// Level counts the edges on the longest value path down, with a value cycle as one vertex.
	Level int `json:"level"`
	// Cycle indexes the first of Cycles that holds the vertex.
	Cycle *int `json:"cycle"`
	// Target is set on what a neighbourhood lies around.
	Target bool `json:"target,omitempty"`

	zone  *Zone
	files []int32
	// inner holds the imports between its own files, which may still cross zones.
	inner []*graph.Edge
	// widest is the last cycle found that holds it.
	widest *Cycle
}

// Edge is all the imports from one vertex to another, or one edge of the model.
type Edge struct {
	From     string `json:"from"`
	To       string `json:"to"`
	Kind     string `json:"kind"`
	Declared bool   `json:"declared,omitempty"`
	Contract string `json:"contract,omitempty"`
	// Imports counts pairs of files. File and Line give the first of the edge's kind, or the declaration.
	Imports       int    `json:"imports"`
	File          string `json:"file"`
	Line          int    `json:"line,omitempty"`
	BackEdge      bool   `json:"back_edge"`
	TypeInversion bool   `json:"type_inversion"`
	// AlsoReachable says that another value path joins the ends of a value edge.
	// That does not make the import removable.
	AlsoReachable bool     `json:"also_reachable"`
	Cycle         *int     `json:"cycle"`
	Authorities   []string `json:"authorities"`

	from, to int32
	pairs    []*graph.Edge
}

// Totals counts what a Structure lists.
type Totals struct {
	Vertices       int `json:"vertices"`
	Files          int `json:"files"`
	Lines          int `json:"lines"`
	Zones          int `json:"zones"`
	Edges          int `json:"edges"`
	ValueEdges     int `json:"value_edges"`
	TypeEdges      int `json:"type_edges"`
	DynamicEdges   int `json:"dynamic_edges"`
	DeclaredEdges  int `json:"declared_edges"`
	BackEdges      int `json:"back_edges"`
	TypeInversions int `json:"type_inversions"`
	AlsoReachable  int `json:"also_reachable"`
	OrdinaryEdges  int `json:"ordinary_edges"`
	ValueCycles    int `json:"value_cycles"`
	TypeCycles     int `json:"type_cycles"`
	DynamicCycles  int `json:"dynamic_cycles"`
	DeclaredCycles int `json:"declared_cycles"`
	// PackageCycles are counted under no kind.
	PackageCycles     int `json:"cycles_in_one_package"`
	UnresolvedImports int `json:"unresolved_imports"`
	// UnreadFiles counts, in the uncut graph's scope, source that has no parser or was skipped.
	UnreadFiles int `json:"unread_files"`
}

// AuthorityCount is how many edges carry a label.
type AuthorityCount struct {
	Label string `json:"label"`
	Edges int    `json:"edges"`
}

// ErrNoNodes is why a workspace has no graph of nodes.
var ErrNoNodes = errors.New("the model has no nodes; write one with `archls init`, or use --level package")

// Of measures a snapshot's graph. An error says why the options select nothing.
func Of(snapshot *index.Snapshot, o Options) (*Structure, error) {
	if o.Level == ServiceLevel {
		return ofServices(snapshot, o)
	}
	if o.Level == NodeLevel && len(snapshot.Model.Nodes) == 0 {
		return nil, ErrNoNodes
	}
	files, unread, err := selectFiles(snapshot, o)
	if err != nil {
		return nil, err
	}
	s := &Structure{Level: o.Level, Tests: o.Tests, Totals: Totals{UnreadFiles: unread}}
	if o.Within != nil {
		s.Within = o.Within.ID()
	}
	zones := divide(snapshot, files)
	s.group(snapshot, o, files, zones)
	s.findCycles(snapshot)
	s.measure()
	if o.Around != nil {
		if err := s.cut(snapshot, o); err != nil {
			return nil, err
		}
	}
	s.countZones(snapshot, zones)
	s.total(snapshot)
	return s, nil
}

// Graph returns the edges with the kinds that the snapshot's graph of this level has.
func (s *Structure) Graph() *graph.Graph {
	return s.graph(func(e *Edge) string {
		if s.Level == NodeLevel && !e.Declared {
			return model.DependsOn
		}
		return e.Kind
	})
}

// graph keeps the order of Edges, and leaves out those to which kind gives none.
func (s *Structure) graph(kind func(*Edge) string) *graph.Graph {
	names, out := make([]string, len(s.Vertices)), make([][]graph.Edge, len(s.Vertices))
	for v, vertex := range s.Vertices {
		names[v] = vertex.ID
	}
	for _, e := range s.Edges {
		if k := kind(e); k != "" {
			out[e.from] = append(out[e.from], graph.Edge{From: e.from, To: e.to, Kind: k})
		}
	}
	return graph.New(names, out)
}

// class is the edge's kind of import, Declared, or empty for part_of, which is no dependency.
func (e *Edge) class() string {
	switch {
	case !e.Declared:
		return e.Kind
	case e.Kind == model.PartOf:
		return ""
	}
	return Declared
}

func (s *Structure) total(snapshot *index.Snapshot) {
	t := &s.Totals
	t.Vertices, t.Zones, t.Edges = len(s.Vertices), len(s.Zones), len(s.Edges)
	for _, v := range s.Vertices {
		t.Files, t.Lines = t.Files+v.Files, t.Lines+v.Lines
		for _, f := range v.files {
			t.UnresolvedImports += len(snapshot.Unresolved(f))
		}
	}
	edges, labels := map[string]int{}, map[string]int{}
	for _, e := range s.Edges {
		edges[e.class()]++
		t.BackEdges += count(e.BackEdge)
		t.AlsoReachable += count(e.AlsoReachable)
		t.OrdinaryEdges += count(!e.Declared && len(e.Authorities) == 0)
		for _, label := range e.Authorities {
			labels[label]++
		}
	}
	t.ValueEdges, t.TypeEdges, t.DynamicEdges, t.DeclaredEdges = edges[Value], edges[Type], edges[Dynamic], edges[Declared]+edges[""]
	for _, e := range s.ZoneEdges {
		t.TypeInversions += e.TypeInversions
	}
	cycles := map[string]int{}
	for _, c := range s.Cycles {
		cycles[c.Kind] += count(!c.OnePackage)
		t.PackageCycles += count(c.OnePackage)
	}
	t.ValueCycles, t.TypeCycles, t.DynamicCycles, t.DeclaredCycles = cycles[Value], cycles[Type], cycles[Dynamic], cycles[Declared]
	s.AuthorityCounts = []AuthorityCount{}
	for _, label := range labelsOf(snapshot.Model) {
		s.AuthorityCounts = append(s.AuthorityCounts, AuthorityCount{label, labels[label]})
	}
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}
