package page

import (
	"cmp"
	"html"
	"html/template"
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

// Stop is a place to visit, and why.
type Stop struct {
	Place
	Kind, Text string
}

// Local renders an impact. Base is the ref that it was asked for since, if any; link gives a line's address.
func Local(im *change.Analysis, d *index.Diff, base string, link func(file string, line int) string) (LocalImpact, error) {
	page, lineOf := OfChange(im), change.Lines(d)
	page.Title = sentence("Impact of my uncommitted changes")
	if base != "" {
		page.Title = sentence("Impact of my changes since ").code(base)
	}
	// A window opens at its top, so the sum goes first.
	head := Page{Title: page.Title, Lead: page.Lead, Notes: page.Notes}.Text(0)
	body := Page{Sections: page.Sections}.Text(0)
	written, err := page.html(func(row Row) template.HTMLAttr {
		at := cmp.Or(row.Place, placeNamed(d.After, row.Name))
		if !d.After.IsFile(at.Path) {
			return ""
		}
		if at.Line == 0 {
			at.Line = lineOf(at.Path)
		}
		// A template lets no file: address through, so it gets the whole attribute.
		return template.HTMLAttr(`href="` + html.EscapeString(link(at.Path, at.Line)) + `"`)
	})
	return LocalImpact{strings.TrimSpace(head+"\n"+strings.TrimSpace(body)) + "\n", written, stops(im, lineOf)}, err
}

// placeNamed reads a name as a path, perhaps with a line. That is how the sentences of analyses cite files.
func placeNamed(snapshot *index.Snapshot, name string) Place {
	colon := strings.LastIndexByte(name, ':')
	if colon < 0 || snapshot.IsFile(name) {
		return Place{Path: name}
	}
	line, _ := strconv.Atoi(name[colon+1:])
	return Place{name[:colon], max(line, 1)}
}

func stops(im *change.Analysis, lineOf func(string) int) (stops []Stop) {
	for _, s := range im.Symbols {
		for _, use := range s.MayBreak {
			stops = append(stops, Stop{Place{use.Path, use.Line}, "dependent", "may break with " + text.Plain(s.Name)})
		}
	}
	for _, g := range im.Dependents.ByNode {
		for _, file := range g.Direct {
			stops = append(stops, Stop{Place{file, lineOf(file)}, "dependent", "in " + text.Plain(g.Node)})
		}
	}
	for _, doc := range im.Docs {
		stops = append(stops, Stop{Place{doc.Path, doc.Line}, "doc", text.Plain(doc.Reason)})
	}
	for _, r := range im.Requirements {
		stops = append(stops, Stop{Place{r.Path, r.Line}, "requirement", text.Plain(r.ID + ", " + r.Reason)})
	}
	for _, test := range im.Tests {
		stops = append(stops, Stop{Place{test, lineOf(test)}, "test", "to run"})
	}
	return stops
}
