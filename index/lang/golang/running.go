package golang

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
)

var (
	buildFile       = regexp.MustCompile(`^go\.(mod|sum|work)$`)
	builtExtensions = strings.Fields(".go .s .S .syso .c .h .cc .cpp .cxx .hh .hpp .hxx .m .f .swig")
	// directive also matches C for cgo, and the output that an example must print.
	directive = regexp.MustCompile(`^//(go:|export | \+build|\s*(?i:(unordered )?output:))|#(cgo|include)\b`)
)

// HoldsTests implements lang.TestRunner.
func (Language) HoldsTests(file string, _ bool, _ func() string) bool {
	return strings.HasSuffix(file, "_test.go")
}

// Governs implements lang.TestRunner.
func (Language) Governs(name string) bool { return buildFile.MatchString(name) }

// BuildsIn implements lang.PackageBuilder.
func (Language) BuildsIn(file string) bool {
	return slices.Contains(builtExtensions, path.Ext(file)) && !strings.HasSuffix(file, "_test.go")
}

// Embeds implements lang.PackageBuilder.
func (Language) Embeds(facts *lang.Facts) bool {
	return slices.ContainsFunc(facts.Imports, func(i lang.Import) bool { return i.Spec == "embed" })
}

// IsDirective implements lang.Director.
func (Language) IsDirective(comment string) bool { return directive.MatchString(comment) }

// IsMain implements lang.Launcher.
func (Language) IsMain(_ string, facts *lang.Facts, _ func() string) bool {
	return facts.Package == "main" && facts.DeclaresMain(lang.Function)
}
