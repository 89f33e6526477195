package index

import (
	"cmp"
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

	mu           sync.Mutex
	files, nodes *graph.Graph // nodes was derived from files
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

// NodeGraph has a vertex for each node of the model. To the declared edges it adds
// depends_on for imports outside tests, except from a node to its own parts.
func (s *Snapshot) NodeGraph() *graph.Graph {
	o, files := s.ownership(), s.FileGraph()
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.files == files {
		return o.nodes
	}
	nodes := s.Model.Nodes
	out := files.Group(len(nodes), func(v int32) int32 {
		if s.At(v).Test {
			return lang.None
		}
		return o.of[v]
	}, func(v int32) int32 { return o.of[v] })
	for i, edges := range out {
		out[i] = slices.DeleteFunc(edges, func(e graph.Edge) bool { return nodes[e.To].IsPartOf(nodes[e.From]) })
		for j := range out[i] {
			out[i][j].Kind = model.DependsOn
		}
	}
	for i, declared := range s.Model.Edges {
		if src, dst := s.Model.Node(declared.Src.Value), s.Model.Node(declared.Dst.Value); src != nil && dst != nil {
			out[src.Index] = append(out[src.Index], graph.Edge{From: src.Index, To: dst.Index, Kind: declared.Kind,
				Cause: graph.Cause{Kind: graph.Declared, Index: int32(i)}})
		}
	}
	for _, edges := range out {
		slices.SortStableFunc(edges, func(a, b graph.Edge) int {
			return cmp.Or(cmp.Compare(nodes[a.To].ID.Value, nodes[b.To].ID.Value), cmp.Compare(a.Kind, b.Kind))
		})
	}
	o.files, o.nodes = files, graph.New(s.Model.IDs(), out)
	return o.nodes
}
