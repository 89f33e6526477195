package index

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/tliron/commonlog"
)

const (
	// settle lets a burst of events, such as a checkout, become one refresh.
	settle = 40 * time.Millisecond
	// restRatio keeps polling, and a stream of events, to about that fraction of a core.
	pollRestRatio, eventRestRatio = 200, 3
	minPoll                       = 2 * time.Second
	// rareScan is the least rest between the scans that make up for an editor's watcher, which may skip folders.
	rareScan = 30 * time.Second
)

// mostPending is how many changed paths are refreshed one by one. For more, a scan is quicker.
const mostPending = 1000

var log = commonlog.GetLogger("archls.index")

// Watching says where a workspace may learn of changes. It takes the first that works, and else polls.
type Watching struct {
	// System allows the system's own watches.
	System bool
	// Editor, if not nil, asks the editor to watch, and reports whether it will. Its events go to Report.
	Editor func() bool
}

// WatchingAlone suits a program that has no editor. The system's own watches suit Linux alone.
func WatchingAlone() Watching { return Watching{System: runtime.GOOS == "linux"} }

// Watch keeps the workspace up to date until ctx is done, and calls changed after each change. Call it after the first Scan.
func (w *Workspace) Watch(ctx context.Context, how Watching, changed func()) {
	w.watch(ctx, how, (*fsnotify.Watcher).Add, changed)
}

func (w *Workspace) watch(ctx context.Context, how Watching, add addWatch, changed func()) {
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
	if how.System {
		if err := w.watchEvents(ctx, add, refresh); ctx.Err() == nil {
			log.Warningf("cannot watch %s, so changes are noticed later: %v", w.Root, err)
		}
	}
	if ctx.Err() == nil && how.Editor != nil && how.Editor() {
		w.watchReports(ctx, refresh)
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

// unwatchedFiles lists the files that answers rest on, and of which events may tell nothing.
func (w *Workspace) unwatchedFiles(d *disk) []string {
	files := append(d.filter.Around.IgnoreFiles(), w.dotGit())
	for name := range d.opaque {
		if !d.IsFile(name) {
			files = append(files, filepath.Join(w.real, name, ".git"))
		}
	}
	if r := d.repository.git; r != nil {
		for _, name := range []string{"HEAD", "index", "logs/HEAD", "reftable/tables.list"} {
			files = append(files, filepath.Join(r.Folder, name))
		}
		for _, name := range []string{"config", "shallow", "refs/remotes/origin/HEAD"} {
			files = append(files, filepath.Join(r.Common, name))
		}
	}
	slices.Sort(files)
	return files
}

// marksOf changes whenever one of some files does, or a folder comes or goes.
func marksOf(files []string) string {
	var marks strings.Builder
	for _, file := range files {
		if info, err := os.Stat(file); err == nil && info.IsDir() {
			fmt.Fprintln(&marks, file)
		} else if err == nil {
			fmt.Fprintln(&marks, file, info.Size(), info.ModTime().UnixNano())
		}
	}
	return marks.String()
}

// lookAside reports whether something has changed of which no event may tell, and when to look again. It runs no git.
func (w *Workspace) lookAside() (changed bool, rest time.Duration) {
	start, d := time.Now(), w.currentDisk()
	changed = w.isReplaced() || d.marks != marksOf(w.unwatchedFiles(d))
	if last := w.builder.latest(); last != nil && last.Complete() {
		changed = changed || last.isOutdated()
	}
	return changed, min(max(minPoll, pollRestRatio*time.Since(start)), rareScan)
}
