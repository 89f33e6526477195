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
	// Living holds the diagrams that archls draws. They are not among Diagrams.
	Living []LivingDiagram
	// Plain covers, in order, the running text between the links and code spans.
	Plain   []text.Span
	Ignores []Ignore
	// Anchors holds every id that a link may name, in lower case, sorted.
	Anchors []string
	// Labels are the names, in lower case, by which any doc of the site may name a place in this one.
	Labels []string
	// Includes has the base name of each file whose text becomes part of the doc.
	Includes []string
	// Aligned covers, in order, the titles and tables whose markup depends on the width of their text.
	Aligned []text.Span
	// Slips maps each undefined label among References to the defined one that it is near.
	Slips map[string]string
	// LinkedNames are the code spans in the text of links to a repository's files by URL. They are
	// no References: they tell of another repository, or of one version of this one.
	LinkedNames []LinkedName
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
	// BarePath is a path with no markup, in running text or in a command.
	BarePath
	// Import is a module or a member that an example imports. No Doc has one: they are read on demand.
	Import
)

// LinkedName is a code span in the text of a link, with the link's URL.
type LinkedName struct {
	Name Reference
	URL  string
}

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
	// Address says how a link's Text is read.
	Address Address
}

// Address is the way in which a link names its target.
type Address uint8

// The addresses. All but URL are written without escapes.
const (
	// URL is read as a browser reads it.
	URL Address = iota
	// SourceFile is a path that the build must read. A leading slash runs from the site's sources.
	SourceFile
	// SourcePage is a SourceFile that is a doc, without its extension. The build may generate it.
	SourcePage
	// ModulePage and ModuleImage run from the doc, or in an Antora module from its folder of pages or of images.
	ModulePage
	ModuleImage
	// OutputFile runs from the published page, beside which the build may put anything.
	OutputFile
	// ByLabel is one of some doc's Labels.
	ByLabel
	// Supplied depends on the build's settings, and is never known.
	Supplied
	// Include is a file that a directive in Markdown pulls in, from the doc's folder. The directive may be an example.
	Include
	// IncludeFromSite is an Include from the folder of the site's settings.
	IncludeFromSite
	// UndefinedLabel is the label of a link in reference style that has no definition.
	UndefinedLabel
)

// Fence is a fenced block of code.
type Fence struct {
	Language string
	// Span covers the lines between the two fence lines.
	Span text.Span
}

// LivingDiagram is an `archls:diagram` comment, with the Mermaid fence below it.
type LivingDiagram struct {
	Flags   string
	Comment text.Span
	// Fence covers the lines between the two fence lines, and is zero if no such fence follows.
	Fence text.Span
	// Margin starts each line of the fence, as in a list or a block quote.
	Margin string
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

// HeadingsOver lists the heading of the section at an offset, and those of the sections around it.
func (d *Doc) HeadingsOver(offset int32) []Heading {
	var over []Heading
	next, _ := slices.BinarySearchFunc(d.Headings, offset+1, func(h Heading, offset int32) int { return int(h.Span.Start - offset) })
	for _, heading := range slices.Backward(d.Headings[:next]) {
		if len(over) == 0 || heading.Level < over[len(over)-1].Level {
			over = append(over, heading)
		}
	}
	return over
}

// CodeSpanAt finds the code span that covers an offset.
func (d *Doc) CodeSpanAt(offset int32) (Reference, bool) {
	next, _ := slices.BinarySearchFunc(d.References, offset+1, func(r Reference, offset int32) int { return int(r.Span.Start - offset) })
	if next == 0 {
		return Reference{}, false
	}
	last := d.References[next-1]
	return last, last.Kind == Code && last.Span.Touches(int(offset))
}

// Ignored reports whether a comment switches off a finding at a span. One
// about a doc that has no title has an empty span, and a comment anywhere counts.
func (d *Doc) Ignored(code string, at text.Span) bool {
	return slices.ContainsFunc(d.Ignores, func(ignore Ignore) bool {
		return (at == text.Span{} || ignore.Span.Touches(int(at.Start))) && (len(ignore.Codes) == 0 || slices.Contains(ignore.Codes, code))
	})
}

// Fits reports whether an edit leaves the doc's titles and tables aligned.
func (d *Doc) Fits(edit text.Edit) bool {
	next, _ := slices.BinarySearchFunc(d.Aligned, edit.Span.Start+1, func(s text.Span, offset int32) int { return int(s.Start - offset) })
	isAligned := next > 0 && d.Aligned[next-1].Covers(edit.Span)
	return !isAligned || len(edit.New) == int(edit.Span.End-edit.Span.Start)
}

var scheme = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]*:|//)`)

// HasScheme reports whether a link's destination is a URL rather than a path.
func HasScheme(destination string) bool { return scheme.MatchString(destination) }
