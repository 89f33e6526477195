package server

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/analysis/rules"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/listing"
	"github.com/archls/archls/server/diagnostics"
)

// folder is a workspace folder, with the work that goes on for it in the background.
type folder struct {
	workspace *index.Workspace
	session   *session
	ctx       context.Context
	stop      context.CancelFunc
	// listed closes once docs and the model are read; indexed once all is, or indexing has failed.
	listed, indexed chan struct{}

	// mu keeps generation and open in step with the workspace. open is replaced, never changed.
	mu         sync.Mutex
	generation int
	// touches counts the generations that began otherwise than by a document.
	touches int
	open    map[string]*document
	// buffers holds every open document by its absolute path.
	buffers map[string]buffer

	// wakeOpen and wakeAll tell the two checking loops that there is a new generation.
	wakeOpen, wakeAll chan struct{}
	// checked gives whoever asks the last generation that was checked whole, between two such checks.
	checked chan int
	// historyRead is set once git's history is at hand, so that a check need not wait long for it.
	historyRead atomic.Bool
	// shownFailure is the failure of git that the user was last told of, while it lasts. Only checkAll touches it.
	shownFailure string

	store    *diagnostics.Store
	rules    rules.Memory
	mentions mentionCache
	answers  answerCache
	// prepared counts the times that checkAll has prepared history for hovers.
	prepared atomic.Int64
	drift    atomic.Pointer[driftTitles]
}

// locate returns the innermost folder that holds a file, and the file's path in it.
func (st *state) locate(file string) (found *folder, name string) {
	return st.innermost(file, (*index.Workspace).Locate)
}

// holder is locate for the file as it is named, be it a link.
func (st *state) holder(file string) (found *folder, name string) {
	return st.innermost(file, (*index.Workspace).Relative)
}

func (st *state) innermost(file string, pathIn func(*index.Workspace, string) (string, bool)) (found *folder, name string) {
	for _, f := range st.folders {
		if relative, inside := pathIn(f.workspace, file); inside && (found == nil || len(relative) < len(name)) {
			found, name = f, relative
		}
	}
	return found, name
}

func (s *session) didChangeFolders(_ *glsp.Context, params *protocol.DidChangeWorkspaceFoldersParams) error {
	old := s.state.Load()
	for _, f := range old.folders {
		if slices.ContainsFunc(params.Event.Removed, func(removed protocol.WorkspaceFolder) bool { return pathOf(removed.URI) == f.workspace.Root }) {
			f.stop()
			f.store.Wait() // its diagnostics go before another folder publishes for the same files
		}
	}
	stopped := func(f *folder) bool { return f.ctx.Err() != nil }
	s.state.Store(&state{documents: old.documents, folders: slices.DeleteFunc(slices.Clone(old.folders), stopped)})
	for _, added := range params.Event.Added {
		s.addFolder(pathOf(added.URI))
	}
	s.touchAll() // files may have passed from one folder to another
	return nil
}

func (s *session) touchAll() {
	for _, f := range s.state.Load().folders {
		f.touch()
	}
}

func (s *session) addFolder(root string) {
	old := s.state.Load()
	if root == "" || slices.ContainsFunc(old.folders, func(f *folder) bool { return f.workspace.Root == root }) {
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
		workspace: workspace, session: s, listed: make(chan struct{}), indexed: make(chan struct{}),
		wakeOpen: make(chan struct{}, 1), wakeAll: make(chan struct{}, 1), checked: make(chan int), open: map[string]*document{}, buffers: map[string]buffer{},
	}
	f.store = diagnostics.NewStore(f)
	f.ctx, f.stop = context.WithCancel(s.ctx)
	for file, d := range old.documents {
		f.setDocument(file, d)
	}
	s.state.Store(&state{folders: append(slices.Clone(old.folders), f), documents: old.documents})
	s.running.Go(f.run)
}

func (f *folder) run() {
	var loops sync.WaitGroup
	loops.Go(func() { f.guard(func() { f.store.Run(f.ctx) }) })
	loops.Go(f.checkOpenLoop)
	if f.guard(f.index) {
		// What a hover needs goes first, with every core.
		f.withView(func(v *view) {
			v.FileGraph()
			v.mentions()
		})
		loops.Go(f.checkAllLoop)
		loops.Go(f.retryLoop)
		f.guard(func() { f.workspace.Watch(f.ctx, f.session.watching(), f.touch) })
	}
	loops.Wait()
	f.workspace.Close()
}

// guard keeps a panic in the background from ending the server.
func (f *folder) guard(work func()) (finished bool) {
	defer func() {
		if cause := recover(); cause != nil {
			log.Errorf("%s: %v\n%s", f.workspace.Root, cause, debug.Stack())
		}
	}()
	work()
	return true
}

// withView does guarded work on the folder as it is now.
func (f *folder) withView(work func(*view)) { f.guard(func() { work(f.view(f.ctx, f.pin())) }) }

func (f *folder) index() {
	markListed := sync.OnceFunc(func() { close(f.listed); f.touch() })
	defer markListed()
	defer close(f.indexed)
	f.sendStatus(status{State: "indexing"})
	bar := f.session.startProgress("Indexing " + filepath.Base(f.workspace.Root))
	defer bar.end()
	_, err := f.workspace.Scan(f.ctx, func(done, total int) {
		markListed()
		bar.report(fmt.Sprintf("%d of %d files", done, total), 100*done/max(total, 1))
	})
	if err != nil && f.ctx.Err() == nil {
		f.session.show(protocol.MessageTypeError, fmt.Sprintf("cannot index %s: %v", f.workspace.Root, err))
		f.sendStatus(status{State: "failed", Message: err.Error()})
		f.stop()
	}
	f.touch()
}

func (f *folder) refresh(names ...string) {
	f.guard(func() {
		if changed, _ := f.workspace.Refresh(f.ctx, names); changed { // the watcher reports what goes wrong
			f.touch()
		}
	})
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

// touch starts a new generation after a change that the workspace knows of already.
func (f *folder) touch() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.touches++
	f.relocateBuffers()
	f.nextGeneration()
}

// nextGeneration needs the lock.
func (f *folder) nextGeneration() {
	f.generation++
	trySend(f.wakeOpen, struct{}{})
	trySend(f.wakeAll, struct{}{})
}

// trySend sends unless it would have to wait.
func trySend[T any](channel chan T, value T) {
	select {
	case channel <- value:
	default:
	}
}

// pinned is a folder at one moment.
type pinned struct {
	// generation counts the changes so far.
	generation int
	touches    int
	open       map[string]*document
	snapshot   func() *index.Snapshot
}

func (f *folder) pin() pinned {
	f.mu.Lock()
	defer f.mu.Unlock()
	return pinned{f.generation, f.touches, f.open, f.workspace.Pin()}
}

// typedSince lists the documents that have changed since an earlier moment, and reports whether nothing else has.
func (p pinned) typedSince(earlier pinned) (names []string, isAll bool) {
	isAll = p.touches == earlier.touches && len(p.open) == len(earlier.open)
	for name, d := range p.open {
		if was := earlier.open[name]; was != d {
			names, isAll = append(names, name), isAll && was != nil
		}
	}
	return names, isAll
}

// await reports whether signal closed before ctx ended, or before the timeout.
func await(ctx context.Context, signal <-chan struct{}, timeout time.Duration) bool {
	var late <-chan time.Time
	if timeout != forever {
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
