package health

import (
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/source"
)

// The levels at which a workspace is divided into parts.
const (
	Nodes   = "nodes"
	Folders = "folders"
)

// division is a workspace as its nodes, or as the folders with code directly in them.
type division struct {
	snapshot *index.Snapshot
	level    string
	parts    []resolve.Target
	folders  map[string]int32
	// wholes lists, for each part, itself and all that it is part of.
	wholes [][]int32
}

// isCode reports whether a file is the project's own code, in any language, and no test.
func isCode(f *index.File) bool {
	return (f.IsSource() || source.LacksParser(f.Path)) && !f.Class.IsTest() && !f.Class.IsFixture() && !f.Class.IsVendored()
}

func divide(snapshot *index.Snapshot, level string) *division {
	d := &division{snapshot: snapshot, level: level, folders: map[string]int32{}}
	if level == Nodes {
		for _, node := range snapshot.Model.Nodes {
			wholes := []int32{node.Index}
			for _, whole := range node.Ancestors() {
				wholes = append(wholes, whole.Index)
			}
			d.parts = append(d.parts, resolve.OfNode(node))
			d.wholes = append(d.wholes, wholes)
		}
		return d
	}
	var folders []string
	for _, f := range snapshot.All() {
		if isCode(f) {
			folders = append(folders, path.Dir(f.Path))
		}
	}
	slices.Sort(folders)
	for i, folder := range slices.Compact(folders) {
		d.folders[folder] = int32(i)
		d.parts = append(d.parts, resolve.Target{Kind: resolve.Folder, Path: folder})
		d.wholes = append(d.wholes, []int32{int32(i)})
	}
	return d
}

// owner returns the part that a path belongs to, or lang.None. The path may be gone.
func (d *division) owner(name string) int32 {
	if d.level == Folders {
		if !d.snapshot.IsFolder(name) {
			name = path.Dir(name)
		}
		if part, ok := d.folders[name]; ok {
			return part
		}
		return lang.None
	}
	node := d.snapshot.Owner(name)
	if node == nil {
		return lang.None
	}
	return node.Index
}

// holders returns the owner of a path and all that it is part of.
func (d *division) holders(name string) []int32 {
	if part := d.owner(name); part != lang.None {
		return d.wholes[part]
	}
	return nil
}

// Edge is a dependency between two parts.
type Edge struct {
	Src      string `json:"src"`
	Dst      string `json:"dst"`
	Kind     string `json:"kind"`
	Contract string `json:"contract,omitempty"`
}

// edges returns the distinct edges between different parts. An import between folders
// is depends_on, so that one which only changes its kind is neither gained nor lost.
func (d *division) edges() map[Edge]bool {
	all, edges := d.snapshot.NodeGraph().Graph, map[Edge]bool{}
	if d.level == Folders {
		all = d.snapshot.FolderGraph(false)
	}
	for v, name := range all.Names {
		for _, e := range all.Out(int32(v)) {
			edge := Edge{Src: name, Dst: all.Names[e.To], Kind: e.Kind}
			if d.level == Folders {
				edge.Kind = model.DependsOn
				if d.owner(edge.Src) == lang.None || d.owner(edge.Dst) == lang.None {
					continue
				}
			} else if e.Cause.Kind == graph.Declared {
				edge.Contract = d.snapshot.Model.Edges[e.Cause.Index].Contract
			}
			if edge.Src != edge.Dst {
				edges[edge] = true
			}
		}
	}
	return edges
}

// documented reports whether a part has a doc that exists. For a folder, a
// README in it counts, and so does a doc that refers to code directly in it.
func (d *division) documented(t resolve.Target, mentions *resolve.Mentions) bool {
	return slices.ContainsFunc(mentions.Docs(t), d.snapshot.IsFile) || (t.Kind == resolve.Folder && slices.ContainsFunc(d.snapshot.Files(t.Path), func(name string) bool {
		f := d.snapshot.File(name)
		return (f.Doc != nil && strings.EqualFold(stem(name), "readme")) || (isCode(f) && d.documented(resolve.OfPath(d.snapshot, name), mentions))
	}))
}

// stem is a file's name without its folder and extension.
func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
