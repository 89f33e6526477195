package typescript

import (
	"strings"

	"github.com/smacker/go-tree-sitter/typescript/tsx"
	grammars "github.com/smacker/go-tree-sitter/typescript/typescript"

	"github.com/archls/archls/index/lang/syntax"
)

var (
	plainGrammar = syntax.NewGrammar(grammars.GetLanguage())
	// JavaScript is read as TSX, so that there is one set of node kinds, and
	// renaming a file from .js to .ts changes no fingerprint.
	jsxGrammar = syntax.NewGrammar(tsx.GetLanguage())
)

// Parse implements lang.Language.
func (Language) Parse(extension, source string) (*syntax.Tree, error) {
	masked, grammar := source, extension
	if isComponent(extension) {
		masked, grammar = maskComponent(extension, source), ".ts"
		if jsxScript.MatchString(source) {
			grammar = ".tsx"
		}
	}
	tree, err := parse(grammar, source, masked)
	if err == nil {
		tree.Extension = extension
	}
	return tree, err
}

// parse reads source, of which masked is a copy that may have parts overwritten.
func parse(extension, source, masked string) (*syntax.Tree, error) {
	grammar := jsxGrammar
	if strings.HasSuffix(extension, "ts") {
		grammar = plainGrammar
	}
	masked = maskImportTypes(masked)
	tree, err := grammar.ParseMasked(source, masked)
	if err != nil {
		return nil, err
	}
	// Masks for rare syntax are only paid for by files that fail without them.
	for _, mask := range []func(string) string{maskGaps, maskMemberStarts} {
		if tree.Errors == 0 {
			break
		}
		further := mask(masked)
		if further == masked {
			continue
		}
		masked = further
		if next, err := grammar.ParseMasked(source, masked); err == nil && next.Errors <= tree.Errors {
			tree = next
		}
	}
	return tree, nil
}
