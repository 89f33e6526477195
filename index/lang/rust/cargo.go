package rust

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/archls/archls/index/lang"
)

// table is a table of Cargo.toml. Most keys there take either a plain value or a table.
type table map[string]any

func (t table) table(key string) table {
	inner, _ := t[key].(map[string]any)
	return inner
}

func (t table) text(key string) string {
	value, _ := t[key].(string)
	return value
}

// cargoPackage is a Cargo.toml with the files below it.
type cargoPackage struct {
	folder   string
	manifest table
	files    []string
	// library is the root file of the library crate, and roots those of the other crates.
	library, libraryName string
	roots                []string
	edition2015          bool
	// dependencies holds the workspace's packages by the names that code knows them under.
	dependencies map[string]*cargoPackage
}

// scope differs from the folder, which would make imports name folders.
func (p *cargoPackage) scope() string { return "cargo:" + p.folder }

type resolver struct {
	workspace lang.Workspace
	byFolder  map[string]*cargoPackage
	// loose holds the files that are under no manifest.
	loose *cargoPackage
}

// NewResolver implements lang.Language.
func (Language) NewResolver(workspace lang.Workspace) lang.Resolver {
	r := &resolver{workspace: workspace, byFolder: map[string]*cargoPackage{}, loose: &cargoPackage{}}
	for _, file := range workspace.Paths() {
		if path.Base(file) == "Cargo.toml" {
			p := &cargoPackage{folder: path.Dir(file), manifest: table{}}
			content, _ := workspace.Read(file)
			_ = toml.Unmarshal([]byte(content), &p.manifest) // a broken manifest leaves the usual layout
			r.byFolder[p.folder] = p
		}
	}
	for _, file := range workspace.Paths() {
		if strings.HasSuffix(file, ".rs") {
			p := r.packageOf(file)
			p.files = append(p.files, file)
		}
	}
	for _, p := range r.byFolder {
		p.findTargets()
	}
	for _, p := range r.byFolder {
		r.findDependencies(p)
	}
	return r
}

func (r *resolver) packageOf(file string) *cargoPackage {
	for file != "." {
		file = path.Dir(file)
		if r.byFolder[file] != nil {
			return r.byFolder[file]
		}
	}
	return r.loose
}

func crateName(name string) string { return strings.ReplaceAll(name, "-", "_") }

func join(folder, file string) string { return path.Join(folder, strings.ReplaceAll(file, `\`, "/")) }

func (p *cargoPackage) findTargets() {
	about := p.manifest.table("package")
	library := p.manifest.table("lib")
	p.library = join(p.folder, cmp.Or(library.text("path"), "src/lib.rs"))
	p.libraryName = crateName(cmp.Or(library.text("name"), about.text("name")))
	p.edition2015 = about != nil && (about["edition"] == nil || about.text("edition") == "2015")
	p.roots = []string{join(p.folder, "src/main.rs"), join(p.folder, cmp.Or(about.text("build"), "build.rs"))}
	for _, kind := range []string{"bin", "example", "test", "bench"} {
		targets, _ := p.manifest[kind].([]any)
		for _, entry := range targets {
			if target, _ := entry.(map[string]any); table(target).text("path") != "" {
				p.roots = append(p.roots, join(p.folder, table(target).text("path")))
			}
		}
	}
	for _, file := range p.files {
		folder := path.Dir(strings.TrimSuffix(strings.TrimPrefix(file, p.folder+"/"), "/main.rs"))
		if slices.Contains([]string{"src/bin", "examples", "tests", "benches"}, folder) {
			p.roots = append(p.roots, file)
		}
	}
}

// workspaceOf finds the package that holds p's [workspace] table, or else p.
func (r *resolver) workspaceOf(p *cargoPackage) *cargoPackage {
	if named := p.manifest.table("package").text("workspace"); named != "" {
		return cmp.Or(r.byFolder[join(p.folder, named)], p)
	}
	for above := p; above != r.loose; above = r.packageOf(above.folder) {
		if above.manifest["workspace"] != nil {
			return above
		}
	}
	return p
}

func (r *resolver) findDependencies(p *cargoPackage) {
	root := r.workspaceOf(p)
	targets := p.manifest.table("target")
	if p.manifest.table("package").table("edition") != nil {
		p.edition2015 = root.manifest.table("workspace").table("package").text("edition") == "2015"
	}
	p.dependencies = map[string]*cargoPackage{}
	sections := []table{p.manifest}
	for _, platform := range slices.Sorted(maps.Keys(targets)) {
		sections = append(sections, targets.table(platform))
	}
	for _, kind := range []string{"dev_dependencies", "dev-dependencies", "build_dependencies", "build-dependencies", "dependencies"} {
		for _, section := range sections {
			for _, key := range slices.Sorted(maps.Keys(section.table(kind))) {
				r.addDependency(p, root, key, section.table(kind).table(key))
			}
		}
	}
}

func (r *resolver) addDependency(p, root *cargoPackage, key string, entry table) {
	base, renamed := p.folder, entry.text("package")
	if entry["workspace"] == true {
		base = root.folder
		entry = root.manifest.table("workspace").table("dependencies").table(key)
		renamed = entry.text("package")
	}
	if entry.text("path") == "" {
		patches := root.manifest.table("patch").table(cmp.Or(entry.text("git"), entry.text("registry"), "crates-io"))
		base = root.folder
		entry = patches.table(cmp.Or(renamed, key))
	}
	if other := r.byFolder[join(base, entry.text("path"))]; other != nil && entry.text("path") != "" {
		if renamed == "" {
			key = cmp.Or(other.libraryName, key)
		}
		p.dependencies[crateName(key)] = other
	}
}
