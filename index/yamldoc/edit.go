package yamldoc

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"

	"github.com/archls/archls/index/text"
)

// IsYAML reports whether a path is named as YAML.
func IsYAML(file string) bool {
	return strings.HasSuffix(file, ".yml") || strings.HasSuffix(file, ".yaml")
}

// InSyntax turns an edit that gives a scalar another value into one that YAML reads
// as that value. It keeps the scalar's quotes, and adds some where they are needed.
// The span is the scalar's. A block scalar, or one over several lines, is refused.
func InSyntax(content string, edit text.Edit) (text.Edit, bool) {
	start, end := int(edit.Span.Start), int(edit.Span.End)
	if start >= end || end > len(content) {
		return edit, false
	}
	quote := byte(0)
	if start > 0 && isQuote(content[start-1]) {
		quote = content[start-1]
	}
	switch {
	case quote != 0 && (end == len(content) || content[end] != quote):
		return edit, false
	case quote == '\'' && !strings.ContainsFunc(edit.New, unicode.IsControl):
		edit.New = strings.ReplaceAll(edit.New, "'", "''")
	case quote == '"':
		quoted := strconv.Quote(edit.New) // YAML has all of Go's escapes
		edit.New = quoted[1 : len(quoted)-1]
	case quote != 0:
		edit.Span = text.At(start-1, end+1)
		edit.New = strconv.Quote(edit.New)
	case strings.ContainsAny(content[start:start+1], `|>'"!&`):
		return edit, false
	case !isPlain(edit.New):
		edit.New = strconv.Quote(edit.New)
	}
	return edit, true
}

// ScalarAt returns the value of the scalar with a span, without its escapes.
func ScalarAt(content string, span text.Span) string {
	value := span.In(content)
	if span.Start > 0 && int(span.End) < len(content) && isQuote(content[span.Start-1]) {
		_ = yaml.Unmarshal([]byte(content[span.Start-1:span.End+1]), &value) // what is cut short stays as written
	}
	return value
}

func isQuote(c byte) bool { return c == '\'' || c == '"' }

var (
	// plainCharacters need no quotes in block or in flow style.
	plainCharacters = regexp.MustCompile(`^[\pL\pN_./(][\pL\pN\pM_./()@+=$~ -]*$`)
	// oldBooleans are no text to the YAML 1.1 readers that share some of these files.
	oldBooleans = []string{"y", "n", "yes", "no", "on", "off"}
)

func isPlain(value string) bool {
	if !plainCharacters.MatchString(value) || strings.HasSuffix(value, " ") || slices.Contains(oldBooleans, strings.ToLower(value)) {
		return false
	}
	return (&yaml.Node{Kind: yaml.ScalarNode, Value: value}).ShortTag() == "!!str"
}
