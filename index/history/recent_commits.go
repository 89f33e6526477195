package history

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/archls/archls/index/git"
)

// MaxRecentCommits is how far back RecentCommits looks.
const MaxRecentCommits = 1000

// RecentCommits lists the last MaxRecentCommits commits up to one, or up to HEAD, without merges and with Paths.
// A shallow clone cannot tell what usually happens, so there it is an error.
func (h *History) RecentCommits(from git.ID) ([]git.Commit, error) {
	if err := h.usable(); err != nil {
		return nil, err
	}
	from = cmp.Or(from, h.head)
	if last := h.recentCommits.Load(); last != nil && last.question == string(from) {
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
		h.recentCommits.Store(&recent{question: string(from), commits: commits})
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
	parent := h.Parent(commit)
	if parent == "" {
		return false
	}
	entry := h.versionAfter(parent, file) // absent, it has no id
	return entry.ID == git.BlobID([]byte(content)) || entry.ID == git.BlobID([]byte(strings.ReplaceAll(content, "\r\n", "\n")))
}
