// Package rst reads reStructuredText, with Sphinx's labels, roles and directives. It builds no tree:
// one pass over the lines tells prose from code and comments, and one over the prose finds its markup.
// It knows no other file, so its result is cached by content.
package rst

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/text"
)

// Format is reStructuredText as a prose.Format.
type Format struct{}

// Extensions implements prose.Format.
func (Format) Extensions() []string { return []string{".rst"} }

// Read implements prose.Format.
func (Format) Read(content string) (*prose.Doc, error) {
	r := &reader{Builder: prose.NewBuilder(content)}
	return r.Build(r.blocks)
}

// HasAnchor implements prose.Format. docutils calls a section "id3" if its title gives no id of its own.
func (Format) HasAnchor(d *prose.Doc, fragment string) bool {
	fragment = strings.TrimPrefix(fragment, "user-content-")
	return d.HasLetters(fragment) || slices.Contains([]string{"id", "top", "readme"}, prose.Letters(fragment))
}

// HeadingAt implements prose.Format.
func (Format) HeadingAt(d *prose.Doc, fragment string) (prose.Heading, bool) {
	return d.HeadingNamed(fragment)
}

// Pages implements prose.Format.
func (Format) Pages(route string, inSite bool) []string {
	page := strings.TrimSuffix(strings.TrimSuffix(route, ".html"), "/")
	if !inSite {
		return []string{page + ".rst"}
	}
	return []string{page + ".rst", page + ".md", route, page + "/index.rst"}
}

// Destination implements prose.Format.
func (Format) Destination(path string) string { return (&url.URL{Path: path}).EscapedPath() }

// Label implements prose.Format, for a link with a title.
func (Format) Label(link string) (text.Span, func(words string) bool, bool) {
	start := strings.IndexByte(link, '`') + 1
	title, _, hasTitle := strings.Cut(link[start:], " <")
	fits := func(words string) bool { return !strings.ContainsAny(words, "`<>\\") }
	return text.At(start, start+len(title)), fits, start > 0 && hasTitle && strings.ContainsAny(title, "./")
}

var (
	openPath = regexp.MustCompile(`(?:\.\. (?:image|figure|include|literalinclude):: +|:download:\x60)([^/\s\x60][^\s\x60]*|)$`)
	openRole = regexp.MustCompile(`:([\w:]+):\x60[~.]?([^\x60]*)$`)
)

// Typing implements prose.Format.
func (Format) Typing(before string) (prose.ReferenceKind, string, bool) {
	if strings.Count(before, "``")%2 == 1 {
		return prose.Code, before[strings.LastIndex(before, "``")+len("``"):], true
	}
	if path := openPath.FindStringSubmatch(before); path != nil {
		return prose.Link, path[1], true
	}
	if role := openRole.FindStringSubmatch(before); role != nil && isCodeRole(role[1]) {
		return prose.Code, role[2], true
	}
	return prose.Code, "", false
}

// Completion implements prose.Format.
func (Format) Completion(name string) string { return name }

// unread matches where links lead, the numbers of a list, and archls's own comments.
var unread = regexp.MustCompile(`<[^<>\s]*>\x60_|:(?:doc|download):\x60[^\x60]*\x60|^\s*\d+[.)]\s|^\s*\.\. archls:.*`)

// Wording implements prose.Format. No line marks a fence.
func (Format) Wording(line string) (string, bool) {
	if strings.ContainsAny(line, "`.)") {
		line = unread.ReplaceAllStringFunc(line, text.Blank)
	}
	return line, false
}

// IgnoreEdit implements prose.Format. A comment is a block, so it goes above the outermost block
// that holds the span. It goes above that block's labels too, which it would otherwise take for itself.
func (Format) IgnoreEdit(d *prose.Doc, lines *text.Lines, code string, at text.Span) (text.Span, string) {
	if i := slices.IndexFunc(d.Aligned, func(aligned text.Span) bool { return aligned.Covers(at) }); i >= 0 {
		at = d.Aligned[i]
	}
	isBlank := func(n int) bool { return n < 0 || strings.TrimSpace(lines.Text(n)) == "" }
	line := lines.Number(at.Start)
	for line > 0 {
		opensBlock := indentOf(lines.Text(line)) == 0 && (isBlank(line-1) || isExplicit(lines.Text(line)))
		if opensBlock && !isBlank(line) {
			break
		}
		line--
	}
	for above := line - 1; above >= 0 && (isBlank(above) || strings.HasPrefix(lines.Text(above), ".. _")); above-- {
		if !isBlank(above) {
			line = above
		}
	}
	start, newline := lines.Span(line).Start, text.Newline(lines.Content)
	return text.Span{Start: start, End: start}, ".. archls:ignore " + code + newline + newline
}
