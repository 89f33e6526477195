package page

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/archls/archls/analysis/change"
	"github.com/archls/archls/analysis/report/diagram"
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
	page, lineOf := OfMine(im, base), change.Lines(d)
	// A window opens at its top, so the sum goes first.
	head := Page{Title: page.Title, Lead: page.Lead, Notes: page.Notes}.Text(0)
	body := Page{Sections: page.Sections}.Text(0)
	written, err := Site{Href: InWorkspace(d.After, lineOf, link)}.HTML(page)
	return LocalImpact{strings.TrimSpace(head+"\n"+strings.TrimSpace(body)) + "\n", written, stops(im, lineOf)}, err
}

// OfMine is OfChange for the change that someone at work means. base is the ref that it was asked for since, if any.
func OfMine(im *change.Analysis, base string) Page {
	page := OfChange(im)
	if im.Change.Head == "" {
		page.Title = sentence("Impact of my uncommitted changes")
	}
	if im.Change.Head == "" && base != "" {
		page.Title = sentence("Impact of my changes since ").code(base)
	}
	return page
}

// InWorkspace makes an Href that leads to the files that a snapshot has. lineOf gives the line for a link that has none.
func InWorkspace(snapshot *index.Snapshot, lineOf func(file string) int, address func(file string, line int) string) func(diagram.Link) string {
	return func(link diagram.Link) string {
		at := cmp.Or(Place{link.Path, link.Line}, placeNamed(snapshot, link.Target))
		if link.View != "" || !snapshot.IsFile(at.Path) {
			return ""
		}
		return address(at.Path, cmp.Or(at.Line, lineOf(at.Path)))
	}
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
