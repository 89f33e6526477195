package typescript

import (
	"html"
	"regexp"
	"strconv"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

// writeElement writes a JSX element with its text as it is rendered.
func writeElement(w *lang.Writer, n syntax.Node) {
	tag := n
	if n.Kind() == "jsx_element" {
		tag = n.Field("open_tag")
	}
	w.Group("tag", func() {
		for part := range tag.Named() {
			if part.Kind() == "jsx_attribute" {
				w.Group("attribute", func() { writeAttribute(w, part) })
			} else {
				w.Node(part)
			}
		}
	})
	if tag != n {
		writeContent(w, n, tag.Span().End)
	}
}

func writeAttribute(w *lang.Writer, n syntax.Node) {
	for part := range n.Named() {
		switch part.Kind() {
		case "string": // has entities, not escapes
			writeString(w, []piece{{text: html.UnescapeString(rawPieces(part)[0].text)}})
		case "jsx_expression":
			w.Node(part.First())
		default:
			w.Node(part)
		}
	}
}

var blanks = regexp.MustCompile(`[ \t\r\n]+`)

// writeContent writes the children of an element, which start at the offset from.
func writeContent(w *lang.Writer, element syntax.Node, from int32) {
	var run strings.Builder
	for child := range element.Named() {
		if kind := child.Kind(); child.Span().Start < from || kind == "jsx_text" || kind == "html_character_reference" {
			continue
		}
		between := text.Span{Start: from, End: child.Span().Start}.Shift(-int(element.Span().Start))
		run.WriteString(renderedText(between.In(element.Text())))
		from = child.Span().End
		if child.Kind() == "jsx_expression" {
			child = child.First()
			if value, constant := constantString(child); constant || !child.Exists() {
				run.WriteString(value)
				continue
			}
		}
		if run.Len() > 0 {
			w.Token("text " + strconv.Quote(blanks.ReplaceAllString(run.String(), " ")))
			run.Reset()
		}
		if child.Kind() != "jsx_closing_element" {
			w.Node(child)
		}
	}
}

// renderedText drops white space at either end if it holds a line break, as JSX does.
func renderedText(raw string) string {
	const blank = " \t\r\n"
	if rest := strings.TrimLeft(raw, blank); strings.ContainsAny(raw[:len(raw)-len(rest)], "\r\n") {
		raw = rest
	}
	if rest := strings.TrimRight(raw, blank); strings.ContainsAny(raw[len(rest):], "\r\n") {
		raw = rest
	}
	return html.UnescapeString(raw)
}
