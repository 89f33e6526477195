package freshness

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/history"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/text"
)

const (
	// folderSample is how many of a folder's files are followed to tell where it went.
	folderSample = 50
	// A folder or a file was split, not moved, if more than one in this many of its files or names went elsewhere.
	strayShare = 5
)

// destination is where a path that is gone went.
type destination struct {
	to string
	// certain is set if history has a record of the move; otherwise hint says why to is a guess.
	certain bool
	hint    string
	commit  git.ID
	// last is a file as it was when it left.
	last source.Version
	// unknown says why git cannot tell a removal from a move.
	unknown error
}

func (w destination) String() string {
	when := ""
	if w.commit != "" {
		when = " in " + w.commit.Short()
	}
	switch {
	case w.certain:
		return "moved to `" + w.to + "`" + when
	case w.unknown != nil:
		return "was moved or removed" + when + " (" + w.unknown.Error() + ")"
	case w.to != "":
		return "was removed" + when + "; " + w.hint + " `" + w.to + "`"
	}
	return "was removed" + when
}

// destinationOf tells what became of a path that step 2 asked about.
func (e *evidence) destinationOf(gone string) destination {
	if e.exists(gone) { // it is the doc that moved
		return destination{to: gone, certain: true}
	}
	return e.unwatched().whereIs(gone, e.formerFiles(gone), e.renameTargets)
}

// formerHome names the file that a symbol was in, so that a reader can find it today.
func (e *evidence) formerHome(file string) string {
	if e.exists(file) {
		return "`" + file + "`"
	}
	hints := e.unwatched()
	target := hints.past.FollowRenames([]string{file})[file]
	switch {
	case target.To != "" && hints.past.Evidence(target) == history.Record:
		return "what is now `" + target.To + "`"
	case target.Commit != "" && target.To == "" && target.Unknown == nil:
		return "`" + file + "`, which is gone too"
	}
	return "`" + file + "`"
}

// whereIsNow follows one path at once.
func (e *evidence) whereIsNow(name string) destination {
	maps.Copy(e.renameTargets, e.past.FollowRenames(e.formerFiles(name)))
	return e.destinationOf(name)
}

// formerFiles returns a sample of what a folder held, or the path itself if it was a file.
func (e *evidence) formerFiles(gone string) []string {
	files := e.past.FormerFiles(gone)
	if len(files) == 0 {
		return []string{gone}
	}
	var sample []string
	for i := range min(len(files), folderSample) {
		sample = append(sample, files[i*len(files)/min(len(files), folderSample)])
	}
	return sample
}

// whereIs tells where a file or a folder went: by git's renames, else by what it re-exported, else by its name.
func (e *evidence) whereIs(gone string, files []string, renameTargets map[string]history.RenameTarget) destination {
	var where destination
	if files[0] == gone {
		where = e.whereIsFile(gone, renameTargets[gone])
	} else {
		where = e.whereIsFolder(gone, files, renameTargets)
	}
	where.unknown = renameTargets[files[0]].Unknown
	if named := e.snapshot.Named(path.Base(gone)); where.to == "" && len(named) == 1 && !e.snapshot.ClassOf(named[0]).IsFixture() {
		where.to, where.hint = named[0], "the one left with its name is"
	}
	return where
}

func (e *evidence) whereIsFile(gone string, target history.RenameTarget) destination {
	where := destination{commit: target.Commit, last: target.First()}
	evidence := e.past.Evidence(target)
	switch {
	case evidence == history.Anonymous:
		where.to = e.withItsFolder(gone, target.Commit)
		where.certain = where.to != ""
	case target.To != "":
		where.to, where.certain, where.hint = target.To, evidence == history.Record, "it may have become"
		if where.certain && e.wasSplit(target) {
			where.certain, where.hint = false, "much of it is in"
		}
	}
	if where.to == "" {
		where.to = e.reexported(target.Last)
		where.hint = "it only re-exported"
	}
	return where
}

// wasSplit reports whether many of the public names of a renamed source file have gone to other files.
func (e *evidence) wasSplit(target history.RenameTarget) bool {
	now := e.snapshot.File(target.To)
	if source.LanguageOf(target.First().Path) == nil || now == nil || now.Facts == nil {
		return false
	}
	facts, err := e.past.Facts(target.First())
	if err != nil {
		return false
	}
	names, strays := 0, 0
	for _, decl := range facts.Decls {
		if !decl.Public || decl.Owner != "" {
			continue
		}
		names++
		others := slices.DeleteFunc(slices.Clone(e.snapshot.Declarations(decl.Name)), func(s index.Symbol) bool { return s.Owner != "" })
		if len(others) > 0 && !slices.ContainsFunc(others, func(s index.Symbol) bool { return s.File == now }) {
			strays++
		}
	}
	return strays*strayShare > names
}

// withItsFolder finds a file that its content cannot tell from others, such as an empty
// `__init__.py`, where a folder above it went in the same commit.
func (e *evidence) withItsFolder(gone string, commit git.ID) string {
	for folder := path.Dir(gone); folder != "." && !e.exists(folder); folder = path.Dir(folder) {
		files := e.formerFiles(folder)
		where := e.whereIsFolder(folder, files, e.past.FollowRenames(files))
		to := where.to + gone[len(folder):]
		cameAlong := commit == "" || e.wasThere(commit, to)
		stayed := cameAlong && e.snapshot.IsFile(to) && !slices.Contains(e.past.FormerPaths(path.Base(to)), to)
		if where.certain && where.commit == commit && stayed {
			return to
		}
	}
	return ""
}

// whereIsFolder lets the files with substance vote. A folder moved if most of them went to one
// new folder, and few elsewhere. Into a folder that was there already, it was merged.
func (e *evidence) whereIsFolder(gone string, files []string, renameTargets map[string]history.RenameTarget) destination {
	where := destination{commit: renameTargets[files[0]].Commit}
	votes := map[string]int{}
	var arrivals []string
	voters := 0
	for _, file := range files {
		evidence := e.past.Evidence(renameTargets[file])
		if evidence == history.Anonymous {
			continue
		}
		voters++
		if renameTargets[file].To == "" || evidence != history.Record {
			continue
		}
		arrivals = append(arrivals, renameTargets[file].To)
		if to, kept := strings.CutSuffix(renameTargets[file].To, file[len(gone):]); kept {
			votes[to]++
			if votes[to] > votes[where.to] {
				where.to = to
			}
		}
	}
	strays := len(slices.DeleteFunc(slices.Clone(arrivals), func(name string) bool { return text.Within(name, where.to) }))
	if where.to == "" || 2*(len(arrivals)-strays) <= voters {
		return destination{commit: where.commit}
	}
	where.certain = strays*strayShare <= len(arrivals) && !e.wasThere(e.past.Parent(where.commit), where.to)
	where.hint = "most of its files are in"
	return where
}

// reexported returns the one file that a removed file did nothing but re-export.
func (e *evidence) reexported(last source.Version) string {
	if last.ID == "" || source.LanguageOf(last.Path) == nil {
		return ""
	}
	facts, err := e.past.Facts(last)
	if err != nil || len(facts.Decls) > 0 {
		return ""
	}
	var reexports []string
	for _, link := range e.snapshot.Linker(&index.File{Path: last.Path, Content: format.Content{Facts: facts}})(last.Path).Links {
		if link.As != "" && !slices.Contains(reexports, link.To) {
			reexports = append(reexports, link.To)
		}
	}
	if len(reexports) != 1 {
		return ""
	}
	return reexports[0]
}
