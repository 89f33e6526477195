package matrix

import (
	"bytes"
	_ "embed" // for the style sheet
	"fmt"
	"html"
	"net/url"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/requirements"
	"github.com/archls/archls/index/text"
)

//go:embed matrix.css
var styleSheet string

func toHTML(m *requirements.Matrix) ([]byte, error) {
	var out bytes.Buffer
	fmt.Fprintf(&out, `<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>%s</title>
<style>
%s</style>
<h1>%[1]s</h1>
<header>
<dl>`, title(m), styleSheet)
	facts := func(facts []fact) {
		for _, f := range facts {
			fmt.Fprintf(&out, "<dt>%s<dd>%s\n", f.label, html.EscapeString(f.value))
		}
	}
	badges := func(label string, counts []count, total int) {
		fmt.Fprintf(&out, "<dt>%s<dd><b>%d</b>", label, total)
		for _, c := range counts {
			fmt.Fprintf(&out, ` <span class="badge %s">%d %s</span>`, tone(c.state), c.n, c.state)
		}
	}
	facts(about(m))
	out.WriteString("</dl>\n<dl>")
	if counts, total := rowCounts(m); !m.OnlyRecords {
		badges("Rows", counts, total)
	}
	counts, total := testCounts(m)
	badges("Tests", counts, total)
	facts(coverage(m, namedInFile))
	for i, f := range legend(m) {
		if i == 0 {
			out.WriteString("</dl>\n<dl class=\"legend\">")
		}
		fmt.Fprintf(&out, "<dt><span class=\"badge %s\">%s</span><dd>%s\n", tone(f.label), f.label, html.EscapeString(f.value))
	}
	out.WriteString("</dl>\n</header>\n")
	all := sheets(m)
	if len(all) > 1 {
		out.WriteString("<nav>")
		for i, s := range all {
			fmt.Fprintf(&out, `<a href="#table-%d">%s</a> `, i+1, html.EscapeString(s.title))
		}
		out.WriteString("</nav>\n")
	}
	for i, s := range all {
		if !m.OnlyRecords {
			fmt.Fprintf(&out, "<h2 id=\"table-%d\">%s</h2>\n", i+1, html.EscapeString(s.title))
		}
		htmlTable(&out, s)
	}
	out.WriteString("</html>\n")
	return []byte(text.PlainPage(out.String())), nil
}

func htmlTable(out *bytes.Buffer, s sheet) {
	if len(s.rows) == 0 {
		out.WriteString("<p>None.</p>\n")
		return
	}
	out.WriteString("<table>\n<thead><tr>")
	for _, c := range s.columns {
		fmt.Fprintf(out, `<th scope="col">%s`, html.EscapeString(c.header))
	}
	out.WriteString("\n<tbody>\n")
	for r, row := range s.rows {
		out.WriteString("<tr>")
		continues := r > 0
		for i, c := range row {
			kind := s.columns[i].kind
			// A parent's text stands once, above the rows that share it.
			if kind == ofItems {
				continues = continues && len(c) > 0 && slices.Equal(c, s.rows[r-1][i])
				if continues {
					fmt.Fprintf(out, `<td class="same" data-column="%s">%s`, html.EscapeString(s.columns[i].header), html.EscapeString(c[0].id))
					continue
				}
			}
			fmt.Fprintf(out, `<td class="%s" data-column="%s">`, kind, html.EscapeString(s.columns[i].header))
			for _, e := range c {
				htmlEntry(out, kind, e)
			}
		}
		out.WriteString("\n")
	}
	out.WriteString("</table>\n")
}

// breakable lets a long name wrap between its parts.
var breakable = strings.NewReplacer("_", "_<wbr>", "::", "::<wbr>", "/", "/<wbr>", "[", "<wbr>[")

func htmlEntry(out *bytes.Buffer, k kind, e entry) {
	id := html.EscapeString(e.id)
	text := html.EscapeString(e.text)
	anchor := "test-" + url.QueryEscape(e.id)
	switch k {
	case ofItems:
		fmt.Fprintf(out, "<b>%s</b> <strong>%s</strong><p>%s</p>", id, html.EscapeString(e.header), text)
	case ofTests:
		fmt.Fprintf(out, `<p><a href="#%s">%s</a> %s <i class="%s">%s</i></p>`, anchor, id, breakable.Replace(text), tone(e.state), e.state)
	case ofState:
		if e.state == "" {
			fmt.Fprintf(out, `<p class="warn">%s</p>`, text)
			break
		}
		fmt.Fprintf(out, `<span class="badge %s">%s</span>`, tone(e.state), e.state)
	case ofCase:
		fmt.Fprintf(out, `<b id="%s">%s</b>`, anchor, id)
	case ofName:
		out.WriteString(breakable.Replace(text))
	default:
		fmt.Fprintf(out, "<p>%s</p>", text)
	}
}
