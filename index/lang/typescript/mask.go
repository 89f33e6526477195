package typescript

// A mask has the length of its source, so every offset holds in both. Only the grammar sees it:
// nodes read their text from the source. It can change the tree, and with that a fingerprint.
// Import types are always masked; the other masks apply only to a file that fails without them.

import (
	"regexp"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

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
	// Without semicolons, a name such as `in` or `in_use` at the start of a line is taken for the operator.
	{regexp.MustCompile(`(?m)^\s*(i)n(?:stanceof)?[_$\d?:(<]`), '_'},
	// A variance mark becomes part of the parameter's name, and so stays in fingerprints.
	{regexp.MustCompile(`(?m)(?:[<,]|^)\s*(in out |in |out )[A-Z]\w*\b`), '_'},
}

func maskGaps(source string) string {
	masked := []byte(source)
	for _, gap := range gaps {
		for _, match := range gap.pattern.FindAllStringSubmatchIndex(source, -1) {
			syntax.Fill(masked, text.At(match[2], match[3]), gap.filler)
		}
	}
	for _, pattern := range markup {
		for _, match := range pattern.FindAllStringIndex(source, -1) {
			for i := match[0]; i < match[1]; i++ {
				if masked[i] == '&' {
					masked[i] = '_'
				}
			}
		}
	}
	return string(masked)
}

// markup matches JSX with an & that starts no entity: in an attribute, and in
// text, where unlike the operator it has no space after it.
var markup = []*regexp.Regexp{
	regexp.MustCompile(`\w=(?:"[^"\n]*"|'[^'\n]*')`),
	regexp.MustCompile(`[^=]>[^<>{}&]*(?:(?:& |&\w)[^<>{}&=]*)+(?:</|<\w[^<>]*/>|\{["'] ["']\})`),
}

var (
	// memberLine matches a line that could start a call or index signature.
	memberLine = regexp.MustCompile(`^[ \t]+(?:<[\w$\r\n]|\[[\w$]+:|\[[\w$.]+\]\??[:(<]|\((?:[\w$]+\??:|\):|\.\.\.[\w$]+:|\s*\n\s*[\w$]+\??:))`)
	// typeEnd matches a line that could end a type; wantsOperand, one that only looks so.
	typeEnd      = regexp.MustCompile(`[\w$)\]}>'"` + "`" + `]$`)
	wantsOperand = regexp.MustCompile(`(?:=>|\b(?:extends|return|new|as|satisfies|keyof|default))$`)
)

// maskMemberStarts writes the semicolons that the grammar fails to infer between
// the members of a type, where it takes a bracket on a new line to continue the last.
func maskMemberStarts(source string) string {
	masked, previous, offset := []byte(source), "", 0
	for line := range strings.Lines(source) {
		code := strings.TrimSpace(line)
		if !strings.HasPrefix(code, "/*") && !strings.HasPrefix(code, "*") && !strings.HasPrefix(code, "//") && code != "" {
			if strings.IndexByte("<[(", code[0]) >= 0 && typeEnd.MatchString(previous) && !wantsOperand.MatchString(previous) &&
				memberLine.MatchString(source[offset:min(offset+len(line)+lookAhead, len(source))]) {
				masked[offset] = ';'
			}
			previous, _, _ = strings.Cut(code, " //")
			previous = strings.TrimSpace(previous)
		}
		offset += len(line)
	}
	return string(masked)
}

// lookAhead is as far past a line or keyword as a mask looks.
const lookAhead = 1024

var importCall = regexp.MustCompile(`^(import\(\s*['"][\w@./#~:$-]+['"]\s*(?:,\s*\{[^()]*\}\s*)?,?\s*\))(?:\s*\.\s*([\w$]+))?`)

// maskImportTypes turns the import in `typeof import('m')` and `import('m').T`
// into an identifier, which the grammar accepts wherever a type may stand. Some
// would parse unmasked, but one type must have one tree whatever else the file holds.
func maskImportTypes(source string) string {
	var masked []byte
	for at := 0; ; at += len("import(") {
		next := strings.Index(source[at:], "import(")
		if next < 0 {
			break
		}
		at += next
		call := importCall.FindStringSubmatch(source[at:min(at+lookAhead, len(source))])
		if call == nil || (at > 0 && (source[at-1] == '.' || lang.IsWordByte(source[at-1]))) {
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
		syntax.Fill(masked, text.At(at, at+len(call[1])), '_')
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

func endsInWord(source, word string) bool {
	rest, ok := strings.CutSuffix(strings.TrimRight(source, " \t\r\n"), word)
	return ok && (rest == "" || !lang.IsWordByte(rest[len(rest)-1]))
}
