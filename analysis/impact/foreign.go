package impact

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/text"
)

// Repositories is the workspaces that are open together.
type Repositories []*index.Snapshot

// RepositoryName is what other repositories call a workspace: its `repo` setting, else its folder's name.
func RepositoryName(snapshot *index.Snapshot) string {
	if snapshot.Model.Repo != "" {
		return snapshot.Model.Repo
	}
	return filepath.Base(snapshot.Root())
}

// Find follows an id that a model wrote. The workspace is nil if it is not open, and the node if that lacks it.
func (all Repositories) Find(from *index.Snapshot, id string) (*index.Snapshot, *model.Node) {
	if node := from.Model.Node(id); node != nil || !model.IsForeign(id) {
		return from, node
	}
	repo, node := model.SplitForeign(id)
	for _, name := range []func(*index.Snapshot) string{RepositoryName, func(s *index.Snapshot) string { return path.Base(s.Origin().Site) }} {
		if i := slices.IndexFunc(all, func(s *index.Snapshot) bool { return strings.EqualFold(name(s), repo) }); i >= 0 {
			return all[i], all[i].Model.Node(node)
		}
	}
	return nil, nil
}

// Foreign is an edge between a node and one of another repository.
type Foreign struct {
	// ID is the far end, as @repo:ref_id. Node is nil unless it is found, in Home.
	ID             string
	Home           *index.Snapshot
	Node           *model.Node
	Kind, Contract string
	// Place is where the edge is written, in Writer.
	Writer *index.Snapshot
	Place  text.Place
}

// Across lists the edges that join a node, or one of its parts, to other repositories. Either side
// may declare one. Parallel edges stay apart if their kinds or contracts differ.
func (all Repositories) Across(home *index.Snapshot, node *model.Node) (dependents, dependencies []Foreign) {
	for _, writer := range all {
		for _, e := range writer.Model.Edges {
			if e.Lifecycle == model.Dead || (!model.IsForeign(e.Src.Value) && !model.IsForeign(e.Dst.Value)) {
				continue
			}
			add := func(list *[]Foreign, near, far model.LocatedString) {
				if s, n := all.Find(writer, near.Value); s != home || n == nil || (n != node && !n.IsPartOf(node)) {
					return
				}
				edge := Foreign{ID: far.Value, Kind: e.Kind, Contract: e.Contract, Writer: writer, Place: e.Dst.Place}
				edge.Home, edge.Node = all.Find(writer, far.Value)
				if edge.Node != nil {
					edge.ID = "@" + RepositoryName(edge.Home) + ":" + edge.Node.ID.Value
				}
				if edge.Home != home && !slices.ContainsFunc(*list, func(f Foreign) bool { return f.ID == edge.ID && f.Kind == edge.Kind && f.Contract == edge.Contract }) {
					*list = append(*list, edge)
				}
			}
			add(&dependents, e.Dst, e.Src)
			add(&dependencies, e.Src, e.Dst)
		}
	}
	return dependents, dependencies
}
