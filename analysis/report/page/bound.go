package page

import (
	"fmt"

	"github.com/archls/archls/analysis/report/diagram"
)

// These keep the file to a few megabytes.
const mostBoundPages, mostBoundRows = 400, 100

// Bound renders the map, with the pages that it leads to, as one file without scripts. The nearest pages come first.
func (a Atlas) Bound() (string, error) {
	var queue []diagram.Link
	ids := map[diagram.Link]string{}
	known := func(link diagram.Link) string {
		link.Hint = ""
		if ids[link] == "" {
			return ""
		}
		return "#" + ids[link]
	}
	want := func(link diagram.Link) string {
		link.Hint = ""
		if link.View != "" && ids[link] == "" && len(queue) < mostBoundPages {
			ids[link], queue = fmt.Sprint("page", len(queue)+1), append(queue, link)
		}
		return ""
	}
	for _, span := range a.Menu() {
		want(span.Link)
	}
	var articles []article
	for i := 0; i < len(queue); i++ {
		p, err := a.Page(queue[i])
		if err != nil && i == 0 {
			return "", err
		} else if err != nil {
			p = Problem(err)
		}
		for s, section := range p.Sections {
			if rows, more := cut(section.Rows, mostBoundRows); more > 0 {
				p.Sections[s].Rows = append(rows, textRow("", fmt.Sprintf("and %d more; `archls web` lists all", more)))
			}
		}
		if queue[i].View == MapView {
			p.visitLinks(want)
		}
		articles = append(articles, article{p, ids[queue[i]], known})
	}
	return Site{Menu: a.Menu()}.render(articles)
}

// visitLinks visits those of the drawing, and then those of the rows.
func (p Page) visitLinks(visit func(diagram.Link) string) {
	if p.Drawing != nil {
		p.Drawing.SVG(visit)
	}
	for _, s := range p.Sections {
		for _, row := range s.Rows {
			visit(row.Link)
			for _, span := range row.Words {
				visit(span.Link)
			}
		}
	}
}
