package server

import (
	"errors"
	"slices"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/analysis/living"
	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/text"
)

const commandInsertDiagram = "archls.insertDiagram"

func (v *view) isMarkdown() bool {
	return format.IsMarkdown(v.path) && v.File(v.path) != nil && v.File(v.path).Doc != nil
}

// diagramActions offers a living diagram on an empty line outside fences. It is drawn only once it is chosen.
func (v *view) diagramActions(params *protocol.CodeActionParams) []protocol.CodeAction {
	only, at := params.Context.Only, params.Range.Start
	isWanted := len(only) == 0 || slices.Contains(only, protocol.CodeActionKindSource)
	if !isWanted || !v.isMarkdown() || !v.session.client.Capabilities.Workspace.ApplyEdit {
		return nil
	}
	m := v.mapper(v.path)
	isInFence := slices.ContainsFunc(v.File(v.path).Doc.Fences, func(f prose.Fence) bool { return f.Span.Touches(m.offset(at)) })
	if isInFence || strings.TrimSpace(m.Text(int(at.Line))) != "" {
		return nil
	}
	action := commandFix("Insert a diagram of the architecture", commandInsertDiagram, argument{URI: params.TextDocument.URI, Position: &at}, nil)
	action.Kind = new(protocol.CodeActionKindSource)
	return []protocol.CodeAction{action}
}

// insertDiagram puts a living diagram above the line of a position.
func (v *view) insertDiagram(a argument) (bool, error) {
	if a.Position == nil || !v.isMarkdown() {
		return false, errors.New("a diagram goes at a position in a Markdown doc")
	}
	block, err := living.Drawer{Snapshot: v.Snapshot, Mentions: v.exactMentions}.Block(v.path)
	if err != nil {
		return false, err
	}
	start := v.mapper(v.path).offset(protocol.Position{Line: a.Position.Line})
	return v.apply(text.Edit{Place: text.Place{Path: v.path, Span: text.At(start, start)}, New: block})
}
