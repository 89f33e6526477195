package server

import (
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/analysis/navigate"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
)

// siblings is the open folders, as one request sees them.
type siblings struct {
	impact.Repositories
	views map[*index.Snapshot]*view
}

func (v *view) siblings() siblings {
	all := siblings{views: map[*index.Snapshot]*view{}}
	for _, f := range v.session.state.Load().folders {
		other := v
		if f != v.folder {
			if !await(v.ctx, f.listed, forever) {
				continue
			}
			other = f.view(v.ctx, f.pin())
		}
		all.Repositories = append(all.Repositories, other.Snapshot)
		all.views[other.Snapshot] = other
	}
	return all
}

// foreignDependents returns the dependents of a node in other folders, and where each edge is written.
func (v *view) foreignDependents(t resolve.Target) (dependents []impact.Foreign, locations []protocol.Location) {
	if t.Kind != resolve.Node {
		return nil, nil
	}
	all := v.siblings()
	dependents, _ = all.Across(v.Snapshot, t.Node)
	for _, e := range dependents {
		locations = append(locations, all.views[e.Writer].location(e.Place))
	}
	return dependents, locations
}

// foreignHover is the paragraph that a node's hover gains from other folders, if any.
func (v *view) foreignHover(t resolve.Target) string {
	if t.Kind != resolve.Node {
		return ""
	}
	all := v.siblings()
	dependents, dependencies := all.Across(v.Snapshot, t.Node)
	if len(dependents)+len(dependencies) == 0 {
		return ""
	}
	return "\n\n" + v.renderer().Across(dependents, dependencies, func(e impact.Foreign) string {
		return all.views[e.Home].link(resolve.OfNode(e.Node))
	})
}

// follow goes from an id of another repository to that folder's view and its node. Any
// other occurrence is returned as it is. The view is nil if the folder is not open.
func (v *view) follow(occurrence navigate.Occurrence) (*view, navigate.Occurrence) {
	if occurrence.Foreign == "" {
		return v, occurrence
	}
	all := v.siblings()
	home, node := all.Find(v.Snapshot, occurrence.Foreign)
	if node != nil {
		occurrence.Targets = []resolve.Target{resolve.OfNode(node)}
	}
	return all.views[home], occurrence
}
