package index

import (
	"slices"
	"sync"
	"sync/atomic"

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

	// nodes is the latest node graph, for the next to start from.
	nodes atomic.Pointer[NodeGraph]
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
