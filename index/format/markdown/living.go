package markdown

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/text"
)

var diagramComment = regexp.MustCompile(`(?s)^(?:<!--|\{/\*)\s*archls:diagram(\s.*?)?(?:-->|\*/\})$`)

// livingComment notes a comment if it asks for a diagram.
func (r *reader) livingComment(span text.Span) {
	if found := diagramComment.FindStringSubmatch(span.In(r.content)); found != nil {
		r.Living = append(r.Living, prose.LivingDiagram{Flags: text.OneLine(found[1]), Comment: span})
	}
}

// livingFence gives a Mermaid fence to the comment just above it, and reports whether there is one.
func (r *reader) livingFence(n *ast.FencedCodeBlock) bool {
	if len(r.Living) == 0 {
		return false
	}
	living, opening := &r.Living[len(r.Living)-1], r.lines.Number(int32(n.Info.Segment.Start))
	line := r.lines.Span(opening)
	if living.Comment.End > line.Start || strings.Trim(r.content[living.Comment.End:line.Start], " \t\r\n>") != "" {
		return false
	}
	closing := opening + 1 + n.Lines().Len()
	if closing >= r.lines.Count() || !strings.ContainsAny(r.lines.Text(closing), "`~") { // it is still being typed
		return false
	}
	living.Margin = line.In(r.content)[:strings.IndexAny(line.In(r.content), "`~")]
	living.Fence = text.Span{Start: r.lines.Span(opening + 1).Start, End: r.lines.Span(closing).Start}
	return true
}

// LivingBlock is a living diagram as it is first written.
func LivingBlock(flags, chart string) string {
	return "<!-- archls:diagram " + flags + " -->\n```mermaid\n" + chart + "```\n"
}
