package rust

import (
	"path"
	"regexp"

	"github.com/archls/archls/index/lang"
)

var (
	buildFile = regexp.MustCompile(`^(Cargo\.(toml|lock)|(build|lib|main|mod)\.rs)$`)
	testCase  = regexp.MustCompile(`#\[[\w:]*test`)
)

// HoldsTests implements lang.TestRunner. Unit tests stand in the file that they test.
func (Language) HoldsTests(file string, isTest bool, content func() string) bool {
	return (isTest && path.Base(path.Dir(file)) == "tests") || testCase.MatchString(content())
}

// Governs implements lang.TestRunner.
func (Language) Governs(name string) bool { return buildFile.MatchString(name) }

// CalledThrough implements lang.Prototyper. A method's callers import its type.
func (Language) CalledThrough(definition lang.Decl, _ string, declaration lang.Decl) bool {
	return declaration.Name == definition.Owner
}

// IsMain implements lang.Launcher.
func (Language) IsMain(_ string, facts *lang.Facts, _ func() string) bool {
	return facts.DeclaresMain(lang.Function)
}
