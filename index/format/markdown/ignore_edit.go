package markdown

import (
	"strings"

	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/text"
)

// IgnoreEdit returns the insertion that switches off a code at a span. The comment
// goes at the end of the line, where it breaks no table, list or paragraph; for a
// heading or a fence, whose text it would join, it goes on a line above.
func (f Format) IgnoreEdit(d *prose.Doc, lines *text.Lines, code string, at text.Span) (text.Span, string) {
	comment := "<!-- archls:ignore " + code + " -->"
	if f.MDX {
		comment = "{/* archls:ignore " + code + " */}"
	}
	line, above := lines.Number(at.Start), false
	for _, heading := range d.Headings {
		above = above || heading.Span.Covers(at)
	}
	for _, fence := range d.Fences {
		if fence.Span.Covers(at) {
			line, above = lines.Number(fence.Span.Start)-1, true
		}
	}
	span, words := lines.Span(line), lines.Text(line)
	switch {
	case above:
		indent := words[:len(words)-len(strings.TrimLeft(words, " \t>"))]
		return text.Span{Start: span.Start, End: span.Start}, indent + comment + text.Newline(lines.Content)
	case at == text.Span{}: // about a doc with no title, whose first line may be front matter
		return text.At(len(lines.Content), len(lines.Content)), text.Newline(lines.Content) + comment + text.Newline(lines.Content)
	case strings.HasPrefix(words, "[") && strings.Contains(words, "]: "): // a link's definition takes nothing after it
		return text.Span{Start: span.Start, End: span.Start}, comment + text.Newline(lines.Content)
	}
	end := span.Start + int32(len(strings.TrimRight(words, " \t|\\")))
	return text.Span{Start: end, End: end}, " " + comment
}
