package rst

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/text"
)

const (
	tabWidth = 8
	// leastAdornment is the length from which docutils takes a line for an underline, even if the title is longer.
	leastAdornment = 4
	punctuation    = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
)

// reader collects the facts of one doc. A method that reads a block returns its last line.
type reader struct {
	*prose.Builder
	// styles lists the adornments of titles as they first appear, which gives their levels.
	styles []string
	// label is the label just above the block being read, if any.
	label string
	// language is that of literal blocks.
	language string
	// pastEnd is the line below the latest note on another version, whose names need not exist.
	pastEnd int
}

func indentOf(line string) int {
	columns := 0
	for _, c := range line {
		switch c {
		case ' ':
			columns++
		case '\t':
			columns += tabWidth - columns%tabWidth
		default:
			return columns
		}
	}
	return columns
}

var bullets = regexp.MustCompile(`^(?:(?:[-*+•]|\(?(?:\d+|#)[.)])[ \t]+)+`)

// item is a line without its indentation and bullets.
type item struct {
	line, column, offset int
	words                string
	hasBullet            bool
}

func (r *reader) item(n int) item {
	line := r.Line(n)
	words := strings.TrimLeft(line, " \t")
	bullet := bullets.FindString(words)
	words = words[len(bullet):]
	return item{line: n, column: indentOf(line) + utf8.RuneCountInString(bullet), offset: r.Start(n) + len(line) - len(words), words: words, hasBullet: bullet != ""}
}

func isExplicit(words string) bool {
	return words == ".." || strings.HasPrefix(words, ".. ") || strings.HasPrefix(words, "..\t") || strings.HasPrefix(words, "__ ")
}

func (r *reader) blocks() {
	for n := 0; n <= r.Last(); n++ {
		if r.Line(n) == "" {
			continue
		}
		it := r.item(n)
		if isExplicit(it.words) {
			n = r.explicit(it)
			continue
		}
		last := r.block(it)
		if r.IsIgnoring() {
			r.EndIgnores(r.endOfRun(last, indentOf(r.Line(n))))
		}
		n, r.label = last, ""
	}
}

func (r *reader) block(it item) int {
	if last, isTitle := r.title(it.line); isTitle {
		return last
	}
	switch {
	case gridBorder.MatchString(it.words):
		return r.table(it.line, r.endOfText(it.line))
	case simpleBorder.MatchString(it.words):
		return r.table(it.line, r.endOfSimpleTable(it.line))
	case strings.HasPrefix(it.words, ">>>"):
		last := r.endOfText(it.line)
		r.AddFence("pycon", it.line, last)
		return last
	}
	return r.paragraph(it)
}

// endOfText returns the last line before a blank one.
func (r *reader) endOfText(n int) int {
	for r.Line(n+1) != "" {
		n++
	}
	return n
}

// endOfIndented returns the last of the lines below line n that are indented beyond a column, or n.
func (r *reader) endOfIndented(n, column int) int {
	last := n
	for n++; n <= r.Last(); n++ {
		line := r.Line(n)
		if line == "" {
			continue
		}
		if indentOf(line) <= column {
			break
		}
		last = n
	}
	return last
}

// endOfRun is endOfIndented, but goes on over the items of a list that no blank line parts.
func (r *reader) endOfRun(n, column int) int {
	for {
		n = r.endOfIndented(n, column)
		if next := strings.TrimLeft(r.Line(n+1), " \t"); next == "" || isExplicit(next) {
			return n
		}
		n++
	}
}

// nextText returns the first line below n that is not blank, or one beyond last.
func (r *reader) nextText(n, last int) int {
	n++
	for n <= last && r.Line(n) == "" {
		n++
	}
	return n
}

func isAdornment(line string) bool {
	return line != "" && strings.Contains(punctuation, line[:1]) && strings.Trim(line, line[:1]) == ""
}

// title reads a section's title, if one starts on line n.
func (r *reader) title(n int) (last int, isTitle bool) {
	line, overline := n, ""
	if isAdornment(r.Line(n)) && r.Line(n) == r.Line(n+2) {
		line, overline = n+1, r.Line(n)[:1]
	}
	words, underline := strings.TrimLeft(r.Line(line), " \t"), r.Line(line+1)
	isPlaced := overline != "" || (indentOf(r.Line(line)) == 0 && !bullets.MatchString(words)) || (words == r.Line(line) && len(underline) >= len(words))
	isUnderlined := isAdornment(underline) && len(underline) >= min(leastAdornment, utf8.RuneCountInString(words))
	if words == "" || !isPlaced || !isUnderlined || isAdornment(words) {
		return n, false
	}
	style := overline + underline[:1]
	if !slices.Contains(r.styles, style) {
		r.styles = append(r.styles, style)
	}
	end := r.Start(line) + len(r.Line(line))
	heading := prose.Heading{Text: plain(words), Level: slices.Index(r.styles, style) + 1, Span: text.At(end-len(words), end), Slug: r.label}
	if heading.Slug == "" {
		heading.Slug = prose.Slug(heading.Text, "-")
	}
	r.AddHeading(heading)
	r.Aligned = append(r.Aligned, r.Extent(n, line+1))
	r.inline(heading.Span, line)
	return line + 1, true
}

var (
	gridBorder   = regexp.MustCompile(`^\+-[-+]*-\+$`)
	simpleBorder = regexp.MustCompile(`^=+( +=+)+$`)
)

func (r *reader) endOfSimpleTable(n int) int {
	for n < r.Last() {
		n++
		if r.Line(n+1) == "" && simpleBorder.MatchString(strings.TrimLeft(r.Line(n), " \t")) {
			break
		}
	}
	return n
}

// table reads each line by itself, since the next one starts in another cell.
func (r *reader) table(first, last int) int {
	r.Aligned = append(r.Aligned, r.Extent(first, last))
	for n := first; n <= last; n++ {
		r.inline(r.Lines.Span(n), n)
	}
	return last
}

// paragraph reads text, and the literal block that "::" at its end announces.
func (r *reader) paragraph(first item) int {
	last := first
	for r.Line(last.line+1) != "" {
		next := r.item(last.line + 1)
		indent := indentOf(r.Line(next.line))
		opensBlock := indent != last.column && (next.hasBullet || isExplicit(next.words))
		if opensBlock || indent < first.column {
			break
		}
		last = next
		last.column = indent
	}
	r.inline(text.At(first.offset, last.offset+len(last.words)), first.line)
	if !strings.HasSuffix(last.words, "::") {
		return last.line
	}
	end := r.endOfIndented(last.line, last.column)
	r.AddFence(r.language, r.nextText(last.line, end), end)
	return end
}
