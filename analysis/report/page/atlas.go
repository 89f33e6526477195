package page

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/analysis/navigate"
	"github.com/archls/archls/analysis/report/diagram"
	"github.com/archls/archls/analysis/report/hover"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/text"
)

// The views that an Atlas has.
const (
	MapView    = "map"
	RadiusView = "radius"
	DocsView   = "docs"
	FileView   = "file"
)

// Atlas makes the pages that lead to each other: maps, blast radii and stale docs. The browser and the editor show the same ones.
type Atlas struct {
	Snapshot *index.Snapshot
	Mentions func() *resolve.Mentions
	Radius   func(resolve.Target) *impact.Radius
	// Verdicts is nil until the docs have been checked.
	Verdicts freshness.Statuses
}

// AddressOf writes a link to a view as a relative URL.
func AddressOf(link diagram.Link) string {
	query := url.Values{}
	for key, value := range map[string]string{"target": link.Target, "level": link.Level, "family": link.Family} {
		if value != "" {
			query.Set(key, value)
		}
	}
	return strings.TrimSuffix(link.View+"?"+query.Encode(), "?")
}

// LinkOf reads such an address.
func LinkOf(view string, query url.Values) diagram.Link {
	return diagram.Link{View: view, Target: query.Get("target"), Level: query.Get("level"), Family: query.Get("family"), Path: query.Get("path")}
}

// Page makes the page that a link leads to.
func (a Atlas) Page(link diagram.Link) (Page, error) {
	if link.View == FileView {
		return a.file(link.Path)
	}
	var target *resolve.Target
	if link.Target != "" {
		t, err := resolve.Find(a.Snapshot, ".", link.Target)
		if err != nil {
			return Page{}, err
		}
		target = &t
	}
	switch {
	case link.View == MapView:
		return a.overview(target, link)
	case link.View == DocsView:
		return a.docs(target), nil
	case link.View == RadiusView && target != nil:
		return a.radius(*target), nil
	case link.View == RadiusView:
		return Page{}, errors.New("a blast radius needs a target")
	}
	return Page{}, fmt.Errorf("there is no view %q; it is one of map, radius, docs, file", link.View)
}

// Menu leads to the views that need no target.
func (a Atlas) Menu() Words {
	menu := Words{}.linked("Map", diagram.Link{View: MapView})
	if len(a.Snapshot.Model.Nodes)+len(a.Snapshot.Services().All) > 0 {
		menu = menu.linked("Folders", diagram.Link{View: MapView, Level: "package"})
	}
	if len(a.Snapshot.Services().All) > 0 {
		menu = menu.linked("Services", diagram.Link{View: MapView, Level: "service"})
	}
	return menu.linked("Stale docs", diagram.Link{View: DocsView})
}

// Problem is the page in place of one that cannot be made.
func Problem(err error) Page {
	return Page{Title: sentence("archls cannot show this"), Tone: "high", Lead: Words{{Text: err.Error()}}}
}

func (a Atlas) placeOf(at text.Place) Place {
	if at.Span == (text.Span{}) {
		return Place{Path: at.Path}
	}
	return Place{at.Path, text.NewLines(a.Snapshot.Text(at.Path)).Number(at.Span.Start) + 1}
}

func (a Atlas) home(t resolve.Target) Place { return a.placeOf(navigate.Home(a.Snapshot, t)) }

// use is the line that makes a neighbour a dependent.
func (a Atlas) use(n impact.Neighbour) Place {
	if n.Cause.Kind == graph.Declared && n.Target.Kind == resolve.Node {
		return a.placeOf(a.Snapshot.Model.Edges[n.Cause.Index].Src.Place)
	}
	at := impact.Locate(a.Snapshot, n.Cause)
	if at.Span == (text.Span{}) {
		return Place{at.Path, int(at.Line) + 1}
	}
	return a.placeOf(at.Place)
}

// RadiusLink leads to the blast radius of a target.
func RadiusLink(t resolve.Target) diagram.Link {
	return diagram.Link{View: RadiusView, Target: t.Query(), Hint: "Show the blast radius of " + t.ID()}
}

func docsLink(t resolve.Target) diagram.Link {
	return diagram.Link{View: DocsView, Target: t.Query(), Hint: "Show the stale docs of " + t.ID()}
}

const signWords = "◎ shows a blast radius, and ● leads to stale docs."

// signs starts with the one for the blast radius.
func (a Atlas) signs(t resolve.Target) []diagram.Sign {
	signs := []diagram.Sign{{Mark: '◎', Link: RadiusLink(t)}}
	if len(a.staleDocs(t)) > 0 {
		signs = append(signs, diagram.Sign{Mark: '●', Warns: true, Link: docsLink(t)})
	}
	return signs
}

func (a Atlas) renderer() hover.Renderer {
	return hover.Renderer{Snapshot: a.Snapshot, Mentions: a.Mentions(), Docs: a.Verdicts}
}

func (a Atlas) allStale() []string { return a.Verdicts.Stale(slices.Sorted(maps.Keys(a.Verdicts))) }

// staleDocs lists those of a target as a lens does. A folder or a node also has those of all that is in it.
func (a Atlas) staleDocs(t resolve.Target) []string {
	stale := a.allStale()
	if len(stale) == 0 {
		return nil
	}
	var docs, folders []string
	if t.Kind == resolve.Folder {
		folders = []string{t.Path}
	}
	if t.Kind == resolve.Node {
		for _, node := range t.Node.WithParts() {
			docs = append(docs, a.renderer().StaleDocs(resolve.OfNode(node))...)
			for _, source := range node.Sources {
				folders = append(folders, source.Value)
			}
		}
	}
	docs = append(docs, a.renderer().StaleDocs(t)...)
	return slices.DeleteFunc(stale, func(doc string) bool {
		return !slices.Contains(docs, doc) && !slices.ContainsFunc(folders, func(folder string) bool {
			return text.Within(doc, folder) || a.Verdicts[doc].StaleAbout(a.Snapshot, resolve.Target{Kind: resolve.Folder, Path: folder}) != ""
		})
	})
}

func (a Atlas) notes() []Words {
	notes := each(a.Snapshot.UnseenCode(), sentence)
	if a.Verdicts == nil {
		notes = append(notes, sentence("The docs are still being checked"))
	}
	return notes
}

func (a Atlas) docs(t *resolve.Target) Page {
	p, stale := Page{Title: sentence("Stale docs"), Notes: append(a.notes(), each(a.Verdicts.Unknown(), sentence)...)}, a.allStale()
	if t != nil {
		p.Title, stale = p.Title.then(" of ").code(t.ID()), a.staleDocs(*t)
	}
	if a.Verdicts != nil {
		p.Lead = sentence("No doc is known to be stale.")
	}
	if len(stale) > 0 {
		p.Lead, p.Tone = sentence(text.Count(len(stale), "doc")+" to bring up to date"), "medium"
	}
	for _, doc := range stale {
		var rows []Row
		for _, f := range a.Verdicts[doc].Findings {
			if at := a.placeOf(f.Place); f.Severity >= finding.Warning {
				rows = append(rows, Row{Name: at.String(), Place: at, Words: sentence(f.Message)})
			}
		}
		if len(rows) == 0 {
			rows = []Row{{Name: doc, Words: sentence(string(a.Verdicts[doc].Verdict) + " " + a.Verdicts[doc].Reason)}}
		}
		p.add(doc, rows)
	}
	return p
}

func (a Atlas) radius(t resolve.Target) Page {
	r, render := a.Radius(t), a.renderer()
	p := Page{Title: sentence("Blast radius of ").code(t.ID()), Lead: Words{{Text: render.Reach(r)}}, Drawing: a.drawRadius(r)}
	p.Notes = append(a.notes(), each(r.Gaps().Doubts(), sentence)...)
	row := func(t resolve.Target, at Place, kind string) Row {
		words := Words{}.linked("blast radius", RadiusLink(t))
		if kind != "" && kind != "value" {
			words = words.then(" · " + kind)
		}
		return Row{Name: t.ID(), Place: at, Words: words}
	}
	p.addSection(Section{ID: directSection, Title: counted("Direct dependents", r.Direct), Rows: each(r.Direct, func(n impact.Neighbour) Row {
		return row(n.Target, a.use(n), n.Kind)
	})})
	docs, stale := a.Mentions().Docs(t), a.staleDocs(t)
	docs = append(stale, slices.DeleteFunc(docs, func(doc string) bool { return slices.Contains(stale, doc) })...)
	p.add(counted("Docs", docs), each(docs, func(doc string) Row {
		row := Row{Name: doc, Place: a.placeOf(a.Mentions().First(t, doc))}
		if slices.Contains(stale, doc) {
			row.Words = Words{}.linked(string(a.Verdicts[doc].Verdict), docsLink(t))
		}
		return row
	}))
	p.addSection(Section{ID: dependenciesSection, Title: counted("Depends on", r.Dependencies), Rows: each(r.Dependencies, func(n impact.Neighbour) Row {
		return row(n.Target, a.home(n.Target), n.Kind)
	})})
	p.addSection(Section{ID: transitiveSection, Title: counted("Transitive dependents", r.Transitive), Rows: each(r.Transitive, func(v int32) Row {
		return row(r.At(v), a.home(r.At(v)), "")
	})})
	return p
}

func (a Atlas) file(name string) (Page, error) {
	if !a.Snapshot.IsFile(name) {
		return Page{}, fmt.Errorf("%q is not a file of the project", name)
	}
	content, err := a.Snapshot.Read(name)
	if err != nil {
		return Page{}, fmt.Errorf("cannot read %s: %w", name, err)
	}
	t := resolve.OfPath(a.Snapshot, name)
	lines := strings.Split(strings.TrimSuffix(strings.ReplaceAll(content, "\r\n", "\n"), "\n"), "\n")
	return Page{Title: Words{{Text: name}}, Trail: a.trail(t).then(" · ").linked("blast radius", RadiusLink(t)), Listing: lines}, nil
}
