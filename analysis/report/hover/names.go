package hover

import (
	"fmt"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/text"
)

// Name is the hover of a name that a manifest or the code gives, at each of some places. It shows the line of the first.
func (c Renderer) Name(places []resolve.Target) string {
	first := places[0]
	lineOf := func(t resolve.Target) (number int, line string) {
		lines := text.NewLines(c.Snapshot.Text(t.Path))
		number = lines.Number(t.Given.Span.Start)
		return number + 1, strings.TrimSpace(lines.Text(number))
	}
	files := firstFew(places, mostNames, func(t resolve.Target) string {
		number, _ := lineOf(t)
		return c.link(fmt.Sprintf("%s:%d", t.Path, number), t)
	})
	_, line := lineOf(first)
	head := c.strong(c.link(first.Given.Text, first)) + " · " + first.KindName()
	return c.paragraphs([]string{head, text.CodeSpan(text.Plain(lang.Shorten(line)))}, []string{listed("In", files)})
}
