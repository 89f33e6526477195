package history

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/archls/archls/index/text"
)

// What a tool rewrites without anyone reading the text: where links lead, the
// numbers of a list, and archls's own comments.
var unread = regexp.MustCompile(`\]\([^()\s]*\)|^\s*\[[^\]^]+\]: \S+|^\s*\d+[.)]\s|<!--\s*archls:[^>]*>`)

// lineWords returns the words of a line, each followed by a space.
func lineWords(line string) string {
	if trimmed := strings.TrimLeft(line, " \t"); strings.Contains(line, "](") || strings.Contains(line, "archls:") ||
		trimmed != "" && (trimmed[0] == '[' || unicode.IsDigit(rune(trimmed[0]))) {
		line = unread.ReplaceAllString(line, " ")
	}
	var out strings.Builder
	out.Grow(len(line) + 1)
	inWord := false
	for _, r := range line {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			out.WriteRune(r)
			inWord = true
		} else if inWord {
			out.WriteByte(' ')
			inWord = false
		}
	}
	if inWord {
		out.WriteByte(' ')
	}
	return out.String()
}

func words(content string) string {
	var out strings.Builder
	for line := range strings.Lines(content) {
		out.WriteString(lineWords(line))
	}
	return out.String()
}

// unit is text that has one baseline.
type unit struct {
	words string
	// paragraph holds the words around a line too short to be recognised once it is wrapped anew.
	paragraph string
	whole     bool
}

const minWords = 5

func unitsOf(content string, spans []text.Span) []unit {
	lines := text.NewLines(content)
	units := make([]unit, len(spans))
	for i, span := range spans {
		first, last := lines.Number(span.Start), lines.Number(max(span.Start, span.End-1))
		between := func() string { return words(content[lines.Span(first).Start:lines.Span(last).End]) }
		if units[i].words = between(); strings.Count(units[i].words, " ") < minWords {
			if first > 0 && strings.TrimSpace(lines.Text(first-1)) != "" {
				first--
			}
			if strings.TrimSpace(lines.Text(last+1)) != "" {
				last++
			}
			units[i].paragraph = between()
		}
	}
	return units
}

// wording is the words of one version of a doc.
type wording struct {
	all   string
	lines map[string]bool
}

func newWording(content string) wording {
	w := wording{lines: make(map[string]bool, strings.Count(content, "\n"))}
	var all strings.Builder
	all.WriteByte(' ')
	for line := range strings.Lines(content) {
		found := lineWords(line)
		w.lines[found] = true
		all.WriteString(found)
	}
	w.all = all.String()
	return w
}

func (w wording) holds(u unit) bool {
	switch {
	case u.whole:
		return w.all[1:] == u.words
	case w.lines[u.words]:
		return true
	case u.paragraph != "":
		return u.paragraph != u.words && strings.Contains(w.all, " "+u.paragraph)
	}
	return strings.Contains(w.all, " "+u.words)
}

func (w wording) split(units []unit) (held, rest []unit) {
	for _, u := range units {
		if w.holds(u) {
			held = append(held, u)
		} else {
			rest = append(rest, u)
		}
	}
	return held, rest
}
