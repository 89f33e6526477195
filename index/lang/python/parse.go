package python

// A mask has the length of its source, so every offset holds in both. Only the grammar sees it:
// nodes read their text from the source. It can change the tree, and with that a fingerprint.

import (
	"regexp"
	"strings"

	grammars "github.com/smacker/go-tree-sitter/python"

	"github.com/archls/archls/index/lang/syntax"
)

var grammar = syntax.NewGrammar(grammars.GetLanguage())

// Parse implements lang.Language. A file that fails is tried again with the
// syntax masked that the grammar lacks.
func (Language) Parse(_, source string) (*syntax.Tree, error) {
	return grammar.ParseOrMask(source, maskCalls(source), maskUnknown)
}

// maskCalls hides the calls that the grammar takes for statements with no
// complaint: to it, `type(x).y = 1` is a type alias.
func maskCalls(source string) string {
	for _, call := range []string{"type(", "type (", "print(", "print ("} {
		source = strings.ReplaceAll(source, call, strings.ToUpper(call))
	}
	return source
}

var (
	templatePrefix = regexp.MustCompile(`(?i)\b(?:tr?|rt)["']`)
	typeParameters = regexp.MustCompile(`\b(?:def|class|type) +\w+ *\[`)
	lazyImport     = regexp.MustCompile(`\blazy +(import|from)\b`)
	exceptClause   = regexp.MustCompile(`\bexcept\b([\s\\]*\*)?[^:\n]*`)
	starredLiteral = regexp.MustCompile(`(?:[,=]|\b(?:return|yield|in)) *\* *["(\[{]`)
)

// maskUnknown overwrites t-strings, lazy imports, defaults of type parameters,
// exception lists without parentheses, and the star in `a, *[b]`. It also joins
// the lines within brackets, where the grammar trips over one that is indented too little.
func maskUnknown(source string) string {
	code, masked := codeOnly(source), []byte(source)
	for _, at := range templatePrefix.FindAllStringIndex(code, -1) {
		masked[at[0]+strings.IndexAny(code[at[0]:], "tT")] = 'f'
	}
	for _, at := range lazyImport.FindAllStringSubmatchIndex(code, -1) {
		copy(masked[at[0]:], code[at[2]:at[3]]+strings.Repeat(" ", at[2]-at[0]))
	}
	for _, at := range typeParameters.FindAllStringIndex(code, -1) {
		replaceOutermost(masked[at[1]:], code[at[1]:], '=', '|')
	}
	for _, at := range exceptClause.FindAllStringSubmatchIndex(code, -1) {
		replaceOutermost(masked[at[0]:], code[at[0]:at[1]], ',', '|')
		if at[2] >= 0 {
			copy(masked[at[2]:], "*"+strings.Repeat(" ", at[3]-at[2]-1))
		}
	}
	for _, at := range starredLiteral.FindAllStringIndex(code, -1) {
		masked[at[0]+strings.IndexByte(code[at[0]:], '*')] = '-'
	}
	for i := 0; i < len(code); i++ {
		if nesting(code[i]) <= 0 {
			continue
		}
		end := closing(code, i)
		if end < 0 {
			break
		}
		for ; i < end; i++ {
			if strings.IndexByte(" \r\n\\", code[i]) >= 0 {
				masked[i] = ' '
			}
		}
	}
	return string(masked)
}

// replaceOutermost writes with wherever code has old outside brackets, up to the first unmatched one.
func replaceOutermost(masked []byte, code string, old, with byte) {
	for i, depth := 0, 0; i < len(code) && depth >= 0; i++ {
		depth += nesting(code[i])
		if depth == 0 && code[i] == old {
			masked[i] = with
		}
	}
}

var stringOrComment = regexp.MustCompile(`#[^\r\n]*|"""(?s:\\.|[^\\])*?"""|'''(?s:\\.|[^\\])*?'''` +
	`|"(?s:\\\r?.|[^\\"\n])*"|'(?s:\\\r?.|[^\\'\n])*'`)

// codeOnly blanks comments and fills strings with quotes, so that the brackets,
// keywords and line ends that remain are the code's own. Offsets are kept.
func codeOnly(source string) string {
	return stringOrComment.ReplaceAllStringFunc(source, func(s string) string {
		if s[0] == '#' {
			return strings.Repeat(" ", len(s))
		}
		return strings.Repeat(`"`, len(s))
	})
}

func nesting(c byte) int {
	switch c {
	case '(', '[', '{':
		return 1
	case ')', ']', '}':
		return -1
	}
	return 0
}

// closing finds the bracket that matches the one at open, or returns -1.
func closing(code string, open int) int {
	for i, depth := open, 0; i < len(code); i++ {
		depth += nesting(code[i])
		if depth == 0 {
			return i
		}
	}
	return -1
}
