package history

// The journal's invariants:
//   - It is a function of the head and of a shallow clone's boundary. One made for another head
//     only spares reading the commits that the two share; one for another boundary is dropped.
//   - Ages follow git's topological order, so a commit is always younger than its parents.
//   - It is kept only if every commit was read, and is not changed once it is shared.
//   - It reads trees and no blobs, so a partial clone has the same journal as a full one.

import (
	"cmp"
	"context"
	"maps"
	"path"
	"runtime"
	"slices"
	"sync"

	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/parallel"
	"github.com/archls/archls/index/store"
)

const journalKey = "journal"

// journal is every change to a doc and every removal of a file. One pass over
// the history makes it, where `git blame` would take a pass for each doc.
type journal struct {
	Head     git.ID
	Boundary []git.ID
	// Events holds each path's events, newest first.
	Events map[string][]event

	once sync.Once
	// removed maps a base name to the files and folders that bore it and were removed.
	removed map[string][]string
	paths   []string // of Events, sorted
	// docRemovals holds the commits that removed a doc, and so may have renamed one.
	docRemovals map[git.ID]bool
}

// event is a git.Change. Age is the commit's place in the history, from 0 at the head.
type event struct {
	_            struct{} `cbor:",toarray"`
	Commit, Blob git.ID
	Before       []git.ID
	Age          int
}

func (r *Reader) readJournal(ctx context.Context, head git.ID, boundary []git.ID) (*journal, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	old := r.journal
	if old == nil {
		old, _ = store.Load[*journal](r.store, journalKey)
	}
	if old != nil && !slices.Equal(old.Boundary, boundary) {
		old = nil
	}
	if old == nil || old.Head != head {
		j, err := r.extend(ctx, old, head)
		if err != nil {
			return nil, err
		}
		j.Boundary, old = boundary, j
		if !r.aside {
			r.store.Put(journalKey, store.Encode(j))
		}
	}
	r.journal = old
	return old, nil
}

// extend makes the journal of head, reading only the commits that old lacks.
func (r *Reader) extend(ctx context.Context, old *journal, head git.ID) (*journal, error) {
	all, err := r.repository.Commits(ctx, head)
	if err != nil {
		return nil, err
	}
	ages := make(map[git.ID]int, len(all))
	for age, commit := range all {
		ages[commit] = age
	}
	j, unread := &journal{Head: head, Events: map[string][]event{}}, all
	if old != nil {
		if added, err := r.repository.Commits(git.Tentatively(ctx), head, old.Head); err == nil { // the old head may have been pruned
			unread = added
			for name, events := range old.Events {
				for _, e := range events {
					if age, reachable := ages[e.Commit]; reachable {
						e.Age = age
						j.Events[name] = append(j.Events[name], e)
					}
				}
			}
		}
	}
	const leastChunk = 500  // fewer commits do not repay the start of a git process
	const chunksPerCore = 4 // so that a slow chunk leaves no core idle for long
	chunks := slices.Collect(slices.Chunk(unread, max(leastChunk, len(unread)/(chunksPerCore*runtime.GOMAXPROCS(0)))))
	failures := make([]error, len(chunks))
	var mu sync.Mutex
	parallel.Each(ctx, len(chunks), func(i int) {
		failures[i] = r.repository.Changes(ctx, chunks[i], func(c git.Change) {
			if c.Blob == "" || format.IsDoc(c.Path) {
				mu.Lock()
				defer mu.Unlock()
				j.Events[c.Path] = append(j.Events[c.Path], event{Commit: c.Commit, Blob: c.Blob, Before: c.Before, Age: ages[c.Commit]})
			}
		})
	})
	for _, events := range j.Events {
		slices.SortFunc(events, func(a, b event) int { return cmp.Compare(a.Age, b.Age) })
	}
	return j, cmp.Or(ctx.Err(), cmp.Or(failures...))
}

// maker finds the newest event, no newer than age, that gave a path a blob, or
// that removed it if blob is empty.
func (j *journal) maker(name string, blob git.ID, age int) (event, bool) {
	for _, e := range j.Events[name] {
		if e.Age >= age && e.Blob == blob {
			return e, true
		}
	}
	return event{}, false
}

func (j *journal) index() *journal {
	j.once.Do(func() {
		j.removed = map[string][]string{}
		j.paths = slices.Sorted(maps.Keys(j.Events))
		seen := map[string]bool{".": true}
		j.docRemovals = map[git.ID]bool{}
		for _, name := range j.paths {
			for _, e := range j.Events[name] {
				if e.Blob == "" && format.IsDoc(name) {
					j.docRemovals[e.Commit] = true
				}
			}
			if _, removed := j.maker(name, "", 0); removed {
				for ; !seen[name]; name = path.Dir(name) {
					seen[name] = true
					j.removed[path.Base(name)] = append(j.removed[path.Base(name)], name)
				}
			}
		}
	})
	return j
}
