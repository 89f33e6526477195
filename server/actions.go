package server

import (
	"encoding/json"
	"slices"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/analysis/gate"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/format/config"
	"github.com/archls/archls/index/text"
)

func (s *session) codeAction(call *glsp.Context, params *protocol.CodeActionParams) (any, error) {
	actions := []protocol.CodeAction{}
	only := params.Context.Only
	wanted := len(only) == 0 || slices.Contains(only, protocol.CodeActionKindQuickFix) || slices.Contains(only, protocol.CodeActionKindEmpty)
	if v := s.guestView(call, params.TextDocument.URI); v != nil && v.settings.Diagnostics && !v.inSource() {
		if wanted {
			actions = v.actions(params)
		}
		actions = append(actions, v.diagramActions(params)...)
	}
	if s.client.takesActionLiterals() {
		return actions, nil
	}
	return s.asCommands(actions), nil
}

// asCommands converts actions for a client that takes commands alone. An edit then comes back to be applied.
func (s *session) asCommands(actions []protocol.CodeAction) []protocol.Command {
	commands := []protocol.Command{}
	for _, action := range actions {
		if action.Command != nil {
			commands = append(commands, *action.Command)
		} else if s.client.Capabilities.Workspace.ApplyEdit {
			edit, _ := json.Marshal(action.Edit) // it is plain data
			commands = append(commands, protocol.Command{Title: action.Title, Command: commandApplyEdit, Arguments: []any{argument{Edit: edit}}})
		}
	}
	return commands
}

func (v *view) actions(params *protocol.CodeActionParams) []protocol.CodeAction {
	actions := []protocol.CodeAction{}
	m, isDoc := v.mapper(v.path), v.File(v.path).Doc != nil
	var reviewable []protocol.Diagnostic
	var ignores []protocol.CodeAction
	var here []finding.Finding
	for _, f := range v.findingsNow() {
		d := v.diagnostic(f)
		if f.Path != v.path || !asksAbout(params, m.spanOf(params.Range), f.Span, d.Range) {
			continue
		}
		here = append(here, f)
		for _, fix := range f.Fixes {
			if edit := v.workspaceEdit(fix); edit != nil {
				action := quickFix(fix.Title, edit, d)
				if v.session.client.Capabilities.TextDocument.CodeAction.IsPreferredSupport {
					action.IsPreferred = new(fix.Certain)
				}
				actions = append(actions, action)
			}
		}
		if slices.Contains([]finding.Code{finding.StaleDoc, finding.StaleSnippet, finding.ChangedCode, finding.UnverifiedDoc}, f.Code) {
			reviewable = append(reviewable, d)
		}
		if isDoc || (v.File(v.path).Config != nil && (f.Code == finding.DeadReference || f.Code == finding.UnmatchedPath)) {
			ignores = append(ignores, quickFix("Ignore "+string(f.Code)+" here", v.workspaceEdit(v.ignoreComment(f)), d))
		}
	}
	if isDoc && (len(reviewable) > 0 || m.position(v.File(v.path).Doc.Title().Span.Start).Line == params.Range.Start.Line) {
		actions = append(actions, commandFix("Mark as reviewed", commandReview, argument{URI: params.TextDocument.URI}, reviewable))
	}
	actions = append(actions, v.itemActions(params.TextDocument.URI, here)...)
	return append(actions, slices.CompactFunc(ignores, func(a, b protocol.CodeAction) bool { return a.Title == b.Title })...)
}

// asksAbout reports whether a request at a selection means a finding. A cursor anywhere on the line will do, if the editor names no diagnostic.
func asksAbout(params *protocol.CodeActionParams, selection, span text.Span, at protocol.Range) bool {
	onLine := at.End.Line >= params.Range.Start.Line && at.Start.Line <= params.Range.End.Line
	touches := span.End >= selection.Start && span.Start <= selection.End
	named := slices.ContainsFunc(params.Context.Diagnostics, func(d protocol.Diagnostic) bool { return d.Range == at })
	return onLine && (len(params.Context.Diagnostics) == 0 || touches || named)
}

// findingsNow returns findings whose spans fit the view: the store's, if they are of its generation.
func (v *view) findingsNow() []finding.Finding {
	if e := v.folder.store.State().Entry(v.path); e.Generation == v.generation && !e.Quick && !e.Preview {
		return e.Findings
	}
	options := gate.Options{Docs: []string{}, Open: []string{v.path}, Rules: &v.folder.rules}
	if v.File(v.path).Doc != nil {
		options.Docs = []string{v.path}
	}
	return gate.Run(v.ctx, v.Snapshot, v.history(), options).Shown()
}

func quickFix(title string, edit *protocol.WorkspaceEdit, diagnostics ...protocol.Diagnostic) protocol.CodeAction {
	return protocol.CodeAction{Title: title, Kind: new(protocol.CodeActionKindQuickFix), Edit: edit, Diagnostics: diagnostics}
}

// commandFix is a quick fix that runs a command.
func commandFix(title, command string, a argument, diagnostics []protocol.Diagnostic) protocol.CodeAction {
	action := quickFix(title, nil, diagnostics...)
	action.Command = &protocol.Command{Title: title, Command: command, Arguments: []any{a}}
	return action
}

func (v *view) ignoreComment(f finding.Finding) finding.Fix {
	lines := v.mapper(v.path).Lines
	span, words := config.IgnoreEdit(v.path, lines, string(f.Code), f.Span)
	if doc := v.File(v.path).Doc; doc != nil {
		span, words = format.OfDoc(v.path).IgnoreEdit(doc, lines, string(f.Code), f.Span)
	}
	return finding.Fix{Edits: []text.Edit{{Place: text.Place{Path: v.path, Span: span}, New: words}}}
}
