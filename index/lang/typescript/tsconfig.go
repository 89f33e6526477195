package typescript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// project is what a tsconfig.json or jsconfig.json says about resolution, with
// all it extends. Paths are relative to the workspace.
type project struct {
	baseURL, outDir, declarationDir, rootDir string
	aliases                                  []alias
	rootDirs, suffixes, conditions           []string
	// include lists patterns and files.
	include, exclude []string
	references       []*project
}

// alias is an entry of `paths`.
type alias struct {
	pattern string
	targets []string
}

// setting is an option with the folder of the file that sets it, which its paths start from.
type setting struct {
	jsonValue
	folder string
}

// settings holds compiler options and the lists of files, by name.
type settings map[string]setting

// readSettings merges a file over those that it extends.
func (r *resolver) readSettings(file string) settings {
	if known, ok := r.settings[file]; ok {
		return known
	}
	r.settings[file] = nil // ends a loop of extends
	merged := settings{}
	document := readJSON(r.workspace, file)
	folder := path.Dir(file)
	for _, base := range document.get("extends").texts() {
		if found := r.locateConfig(folder, base); found != "" {
			for name, value := range r.readSettings(found) {
				if name != "references" {
					merged[name] = value
				}
			}
		}
	}
	for name, value := range document.get("compilerOptions").entries() {
		merged[name] = setting{value, folder}
	}
	for _, name := range []string{"files", "include", "exclude", "references"} {
		if value := document.get(name); value.exists() {
			merged[name] = setting{value, folder}
		}
	}
	r.settings[file] = merged
	return merged
}

// locateConfig finds the file that `extends` names, or returns "".
func (r *resolver) locateConfig(folder, spec string) string {
	var candidates []string
	spec = slashed(spec)
	if isRelative(spec) {
		candidates = []string{path.Join(folder, spec)}
	} else if name, subpath := splitPackage(spec); r.packageNamed(folder, name) != nil {
		p := r.packageNamed(folder, name)
		targets := mapped(p.exports, subpath, []string{"node", "require", "types"})
		if subpath == "." && p.tsconfig != "" {
			targets = append(targets, p.tsconfig)
		}
		for _, target := range append(targets, subpath) {
			candidates = append(candidates, path.Join(p.folder, target))
		}
	}
	for _, candidate := range candidates {
		for _, file := range []string{candidate, candidate + ".json", path.Join(candidate, "tsconfig.json")} {
			if r.workspace.IsFile(file) || r.isGenerated(file) {
				return file
			}
		}
	}
	return ""
}

// isGenerated reports whether a file that git ignores is on disk, as the tsconfig that a framework writes may be.
func (r *resolver) isGenerated(file string) bool {
	if !strings.HasSuffix(file, ".json") || !r.workspace.Ignored(file) {
		return false
	}
	_, exists := r.workspace.Read(file)
	return exists
}

func slashed(file string) string { return strings.ReplaceAll(file, `\`, "/") }

func (r *resolver) readProject(file string) *project {
	if known := r.projects[file]; known != nil {
		return known
	}
	s, folder := r.readSettings(file), path.Dir(file)
	place := func(base, written string) string {
		if rest, ok := strings.CutPrefix(written, "${configDir}"); ok {
			base, written = folder, rest
		}
		return path.Join(base, slashed(written))
	}
	places := func(name string) []string {
		var list []string
		for _, written := range s[name].texts() {
			list = append(list, place(s[name].folder, written))
		}
		return list
	}
	single := func(name string) string { return cmp.Or(places(name)...) }
	p := &project{
		baseURL: single("baseUrl"), outDir: single("outDir"), declarationDir: single("declarationDir"), rootDir: single("rootDir"),
		rootDirs: places("rootDirs"), suffixes: s["moduleSuffixes"].texts(), conditions: s["customConditions"].texts(),
		include: append(places("files"), places("include")...), exclude: places("exclude"),
	}
	r.projects[file] = p
	if !s["files"].exists() && !s["include"].exists() {
		p.include = []string{folder}
	}
	for pattern, targets := range s["paths"].entries() {
		a := alias{pattern: pattern}
		for _, target := range targets.texts() {
			a.targets = append(a.targets, place(cmp.Or(p.baseURL, s["paths"].folder), target))
		}
		p.aliases = append(p.aliases, a)
	}
	for _, reference := range s["references"].elements() {
		if found := r.locateConfig(folder, "./"+reference.get("path").text()); found != "" {
			p.references = append(p.references, r.readProject(found))
		}
	}
	return p
}

func (p *project) includes(file string) bool {
	matches := func(pattern string) bool {
		return pattern == "." || strings.HasPrefix(file, pattern+"/") || file == pattern ||
			(strings.ContainsAny(pattern, "*?") && (doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file)))
	}
	return slices.ContainsFunc(p.include, matches) && !slices.ContainsFunc(p.exclude, matches)
}

// owner picks, of a project and those it refers to, the one that compiles file.
func (p *project) owner(file string) *project {
	if len(p.references) == 0 {
		return p
	}
	seen := map[*project]bool{p: true}
	for queue := []*project{p}; len(queue) > 0; queue = queue[1:] {
		if queue[0].includes(file) {
			return queue[0]
		}
		for _, next := range queue[0].references {
			if !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return p
}

// alias finds the entry of `paths` for spec, and what its * stands for.
func (p *project) alias(spec string) (best alias, star string, found bool) {
	longest := -1
	for _, a := range p.aliases {
		if a.pattern == spec {
			return a, "", true
		}
		if middle, ok := matchStar(a.pattern, spec); ok && strings.Index(a.pattern, "*") > longest {
			best = a
			star = middle
			longest = strings.Index(a.pattern, "*")
		}
	}
	return best, star, longest >= 0
}

// matchStar returns what the * of a pattern stands for in s.
func matchStar(pattern, s string) (string, bool) {
	prefix, suffix, starred := strings.Cut(pattern, "*")
	rest, ok := strings.CutPrefix(s, prefix)
	if !starred || !ok {
		return "", false
	}
	return strings.CutSuffix(rest, suffix)
}
