// Package page lays out the map, a blast radius and the answers about a change as rows, and renders those as text, Markdown or HTML.
package page

import (
	"cmp"
	"fmt"
	"html/template"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"github.com/archls/archls/analysis/report/diagram"
	"github.com/archls/archls/analysis/report/style"
	"github.com/archls/archls/index/text"
)

// Page is a report, before it takes a format.
type Page struct {
	// Lead sums it up.
	Title, Lead Words
	// Tone is low, medium or high, or empty.
	Tone  string
	Notes []Words
	// Drawing, if set, is shown where pictures can be.
	Drawing  *diagram.Diagram
	Sections []Section
	// Trail leads to the pages above it, and Listing is the lines of a file. Only HTML shows them.
	Trail   Words
	Listing []string
}

// Section is a list under a heading. One without rows is left out.
type Section struct {
	Title string
	Rows  []Row
	// ID, if set, is the Section of a link to it.
	ID string
	// IsDetail is set on what few readers need. It starts folded.
	IsDetail bool
}

// Row is a name, perhaps a link, with some words beside it and lines below.
type Row struct {
	Name string
	// Place is what the name stands for in the workspace, if anything. URL is its page on the repository's site.
	Place Place
	URL   string
	// Link, if set, leads to another page, and comes before Place.
	Link  diagram.Link
	Words Words
	Lines []Words
}

// Place is a line of a file. It counts from 1, and is 0 for the whole file.
type Place struct {
	Path string
	Line int
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.Path, p.Line) }

func (p Place) link() diagram.Link {
	if p.Path == "" {
		return diagram.Link{}
	}
	return diagram.Link{Path: p.Path, Line: p.Line, Hint: "Open " + p.Path}
}

func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func (p *Page) add(title string, rows []Row) { p.addSection(Section{Title: title, Rows: rows}) }

func (p *Page) addDetail(title string, rows []Row) {
	p.addSection(Section{Title: title, Rows: rows, IsDetail: true})
}

func (p *Page) addSection(s Section) {
	if len(s.Rows) > 0 {
		p.Sections = append(p.Sections, s)
	}
}

// Heading is the title as plain words.
func (p Page) Heading() string { return strings.ReplaceAll(p.Title.plain(), "`", "") }

// mostLines is how many of a row's lines a terminal or a comment shows.
const mostLines = 6

// cut keeps limit items, or all if that is 0, and says how many are left.
func cut[T any](items []T, limit int) ([]T, int) {
	if limit == 0 || len(items) <= limit+1 {
		return items, 0
	}
	return items[:limit], len(items) - limit
}

// Text renders the page for a terminal, with limit rows a section, or all if that is 0.
func (p Page) Text(limit int) string {
	var out strings.Builder
	tone := map[string]lipgloss.Style{"low": style.Green, "medium": style.Yellow, "high": style.Red}[p.Tone]
	fmt.Fprintln(&out, style.Bold.Render(p.Title.plain()))
	for _, s := range p.Sections {
		fmt.Fprintf(&out, "\n%s\n", style.Cyan.Bold(true).Render(s.Title))
		rows, more := cut(s.Rows, limit)
		for _, row := range rows {
			fmt.Fprintln(&out, strings.TrimRight("  "+strings.TrimSpace(text.Plain(row.Name)+"  "+style.Faint.Render(row.Words.plain())), " "))
			lines, more := cut(row.Lines, min(limit, mostLines))
			for _, line := range lines {
				fmt.Fprintln(&out, strings.TrimRight("      "+line.plain(), " "))
			}
			if more > 0 {
				fmt.Fprintln(&out, style.Faint.Render(fmt.Sprintf("      and %d more", more)))
			}
		}
		if more > 0 {
			fmt.Fprintln(&out, style.Faint.Render(fmt.Sprintf("  and %d more; --limit 0 lists all", more)))
		}
	}
	fmt.Fprintf(&out, "\n%s\n", tone.Bold(true).Render(p.Lead.plain()))
	for _, note := range p.Notes {
		fmt.Fprintln(&out, style.Yellow.Render(note.plain()+"."))
	}
	return out.String()
}

const (
	// mostComment stays under the 65,536 characters of a comment on GitHub.
	mostComment = 60_000
	// mostCommentRows is the first limit tried when all rows do not fit.
	mostCommentRows = 256
)

// Markdown renders the page for a pull request's comment, with fewer rows if it would not fit one.
func (p Page) Markdown(limit int) string {
	comment := p.markdown(limit)
	if len(comment) <= mostComment || limit == 1 {
		return comment
	}
	return p.Markdown(cmp.Or(limit/2, mostCommentRows))
}

func (p Page) markdown(limit int) string {
	var out strings.Builder
	fmt.Fprintf(&out, "## %s\n\n**%s**\n", p.Title.markdown(), p.Lead.markdown())
	for _, note := range p.Notes {
		fmt.Fprintf(&out, "\n> %s.\n", note.markdown())
	}
	for _, s := range p.Sections {
		open := ""
		if !s.IsDetail {
			open = " open"
		}
		fmt.Fprintf(&out, "\n<details%s><summary>%s</summary>\n\n", open, template.HTMLEscapeString(s.Title))
		rows, more := cut(s.Rows, limit)
		for _, row := range rows {
			name := ""
			if row.Name != "" {
				name = text.CodeSpan(text.Plain(row.Name))
			}
			if row.URL != "" {
				name = markdownLink(name, row.URL)
			}
			fmt.Fprintln(&out, "-", strings.TrimSpace(name+" "+row.Words.markdown()))
			lines, more := cut(row.Lines, mostLines)
			for _, line := range lines {
				fmt.Fprintln(&out, "  -", line.markdown())
			}
			if more > 0 {
				fmt.Fprintf(&out, "  - and %d more\n", more)
			}
		}
		if more > 0 {
			fmt.Fprintf(&out, "- and %d more\n", more)
		}
		out.WriteString("\n</details>\n")
	}
	return out.String()
}
