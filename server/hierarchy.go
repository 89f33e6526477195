package server

import (
	"fmt"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index/symbolgraph"
)

// The call hierarchy is the tree of dependents (incoming) and dependencies (outgoing).

// symbolKinds has only those that every client knows.
var symbolKinds = map[resolve.Kind]protocol.SymbolKind{
	resolve.Node: protocol.SymbolKindModule, resolve.Folder: protocol.SymbolKindPackage, resolve.File: protocol.SymbolKindFile,
	resolve.Doc: protocol.SymbolKindString, resolve.Symbol: protocol.SymbolKindFunction, resolve.Requirement: protocol.SymbolKindConstant,
	resolve.Service: protocol.SymbolKindClass,
}

func (v *view) hierarchyItem(t resolve.Target) protocol.CallHierarchyItem {
	it := v.item(t)
	detail := it.ID
	if t.Kind == resolve.Node {
		detail = t.Summary()
	}
	return protocol.CallHierarchyItem{
		Name: it.Label, Kind: symbolKinds[t.Kind], Detail: &detail,
		URI: it.Location.URI, Range: it.Location.Range, SelectionRange: it.Location.Range, Data: t.Query(),
	}
}

func (s *session) prepareHierarchy(call *glsp.Context, params *protocol.CallHierarchyPrepareParams) ([]protocol.CallHierarchyItem, error) {
	v := s.guestView(call, params.TextDocument.URI)
	if v == nil || !v.settings.CallHierarchy {
		return nil, nil
	}
	occurrence, _ := v.occurrence(params.Position)
	if v.isGuest(occurrence) || occurrence.IsName() {
		return nil, nil
	}
	var items []protocol.CallHierarchyItem
	for _, t := range occurrence.Targets {
		items = append(items, v.hierarchyItem(t))
	}
	return items, nil
}

// expand returns an item's target. The view is nil if that is gone.
func (s *session) expand(call *glsp.Context, item protocol.CallHierarchyItem) (*view, resolve.Target) {
	if v := s.view(call, item.URI, forever); v != nil {
		if t, err := resolve.Find(v.Snapshot, ".", fmt.Sprint(item.Data)); err == nil {
			return v, t
		}
	}
	return nil, resolve.Target{}
}

// branch is a neighbour in the hierarchy, with the ranges in the dependent that tie the two.
type branch struct {
	item   protocol.CallHierarchyItem
	ranges []protocol.Range
}

func (v *view) branchesOfCalls(calls []impact.Call) []branch {
	return each(calls, func(call impact.Call) branch {
		item := v.hierarchyItem(call.Target)
		if remark := call.Remark(); remark != "" {
			item.Detail = new(remark + " · " + *item.Detail)
		}
		return branch{item, each(call.Uses, func(use symbolgraph.Use) protocol.Range { return v.location(use.Place).Range })}
	})
}

// rangesIn returns where an edge is written, which LSP can only say within the dependent's own file.
func rangesIn(dependent protocol.CallHierarchyItem, edge protocol.Location) []protocol.Range {
	if edge.URI != dependent.URI {
		return []protocol.Range{dependent.SelectionRange}
	}
	return []protocol.Range{edge.Range}
}

func (s *session) incoming(call *glsp.Context, params *protocol.CallHierarchyIncomingCallsParams) ([]protocol.CallHierarchyIncomingCall, error) {
	var branches []branch
	switch v, t := s.expand(call, params.Item); {
	case v == nil:
	case t.Kind == resolve.Symbol:
		branches = v.branchesOfCalls(impact.Callers(v.ctx, v.Snapshot, t))
	default:
		branches = each(v.radius(t).Direct, func(n impact.Neighbour) branch {
			from := v.hierarchyItem(n.Target)
			return branch{from, rangesIn(from, v.edge(n))}
		})
	}
	return each(branches, func(b branch) protocol.CallHierarchyIncomingCall {
		return protocol.CallHierarchyIncomingCall{From: b.item, FromRanges: b.ranges}
	}), nil
}

func (s *session) outgoing(call *glsp.Context, params *protocol.CallHierarchyOutgoingCallsParams) ([]protocol.CallHierarchyOutgoingCall, error) {
	var branches []branch
	switch v, t := s.expand(call, params.Item); {
	case v == nil:
	case t.Kind == resolve.Symbol:
		branches = v.branchesOfCalls(impact.Callees(v.Snapshot, t))
	default:
		branches = each(v.radius(t).Dependencies, func(n impact.Neighbour) branch {
			return branch{v.hierarchyItem(n.Target), rangesIn(params.Item, v.edge(n))}
		})
	}
	return each(branches, func(b branch) protocol.CallHierarchyOutgoingCall {
		return protocol.CallHierarchyOutgoingCall{To: b.item, FromRanges: b.ranges}
	}), nil
}
