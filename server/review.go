package server

import (
	"errors"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/report"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/state/review"
)

// preview is the answer of archls.previewReview.
type preview struct {
	Path string `json:"path"`
	// Text says what changed. Before and After hold the declarations, for a diff.
	Text    string `json:"text"`
	Before  string `json:"before"`
	After   string `json:"after"`
	Changes int    `json:"changes"`
	// Source is a changed file, from whose name an editor can tell the language.
	Source string `json:"source"`
	Token  string `json:"token"`

	proposal freshness.Proposal
}

func (v *view) previewReview(argument) (preview, error) {
	proposals, err := freshness.Propose(v.ctx, v.Snapshot, v.history(), []string{v.path}, freshness.ProposeOptions{})
	if err != nil {
		return preview{}, err
	}
	p := preview{Path: v.path, proposal: proposals[0], Changes: len(proposals[0].Changes)}
	p.Text = report.Review(v.Snapshot, p.proposal)
	p.Token = string(git.BlobID([]byte(p.proposal.Content)))
	p.Before, p.After = report.ReviewSides(p.proposal)
	if p.Changes > 0 {
		p.Source = p.proposal.Changes[0].Place.Path
	}
	return p, nil
}

// review records a review, and reports whether it did. Without a token it first
// shows what changed, and asks if the editor can.
func (v *view) review(a argument) (bool, error) {
	p, err := v.previewReview(a)
	switch {
	case err != nil:
		return false, err
	case a.Token != "" && a.Token != p.Token:
		return false, errors.New("the code has changed again since the review was shown; start it again")
	case a.Token == "":
		if agreed, err := v.confirm(p.Text, "Mark as reviewed"); !agreed {
			return false, err
		}
	}
	if err := v.folder.workspace.RecordReview(v.Snapshot, p.Path, p.proposal.Content, p.proposal.Replaces); err != nil {
		return false, err
	}
	v.folder.refresh(review.PathOf(p.Path))
	return true, nil
}

// confirm shows what is about to be recorded as reviewed, and asks if the editor can.
func (v *view) confirm(changes, yes string) (bool, error) {
	if v.session.client.Capabilities.Window.ShowMessage == nil {
		v.session.show(protocol.MessageTypeInfo, "reviewed "+strings.TrimSpace(changes))
		return true, nil
	}
	var chosen *protocol.MessageActionItem
	err := v.session.dispatcher.Conn().Call(v.ctx, protocol.ServerWindowShowMessageRequest, protocol.ShowMessageRequestParams{
		Type: protocol.MessageTypeInfo, Message: literal(strings.TrimSpace(changes)), Actions: []protocol.MessageActionItem{{Title: yes}},
	}, &chosen)
	return err == nil && chosen != nil, err
}
