package typescript

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
)

func (s *search) conditions() []string {
	format := "import"
	if s.commonJS {
		format = "require"
	}
	return append([]string{"source", "types", "node", format}, s.project.conditions...)
}

// private resolves "#name" through the `imports` of the nearest manifest.
func (s *search) private(spec string) bool {
	s.expected = true
	m := s.manifestOf(s.folder)
	if m == nil {
		return false
	}
	for _, target := range mapped(m.imports, spec, s.conditions()) {
		if isRelative(target) {
			if s.entryPoint(m, []string{target}) {
				return true
			}
			continue
		}
		s.expected = false
		return s.packaged(m.folder, target)
	}
	return false
}

// packaged resolves a specifier that starts with the name of a package.
func (s *search) packaged(folder, spec string) bool {
	name, subpath := splitPackage(spec)
	m := s.packageNamed(folder, name)
	if m == nil {
		return false
	}
	s.expected = true
	if m.exports.exists() && !m.exports.isNull() {
		targets := mapped(m.exports, subpath, s.conditions())
		return len(targets) > 0 && (s.entryPoint(m, targets) || s.conventional(m, subpath))
	}
	if subpath == "." {
		return s.folderModule(m.folder) || s.conventional(m, subpath)
	}
	return s.entryPoint(m, []string{subpath}) || s.module(path.Join(m.folder, subpath)) || s.conventional(m, subpath)
}

// entryPoint finds the source behind the first of a package's targets that has one.
func (s *search) entryPoint(m *manifest, targets []string) bool {
	for _, target := range targets {
		file := path.Join(m.folder, target)
		s.tried = append(s.tried, file)
		exists := s.file(file) || s.index(file)
		if (exists && !builtFile.MatchString(s.found)) || s.builtFrom(m, file) || exists {
			return true
		}
	}
	return false
}

var (
	builtFile = regexp.MustCompile(`\.(?:d\.[cm]?ts|[cm]?js)$`)
	// builtEnding also covers the formats in "index.esm.min.js".
	builtEnding   = regexp.MustCompile(`(?:\.(?:esm?|cjs|umd|min|module|modern))*\.(?:d\.[cm]?ts|[cm]?js|jsx)$`)
	builtFolders  = []string{"dist", "lib", "build", "out", "esm", "es", "cjs", "mjs", "umd", "commonjs", "module", "types", "typescript", "dts"}
	sourceFolders = []string{"src", "source"}
)

// builtFrom finds the source that a build turns into file.
func (s *search) builtFrom(m *manifest, file string) bool {
	stem := builtEnding.ReplaceAllString(file, "")
	for _, p := range m.projects {
		for _, out := range []string{p.declarationDir, p.outDir} {
			rest, ok := within(out, stem)
			if ok && out != "" && (s.source(cmp.Or(p.rootDir, path.Join(m.folder, "src")), rest) || s.source(m.folder, rest)) {
				return true
			}
		}
	}
	rest, _ := within(m.folder, stem)
	for {
		folder, below, _ := strings.Cut(rest, "/")
		if !slices.Contains(builtFolders, folder) {
			return false
		}
		rest = below
		// The package's root is the last resort, since an index there may be a stub that loads the build.
		if s.conventional(m, rest) || (!s.workspace.IsFolder(path.Join(m.folder, folder)) && (s.source(path.Join(m.folder, "lib"), rest) || s.source(m.folder, rest))) {
			return true
		}
	}
}

// conventional looks for a subpath in the folder where packages keep their source.
func (s *search) conventional(m *manifest, subpath string) bool {
	return slices.ContainsFunc(sourceFolders, func(folder string) bool { return s.source(path.Join(m.folder, folder), subpath) })
}

func (s *search) source(folder, stem string) bool {
	target := path.Join(folder, stem)
	return (target != folder && (s.file(target) || s.withEnding(target, bundlerEndings))) || s.index(target)
}
