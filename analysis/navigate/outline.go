package navigate

import (
	"path"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/text"
)

// DocumentSymbol is a node or a heading, in an outline or a search.
type DocumentSymbol struct {
	Name, Detail string
	text.Place
	// Level is a heading's, and 0 for a node.
	Level int
}

// DocumentSymbols lists a model file's nodes, or a doc's headings with what each names.
func DocumentSymbols(snapshot *index.Snapshot, file string) []DocumentSymbol {
	var entries []DocumentSymbol
	for _, node := range snapshot.Model.Nodes {
		if node.ID.Path == file && !node.Implied {
			entries = append(entries, DocumentSymbol{Name: node.ID.Value, Detail: node.Kind, Place: node.ID.Place})
		}
	}
	if f := snapshot.File(file); f != nil && f.Doc != nil {
		resolver := resolve.In(snapshot, f)
		for i, heading := range f.Doc.Headings {
			entry := DocumentSymbol{Name: heading.Text, Place: text.Place{Path: file, Span: heading.Span}, Level: heading.Level}
			if occurrences := inHeading(snapshot, resolver, f, i); len(occurrences) > 0 {
				entry.Detail = occurrences[0].Targets[0].ID()
			}
			if entry.Name != "" {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

// Search lists the nodes, requirements and docs whose name holds the query's letters in order.
// Symbols in code are left to the language's own server.
func Search(snapshot *index.Snapshot, query string) []DocumentSymbol {
	var entries []DocumentSymbol
	add := func(entry DocumentSymbol) {
		rest := strings.ToLower(entry.Name)
		for _, letter := range strings.ToLower(query) {
			var found bool
			_, rest, found = strings.Cut(rest, string(letter))
			if !found {
				return
			}
		}
		if len(entries) < MaxCompletions {
			entries = append(entries, entry)
		}
	}
	for _, node := range snapshot.Model.Nodes {
		add(DocumentSymbol{Name: node.ID.Value, Detail: node.Kind, Place: node.ID.Place})
	}
	for _, d := range snapshot.Requirements().Documents {
		for _, file := range d.Items {
			if t := resolve.OfPath(snapshot, file); t.Item != nil {
				add(DocumentSymbol{Name: t.ID(), Detail: t.Item.Header, Place: Home(snapshot, t)})
			}
		}
	}
	for _, f := range snapshot.Docs() {
		if title := f.Doc.Title(); title.Text != "" && !resolve.IsExempt(snapshot, f.Path) {
			add(DocumentSymbol{Name: title.Text, Detail: path.Base(f.Path), Place: text.Place{Path: f.Path, Span: title.Span}, Level: 1})
		}
	}
	return entries
}

// Links lists the words of a doc or a model that lead to one file. A doc's own
// links are left out, since editors follow those themselves.
func Links(snapshot *index.Snapshot, file string) []Occurrence {
	var occurrences []Occurrence
	if f := snapshot.File(file); f != nil && f.Doc != nil {
		for _, r := range resolve.In(snapshot, f).All() {
			if r.Kind != prose.Link && !r.Label && len(r.Targets) == 1 {
				occurrences = append(occurrences, Occurrence{Span: r.Words, Targets: r.Targets, Line: r.Form.Line})
			}
		}
	}
	for _, occurrence := range inModel(snapshot, file) {
		if occurrence.Foreign == "" && occurrence.Targets[0].Kind != resolve.Node {
			occurrences = append(occurrences, occurrence)
		}
	}
	return occurrences
}
