package page

import (
	"fmt"
	"html"
	"regexp"
	"strconv"
	"strings"

	"github.com/archls/archls/analysis/change"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/text"
)

// LocalImpact is the impact of a change for an editor, in which names lead to the workspace's own files.
type LocalImpact struct {
	Text, HTML string
	// Stops lists the direct dependents, docs, requirements and tests.
	Stops []Stop
}

// Stop is a place to visit, and why. Its line counts from 1, and is 0 for the whole file.
type Stop struct {
	Path       string
	Line       int
	Kind, Text string
}

// pageNames finds, in a page's HTML, each name with its link, if it has one.
var pageNames = regexp.MustCompile(`(?:<a href="([^"]*)">)?<code>([^<]*)</code>(?:</a>)?`)

// Local renders an impact. Base is the ref that it was asked for since, if any; link gives a line's address.
func Local(im *change.Analysis, d *index.Diff, base string, link func(file string, line int) string) (LocalImpact, error) {
	page, lineOf := OfChange(im), change.Lines(d)
	page.Title = "Impact of my uncommitted changes"
	if base != "" {
		page.Title = "Impact of my changes since `" + base + "`"
	}
	// A window opens at its top, so the sum goes first.
	head := Page{Title: page.Title, Lead: page.Lead, Notes: page.Notes}.Text(0)
	local := LocalImpact{Text: strings.TrimSpace(head+"\n"+strings.TrimSpace(Page{Sections: page.Sections}.Text(0))) + "\n", Stops: stops(im, lineOf)}

	address := func(name string) string {
		if d.After.IsFile(name) {
			return link(name, lineOf(name))
		} else if i := strings.LastIndexByte(name, ':'); i > 0 && d.After.IsFile(name[:i]) {
			line, _ := strconv.Atoi(name[i+1:])
			return link(name[:i], line)
		}
		return ""
	}
	// A template lets no file: address through, so rows link to numbers until it has run.
	numbered := map[string]string{}
	for _, section := range page.Sections {
		for i := range section.Rows {
			row := &section.Rows[i]
			if to := address(placeOf(im, *row)); to != "" {
				row.URL = fmt.Sprint("#", len(numbered))
				numbered[row.URL] = to
			}
		}
	}
	written, err := page.HTML()
	local.HTML = pageNames.ReplaceAllStringFunc(written, func(whole string) string {
		parts := pageNames.FindStringSubmatch(whole)
		to := numbered[parts[1]]
		if parts[1] == "" {
			to = address(html.UnescapeString(parts[2]))
		}
		if to == "" {
			return whole
		}
		return `<a href="` + html.EscapeString(to) + `"><code>` + parts[2] + `</code></a>`
	})
	return local, err
}

// placeOf returns the file, perhaps with a line, that a row's name stands for.
func placeOf(im *change.Analysis, row Row) string {
	for _, s := range im.Symbols {
		if s.Name != row.Name {
			continue
		} else if place := fmt.Sprint(s.Path, ":", s.Line); strings.Contains(row.Words, "`"+place+"`") {
			return place
		}
	}
	for _, r := range im.Requirements {
		if r.ID == row.Name {
			return fmt.Sprint(r.Path, ":", r.Line)
		}
	}
	for _, e := range im.EntryPoints {
		if e.Name == row.Name && strings.HasSuffix(row.Words, "`"+e.Path+"`") {
			return e.Path
		}
	}
	return row.Name
}

func stops(im *change.Analysis, lineOf func(string) int) (stops []Stop) {
	for _, g := range im.Dependents.ByNode {
		for _, file := range g.Direct {
			stops = append(stops, Stop{file, lineOf(file), "dependent", "in " + text.Plain(g.Node)})
		}
	}
	for _, doc := range im.Docs {
		stops = append(stops, Stop{doc.Path, doc.Line, "doc", text.Plain(doc.Reason)})
	}
	for _, r := range im.Requirements {
		stops = append(stops, Stop{r.Path, r.Line, "requirement", text.Plain(r.ID + ", " + r.Reason)})
	}
	for _, test := range im.Tests {
		stops = append(stops, Stop{test, lineOf(test), "test", "to run"})
	}
	return stops
}
