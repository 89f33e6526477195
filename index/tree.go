package index

import (
	"path"
	"regexp"
	"slices"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/archls/archls/index/class"
	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/listing"
	"github.com/archls/archls/index/memo"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/wiring"
)

// tree is the set of paths in a workspace. Snapshots share one until a file comes or goes.
type tree struct {
	paths  []string
	number map[string]int32
	// folders maps every folder, the root "." too, to the files directly in it.
	folders map[string][]string
	// roles follows paths. byRole lists the files that have each single role.
	roles   []format.Role
	byRole  map[format.Role][]int32
	filter  *listing.Filter
	ignored func(string) bool
	// byName maps a base name to the files and folders that bear it, sorted.
	byName func() map[string][]string
	// withoutParser lists the source files in languages that archls cannot read.
	withoutParser func() []int32
	// composed maps the NFC form of a path to a spelling that differs from it.
	composed map[string]string
	matcher  *wiring.Matcher
	// wordsAbove maps a word to the files above the workspace that have it.
	wordsAbove sync.Map
	searches   memo.Map[search, bool]
}

// rememberedPaths bounds the answers that Ignored keeps, since docs can spell any number of paths.
const rememberedPaths = 30_000

func newTree(paths []string, filter *listing.Filter) *tree {
	t := &tree{
		paths: paths, number: make(map[string]int32, len(paths)), filter: filter,
		folders: map[string][]string{".": nil}, composed: map[string]string{},
		roles: format.Assign(paths, filter.Classes), byRole: map[format.Role][]int32{},
	}
	t.ignored = memo.Of(rememberedPaths, func(name string) bool { return filter.Ignored(name, true) })
	t.matcher = wiring.NewMatcher(t)
	compose := func(name string) {
		if composed := norm.NFC.String(name); composed != name {
			t.composed[composed] = name
		}
	}
	for i, file := range paths {
		t.number[file] = int32(i)
		for as := range t.roles[i].Formats() {
			t.byRole[as.Role] = append(t.byRole[as.Role], int32(i))
		}
		compose(file)
		parent := path.Dir(file)
		for folder := parent; !t.IsFolder(folder); folder = path.Dir(folder) {
			t.folders[folder] = nil
			compose(folder)
		}
		t.folders[parent] = append(t.folders[parent], file)
	}
	t.withoutParser = sync.OnceValue(func() (files []int32) {
		for v, file := range paths {
			if source.LacksParser(file) {
				files = append(files, int32(v))
			}
		}
		return files
	})
	t.byName = sync.OnceValue(func() map[string][]string {
		byName := map[string][]string{}
		for _, file := range paths {
			byName[path.Base(file)] = append(byName[path.Base(file)], file)
		}
		for folder := range t.folders {
			byName[path.Base(folder)] = append(byName[path.Base(folder)], folder)
		}
		for _, named := range byName {
			slices.Sort(named)
		}
		return byName
	})
	return t
}

// rolesOf returns what a file of the tree is read for.
func (t *tree) rolesOf(file string) format.Role {
	if v, ok := t.number[file]; ok {
		return t.roles[v]
	}
	return 0
}

func (t *tree) isRead(file string) bool { return t.rolesOf(file) != 0 }

// readsAlike reports whether a File that was made for another tree will do for this one, given the same content.
func (t *tree) readsAlike(other *tree, file string) bool {
	sameClass := t.Classes().Key == other.Classes().Key || t.ClassOf(file) == other.ClassOf(file)
	return t == other || (sameClass && t.rolesOf(file) == other.rolesOf(file))
}

// Classes returns the rules that classify the workspace's paths, as the saved model sets them.
func (t *tree) Classes() class.Rules { return t.filter.Classes }

// ClassOf returns the class of any path, which need not exist. A folder's path ends in a slash.
func (t *tree) ClassOf(name string) class.Class { return t.filter.Classes.Of(name) }

// Paths lists every file, sorted. A file's place in the list is its vertex in the file graph.
func (t *tree) Paths() []string { return t.paths }

// Vertex returns a file's place in Paths.
func (t *tree) Vertex(file string) (int32, bool) {
	v, ok := t.number[file]
	return v, ok
}

// Files lists the files directly in a folder, sorted.
func (t *tree) Files(folder string) []string { return t.folders[folder] }

type search struct {
	folder string
	name   *regexp.Regexp
}

// HasFileNamed reports whether the base name of a file directly in a folder matches. It looks once for each pattern.
func (t *tree) HasFileNamed(folder string, name *regexp.Regexp) bool {
	return t.searches.Get(search{folder, name}, func() bool {
		return slices.ContainsFunc(t.folders[folder], func(file string) bool { return name.MatchString(path.Base(file)) })
	})
}

// DocsIn lists the docs directly in a folder, sorted.
func (t *tree) DocsIn(folder string) []string {
	return slices.DeleteFunc(slices.Clone(t.folders[folder]), func(file string) bool { return !format.IsDoc(file) })
}

// Below returns the range of Paths that lies in a folder, at any depth.
func (t *tree) Below(folder string) (from, to int32) {
	if folder == "." {
		return 0, int32(len(t.paths))
	}
	first, _ := slices.BinarySearch(t.paths, folder+"/")
	end, _ := slices.BinarySearch(t.paths, folder+"0") // the byte after the slash
	return int32(first), int32(end)
}

// IsFile reports whether a file is part of the workspace.
func (t *tree) IsFile(file string) bool {
	_, ok := t.number[file]
	return ok
}

// IsFolder reports whether a folder holds a file of the workspace.
func (t *tree) IsFolder(folder string) bool {
	_, ok := t.folders[folder]
	return ok
}

// Named lists the files and folders with a base name, sorted.
func (t *tree) Named(name string) []string { return t.byName()[name] }

// Ignored reports whether .gitignore, a vendored folder or the model keeps a path out.
func (t *tree) Ignored(name string) bool { return t.ignored(name) }

// Spelling returns a file or folder of the workspace as the workspace spells it,
// however its accents were composed.
func (t *tree) Spelling(name string) (string, bool) {
	if t.IsFile(name) || t.IsFolder(name) {
		return name, true
	}
	composed := norm.NFC.String(name)
	if spelt, ok := t.composed[composed]; ok {
		return spelt, true
	}
	if composed != name && (t.IsFile(composed) || t.IsFolder(composed)) {
		return composed, true
	}
	return name, false
}
