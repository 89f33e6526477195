package index

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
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

// mostPending is how many changed paths are refreshed one by one. For more, a scan is quicker.
const mostPending = 1000

var log = commonlog.GetLogger("archls.index")

// Watch keeps the workspace up to date until ctx is done, and calls changed after
// each change. Call it after the first Scan. When the system has no watches left it polls.
func (w *Workspace) Watch(ctx context.Context, changed func()) {
	w.watch(ctx, (*fsnotify.Watcher).Add, changed)
}

// addWatch asks the system for a watch on a folder.
type addWatch func(watcher *fsnotify.Watcher, folder string) error

func (w *Workspace) watch(ctx context.Context, add addWatch, changed func()) {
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
	if err := w.watchEvents(ctx, add, refresh); ctx.Err() == nil {
		log.Warningf("cannot watch %s, polling instead: %v", w.Root, err)
	}
	poll(ctx, refresh)
}

// poll rests in proportion to the quicker of the last two scans. One that had a
// large checkout to parse would otherwise be followed by an hour of rest.
func poll(ctx context.Context, refresh func(names []string) time.Duration) {
	for before := time.Duration(0); ctx.Err() == nil; {
		took := refresh(everything)
		select {
		case <-ctx.Done():
		case <-time.After(max(minPoll, pollRestRatio*min(took, before))):
		}
		before = took
	}
}

// everything names no file, which makes Refresh scan.
var everything = []string{"."}

// watches is the set of folders that the system reports on.
type watches struct {
	*fsnotify.Watcher
	addWatch addWatch
}

// add fails only if the system has run out: a folder that is gone or closed needs no watch.
func (ws watches) add(folder string) error {
	err := ws.addWatch(ws.Watcher, folder)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	return err
}

// drain signals that events may have been lost. fsnotify can report an error while it
// holds its lock, so whoever adds and removes watches cannot be the one to receive it.
func drain(failures <-chan error) <-chan struct{} {
	lost := make(chan struct{}, 1)
	go func() {
		for range failures {
			select {
			case lost <- struct{}{}:
			default:
			}
		}
	}()
	return lost
}

func (w *Workspace) watchEvents(ctx context.Context, add addWatch, refresh func(names []string) time.Duration) error {
	system, err := fsnotify.NewBufferedWatcher(4096)
	if err != nil {
		return err
	}
	defer system.Close()
	watcher, lost := watches{system, add}, drain(system.Errors)
	if err := w.watchBelow(watcher, "."); err != nil {
		return err
	}
	watched := w.repository.Load()
	if err := w.watchGit(watcher, watched); err != nil {
		return err
	}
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
		case <-lost:
			watcher.drop(w.real)
			pending, rewatch = everything, true
		case event := <-watcher.Events:
			if event.Has(fsnotify.Rename) {
				watcher.drop(event.Name)
			}
			name, matters := w.interpret(event)
			if !matters {
				continue
			}
			if event.Name == w.dotGit() {
				err = watcher.add(event.Name) // `git init` has yet to fill it
			} else if info, absent := os.Lstat(event.Name); absent == nil && info.IsDir() && name != "." {
				err = w.watchBelow(watcher, name)
			}
			if err != nil {
				return err
			}
			pending = append(pending[:len(pending):len(pending)], name)
			rewatch = rewatch || affectsListing(name)
			if len(pending) > mostPending {
				pending = everything
			}
		case <-timer.C:
			rest = max(settle, eventRestRatio*refresh(pending))
			pending = nil
			if latest := w.repository.Load(); latest != watched {
				watched, rewatch = latest, true
			}
			if err := w.watchGit(watcher, watched); err != nil {
				return err
			}
			if rewatch {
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
	if r := w.repository.Load().git; within(event.Name, w.dotGit()) || (r != nil && (within(event.Name, r.Folder) || within(event.Name, r.Common))) {
		return ".", !strings.HasSuffix(event.Name, ".lock") && event.Op != fsnotify.Chmod
	}
	relative, err := filepath.Rel(w.real, event.Name)
	if err != nil {
		return "", false
	}
	name = filepath.ToSlash(relative)
	d := w.currentDisk()
	if d.IsFile(name) || d.IsFolder(name) || affectsListing(name) || strings.HasPrefix(name, ".archls") {
		return name, true
	}
	info, err := os.Lstat(event.Name)
	return name, err == nil && event.Op != fsnotify.Chmod && !d.filter.Ignored(name, info.IsDir())
}

func (w *Workspace) dotGit() string { return filepath.Join(w.real, ".git") }

func within(name, folder string) bool {
	rest, found := strings.CutPrefix(name, folder)
	return found && (rest == "" || rest[0] == filepath.Separator)
}

func (w *Workspace) watchBelow(watcher watches, folder string) error {
	d := w.currentDisk()
	add := func(name string) error { return watcher.add(filepath.Join(w.real, name)) }
	if err := add(folder); err != nil {
		return err
	}
	return listing.Walk(w.real, folder, func(name string, isFolder bool) bool {
		return !isFolder || (!d.IsFolder(name) && !strings.HasPrefix(name, ".archls") && (d.opaque[name] || d.filter.Ignored(name, true)))
	}, func(name string, _ fs.DirEntry) error { return add(name) })
}

// drop removes the watches at and below a path. A watch follows a folder that
// moves, but would go on reporting under the old name, even if added again.
func (ws watches) drop(folder string) {
	for _, watched := range ws.WatchList() {
		if within(watched, folder) {
			ws.remove(watched)
		}
	}
}

// remove survives a fault of fsnotify 1.10. Adding a name whose folder has been swapped
// for another watched one leaves the name with no watch, and removing that name panics.
func (ws watches) remove(folder string) {
	defer func() { _ = recover() }()
	_ = ws.Remove(folder) // the system may have dropped it already
}

// watchGit notices commits and checkouts, which move baselines without touching a file,
// changes to info/exclude, and what a partial clone fetches.
func (w *Workspace) watchGit(watcher watches, repository *repository) error {
	folders := []string{w.dotGit()}
	if r := repository.git; r != nil {
		folders = []string{r.Folder, filepath.Join(r.Folder, "logs"), r.Common, filepath.Join(r.Common, "refs", "heads"), filepath.Join(r.Common, "info")}
		if repository.fetched != "" {
			folders = append(folders, filepath.Join(r.Common, "objects", "pack"))
		}
	}
	for _, folder := range folders {
		if err := watcher.add(folder); err != nil {
			return err
		}
	}
	return nil
}
