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
	tree, err := grammar.Parse(source)
	if err != nil || tree.Errors == 0 {
		return tree, err
	}
	masked := genericAlias.ReplaceAllStringFunc(source, func(s string) string { return s[:len(s)-1] + " " })
	masked = strings.ReplaceAll(masked, "new(", "nEw(")
	if masked != source {
		if second, err := grammar.ParseMasked(source, masked); err == nil && second.Errors < tree.Errors {
			return second, nil
		}
	}
	return tree, nil
}

// MayDeclare implements lang.Language.
func (Language) MayDeclare(before, after string) bool {
	switch before {
	case "func ", "type ", "var ", "const ":
		return true
	case "\t": // in a group
		return !strings.HasPrefix(after, "(") && !strings.HasPrefix(after, ".") && !strings.HasPrefix(after, " :=")
	}
	return strings.HasPrefix(before, "func (") && strings.HasSuffix(before, ") ") && strings.HasPrefix(after, "(")
}

// Seals reports whether the indented lines below a line at the margin can declare nothing but fields.
func (Language) Seals(line string) bool {
	return line == "import (" || strings.HasPrefix(line, "func ") && strings.ContainsAny(line[len(line)-1:], "{(,") ||
		(strings.HasPrefix(line, "type ") || strings.HasPrefix(line, "var ")) && strings.HasSuffix(line, "{")
}

// IsTest implements lang.Language.
func (Language) IsTest(path string) bool {
	return strings.HasSuffix(path, "_test.go") || lang.InFolder(path, "testdata")
}
