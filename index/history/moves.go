package history

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/store"
)

// Existed reports whether a file or folder is in HEAD, or was ever removed.
func (h *History) Existed(name string) bool {
	j, err := h.journal()
	if err != nil {
		return false
	}
	if slices.Contains(j.index().removed[path.Base(name)], name) {
		return true
	}
	return h.versionAfter(h.head, name).ID != ""
}

// RemovedPaths lists the files and folders of a base name that a commit removed. The result is shared.
func (h *History) RemovedPaths(name string) []string {
	j, err := h.journal()
	if err != nil {
		return nil
	}
	return j.index().removed[name]
}

// FormerPaths lists the files and folders that ever had a base name and may be gone.
func (h *History) FormerPaths(name string) []string {
	j, err := h.journal()
	if err != nil {
		return nil
	}
	former := slices.Concat(j.index().removed[name], h.changedPaths().goneByName[name])
	slices.Sort(former)
	return slices.Compact(former)
}

// FormerFiles lists the files that were in a folder when it was last emptied, or are so in HEAD.
func (h *History) FormerFiles(folder string) []string {
	j, err := h.journal()
	if err != nil {
		return nil
	}
	var files []string
	if committed, _ := h.Files(h.head, folder); len(committed) > 0 {
		for _, v := range committed {
			files = append(files, v.Path)
		}
		return files
	}
	paths := j.index().paths
	newest := -1
	for i, _ := slices.BinarySearch(paths, folder+"/"); i < len(paths) && strings.HasPrefix(paths[i], folder+"/"); i++ {
		removal, ok := j.maker(paths[i], "", 0)
		if ok && (newest < 0 || removal.Age < newest) {
			files, newest = nil, removal.Age
		}
		if ok && removal.Age == newest {
			files = append(files, paths[i])
		}
	}
	return files
}

// mostRemovals bounds the commits in which WasRefilled looks for a folder.
const mostRemovals = 50

// WasRefilled reports whether more than one commit has left a folder empty.
func (h *History) WasRefilled(folder string) bool {
	j, err := h.journal()
	if err != nil {
		return false
	}
	paths := j.index().paths
	asked, emptied := map[git.ID]bool{}, 0
	for i, _ := slices.BinarySearch(paths, folder+"/"); i < len(paths) && strings.HasPrefix(paths[i], folder+"/") && len(asked) < mostRemovals; i++ {
		if removal, ok := j.maker(paths[i], "", 0); ok && !asked[removal.Commit] {
			asked[removal.Commit] = true
			if entry, err := h.Lookup(removal.Commit, folder); err == nil && entry.ID == "" {
				emptied++
			}
		}
	}
	return emptied > 1
}

// renames maps each commit to the renames that git sees in it, from old path to new.
// failed says why a commit may have more.
func (h *History) renames(commits []git.ID) (all map[git.ID]map[string]string, failed map[git.ID]error) {
	all, failed = map[git.ID]map[string]string{}, map[git.ID]error{}
	var unknown []git.ID
	for _, commit := range commits {
		var ok bool
		if all[commit], ok = store.Load[map[string]string](h.store, "renames"+string(commit)); !ok {
			all[commit] = map[string]string{}
			unknown = append(unknown, commit)
		}
	}
	if len(unknown) == 0 {
		return all, failed
	}
	record := func(c git.Change) { all[c.Commit][c.From] = c.Path }
	switch err := h.repository.Renames(h.ctx, unknown, false, record); {
	case err == nil:
		for _, commit := range unknown {
			h.store.Put("renames"+string(commit), store.Encode(all[commit]))
		}
	case !errors.Is(err, git.ErrMissing):
		for _, commit := range unknown {
			all[commit], failed[commit] = nil, err
		}
	case len(unknown) == 1: // exact renames need no blob
		failed[unknown[0]] = cmp.Or(h.repository.Renames(h.ctx, unknown, true, record), err)
	default:
		for half := range slices.Chunk(unknown, (len(unknown)+1)/2) {
			found, lacking := h.renames(half)
			maps.Copy(all, found)
			maps.Copy(failed, lacking)
		}
	}
	return all, failed
}
