package impact

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/symbolgraph"
)

// Gaps is why a radius may be wrong.
type Gaps struct {
	// Unresolved counts the workspace's imports that lead nowhere; Own those of the target's files;
	// and Towards those of other files that end in a name of the target.
	Unresolved, Own, Towards int
	// NoParser lists the extensions of the target's source files that archls cannot read.
	NoParser []string
	// Skipped counts the target's files that were left out for a limit.
	Skipped int
	// Hiding lists the files that were not read, could use the target, and spell its name.
	Hiding []string
	// Framework names one that imports the target with no statement.
	Framework string
	// Unnamed is set for a method that nothing names, which code outside the workspace may call.
	Unnamed bool
	// ByImports is set if the far dependents of a symbol are those of whole files.
	ByImports bool
}

// Gaps tells what archls could not see.
func (r *Radius) Gaps() Gaps {
	t := r.Target
	if t.Kind == resolve.Doc || t.Kind == resolve.Requirement || t.Kind == resolve.Service {
		return Gaps{}
	}
	gaps := Gaps{Unresolved: r.snapshot.UnresolvedCount(), ByImports: r.byImports}
	files := t.Files(r.snapshot)
	for _, v := range files {
		f := r.snapshot.At(v)
		if t.Kind != resolve.Symbol {
			gaps.Own += len(r.snapshot.Unresolved(v))
		}
		if extension := path.Ext(f.Path); source.LacksParser(f.Path) && !slices.Contains(gaps.NoParser, extension) {
			gaps.NoParser = append(gaps.NoParser, extension)
		}
		if gaps.Framework == "" {
			gaps.Framework = r.snapshot.ImportsUnseen(f.Path)
		}
		if f.Problem != nil {
			gaps.Skipped++
		}
	}
	slices.Sort(gaps.NoParser)
	gaps.Towards = r.unresolvedTowards(files)
	gaps.Hiding = slices.Concat(r.unread, Hiding(r.snapshot, t))
	slices.Sort(gaps.Hiding)
	gaps.Hiding = slices.Compact(gaps.Hiding)
	gaps.Unnamed = t.Kind == resolve.Symbol && t.Decl.Kind == lang.Method && !slices.ContainsFunc(r.Uses, func(use symbolgraph.Use) bool { return !IsOwn(use) })
	return gaps
}

// Doubts puts in words the gaps that have no field of their own in an answer.
func (g Gaps) Doubts() []string {
	var doubts []string
	if len(g.Hiding) > 0 {
		doubts = append(doubts, "These files spell its name and were not read, so they may be dependents: "+index.Some(g.Hiding))
	}
	if g.Framework != "" {
		doubts = append(doubts, g.Framework+" imports this with no statement, so those dependents are unknown")
	}
	if g.Unnamed {
		doubts = append(doubts, "No code here names this method; a library or the language itself may call it")
	}
	if g.ByImports {
		doubts = append(doubts, fmt.Sprintf("Past the nearest %d files, dependents are counted by imports, which gives too many", maxSpread))
	}
	return doubts
}

// moduleName is the last word of an import that means a file: its stem, or for the entry of a folder, that folder's name.
func moduleName(file string) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	if stem == "index" || stem == "__init__" || stem == "mod" {
		return path.Base(path.Dir(file))
	}
	return stem
}

// unresolvedTowards counts the imports that lead nowhere, and may have been meant for some files.
func (r *Radius) unresolvedTowards(files []int32) int {
	if r.snapshot.UnresolvedCount() == 0 {
		return 0
	}
	type module struct {
		language lang.Language
		name     string
	}
	modules := map[module]bool{}
	for _, v := range files {
		f := r.snapshot.At(v)
		modules[module{source.LanguageOf(f.Path), moduleName(f.Path)}] = true
		if f.Facts != nil && f.Facts.InPackage() {
			modules[module{source.LanguageOf(f.Path), path.Base(path.Dir(f.Path))}] = true
		}
	}
	count := 0
	for v, name := range r.snapshot.Paths() {
		for _, imported := range r.snapshot.Unresolved(int32(v)) {
			words := strings.FieldsFunc(imported.Spec, func(c rune) bool { return strings.ContainsRune("/.:", c) })
			// The last word may be an extension, or a name within the module.
			names := slices.ContainsFunc(words[max(0, len(words)-2):], func(word string) bool { return modules[module{source.LanguageOf(name), word}] })
			if _, isOwn := slices.BinarySearch(files, int32(v)); names && !isOwn {
				count++
			}
		}
	}
	return count
}

// Hiding lists the unread files that may depend on a file, a folder or a symbol.
func Hiding(snapshot *index.Snapshot, t resolve.Target) []string {
	var word string
	switch t.Kind {
	case resolve.Symbol:
		word = t.Decl.Name
	case resolve.File, resolve.Folder:
		word = moduleName(t.Path)
	default:
		return nil
	}
	var hiding []string
	unread := snapshot.UnreadCode()
	if len(unread) == 0 {
		return nil
	}
	languages := map[lang.Language]bool{}
	for _, name := range t.Paths(snapshot) {
		languages[source.LanguageOf(name)] = true
	}
	for _, f := range unread {
		isOwn := f.Path == t.Path || strings.HasPrefix(f.Path, t.Path+"/")
		if used := source.LanguageUsedBy(f.Path); used != nil && languages[used] && !isOwn && snapshot.MaySpell(f, word) {
			hiding = append(hiding, f.Path)
		}
	}
	return hiding
}
