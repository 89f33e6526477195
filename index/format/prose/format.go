package prose

import "github.com/archls/archls/index/text"

// Format is all that archls knows of one way to write docs. Implementations hold no state.
type Format interface {
	// Extensions lists the format's file name endings, in lower case and with the dot.
	Extensions() []string
	// Read parses a doc. The result depends on content alone, since it is cached by that.
	Read(content string) (*Doc, error)

	// HasAnchor reports whether a link's fragment names a place in a doc of this format.
	HasAnchor(d *Doc, fragment string) bool
	// HeadingAt finds the heading that a fragment names.
	HeadingAt(d *Doc, fragment string) (Heading, bool)
	// Pages lists the files that may be served for a path in a link, the likeliest first.
	Pages(route string, inSite bool) []string

	// IgnoreEdit returns the insertion that switches off a finding's code at a span.
	IgnoreEdit(d *Doc, lines *text.Lines, code string, at text.Span) (text.Span, string)
	// Destination writes a path as a link's destination.
	Destination(path string) string
	// Label finds the text of a link within the whole link, unless it is a plain word, which is prose.
	// fits reports whether other words can stand there as they are.
	Label(link string) (label text.Span, fits func(words string) bool, found bool)

	// Typing returns the link or code span that is still open at the end of a line's start.
	Typing(before string) (kind ReferenceKind, typed string, open bool)
	// Completion writes a file's name so that it can be typed into a link's destination.
	Completion(name string) string

	// Wording blanks the parts of a line that tools rewrite without anyone reading the text,
	// and reports whether the line opens or closes a fence. Offsets stay as they are.
	Wording(line string) (read string, isFenceMark bool)
}

// LimitError is a limit that a doc breaks.
type LimitError string

func (e LimitError) Error() string { return string(e) }

// ErrTimeout is the limit on the time that reading takes. Unlike the others, it may pass.
const ErrTimeout LimitError = "parsing it took more than 5 s"
