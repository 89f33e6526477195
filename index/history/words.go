package history

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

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

func firstWord(words string) string { return words[:strings.IndexByte(words, ' ')+1] }

func lastWord(words string) string {
	return words[strings.LastIndexByte(strings.TrimSuffix(words, " "), ' ')+1:]
}

// unit is text that has one baseline.
type unit struct {
	words string
	// before and after are the words next to it. They tell a line that was wrapped
	// anew from one that lost its first or last words.
	before, after string
	// at is where in words the reference starts, or -1 for a fence.
	at    int
	whole bool
	// key names the unit as it is today, whatever it becomes on its way back.
	key uint64
}

func wholeOf(content string) unit {
	u := unit{words: words(content), whole: true}
	u.key = ^xxh3.HashString(u.words)
	return u
}

func unitsOf(content string, spans []text.Span) []unit {
	lines := text.NewLines(content)
	units := make([]unit, len(spans))
	for i, span := range spans {
		first, last := lines.Number(span.Start), lines.Number(max(span.Start, span.End-1))
		u := unit{words: words(content[lines.Span(first).Start:lines.Span(last).End])}
		for n := first - 1; n >= 0 && u.before == ""; n-- {
			u.before = lastWord(lineWords(lines.Text(n)))
		}
		for n := last + 1; n < lines.Count() && u.after == ""; n++ {
			u.after = firstWord(lineWords(lines.Text(n)))
		}
		if u.at = -1; first == last && (u.before != fenceMark || u.after != fenceMark) {
			u.at = min(len(lineWords(content[lines.Span(first).Start:span.Start])), len(u.words)-1)
		}
		u.key = xxh3.HashString(strings.Join([]string{u.before, u.words, u.after, strconv.Itoa(u.at)}, "\n"))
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

// find returns a unit as this version has it. Where the lines were wrapped otherwise,
// that is the line that held the reference, so wrapping changes no baseline.
func (w wording) find(u unit) (unit, bool) {
	if u.whole {
		return u, w.all[1:] == u.words
	}
	if w.lines[u.words] || u.words == "" {
		return u, true
	}
	// A fence that lost its first or last line still starts and ends with a line.
	fits := func(neighbour string, same bool, offset int) bool {
		_, atBreak := slices.BinarySearch(w.breaks, offset)
		return neighbour != "" && same || atBreak && neighbour != fenceMark
	}
	for start, sought := 0, " "+u.words; ; {
		i := strings.Index(w.all[start:], sought)
		if i < 0 {
			return u, false
		}
		start += i + 1
		end := start + len(u.words)
		if fits(u.before, strings.HasSuffix(w.all[:start], " "+u.before), start) && fits(u.after, strings.HasPrefix(w.all[end:], u.after), end) {
			if u.at >= 0 {
				u = w.lineAt(start+u.at, u.key)
			}
			return u, true
		}
	}
}

func (w wording) lineAt(offset int, key uint64) unit {
	next, _ := slices.BinarySearch(w.breaks, offset+1)
	start, end := w.breaks[next-1], w.breaks[next]
	return unit{words: w.all[start:end], before: lastWord(w.all[1:start]), after: firstWord(w.all[end:]), at: offset - start, key: key}
}

func (w wording) split(units []unit) (held, rest []unit) {
	for _, u := range units {
		if then, ok := w.find(u); ok {
			held = append(held, then)
		} else {
			rest = append(rest, u)
		}
	}
	return held, rest
}
