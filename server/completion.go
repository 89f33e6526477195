package server

import (
	"slices"
	"strings"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/analysis/navigate"
)

var completionKinds = map[navigate.CompletionKind]protocol.CompletionItemKind{
	navigate.KeyCompletion: protocol.CompletionItemKindProperty, navigate.ValueCompletion: protocol.CompletionItemKindEnumMember,
	navigate.NodeCompletion: protocol.CompletionItemKindModule, navigate.FileCompletion: protocol.CompletionItemKindFile,
	navigate.FolderCompletion: protocol.CompletionItemKindFolder, navigate.SymbolCompletion: protocol.CompletionItemKindFunction,
	navigate.AnchorCompletion: protocol.CompletionItemKindReference,
}

// completionKind gives a client that lists no kinds one of those that LSP began with. One that lists any copes with all.
func (c *client) completionKind(of navigate.CompletionKind) protocol.CompletionItemKind {
	kind := completionKinds[of]
	switch {
	case kind <= protocol.CompletionItemKindReference || c.Capabilities.TextDocument.Completion.CompletionItemKind.ValueSet != nil:
		return kind
	case of == navigate.FolderCompletion:
		return protocol.CompletionItemKindFile
	}
	return protocol.CompletionItemKindValue
}

// quotes start completion in source only, where editors offer nothing unasked inside a string.
var quotes = []string{`"`, "'"}

func (s *session) completion(call *glsp.Context, params *protocol.CompletionParams) (any, error) {
	v := s.view(call, params.TextDocument.URI, noWait)
	if v != nil && !v.Complete() && !v.inSource() {
		v = s.view(call, params.TextDocument.URI, briefly)
	}
	if v == nil || !v.settings.Completion {
		return nil, nil
	}
	if c := params.Context; c != nil && c.TriggerCharacter != nil && slices.Contains(quotes, *c.TriggerCharacter) && !v.inSource() {
		return nil, nil
	}
	m := v.mapper(v.path)
	// Symbols join the list only from the second letter, so the editor must ask again.
	list := protocol.CompletionList{IsIncomplete: true, Items: []protocol.CompletionItem{}}
	for _, completion := range navigate.Complete(v.Snapshot, v.path, m.Lines, m.offset(params.Position)) {
		item := protocol.CompletionItem{
			Label: strings.TrimSuffix(completion.Text, ": "), Kind: new(s.client.completionKind(completion.Kind)),
			TextEdit: protocol.TextEdit{Range: m.rangeOf(completion.Span), NewText: completion.Text},
		}
		if completion.Detail != "" {
			item.Detail = &completion.Detail
		}
		list.Items = append(list.Items, item)
	}
	if v.inSource() && len(list.Items) == 0 { // only an id of a requirement is archls's to offer there
		return nil, nil
	}
	return list, nil
}
