package history

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/text"
)

// fenceMark is the word that stands for the first and the last line of a fence.
const fenceMark = "~ "

// lineWords returns the words of a line, each followed by a space. syntax is nil for a file that is no doc.
func lineWords(syntax prose.Format, line string) string {
	return readWords(syntax, line, func(int, int) {})
}

// readWords is lineWords, and tells where each word starts in the line and in the result.
func readWords(syntax prose.Format, line string, starts func(inLine, inWords int)) string {
	isFenceMark := false
	if syntax != nil {
		line, isFenceMark = syntax.Wording(line)
	}
	var out strings.Builder
	out.Grow(len(line) + 1)
	inWord := false
	for i, r := range line {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			if !inWord {
				starts(i, out.Len())
			}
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
	if isFenceMark {
		out.WriteString(fenceMark)
	}
	return out.String()
}

func words(syntax prose.Format, content string) string {
	var out strings.Builder
	for line := range strings.Lines(content) {
		out.WriteString(lineWords(syntax, line))
	}
	return out.String()
}

func firstWord(words string) string { return words[:strings.IndexByte(words, ' ')+1] }

func lastWord(words string) string {
	return words[strings.LastIndexByte(strings.TrimSuffix(words, " "), ' ')+1:]
}

// passage is the words of a line, a fence or a whole doc. All references in it share one,
// and it is looked for once in each version, so a long line costs no more than its length.
type passage struct {
	words string
	// before and after are the words next to it. They tell a line that was wrapped
	// anew from one that lost its first or last words.
	before, after string
	whole         bool
}

// unit is text that has one baseline.
type unit struct {
	*passage
	// at is where in words the reference starts, or -1 for a fence.
	at int
	// key names the unit as it is today, whatever it becomes on its way back.
	key uint64
	// name is set if the unit outlives edits of its line. It has the words that must stay.
	name string
}

// follow makes a unit that of a name in its line.
func (u *unit) follow(name string) {
	u.name, u.key = name, xxh3.HashStringSeed(name, u.key)
	if u.at < 0 { // the one line of a fence
		u.at = max(0, strings.Index(u.words, name))
	}
}

// findName returns the offset in all of a unit's name where it has a neighbour of its line beside it, or absent.
func (w wording) findName(u unit) int {
	if u.name == "" || u.at < 0 {
		return absent
	}
	rest, isThere := strings.CutPrefix(u.words[u.at:], u.name)
	if !isThere {
		return absent
	}
	if before := lastWord(u.words[:u.at]); before != "" {
		if i := strings.Index(w.all, " "+before+u.name); i >= 0 {
			return i + 1 + len(before)
		}
	}
	if after := firstWord(rest); after != "" {
		if i := strings.Index(w.all, " "+u.name+after); i >= 0 {
			return i + 1
		}
	}
	return absent
}

func wholeOf(syntax prose.Format, content string) unit {
	all := words(syntax, content)
	return unit{passage: &passage{words: all, whole: true}, at: -1, key: ^xxh3.HashString(all)}
}

// excerpt is a passage of today's doc.
type excerpt struct {
	*passage
	hash uint64
	// isLine is false for a fence. Only a line has inDoc and inWords, the start of each word.
	isLine         bool
	inDoc, inWords []int
}

// excerpts cuts a doc into passages.
type excerpts struct {
	syntax prose.Format
	lines  *text.Lines
	// before and after have the nearest word above and below each line.
	before, after []string
	byLines       map[[2]int]*excerpt
}

func newExcerpts(syntax prose.Format, content string) excerpts {
	lines := text.NewLines(content)
	count := lines.Count()
	e := excerpts{syntax, lines, make([]string, count), make([]string, count), map[[2]int]*excerpt{}}
	each := make([]string, count)
	for n := range each {
		each[n] = lineWords(syntax, lines.Text(n))
	}
	for n := 1; n < count; n++ {
		e.before[n] = cmp.Or(lastWord(each[n-1]), e.before[n-1])
	}
	for n := count - 2; n >= 0; n-- {
		e.after[n] = cmp.Or(firstWord(each[n+1]), e.after[n+1])
	}
	return e
}

// around returns the lines that a span lies on.
func (e excerpts) around(span text.Span) *excerpt {
	first := e.lines.Number(span.Start)
	last := e.lines.Number(max(span.Start, span.End-1))
	if known := e.byLines[[2]int{first, last}]; known != nil {
		return known
	}
	x := &excerpt{passage: &passage{before: e.before[first], after: e.after[last]}}
	x.isLine = first == last && (x.before != fenceMark || x.after != fenceMark)
	start := int(e.lines.Span(first).Start)
	content := e.lines.Content[start:e.lines.Span(last).End]
	if x.isLine {
		x.words = readWords(e.syntax, content, func(inLine, inWords int) {
			x.inDoc = append(x.inDoc, start+inLine)
			x.inWords = append(x.inWords, inWords)
		})
	} else {
		x.words = words(e.syntax, content)
	}
	x.hash = xxh3.HashString(x.before + "\n" + x.words + "\n" + x.after)
	e.byLines[[2]int{first, last}] = x
	return x
}

// wordAt returns where in words the first word at or after an offset of the doc starts, or -1 for a fence.
func (x *excerpt) wordAt(offset int32) int {
	if !x.isLine {
		return -1
	}
	next, _ := slices.BinarySearch(x.inDoc, int(offset))
	if next == len(x.inWords) {
		return len(x.words) - 1
	}
	return x.inWords[next]
}

func unitsOf(syntax prose.Format, content string, spans []text.Span) []unit {
	if len(spans) == 0 {
		return nil
	}
	doc := newExcerpts(syntax, content)
	units := make([]unit, len(spans))
	for i, span := range spans {
		x := doc.around(span)
		at := x.wordAt(span.Start)
		units[i] = unit{passage: x.passage, at: at, key: xxh3.HashStringSeed(strconv.Itoa(at), x.hash)}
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
	// passages holds the lines that lineAt has made, by their offset in all.
	passages map[int]*passage
}

func newWording(syntax prose.Format, content string) wording {
	w := wording{lines: make(map[string]bool, strings.Count(content, "\n")), breaks: []int{1}, passages: map[int]*passage{}}
	var all strings.Builder
	all.WriteByte(' ')
	for line := range strings.Lines(content) {
		found := lineWords(syntax, line)
		w.lines[found] = true
		all.WriteString(found)
		w.breaks = append(w.breaks, all.Len())
	}
	w.all = all.String()
	return w
}

// What find returns in place of an offset.
const (
	absent = -1
	// intact is a passage that has the same lines in this version.
	intact = -2
)

// find returns the offset in all of a passage whose lines were wrapped otherwise, or absent or intact.
func (w wording) find(p *passage) int {
	switch {
	case p.whole && w.all[1:] != p.words:
		return absent
	case p.whole || p.words == "" || w.lines[p.words]:
		return intact
	}
	// A fence that lost its first or last line still starts and ends with a line.
	fits := func(neighbour string, same bool, offset int) bool {
		_, atBreak := slices.BinarySearch(w.breaks, offset)
		return (neighbour != "" && same) || (atBreak && neighbour != fenceMark)
	}
	sought, before := " "+p.words, " "+p.before
	for start := 0; ; {
		i := strings.Index(w.all[start:], sought)
		if i < 0 {
			return absent
		}
		start += i + 1
		end := start + len(p.words)
		if fits(p.before, strings.HasSuffix(w.all[:start], before), start) && fits(p.after, strings.HasPrefix(w.all[end:], p.after), end) {
			return start
		}
	}
}

// lineAt returns the unit of a reference at an offset in all.
func (w wording) lineAt(offset int, u unit) unit {
	next, _ := slices.BinarySearch(w.breaks, offset+1)
	start, end := w.breaks[next-1], w.breaks[next]
	if w.passages[start] == nil {
		w.passages[start] = &passage{words: w.all[start:end], before: lastWord(w.all[1:start]), after: firstWord(w.all[end:])}
	}
	return unit{passage: w.passages[start], at: offset - start, key: u.key, name: u.name}
}

// split returns the units that this version holds, as it has them, and the rest. Where lines were
// wrapped otherwise, a unit becomes the line that held its reference, so wrapping changes no baseline.
func (w wording) split(units []unit) (held, rest []unit) {
	found := map[*passage]int{}
	for _, u := range units {
		start, known := found[u.passage]
		if !known {
			start = w.find(u.passage)
			found[u.passage] = start
		}
		switch {
		case start == absent:
			if at := w.findName(u); at != absent {
				held = append(held, w.lineAt(at, u))
			} else {
				rest = append(rest, u)
			}
		case start == intact || u.at < 0:
			held = append(held, u)
		default:
			held = append(held, w.lineAt(start+u.at, u))
		}
	}
	return held, rest
}
