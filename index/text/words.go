package text

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Plain spells out control characters, so that s stays on its line and cannot drive a terminal.
func Plain(s string) string {
	return spellOut(s, func(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) })
}

// PlainPage spells out the control characters in a finished page of HTML, but for those of its layout.
func PlainPage(page string) string {
	return spellOut(strings.ReplaceAll(page, "\r\n", "\n"), func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' })
}

func spellOut(s string, unsafe func(rune) bool) string {
	if !strings.ContainsFunc(s, unsafe) {
		return s
	}
	var out strings.Builder
	for _, r := range s {
		if unsafe(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// PlainLines is Plain for a text of several lines.
func PlainLines(s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = Plain(line)
	}
	return strings.Join(lines, "\n")
}

// Count says "1 doc" or "3 docs".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
