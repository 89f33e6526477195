package history

import (
	"maps"
	"slices"

	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/source"
)

// maxRenames bounds how many renames of one file are followed.
const maxRenames = 20

// RenameTarget is what became of a file, as git's renames tell it. Evidence says how far to trust that.
type RenameTarget struct {
	// To is where it is now. It is empty if the file was removed.
	To string
	// Commit took it from its place; empty if that is not committed yet.
	Commit git.ID
	// Last is a removed file's last version.
	Last source.Version
	// Unknown says why git cannot tell a removal from a move.
	Unknown error

	renames []rename
	// reused is set if more than one file has had one of its paths.
	reused bool
}

// rename is one step on the way to a RenameTarget. It has no commit if it is not committed yet.
type rename struct {
	commit git.ID
	from   source.Version
	to     string
}

// FollowRenames follows files that are gone through their renames. Each round of renames is one git call.
func (h *History) FollowRenames(files []string) map[string]RenameTarget {
	renameTargets := map[string]RenameTarget{}
	j, err := h.journal()
	if err != nil {
		return renameTargets
	}
	// leaving holds, for each file still followed, the event that took it from its latest path.
	leaving := map[string]event{}
	for _, file := range files {
		target := RenameTarget{Last: source.Version{Path: file}}
		_, uncommitted := h.changedPaths().gone[file]
		removal, removed := j.maker(file, "", 0)
		if removed && !uncommitted && !h.present.IsFile(file) {
			target.Commit, leaving[file] = removal.Commit, removal
		} else {
			target.reused = removed
			h.arrive(&target, file)
		}
		renameTargets[file] = target
	}
	for round := 0; len(leaving) > 0 && round < maxRenames; round++ {
		commits := map[git.ID]bool{}
		for _, removal := range leaving {
			commits[removal.Commit] = true
		}
		renames, unknown := h.renames(slices.Sorted(maps.Keys(commits)))
		for file, removal := range leaving {
			target := renameTargets[file]
			var more bool
			leaving[file], more = h.leave(j, &target, removal, renames[removal.Commit])
			if !more {
				delete(leaving, file)
			}
			if target.To == "" && !more {
				target.Unknown = unknown[removal.Commit]
			}
			renameTargets[file] = target
		}
	}
	return renameTargets
}

// leave takes a target through the commit that removed its latest path, and returns the next such event, if any.
func (h *History) leave(j *journal, target *RenameTarget, removal event, renames map[string]string) (event, bool) {
	name := target.Last.Path
	if len(removal.Before) > 0 {
		target.Last.ID = removal.Before[0]
	}
	to := renames[name]
	if to == "" {
		if len(target.renames) > 0 && h.present.IsFile(name) { // it may have been restored
			target.To, target.reused = name, true
		}
		return event{}, false
	}
	target.renames = append(target.renames, rename{removal.Commit, target.Last, to})
	target.Last = source.Version{Path: to}
	next, removed := j.removalAfter(to, removal.Age)
	if !removed {
		h.arrive(target, to)
	}
	return next, removed
}

// arrive ends the search at a path that no later commit removes.
func (h *History) arrive(target *RenameTarget, name string) {
	if h.present.IsFile(name) {
		target.To = name
	} else if to, gone := h.uncommitted().target(name); gone {
		target.To, target.Last = to, h.versionAfter(h.head, name)
		if to != "" {
			target.renames = append(target.renames, rename{from: target.Last, to: to})
		}
	}
}

// removalAfter finds the first removal of a path that is newer than an age.
func (j *journal) removalAfter(name string, age int) (event, bool) {
	for _, e := range slices.Backward(j.Events[name]) {
		if e.Age < age && e.Blob == "" {
			return e, true
		}
	}
	return event{}, false
}

// FormerPlace is a doc as it was just before a rename.
type FormerPlace struct {
	source.Version
	// Commit is the last one that had it there.
	Commit git.ID
}

// FormerPlaces lists where a doc has been, newest first.
func (h *History) FormerPlaces(doc string) []FormerPlace {
	j, err := h.journal()
	if err != nil {
		return nil
	}
	var places []FormerPlace
	name, age := doc, 0
	if h.versionAfter(h.head, doc).ID == "" {
		name = h.uncommitted().source(doc)
		if name != "" {
			places = append(places, FormerPlace{h.versionAfter(h.head, name), h.head})
		}
	}
	for name != "" && len(places) < maxRenames {
		i := slices.IndexFunc(j.Events[name], func(e event) bool { return e.Age >= age && e.Blob != "" && len(e.Before) == 0 })
		if i < 0 || !j.index().docRemovals[j.Events[name][i].Commit] {
			break
		}
		made := j.Events[name][i]
		name = renamedTo(h.renamesIn(made.Commit), name)
		age = made.Age + 1
		if before := h.Parent(made.Commit); name != "" && before != "" {
			places = append(places, FormerPlace{h.versionAfter(before, name), before})
		}
	}
	return places
}

// renamesIn returns the renames of one commit, as far as git can tell them.
func (h *History) renamesIn(commit git.ID) map[string]string {
	renames, _ := h.renames([]git.ID{commit})
	return renames[commit]
}

// renamedTo returns the old path that a map of renames has for a new one, or "".
func renamedTo(renames map[string]string, name string) (found string) {
	for from, to := range renames {
		if to == name && (found == "" || from < found) {
			found = from
		}
	}
	return found
}

// First is the file as it was when it left its path.
func (f RenameTarget) First() source.Version {
	if len(f.renames) == 0 {
		return f.Last
	}
	return f.renames[0].from
}

// Parent returns the commit that a change was made on, or "" if it has none. An empty commit is the working tree.
func (h *History) Parent(commit git.ID) git.ID {
	if commit == "" {
		return h.head
	}
	return h.commit(commit).Parent
}
