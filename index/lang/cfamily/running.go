package cfamily

import (
	"regexp"

	"github.com/archls/archls/index/lang"
)

var (
	buildFile = regexp.MustCompile(`^(CMakeLists\.txt|meson\.build|Makefile)$`)
	testCase  = regexp.MustCompile(`(?m)^\s*((it|test|describe|suite|TEST\w*)\s*\(|int main\b)`)
)

// HoldsTests implements lang.TestRunner.
func (Language) HoldsTests(file string, isTest bool, content func() string) bool {
	return isTest && !isHeader(file) && (lang.IsNamedLikeTest(file) || testCase.MatchString(content()))
}

// Governs implements lang.TestRunner.
func (Language) Governs(name string) bool { return buildFile.MatchString(name) }

// CalledThrough implements lang.Prototyper. Callers include the header that declares a function, or its class.
func (Language) CalledThrough(definition lang.Decl, imported string, declaration lang.Decl) bool {
	same := declaration.Name == definition.Name && declaration.Owner == definition.Owner
	return (same || declaration.Name == definition.Owner) && isHeader(imported)
}

// IsMain implements lang.Launcher.
func (Language) IsMain(_ string, facts *lang.Facts, _ func() string) bool {
	return facts.DeclaresMain(lang.Function)
}
