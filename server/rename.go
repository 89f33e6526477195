package server

import (
	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/analysis/fixes"
	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/navigate"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/text"
)

// renamable finds a node's id at a position. In source it finds none, and that
// answer is what lets the language's own server rename.
func (s *session) renamable(call *glsp.Context, at protocol.TextDocumentPositionParams) (*view, *model.Node, text.Span) {
	v := s.guestView(call, at.TextDocument.URI)
	if v == nil || !v.settings.Rename || v.inSource() {
		return nil, nil, text.Span{}
	}
	node, span := navigate.NodeID(v.Snapshot, v.path, v.mapper(v.path).offset(at.Position))
	return v, node, span
}

func (s *session) prepareRename(call *glsp.Context, params *protocol.PrepareRenameParams) (any, error) {
	if v, node, span := s.renamable(call, params.TextDocumentPositionParams); node != nil {
		return v.mapper(v.path).rangeOf(span), nil
	}
	return nil, nil
}

func (s *session) rename(call *glsp.Context, params *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	v, node, _ := s.renamable(call, params.TextDocumentPositionParams)
	if node == nil {
		return nil, nil
	}
	edits, err := navigate.RenameNode(v.exactMentions(), node, params.NewName)
	return v.workspaceEdit(finding.Fix{Edits: edits}), err
}

// willRenameFiles keeps docs and models true when the editor moves files. The
// editor waits for it, so it does not wait long for the index.
func (s *session) willRenameFiles(call *glsp.Context, params *protocol.RenameFilesParams) (*protocol.WorkspaceEdit, error) {
	all := &protocol.WorkspaceEdit{}
	for _, f := range s.state.Load().folders {
		moves := resolve.Moves{}
		for _, file := range params.Files {
			owner, from := s.state.Load().holder(pathOf(file.OldURI))
			if to, inside := f.workspace.Relative(pathOf(file.NewURI)); owner == f && inside {
				moves[from] = to
			}
		}
		if len(moves) == 0 || !s.settings.Load().FollowMoves {
			continue
		}
		if v := s.viewOf(call, f, briefly); v != nil {
			historyOf := func(s *index.Snapshot) freshness.History { return f.workspace.History(v.ctx, s) }
			edits := fixes.FollowMoves(v.ctx, v.exactMentions(), historyOf, moves)
			v.addEdits(all, edits)
		}
	}
	if all.Changes == nil && all.DocumentChanges == nil {
		return nil, nil
	}
	return all, nil
}
