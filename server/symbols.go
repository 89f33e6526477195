package server

import (
	"fmt"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/analysis/navigate"
	"github.com/archls/archls/index/text"
)

func entryKind(entry navigate.DocumentSymbol) protocol.SymbolKind {
	if entry.Level == 0 {
		return protocol.SymbolKindModule
	}
	return protocol.SymbolKindString
}

func (v *view) flatSymbol(entry navigate.DocumentSymbol) protocol.SymbolInformation {
	return protocol.SymbolInformation{Name: entry.Name, Kind: entryKind(entry), Location: v.location(entry.Place), ContainerName: &entry.Detail}
}

// nestedSymbols puts each heading under the one above it. end is where the last one's section ends.
func (v *view) nestedSymbols(entries []navigate.DocumentSymbol, end int32) []protocol.DocumentSymbol {
	symbols, m := []protocol.DocumentSymbol{}, v.mapper(v.path)
	for len(entries) > 0 {
		entry, next := entries[0], 1
		for next < len(entries) && entries[next].Level > entry.Level {
			next++
		}
		section := text.Span{Start: m.Span(m.Number(entry.Span.Start)).Start, End: end}
		if next < len(entries) {
			section.End = m.Span(max(0, m.Number(entries[next].Span.Start)-1)).End
		}
		section.End = max(section.End, entry.Span.End)
		symbols = append(symbols, protocol.DocumentSymbol{
			Name: entry.Name, Detail: &entry.Detail, Kind: entryKind(entry), Range: m.rangeOf(section), SelectionRange: m.rangeOf(entry.Span),
			Children: v.nestedSymbols(entries[1:next], section.End),
		})
		entries = entries[next:]
	}
	return symbols
}

func (s *session) documentSymbol(call *glsp.Context, params *protocol.DocumentSymbolParams) (any, error) {
	v := s.view(call, params.TextDocument.URI, noWait)
	if v == nil || !v.settings.Symbols || v.inSource() {
		return nil, nil
	}
	entries := navigate.DocumentSymbols(v.Snapshot, v.path)
	if s.client.Capabilities.TextDocument.DocumentSymbol.HierarchicalDocumentSymbolSupport {
		return v.nestedSymbols(entries, int32(len(v.mapper(v.path).Content))), nil
	}
	return each(entries, v.flatSymbol), nil
}

func (s *session) workspaceSymbol(call *glsp.Context, params *protocol.WorkspaceSymbolParams) ([]protocol.SymbolInformation, error) {
	symbols := []protocol.SymbolInformation{}
	for _, f := range s.state.Load().folders {
		if v := s.viewOf(call, f, noWait); v != nil && v.settings.Symbols {
			symbols = append(symbols, each(navigate.Search(v.Snapshot, params.Query), v.flatSymbol)...)
		}
	}
	return symbols, nil
}

func (s *session) documentLink(call *glsp.Context, params *protocol.DocumentLinkParams) ([]protocol.DocumentLink, error) {
	v := s.guestView(call, params.TextDocument.URI)
	if v == nil || !v.settings.DocumentLinks || v.inSource() {
		return nil, nil
	}
	var links []protocol.DocumentLink
	for _, occurrence := range navigate.Links(v.Snapshot, v.path) {
		links = append(links, protocol.DocumentLink{Range: v.mapper(v.path).rangeOf(occurrence.Span), Target: new(v.address(navigate.Destinations(v.Snapshot, occurrence)[0]))})
	}
	return links, nil
}

// address is a URI that opens a place at its line.
func (v *view) address(place text.Place) string {
	location := v.location(place)
	if line := location.Range.Start.Line; line > 0 {
		return fmt.Sprint(location.URI, "#L", line+1)
	}
	return location.URI
}
