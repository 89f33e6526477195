package rst

// Explicit markup starts with two dots: targets, footnotes, directives and comments.

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/text"
)

var (
	target    = regexp.MustCompile(`^(?:\.\.\s+_(\x60[^\x60]+\x60|(?:\\.|[^\\])+?):|__)(?:\s+(.*)|$)`)
	directive = regexp.MustCompile(`^\.\.\s+(?:\|[^|]+\|\s+)?(\w[\w:.+-]*?) ?::(?:\s+(.*)|$)`)
	footnote  = regexp.MustCompile(`^\.\.\s+\[[^\s\]]+\](?:\s+|$)`)
	option    = regexp.MustCompile(`^:([\w-]+):(?:\s+(.*)|$)`)
)

// The directives whose bodies are not prose, or not about the present. That of any other is read like the text around it.
var (
	codeDirectives   = []string{"code", "code-block", "sourcecode", "code-tab", "ipython"}
	opaqueDirectives = []string{"raw", "math", "graphviz", "digraph", "graph", "uml", "plot", "doctest", "testcode", "testoutput", "testsetup", "testcleanup",
		"productionlist", "index", "meta", "autosummary", "jinja"}
	pastDirectives = []string{"deprecated", "deprecated-removed", "versionchanged", "versionadded", "versionremoved"}
	// plainDirectives add no anchors to a page.
	plainDirectives = []string{"image", "figure", "toctree", "literalinclude", "note", "warning", "tip", "important", "seealso", "admonition", "replace", "highlight"}
)

func (r *reader) explicit(it item) int {
	if parts := target.FindStringSubmatch(it.words); parts != nil {
		return r.target(it, strings.Trim(parts[1], "`"), parts[2])
	}
	r.label = ""
	parts, mark := directive.FindStringSubmatch(it.words), footnote.FindString(it.words)
	if parts == nil && mark == "" {
		return r.comment(it)
	}
	if r.IsIgnoring() {
		r.EndIgnores(r.endOfIndented(it.line, it.column))
	}
	if parts != nil {
		return r.directive(it, strings.ToLower(parts[1]), parts[2])
	}
	r.inline(it.ending(it.words[len(mark):]), it.line)
	return it.line
}

// ending is the span of the last words of an item.
func (it item) ending(words string) text.Span {
	end := it.offset + len(it.words)
	return text.At(end-len(words), end)
}

func (r *reader) comment(it item) int {
	if it.words == ".." && r.Line(it.line+1) == "" { // an empty comment takes nothing after it
		return it.line
	}
	r.AddComment(it.words[len(".."):], it.line)
	return r.endOfIndented(it.line, it.column)
}

// target reads a label, or a name for a destination. That may stand on the next line.
func (r *reader) target(it item, name, destination string) int {
	last := it.line
	for r.Line(last+1) != "" && indentOf(r.Line(last+1)) > it.column {
		last++
	}
	if destination == "" && last > it.line {
		it = r.item(it.line + 1)
		destination = it.words
	}
	switch {
	case destination == "":
		r.label = prose.LabelOf(strings.ReplaceAll(name, `\`, ""))
		r.AddLabel(r.label)
	case it.line == last && !strings.HasSuffix(destination, "_"):
		r.AddLink(prose.URL, it.ending(destination), it.ending(destination))
	default:
		r.AddLabel(name)
	}
	return last
}

func (r *reader) directive(it item, name, argument string) int {
	isCode := slices.Contains(codeDirectives, name)
	r.Generated = r.Generated || (!isCode && !slices.Contains(plainDirectives, name))
	header := r.options(it)
	// body is asked for only where it is then passed over, so that nesting costs no second pass.
	body := func() (first, last int) {
		last = r.endOfIndented(header, it.column)
		return r.nextText(header, last), last
	}
	language, _, _ := strings.Cut(strings.ToLower(argument), " ")
	switch {
	case isCode, name == "mermaid":
		if !isCode {
			language = name
		}
		first, last := body()
		r.AddFence(language, first, last)
		return last
	case name == "toctree":
		return r.toctree(body())
	case slices.Contains(opaqueDirectives, name):
		_, last := body()
		return last
	case name == "highlight":
		r.language = language
	case name == "image", name == "figure", name == "include", name == "literalinclude":
		r.file(name, it.ending(argument))
	default:
		if slices.Contains(pastDirectives, name) && it.line >= r.pastEnd {
			_, last := body()
			r.pastEnd = last + 1
		}
		if header == it.line && argument != "" {
			return r.paragraph(item{line: it.line, column: it.column + 1, offset: int(it.ending(argument).Start), words: argument})
		}
		r.inline(it.ending(argument), it.line)
	}
	return header
}

// options reads the options of a directive, and returns the last line of these.
func (r *reader) options(it item) int {
	last := it.line
	for r.Line(last+1) != "" && indentOf(r.Line(last+1)) > it.column {
		next := r.item(last + 1)
		parts := option.FindStringSubmatch(next.words)
		if parts == nil {
			break
		}
		if parts[1] == "name" {
			r.AddLabel(parts[2])
		}
		last++
	}
	return last
}

func (r *reader) file(directive string, words text.Span) {
	written, address := words.In(r.Lines.Content), prose.SourceFile
	if strings.ContainsAny(written, "<*|{$\\") || prose.HasScheme(written) { // a standard include, a choice of formats, or a template
		address = prose.Supplied
	}
	if directive == "include" {
		r.Includes = append(r.Includes, path.Base(written))
	}
	r.AddLink(address, words, words)
}

func (r *reader) toctree(first, last int) int {
	for n := first; n <= last; n++ {
		if entry := r.item(n); entry.words != "" && entry.words != "self" && !option.MatchString(entry.words) {
			span := entry.ending(entry.words)
			r.page(span, r.withoutTitle(span))
		}
	}
	return last
}

// page adds a link to a doc, unless it is a pattern or lies in another project.
func (r *reader) page(span, words text.Span) {
	if strings.ContainsAny(words.In(r.Lines.Content), "*?[{:") {
		r.AddLink(prose.Supplied, span, words)
		return
	}
	r.AddLink(prose.SourcePage, span, words)
}
