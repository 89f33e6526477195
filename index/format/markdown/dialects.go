package markdown

import (
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/text"
)

// This file reads what site generators add to CommonMark.

var (
	frontMatterBlock = regexp.MustCompile(`\A(?s:---[ \t]*\r?\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\r?\n|\z)|\+\+\+[ \t]*\r?\n(.*?\n)??\+\+\+)`)
	frontMatterKey   = regexp.MustCompile(`(?m)^([\w-]+)[ \t]*[:=][ \t]*["']?([^"'\r\n]*)`)
)

// frontMatter blanks the front matter, which would read as a heading.
func (r *reader) frontMatter() {
	block := frontMatterBlock.Find(r.source)
	keys := frontMatterKey.FindAllStringSubmatch(string(block), -1)
	if len(keys) == 0 {
		return
	}
	for _, key := range keys {
		if key[1] == "title" {
			r.Anchors = append(r.Anchors, githubSlug(strings.TrimSpace(key[2])))
		}
		r.Page = r.Page || slices.Contains([]string{"title", "layout", "slug", "permalink", "id", "sidebar_position"}, key[1])
	}
	r.blank(text.At(0, len(block)))
}

func (r *reader) blank(span text.Span) {
	copy(r.source[span.Start:], text.Blank(string(r.source[span.Start:span.End])))
}

var highlightShortcode = regexp.MustCompile(`(?ms)^[ \t]*\{\{[<%]\s*highlight\s.*?\{\{[<%]\s*/\s*highlight\s*[>%]\}\}`)

// blankHighlights blanks the code that Hugo's shortcode holds in place of a fence.
func (r *reader) blankHighlights() {
	if !strings.Contains(r.content, "{{") {
		return
	}
	for _, at := range highlightShortcode.FindAllStringIndex(r.content, -1) {
		r.blank(text.At(at[0], at[1]))
	}
}

// proseDirectives are the MyST fences whose content is Markdown.
var proseDirectives = []string{
	"admonition", "attention", "caution", "danger", "error", "hint", "important", "note", "seealso", "tip", "warning",
	"dropdown", "card", "grid", "grid-item", "grid-item-card", "tab-set", "tab-item", "margin", "sidebar", "topic",
}

var (
	mdxModule  = regexp.MustCompile(`^(import|export)\s`)
	mdxComment = regexp.MustCompile(`(?s)\{/\*.*?\*/\}`)
	jsxLine    = regexp.MustCompile(`(?m)^[ \t]*</?[A-Za-z][^<>\n]*>[ \t\r]*$`)
	// component matches a block that opens with a JSX tag on a line of its own. Docusaurus reads that in any Markdown.
	component = regexp.MustCompile(`^[ \t]*</?[A-Z][a-z][^<>\n]*>[ \t\r]*\n`)
)

// unwrap blanks the wrappers that hide Markdown from a CommonMark parser, and the
// code that it would take for Markdown. It reports whether to parse again.
func (r *reader) unwrap(root ast.Node, mdx bool) bool {
	changed := false
	blank := func(span text.Span) {
		r.blank(span)
		changed = true
	}
	r.walk(root, func(n ast.Node) bool {
		if n.Type() == ast.TypeInline {
			return false
		}
		span := extent(n.Lines())
		block := string(r.source[span.Start:span.End])
		switch n := n.(type) {
		case *ast.FencedCodeBlock:
			if n.Info != nil && r.source[n.Info.Segment.Start] == '{' && slices.Contains(proseDirectives, r.fenceLanguage(n)) && block != "" {
				blank(r.lines.Span(r.lines.Number(int32(n.Info.Segment.Start))))
				blank(r.lines.Span(r.lines.Number(span.End-1) + 1))
			}
		case *ast.Paragraph, *ast.TextBlock, *ast.HTMLBlock:
			if !mdx && !component.MatchString(block) {
				break
			}
			if mdxModule.MatchString(block) && n.Parent() == root {
				r.Generated = true
				blank(span)
				break
			}
			for _, at := range slices.Concat(mdxComment.FindAllStringIndex(block, -1), jsxLine.FindAllStringIndex(block, -1)) {
				r.html(text.At(at[0], at[1]).Shift(int(span.Start)))
				blank(text.At(at[0], at[1]).Shift(int(span.Start)))
			}
		}
		return true
	})
	return changed
}

var (
	comment       = regexp.MustCompile(`(?s)<!--.*?-->|\{/\*.*?\*/\}`)
	ignoreComment = regexp.MustCompile(`^(?:<!--|\{/\*)\s*archls:ignore((?:[ \t,]+[a-z]+(?:-[a-z]+)+|[ \t,]+undocumented)*)`)
	attribute     = regexp.MustCompile(`(?i)\s(id|name|href|src|srcset|poster)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>{]+))`)
	linkingTag    = regexp.MustCompile(`<(?:a|A|img|IMG|video|audio|source|track)\s[^<>]*$`)
)

// longestTag is how far before an attribute its tag's name is looked for.
const longestTag = 300

// html reads anchors, links and ignore comments from a piece of HTML or JSX.
func (r *reader) html(span text.Span) {
	source := span.In(r.content)
	for _, at := range comment.FindAllStringIndex(source, -1) {
		r.livingComment(text.At(at[0], at[1]).Shift(int(span.Start)))
		if ignore := ignoreComment.FindStringSubmatch(source[at[0]:at[1]]); ignore != nil {
			r.Ignores = append(r.Ignores, prose.Ignore{
				Span: text.At(at[0], at[1]).Shift(int(span.Start)), Codes: strings.Fields(strings.ReplaceAll(ignore[1], ",", " ")),
			})
		}
	}
	source = comment.ReplaceAllStringFunc(source, text.Blank)
	r.htmlHeadings(source, int(span.Start))
	for _, at := range attribute.FindAllStringSubmatchIndex(source, -1) {
		value := text.At(max(at[4], at[6], at[8]), max(at[5], at[7], at[9]))
		written := html.UnescapeString(value.In(source))
		if name := strings.ToLower(source[at[2]:at[3]]); name == "id" || name == "name" {
			r.Anchors = append(r.Anchors, lower(written))
		} else if written != "" && linkingTag.MatchString(source[max(0, at[0]-longestTag):at[0]+1]) {
			r.attributeLinks(name, value.Shift(int(span.Start)))
		}
	}
}

// extendIgnores makes each comment cover its line and, if it stands alone, the
// next line with text, or all of a fence that opens there.
func (r *reader) extendIgnores() {
	fenceEnds := map[int]int32{} // by the first line within the fence
	for _, fence := range r.Fences {
		fenceEnds[r.lines.Number(fence.Span.Start)] = fence.Span.End
	}
	for i, ignore := range r.Ignores {
		first := r.lines.Number(ignore.Span.Start)
		last := r.lines.Number(ignore.Span.End)
		before := r.content[r.lines.Span(first).Start:ignore.Span.Start]
		if strings.Trim(before, " \t>") == "" && strings.TrimSpace(r.content[ignore.Span.End:r.lines.Span(last).End]) == "" {
			last++
			for last < r.lines.Count() && strings.TrimSpace(r.lines.Text(last)) == "" {
				last++
			}
		}
		span := text.Span{Start: r.lines.Span(first).Start, End: r.lines.Span(last).End}
		if end, ok := fenceEnds[last+1]; ok {
			span.End = end
		}
		r.Ignores[i].Span = span
	}
}

var (
	explicitID = regexp.MustCompile(`\{:?[ \t]*(?:\.[\w-]+[ \t]+)*#([^\s{}]+)[^{}\n]*\}|\{/\*\s*#(\S+)\s*\*/\}|\[#([\w-]+)\]\s*$|\{:?[ \t]*id=["']?([\w.:-]+)[^{}\n]*\}`)
	// tightHeading has no space after its marks, which only MkDocs allows.
	tightHeading = regexp.MustCompile(`(?m)^#{2,6}([^#\s].*)`)
	mystLabel    = regexp.MustCompile(`(?m)^\(([^()\n]+)\)=`)
	inclusion    = regexp.MustCompile(`(?m)^\s*(--8<--|\[\[autodoc\]\]|::: +\w+(\.\w+)+|\{[%!]|\{\{[<%#]|\{\{[^{}\n]+\}\}\s*$|<!--\s*@include|<<< |::\w+[\[{]|\[?!(?i:include)\b)`)
)

// siteSyntax reads explicit ids, MyST labels and includes from a block of text.
func (r *reader) siteSyntax(block string) {
	if strings.Contains(block, "{") || strings.Contains(block, "[#") {
		for _, id := range explicitID.FindAllStringSubmatch(block, -1) {
			r.Anchors = append(r.Anchors, lower(id[1]+id[2]+id[3]+id[4]))
		}
	}
	if strings.Contains(block, "##") {
		for _, heading := range tightHeading.FindAllStringSubmatch(block, -1) {
			r.Anchors = append(r.Anchors, mkdocsSlug(heading[1]))
		}
	}
	if strings.Contains(block, ")=") {
		for _, label := range mystLabel.FindAllStringSubmatch(block, -1) {
			r.Labels = append(r.Labels, strings.ToLower(label[1]))
			r.Anchors = append(r.Anchors, lower(label[1]))
		}
	}
	if strings.ContainsAny(block, "<{!") || strings.Contains(block, ":::") || strings.Contains(block, "[[") {
		// mkdocstrings opens with ":::" as a container does, but never closes.
		r.Generated = r.Generated || inclusion.MatchString(block) || (strings.HasPrefix(block, "::: ") && !r.hasContainers())
	}
}

var containerEnd = regexp.MustCompile(`(?m)^[ \t>]*:::+\s*$`)
