package index

import (
	"iter"
	"maps"
	"slices"
)

// fileSet holds a File for each path of a tree. Snapshots share saved, so that a
// keystroke costs as much as the open files, not as the workspace.
type fileSet struct {
	saved []*File
	open  map[int32]*File
}

func (s fileSet) at(v int32) *File {
	if f := s.open[v]; f != nil {
		return f
	}
	return s.saved[v]
}

func (s fileSet) all() []*File {
	if len(s.open) == 0 {
		return s.saved
	}
	files := slices.Clone(s.saved)
	for v, f := range s.open {
		files[v] = f
	}
	return files
}

// differing yields, in order, the vertices at which another set of the same tree has another File.
func (s fileSet) differing(other fileSet) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		candidates := slices.AppendSeq(slices.Collect(maps.Keys(s.open)), maps.Keys(other.open))
		if len(s.saved) > 0 && &s.saved[0] != &other.saved[0] {
			for v, f := range s.saved {
				if f != other.saved[v] {
					candidates = append(candidates, int32(v))
				}
			}
		}
		slices.Sort(candidates)
		for _, v := range slices.Compact(candidates) {
			if s.at(v) != other.at(v) && !yield(v) {
				return
			}
		}
	}
}
