package server

import (
	"fmt"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/analysis/resolve"
)

// The call hierarchy is the tree of dependents (incoming) and dependencies (outgoing).

var symbolKinds = map[resolve.Kind]protocol.SymbolKind{
	resolve.Node: protocol.SymbolKindModule, resolve.Folder: protocol.SymbolKindPackage, resolve.File: protocol.SymbolKindFile,
	resolve.Doc: protocol.SymbolKindString, resolve.Symbol: protocol.SymbolKindFunction, resolve.Requirement: protocol.SymbolKindKey,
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

// expand returns an item's radius, which is empty if its target is gone.
func (s *session) expand(call *glsp.Context, item protocol.CallHierarchyItem) (*view, *impact.Radius) {
	if v := s.view(call, item.URI, forever); v != nil {
		if t, err := resolve.Find(v.Snapshot, ".", fmt.Sprint(item.Data)); err == nil {
			return v, v.radius(t)
		}
	}
	return nil, &impact.Radius{}
}

// rangesIn returns where an edge is written, which LSP can only say within the dependent's own file.
func rangesIn(dependent protocol.CallHierarchyItem, edge protocol.Location) []protocol.Range {
	if edge.URI != dependent.URI {
		return []protocol.Range{dependent.SelectionRange}
	}
	return []protocol.Range{edge.Range}
}

func (s *session) incoming(call *glsp.Context, params *protocol.CallHierarchyIncomingCallsParams) ([]protocol.CallHierarchyIncomingCall, error) {
	v, radius := s.expand(call, params.Item)
	return each(radius.Direct, func(n impact.Neighbour) protocol.CallHierarchyIncomingCall {
		from := v.hierarchyItem(n.Target)
		return protocol.CallHierarchyIncomingCall{From: from, FromRanges: rangesIn(from, v.edge(n))}
	}), nil
}

func (s *session) outgoing(call *glsp.Context, params *protocol.CallHierarchyOutgoingCallsParams) ([]protocol.CallHierarchyOutgoingCall, error) {
	v, radius := s.expand(call, params.Item)
	return each(radius.Dependencies, func(n impact.Neighbour) protocol.CallHierarchyOutgoingCall {
		return protocol.CallHierarchyOutgoingCall{To: v.hierarchyItem(n.Target), FromRanges: rangesIn(params.Item, v.edge(n))}
	}), nil
}
