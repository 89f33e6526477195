package index

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/archls/archls/index/review"
	"github.com/archls/archls/index/text"
)

// Write replaces a file atomically, in the encoding it had, or makes it.
func (w *Workspace) Write(name, content string) error {
	old, _ := w.read(name) // absent, it has no encoding to keep
	raw, err := text.EncodeLike(old, content)
	if err == nil {
		err = w.folder.MkdirAll(path.Dir(name), 0o777)
	}
	if err == nil {
		err = replaceFile(filepath.Join(w.real, name), raw)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", name, cause(err))
	}
	return nil
}

// RecordReview writes a doc's review, and then removes the one that it replaces, if any.
func (w *Workspace) RecordReview(doc, content, replaces string) error {
	if err := w.ignoreLeftovers(); err != nil {
		return fmt.Errorf("cannot write %s: %w", review.IgnorePath, cause(err))
	}
	w.removeLeftovers(review.PathOf(doc))
	if _, err := w.folder.Lstat(review.AttributesPath); err != nil {
		if err := w.Write(review.AttributesPath, review.Attributes); err != nil {
			return err
		}
	}
	if err := w.Write(review.PathOf(doc), content); err != nil || replaces == "" {
		return err
	}
	return w.folder.Remove(replaces)
}

// ignoreLeftovers keeps the temporary file of a killed review out of git. It writes in
// place, as nothing would yet ignore a temporary file of its own.
func (w *Workspace) ignoreLeftovers() error {
	if info, err := w.folder.Lstat(review.IgnorePath); err == nil && info.Size() > 0 {
		return nil
	}
	if err := w.folder.MkdirAll(review.Folder, 0o777); err != nil {
		return err
	}
	err := w.folder.WriteFile(review.IgnorePath, []byte(review.Ignore), 0o644)
	if err != nil {
		_ = w.folder.Remove(review.IgnorePath) // it may never have been made
	}
	return err
}

// removeLeftovers removes what killed writes of a file left: its name with a number
// added. A recent one may be another process's, still in use.
func (w *Workspace) removeLeftovers(name string) {
	paths := w.currentDisk().paths
	first, _ := slices.BinarySearch(paths, name+"0")
	for _, other := range paths[first:] {
		number, found := strings.CutPrefix(other, name)
		if !found {
			return
		}
		if info, err := w.folder.Lstat(other); err == nil && strings.Trim(number, "0123456789") == "" && time.Since(info.ModTime()) > time.Minute {
			_ = w.folder.Remove(other) // it does no harm where it is
		}
	}
}
