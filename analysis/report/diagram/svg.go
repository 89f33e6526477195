package diagram

import (
	_ "embed"
	"fmt"
	"html"
	"strings"

	"github.com/archls/archls/analysis/report/layout"
	"github.com/archls/archls/index/text"
)

// Style is the style sheet of a drawing. A page that holds drawings includes it once.
//
//go:embed diagram.css
var Style string

// The layout's cost grows with the square of its size, and a larger picture cannot be read.
const mostDrawnBoxes, mostDrawnArrows = 100, 300

// SVGFile draws a diagram as a file of its own, in the reader's light or dark colours.
func (d *Diagram) SVGFile() (string, error) {
	if len(d.Boxes) > mostDrawnBoxes || len(d.Arrows) > mostDrawnArrows {
		return "", fmt.Errorf("this graph has %d boxes and %d arrows, and SVG takes at most %d and %d; use --overview, narrow it, or use --format dot",
			len(d.Boxes), len(d.Arrows), mostDrawnBoxes, mostDrawnArrows)
	}
	drawn := d.SVG(func(Link) string { return "" })
	return strings.Replace(drawn, "\n", "\n<style>\n"+Style+"</style>\n", 1), nil
}

// canvas collects the elements of a drawing.
type canvas struct {
	strings.Builder
	href func(Link) string
}

// SVG draws a diagram for a page. href gives a link's address, or "" to leave it out.
func (d *Diagram) SVG(href func(Link) string) string {
	plan, legend := layout.Place(d.measured()), d.legendLines()
	width := max(plan.Width, widest(legend)*noteCell+2*boxPadding)
	height := plan.Height + len(legend)*lineHeight + boxPadding
	c := &canvas{href: href}
	fmt.Fprintf(c, `<svg xmlns="http://www.w3.org/2000/svg" class="diagram" aria-label="%s" width="%d" height="%d" viewBox="0 0 %[2]d %[3]d">`+"\n", escape(d.Title), width, height)
	fmt.Fprintf(c, `<rect class="paper" width="100%%" height="100%%"/><g transform="translate(%d 0)">`+"\n", (width-plan.Width)/2)
	for _, at := range plan.Frames {
		c.rect("frame", at)
	}
	for i, a := range d.Arrows {
		c.arrow(a, plan.Routes[i])
	}
	for i, f := range d.Frames {
		c.linked(f.Link, func() { c.text("title", plan.Frames[i].X+boxPadding, plan.Frames[i].Y+lineHeight+1, f.Title) })
	}
	for i, b := range d.Boxes {
		c.box(b, plan.Boxes[i])
	}
	c.WriteString("</g>\n")
	for i, line := range legend {
		c.text("legend", (width-widest(legend)*noteCell)/2, plan.Height+(i+1)*lineHeight-2, line)
	}
	return c.String() + "</svg>\n"
}

// escape also drops the two characters that XML forbids and Plain keeps.
func escape(s string) string {
	return html.EscapeString(strings.NewReplacer("\uFFFE", "\uFFFD", "\uFFFF", "\uFFFD").Replace(strings.ToValidUTF8(text.Plain(s), "\uFFFD")))
}

func (c *canvas) rect(class string, at layout.Rect) {
	fmt.Fprintf(c, `<rect class="%s" x="%d" y="%d" width="%d" height="%d" rx="6"/>`+"\n", class, at.X, at.Y, at.Width, at.Height)
}

func (c *canvas) text(class string, x, y int, words string) {
	fmt.Fprintf(c, `<text class="%s" x="%d" y="%d">%s</text>`+"\n", class, x, y, escape(strings.TrimSpace(words)))
}

func (c *canvas) linked(link Link, draw func()) {
	address := ""
	if link != (Link{}) {
		address = c.href(link)
	}
	if address == "" {
		draw()
		return
	}
	fmt.Fprintf(c, `<a href="%s"><title>%s</title>`, html.EscapeString(address), escape(link.Hint))
	draw()
	c.WriteString("</a>\n")
}

func (c *canvas) box(b Box, at layout.Rect) {
	fmt.Fprintf(c, `<g class="%s">`, strings.TrimSpace("box "+string(b.Look)))
	label, note := b.lines(longestLine)
	signsStart := at.X + at.Width - len(b.Signs)*signWidth
	c.linked(b.Link, func() {
		c.rect("face", at)
		for i, line := range append(label, note...) {
			class := "label"
			if i >= len(label) {
				class = "note"
			}
			c.text(class, (at.X+signsStart)/2, at.Y+(i+1)*lineHeight+lineHeight/3, line)
		}
	})
	for i, sign := range b.Signs {
		class := "sign"
		if sign.Warns {
			class = "sign warns"
		}
		x := signsStart + i*signWidth - boxPadding/2
		c.linked(sign.Link, func() {
			c.rect("button", layout.Rect{X: x, Y: at.Y, Width: signWidth, Height: at.Height})
			c.text(class, x+signWidth/2, at.Y+at.Height/2+lineHeight/4, string(sign.Mark))
		})
	}
	c.WriteString("</g>\n")
}

func (c *canvas) arrow(a Arrow, route []layout.Point) {
	const headLength, headHalfWidth = 7, 4
	class := "arrow"
	if a.IsWeak {
		class += " weak"
	}
	if a.IsAgainst {
		class += " against"
	}
	tip := route[len(route)-1]
	base := tip.Y - headLength
	if tip.Y < route[0].Y {
		base = tip.Y + headLength
	}
	route[len(route)-1].Y = base
	fmt.Fprintf(c, `<g class="%s"><path d="M%d %d`, class, route[0].X, route[0].Y)
	for i, to := range route[1:] {
		from := route[i]
		fmt.Fprintf(c, "C%d %d %d %[2]d %[3]d %d", from.X, (from.Y+to.Y)/2, to.X, to.Y)
	}
	fmt.Fprintf(c, `"/><polygon points="%d,%d %d,%d %d,%[4]d"/>`, tip.X, tip.Y, tip.X-headHalfWidth, base, tip.X+headHalfWidth)
	if a.Label != "" {
		before, after := route[len(route)/2-1], route[len(route)/2]
		c.text("remark", (before.X+after.X)/2, (before.Y+after.Y)/2+lineHeight/4, a.Label)
	}
	c.WriteString("</g>\n")
}
