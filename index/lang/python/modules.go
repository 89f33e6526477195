package python

// Nothing is run, so sys.path is a guess: search.go lists the likely places in order. An import is
// missing only if the workspace should have it; any other that finds nothing is taken for a library's.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/memo"
)

// resolver maps module names to files.
type resolver struct {
	workspace lang.Workspace
	projects  map[string]*project // by folder
	// providers lists the projects that have a top-level name.
	providers map[string][]place
	// sources holds each Python file without its extension, and the folders above it.
	sources map[string]bool

	// placed lists the packages with dotted names that a manifest puts in a folder of another.
	placed  []placedPackage
	modules memo.Map[request, module]
	shared  memo.Map[string, bool]
	others  memo.Map[wanted, []place]
}

type placedPackage struct{ name, folder string }

type request struct {
	from importer
	spec string
}

// module is what a name resolves to. The zero module is one from outside the workspace.
type module struct {
	// file is empty for a namespace package, which is only a folder.
	file, folder string
	// missing is set if the workspace should have the module, and does not.
	missing bool
}

func (m module) found() bool { return m.file != "" || m.folder != "" }

// NewResolver implements lang.Language.
func (Language) NewResolver(workspace lang.Workspace) lang.Resolver {
	r := &resolver{workspace: workspace, projects: map[string]*project{}, providers: map[string][]place{}, sources: map[string]bool{}}
	folders := []string{"."}
	children := map[string][]string{}
	for _, file := range workspace.Paths() {
		// A package may have a module named setup; its __init__.py sorts before that.
		if folder := path.Dir(file); isManifest(path.Base(file)) && (!isSource(file) || !r.isPackage(folder)) {
			folders = append(folders, folder)
		}
		if !isSource(file) {
			continue
		}
		for base := strings.TrimSuffix(file, path.Ext(file)); base != "." && !r.sources[base]; base = path.Dir(base) {
			r.sources[base] = true
			children[path.Dir(base)] = append(children[path.Dir(base)], path.Base(base))
		}
	}
	for _, folder := range folders {
		if r.projects[folder] == nil {
			r.projects[folder] = readProject(workspace, folder)
			r.provide(r.projects[folder], children)
		}
	}
	// The longest name is the most specific.
	slices.SortFunc(r.placed, func(a, b placedPackage) int {
		return cmp.Or(len(b.name)-len(a.name), strings.Compare(a.folder, b.folder))
	})
	return r
}

func isSource(file string) bool {
	return strings.HasSuffix(file, ".py") || strings.HasSuffix(file, ".pyi")
}

// fileOf finds the file of the module at base. A stub serves only where there is no source.
func (r *resolver) fileOf(base string) string {
	if !r.sources[base] && base != "." {
		return ""
	}
	for _, file := range []string{path.Join(base, "__init__.py"), base + ".py", path.Join(base, "__init__.pyi"), base + ".pyi"} {
		if r.workspace.IsFile(file) {
			return file
		}
	}
	return ""
}

func (r *resolver) moduleAt(base string) module {
	m := module{file: r.fileOf(base)}
	if r.workspace.IsFolder(base) && (m.file == "" || path.Dir(m.file) == base) {
		m.folder = base
	}
	return m
}

func (r *resolver) resolve(from importer, spec string) module {
	if strings.HasPrefix(spec, ".") {
		return r.resolveRelative(from.folder, spec)
	}
	return r.modules.Get(request{from, spec}, func() module { return r.resolveAbsolute(request{from, spec}) })
}

func (r *resolver) resolveRelative(folder, spec string) module {
	name := strings.TrimLeft(spec, ".")
	base := path.Join(folder, strings.Repeat("../", len(spec)-len(name)-1), strings.ReplaceAll(name, ".", "/"))
	switch {
	case base == ".." || strings.HasPrefix(base, "../"):
		return module{missing: true}
	case name == "" && !r.isPackage(base):
		return module{folder: base}
	}
	m := r.moduleAt(base)
	m.missing = !m.found() && !r.isBuilt(base)
	return m
}

func (r *resolver) resolveAbsolute(q request) module {
	for _, p := range r.placed {
		if rest, within := strings.CutPrefix(q.spec+".", p.name+"."); within {
			if m := r.moduleAt(path.Join(p.folder, strings.ReplaceAll(rest, ".", "/"))); m.found() {
				return m
			}
		}
	}
	top, rest, _ := strings.Cut(q.spec, ".")
	second, _, _ := strings.Cut(rest, ".")
	rest = strings.ReplaceAll(rest, ".", "/")
	var fallback module
	owned := false
	for _, at := range r.places(q.from, top) {
		// The first whole package of a name hides the others, but not the shares of a namespace.
		if owned && at.whole {
			continue
		}
		owned = owned || at.whole
		// Dozens of projects may share a namespace, each with other names in it.
		if at.project != nil && !at.whole && second != "" && !r.sources[at.base+"/"+second] {
			continue
		}
		base := path.Join(at.base, rest)
		switch m := r.moduleAt(base); {
		case m.file != "":
			return m
		case fallback.found():
		case m.found():
			fallback = m
		case !standardLibrary[top] && r.shouldHave(q.from, at.base, base):
			fallback.missing = true
		}
	}
	return fallback
}

// isWhole reports whether base is a module or package that no other folder adds to.
func (r *resolver) isWhole(base string) bool { return r.fileOf(base) != "" && !r.isShared(base) }

// isShared reports whether a package's __init__.py declares it a namespace, the way that predates PEP 420.
func (r *resolver) isShared(folder string) bool {
	file := path.Join(folder, "__init__.py")
	return r.shared.Get(file, func() bool {
		if !r.workspace.IsFile(file) {
			return false
		}
		content, _ := r.workspace.Read(file)
		return strings.Contains(content, "extend_path(") || strings.Contains(content, "declare_namespace(")
	})
}

// shouldHave reports whether the absence of the module at base, under the top-level one at top, is a fault.
func (r *resolver) shouldHave(from importer, top, base string) bool {
	nearest := base
	for nearest != top && !r.moduleAt(nearest).found() {
		nearest = path.Dir(nearest)
	}
	switch m := r.moduleAt(nearest); {
	case m.folder == "": // a module can fake submodules, as six does
		return false
	case m.file != "":
		return !r.isShared(nearest) && !r.isBuilt(base)
	}
	// A folder of modules is a package in all but __init__.py, if it is known to be imported from.
	imported := strings.HasPrefix(from.folder+"/", top+"/") || r.inLibrary(r.projectOf(top), top)
	return imported && slices.ContainsFunc(r.workspace.Files(nearest), isSource) && !r.isBuilt(base)
}

var compiledFrom = []string{".pyx", ".so", ".pyd", ".c", ".cc", ".cpp", ".rs", ".in"}

// isBuilt reports whether the module at base is generated, compiled, or kept out of the workspace.
func (r *resolver) isBuilt(base string) bool {
	if r.workspace.Ignored(base+".py") || r.workspace.Ignored(base+"/__init__.py") {
		return true
	}
	// A compiled module may have submodules of its own.
	for !r.workspace.IsFolder(path.Dir(base)) && path.Dir(base) != "." {
		base = path.Dir(base)
	}
	return slices.ContainsFunc(r.workspace.Files(path.Dir(base)), func(file string) bool {
		return strings.HasPrefix(path.Base(file), path.Base(base)+".") && slices.Contains(compiledFrom, path.Ext(file))
	}) || slices.ContainsFunc(r.projectOf(base).compiled, func(name string) bool {
		return strings.HasSuffix("/"+base, "/"+strings.ReplaceAll(name, ".", "/"))
	})
}
