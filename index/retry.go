package index

// This file decides when to try again what failed for a cause that no event reports:
// git's own trouble, a parse on a busy machine, a read with no descriptor left.

import (
	"errors"
	"slices"
	"syscall"
	"time"

	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/lang/syntax"
)

// MayPass reports whether a file's Problem may be gone next time, with the same bytes.
func (f *File) MayPass() bool {
	if f.Problem == nil {
		return false
	}
	_, fromSystem := errors.AsType[syscall.Errno](f.Problem)
	return fromSystem || errors.Is(f.Problem, syntax.ErrTimeout) || errors.Is(f.Problem, prose.ErrTimeout)
}

// retryStep spaces the tries of a file that fails again and again, since each can take seconds.
const retryStep = time.Minute

// failAgain notes a failed try. The second follows at once, and then they grow rarer.
func (f *File) failAgain(earlier *File) {
	if earlier != nil {
		f.tries = earlier.tries
	}
	f.retryAt = time.Now().Add(time.Duration(f.tries*f.tries) * retryStep)
	f.tries++
}

func (f *File) isDue() bool { return f.MayPass() && !time.Now().Before(f.retryAt) }

// NeedsRetry reports whether a Scan may succeed where the last one, or git since then, failed.
func (w *Workspace) NeedsRetry() bool {
	d := w.currentDisk()
	return d.repository.failure() != nil || slices.ContainsFunc(d.files, (*File).isDue)
}
