package resolve

import (
	"path"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/archls/archls/index/memo"
	"github.com/archls/archls/index/text"
)

// Form is the ways in which some words can be read. `config.py` is both a path
// and a dotted name; `a.go#Open` is a name in a path.
type Form struct {
	// Path is cleaned, and empty if the words are no path. PathSpan is where it stands in them.
	Path     string
	PathSpan text.Span
	// Slash is set if the path was written with one, if only at its end.
	Slash bool
	// Names holds the parts of a dotted name. NameSpan is where the last one stands.
	Names    []string
	NameSpan text.Span
	// InPath is set if Names is to be looked for in Path.
	InPath bool
	// Call is set if the name has parentheses; Arguments is what stands between them.
	Call      bool
	Arguments string
	// Line is a cited line, from 1, and LastLine the end of a cited range. LineSpan covers both.
	Line, LastLine int
	LineSpan       text.Span
}

const identifier = `[\pL_$][\pL\pN_$]*`

var (
	pathWords  = regexp.MustCompile(`^([\pL\pN\pM_.@/\\\[\]()+$ -]+?)(?:/\*{1,2}|/\.\.\.)?$`)
	inPath     = regexp.MustCompile(`^((?:[^\s#:]|\b \b)+\.\w+)(?:#|::?\s?| → | -> )(.+)$`)
	citedLines = regexp.MustCompile(`^L?(\d{1,7})(?:(?:C|:)\d+)?(?:[-–]L?(\d{1,7})(?:C\d+)?)?$`)
	nameWords  = regexp.MustCompile(`^(?:(?:new|await|async|func|def|class|type) )?(?:[*&@.]|\[\]\*?)?` +
		`((?:\(\*?` + identifier + `\)\.)?` + identifier + `(?:(?:\.|::|#)` + identifier + `)*)` +
		`(?:<[^<>()]*>|\[[^\[\]()]*\])?(\((.*)\)(?:\s*(?:->|→|=>|:)\s*.+|\s+[\w*\[(.].*|;)?)?$`)
	// inModule matches `pkg/module.name` where the name could not be a file's extension.
	inModule = regexp.MustCompile(`^(?:\w+/)+\w+\.(?:[a-z]*_\w+|[A-Za-z][a-z]*[A-Z][a-z]\w*|\w+\(.*\))$`)
)

func cleanPath(written string) string { return path.Clean(strings.ReplaceAll(written, `\`, "/")) }

// parseForm is remembered: docs repeat their words, and each keystroke asks again.
var parseForm = memo.Of(30_000, readForm)

func readForm(words string) Form {
	var f Form
	if parts := splitInPath(words); parts != nil {
		f.readPath(words[:parts[3]])
		if f.Path != "" {
			f.InPath = !f.readLines(words[parts[4]:], parts[4]) && f.readName(words[parts[4]:], parts[4])
			return f
		}
	}
	f.readPath(words)
	if f.readName(words, 0) && f.Call {
		f.Path = ""
	}
	if strings.Contains(words, "/") && inModule.MatchString(words) {
		f.readName(strings.ReplaceAll(words, "/", "."), 0)
	}
	return f
}

func splitInPath(words string) []int {
	if !strings.ContainsAny(words, "#: ") { // as most words, which the pattern is slow to refuse
		return nil
	}
	return inPath.FindStringSubmatchIndex(words)
}

func (f *Form) readPath(words string) {
	parts := pathWords.FindStringSubmatch(words)
	if parts == nil || strings.Trim(parts[1], "./\\") == "" {
		return
	}
	f.Path = cleanPath(parts[1])
	f.PathSpan = text.At(0, len(parts[1]))
	f.Slash = strings.ContainsAny(words, `/\`)
}

func (f *Form) readLines(words string, at int) bool {
	parts := citedLines.FindStringSubmatch(words)
	if parts != nil {
		f.Line, _ = strconv.Atoi(parts[1]) // the pattern admits digits only
		f.LastLine, _ = strconv.Atoi(parts[2])
		f.LineSpan = text.At(at, at+len(words))
	}
	return parts != nil
}

func (f *Form) readName(words string, at int) bool {
	parts := nameWords.FindStringSubmatchIndex(words)
	// After a dot, only a call is a member. `.env` is a file.
	if parts == nil || (parts[4] < 0 && strings.HasSuffix(words[:parts[2]], ".")) {
		return false
	}
	f.Names = strings.FieldsFunc(words[parts[2]:parts[3]], func(r rune) bool { return strings.ContainsRune("(*).:#", r) })
	f.NameSpan = text.At(parts[3]-len(f.Name()), parts[3]).Shift(at)
	f.Call = parts[4] >= 0
	if f.Call {
		f.Arguments = words[parts[6]:parts[7]]
	}
	return true
}

// Name is the last of Names.
func (f Form) Name() string {
	if len(f.Names) == 0 {
		return ""
	}
	return f.Names[len(f.Names)-1]
}

// IsPlainWord reports whether the words are one lower-case word. Such a word is
// more often a value, a flag or English than a symbol.
func (f Form) IsPlainWord() bool {
	return len(f.Names) == 1 && !f.Call && !f.InPath && !strings.ContainsFunc(f.Name(), func(r rune) bool { return !unicode.IsLower(r) && !unicode.IsDigit(r) })
}

// isOneWord reports whether the words are one word of letters, at most capitalised, as None is and MaxSize is not.
func (f Form) isOneWord() bool {
	_, first := utf8.DecodeRuneInString(f.Name())
	return len(f.Names) == 1 && !f.Call && !strings.ContainsFunc(f.Name()[first:], func(r rune) bool { return !unicode.IsLower(r) })
}
