// Package markdown reads Markdown and MDX, with what site generators add to them.
// It knows no other file, so its result is cached by content.
package markdown

import (
	"net/url"
	"path"
	"regexp"
	"strings"
	"unicode"

	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/text"
)

// Format is Markdown as a prose.Format.
type Format struct {
	// MDX allows imports and JSX.
	MDX bool
}

// Extensions implements prose.Format.
func (f Format) Extensions() []string {
	if f.MDX {
		return []string{".mdx"}
	}
	return []string{".md", ".markdown"}
}

// Pages implements prose.Format. Outside a site, only the extension may be left out.
func (Format) Pages(route string, inSite bool) []string {
	page := strings.TrimSuffix(strings.TrimSuffix(route, ".html"), "/")
	pages := []string{page + ".md", page + ".mdx"}
	if !inSite {
		return pages
	}
	stem := strings.TrimSuffix(page, ".md")
	pages = append(pages, route, stem+".mdx", stem+".rst", stem+".ipynb", stem+"/index.md", stem+"/index.mdx", stem+"/_index.md", stem+"/README.md")
	if path.Base(stem) == "index" {
		pages = append(pages, path.Dir(stem)+"/README.md")
	}
	return pages
}

// Destination implements prose.Format.
func (Format) Destination(path string) string {
	return strings.ReplaceAll((&url.URL{Path: path}).EscapedPath(), "&", "%26")
}

// Label implements prose.Format, for an inline link.
func (Format) Label(link string) (text.Span, func(words string) bool, bool) {
	rest, isLink := strings.CutPrefix(link, "[")
	// Its text may hold brackets, as `app/[id]/page.tsx` does.
	inside, _, isInline := strings.Cut(rest, "](")
	label := strings.Trim(inside, "`")
	fits := func(words string) bool {
		readsAsMarkup := strings.ContainsAny(words, `[]*<>&\`) || strings.Contains(words, "__")
		return !strings.ContainsAny(words, "`|") && (label != inside || !readsAsMarkup)
	}
	isPlainWord := label == inside && !strings.ContainsAny(label, "./")
	start := len("[") + strings.Index(inside, label)
	return text.At(start, start+len(label)), fits, isLink && isInline && !isPlainWord
}

var openLink = regexp.MustCompile(`(?:\]\(|^\[[^\]]+\]: )([^\s()]*)$`)

// Typing implements prose.Format.
func (Format) Typing(before string) (prose.ReferenceKind, string, bool) {
	if strings.Contains(before, "``") {
		return prose.Code, "", false
	}
	if strings.Count(before, "`")%2 == 1 {
		return prose.Code, before[strings.LastIndexByte(before, '`')+1:], true
	}
	if link := openLink.FindStringSubmatch(before); link != nil {
		return prose.Link, link[1], true
	}
	return prose.Link, "", false
}

var endsDestination = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29")

// Completion implements prose.Format.
func (Format) Completion(name string) string { return endsDestination.Replace(name) }

// unread matches where links lead, the numbers of a list, and archls's own comments.
var unread = regexp.MustCompile(`\]\([^()\s]*\)|^\s*\[[^\]^]+\]: \S+|^\s*\d+[.)]\s|<!--\s*archls:[^>]*>`)

// Wording implements prose.Format.
func (Format) Wording(line string) (string, bool) {
	trimmed := strings.TrimLeft(line, " \t")
	mayOpenUnread := trimmed != "" && (trimmed[0] == '[' || unicode.IsDigit(rune(trimmed[0])))
	if mayOpenUnread || strings.Contains(line, "](") || strings.Contains(line, "archls:") {
		line = unread.ReplaceAllStringFunc(line, text.Blank)
	}
	return line, strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~")
}
