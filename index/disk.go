package index

import (
	"io/fs"
	"slices"
	"time"

	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/model"
)

// disk is one state of the files on disk. It is immutable.
type disk struct {
	*tree
	source fileSource
	// files, stamps and tracked follow tree.paths.
	files   []*File
	stamps  []stamp
	tracked []bool
	// links holds symbolic links. opaque holds what exists but cannot be looked
	// into: a submodule, or a path that a sparse checkout leaves out.
	links, opaque map[string]bool
	repository    *repository
	head          git.ID
	boundary      []git.ID
	// ignores is all that tree.filter was made from.
	ignores string
	// marks describes the files that no watch covers, as they were at the end of the listing.
	marks    string
	complete bool
}

// stamp tells, without reading a file, that it has not changed.
type stamp struct {
	_                       struct{} `cbor:",toarray"`
	Size, Modified, Changed int64
	// Settled is false if the file was stamped so soon after a write that another
	// write could leave the same stamp.
	Settled bool
	ID      git.ID
}

// settleTime exceeds the coarsest clock of a file system, which is FAT's two seconds.
const settleTime = 3 * time.Second

func stampOf(info fs.FileInfo, now time.Time) stamp {
	s := stamp{Size: info.Size(), Modified: info.ModTime().UnixNano(), Changed: changeTime(info)}
	s.Settled = now.Sub(info.ModTime()).Abs() > settleTime && now.Sub(time.Unix(0, s.Changed)) > settleTime
	return s
}

func (s stamp) equal(other stamp) bool {
	return s.Size == other.Size && s.Modified == other.Modified && s.Changed == other.Changed
}

func (d *disk) file(name string) *File {
	if v, ok := d.number[name]; ok {
		return d.files[v]
	}
	return nil
}

// with returns the paths and the saved files, with room for edited buffers
// that are not on disk.
func (d *disk) with(buffers map[string]*buffer, last *Snapshot) (*tree, []*File) {
	var unsaved []string
	for name, b := range buffers {
		if b.edited && !d.IsFile(name) && (name == model.RootFile || !d.filter.Ignored(name, false)) {
			unsaved = append(unsaved, name)
		}
	}
	if len(unsaved) == 0 {
		return d.tree, d.files
	}
	var t *tree
	if last != nil && last.disk.tree == d.tree && len(last.paths) == len(d.paths)+len(unsaved) &&
		!slices.ContainsFunc(unsaved, func(name string) bool { return !last.IsFile(name) }) {
		t = last.tree
		if last.disk == d {
			return t, last.files.saved
		}
	} else {
		t = newTree(slices.Sorted(slices.Values(slices.Concat(d.paths, unsaved))), d.filter)
	}
	files := make([]*File, len(t.paths))
	for v, next := 0, 0; next < len(d.files); v++ {
		if t.paths[v] == d.paths[next] {
			files[v] = d.files[next]
			next++
		}
	}
	return t, files
}
