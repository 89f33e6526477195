package typescript

import (
	"path"
	"slices"
	"strings"
)

// answer is what a specifier means. With neither field set it is an asset, or
// something that is not the workspace's to provide.
type answer struct {
	file string
	// others lists the further files of a pattern, or of other platforms.
	others  []string
	missing bool
}

// search looks for one specifier. Its methods report whether they found a file.
type search struct {
	*resolver
	importer
	// found is the file, once there is one.
	found string
	// tried lists the paths that were looked for; expected is set if one of them should exist.
	tried    []string
	expected bool
}

func (r *resolver) resolve(from importer, spec string) answer {
	spec, query, _ := strings.Cut(spec, "?")
	s := search{resolver: r, importer: from}
	found := s.specifier(spec)
	var variants []string
	if r.hasPlatforms && len(s.tried) > 0 {
		variants = r.platformFiles(s.tried[len(s.tried)-1])
	}
	switch {
	case !found && len(variants) > 0:
		return answer{file: variants[0], others: variants[1:]}
	case !found:
		isGenerated := path.Base(spec) == "$types" || path.Base(spec) == "$types.js" // by SvelteKit, beside each route
		return answer{missing: s.expected && !isGenerated && !slices.ContainsFunc(s.tried, s.outOfSight)}
	case (query != "" && !strings.Contains(query, "worker")) || !isModuleFile(s.found):
		return answer{} // a query asks a bundler for the file's text or address, not for the module
	}
	return answer{file: s.found, others: variants}
}

func isRelative(spec string) bool {
	return spec == "." || spec == ".." || strings.HasPrefix(spec, "./") || strings.HasPrefix(spec, "../")
}

func isSource(file string) bool { return substitutes[path.Ext(file)] != nil }

func isModuleFile(file string) bool {
	return isSource(file) || isComponent(path.Ext(file)) || path.Ext(file) == ".json"
}

func (s *search) specifier(spec string) bool {
	if isRelative(spec) {
		s.expected = true
		return s.relative(spec)
	}
	name, _ := splitPackage(spec)
	if a, star, ok := s.project.alias(spec); ok {
		for _, target := range a.targets {
			if s.module(strings.Replace(target, "*", star, 1)) {
				return true
			}
		}
		// A catch-all, or a pattern such as "@*", also matches installed packages.
		s.expected = !strings.HasPrefix(a.pattern, "*") && !s.isDependency(s.folder, name)
	} else if s.project.baseURL != "" && s.module(path.Join(s.project.baseURL, spec)) {
		return true
	}
	targets, isOwn := s.aliased(s.folder, spec)
	if slices.ContainsFunc(targets, s.module) {
		return true
	}
	s.expected = s.expected || isOwn
	if !s.expected {
		s.tried = nil
	}
	if strings.HasPrefix(spec, "#") {
		return s.private(spec)
	}
	return s.packaged(s.folder, spec)
}

func (s *search) relative(spec string) bool {
	target := path.Join(s.folder, spec)
	if name := path.Base(spec); strings.HasSuffix(spec, "/") || name == "." || name == ".." {
		s.tried = append(s.tried, target)
		return s.folderModule(target)
	}
	if s.module(target) {
		return true
	}
	for _, root := range s.project.rootDirs {
		if rest, ok := within(root, target); ok {
			for _, other := range s.project.rootDirs {
				if s.module(path.Join(other, rest)) {
					return true
				}
			}
		}
	}
	return false
}

// substitutes lists what the compiler tries in place of an extension, in order.
var substitutes = map[string][]string{
	".js": {".ts", ".tsx", ".d.ts", ".js", ".jsx"}, ".jsx": {".tsx", ".ts", ".d.ts", ".jsx", ".js"},
	".mjs": {".mts", ".d.mts", ".mjs"}, ".cjs": {".cts", ".d.cts", ".cjs"},
	".ts": {".ts", ".tsx", ".d.ts"}, ".tsx": {".tsx", ".ts", ".d.ts"}, ".mts": {".mts", ".d.mts"}, ".cts": {".cts", ".d.cts"},
}

// The compiler adds the first list to a path; Node and bundlers also add the second.
var (
	compilerEndings = []string{".ts", ".tsx", ".d.ts", ".js", ".jsx"}
	bundlerEndings  = []string{".mts", ".mjs", ".cts", ".cjs", ".json", ".vue", ".svelte", ".astro", ".node", ""}
)

// module looks for a path as a file, then as a folder.
func (s *search) module(target string) bool {
	s.tried = append(s.tried, target)
	return s.file(target) || s.folderModule(target) || s.withEnding(target, bundlerEndings)
}

func (s *search) file(target string) bool {
	extension := path.Ext(target)
	if extension != "" && !isSource(target) && s.withEnding(target, []string{""}) {
		return true
	}
	return s.withEnding(strings.TrimSuffix(target, extension), substitutes[extension]) || s.withEnding(target, compilerEndings)
}

func (s *search) withEnding(stem string, endings []string) bool {
	suffixes := s.project.suffixes
	if !slices.Contains(suffixes, "") {
		suffixes = append(slices.Clip(suffixes), "")
	}
	for _, ending := range endings {
		for _, suffix := range suffixes {
			if file := stem + suffix + ending; s.workspace.IsFile(file) {
				s.found = file
				return true
			}
		}
	}
	return false
}

func (s *search) folderModule(folder string) bool {
	if m := s.manifests[folder]; m != nil && s.entryPoint(m, m.entries) {
		return true
	}
	return s.index(folder)
}

func (s *search) index(folder string) bool {
	stem := path.Join(folder, "index")
	return s.workspace.IsFolder(folder) && (s.withEnding(stem, compilerEndings) || s.withEnding(stem, bundlerEndings))
}

// outOfSight reports whether a module could exist where the workspace does not look.
func (s *search) outOfSight(target string) bool {
	if target == ".." || strings.HasPrefix(target, "../") || slices.Contains(strings.Split(target, "/"), "node_modules") {
		return true
	}
	stem := target
	if isSource(target) {
		stem = strings.TrimSuffix(target, path.Ext(target))
	}
	// Ignoring *.js or *.d.ts is how projects hide compiler output, and excuses no
	// import of a source; so it counts only if a made-up name is not ignored too.
	for _, ending := range []string{".js", ".d.ts", ".json"} {
		if s.workspace.Ignored(stem+ending) && !s.workspace.Ignored(path.Join(path.Dir(target), "\u2400"+ending)) {
			return true
		}
	}
	return s.workspace.Ignored(target) || s.workspace.Ignored(stem+".ts") || s.workspace.Ignored(stem+".tsx") ||
		s.workspace.Ignored(path.Join(target, "index.ts"))
}
