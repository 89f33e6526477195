// Package history tells what a workspace looked like in the past: when each line
// of a doc was written, which paths are gone and where they went, and what old
// versions of the code declared. Answers about a commit never change, so they are
// cached. Where git cannot answer, the result is "unknown", never "unchanged", and
// is not cached. Once git has failed, all history is unknown; see History.Failure.
package history

import (
	"context"
	"errors"
	"iter"
	"path"
	"sync"
	"sync/atomic"

	"github.com/archls/archls/index/class"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/store"
)

// Reader holds what look-ups share across snapshots.
type Reader struct {
	repository *git.Repository
	absent     error
	sources    *source.Reader
	store      *store.Store

	mu      sync.Mutex
	journal *journal
	// aside keeps the journal out of the cache, which holds that of HEAD.
	aside         bool
	recent        atomic.Pointer[recent]
	recentCommits atomic.Pointer[recent]

	lastChanged  atomic.Pointer[changedPaths]
	lastLiterals atomic.Pointer[commitLiterals]
	lineSets     lineSets

	logMu sync.Mutex
	log   *Log

	horizonMu sync.Mutex
	horizon   horizon
}

// Aside returns a reader for looking back from another commit than HEAD.
func (r *Reader) Aside() *Reader {
	r.mu.Lock()
	defer r.mu.Unlock()
	return &Reader{repository: r.repository, absent: r.absent, sources: r.sources, store: r.store, journal: r.journal, aside: true}
}

// NewReader reads a repository. If that is nil, absent says why.
func NewReader(repository *git.Repository, absent error, sources *source.Reader) *Reader {
	return &Reader{repository: repository, absent: absent, sources: sources, store: sources.Store}
}

// Failure returns the git.Failure that the repository has met so far, or nil. It
// holds for what was worked out before too, since a look-up may have dropped it.
func (r *Reader) Failure() error {
	if r.repository != nil {
		return r.repository.Failure()
	}
	if git.IsFailure(r.absent) {
		return r.absent
	}
	return nil
}

// Present is the state that history is compared with.
type Present interface {
	Paths() []string
	IsFile(path string) bool
	Named(base string) []string
	Content(path string) (git.ID, *lang.Facts)
	// Text is empty where Read fails, as it does for source that has changed since.
	Text(path string) string
	Read(path string) (string, error)
	Tracked(path string) bool
	Ignored(path string) bool
	Classes() class.Rules
}

// History looks back from one state of the workspace. It is safe for concurrent use.
type History struct {
	*Reader
	ctx              context.Context
	head             git.ID
	boundary         []git.ID
	present          Present
	journal          func() (*journal, error)
	changedPaths     func() *changedPaths
	uncommitted      func() *moves
	uncommittedTwins func() map[git.ID]bool
	pathLiterals     func() (map[string]bool, error)
}

// At looks back from head, which is empty before the first commit.
func (r *Reader) At(ctx context.Context, head git.ID, boundary []git.ID, present Present) *History {
	h := &History{Reader: r, ctx: ctx, head: head, boundary: boundary, present: present}
	read := sync.OnceValues(func() (*journal, error) { return r.readJournal(ctx, head, boundary) })
	h.journal = func() (*journal, error) {
		if err := h.usable(); err != nil {
			return nil, err
		}
		return read()
	}
	h.changedPaths = sync.OnceValue(h.findChangedPaths)
	h.uncommitted = sync.OnceValue(h.newMoves)
	h.uncommittedTwins = sync.OnceValue(h.findUncommittedTwins)
	h.pathLiterals = sync.OnceValues(h.findPathLiterals)
	return h
}

// commit reads a commit's author and subject. If it cannot, only the ID is set.
func (h *History) commit(id git.ID) git.Commit {
	commit, _ := h.repository.Commit(id)
	commit.ID = id
	return commit
}

// Classes returns today's rules, by which the files of the past are classified too.
func (h *History) Classes() class.Rules { return h.present.Classes() }

// Lookup finds a path in a commit. An absent one has no ID.
func (h *History) Lookup(commit git.ID, name string) (git.Entry, error) {
	return h.repository.Lookup(commit, name)
}

// Files lists the files at or below a path in a commit, without vendored folders.
func (h *History) Files(commit git.ID, below string) ([]source.Version, error) {
	top, err := h.Lookup(commit, below)
	if err != nil {
		return nil, err
	}
	var files []source.Version
	classes := h.Classes()
	var visit func(name string, entry git.Entry) error
	visit = func(name string, entry git.Entry) error {
		if classes.LeavesOut(name, entry.Folder) {
			return nil
		}
		if entry.Regular {
			files = append(files, source.Version{Path: name, ID: entry.ID})
		}
		if !entry.Folder {
			return nil
		}
		entries, err := h.repository.Tree(entry.ID)
		for i := 0; i < len(entries) && err == nil; i++ {
			err = visit(join(name, entries[i].Name), entries[i])
		}
		return errors.Join(err, h.ctx.Err())
	}
	err = visit(below, top)
	return files, err
}

func join(folder, name string) string {
	if folder == "." {
		return name
	}
	return folder + "/" + name
}

// Text returns a blob's text.
func (h *History) Text(blob git.ID) (string, error) {
	if err := h.ctx.Err(); err != nil {
		return "", err
	}
	raw, err := h.repository.Read(blob)
	if err != nil {
		return "", err
	}
	return source.Decode(raw)
}

// maxVersions bounds how far back a file's versions are read, since each may need a parse.
const maxVersions = 200

// Texts yields the committed versions of a file, newest first.
func (h *History) Texts(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if h.repository == nil || h.head == "" {
			return
		}
		commits, _ := h.repository.FileLog(h.ctx, h.head, file, maxVersions) // none, if git fails
		for _, commit := range commits {
			if content, err := h.TextAt(commit, file); err == nil && !yield(content) {
				return
			}
		}
	}
}

// Facts returns the facts of an old version.
func (h *History) Facts(v source.Version) (*lang.Facts, error) {
	if id, facts := h.present.Content(v.Path); id == v.ID && facts != nil {
		return facts, nil
	}
	return h.sources.Facts(v, func() (string, error) { return h.Text(v.ID) })
}

// Outline returns the fingerprints of an old version.
func (h *History) Outline(v source.Version) (*lang.Outline, error) {
	return h.sources.Outline(v, func() (string, error) { return h.Text(v.ID) })
}

// ChangedBy finds the commit that gave a symbol the signature it has now, or that
// removed it if signature is empty, and the file as it was before. An uncommitted
// change has no commit; one that history does not hold has neither.
func (h *History) ChangedBy(file, symbol string, signature lang.Hash) (by git.Commit, before source.Version) {
	if _, err := h.journal(); err != nil || source.LanguageOf(file) == nil {
		return git.Commit{}, source.Version{}
	}
	commits, _ := h.repository.FileLog(h.ctx, h.head, file, maxVersions) // none, if git fails
	for i, commit := range commits {
		var then lang.Signature
		entry, err := h.Lookup(commit, file)
		before = source.Version{Path: file, ID: entry.ID}
		if entry.Regular {
			var outline *lang.Outline
			if outline, err = h.Outline(before); err == nil {
				then, _ = outline.Signature(symbol)
			}
		}
		switch {
		case err != nil:
			return git.Commit{}, source.Version{}
		case then.SignatureHash != signature && i == 0:
			return git.Commit{}, before
		case then.SignatureHash != signature:
			return h.commit(commits[i-1]), before
		case i == len(commits)-1 && len(commits) < maxVersions && len(h.boundary) == 0 && signature != "":
			return h.commit(commit), source.Version{}
		}
	}
	return git.Commit{}, source.Version{}
}

func sameName(a, b string) bool { return path.Base(a) == path.Base(b) }
