package history

import (
	"fmt"
	"slices"
	"strings"

	"github.com/archls/archls/index/git"
)

// HabitCommits is how far back Habits looks.
const HabitCommits = 1000

// Habit is a commit with the files of the workspace that it changed.
type Habit struct {
	git.Message
	Paths []string
}

// habits is an answer of Habits, with the commit it was asked of.
type habits struct {
	from    git.ID
	commits []Habit
}

// Habits lists the last HabitCommits commits up to one, or up to HEAD, without merges.
// A shallow clone cannot tell what usually happens, so there it is an error.
func (h *History) Habits(from git.ID) ([]Habit, error) {
	if err := h.usable(); err != nil {
		return nil, err
	}
	if from == "" {
		from = h.head
	}
	if last := h.habits.Load(); last != nil && last.from == from {
		return last.commits, nil
	}
	messages, err := h.repository.Latest(h.ctx, from, "", HabitCommits)
	if err != nil {
		return nil, err
	}
	ids, commits := make([]git.ID, len(messages)), make([]Habit, len(messages))
	for i, message := range messages {
		if ids[i] = message.ID; slices.Contains(h.boundary, message.ID) {
			return nil, fmt.Errorf("this clone is shallow; run `git fetch --deepen %d`", HabitCommits)
		}
	}
	paths, err := h.touched(ids)
	if err != nil {
		return nil, err
	}
	for i, message := range messages {
		message.Body = ""
		commits[i] = Habit{message, paths[i]}
	}
	if from == h.head {
		h.habits.Store(&habits{from, commits})
	}
	return commits, nil
}

// LastHabits returns the last answer of Habits for HEAD, if there was one. It never waits.
func (r *Reader) LastHabits() []Habit {
	if last := r.habits.Load(); last != nil {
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
