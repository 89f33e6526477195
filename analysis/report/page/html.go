package page

import (
	"cmp"
	_ "embed" // for the template and its style sheet
	"fmt"
	"html"
	"html/template"
	"strings"

	"github.com/archls/archls/analysis/report/diagram"
	"github.com/archls/archls/index/text"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
)

// Site is what a front end puts around its pages.
type Site struct {
	// Href gives the address of a page or a file, or "" if there is none. A link with only a Target is a name that may be a path.
	Href func(diagram.Link) string
	// Menu leads to the other pages.
	Menu Words
	// Picker, if set, lets the reader choose the base of a change.
	Picker *Picker
	// Version, if set, makes the page load follow.js, which loads it again when the server has another.
	Version string
}

// Picker is a field for a ref, with some to choose from.
type Picker struct {
	Base string
	Refs []string
}

// article is a page within a document. Its ID is empty if it is the only one.
type article struct {
	Page
	ID   string
	href func(diagram.Link) string
}

// HTML renders the whole page as one file that needs no other.
func (p Page) HTML() (string, error) {
	return Site{Href: func(diagram.Link) string { return "" }}.HTML(p)
}

// HTML renders one page of the site.
func (s Site) HTML(p Page) (string, error) { return s.render([]article{{Page: p, href: s.Href}}) }

func (s Site) render(articles []article) (string, error) {
	page, err := template.New("").Parse(pageHTML)
	var out strings.Builder
	if err == nil {
		err = page.Execute(&out, struct {
			Site
			Style    template.CSS
			First    article
			Articles []article
		}{s, template.CSS(pageCSS + diagram.Style), articles[0], articles})
	}
	return text.PlainPage(out.String()), err
}

// Anchor is the id of a section.
func (a article) Anchor(section string) string { return strings.TrimPrefix(a.ID+"-"+section, "-") }

// LineAnchor is the id of a listing's line, given from 0.
func (article) LineAnchor(line int) string { return fmt.Sprint("L", line+1) }

func (a article) address(link diagram.Link) string {
	if link.Section != "" {
		return "#" + a.Anchor(link.Section)
	}
	return a.href(link)
}

// Picture is the drawing, if there is one.
func (a article) Picture() template.HTML {
	if a.Drawing == nil {
		return ""
	}
	return template.HTML(a.Drawing.SVG(a.address)) // which escapes all its text
}

// Name renders a row's name.
func (a article) Name(row Row) template.HTML {
	return a.Line(Words{{Kind: Code, Text: row.Name, URL: row.URL, Link: cmp.Or(row.Link, row.Place.link())}})
}

// Line renders words. It writes the elements itself, since a template lets no file: address through.
func (a article) Line(words Words) template.HTML {
	var out strings.Builder
	for _, span := range words {
		shown, link := html.EscapeString(span.Text), span.Link
		if span.Kind != Prose {
			shown, link = "<code>"+shown+"</code>", cmp.Or(link, diagram.Link{Target: span.Text})
		}
		if link != (diagram.Link{}) {
			if address := cmp.Or(a.address(link), span.URL); address != "" {
				shown = fmt.Sprintf(`<a href="%s">%s</a>`, html.EscapeString(address), shown)
			}
		}
		out.WriteString(shown)
	}
	return template.HTML(out.String())
}

// shownRows is how many of a section's rows stand open, so that the next heading is near.
const shownRows = 8

// Parts divides a section's rows into those that are shown and those behind "N more".
func (s Section) Parts() [][]Row {
	shown, more := cut(s.Rows, shownRows)
	if more == 0 || s.ID != "" || s.IsDetail {
		return [][]Row{s.Rows}
	}
	return [][]Row{shown, s.Rows[len(shown):]}
}

// StartsOpen reports whether a row's lines are few enough to be shown at once.
func (r Row) StartsOpen() bool { return len(r.Lines) <= 2*mostLines }
