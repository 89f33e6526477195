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

// across returns a node's edges to and from other folders. Any other target has none.
func (v *view) across(t resolve.Target) (all siblings, dependents, dependencies []impact.Foreign) {
	if t.Kind == resolve.Node {
		all = v.siblings()
		dependents, dependencies = all.Across(v.Snapshot, t.Node)
	}
	return all, dependents, dependencies
}

// location is where an edge is written.
func (s siblings) location(e impact.Foreign) protocol.Location {
	return s.views[e.Writer].location(e.Place)
}

// link is the address of an edge's far end.
func (s siblings) link(e impact.Foreign) string { return s.views[e.Home].link(resolve.OfNode(e.Node)) }

// dependents returns the places of some direct dependents and of those in other folders.
func (v *view) dependents(radius *impact.Radius, direct []impact.Neighbour) []protocol.Location {
	all, foreign, _ := v.across(radius.Target)
	return append(each(direct, v.dependent), each(foreign, all.location)...)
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
