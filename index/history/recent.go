package history

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/store"
)

// RecentDays is how far back Recent looks.
const RecentDays = 90

// recent is an answer of Recent or RecentCommits, with what it was asked.
type recent struct {
	question string
	commits  []git.Commit
	err      error
}

// usable says why there is no history to look at, if there is none.
func (h *History) usable() error {
	switch {
	case h.repository == nil:
		return h.absent
	case h.Failure() != nil:
		return h.Failure()
	case h.head == "":
		return errors.New("the repository has no commit yet")
	}
	return nil
}

// IsIncomplete reports whether the repository has commits whose files archls cannot list, as a shallow clone has.
func (h *History) IsIncomplete() bool {
	if h.repository == nil || h.head == "" {
		return false
	}
	_, err := h.journal()
	return err != nil || len(h.boundary) > 0
}

func tooShallow(days int) error {
	return fmt.Errorf("this shallow clone does not reach back %d days; run `git fetch --unshallow`", days)
}

// Resolve returns the commit that a ref names. The error says what to fetch.
func (h *History) Resolve(ref string) (git.Commit, error) {
	if h.repository == nil {
		return git.Commit{}, fmt.Errorf("cannot read %q: %w", ref, h.absent)
	}
	ctx := h.ctx
	if ref != "HEAD" { // git rejects some that a user may type, such as @{upstream}
		ctx = git.Tentatively(ctx)
	}
	switch id, err := h.repository.Resolve(ctx, ref); {
	case err != nil:
		return git.Commit{}, err
	case id != "":
		return h.commit(id), h.Failure()
	case len(h.boundary) > 0:
		return git.Commit{}, fmt.Errorf("%q names no commit in this shallow clone; run `git fetch --unshallow`, and fetch its branch if that is another", ref)
	}
	return git.Commit{}, fmt.Errorf("%q names no commit in this clone; check the name, or bring it in with `git fetch`", ref)
}

// DaysAgo returns the last first-parent commit made that many days before now, or earlier.
func (h *History) DaysAgo(now time.Time, days int) (git.Commit, error) {
	if err := h.usable(); err != nil {
		return git.Commit{}, err
	}
	switch id, err := h.repository.LastBefore(h.ctx, h.head, now.AddDate(0, 0, -days)); {
	case err != nil:
		return git.Commit{}, err
	case id != "":
		return h.commit(id), nil
	case len(h.boundary) > 0:
		return git.Commit{}, tooShallow(days)
	}
	return git.Commit{}, fmt.Errorf("the history is less than %d days old; name a commit with --since", days)
}

// Recent lists the commits written in the last RecentDays, without merges and with Paths. It asks
// git once a day for each head, and for a commit's files only once.
func (h *History) Recent(now time.Time) ([]git.Commit, error) {
	mailmap := h.present.Text(".mailmap")
	question := fmt.Sprint(h.head, h.boundary, now.Format(time.DateOnly), mailmap)
	r := h.recent.Load()
	if r == nil || r.question != question {
		r = &recent{question: question}
		r.commits, r.err = h.readRecent(now.AddDate(0, 0, -RecentDays))
		if h.ctx.Err() == nil {
			h.recent.Store(r)
		}
	}
	return r.commits, r.err
}

// LastRecent returns the last answer of Recent, if there was one. It never waits.
func (r *Reader) LastRecent() (commits []git.Commit, known bool) {
	if last := r.recent.Load(); last != nil && last.err == nil {
		return last.commits, true
	}
	return nil, false
}

func (h *History) readRecent(since time.Time) ([]git.Commit, error) {
	if err := h.usable(); err != nil {
		return nil, err
	}
	logged, err := h.repository.Since(h.ctx, h.head, since)
	if err != nil {
		return nil, err
	}
	if h.reachesBoundary(logged) {
		return nil, tooShallow(RecentDays)
	}
	return h.withPaths(slices.DeleteFunc(logged, func(c git.Commit) bool { return c.Merge || c.Time.Before(since) }))
}

// reachesBoundary reports whether a shallow clone cuts a list of commits short.
func (h *History) reachesBoundary(commits []git.Commit) bool {
	return slices.ContainsFunc(commits, func(c git.Commit) bool { return slices.Contains(h.boundary, c.ID) })
}

// withPaths fills in the files that each commit changed. It asks git once for each.
func (h *History) withPaths(commits []git.Commit) ([]git.Commit, error) {
	key := func(id git.ID) string { return "touched" + string(id) }
	unread := map[string]*git.Commit{}
	for i, c := range commits {
		unread[key(c.ID)] = &commits[i]
	}
	h.store.GetAll(slices.Collect(maps.Keys(unread)), func(key string, encoded []byte) {
		if known, ok := store.Decode[[]string](encoded); ok {
			unread[key].Paths = known
			delete(unread, key)
		}
	})
	if len(unread) == 0 {
		return commits, nil
	}
	var ids []git.ID
	for _, c := range commits {
		if unread[key(c.ID)] != nil {
			ids = append(ids, c.ID)
		}
	}
	if err := h.repository.Changes(h.ctx, ids, func(change git.Change) {
		c := unread[key(change.Commit)]
		c.Paths = append(c.Paths, change.Path)
	}); err != nil {
		return nil, err
	}
	for key, c := range unread {
		h.store.Put(key, store.Encode(c.Paths))
	}
	return commits, nil
}
