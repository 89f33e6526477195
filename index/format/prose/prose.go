// Package prose is what every doc format is read into: headings, links, code spans,
// folder trees, fences and diagrams. It knows no format's syntax, and no other file.
package prose

import (
	"regexp"
	"slices"

	"github.com/archls/archls/index/text"
)

// Doc is the facts of one doc.
type Doc struct {
	Headings []Heading
	// References are in document order.
	References []Reference
	Fences     []Fence
	Diagrams   []Diagram
	Ignores    []Ignore
	// Anchors holds every id that a link may name, in lower case, sorted.
	Anchors []string
	// Labels are MyST targets, which any doc of the site may name.
	Labels []string
	// Generated is set if a site generator adds text, and so anchors, to the page.
	Generated bool
	// Page is set if the doc has front matter or is MDX, and so is meant for a site.
	Page bool
}

// Heading is a heading.
type Heading struct {
	_     struct{} `cbor:",toarray"`
	Text  string
	Level int
	Span  text.Span
	// Slug is its anchor on GitHub.
	Slug string
}

// ReferenceKind is the way a reference is written.
type ReferenceKind uint8

// The kinds of reference.
const (
	Link ReferenceKind = iota
	Code
	TreeEntry
)

// Reference is text that may name a target.
type Reference struct {
	_    struct{} `cbor:",toarray"`
	Kind ReferenceKind
	// Text is a link's destination, a code span's content or a tree entry's whole path.
	Text string
	// Span covers all that a reader sees. Words covers Text, or of a tree entry its
	// last part; for a link in reference style it lies in the definition.
	Span, Words text.Span
	// Label is set on a code span that is the text of a link.
	Label bool
}

// Fence is a fenced block of code.
type Fence struct {
	Language string
	// Span covers the lines between the two fence lines.
	Span text.Span
}

// Ignore is an `archls:ignore` comment.
type Ignore struct {
	// Span covers what it speaks for: its own line and the next, or the fence below.
	Span text.Span
	// Codes is empty for all codes.
	Codes []string
}

// Title is where findings about the whole doc stand: its first heading, else its start.
func (d *Doc) Title() Heading {
	if len(d.Headings) == 0 {
		return Heading{}
	}
	return d.Headings[0]
}

// Section returns the span from the heading above offset to the next heading.
func (d *Doc) Section(offset int32) text.Span {
	section := text.Span{End: 1<<31 - 1}
	next, _ := slices.BinarySearchFunc(d.Headings, offset+1, func(h Heading, offset int32) int { return int(h.Span.Start - offset) })
	if next > 0 {
		section.Start = d.Headings[next-1].Span.Start
	}
	if next < len(d.Headings) {
		section.End = d.Headings[next].Span.Start
	}
	return section
}

// Ignored reports whether a comment switches off a finding at a span. One
// about a doc that has no title has an empty span, and a comment anywhere counts.
func (d *Doc) Ignored(code string, at text.Span) bool {
	return slices.ContainsFunc(d.Ignores, func(ignore Ignore) bool {
		return (at == text.Span{} || ignore.Span.Touches(int(at.Start))) && (len(ignore.Codes) == 0 || slices.Contains(ignore.Codes, code))
	})
}

var scheme = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]*:|//)`)

// HasScheme reports whether a link's destination is a URL rather than a path.
func HasScheme(destination string) bool { return scheme.MatchString(destination) }
