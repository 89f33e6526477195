package index

// Every write to the workspace goes through Workspace.write, which holds these:
//   - The file is still as the snapshot read it, so a save made meanwhile is never lost.
//   - It lies in the workspace and in no git directory, whatever links lead to it.
//   - archls can read the result.

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/safefile"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/state/review"
	"github.com/archls/archls/index/text"
)

var (
	errSavedMeanwhile = errors.New("it changed after archls read it, and is left as it is; run the command again")
	errInGit          = errors.New("it lies in git's own folder")
	errOutside        = errors.New("it lies outside the workspace")
)

// Edit makes edits to a file as a snapshot read it, and changes no other byte.
// To a file that the snapshot lacks, the edits give its whole text.
func (w *Workspace) Edit(read *Snapshot, name string, edits []text.Edit) error {
	return w.write(read, name, func(old []byte) ([]byte, error) { return text.Splice(old, edits) })
}

// Write gives a file that archls makes, such as a review, a new text. It keeps
// the encoding and the line ends that a checkout gave it.
func (w *Workspace) Write(read *Snapshot, name, content string) error {
	return w.write(read, name, func(old []byte) ([]byte, error) {
		was, _ := text.Decode(old) // what is no text has no line ends to keep
		return text.EncodeLike(old, strings.ReplaceAll(content, "\n", text.Newline(was)))
	})
}

func (w *Workspace) write(read *Snapshot, name string, change func(old []byte) ([]byte, error)) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("cannot write %s: %w", name, cause(err))
		}
	}()
	if err := w.checkPlace(name); err != nil {
		return err
	}
	old, err := w.readAsBefore(read, name)
	if err != nil {
		return err
	}
	raw, err := change(old)
	if err != nil {
		return err
	}
	if err := checkReadable(name, raw); err != nil {
		return fmt.Errorf("archls could not read the result, since %w", err)
	}
	if err := w.folder().MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	w.removeLeftovers(read)
	return safefile.Write(filepath.Join(w.real, name), raw, func() error {
		_, err := w.readAsBefore(read, name)
		return err
	})
}

// readAsBefore returns a file's bytes, if they are those that a snapshot read.
// A file that is absent, or was left out as unreadable, has none.
func (w *Workspace) readAsBefore(read *Snapshot, name string) ([]byte, error) {
	saved := read.disk.file(name)
	wasLeftOut := saved != nil && saved.ID == "" && saved.Problem != nil
	if wasLeftOut {
		return nil, nil
	}
	raw, err := w.folder().read(name)
	switch {
	case saved == nil && errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case saved != nil && read.disk.links[name]:
		return nil, errors.New("it is a symbolic link")
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case err != nil || saved == nil || saved.ID != git.BlobID(raw):
		return nil, errSavedMeanwhile
	}
	return raw, nil
}

func checkReadable(name string, raw []byte) error {
	content, err := source.Decode(raw)
	if err != nil {
		return err
	}
	f := &File{Path: name}
	f.parse(format.Possible(name), content, nil)
	return f.Problem
}

// checkPlace refuses a path that leads out of the workspace or into a git directory.
func (w *Workspace) checkPlace(name string) error {
	if !filepath.IsLocal(name) {
		return errOutside
	}
	if InGitFolder(name) {
		return errInGit
	}
	existing := filepath.Dir(filepath.Join(w.real, name))
	resolved, err := filepath.EvalSymlinks(existing)
	for errors.Is(err, fs.ErrNotExist) {
		existing = filepath.Dir(existing)
		resolved, err = filepath.EvalSymlinks(existing)
	}
	if err != nil {
		return err
	}
	folder, err := filepath.Rel(w.real, resolved)
	if err != nil || !filepath.IsLocal(folder) {
		return errOutside
	}
	for ; folder != "."; folder = filepath.Dir(folder) {
		if InGitFolder(filepath.Base(folder)) || isGitDirectory(filepath.Join(w.real, folder)) {
			return errInGit
		}
	}
	return nil
}

// InGitFolder reports whether a path has a part that some file system takes for ".git".
func InGitFolder(name string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToLower(name), "/"), func(part string) bool {
		return strings.TrimRight(part, ". ") == ".git" || part == "git~1"
	})
}

// isGitDirectory knows a git directory of another name by what git itself looks for.
func isGitDirectory(folder string) bool {
	return !slices.ContainsFunc([]string{"HEAD", "objects", "refs"}, func(part string) bool {
		_, err := os.Lstat(filepath.Join(folder, part))
		return err != nil
	})
}

// removeLeftovers removes the temporary files of earlier runs that were killed.
func (w *Workspace) removeLeftovers(read *Snapshot) {
	w.swept.Do(func() {
		for _, name := range read.disk.paths {
			if safefile.IsLeftover(name) {
				_ = w.folder().Remove(name) // it does no harm where it is
			}
		}
	})
}

// RecordReview writes a doc's review, and then removes the one that it replaces, if any.
func (w *Workspace) RecordReview(read *Snapshot, doc, content, replaces string) error {
	if err := w.Write(read, review.PathOf(doc), content); err != nil {
		return err
	}
	if _, err := w.folder().Lstat(review.AttributesPath); err != nil {
		if err := w.Write(read, review.AttributesPath, review.Attributes); err != nil && !errors.Is(err, errSavedMeanwhile) {
			return err
		}
	}
	if replaces == "" {
		return nil
	}
	return w.folder().Remove(replaces)
}
