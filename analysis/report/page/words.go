package page

import (
	"fmt"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/report/diagram"
	"github.com/archls/archls/index/text"
)

// Words is a line of a page. Its methods extend it as append does.
// Two spans of prose are never neighbours, since Markdown escapes by position.
type Words []Span

// Span is a stretch of a line.
type Span struct {
	Kind SpanKind
	Text string
	// URL and Link are as in a Row.
	URL  string
	Link diagram.Link
}

// SpanKind says how a span is shown.
type SpanKind int

// Unclosed is what follows a backtick that has no partner, as in a commit's subject.
const (
	Prose SpanKind = iota
	Code
	Unclosed
)

// sentence reads the words of an analysis or a commit, in which names stand in backticks.
func sentence(s string) Words { return Words{}.then(s) }

// then adds a sentence.
func (w Words) then(s string) Words {
	parts := strings.Split(s, "`")
	if last := len(w) - 1; last >= 0 && w[last].Kind == Prose && w[last].Link == (diagram.Link{}) {
		parts[0] = w[last].Text + parts[0]
		w = w[:last]
	}
	for i, part := range parts {
		span := Span{Text: part}
		if i%2 == 1 && i == len(parts)-1 {
			span.Kind = Unclosed
		} else if i%2 == 1 {
			span.Kind = Code
		}
		w = append(w, span)
	}
	return slices.DeleteFunc(w, func(span Span) bool { return span == Span{} })
}

// code adds names, with commas between them.
func (w Words) code(names ...string) Words {
	for i, name := range names {
		if i > 0 {
			w = w.then(", ")
		}
		w = append(w, Span{Kind: Code, Text: name})
	}
	return w
}

// at adds a name that stands for a place, with its page on the repository's site.
func (w Words) at(name string, place Place, url string) Words {
	return append(w, Span{Kind: Code, Text: name, URL: url, Link: place.link()})
}

// linked adds words that lead to another page.
func (w Words) linked(words string, link diagram.Link) Words {
	return append(w, Span{Text: words, Link: link})
}

// plain renders for a terminal.
func (w Words) plain() string {
	formats := [...]string{Prose: "%s", Code: "`%s`", Unclosed: "`%s"}
	return strings.Join(each(w, func(span Span) string { return fmt.Sprintf(formats[span.Kind], text.Plain(span.Text)) }), "")
}

// silenced keeps a name such as @team or #12 from notifying anyone.
var silenced = strings.NewReplacer("@", "@\u200b", "#", "#\u200b")

func (w Words) markdown() string {
	return strings.Join(each(w, func(span Span) string {
		shown := text.Plain(span.Text)
		trimmed := strings.TrimSpace(shown)
		if span.URL != "" {
			return markdownLink(text.CodeSpan(shown), span.URL)
		}
		if span.Kind == Code && trimmed != "" {
			return text.CodeSpan(shown)
		}
		return strings.Replace(shown, trimmed, silenced.Replace(text.EscapeMarkdown(trimmed)), 1)
	}), "")
}

func markdownLink(label, url string) string {
	return "[" + label + "](" + strings.NewReplacer("(", "%28", ")", "%29").Replace(url) + ")"
}
