// Package asciidoc reads AsciiDoc. It builds no tree and expands no attribute: what depends on one is
// left to the build. It knows no other file, so its result is cached by content.
package asciidoc

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/text"
)

// Format is AsciiDoc as a prose.Format.
type Format struct{}

// Extensions implements prose.Format.
func (Format) Extensions() []string { return []string{".adoc", ".asciidoc"} }

// Read implements prose.Format.
func (Format) Read(content string) (*prose.Doc, error) {
	r := &reader{Builder: prose.NewBuilder(content)}
	return r.Build(r.blocks)
}

// HasAnchor implements prose.Format.
func (Format) HasAnchor(d *prose.Doc, fragment string) bool {
	fragment = strings.TrimPrefix(fragment, "user-content-")
	return d.HasLetters(fragment) || slices.Contains([]string{"top", "readme", "toc", "preamble"}, fragment)
}

// HeadingAt implements prose.Format.
func (Format) HeadingAt(d *prose.Doc, fragment string) (prose.Heading, bool) {
	return d.HeadingNamed(fragment)
}

// Pages implements prose.Format.
func (Format) Pages(route string, _ bool) []string {
	return []string{strings.TrimSuffix(route, ".html") + ".adoc"}
}

// Destination implements prose.Format.
func (Format) Destination(path string) string { return (&url.URL{Path: path}).EscapedPath() }

// Label implements prose.Format, for a macro. The brackets of an image or an include hold settings instead.
func (Format) Label(link string) (text.Span, func(words string) bool, bool) {
	start := strings.IndexByte(link, '[') + 1
	inside, isMacro := strings.CutSuffix(link[start:], "]")
	label := strings.Trim(inside, "`")
	hasLabel := start > 0 && isMacro && !strings.HasPrefix(link, "image:") && !strings.HasPrefix(link, "include:")
	fits := func(words string) bool {
		return !strings.ContainsAny(words, "[]{}`*+#^~,=") && !strings.Contains(words, "__")
	}
	start += strings.Index(inside, label)
	return text.At(start, start+len(label)), fits, hasLabel && strings.ContainsAny(label, "./")
}

var openPath = regexp.MustCompile(`(?:^include::|\blink:)([^\s\[\]{}$:]*)$`)

// Typing implements prose.Format.
func (Format) Typing(before string) (prose.ReferenceKind, string, bool) {
	if path := openPath.FindStringSubmatch(before); path != nil {
		return prose.Link, path[1], true
	}
	return prose.Code, before[strings.LastIndexByte(before, '`')+1:], strings.Count(before, "`")%2 == 1
}

// Completion implements prose.Format.
func (Format) Completion(name string) string { return name }

// unread matches where links lead, and archls's own comments.
var unread = regexp.MustCompile(`\b(?:link|xref|image|https?):[^\s\[]+\[|<<[^\s<>,#]+\.a(?:scii)?doc|^//\s*archls:.*`)

// Wording implements prose.Format.
func (Format) Wording(line string) (string, bool) {
	if strings.Contains(line, ":") {
		line = unread.ReplaceAllStringFunc(line, text.Blank)
	}
	return line, strings.HasPrefix(line, "```")
}

// IgnoreEdit implements prose.Format. A comment may stand between any two lines, except
// within a block of code, or between a title and its underline.
func (Format) IgnoreEdit(d *prose.Doc, lines *text.Lines, code string, at text.Span) (text.Span, string) {
	line := lines.Number(at.Start)
	if i := slices.IndexFunc(d.Fences, func(fence prose.Fence) bool { return fence.Span.Covers(at) }); i >= 0 {
		line = lines.Number(d.Fences[i].Span.Start)
		if line > 0 && isVerbatimDelimiter(strings.TrimSpace(lines.Text(line-1))) {
			line--
		}
	}
	start := lines.Span(line).Start
	return text.Span{Start: start, End: start}, "// archls:ignore " + code + text.Newline(lines.Content)
}
