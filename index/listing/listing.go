// Package listing decides which files make up a workspace: those that git does
// not ignore, less vendored folders and what the model excludes.
package listing

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/state/review"
)

const maxFiles = 500_000

// ErrTooMany is the limit on a workspace.
var ErrTooMany = errors.New("the workspace has more than 500,000 files; open a smaller folder, or list folders under `exclude` in archls.yml")

// List returns the workspace's files, sorted. Some may have been deleted since
// git last saw them. repository may be nil.
func List(ctx context.Context, root string, repository *git.Repository, filter *Filter) ([]git.Listed, error) {
	var files []git.Listed
	if repository != nil {
		files, _ = repository.List(ctx) // if git fails, or ignores the whole workspace, it is walked
	}
	files = slices.DeleteFunc(files, func(f git.Listed) bool { return filter.Excluded(f.Path) })
	found := func(file string, entry fs.DirEntry) error {
		if !entry.IsDir() {
			files = append(files, git.Listed{Path: file})
		}
		if len(files) > maxFiles {
			return ErrTooMany
		}
		return ctx.Err()
	}
	if len(files) == 0 {
		if err := Walk(root, ".", filter.Ignored, found); err != nil {
			return nil, err
		}
	}
	// A model, reviews and a baseline count even if their owner keeps them out of git.
	files = append(files, git.Listed{Path: model.RootFile})
	if err := Walk(root, path.Dir(review.Folder), func(string, bool) bool { return false }, found); err != nil {
		return nil, err
	}
	if len(files) > maxFiles {
		return nil, ErrTooMany
	}
	slices.SortStableFunc(files, func(a, b git.Listed) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(files, func(a, b git.Listed) bool { return a.Path == b.Path }), ctx.Err()
}

// Walk visits what lies below a folder and is not skipped. It follows no symbolic link
// below the folder, never leaves root, which has no link in it, and passes over folders that it cannot read.
func Walk(root, folder string, skip func(path string, folder bool) bool, visit func(path string, entry fs.DirEntry) error) error {
	if leadsOut(root, folder) {
		return nil
	}
	return walk(root, folder, skip, visit)
}

// leadsOut reports whether a folder is reached through a link that leaves the root.
func leadsOut(root, folder string) bool {
	target, err := filepath.EvalSymlinks(filepath.Join(root, folder))
	if err != nil {
		return false // there is nothing to read
	}
	inside, err := filepath.Rel(root, target)
	return err != nil || !filepath.IsLocal(inside)
}

func walk(root, folder string, skip func(path string, folder bool) bool, visit func(path string, entry fs.DirEntry) error) error {
	entries, _ := os.ReadDir(filepath.Join(root, folder))
	if folder != "." && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == "pyvenv.cfg" }) {
		return nil
	}
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		if entry.Name() == ".git" || skip(name, entry.IsDir()) {
			continue
		}
		if err := visit(name, entry); err != nil {
			return err
		}
		if entry.IsDir() {
			if err := walk(root, name, skip, visit); err != nil {
				return err
			}
		}
	}
	return nil
}
