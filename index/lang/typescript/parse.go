package typescript

import (
	"regexp"
	"strings"

	"github.com/smacker/go-tree-sitter/typescript/tsx"
	grammars "github.com/smacker/go-tree-sitter/typescript/typescript"

	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

var (
	plainGrammar = syntax.NewGrammar(grammars.GetLanguage())
	// JavaScript is read as TSX, so that there is one set of node kinds, and
	// renaming a file from .js to .ts changes no fingerprint.
	jsxGrammar = syntax.NewGrammar(tsx.GetLanguage())
)

// Parse implements lang.Language.
func (Language) Parse(extension, source string) (*syntax.Tree, error) {
	return parse(extension, source, source)
}

// parse reads source, of which masked is a copy that may have parts overwritten.
func parse(extension, source, masked string) (*syntax.Tree, error) {
	grammar := jsxGrammar
	if strings.HasSuffix(extension, "ts") {
		grammar = plainGrammar
	}
	masked = maskImportTypes(masked)
	tree, err := grammar.ParseMasked(source, masked)
	if err != nil || tree.Errors == 0 {
		return tree, err
	}
	if mended := maskGaps(masked); mended != masked {
		if second, err := grammar.ParseMasked(source, mended); err == nil && second.Errors <= tree.Errors {
			return second, nil
		}
	}
	return tree, nil
}

// gaps lists rare syntax that the grammar lacks. The first group of a pattern is overwritten.
var gaps = []struct {
	pattern *regexp.Regexp
	filler  byte
}{
	{regexp.MustCompile(`export\s+(type)\s*\*`), ' '},
	{regexp.MustCompile(`import\s+(defer)\s*\*`), ' '},
	{regexp.MustCompile(`(export)\s+import\s+[\w$]+\s*=\s*require\b`), ' '},
	{regexp.MustCompile(`from\s*['"][^'"\n]+['"][ \t]*((?:with|assert)\s*\{[^{}]*\})`), ' '},
	{regexp.MustCompile(`import\s*['"][^'"\n]+['"][ \t]*(assert\s*\{[^{}]*\})`), ' '},
	// A variance mark becomes part of the parameter's name, and so stays in fingerprints.
	{regexp.MustCompile(`(?m)(?:[<,]|^)\s*(in out |in |out )[A-Z]\w*\b`), '_'},
}

func maskGaps(source string) string {
	masked := []byte(source)
	for _, gap := range gaps {
		for _, match := range gap.pattern.FindAllStringSubmatchIndex(source, -1) {
			fill(masked[match[2]:match[3]], gap.filler)
		}
	}
	return string(masked)
}

func fill(part []byte, filler byte) {
	for i := range part {
		part[i] = filler
	}
}

var importCall = regexp.MustCompile(`^(import\(\s*['"][\w@./#~:$-]+['"]\s*(?:,\s*\{[^()]*\}\s*)?,?\s*\))(?:\s*\.\s*([\w$]+))?`)

// maskImportTypes turns the import in `typeof import('m')` and `import('m').T`
// into an identifier, which the grammar accepts wherever a type may stand. Some
// would parse unmasked, but one type must have one tree whatever else the file holds.
func maskImportTypes(source string) string {
	const longest = 1024
	var masked []byte
	for at := 0; ; at += len("import(") {
		next := strings.Index(source[at:], "import(")
		if next < 0 {
			break
		}
		at += next
		call := importCall.FindStringSubmatch(source[at:min(at+longest, len(source))])
		if call == nil || at > 0 && (source[at-1] == '.' || isWordByte(source[at-1])) {
			continue
		}
		switch call[2] {
		case "", "then", "catch", "finally":
			if !endsInWord(source[:at], "typeof") {
				continue
			}
		}
		if masked == nil {
			masked = []byte(source)
		}
		fill(masked[at:at+len(call[1])], '_')
	}
	if masked == nil {
		return source
	}
	return string(masked)
}

// maskedImport returns the module named by an identifier that maskImportTypes made.
func maskedImport(identifier syntax.Node) (module string, span text.Span, ok bool) {
	source := identifier.Text()
	start := strings.IndexAny(source, `'"`) + 1
	if start == 0 || !strings.HasPrefix(source, "import(") {
		return "", text.Span{}, false
	}
	end := start + max(0, strings.IndexAny(source[start:], `'"`))
	return source[start:end], text.At(start-1, end+1).Shift(int(identifier.Span().Start)), true
}

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func endsInWord(source, word string) bool {
	rest, ok := strings.CutSuffix(strings.TrimRight(source, " \t\r\n"), word)
	return ok && (rest == "" || !isWordByte(rest[len(rest)-1]))
}

// last returns the last named child.
func last(n syntax.Node) syntax.Node {
	var found syntax.Node
	for found = range n.Named() {
	}
	return found
}

// isWrapper reports whether n only puts parentheses or a cast around a value.
func isWrapper(n syntax.Node) bool {
	switch n.Kind() {
	case "parenthesized_expression", "parenthesized_type", "as_expression", "satisfies_expression", "non_null_expression", "type_assertion":
		return true
	}
	return false
}

// unwrap looks through parentheses and casts.
func unwrap(n syntax.Node) syntax.Node {
	for isWrapper(n) {
		if n.Kind() == "type_assertion" {
			n = last(n)
		} else {
			n = n.First()
		}
	}
	return n
}

// unparenthesize looks through parentheses alone.
func unparenthesize(n syntax.Node) syntax.Node {
	for n.Kind() == "parenthesized_expression" || n.Kind() == "parenthesized_type" {
		n = n.First()
	}
	return n
}
