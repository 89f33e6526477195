package golang

// Where an import leads depends on paths, go.mod and go.work alone, never on what a source file says.

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/memo"
)

// module is a go.mod of the workspace.
type module struct {
	path, folder string
	// required lists other modules; replaced maps some of them to local folders.
	required []string
	replaced map[string]string
	// siblings are the modules that share a go.work with this one.
	siblings []*module
}

// resolver maps import paths to folders.
type resolver struct {
	workspace lang.Workspace
	modules   []*module
	byFolder  map[string]*module
	located   func(wanted) string
}

// wanted is an import path, as the files of one module mean it.
type wanted struct {
	from *module
	spec string
}

// noModule stands in for files outside any module.
var noModule = &module{}

// NewResolver implements lang.Language.
func (Language) NewResolver(workspace lang.Workspace) lang.Resolver {
	r := &resolver{workspace: workspace, byFolder: map[string]*module{}}
	r.located = memo.Of(30_000, func(w wanted) string { return r.locate(w.from, w.spec) })
	var works []string
	for _, file := range workspace.Paths() {
		switch path.Base(file) {
		case "go.mod":
			r.readModule(file)
		case "go.work":
			works = append(works, file)
		}
	}
	for _, file := range works {
		r.readWork(file)
	}
	return r
}

func (r *resolver) readModule(file string) {
	content, _ := r.workspace.Read(file)
	m := &module{path: modfile.ModulePath([]byte(content)), folder: path.Dir(file), replaced: map[string]string{}}
	if parsed, err := modfile.Parse(file, []byte(content), nil); err == nil {
		for _, require := range parsed.Require {
			m.required = append(m.required, require.Mod.Path)
		}
		m.replace(m.folder, parsed.Replace)
	}
	if m.path != "" {
		r.modules, r.byFolder[m.folder] = append(r.modules, m), m
	}
}

func (m *module) replace(base string, replacements []*modfile.Replace) {
	for _, replacement := range replacements {
		if modfile.IsDirectoryPath(replacement.New.Path) {
			m.replaced[replacement.Old.Path] = path.Join(base, replacement.New.Path)
		}
	}
}

func (r *resolver) readWork(file string) {
	content, _ := r.workspace.Read(file)
	work, err := modfile.ParseWork(file, []byte(content), nil)
	if err != nil {
		return
	}
	var used []*module
	for _, use := range work.Use {
		if m := r.byFolder[path.Join(path.Dir(file), use.Path)]; m != nil {
			used = append(used, m)
		}
	}
	for _, m := range used {
		m.siblings = used
		m.replace(path.Dir(file), work.Replace)
	}
}

func (r *resolver) moduleOf(folder string) *module {
	for ; r.byFolder[folder] == nil; folder = path.Dir(folder) {
		if folder == "." {
			return noModule
		}
	}
	return r.byFolder[folder]
}

// locate returns the folder that an import names, or "" if it is not the
// workspace's to provide. The longest module path wins.
func (r *resolver) locate(from *module, spec string) string {
	folder, longest := "", 0
	try := func(modulePath, moduleFolder string) {
		rest, ok := strings.CutPrefix(spec, modulePath)
		if ok && len(modulePath) > longest && (rest == "" || rest[0] == '/') {
			folder, longest = "", len(modulePath)
			if moduleFolder != "" && !strings.HasPrefix(moduleFolder, "..") {
				folder = path.Join(moduleFolder, rest)
			}
		}
	}
	try(from.path, from.folder)
	for _, m := range from.siblings {
		try(m.path, m.folder)
	}
	for modulePath, moduleFolder := range from.replaced {
		try(modulePath, moduleFolder)
	}
	// A module required by version is still this workspace's code, one release back.
	for _, m := range r.modules {
		if !lang.IsFixture(m.folder+"/") && (from.path == "" || slices.Contains(from.required, m.path)) {
			try(m.path, m.folder)
		}
	}
	if folder != "" && r.workspace.IsFolder(folder) {
		return folder
	}
	for _, required := range from.required {
		try(required, "")
	}
	if longest == 0 {
		return r.locateStandard(spec)
	}
	return folder
}

// locateStandard serves the Go toolchain's own source, where module "std" has no prefix.
func (r *resolver) locateStandard(spec string) string {
	for _, m := range r.modules {
		if m.path == "std" && r.workspace.IsFolder(path.Join(m.folder, spec)) && !lang.IsFixture(m.folder+"/") {
			return path.Join(m.folder, spec)
		}
	}
	return ""
}

// target returns the folder that an import means in a folder of a module, or "".
func (r *resolver) target(from *module, folder, spec string) string {
	if strings.HasPrefix(spec, ".") {
		return path.Join(folder, spec)
	}
	return r.located(wanted{from, spec})
}
