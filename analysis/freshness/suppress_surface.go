package freshness

// What builds, tests or numbers a package is declared like its API, but no doc of the package answers for it.

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/text"
)

var (
	// toolFile matches the names by which a tool finds its script or settings, in any folder.
	toolFile = regexp.MustCompile(`^((vite|vitest|jest|webpack|rollup|rolldown|rspack|esbuild|tsup|tsdown|babel|eslint|prettier|postcss|tailwind|` +
		`playwright|cypress|karma)(\.[\w-]+)*\.(config|conf|setup|workspace)(\.[\w-]+)*\.[cm]?[jt]s|\.\w+rc\.[cm]?js|` +
		`([gG]ulpfile|Gruntfile)\.[cm]?[jt]s|(noxfile|conanfile)\.py|magefile\.go|.*\.gradle\.kts)$`)
	// besideManifest matches names that are a tool's only at the top of a package: src/app.config.ts and src/build.rs are the product.
	besideManifest = regexp.MustCompile(`^(.+\.config\.[cm]?[jt]s|build\.rs|setup\.py)$`)
	// productFolder matches the folders in which even one named scripts is the product.
	productFolder = regexp.MustCompile(`(^|/)(src|lib|internal|pkg)/`)
	versionName   = regexp.MustCompile(`(?i)^_*((app|cli|lib|package|sdk)_?)?version(_?(info|string|tuple))?_*$`)
)

// isBuildScript reports whether a change is in a tool's file or a folder of scripts, and the model does not ask for that by name.
func isBuildScript(c *docCheck, s suspicion) bool {
	file := s.change.Place.Path
	tooling := c.toolingAround(file)
	if tooling == "" || c.snapshot.Model.Production.Match(file) {
		return false
	}
	return !slices.ContainsFunc(c.nodes, func(node *model.Node) bool {
		return slices.ContainsFunc(node.Sources, func(source model.LocatedString) bool {
			return text.Within(source.Value, tooling) && text.Within(file, source.Value)
		})
	})
}

// toolingAround returns the folder of scripts that a file is in, or the file if it is a tool's, or "".
func (c *docCheck) toolingAround(file string) string {
	if above, _, found := strings.Cut("/"+file, "/scripts/"); found && !productFolder.MatchString(above+"/") {
		return strings.TrimPrefix(above+"/scripts", "/")
	}
	name := path.Base(file)
	if toolFile.MatchString(name) || (besideManifest.MatchString(name) && c.isTopFor(file)) {
		return file
	}
	return ""
}

// isTopFor reports whether a file stands at the top of a package of its language.
func (c *docCheck) isTopFor(file string) bool {
	beside := func(name string) bool { return c.snapshot.IsFile(path.Join(path.Dir(file), name)) }
	switch path.Ext(file) {
	case ".py": // setup.py may be the only manifest
		return !beside("__init__.py")
	case ".rs":
		return beside("Cargo.toml")
	}
	return beside("package.json")
}

func isVersionBump(_ *docCheck, s suspicion) bool {
	now := s.change.After
	return s.change.Kind == lang.Changed && now.Kind == lang.Constant && now.Owner == "" && versionName.MatchString(now.Name)
}
