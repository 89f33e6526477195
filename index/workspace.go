package index

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/archls/archls/index/class"
	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/listing"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/store"
)

// Workspace is a folder that archls follows. It is safe for concurrent use. Only front ends hold
// one, so an analysis has the history and the full-text index only if it is given them.
type Workspace struct {
	// Root is the folder as it was named; real has its links followed.
	Root, real string
	// opened is the folder that was at real when it was last scanned.
	opened  atomic.Pointer[os.Root]
	store   *store.Store
	builder *builder
	// repository is the latest; each disk has the one that it was listed with.
	repository atomic.Pointer[repository]

	scanning sync.Mutex
	// listed is the listing that Recall made, for the Scan that follows.
	listed  *disk
	swept   sync.Once
	reports reports

	mu      sync.Mutex
	disk    *disk
	buffers map[string]*buffer
	current func() *Snapshot
}

// Open prepares a workspace. It has no files until Scan, and runs no git, which could hang.
func Open(root string) (*Workspace, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	w := &Workspace{Root: root, buffers: map[string]*buffer{}, reports: reports{arrived: make(chan struct{}, 1)}}
	if w.real, err = filepath.EvalSymlinks(root); err == nil {
		err = w.openFolder()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open the project %s: %w", root, cause(err))
	}
	w.store = store.Open(w.real)
	w.builder = &builder{root: root, sources: &source.Reader{Store: w.store}}
	w.repository.Store(w.newRepository(nil, errNotScanned, unopened))
	w.disk = &disk{source: w.folder(), tree: newTree(nil, listing.NewFilter(class.Rules{}, textOf(w.folder()), listing.Surroundings{})), repository: w.repository.Load()}
	w.advance(func() {})
	return w, nil
}

func (w *Workspace) openFolder() error {
	opened, err := os.OpenRoot(w.real)
	if err == nil {
		w.opened.Store(opened) // older snapshots still read the last one, which closes when they are collected
	}
	return err
}

func (w *Workspace) folder() diskFiles { return diskFiles{w.opened.Load()} }

// isReplaced reports whether another folder has taken the workspace's place, as a fresh clone does.
func (w *Workspace) isReplaced() bool {
	now, err := os.Stat(w.real)
	if err != nil {
		return false
	}
	was, err := w.folder().Stat(".")
	return err != nil || !os.SameFile(was, now)
}

// cause strips the path from a file error, for messages that name it already.
func cause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}

// Flush writes what has been learnt to the cache.
func (w *Workspace) Flush() { w.store.Flush() }

// Match returns, for each query, the places in texts of those that match. It keeps a full-text index of texts in the cache.
func (w *Workspace) Match(ctx context.Context, texts []store.Text, queries []store.Query) ([][]int, error) {
	return w.store.Match(ctx, texts, queries)
}

// Close releases the cache and the git process.
func (w *Workspace) Close() {
	w.store.Close()
	w.repository.Load().close()
	_ = w.folder().Close() // it was only read
}

// advance makes a change and starts a new state.
func (w *Workspace) advance(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
	d, buffers := w.disk, maps.Clone(w.buffers)
	w.current = sync.OnceValue(func() *Snapshot { return w.builder.build(d, buffers) })
}

// Pin fixes the present state at no cost. The result builds its snapshot when first called.
func (w *Workspace) Pin() func() *Snapshot {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.current
}

// Snapshot returns the present state.
func (w *Workspace) Snapshot() *Snapshot { return w.Pin()() }

// SetBuffer lays an editor's text over a file. edited says that it has changed since it was opened or saved.
// An editor that reloads a file reports a change too, so a text that is on disk does not count as edited.
func (w *Workspace) SetBuffer(name, content string, edited bool) {
	if format.Possible(name) != 0 {
		open := &buffer{content: content, edited: edited && !w.folder().holds(name, content)}
		w.advance(func() { w.buffers[name] = open })
	}
}

// CloseBuffer returns a file to its state on disk.
func (w *Workspace) CloseBuffer(name string) { w.advance(func() { delete(w.buffers, name) }) }
