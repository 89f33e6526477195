// Package page lays out the answers about a change as rows, and renders those as text, Markdown or HTML.
package page

import (
	_ "embed"
	"fmt"
	"html/template"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"github.com/archls/archls/analysis/report/style"
	"github.com/archls/archls/index/text"
)

// Page is a report about a change, before it takes a format. In all its words, names stand in backticks.
type Page struct {
	Title string
	// Lead sums it up. Tone is low, medium or high, or empty.
	Lead, Tone string
	Notes      []string
	// Drawing, if set, is shown where pictures can be.
	Drawing  *Drawing
	Sections []Section
}

// Section is a list under a heading. One without rows is left out.
type Section struct {
	Title string
	Rows  []Row
}

// Row is a name, perhaps a link, with some words beside it and lines below.
type Row struct {
	Name, URL, Words string
	Lines            []string
}

func (p *Page) add(title string, rows []Row) {
	if len(rows) > 0 {
		p.Sections = append(p.Sections, Section{title, rows})
	}
}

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
	fmt.Fprintln(&out, style.Bold.Render(text.Plain(p.Title)))
	for _, s := range p.Sections {
		fmt.Fprintf(&out, "\n%s\n", style.Cyan.Bold(true).Render(s.Title))
		rows, more := cut(s.Rows, limit)
		for _, row := range rows {
			fmt.Fprintln(&out, strings.TrimRight("  "+strings.TrimSpace(text.Plain(row.Name)+"  "+style.Faint.Render(text.Plain(row.Words))), " "))
			lines, more := cut(row.Lines, min(limit, mostLines))
			for _, line := range lines {
				fmt.Fprintln(&out, strings.TrimRight("      "+text.Plain(line), " "))
			}
			if more > 0 {
				fmt.Fprintln(&out, style.Faint.Render(fmt.Sprintf("      and %d more", more)))
			}
		}
		if more > 0 {
			fmt.Fprintln(&out, style.Faint.Render(fmt.Sprintf("  and %d more; --limit 0 lists all", more)))
		}
	}
	fmt.Fprintf(&out, "\n%s\n", tone.Bold(true).Render(text.Plain(p.Lead)))
	for _, note := range p.Notes {
		fmt.Fprintln(&out, style.Yellow.Render(text.Plain(note)+"."))
	}
	return out.String()
}

// mostComment stays under the 65,536 characters of a comment on GitHub.
const mostComment = 60_000

// Markdown renders the page for a pull request's comment, with fewer rows if it would not fit one.
func (p Page) Markdown(limit int) string {
	for {
		comment := p.markdown(limit)
		if len(comment) <= mostComment || limit == 1 {
			return comment
		} else if limit /= 2; limit == 0 {
			limit = 256
		}
	}
}

// commentWords also keeps a name such as @team or #12 from notifying anyone.
func commentWords(s string) string {
	return strings.NewReplacer("@", "@\u200b", "#", "#\u200b").Replace(text.EscapeMarkdown(s))
}

func (p Page) markdown(limit int) string {
	words := func(s string) string {
		parts := strings.Split(text.Plain(s), "`")
		for i, part := range parts {
			if trimmed := strings.TrimSpace(part); trimmed != "" && i%2 == 1 && i < len(parts)-1 {
				parts[i] = text.CodeSpan(part)
			} else if trimmed != "" {
				parts[i] = strings.Replace(part, trimmed, commentWords(trimmed), 1)
			}
		}
		return strings.Join(parts, "")
	}
	var out strings.Builder
	fmt.Fprintf(&out, "## %s\n\n**%s**\n", words(p.Title), words(p.Lead))
	for _, note := range p.Notes {
		fmt.Fprintf(&out, "\n> %s.\n", words(note))
	}
	for i, s := range p.Sections {
		open := ""
		if i < 2 {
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
				name = "[" + name + "](" + strings.NewReplacer("(", "%28", ")", "%29").Replace(row.URL) + ")"
			}
			fmt.Fprintln(&out, "-", strings.TrimSpace(name+" "+words(row.Words)))
			lines, more := cut(row.Lines, mostLines)
			for _, line := range lines {
				fmt.Fprintln(&out, "  -", words(line))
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

//go:embed page.html
var pageHTML string

// HTML renders the whole page as one file that needs no other.
func (p Page) HTML() (string, error) {
	page, err := template.New("").Funcs(template.FuncMap{
		"parts": func(s string) []string { return strings.Split(s, "`") },
		"odd":   func(i int) bool { return i%2 == 1 },
	}).Parse(pageHTML)
	var out strings.Builder
	if err == nil {
		err = page.Execute(&out, p)
	}
	return text.PlainPage(out.String()), err
}
