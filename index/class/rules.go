package class

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/text"
)

// A folder's name says that it is vendored, unless the model claims what is in it. A claim must
// name that folder: the source app/vendor/ does, and src/ does not claim src/vendor/.

var (
	// leftOut names the folders that are not indexed at all.
	leftOut = []string{
		".git", ".hg", ".svn", "node_modules", "bower_components", ".yarn", "vendor", "_vendor", "Pods",
		"site-packages", "__pycache__", ".venv", ".tox",
	}
	// thirdParty names those that are indexed, since the product builds them, but whose docs are not its own.
	thirdParty = []string{"third_party", "third-party", "thirdparty", "3rdparty", "vendored", "deps"}
)

func isLeftOut(name string) bool  { return slices.Contains(leftOut, name) }
func isVendored(name string) bool { return isLeftOut(name) || slices.Contains(thirdParty, name) }

// Rules classifies the paths of one workspace. The zero value goes by names alone.
type Rules struct {
	// Key is the same for rules that decide alike. What is cached of their decisions is kept under it.
	Key   string
	scope model.Scope
}

// ReadRules reads the rules from the model at the root. Its problems are reported when it is loaded.
func ReadRules(read func(file string) (string, error)) Rules {
	content, _ := read(model.RootFile)
	return newRules(model.ReadScope(model.RootFile, content))
}

// WithModels adds the sources of the nodes in the other model files among paths.
func (r Rules) WithModels(paths []string, read func(file string) (string, error)) Rules {
	scope := r.scope
	for _, file := range paths {
		if file == model.RootFile || !model.HasScope(file) || r.Excludes(file) || r.LeavesOut(file, false) || r.Of(file).IsFixture() {
			continue
		}
		content, _ := read(file)
		mentions := func(name string) bool { return strings.Contains(file, name) || strings.Contains(content, name) }
		if slices.ContainsFunc(slices.Concat(leftOut, thirdParty), mentions) { // spares most models a second parse
			scope.Sources = slices.Concat(scope.Sources, model.ReadScope(file, content).Sources)
		}
	}
	return newRules(scope)
}

func newRules(scope model.Scope) Rules {
	claimsNothing := func(source string) bool { return !slices.ContainsFunc(strings.Split(source, "/"), isVendored) }
	scope.Sources = slices.DeleteFunc(scope.Sources, claimsNothing)
	return Rules{Key: fmt.Sprintf("%q", scope), scope: scope}
}

// Excludes reports whether the model lists a path under exclude.
func (r Rules) Excludes(name string) bool { return r.scope.Exclude.Match(name) }

// LeavesOut reports whether a path is or lies in a vendored folder that is not indexed.
// A folder on the way to something that the model claims is not left out.
func (r Rules) LeavesOut(name string, isFolder bool) bool {
	return r.inUnclaimed(name, isFolder, isLeftOut)
}

// MayHoldProduction reports whether a search for the product's code must look into a folder.
func (r Rules) MayHoldProduction(folder string) bool {
	return !r.LeavesOut(folder, true) && (len(r.scope.Production) > 0 || !lang.IsFixture(folder+"/"))
}

// inUnclaimed reports whether a folder of a path has a marked name, and no claim on the path names it.
func (r Rules) inUnclaimed(name string, isFolder bool, marked func(name string) bool) bool {
	start := 0
	for part := range strings.SplitSeq(name, "/") {
		end := start + len(part)
		if (isFolder || end < len(name)) && marked(part) && !r.claims(name, isFolder, name[:end]) {
			return true
		}
		start = end + 1
	}
	return false
}

// claims reports whether the model asks for a path, and names the vendored folder that it lies in.
func (r Rules) claims(name string, isFolder bool, folder string) bool {
	for _, source := range r.scope.Sources {
		leadsToSource := isFolder && text.Within(source, name)
		if text.Within(source, folder) && (text.Within(name, source) || leadsToSource) {
			return true
		}
	}
	for _, pattern := range slices.Concat(r.scope.Production, r.scope.Tests) {
		base, _ := doublestar.SplitPattern(pattern)
		mayHoldMatch := isFolder && (text.Within(base, name) || text.Within(name, base))
		namesFolder := slices.Contains(strings.Split(pattern, "/"), path.Base(folder))
		if namesFolder && (mayHoldMatch || model.Globs{pattern}.Match(name)) {
			return true
		}
	}
	return false
}
