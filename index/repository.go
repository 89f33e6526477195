package index

import (
	"context"
	"errors"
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
	// fetched is what git.Fetched said then.
	fetched string
}

var errNotScanned = errors.New("the workspace is still being indexed")

func (w *Workspace) newRepository(found *git.Repository, absent error, marks string) *repository {
	r := &repository{git: found, history: history.NewReader(found, absent, w.builder.sources), marks: marks}
	r.origin = func() git.Origin { return git.Origin{} }
	if found != nil {
		r.fetched = found.Fetched()
		r.origin = sync.OnceValue(func() git.Origin { return found.Origin(context.Background()) })
	}
	return r
}

func (r *repository) failure() error { return r.history.Failure() }

// isCurrent reports whether opening the repository again would tell nothing new.
func (r *repository) isCurrent(marks string) bool {
	return r.marks == marks && r.failure() == nil && (r.git == nil || r.git.Fetched() == r.fetched)
}

// unopened is the marks of a repository that git was not yet asked about. No folder has them.
const unopened = "unopened"

// followRepository returns the repository as it is now: one can be made, removed or
// given a remote at any time. One on which git has failed is opened anew, so that
// nothing kept in memory outlives the failure. Only a scan calls it.
func (w *Workspace) followRepository(ctx context.Context) (*repository, error) {
	old, marks := w.repository.Load(), gitMarks(w.real)
	if old.isCurrent(marks) {
		return old, nil
	}
	found, absent := git.Open(ctx, w.real)
	if found == nil && ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if found == nil && old.git == nil && old.marks == marks && absent.Error() == old.failure().Error() {
		return old, nil // git still refuses, which changes nothing
	}
	r := w.newRepository(found, absent, marks)
	w.repository.Store(r)
	if old.git != nil {
		old.git.Retire()
	}
	return r, nil
}

func (r *repository) close() {
	if r.git != nil {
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
		for _, part := range []string{".", "config", "HEAD", "objects", "refs", "refs/remotes/origin/HEAD"} {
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

// Scratch makes a throwaway clone of the repository, which the caller removes.
func (w *Workspace) Scratch(ctx context.Context) (*git.Scratch, error) {
	if r := w.repository.Load(); r.git != nil {
		return r.git.Scratch(ctx)
	}
	return nil, errors.New("there is no repository to clone")
}
