package text

import (
	"strings"
	"unicode"
)

// EscapeMarkdown returns s as one line of Markdown that shows it as it is. It
// escapes no more than it must, since some editors show the Markdown source.
func EscapeMarkdown(s string) string {
	runes := []rune(OneLine(s))
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	var out strings.Builder
	for i, r := range runes {
		switch {
		case unicode.IsControl(r):
			r = unicode.ReplacementChar
		case strings.ContainsRune("\\`*[]<>|~$", r), r == '_' && (!inWord(i-1) || !inWord(i+1)), r == '&' && i+1 < len(runes) && runes[i+1] != ' ',
			i == 0 && strings.ContainsRune("#+-=", r):
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// CodeSpan returns s as a Markdown code span, whatever it holds.
func CodeSpan(s string) string {
	s = OneLine(s)
	fence := "`"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		s = " " + s + " "
	}
	return fence + s + fence
}
