package server

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	protocol "github.com/tliron/glsp/protocol_3_16"
)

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

// The pause between retries grows while they are needed, since each costs a scan.
const minRetryPause, maxRetryPause = time.Second, 16 * time.Second

// retryLoop scans again after a failure whose end no event reports, as when safe.directory is set.
func (f *folder) retryLoop() {
	for pause := minRetryPause; !await(context.Background(), f.ctx.Done(), pause); {
		if f.workspace.NeedsRetry() {
			f.refresh(".")
			pause = min(2*pause, maxRetryPause)
		} else {
			pause = max(pause/2, minRetryPause)
		}
	}
}
