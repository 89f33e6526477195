package markdown

import (
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/text"
)

// HasAnchor reports whether a link's fragment names a place in the doc, under
// the slug rules of GitHub, MkDocs or VitePress.
func (Format) HasAnchor(d *prose.Doc, fragment string) bool {
	fragment = strings.TrimPrefix(lower(norm.NFC.String(fragment)), "user-content-")
	_, found := slices.BinarySearch(d.Anchors, fragment)
	return found || fragment == "top" || fragment == "readme" || strings.HasPrefix(fragment, ":~:")
}

// HeadingAt finds the heading that a fragment names.
func (Format) HeadingAt(d *prose.Doc, fragment string) (prose.Heading, bool) {
	fragment = lower(fragment)
	for _, h := range d.Headings {
		if fragment == h.Slug || fragment == mkdocsSlug(h.Text) || fragment == vitepressSlug(h.Text) {
			return h, true
		}
	}
	return prose.Heading{}, false
}

func (r *reader) heading(n *ast.Heading) {
	span := extent(n.Lines())
	if span.Start == span.End {
		return
	}
	r.siteSyntax(span.In(r.content))
	var words strings.Builder
	r.walk(n, func(below ast.Node) bool {
		if piece, ok := below.(*ast.Text); ok {
			words.Write(piece.Segment.Value(r.source))
		} else if link, ok := below.(*ast.AutoLink); ok {
			words.Write(link.Label(r.source))
		} else if formula, ok := below.(*ast.String); ok {
			words.Write(formula.Value)
		}
		return below.Kind() != ast.KindImage
	})
	// GitHub knows no explicit ids, and keeps the space that a badge or a tag leaves.
	shown := norm.NFC.String(html.UnescapeString(string(util.UnescapePunctuations([]byte(words.String())))))
	title := strings.TrimSpace(explicitID.ReplaceAllString(shown, ""))
	slug := r.slugs.unique("github", githubSlug(shown), "-")
	r.Headings = append(r.Headings, prose.Heading{Text: title, Level: n.Level, Span: span, Slug: slug})
	r.Anchors = append(r.Anchors, slug, githubSlug(title),
		r.slugs.unique("mkdocs", mkdocsSlug(crossReference.ReplaceAllString(title, "$1")), "_"), r.slugs.unique("vitepress", vitepressSlug(title), "-"))
	if strings.Contains(shown, "Σ") { // github-slugger, like all JavaScript, makes it ς at the end of a word
		r.Anchors = append(r.Anchors, r.slugs.unique("final sigma", githubSlug(cases.Lower(language.Und).String(shown)), "-"))
	}
}

var (
	headingStart = regexp.MustCompile(`(?i)<h[1-6](?:\s[^<>]*)?>`)
	headingEnd   = regexp.MustCompile(`(?i)</h[1-6]`)
	anyTag       = regexp.MustCompile(`<[^<>]*>`)
)

// longestHTMLHeading is how far the end of a heading in HTML is looked for. It may hold badges.
const longestHTMLHeading = 2000

// htmlHeadings gives an anchor, as GitHub does, to each heading that opens in a piece of HTML at an offset.
func (r *reader) htmlHeadings(piece string, offset int) {
	for _, tag := range headingStart.FindAllStringIndex(piece, -1) {
		r.tick()
		start := offset + tag[1]
		rest := r.content[start:min(len(r.content), start+longestHTMLHeading)]
		if end := headingEnd.FindStringIndex(rest); end != nil {
			shown := norm.NFC.String(html.UnescapeString(anyTag.ReplaceAllString(rest[:end[0]], "")))
			r.Anchors = append(r.Anchors, r.slugs.unique("github", githubSlug(shown), "-"), githubSlug(text.OneLine(shown)))
		}
	}
}

// footnotePrefixes start the ids of a footnote and of its mark, on GitHub and in the generators.
var footnotePrefixes = []string{"fn-", "fnref-", "fn:", "fnref:", "fn", "fnref", "footnote-"}

func (r *reader) footnote(label string) {
	for _, prefix := range footnotePrefixes {
		r.Anchors = append(r.Anchors, prefix+lower(label))
	}
}

// crossReference matches a link that only MkDocs can resolve, and of which it shows the text.
var crossReference = regexp.MustCompile(`\[([^\[\]]+)\]\[[^\[\]]*\]`)

// slugger numbers repeated slugs, for each generator apart. It holds every slug given
// out, with the last number that was tried after it.
type slugger map[[2]string]int

func (s slugger) unique(generator, slug, separator string) string {
	base, free := [2]string{generator, slug}, slug
	for s.taken(generator, free) {
		s[base]++
		free = slug + separator + strconv.Itoa(s[base])
	}
	s[[2]string{generator, free}] = 0
	return free
}

func (s slugger) taken(generator, slug string) bool {
	_, taken := s[[2]string{generator, slug}]
	return taken
}

// wordCharacters are those that GitHub keeps: Unicode's alphabetic ones, marks, decimal digits
// and connectors such as "_". Other numbers, such as ² and ①, are not among them.
var wordCharacters = []*unicode.RangeTable{unicode.Letter, unicode.Nd, unicode.Pc, unicode.Mark, unicode.Nl, unicode.Other_Alphabetic}

// lower is Unicode's full mapping, in which İ keeps its dot.
func lower(s string) string { return strings.ToLower(strings.ReplaceAll(s, "İ", "i\u0307")) }

func githubSlug(title string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || unicode.In(r, wordCharacters...):
			return r
		}
		return -1
	}, lower(title))
}

// mkdocsSlug is Python-Markdown's: ASCII only, and runs of spaces and hyphens as one.
func mkdocsSlug(title string) string {
	ascii := strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return -1
		}
		return r
	}, norm.NFKD.String(title))
	return strings.Join(strings.FieldsFunc(githubSlug(ascii), func(r rune) bool { return r == '-' }), "-")
}

// vitepressSlug drops accents, turns punctuation into hyphens and guards a leading digit.
func vitepressSlug(title string) string {
	bare := strings.Map(func(r rune) rune {
		if 0x300 <= r && r <= 0x36f {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(title))
	slug := strings.Join(strings.FieldsFunc(bare, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("~`!@#$%^&*()-_+=[]{}|\\;:\"'“”‘’<>,.?/", r)
	}), "-")
	if slug != "" && '0' <= slug[0] && slug[0] <= '9' {
		return "_" + slug
	}
	return norm.NFC.String(slug)
}
