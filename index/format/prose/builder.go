package prose

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/archls/archls/index/text"
)

const (
	// LongestName is the longest code span or destination that can be a path or a signature.
	LongestName = 400
	// mostSpelt is what the largest doc could spell without repeating anything.
	mostSpelt = 8 << 20
	// errTooRepetitive is the limit on what the entries of folder trees spell.
	errTooRepetitive LimitError = "its links and paths, written out in full, are larger than 8 MiB"
)

// Builder collects a Doc for a reader that goes line by line. Lines count from 0.
type Builder struct {
	Doc
	Lines *text.Lines
	spelt int
	// waiting holds the ignore comments whose block is yet to come.
	waiting []Ignore
}

// NewBuilder starts on a doc.
func NewBuilder(content string) *Builder { return &Builder{Lines: text.NewLines(content)} }

// Line returns a line without the space at its end, or "" if there is no such line.
func (b *Builder) Line(n int) string {
	if n < 0 || n > b.Last() {
		return ""
	}
	return strings.TrimRight(b.Lines.Text(n), " \t\r")
}

// Last returns the number of the last line.
func (b *Builder) Last() int { return b.Lines.Count() - 1 }

// Start returns the offset of a line.
func (b *Builder) Start(n int) int { return int(b.Lines.Span(n).Start) }

// Extent covers a run of lines, without the last line end.
func (b *Builder) Extent(first, last int) text.Span {
	return text.Span{Start: b.Lines.Span(first).Start, End: b.Lines.Span(last).End}
}

// AddHeading adds a heading and its anchor.
func (b *Builder) AddHeading(heading Heading) {
	b.Headings = append(b.Headings, heading)
	b.AddAnchor(heading.Text)
}

// AddAnchor adds a name for HasLetters to find.
func (b *Builder) AddAnchor(name string) { b.Anchors = append(b.Anchors, Letters(name)) }

// AddLabel adds an anchor that other docs may name without a path.
func (b *Builder) AddLabel(name string) {
	b.Labels = append(b.Labels, LabelOf(name))
	b.AddAnchor(name)
}

// AddCode adds a code span, if its words can name something.
func (b *Builder) AddCode(span, words text.Span) {
	if written := words.In(b.Lines.Content); written != "" && len(written) <= LongestName && !strings.ContainsAny(written, "\r\n") {
		b.References = append(b.References, Reference{Kind: Code, Text: written, Span: span, Words: words})
	}
}

// AddLink adds a link. Only a label may run over several lines.
func (b *Builder) AddLink(address Address, span, words text.Span) {
	written := words.In(b.Lines.Content)
	if written == "" || len(written) > LongestName || (address != ByLabel && strings.ContainsAny(written, "\r\n")) {
		return
	}
	if address != Supplied && strings.Contains(written, "://") {
		address = URL
	}
	b.References = append(b.References, Reference{Kind: Link, Address: address, Text: written, Span: span, Words: words})
}

// filePage matches the URLs under which hosts show a repository's files. No other can name one of ours.
var filePage = regexp.MustCompile(`/(blob|tree|raw|src)/`)

// AddBareURL adds a URL that stands in plain text, without the punctuation that follows it.
func (b *Builder) AddBareURL(span text.Span) {
	url := strings.TrimRight(span.In(b.Lines.Content), ".,;:!?'*_")
	if filePage.MatchString(url) {
		span.End = span.Start + int32(len(url))
		b.AddLink(URL, span, span)
	}
}

// AddFence adds a run of lines as a block of code, with the folder tree or the flowchart that it may draw.
func (b *Builder) AddFence(language string, first, last int) {
	if first > last {
		return
	}
	span := b.Extent(first, last)
	if last < b.Last() {
		span.End = int32(b.Start(last + 1))
	}
	code := span.In(b.Lines.Content)
	switch language {
	case "mermaid":
		if diagram, ok := ReadFlowchart(code, int(span.Start)); ok {
			b.Diagrams = append(b.Diagrams, diagram)
		}
	case "", "none", "text", "txt", "plain", "plaintext", "tree", "bash", "sh", "shell", "console":
		b.References = append(b.References, ReadTree(code, int(span.Start), b.spell)...)
	}
	b.Fences = append(b.Fences, Fence{Language: language, Span: span})
}

func (b *Builder) spell(length int) {
	b.spelt += length
	if b.spelt > mostSpelt {
		panic(errTooRepetitive)
	}
}

// AddComment reads the words of a comment on a line. If they switch findings off, they wait for EndIgnores.
func (b *Builder) AddComment(words string, line int) {
	fields := strings.Fields(strings.ReplaceAll(words, ",", " "))
	if len(fields) > 0 && fields[0] == "archls:ignore" {
		b.waiting = append(b.waiting, Ignore{Span: b.Lines.Span(line), Codes: fields[1:]})
	}
}

// IsIgnoring reports whether some comment waits for EndIgnores.
func (b *Builder) IsIgnoring() bool { return len(b.waiting) > 0 }

// EndIgnores makes the waiting comments speak for all up to the end of a line.
func (b *Builder) EndIgnores(last int) {
	for _, ignore := range b.waiting {
		ignore.Span.End = b.Lines.Span(last).End
		b.Ignores = append(b.Ignores, ignore)
	}
	b.waiting = nil
}

// Build runs a reader, and returns the doc or the limit that it breaks.
func (b *Builder) Build(read func()) (doc *Doc, err error) {
	defer func() {
		failure := recover()
		if limit, ok := failure.(LimitError); ok {
			doc, err = nil, limit
		} else if failure != nil {
			panic(failure)
		}
	}()
	read()
	b.EndIgnores(b.Last())
	b.Finish(b.Lines.Content)
	slices.Sort(b.Anchors)
	built := b.Doc // a copy, which does not keep the lines alive
	built.Anchors = slices.Compact(built.Anchors)
	return &built, nil
}

// LabelOf returns a label as Doc.Labels holds it.
func LabelOf(written string) string { return strings.ToLower(text.OneLine(written)) }

// Letters returns the letters of a name in lower case. Tools make ids of a title in many ways, and all keep those.
func Letters(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// HasLetters reports whether a doc that a Builder made has an anchor with the letters of a name.
func (d *Doc) HasLetters(name string) bool {
	_, found := slices.BinarySearch(d.Anchors, Letters(name))
	return found
}

// HeadingNamed finds the heading whose slug is a name, or else the first that has its letters.
func (d *Doc) HeadingNamed(name string) (Heading, bool) {
	letters := Letters(name)
	i := slices.IndexFunc(d.Headings, func(h Heading) bool { return strings.EqualFold(h.Slug, name) })
	if i < 0 {
		i = slices.IndexFunc(d.Headings, func(h Heading) bool { return Letters(h.Text) == letters })
	}
	if i < 0 {
		return Heading{}, false
	}
	return d.Headings[i], true
}

// Slug joins the words of a title in lower case.
func Slug(title, separator string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), separator)
}
