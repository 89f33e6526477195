package names

// Code gives a name where it reads or defines it, which the idioms below show. A word that merely
// stands in the code, be it in a string, is not given.

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/text"
)

// pattern is an idiom of one line. Its first group that matched is the name.
type pattern struct {
	kind Kind
	// signs are words of which a line must have one. They spare most lines the expression.
	signs []string
	// extensions limits it to some languages.
	extensions []string
	expression *regexp.Regexp
}

const (
	variableName = `([A-Z][A-Z0-9]*(?:_+[A-Z0-9]+)+)`
	keyName      = `([A-Za-z][\w-]*)`
	flagWord     = `([a-z][a-z0-9]+(?:-[a-z0-9]+)*)`
)

var typeScript = []string{".ts", ".mts", ".cts", ".tsx"}

var flagPatterns = []pattern{
	{Flag, []string{"option", "Option", "argument"}, nil, regexp.MustCompile(`(?:[oO]ption|_argument)\(\s*(?:["']-\w["'], *)?["'](?:-\w,? +)?(--` + flagWord + `)`)},
	{Flag, []string{"lag"}, nil, regexp.MustCompile(`[fF]lag(?:s|Set)?(?:\(\))?\.(?:Bool|String|U?[iI]nt|Float|Duration|Count|Var)\w*\((?:&?[\w.]+, )?"` + flagWord + `"`)},
	{Flag, []string{"Flag(", "long"}, nil, regexp.MustCompile(`(?:\.Flag\(|\.long\(|\blong = )"` + flagWord + `"`)},
}

var codePatterns = slices.Concat(flagPatterns, []pattern{
	{Variable, []string{"env", "Env", "ENV"}, nil, regexp.MustCompile(`(?:\benv|Env|ENV|[a-z_]env)[^"'\n]{0,60}["']` + variableName + `["']`)},
	{Variable, []string{"env."}, nil, regexp.MustCompile(`\benv\.` + variableName + `\b`)},
	// A tag, an annotation or an attribute gives a field its name in a file.
	{Setting, []string{`:"`}, []string{".go"}, regexp.MustCompile(`\b(?:json|yaml|toml|mapstructure|koanf|hcl|ini):"` + keyName + `[",]`)},
	{Setting, []string{"rename", "Property(", "Name(", "alias"}, nil, regexp.MustCompile(`(?:serde\(.*rename = |@JsonProperty\(|@Serial(?:ized)?Name\(|\balias=)"` + keyName + `"`)},
	// A look-up in the settings.
	{Setting, []string{"onfig", "cfg", "ettings", "viper", "ptions"}, nil,
		regexp.MustCompile(`(?i:config|cfg|settings|viper|options)(?:\(\))?(?:\.[gG]et\w*\(|\[)["'](?:[\w-]+\.)*` + keyName + `["']`)},
	// A member or a parameter that its users may leave out.
	{Setting, []string{"?:"}, typeScript, regexp.MustCompile(`^\s+(?:readonly )?([a-z]\w*)\?:`)},
	{Setting, []string{" = "}, []string{".py"}, regexp.MustCompile(`^\s+([a-z]\w*): [^=]+ = .*,\s*$`)},
})

// longestLine is where code ends and minified text or data begins.
const longestLine = 400

func inCode(file, content string) []Given { return match(codePatterns, path.Ext(file), content) }

func match(patterns []pattern, extension, content string) []Given {
	var given []Given
	for _, p := range patterns {
		if p.extensions != nil && !slices.Contains(p.extensions, extension) {
			continue
		}
		for _, sign := range p.signs {
			for _, line := range linesWith(content, sign) {
				given = append(given, p.find(content, line)...)
			}
		}
	}
	slices.SortStableFunc(given, func(a, b Given) int { return int(a.Span.Start - b.Span.Start) })
	return slices.Compact(given)
}

func (p pattern) find(content string, line text.Span) (given []Given) {
	for _, at := range p.expression.FindAllStringSubmatchIndex(line.In(content), -1) {
		span := text.At(at[2], at[3]).Shift(int(line.Start))
		name := Name{p.kind, span.In(content)}
		if p.kind == Flag {
			name.Text = "--" + strings.TrimPrefix(name.Text, "--")
		}
		given = append(given, Given{name, span})
	}
	return given
}

// linesWith lists the lines of code that have some text. A comment is no code.
func linesWith(content, sign string) (lines []text.Span) {
	for from := 0; ; {
		i := strings.Index(content[from:], sign)
		if i < 0 {
			return lines
		}
		start := strings.LastIndexByte(content[:from+i], '\n') + 1
		line, _, _ := strings.Cut(content[start:], "\n")
		from = start + len(line)
		if len(line) <= longestLine && !isComment(strings.TrimSpace(line)) {
			lines = append(lines, text.At(start, from))
		}
	}
}

func isComment(line string) bool {
	return slices.ContainsFunc([]string{"//", "/*", "* ", "# "}, func(mark string) bool { return strings.HasPrefix(line, mark) })
}

// literal is a string or a number, perhaps in a cast.
const literal = `(?:"([^"\\\n]+)"|'([^'\\\n]+)'|(-?\d[\d_]*(?:\.\d+)?))(?: as const)?\s*[;,]?\s*(?:$|//|#)`

var assignedLiteral = regexp.MustCompile(`(?m)^[^=\n(]{0,80}=\s*` + literal)

// ValueOf returns the literal that a file first assigns to a name, without quotes.
func ValueOf(name, content string) (string, bool) {
	for _, line := range linesWith(content, name) {
		before, after, _ := strings.Cut(line.In(content), name)
		isPart := (before != "" && tokenBytes[before[len(before)-1]]) || (after != "" && tokenBytes[after[0]])
		if parts := assignedLiteral.FindStringSubmatch(after); parts != nil && !isPart && !strings.ContainsAny(before, "=(") {
			return parts[1] + parts[2] + strings.ReplaceAll(parts[3], "_", ""), true
		}
	}
	return "", false
}
