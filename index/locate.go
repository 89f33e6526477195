package index

// This file turns the absolute paths of editors and shells into paths of the workspace.

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Relative turns an absolute path into one of the workspace, if it lies within. A link at its end is not followed.
func (w *Workspace) Relative(absolute string) (string, bool) {
	for _, root := range []string{w.Root, w.real} {
		if name, inside := below(root, absolute); inside {
			return name, true
		}
	}
	if !filepath.IsAbs(absolute) {
		return ".", false
	}
	return below(w.real, filepath.Join(followLinks(filepath.Dir(absolute)), filepath.Base(absolute)))
}

// Locate returns the path under which the workspace reads a file: with its links
// followed, and with the accents and the letter case that it is listed with.
func (w *Workspace) Locate(absolute string) (string, bool) {
	if !filepath.IsAbs(absolute) {
		return ".", false
	}
	name, inside := below(w.real, followLinks(absolute))
	if !inside {
		return name, false
	}
	d := w.currentDisk()
	if spelling, found := d.Spelling(name); found || d.Ignored(name) {
		return spelling, true
	}
	info, err := os.Lstat(filepath.Join(w.real, name))
	if err != nil {
		return name, true
	}
	isSame := func(listed string) bool {
		if !strings.EqualFold(listed, name) {
			return false
		}
		other, err := os.Lstat(filepath.Join(w.real, listed))
		return err == nil && os.SameFile(info, other)
	}
	if v := slices.IndexFunc(d.paths, isSame); v >= 0 {
		return d.paths[v], true
	}
	return name, true
}

func below(root, absolute string) (string, bool) {
	if name, err := filepath.Rel(root, absolute); err == nil && filepath.IsLocal(name) {
		return filepath.ToSlash(name), true
	}
	return ".", false
}

// followLinks follows the links in as much of a path as exists.
func followLinks(absolute string) string {
	if target, err := filepath.EvalSymlinks(absolute); err == nil {
		return target
	}
	folder := filepath.Dir(absolute)
	if folder == absolute {
		return absolute
	}
	return filepath.Join(followLinks(folder), filepath.Base(absolute))
}
