// Package golang reads Go. Build constraints are ignored: every file counts, and
// variants of one declaration are one symbol.
package golang

import (
	"regexp"
	"strings"

	grammars "github.com/smacker/go-tree-sitter/golang"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
)

// Language is Go.
type Language struct{}

var grammar = syntax.NewGrammar(grammars.GetLanguage())

// Extensions implements lang.Language.
func (Language) Extensions() []string { return []string{".go"} }

// Fences implements lang.Language.
func (Language) Fences() map[string]string { return map[string]string{"go": ".go", "golang": ".go"} }

var genericAlias = regexp.MustCompile(`(?m)^(?:type |\t)\w+\[\w+(?:, \w+)* [^=\n]*\] =`)

// Parse implements lang.Language. The grammar predates generic aliases and
// new(expr), so a file that fails is tried again with those two masked.
func (Language) Parse(_, source string) (*syntax.Tree, error) {
	return grammar.ParseOrMask(source, source, func(masked string) string {
		masked = genericAlias.ReplaceAllStringFunc(masked, func(s string) string { return s[:len(s)-1] + " " })
		return strings.ReplaceAll(masked, "new(", "nEw(")
	})
}

var builtins = strings.Fields("append len make max min new panic print recover")

// Traits implements lang.Language.
func (Language) Traits(string) lang.Traits {
	return lang.Traits{FingerprintVersion: 1, Fence: "go", Manifests: []string{"go.mod"}, ShowsReceiver: true, FunctionOpening: "func ", Builtins: builtins, EnumOf: enumOf}
}

// enumOf takes the constants of a type that their own file declares for an enum.
func enumOf(outline *lang.Outline, d lang.Decl) string {
	constant, _ := outline.Signature(d.Symbol())
	rest, isConstant := strings.CutPrefix(constant.Text, "const "+d.Name+" ")
	typeName, _, _ := strings.Cut(rest, " ")
	if declared, found := outline.Signature(typeName); !isConstant || !found || declared.Kind != lang.Type {
		return ""
	}
	return typeName
}

// IsTest implements lang.Language.
func (Language) IsTest(path string) bool {
	return strings.HasSuffix(path, "_test.go") || lang.InFolder(path, "testdata")
}
