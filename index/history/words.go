package history

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/archls/archls/index/text"
)

// What a tool rewrites without anyone reading the text: where links lead, the
// numbers of a list, and archls's own comments.
var unread = regexp.MustCompile(`\]\([^()\s]*\)|^\s*\[[^\]^]+\]: \S+|^\s*\d+[.)]\s|<!--\s*archls:[^>]*>`)

// fenceMark is the word that stands for the first and the last line of a fence.
const fenceMark = "~ "

// lineWords returns the words of a line, each followed by a space.
func lineWords(line string) string {
	trimmed := strings.TrimLeft(line, " \t")
	if strings.Contains(line, "](") || strings.Contains(line, "archls:") ||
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
	if strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~") {
		out.WriteString(fenceMark)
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
	// before and after are the words next to it. They tell a line that was wrapped
	// anew from one that lost its first or last words.
	before, after string
	whole         bool
}

func unitsOf(content string, spans []text.Span) []unit {
	lines := text.NewLines(content)
	units := make([]unit, len(spans))
	for i, span := range spans {
		first, last := lines.Number(span.Start), lines.Number(max(span.Start, span.End-1))
		u := unit{words: words(content[lines.Span(first).Start:lines.Span(last).End])}
		for n := first - 1; n >= 0 && u.before == ""; n-- {
			above := lineWords(lines.Text(n))
			u.before = above[strings.LastIndexByte(strings.TrimSuffix(above, " "), ' ')+1:]
		}
		for n := last + 1; n < lines.Count() && u.after == ""; n++ {
			below := lineWords(lines.Text(n))
			u.after = below[:strings.IndexByte(below, ' ')+1]
		}
		units[i] = u
	}
	return units
}

// wording is the words of one version of a doc.
type wording struct {
	// all starts with a space.
	all   string
	lines map[string]bool
	// breaks holds the offsets in all at which a line starts or ends, sorted.
	breaks []int
}

func newWording(content string) wording {
	w := wording{lines: make(map[string]bool, strings.Count(content, "\n")), breaks: []int{1}}
	var all strings.Builder
	all.WriteByte(' ')
	for line := range strings.Lines(content) {
		found := lineWords(line)
		w.lines[found] = true
		all.WriteString(found)
		w.breaks = append(w.breaks, all.Len())
	}
	w.all = all.String()
	return w
}

func (w wording) holds(u unit) bool {
	if u.whole {
		return w.all[1:] == u.words
	}
	if w.lines[u.words] || u.words == "" {
		return true
	}
	// A fence that lost its first or last line still starts and ends with a line.
	fits := func(neighbour string, same bool, offset int) bool {
		_, atBreak := slices.BinarySearch(w.breaks, offset)
		return neighbour != "" && same || atBreak && neighbour != fenceMark
	}
	for start, sought := 0, " "+u.words; ; {
		i := strings.Index(w.all[start:], sought)
		if i < 0 {
			return false
		}
		start += i + 1
		end := start + len(u.words)
		if fits(u.before, strings.HasSuffix(w.all[:start], " "+u.before), start) && fits(u.after, strings.HasPrefix(w.all[end:], u.after), end) {
			return true
		}
	}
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
