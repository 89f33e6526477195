package index

import (
	"cmp"
	"path"
	"slices"
	"sync"

	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/paged"
)

// NodeGraph is the one graph of the model's nodes. It has the declared edges that are not dead, and
// depends_on for the imports outside tests, except from a node to its own parts.
type NodeGraph struct {
	*graph.Graph
	// Declared holds the declared edges, as they are written.
	Declared []graph.Bundle
	// WithUnowned is Graph with further vertices after the nodes: the folders of the code that no node owns.
	WithUnowned func() *graph.Graph

	model     *model.Model
	owners    *owners
	files     *graph.Graph
	crossings paged.List[[]graph.Bundle]
	// declaredBy holds each node's part of Declared.
	declaredBy [][]graph.Edge
}

// Crossings lists all imports from a node to others, those into its own parts too.
func (g *NodeGraph) Crossings(node *model.Node) []graph.Bundle { return g.crossings.At(node.Index) }

// Imports lists the edges from a node that its Crossings give.
func (g *NodeGraph) Imports(node *model.Node) (bundles []graph.Bundle) {
	for _, b := range g.Crossings(node) {
		if !g.model.Nodes[b.To].IsPartOf(node) {
			b.Kind = model.DependsOn
			bundles = append(bundles, b)
		}
	}
	return bundles
}

// HasOwnersOf reports whether another graph has the same model, the same files, and the same owner for each.
func (g *NodeGraph) HasOwnersOf(other *NodeGraph) bool { return g.owners == other.owners }

// NodeGraph is another pointer after any change to the model, the imports or the declarations.
func (s *Snapshot) NodeGraph() *NodeGraph { return s.nodes() }

// deriveNodeGraph makes again only the edges of the nodes whose files have other edges.
func (s *Snapshot) deriveNodeGraph() *NodeGraph {
	o, files := s.ownership(), s.FileGraph()
	last := o.nodes.Load()
	if last != nil && last.files == files {
		return last
	}
	var g NodeGraph
	var stale []int32
	if last == nil {
		g = s.declaredNodeGraph()
		for _, node := range s.Model.Nodes {
			stale = append(stale, node.Index)
		}
	} else {
		g = *last
		for _, v := range files.Differing(last.files) {
			stale = append(stale, o.of[v])
		}
	}
	crossings, out := map[int32][]graph.Bundle{}, map[int32][]graph.Edge{}
	for _, node := range stale {
		if _, done := crossings[node]; !done && node != lang.None {
			crossings[node] = s.crossingsOf(node)
		}
	}
	g.files, g.crossings = files, g.crossings.With(crossings)
	for node := range crossings {
		out[node] = g.edgesOf(s.Model.Nodes[node])
	}
	g.Graph = g.With(out)
	g.WithUnowned = sync.OnceValue(func() *graph.Graph { return s.addUnowned(g.Graph, files) })
	o.nodes.Store(&g)
	return &g
}

// declaredNodeGraph is the start of a node graph: what it has from the model alone.
func (s *Snapshot) declaredNodeGraph() NodeGraph {
	count := len(s.Model.Nodes)
	g := NodeGraph{model: s.Model, owners: s.owners, crossings: paged.Of(make([][]graph.Bundle, count)), declaredBy: make([][]graph.Edge, count)}
	for i, e := range s.Model.Edges {
		if src, dst := s.Model.Node(e.Src.Value), s.Model.Node(e.Dst.Value); src != nil && dst != nil && e.Lifecycle != model.Dead {
			cause := graph.Cause{Kind: graph.Declared, Index: int32(i)}
			edge := graph.Edge{From: src.Index, To: dst.Index, Kind: e.Kind, Cause: cause, Inactive: e.Lifecycle != model.Active}
			g.Declared = append(g.Declared, graph.Bundle{Edge: edge})
			g.declaredBy[src.Index] = append(g.declaredBy[src.Index], edge)
		}
	}
	g.Graph = graph.New(s.Model.IDs(), g.declaredBy)
	return g
}

func (s *Snapshot) crossingsOf(node int32) []graph.Bundle {
	o := s.ownership()
	return s.FileGraph().GroupFrom(o.owned[node], func(e *graph.Edge) (from, to int32) {
		if o.of[e.To] == node || s.At(e.From).Class.IsTest() || e.Cause.Kind == graph.Trace {
			return lang.None, lang.None
		}
		return node, o.of[e.To]
	})
}

// edgesOf lists a node's edges by the id that they lead to, and then by kind.
func (g *NodeGraph) edgesOf(node *model.Node) (edges []graph.Edge) {
	for _, b := range g.Imports(node) {
		edges = append(edges, b.Edge)
	}
	edges = append(edges, g.declaredBy[node.Index]...)
	slices.SortStableFunc(edges, func(a, b graph.Edge) int {
		return cmp.Or(cmp.Compare(g.Names[a.To], g.Names[b.To]), cmp.Compare(a.Kind, b.Kind))
	})
	return edges
}

func (s *Snapshot) addUnowned(nodes, files *graph.Graph) *graph.Graph {
	owner := s.ownership().of
	names, folders := slices.Clone(nodes.Names), map[string]int32{}
	groupOf := func(v int32) int32 {
		if owner[v] != lang.None {
			return owner[v]
		}
		folder := path.Dir(s.paths[v])
		if _, known := folders[folder]; !known {
			folders[folder], names = int32(len(names)), append(names, folder)
		}
		return folders[folder]
	}
	bundles := files.Group(func(e *graph.Edge) (from, to int32) {
		isBetweenNodes := owner[e.From] != lang.None && owner[e.To] != lang.None
		if isBetweenNodes || s.At(e.From).Class.IsForTests() || e.Cause.Kind == graph.Trace {
			return lang.None, lang.None
		}
		return groupOf(e.From), groupOf(e.To)
	})
	out := make([][]graph.Edge, len(names))
	for v := range nodes.Names {
		out[v] = slices.Clip(nodes.Out(int32(v)))
	}
	for _, b := range bundles {
		if b.From != b.To {
			b.Kind = model.DependsOn
			out[b.From] = append(out[b.From], b.Edge)
		}
	}
	return graph.New(names, out)
}
