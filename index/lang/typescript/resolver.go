package typescript

// What a specifier means depends on its importer's folder and project, on paths and on manifests, never on
// what a source file declares. Re-exports are only marked here, by Link.As, and followed by the caller.

import (
	"iter"
	"path"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/memo"
)

// resolver maps specifiers to files. Manifests are all read when it is made, so
// that only the answers it remembers need a lock.
type resolver struct {
	workspace lang.Workspace
	// manifests is by folder; members lists the packages under each root of workspaces by name.
	manifests map[string]*manifest
	members   map[string]map[string]*manifest
	// settings and projects are by file; nearest holds each folder's own tsconfig or jsconfig.
	settings map[string]settings
	projects map[string]*project
	nearest  map[string]*project

	// bundled holds the aliases of the bundlers' configs in each folder.
	bundled map[string][]alias
	// hasPlatforms is set if any manifest asks for React Native.
	hasPlatforms bool

	answers memo.Map[question, answer]
}

// importer is all about a file that decides what its imports mean.
type importer struct {
	folder   string
	project  *project
	commonJS bool
}

type question struct {
	importer
	spec string
}

// NewResolver implements lang.Language.
func (Language) NewResolver(workspace lang.Workspace) lang.Resolver {
	r := &resolver{
		workspace: workspace, manifests: map[string]*manifest{}, members: map[string]map[string]*manifest{},
		settings: map[string]settings{}, projects: map[string]*project{}, nearest: map[string]*project{".": {}}, bundled: map[string][]alias{},
	}
	var configs []string
	patterns := map[string][]string{}
	for _, file := range workspace.Paths() {
		var found []string
		switch name := path.Base(file); {
		case name == "package.json":
			found = r.readManifest(file)
		case name == "pnpm-workspace.yaml":
			found = r.readPnpmWorkspace(file)
		case strings.Contains(name, ".conf") && bundlerConfig.MatchString(name):
			r.readAliases(file)
		case name == "lerna.json":
			found = readJSON(workspace, file).get("packages").texts()
		case name == "jsconfig.json" || (strings.HasPrefix(name, "tsconfig.") && strings.HasSuffix(name, ".json")):
			configs = append(configs, file)
		}
		if len(found) > 0 {
			patterns[path.Dir(file)] = append(patterns[path.Dir(file)], found...)
		}
	}
	for root, list := range patterns {
		r.addMembers(root, list)
	}
	for _, file := range configs { // sorted, so a tsconfig replaces a jsconfig
		p, folder := r.readProject(file), path.Dir(file)
		if name := path.Base(file); name == "tsconfig.json" || name == "jsconfig.json" {
			r.nearest[folder] = p
		}
		if m := r.manifests[folder]; m != nil {
			m.projects = append(m.projects, p)
		}
	}
	return r
}

// upward yields a folder and those above it, up to the root.
func upward(folder string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(folder) && folder != path.Dir(folder) {
			folder = path.Dir(folder)
		}
	}
}

func (r *resolver) importerOf(file string) importer {
	from := importer{folder: path.Dir(file), commonJS: strings.HasSuffix(file, ".cjs") || strings.HasSuffix(file, ".cts")}
	for folder := range upward(from.folder) {
		if p := r.nearest[folder]; p != nil {
			from.project = p.owner(file)
			break
		}
	}
	return from
}

// Linker implements lang.Resolver.
func (r *resolver) Linker(facts func(string) *lang.Facts) lang.Linker {
	return func(file string) lang.Links { return r.link(file, facts(file)) }
}

func (r *resolver) link(file string, facts *lang.Facts) lang.Links {
	var out lang.Links
	if facts == nil {
		return out
	}
	from := r.importerOf(file)
	targets := make([]string, len(facts.Imports))
	for i, imported := range facts.Imports {
		spec := strings.Clone(imported.Spec) // it may be part of a whole file's text
		var found answer
		if imported.Form == lang.Pattern {
			found.others = r.matching(from, spec)
		} else {
			found = r.answers.Get(question{from, spec}, func() answer { return r.resolve(from, spec) })
		}
		if found.missing && imported.Form == lang.Stated {
			out.Unresolved = append(out.Unresolved, int32(i))
		}
		if found.file != "" && found.file != file {
			targets[i] = found.file
			out.Links = append(out.Links, lang.Link{To: found.file, Kind: imported.Kind, Import: int32(i), Use: lang.None})
		}
		for _, other := range found.others {
			out.Links = append(out.Links, lang.Link{To: other, Kind: imported.Kind, Import: int32(i), Use: lang.None})
		}
	}
	for i, use := range facts.Uses {
		if to := targets[use.Import]; to != "" {
			out.Links = append(out.Links, lang.Link{
				To: to, Kind: facts.Imports[use.Import].Kind, Import: use.Import, Use: int32(i), Name: use.Name, As: use.As,
			})
		}
	}
	return out
}
