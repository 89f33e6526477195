package history

// The horizon parts what is recent from what is old. It is counted from the date of HEAD,
// not from today, so that a commit gets the same findings whenever it is checked.

import "github.com/archls/archls/index/git"

// horizon is the answer for one head.
type horizon struct {
	head   git.ID
	commit git.Commit
}

// Horizon returns the last first-parent commit that is RecentDays older than HEAD, or "" if history is not that long.
func (h *History) Horizon() git.ID { return h.horizonCommit().ID }

// IsOld reports whether a commit was written no later than the Horizon.
func (h *History) IsOld(id git.ID) bool {
	limit := h.horizonCommit()
	return id != "" && limit.ID != "" && !h.commit(id).Time.After(limit.Time)
}

func (h *History) horizonCommit() git.Commit {
	if h.usable() != nil {
		return git.Commit{}
	}
	h.horizonMu.Lock()
	defer h.horizonMu.Unlock()
	if h.horizon.head == h.head {
		return h.horizon.commit
	}
	commit, _ := h.DaysAgo(h.commit(h.head).Time, RecentDays) // without one, nothing is old
	isSettled := commit.ID != "" || (len(h.boundary) == 0 && h.ctx.Err() == nil && h.Failure() == nil)
	if isSettled {
		h.horizon = horizon{h.head, commit}
	}
	return commit
}
