package index

// This file takes changes from an editor's watcher. That holds one handle for a whole tree,
// where one for each folder would run out (macOS) or keep folders from being renamed (Windows).

import (
	"context"
	"path/filepath"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// reports holds the paths that an editor has told of since the last refresh.
type reports struct {
	mu      sync.Mutex
	files   []string
	arrived chan struct{}
}

// Report passes on an event of the editor's watcher, by its absolute path. It does not block.
func (w *Workspace) Report(file string) {
	r := &w.reports
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.files) <= mostPending {
		r.files = append(r.files, file)
	}
	select {
	case r.arrived <- struct{}{}:
	default:
	}
}

// takeReports returns the paths to refresh.
func (w *Workspace) takeReports() (names []string) {
	w.reports.mu.Lock()
	files := w.reports.files
	w.reports.files = nil
	w.reports.mu.Unlock()
	if len(files) > mostPending {
		return everything
	}
	for _, file := range files {
		name, inside := w.Relative(file)
		if !inside {
			continue
		}
		name, _ = w.currentDisk().Spelling(name)
		if name, matters := w.interpret(fsnotify.Event{Name: filepath.Join(w.real, name), Op: fsnotify.Write}); matters {
			names = append(names, name)
		}
	}
	return names
}

func (w *Workspace) watchReports(ctx context.Context, refresh func(names []string) time.Duration) {
	scan, aside := time.NewTimer(0), time.NewTimer(minPoll)
	defer scan.Stop()
	defer aside.Stop()
	var settled <-chan time.Time
	for rest := settle; ; {
		select {
		case <-ctx.Done():
			return
		case <-w.reports.arrived:
			if settled == nil {
				settled = time.After(min(rest, time.Second))
			}
		case <-settled:
			settled = nil
			if names := w.takeReports(); len(names) > 0 {
				rest = max(settle, eventRestRatio*refresh(names))
			}
		case <-aside.C:
			changed, rest := w.lookAside()
			if changed {
				refresh(everything)
			}
			aside.Reset(rest)
		case <-scan.C:
			scan.Reset(max(rareScan, pollRestRatio*refresh(everything)))
		}
	}
}
