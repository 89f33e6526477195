package index

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/tliron/commonlog"

	"github.com/archls/archls/index/listing"
)

const (
	// settle lets a burst of events, such as a checkout, become one refresh.
	settle = 40 * time.Millisecond
	// restRatio keeps polling, and a stream of events, to about that fraction of a core.
	pollRestRatio, eventRestRatio = 200, 3
	minPoll                       = 2 * time.Second
)

var log = commonlog.GetLogger("archls.index")

// Watch keeps the workspace up to date until ctx is done, and calls changed after
// each change. Call it after the first Scan. When the system has no watches left it polls.
func (w *Workspace) Watch(ctx context.Context, changed func()) {
	refresh := func(names []string) time.Duration {
		start := time.Now()
		differs, err := w.Refresh(ctx, names)
		if err != nil && ctx.Err() == nil {
			log.Warningf("%s: %v", w.Root, err)
		}
		if differs {
			changed()
		}
		return time.Since(start)
	}
	if err := w.watchEvents(ctx, refresh); ctx.Err() == nil {
		log.Warningf("cannot watch %s, polling instead: %v", w.Root, err)
	}
	for rest := time.Duration(0); ; rest = max(minPoll, pollRestRatio*refresh(everything)) {
		select {
		case <-ctx.Done():
			return
		case <-time.After(rest):
		}
	}
}

// everything names no file, which makes Refresh scan.
var everything = []string{"."}

func (w *Workspace) watchEvents(ctx context.Context, refresh func(names []string) time.Duration) error {
	watcher, err := fsnotify.NewBufferedWatcher(4096)
	if err != nil {
		return err
	}
	defer watcher.Close()
	if err := w.watchBelow(watcher, "."); err != nil {
		return err
	}
	w.watchGit(watcher)
	// The first refresh catches what changed before the watches stood.
	pending, rewatch := everything, false
	timer := time.NewTimer(0)
	defer timer.Stop()
	rest := settle
	for {
		idle := len(pending) == 0
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-watcher.Errors: // events were lost
			unwatch(watcher, w.real)
			pending, rewatch = everything, true
		case event := <-watcher.Events:
			if event.Has(fsnotify.Rename) {
				unwatch(watcher, event.Name)
			}
			name, matters := w.interpret(event)
			if !matters {
				continue
			}
			if info, err := os.Lstat(event.Name); err == nil && info.IsDir() && name != "." {
				if err := w.watchBelow(watcher, name); err != nil {
					return err
				}
			}
			pending, rewatch = append(pending[:len(pending):len(pending)], name), rewatch || shapesListing(name)
			if len(pending) > 1000 {
				pending = everything
			}
		case <-timer.C:
			rest = max(settle, eventRestRatio*refresh(pending))
			pending = nil
			if w.watchGit(watcher); rewatch {
				if err := w.watchBelow(watcher, "."); err != nil {
					return err
				}
				pending, rewatch, idle = everything, false, true
			}
		}
		if idle && len(pending) > 0 {
			timer.Reset(min(rest, time.Second))
		}
	}
}

// interpret returns the path to refresh for an event.
func (w *Workspace) interpret(event fsnotify.Event) (name string, matters bool) {
	if r := w.repository; r != nil && (strings.HasPrefix(event.Name, r.Folder+string(filepath.Separator)) || strings.HasPrefix(event.Name, r.Common+string(filepath.Separator))) {
		return ".", !strings.HasSuffix(event.Name, ".lock") && event.Op != fsnotify.Chmod
	}
	relative, err := filepath.Rel(w.real, event.Name)
	if err != nil {
		return "", false
	}
	name = filepath.ToSlash(relative)
	d := w.currentDisk()
	if d.IsFile(name) || d.IsFolder(name) || shapesListing(name) || strings.HasPrefix(name, ".archls") {
		return name, true
	}
	info, err := os.Lstat(event.Name)
	return name, err == nil && event.Op != fsnotify.Chmod && !d.filter.Ignored(name, info.IsDir())
}

func (w *Workspace) watchBelow(watcher *fsnotify.Watcher, folder string) error {
	d := w.currentDisk()
	add := func(name string) error {
		err := watcher.Add(filepath.Join(w.real, name))
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
			return nil
		}
		return err
	}
	if err := add(folder); err != nil {
		return err
	}
	return listing.Walk(w.real, folder, func(name string, isFolder bool) bool {
		return !isFolder || !d.IsFolder(name) && !strings.HasPrefix(name, ".archls") && (d.opaque[name] || d.filter.Ignored(name, true))
	}, func(name string, _ fs.DirEntry) error { return add(name) })
}

// unwatch drops the watches at and below a path. A watch follows a folder that
// moves, but would go on reporting under the old name, even if added again.
func unwatch(watcher *fsnotify.Watcher, folder string) {
	below := folder + string(filepath.Separator)
	for _, watched := range watcher.WatchList() {
		if watched == folder || strings.HasPrefix(watched, below) {
			_ = watcher.Remove(watched) // the system may have dropped it already
		}
	}
}

// watchGit notices commits and checkouts, which move baselines without touching a file,
// and changes to info/exclude.
func (w *Workspace) watchGit(watcher *fsnotify.Watcher) {
	if r := w.repository; r != nil {
		for _, folder := range []string{r.Folder, filepath.Join(r.Folder, "logs"), r.Common, filepath.Join(r.Common, "refs", "heads"), filepath.Join(r.Common, "info")} {
			_ = watcher.Add(folder) // a new repository has no logs yet
		}
	}
}
