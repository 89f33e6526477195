package history

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"

	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/input/patch"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/store"
)

// Head returns the commit that this history looks back from. It is an error unless the history is whole,
// since a shallow clone lays all that is old on the commit at which it is cut.
func (h *History) Head() (git.Commit, error) {
	if err := h.usable(); err != nil {
		return git.Commit{}, err
	} else if len(h.boundary) > 0 {
		return git.Commit{}, errors.New("this clone is shallow, so it cannot tell who wrote a line; run `git fetch --unshallow`")
	}
	return h.commit(h.head), nil
}

var ignoredLine = regexp.MustCompile(`(?m)^[ \t]*([0-9a-f]{40,64})\b`)

// IgnoredCommits lists those that .git-blame-ignore-revs names, in the workspace or at the top of the repository.
func (h *History) IgnoredCommits() []git.ID {
	const file = ".git-blame-ignore-revs"
	committed, _ := h.repository.Read("HEAD:" + file) // most have none
	var ids []git.ID
	for _, match := range ignoredLine.FindAllStringSubmatch(h.present.Text(file)+"\n"+string(committed), -1) {
		if id := git.ID(match[1]); !slices.Contains(ids, id) && h.commit(id).Tree != "" {
			ids = append(ids, id)
		}
	}
	return ids
}

// remember keeps git's answer to a question about commits, which never changes.
func remember[T any](h *History, question string, ask func() (T, error)) (T, error) {
	answer, err := store.Remember(h.store, "asked"+string(git.BlobID([]byte(question))), ask)
	if errors.Is(err, git.ErrMissing) {
		err = fmt.Errorf("%w; if this is a partial clone, run `git fetch --refetch --no-filter`", err)
	}
	return answer, err
}

// Blame finds where some lines of a file in a commit were written. The lines are sorted.
func (h *History) Blame(commit git.ID, file string, lines []int, ignored []git.ID) (map[int]git.Blamed, error) {
	const bridged = 4 // lines this near share a range, which keeps the command line short
	var ranges []git.Range
	for _, line := range lines {
		if last := len(ranges) - 1; last >= 0 && line <= ranges[last].Last+bridged {
			ranges[last].Last = line
		} else {
			ranges = append(ranges, git.Range{First: line, Last: line})
		}
	}
	spaceMatters := source.TraitsOf(file).IndentationMatters || slices.Contains([]string{".yaml", ".yml"}, path.Ext(file))
	return remember(h, fmt.Sprint("blame", commit, file, ranges, ignored), func() (map[int]git.Blamed, error) {
		return h.repository.Blame(git.Tentatively(h.ctx), commit, file, ranges, ignored, spaceMatters)
	})
}

// LineLog lists at most limit commits that changed some lines of a file, newest first.
func (h *History) LineLog(commit git.ID, file string, lines git.Range, limit int) ([]git.ID, error) {
	return remember(h, fmt.Sprint("lines", commit, file, lines, limit), func() ([]git.ID, error) {
		return h.repository.LineLog(git.Tentatively(h.ctx), commit, file, lines, limit)
	})
}

// FileLog lists at most limit commits that changed a file, newest first, without merges.
func (h *History) FileLog(commit git.ID, file string, limit int) ([]git.ID, error) {
	return remember(h, fmt.Sprint("file", commit, file, ":", limit), func() ([]git.ID, error) {
		return h.repository.FileLog(h.ctx, commit, file, limit)
	})
}

// Messages reads some commits, in the order given.
func (h *History) Messages(commits []git.ID) ([]git.Commit, error) {
	return h.repository.Messages(h.ctx, commits)
}

// WithPaths is Messages with the files that each commit changed.
func (h *History) WithPaths(ids []git.ID) ([]git.Commit, error) {
	commits, err := h.Messages(ids)
	if err != nil {
		return nil, err
	}
	return h.withPaths(commits)
}

// Patch returns what a commit did to some files, or with none, to all.
func (h *History) Patch(commit git.ID, files []string) ([]*patch.File, error) {
	return remember(h, fmt.Sprintf("patch%s%q", commit, files), func() ([]*patch.File, error) {
		written, err := h.repository.Patch(h.ctx, commit, files)
		if err != nil {
			return nil, err
		}
		changed, err := patch.Parse(written)
		if err != nil {
			return nil, err
		}
		for _, f := range changed {
			if !f.Opaque {
				continue
			}
			before, oldErr := h.TextAt(h.commit(commit).Parent, f.OldPath)
			after, newErr := h.TextAt(commit, f.Path)
			if oldErr == nil && newErr == nil {
				f.Compare(before, after)
			}
		}
		return changed, h.ctx.Err()
	})
}

// TextAt returns a file's text in a commit. The empty name, of a side of a change that has no file, has the empty text.
func (h *History) TextAt(commit git.ID, name string) (string, error) {
	if name == "" {
		return "", nil
	}
	entry, err := h.Lookup(commit, name)
	if err != nil {
		return "", err
	}
	if !entry.Regular {
		return "", fs.ErrNotExist
	}
	return h.Text(entry.ID)
}

// Releases returns for each commit the tags that hold it, oldest first.
func (h *History) Releases(commits []git.ID) ([][]string, error) {
	tags, err := h.repository.Tags(h.ctx)
	if err != nil || len(tags) == 0 || len(commits) == 0 {
		return make([][]string, len(commits)), err
	}
	return remember(h, fmt.Sprint("releases", tags, commits), func() ([][]string, error) { return h.repository.Holding(h.ctx, tags, commits) })
}
