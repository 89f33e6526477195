package server

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/text"
)

const commandApplyEdit = "archls.applyEdit"

// workspaceEdit converts a fix, or returns nil if the editor cannot apply it.
func (v *view) workspaceEdit(fix finding.Fix) *protocol.WorkspaceEdit {
	edit := &protocol.WorkspaceEdit{}
	if fix.Create != "" {
		if !slices.Contains(v.session.client.Capabilities.Workspace.WorkspaceEdit.ResourceOperations, "create") {
			return nil
		}
		edit.DocumentChanges = []any{protocol.CreateFile{Kind: "create", URI: v.uri(fix.Create)}}
	}
	v.addEdits(edit, fix.Edits)
	return edit
}

// addEdits gives the edits of an open file its version where the editor takes that, so that they are refused once the text has moved on.
func (v *view) addEdits(all *protocol.WorkspaceEdit, edits []text.Edit) {
	isVersioned := v.session.client.Capabilities.Workspace.WorkspaceEdit.DocumentChanges || all.DocumentChanges != nil
	byFile := text.ByFile(edits)
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		converted := each(byFile[name], func(edit text.Edit) protocol.TextEdit {
			return protocol.TextEdit{Range: v.location(edit.Place).Range, NewText: edit.New}
		})
		if !isVersioned {
			if all.Changes == nil {
				all.Changes = map[protocol.DocumentUri][]protocol.TextEdit{}
			}
			all.Changes[v.uri(name)] = converted
			continue
		}
		change := protocol.TextDocumentEdit{Edits: each(converted, func(edit protocol.TextEdit) any { return edit })}
		change.TextDocument.URI = v.uri(name)
		if d := v.open[name]; d != nil {
			change.TextDocument.Version = &d.version
		}
		all.DocumentChanges = append(all.DocumentChanges, change)
	}
}

func (v *view) apply(edits ...text.Edit) (bool, error) {
	edit, _ := json.Marshal(v.workspaceEdit(finding.Fix{Edits: edits})) // it is plain data
	return v.session.applyEdit(v.ctx, edit)
}

// applyEdit has the editor apply an edit, and reports whether it did.
func (s *session) applyEdit(ctx context.Context, edit json.RawMessage) (bool, error) {
	if !s.client.Capabilities.Workspace.ApplyEdit {
		return false, errors.New("this editor takes no edits from a server")
	}
	var answer protocol.ApplyWorkspaceEditResponse
	err := s.dispatcher.Conn().Call(ctx, protocol.ServerWorkspaceApplyEdit, map[string]json.RawMessage{"edit": edit}, &answer)
	return answer.Applied, err
}

func (s *session) applyGivenEdit(call *glsp.Context, a argument) (any, error) {
	if a.Edit == nil {
		return nil, errors.New(commandApplyEdit + " needs an edit")
	}
	return s.applyEdit(s.dispatcher.Context(call), a.Edit)
}
