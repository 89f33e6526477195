package history

import (
	"fmt"
	"slices"
	"strings"

	"github.com/archls/archls/index/git"
)

// MaxRecentCommits is how far back RecentCommits looks.
const MaxRecentCommits = 1000

// RecentCommit is a commit with the files of the workspace that it changed.
type RecentCommit struct {
	git.Message
	Paths []string
}

// recentCommits is an answer of RecentCommits, with the commit it was asked of.
type recentCommits struct {
	from    git.ID
	commits []RecentCommit
}

// RecentCommits lists the last MaxRecentCommits commits up to one, or up to HEAD, without merges.
// A shallow clone cannot tell what usually happens, so there it is an error.
func (h *History) RecentCommits(from git.ID) ([]RecentCommit, error) {
	if err := h.usable(); err != nil {
		return nil, err
	}
	if from == "" {
		from = h.head
	}
	if last := h.recentCommits.Load(); last != nil && last.from == from {
		return last.commits, nil
	}
	messages, err := h.repository.Latest(h.ctx, from, "", MaxRecentCommits)
	if err != nil {
		return nil, err
	}
	ids, commits := make([]git.ID, len(messages)), make([]RecentCommit, len(messages))
	for i, message := range messages {
		ids[i] = message.ID
		if slices.Contains(h.boundary, message.ID) {
			return nil, fmt.Errorf("this clone is shallow; run `git fetch --deepen %d`", MaxRecentCommits)
		}
	}
	paths, err := h.touched(ids)
	if err != nil {
		return nil, err
	}
	for i, message := range messages {
		message.Body = ""
		commits[i] = RecentCommit{message, paths[i]}
	}
	if from == h.head {
		h.recentCommits.Store(&recentCommits{from, commits})
	}
	return commits, nil
}

// LastRecentCommits returns the last answer of RecentCommits for HEAD, if there was one. It never waits.
func (r *Reader) LastRecentCommits() []RecentCommit {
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
