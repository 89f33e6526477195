package server

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/listing"
)

// folder is a workspace folder, with the work that goes on for it in the background.
type folder struct {
	*index.Workspace
	session *session
	ctx     context.Context
	stop    context.CancelFunc
	// listed closes once docs and the model are read; indexed once all is, or indexing has failed.
	listed, indexed chan struct{}

	// edition counts the changes. mu keeps it in step with the workspace and with open.
	mu         sync.Mutex
	generation int
	open       map[string]*document
	// wakeOpen and wakeAll tell the two diagnosing loops that there is a new edition.
	wakeOpen, wakeAll chan struct{}
	// historyRead is set once git's history is at hand, so that a check need not wait long for it.
	historyRead atomic.Bool
	diagnostics diagnosticStore
	// shownFailure is the failure of git that the user was last told of, while it lasts.
	shownFailure string
}

// locate returns the innermost folder that holds a file, and the file's path in it.
func (st *state) locate(file string) (found *folder, name string) {
	for _, f := range st.folders {
		if relative, inside := f.Relative(file); inside && (found == nil || len(relative) < len(name)) {
			found, name = f, relative
		}
	}
	return found, name
}

func (s *session) didChangeFolders(_ *glsp.Context, params *protocol.DidChangeWorkspaceFoldersParams) error {
	for _, removed := range params.Event.Removed {
		old := s.state.Load()
		s.state.Store(&state{documents: old.documents, folders: slices.DeleteFunc(slices.Clone(old.folders), func(f *folder) bool {
			if f.Root == pathOf(removed.URI) {
				f.stop()
				f.diagnostics.clear(s)
			}
			return f.ctx.Err() != nil
		})})
	}
	for _, added := range params.Event.Added {
		s.addFolder(pathOf(added.URI))
	}
	for _, f := range s.state.Load().folders {
		f.touch() // files may have passed from one folder to another
	}
	return nil
}

func (s *session) addFolder(root string) {
	old := s.state.Load()
	if root == "" || slices.ContainsFunc(old.folders, func(f *folder) bool { return f.Root == root }) {
		return
	}
	var workspace *index.Workspace
	err := listing.CheckRoot(root)
	if err == nil {
		workspace, err = index.Open(root)
	}
	if err != nil {
		s.show(protocol.MessageTypeWarning, err.Error())
		return
	}
	f := &folder{
		Workspace: workspace, session: s, listed: make(chan struct{}), indexed: make(chan struct{}),
		wakeOpen: make(chan struct{}, 1), wakeAll: make(chan struct{}, 1), open: map[string]*document{},
	}
	f.ctx, f.stop = context.WithCancel(s.ctx)
	for file, d := range old.documents {
		f.setDocument(file, d)
	}
	s.state.Store(&state{folders: append(slices.Clone(old.folders), f), documents: old.documents})
	s.running.Go(f.run)
}

func (f *folder) run() {
	var loops sync.WaitGroup
	loops.Go(f.diagnoseOpen)
	if f.guard(f.index) {
		// What a hover needs goes first, with every core.
		f.guard(func() {
			v := f.pin().view(f.ctx)
			v.FileGraph()
			v.mentions()
		})
		loops.Go(f.diagnoseAll)
		loops.Go(f.retry)
		f.guard(func() { f.Watch(f.ctx, f.touch) })
	}
	loops.Wait()
	f.Close()
}

// guard keeps a panic in the background from ending the server.
func (f *folder) guard(work func()) (finished bool) {
	defer func() {
		if cause := recover(); cause != nil {
			log.Errorf("%s: %v\n%s", f.Root, cause, debug.Stack())
		}
	}()
	work()
	return true
}

func (f *folder) index() {
	markListed := sync.OnceFunc(func() { close(f.listed); f.touch() })
	defer markListed()
	defer close(f.indexed)
	f.session.sendStatus(f, status{State: "indexing"})
	bar := f.session.startProgress("Indexing " + filepath.Base(f.Root))
	defer bar.end()
	_, err := f.Scan(f.ctx, func(done, total int) {
		markListed()
		bar.report(fmt.Sprintf("%d of %d files", done, total), 100*done/max(total, 1))
	})
	if err != nil && f.ctx.Err() == nil {
		f.session.show(protocol.MessageTypeError, fmt.Sprintf("cannot index %s: %v", f.Root, err))
		f.session.sendStatus(f, status{State: "failed", Message: err.Error()})
		f.stop()
	}
	f.touch()
}

func (f *folder) refresh(names ...string) {
	f.guard(func() {
		if changed, _ := f.Refresh(f.ctx, names); changed { // the watcher reports what goes wrong
			f.touch()
		}
	})
}

func (f *folder) setDocument(file string, d *document) {
	name, inside := f.Relative(file)
	if !inside {
		return
	}
	f.advance(func() {
		f.open = maps.Clone(f.open)
		f.open[name] = d
		if d != nil {
			f.SetBuffer(name, d.content, d.edited)
		} else {
			delete(f.open, name)
			f.CloseBuffer(name)
		}
	})
}

// touch starts a new edition after a change that the workspace knows of already.
func (f *folder) touch() { f.advance(func() {}) }

func (f *folder) advance(change func()) {
	f.mu.Lock()
	change()
	f.generation++
	f.mu.Unlock()
	wake(f.wakeOpen)
	wake(f.wakeAll)
}

func wake(loop chan struct{}) {
	select {
	case loop <- struct{}{}:
	default:
	}
}

// pinned is a folder at one moment.
type pinned struct {
	*folder
	generation int
	open       map[string]*document
	snapshot   func() *index.Snapshot
}

func (f *folder) pin() pinned {
	f.mu.Lock()
	defer f.mu.Unlock()
	return pinned{f, f.generation, f.open, f.Pin()}
}

// await reports whether signal closed before ctx ended, or before patience ran out if that is not 0.
func await(ctx context.Context, signal <-chan struct{}, timeout time.Duration) bool {
	var late <-chan time.Time
	if timeout > 0 {
		late = time.After(timeout)
	}
	select {
	case <-signal:
		return true
	case <-ctx.Done():
	case <-late:
	}
	return false
}
