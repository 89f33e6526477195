package index

// Under a clean filter, such as Git LFS or git-crypt, git stores other bytes than the disk has.
// archls runs no filter, so git's diff lists each such file whose time has changed. Whether it
// did change is told here, from what the index recorded of it and from an LFS pointer's hash.

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"regexp"

	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/input/patch"
)

// likeness is how a file on disk compares with the one in git's index.
type likeness int

const (
	same likeness = iota
	different
	// untold is a file with the size that git recorded and another time. Only its filter could tell.
	untold
)

var lfsPointer = regexp.MustCompile(`\Aversion https://\S+\noid sha256:([0-9a-f]{64})\nsize \d+\n`)

// withoutFiltered drops the files that only look changed for want of their filter, and notes in d those in doubt.
func (h *History) withoutFiltered(d *Diff, files []*patch.File) ([]*patch.File, error) {
	var modified []string
	for _, f := range files {
		if f.OldPath == f.Path && !f.NewMode {
			modified = append(modified, f.Path)
		}
	}
	filtered, err := h.from.disk.repository.git.Filtered(h.ctx, modified)
	if err != nil {
		return nil, err
	}
	var changed []*patch.File
	for _, f := range files {
		staged, isFiltered := filtered[f.Path]
		if !isFiltered {
			changed = append(changed, f)
			continue
		}
		base, err := h.Lookup(d.Base.ID, f.Path)
		if err != nil {
			return nil, err
		}
		stored, _ := h.Text(staged.ID) // what is no text is no pointer
		pointer := lfsPointer.FindStringSubmatch(stored)
		hash := ""
		if pointer != nil { // whose lines are not the file's
			hash, f.Hunks, f.Opaque = pointer[1], nil, true
		}
		now := different
		if base.ID == staged.ID {
			now = h.workspace.folder().compareStaged(f.Path, staged, hash)
		}
		switch now {
		case different:
			changed = append(changed, f)
		case untold:
			d.Untold = append(d.Untold, &FileDiff{File: f})
		case same:
		}
	}
	return changed, nil
}

// compareStaged compares a file with its entry in the index. hash is the SHA-256 of what was staged, if that is known.
func (d diskFiles) compareStaged(name string, staged git.Staged, hash string) likeness {
	info, err := d.Lstat(name)
	if err != nil || !info.Mode().IsRegular() {
		return different
	}
	sameSize := uint32(info.Size()) == staged.Size
	changed := cmp.Or(changeTime(info), staged.Changed.UnixNano()) // not every system has one
	if sameSize && info.ModTime().Equal(staged.Modified) && changed == staged.Changed.UnixNano() {
		return same
	}
	if !sameSize && staged.Size != 0 {
		return different
	}
	if hash == "" {
		return untold
	}
	now, err := d.sha256(name)
	switch {
	case err != nil:
		return untold
	case now == hash:
		return same
	}
	return different
}

// sha256 hashes a file of any size.
func (d diskFiles) sha256(name string) (string, error) {
	f, err := d.Open(name)
	if err != nil {
		return "", err
	}
	defer f.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, f)
	return hex.EncodeToString(hash.Sum(nil)), err
}
