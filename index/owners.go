package index

import (
	"cmp"
	"path"
	"slices"
	"sync"

	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/model"
)

// owners is which node owns which file. Snapshots share it while the model, the
// paths and the annotations stay the same.
type owners struct {
	once sync.Once
	// of maps a file to its node, or to lang.None; owned and annotated map a node to files.
	of               []int32
	owned, annotated [][]int32

	mu    sync.Mutex
	files *graph.Graph // what nodes was derived from
	nodes *NodeGraph
}

func (s *Snapshot) ownership() *owners {
	o := s.owners
	o.once.Do(func() {
		o.of = make([]int32, len(s.paths))
		o.owned, o.annotated = make([][]int32, len(s.Model.Nodes)), make([][]int32, len(s.Model.Nodes))
		for v, f := range s.All() {
			o.of[v] = lang.None
			if len(s.Model.Nodes) == 0 {
				continue
			}
			owner := s.Model.Owner(f.Path, f.Facts)
			if owner != nil {
				o.of[v] = owner.Index
				o.owned[owner.Index] = append(o.owned[owner.Index], int32(v))
			}
			for _, annotation := range annotationsOf(f) {
				if node := s.Model.Node(annotation.Value); node != nil && node != owner && annotation.Symbol != "" {
					o.annotated[node.Index] = slices.Compact(append(o.annotated[node.Index], int32(v)))
				}
			}
		}
	})
	return o
}

// Owner returns the node that owns a path, or nil. The path may be a folder, or gone.
func (s *Snapshot) Owner(name string) *model.Node {
	v, isFile := s.number[name]
	if name == "" { // a node has no path
		return nil
	}
	if !isFile {
		return s.Model.Owner(name, nil)
	}
	if owner := s.ownership().of[v]; owner != lang.None {
		return s.Model.Nodes[owner]
	}
	return nil
}

// Owned lists the files that a node owns, as vertices of the file graph.
func (s *Snapshot) Owned(node *model.Node) []int32 { return s.ownership().owned[node.Index] }

// Annotated lists the files of other nodes in which an annotation gives a symbol to node.
func (s *Snapshot) Annotated(node *model.Node) []int32 { return s.ownership().annotated[node.Index] }

// NodeGraph is the one graph of the model's nodes. It has the declared edges that are not dead, and
// depends_on for the imports outside tests, except from a node to its own parts.
type NodeGraph struct {
	*graph.Graph
	// Bundles holds its edges with their evidence: those from imports, then the declared ones as written.
	Bundles []graph.Bundle
	// Crossings holds all imports between two nodes, those into a node's own parts too.
	Crossings []graph.Bundle
	// WithUnowned is Graph with further vertices after the nodes: the folders of the code that no node owns.
	WithUnowned func() *graph.Graph
}

// NodeGraph is made anew with any change to the model, the imports or the declarations.
func (s *Snapshot) NodeGraph() *NodeGraph {
	o, files := s.ownership(), s.FileGraph()
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.files == files {
		return o.nodes
	}
	nodes := s.Model.Nodes
	g := &NodeGraph{Crossings: files.Group(func(e *graph.Edge) (from, to int32) {
		if o.of[e.From] == o.of[e.To] || s.At(e.From).Class.IsTest() || e.Cause.Kind == graph.Trace {
			return lang.None, lang.None
		}
		return o.of[e.From], o.of[e.To]
	})}
	for _, b := range g.Crossings {
		if !nodes[b.To].IsPartOf(nodes[b.From]) {
			b.Kind = model.DependsOn
			g.Bundles = append(g.Bundles, b)
		}
	}
	for i, e := range s.Model.Edges {
		if src, dst := s.Model.Node(e.Src.Value), s.Model.Node(e.Dst.Value); src != nil && dst != nil && e.Lifecycle != model.Dead {
			cause := graph.Cause{Kind: graph.Declared, Index: int32(i)}
			g.Bundles = append(g.Bundles, graph.Bundle{Edge: graph.Edge{From: src.Index, To: dst.Index, Kind: e.Kind, Cause: cause, Inactive: e.Lifecycle != model.Active}})
		}
	}
	g.Graph = graph.OfBundles(s.Model.IDs(), slices.SortedStableFunc(slices.Values(g.Bundles), func(a, b graph.Bundle) int {
		return cmp.Or(cmp.Compare(nodes[a.To].ID.Value, nodes[b.To].ID.Value), cmp.Compare(a.Kind, b.Kind))
	}))
	g.WithUnowned = sync.OnceValue(func() *graph.Graph { return s.addUnowned(g.Graph, files) })
	o.files, o.nodes = files, g
	return g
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
