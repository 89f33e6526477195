package index

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/history"
)

// repository is the git repository around a workspace, or the lack of one. It is immutable.
type repository struct {
	// git is nil if there is none; history then knows why.
	git     *git.Repository
	history *history.Reader
	origin  func() git.Origin
	// marks is what gitMarks said before it was opened.
	marks string
}

// followRepository returns the repository as it is now: one can be made, removed or
// given a remote at any time. Only Open and a scan call it.
func (w *Workspace) followRepository() *repository {
	old, marks := w.repository.Load(), gitMarks(w.real)
	if old != nil && old.marks == marks {
		return old
	}
	found, absent := git.Open(w.real)
	r := &repository{git: found, history: history.NewReader(found, absent, w.sources), marks: marks}
	r.origin = sync.OnceValue(func() git.Origin {
		if found == nil {
			return git.Origin{}
		}
		return found.Origin(context.Background())
	})
	w.repository.Store(r)
	old.close()
	return r
}

func (r *repository) close() {
	if r != nil && r.git != nil {
		r.git.Close()
	}
}

// gitMarks describes each .git at or above a folder, so that git need only be asked
// again when the description changes. It covers all that git wants of a repository,
// since a scan may come in the middle of `git init`.
func gitMarks(folder string) string {
	var marks strings.Builder
	for below := ""; folder != below; below, folder = folder, filepath.Dir(folder) {
		dotGit := filepath.Join(folder, ".git")
		if _, err := os.Lstat(dotGit); err != nil {
			continue
		}
		for _, part := range []string{".", "config", "HEAD", "objects", "refs"} {
			name := filepath.Join(dotGit, part)
			if info, err := os.Stat(name); err == nil {
				fmt.Fprintln(&marks, name)
				if info.Mode().IsRegular() && part != "HEAD" { // HEAD changes with each checkout
					fmt.Fprintln(&marks, info.Size(), info.ModTime().UnixNano())
				}
			}
		}
	}
	return marks.String()
}
