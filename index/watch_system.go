package index

// This file takes changes from the system's own watches, of which it needs one for each folder.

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

	"github.com/archls/archls/index/listing"
)

// addWatch asks the system for a watch on a folder.
type addWatch func(watcher *fsnotify.Watcher, folder string) error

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
	watched := w.currentDisk()
	if err := w.watchGit(watcher, watched.repository); err != nil {
		return err
	}
	aside := time.NewTimer(minPoll)
	defer aside.Stop()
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
		case <-aside.C:
			changed, rest := w.lookAside()
			aside.Reset(rest)
			if changed {
				pending = everything
			}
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
			latest := w.currentDisk()
			if latest.source != watched.source {
				watcher.drop(w.real)
			}
			rewatch = rewatch || latest.source != watched.source || latest.repository != watched.repository || hasUnwatchedFolder(latest, watched)
			watched = latest
			if err := w.watchGit(watcher, latest.repository); err != nil {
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

// hasUnwatchedFolder reports whether a scan has found files in a folder that was ignored or could not be looked into.
func hasUnwatchedFolder(now, was *disk) bool {
	if now.tree == was.tree {
		return false
	}
	for folder := range now.folders {
		if !was.IsFolder(folder) && (was.opaque[folder] || was.filter.Ignored(folder, true)) {
			return true
		}
	}
	return false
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
		folders = []string{r.Folder, filepath.Join(r.Folder, "logs"), r.Common, filepath.Join(r.Common, "refs", "heads"), filepath.Join(r.Common, "info"),
			filepath.Join(r.Folder, "reftable"), filepath.Join(r.Common, "reftable")}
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
