package server

import (
	"fmt"
	"path/filepath"
	"sync/atomic"
	"time"

	protocol "github.com/tliron/glsp/protocol_3_16"
)

// progress is a bar in the editor. Work that ends quickly shows none, and the
// work never waits for the editor.
type progress struct {
	latest atomic.Pointer[protocol.WorkDoneProgressReport]
	done   chan struct{}
}

var progressCount atomic.Int64

func (s *session) startProgress(title string) *progress {
	p := &progress{done: make(chan struct{})}
	if s.client.Capabilities.Window.WorkDoneProgress {
		go p.show(s, title)
	}
	return p
}

func (p *progress) report(message string, percent int) {
	p.latest.Store(&protocol.WorkDoneProgressReport{Kind: "report", Message: &message, Percentage: new(uint32(percent))})
}

func (p *progress) end() { close(p.done) }

func (p *progress) show(s *session, title string) {
	// Work that ends within one beat shows no bar, and a bar moves once a beat.
	const beat = 150 * time.Millisecond
	if await(s.ctx, p.done, beat) {
		return
	}
	token := protocol.ProgressToken{Value: fmt.Sprint("archls-", progressCount.Add(1))}
	if _, err := s.call(protocol.ServerWindowWorkDoneProgressCreate, &protocol.WorkDoneProgressCreateParams{Token: token}); err != nil {
		return
	}
	send := func(value any) {
		s.notify(protocol.MethodProgress, &protocol.ProgressParams{Token: token, Value: value})
	}
	send(protocol.WorkDoneProgressBegin{Kind: "begin", Title: literal(title), Percentage: new(uint32(0))})
	for !await(s.ctx, p.done, beat) && s.ctx.Err() == nil {
		if report := p.latest.Swap(nil); report != nil {
			send(report)
		}
	}
	send(protocol.WorkDoneProgressEnd{Kind: "end"})
}

// status is the archls/status notification, and a contract.
type status struct {
	Folder protocol.DocumentUri `json:"folder"`
	// State is indexing, checking, ready or failed.
	State     string `json:"state"`
	Message   string `json:"message,omitempty"`
	StaleDocs int    `json:"staleDocs"`
	// Unknown says what the last check could not see, and why.
	Unknown []string `json:"unknown,omitempty"`
}

func (f *folder) sendStatus(now status) {
	now.Folder = uriOf(f.workspace.Root)
	if f.session.client.start.Status {
		f.session.notify("archls/status", now)
	}
}

// tellChecked sends the state of a folder after a whole check. A failure of git
// is also shown, once, since most editors ask for no status. Only checkAll calls it.
func (v *view) tellChecked() {
	f := v.folder
	now := status{State: "ready", StaleDocs: len(staleIn(v.verdicts())), Unknown: append(v.Unseen(), v.verdicts().Unknown()...)}
	if err := v.GitFailure(); err != nil {
		now.State, now.Message = "failed", err.Error()
	}
	if now.Message != "" && now.Message != f.shownFailure {
		f.session.show(protocol.MessageTypeWarning, fmt.Sprintf("the docs of %s are not checked against history until git works: %s", filepath.Base(f.workspace.Root), now.Message))
	}
	f.shownFailure = now.Message
	f.sendStatus(now)
}
