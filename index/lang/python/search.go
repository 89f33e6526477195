package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/text"
)

// importer is what decides where a file's absolute imports are looked for.
type importer struct {
	folder string
	// test and script tell that the file is run from its own folder, not imported from a root.
	test, script bool
}

// place is where a top-level module may be.
type place struct {
	// base is a path without extension.
	base string
	// whole is set if a module or package is there that no other folder adds to.
	whole bool
	// project is set if the place is another project's.
	project *project
}

// provide lists the top-level packages that a project gives to the others.
func (r *resolver) provide(p *project, children map[string][]string) {
	if lang.IsFixture(p.folder + "/") {
		return
	}
	for name, base := range p.renamed {
		if strings.Contains(name, ".") {
			r.placed = append(r.placed, placedPackage{name, base})
		}
		r.providers[name] = append(r.providers[name], place{base, r.isWhole(base), p})
	}
	for _, root := range p.roots {
		for _, name := range children[root] {
			base := path.Join(root, name)
			installed := r.workspace.IsFolder(base) || root != p.folder || name == p.name
			if installed && name != "src" && !slices.Contains(unpublished, name) {
				r.providers[name] = append(r.providers[name], place{base, r.isWhole(base), p})
			}
		}
	}
}

// unpublished names the folders that hold code to run, not to install.
var unpublished = []string{"test", "tests", "doc", "docs", "example", "examples", "samples", "scripts", "tools", "bin", "benchmarks"}

func (r *resolver) projectOf(folder string) *project {
	for r.projects[folder] == nil {
		folder = path.Dir(folder)
	}
	return r.projects[folder]
}

func (r *resolver) isPackage(folder string) bool {
	return r.sources[path.Join(folder, "__init__")]
}

// places lists where a top-level name may be, likeliest first.
func (r *resolver) places(from importer, top string) []place {
	own := r.projectOf(from.folder)
	if standardLibrary[top] {
		// Only a module at the very top of a project is sure to come first on the path.
		if r.isPackage(own.folder) || r.fileOf(path.Join(own.folder, top)) == "" {
			return nil
		}
		return []place{{base: path.Join(own.folder, top), whole: true}}
	}
	thirdParty := r.isThirdParty(own, top)
	var bases []string
	if !thirdParty {
		bases = r.nearby(from, own, top)
	}
	if base := own.renamed[top]; base != "" {
		bases = append(bases, base)
	}
	for _, root := range own.roots {
		bases = append(bases, path.Join(root, top))
	}
	var places []place
	for i, base := range bases {
		// A folder named after a dependency, like alembic/, is no part of it.
		if !slices.Contains(bases[:i], base) && (r.fileOf(base) != "" || (!thirdParty && r.workspace.IsFolder(base))) {
			places = append(places, place{base: base, whole: r.isWhole(base)})
		}
	}
	if thirdParty {
		return places
	}
	return append(places, r.others.Get(wanted{own, top}, func() []place { return r.elsewhere(wanted{own, top}) })...)
}

// isThirdParty reports whether a name belongs to a dependency that the workspace does not build.
func (r *resolver) isThirdParty(own *project, top string) bool {
	name := strings.ToLower(top)
	if !own.provided[name] && !r.projects["."].provided[name] {
		return false
	}
	return !slices.ContainsFunc(r.providers[top], func(at place) bool { return strings.Contains(at.project.name, name) })
}

// nearby guesses at the path that a script or a test is run with: the folders
// above it that are not packages. Any other file finds only packages that way,
// and within a library only the one it is in, if no manifest says where that starts.
func (r *resolver) nearby(from importer, own *project, top string) []string {
	runs := from.test || (from.script && (!r.inLibrary(own, from.folder) || lang.InFolder(from.folder+"/", unpublished...)))
	var bases []string
	for folder, below := from.folder, ""; ; folder, below = path.Dir(folder), folder {
		base := path.Join(folder, top)
		switch {
		case r.isPackage(folder):
		case runs:
			bases = append(bases, base)
			if src := path.Join(folder, "src"); !r.isPackage(src) {
				bases = append(bases, path.Join(src, top))
			}
		case r.inLibrary(own, folder):
			if base == below && own.name == "" {
				bases = append(bases, base)
			}
		case base == below, r.isPackage(base), below != "" && r.isPackage(below):
			bases = append(bases, base)
		}
		if folder == "." {
			return bases
		}
	}
}

// inLibrary reports whether a folder lies within a package: one with an
// __init__.py, one below a root such as src, or the one its project is named after.
func (r *resolver) inLibrary(own *project, folder string) bool {
	for ; folder != own.folder && folder != "."; folder = path.Dir(folder) {
		if !r.isPackage(folder) && r.workspace.IsFile(path.Join(folder, "requirements.txt")) { // an application, run from there
			return false
		}
		parent := path.Dir(folder)
		namesake := strings.HasPrefix(own.name+"_", path.Base(folder)+"_")
		if r.isPackage(folder) || (slices.Contains(own.roots, parent) && (parent != own.folder || namesake)) {
			return true
		}
	}
	return false
}

// wanted is a top-level name that a project imports.
type wanted struct {
	by  *project
	top string
}

// elsewhere lists the other projects that export a name: those depended on first,
// then the nearest. Of two whole packages that rank alike, neither is taken.
func (r *resolver) elsewhere(w wanted) []place {
	own, top := w.by, w.top
	rank := func(at place) int {
		score, _ := text.SharedFolders(own.folder+"/", at.project.folder+"/")
		if at.project.name != "" && own.requires[at.project.name] {
			score += 2000
		}
		if at.project.name == strings.ToLower(top) {
			score += 1000
		}
		return score
	}
	places := slices.DeleteFunc(slices.Clone(r.providers[top]), func(at place) bool { return at.project == own })
	slices.SortStableFunc(places, func(a, b place) int { return cmp.Compare(rank(b), rank(a)) })
	if len(places) > 1 && rank(places[0]) == rank(places[1]) && places[0].whole && places[1].whole {
		return nil
	}
	return places
}
