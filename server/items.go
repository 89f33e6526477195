package server

import (
	"errors"
	"slices"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/analysis/report"
	"github.com/archls/archls/analysis/requirements"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index/finding"
)

const commandClearLink = "archls.clearLink"

// itemActions offers, anywhere in an item, to review it, to clear each suspect link and to reset.
func (v *view) itemActions(uri protocol.DocumentUri, here []finding.Finding) (actions []protocol.CodeAction) {
	it := resolve.OfPath(v.Snapshot, v.path).Item
	if it == nil {
		return nil
	}
	about := func(code finding.Code, parent string) []protocol.Diagnostic {
		unrelated := func(f finding.Finding) bool { return f.Code != code || (parent != "" && f.Details[0] != parent) }
		return each(slices.DeleteFunc(slices.Clone(here), unrelated), v.diagnostic)
	}
	edit := func(title string, action requirements.Action, diagnostics ...protocol.Diagnostic) {
		if p, err := (&requirements.Reviewer{Snapshot: v.Snapshot}).Propose(v.path, action); err == nil && len(p.Edits) > 0 {
			actions = append(actions, quickFix(title, v.workspaceEdit(finding.Fix{Edits: p.Edits}), diagnostics...))
		}
	}
	for _, link := range requirements.Suspect(v.Snapshot, it) {
		if v.session.client.Capabilities.Workspace.ApplyEdit {
			actions = append(actions, commandFix("Review the suspect link to "+link.UID, commandClearLink, argument{URI: uri, Target: link.UID}, about(finding.SuspectLink, link.UID)))
		}
	}
	edit("Mark "+it.UID+" as reviewed", requirements.Action{Mark: true}, about(finding.UnreviewedItem, "")...)
	edit("Reset the reviews of "+it.UID, requirements.Action{Reset: true})
	slices.SortStableFunc(actions, func(a, b protocol.CodeAction) int { return len(b.Diagnostics) - len(a.Diagnostics) })
	return actions
}

// clearLink shows how a parent changed, and once the user agrees, has the editor record that.
func (v *view) clearLink(a argument) (bool, error) {
	if resolve.OfPath(v.Snapshot, v.path).Item == nil {
		return false, errors.New(v.path + " is no item of a document")
	}
	action := requirements.Action{Clear: true}
	if a.Target != "" {
		action.Parents = []string{a.Target}
	}
	p, err := (&requirements.Reviewer{Snapshot: v.Snapshot, Past: v.history()}).Propose(v.path, action)
	if err != nil || len(p.Edits) == 0 {
		return false, err
	}
	if agreed, err := v.confirm(report.ItemReview(p), "Mark the link as reviewed"); !agreed {
		return false, err
	}
	if now := v.folder.view(v.ctx, v.folder.pin()); now.Text(v.path) != v.Text(v.path) {
		return false, errors.New(p.UID + " has been edited since the change was shown; start again")
	}
	return v.apply(p.Edits...)
}
