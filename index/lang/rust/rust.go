// Package rust reads Rust. Every cfg counts but cfg(test), whose code has no
// declarations, and no links outside test files. Macros are not expanded.
package rust

import (
	"path"
	"strings"

	"github.com/archls/archls/index/lang"
)

// Language is Rust.
type Language struct{}

// Extensions implements lang.Language.
func (Language) Extensions() []string { return []string{".rs"} }

// Fences implements lang.Language.
func (Language) Fences() map[string]string {
	fences := map[string]string{"rust": ".rs", "rs": ".rs"}
	for _, attribute := range []string{"ignore", "no_run", "should_panic"} {
		fences["rust,"+attribute] = ".rs"
	}
	return fences
}

// Traits implements lang.Language.
func (Language) Traits(string) lang.Traits {
	return lang.Traits{FingerprintVersion: 1, Fence: "rust", Manifests: []string{"Cargo.toml"}, FunctionOpening: "fn ", EnumOf: lang.EnumByKeyword}
}

// IsTest implements lang.Language.
func (Language) IsTest(file string) bool {
	stem := strings.TrimSuffix(path.Base(file), ".rs")
	return stem == "tests" || strings.HasSuffix(stem, "_test") || strings.HasSuffix(stem, "_tests") ||
		lang.InFolder(file, "tests", "benches", "testdata", "fuzz_targets")
}
