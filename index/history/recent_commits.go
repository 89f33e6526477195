package history

import (
	"fmt"
	"strings"

	"github.com/archls/archls/index/git"
)

// MaxRecentCommits is how far back RecentCommits looks.
const MaxRecentCommits = 1000

// recentCommits is an answer of RecentCommits, with the commit it was asked of.
type recentCommits struct {
	from    git.ID
	commits []git.Commit
}

// RecentCommits lists the last MaxRecentCommits commits up to one, or up to HEAD, without merges and with Paths.
// A shallow clone cannot tell what usually happens, so there it is an error.
func (h *History) RecentCommits(from git.ID) ([]git.Commit, error) {
	if err := h.usable(); err != nil {
		return nil, err
	}
	if from == "" {
		from = h.head
	}
	if last := h.recentCommits.Load(); last != nil && last.from == from {
		return last.commits, nil
	}
	commits, err := h.repository.Latest(h.ctx, from, "", MaxRecentCommits)
	if err != nil {
		return nil, err
	}
	if h.reachesBoundary(commits) {
		return nil, fmt.Errorf("this clone is shallow; run `git fetch --deepen %d`", MaxRecentCommits)
	}
	if commits, err = h.withPaths(commits); err != nil {
		return nil, err
	}
	if from == h.head {
		h.recentCommits.Store(&recentCommits{from, commits})
	}
	return commits, nil
}

// LastRecentCommits returns the last answer of RecentCommits for HEAD, if there was one. It never waits.
func (r *Reader) LastRecentCommits() []git.Commit {
	if last := r.recentCommits.Load(); last != nil {
		return last.commits
	}
	return nil
}

// WasBefore reports whether a file had some content just before a commit.
func (h *History) WasBefore(commit git.ID, file, content string) bool {
	parent := h.commit(commit).Parent
	if parent == "" {
		return false
	}
	entry, _ := h.Lookup(parent, file) // absent, it has no id
	return entry.ID == git.BlobID([]byte(content)) || entry.ID == git.BlobID([]byte(strings.ReplaceAll(content, "\r\n", "\n")))
}
