package search

import (
	"cmp"
	"path"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/store"
	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/wiring"
)

// The kinds of result.
const (
	kindNode    = "node"
	kindDoc     = "doc"
	kindSymbol  = "symbol"
	kindService = "service"
)

// The weights of entries, against 1 for a doc's section or a public symbol.
const (
	// A node was named by hand as a part of the system.
	nodeWeight = 1.3
	// Tests, fixtures, exempt docs and others' code are seldom what is looked for, and a changelog less than a guide.
	asideWeight  = 0.5
	recordWeight = 0.75
	// The names of what is private, and of members, recur often and say less. Those of fields say least.
	privateWeight = 0.85
	methodWeight  = 0.95
	fieldWeight   = 0.65
)

// entry is a node, a doc's section or a symbol.
type entry struct {
	kind, detail string
	// name, owner and body are searched, in that order of weight.
	name, owner, body string
	// anchor follows the path in the id.
	anchor string
	path   string
	// at is where the name stands in the file, and bodyAt where a section's body does.
	at, bodyAt int32
	weight     float64
}

// group is one row of the index: a node, or all the entries of a file. A row
// for each symbol would make the first search of a large project many times slower.
type group struct {
	key string
	// place holds the words that tell where the entries are.
	place   string
	entries func() []entry
}

func (g group) text() store.Text {
	return store.Text{Key: g.key, Words: func() []string {
		all := tokens(nil, g.place)
		for _, e := range g.entries() {
			all = tokens(tokens(tokens(all, e.name), e.owner), e.body)
		}
		return all
	}}
}

func groups(snapshot *index.Snapshot) []group {
	var all []group
	for _, node := range snapshot.Model.Nodes {
		all = append(all, nodeGroup(node))
	}
	for _, service := range snapshot.Services().All {
		all = append(all, serviceGroup(service))
	}
	for _, f := range snapshot.All() {
		g := group{key: f.Path + "\x00" + string(f.ID), place: strings.TrimSuffix(f.Path, path.Ext(f.Path))}
		switch {
		case f.Doc != nil:
			g.entries = func() []entry { return sections(snapshot, f) }
		case f.Facts != nil:
			g.entries = func() []entry { return symbols(f) }
		default:
			continue
		}
		all = append(all, g)
	}
	return all
}

func nodeGroup(node *model.Node) group {
	place := append([]string{node.Kind}, node.Tags...)
	for _, source := range node.Sources {
		place = append(place, source.Value)
	}
	e := entry{kind: kindNode, detail: cmp.Or(node.Kind, kindNode), name: node.ID.Value, body: node.Summary, owner: strings.Join(node.Tags, " "),
		path: node.ID.Path, at: node.ID.Span.Start, weight: nodeWeight}
	g := group{place: strings.Join(place, " "), entries: func() []entry { return []entry{e} }}
	g.key = strings.Join([]string{"", e.name, e.body, g.place}, "\x00")
	return g
}

func serviceGroup(service *wiring.Service) group {
	home := service.Home()
	e := entry{kind: kindService, detail: kindService, name: service.Name, body: home.Image, path: home.File, at: home.Span.Start, weight: nodeWeight}
	return group{key: strings.Join([]string{"", kindService, e.name, e.body}, "\x00"), place: kindService, entries: func() []entry { return []entry{e} }}
}

func sections(snapshot *index.Snapshot, f *index.File) []entry {
	content, weight := snapshot.Text(f.Path), 1.0
	if resolve.IsExempt(snapshot, f.Path) {
		weight = asideWeight
	} else if !snapshot.Model.Describes(f.Path, len(snapshot.Model.NodesOfDoc(f.Path)) > 0) {
		weight = recordWeight
	}
	var all []entry
	add := func(e entry, end int32) {
		e.kind, e.detail, e.path, e.weight = kindDoc, "section", f.Path, weight
		e.body = (text.Span{Start: e.bodyAt, End: end}).In(content)
		if e.anchor != "" || len(words(e.body)) > 0 {
			all = append(all, e)
		}
	}
	open := entry{name: path.Base(f.Path)}
	for _, heading := range f.Doc.Headings {
		add(open, heading.Span.Start)
		open = entry{name: heading.Text, anchor: "#" + heading.Slug, at: heading.Span.Start, bodyAt: heading.Span.End}
	}
	add(open, int32(len(content)))
	return all
}

func symbols(f *index.File) []entry {
	all, weight := make([]entry, 0, len(f.Facts.Decls)), 1.0
	if f.Class.IsTest() || f.Class.IsFixture() || f.Class.IsVendored() {
		weight = asideWeight
	}
	for _, decl := range f.Facts.Decls {
		e := entry{kind: kindSymbol, detail: decl.Kind.String(), name: decl.Name, owner: decl.Owner, path: f.Path, at: decl.NameSpan.Start, weight: weight}
		if !decl.Public {
			e.weight *= privateWeight
		}
		if decl.Kind == lang.Field {
			e.weight *= fieldWeight
		} else if decl.Owner != "" {
			e.weight *= methodWeight
		}
		all = append(all, e)
	}
	return all
}
