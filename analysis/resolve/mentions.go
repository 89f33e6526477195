package resolve

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/parallel"
	"github.com/archls/archls/index/text"
)

// Mentions is every reference of every doc, and for each target the docs that name it.
type Mentions struct {
	Snapshot   *index.Snapshot
	references map[string]func() []Reference
	// byTarget maps a path or a node's id to the references that name it, or a symbol in it.
	byTarget map[mentioned][]Mention

	graphOnce sync.Once
	graph     *graph.Graph
}

type mentioned struct {
	node bool
	name string
}

// Mention is one doc's reference to a target.
type Mention struct {
	text.Place
	Target *Target
}

func keyOf(t Target) mentioned {
	if t.Kind == Node || t.Kind == Service {
		return mentioned{true, t.ID()}
	}
	return mentioned{false, t.Path}
}

// IsExempt reports whether a doc is about something other than this workspace:
// a vendored doc, a template or test data. A node's claim on it overrides that.
func IsExempt(snapshot *index.Snapshot, doc string) bool {
	class := snapshot.ClassOf(doc)
	isTemplate := lang.InFolder(doc, "templates", "template", "ISSUE_TEMPLATE", "PULL_REQUEST_TEMPLATE")
	isSkill := strings.HasPrefix(doc, ".") && lang.InFolder(doc, "skills")
	// A folder called spec, or a doc called test_plan.md, is as likely about the product.
	isTestInput := class.IsForTests() && lang.InFolder(doc, "test", "tests", "__tests__") && !strings.EqualFold(path.Base(doc), "README.md")
	return len(snapshot.Model.NodesOfDoc(doc)) == 0 && (class.IsFixture() || class.IsVendored() || isTemplate || isSkill || isTestInput)
}

// ReadMentions resolves all docs that are not exempt. A changelog or a plan documents
// nothing, so it is resolved only when asked for.
func ReadMentions(ctx context.Context, snapshot *index.Snapshot) *Mentions {
	docs := slices.DeleteFunc(snapshot.Docs(), func(f *index.File) bool { return IsExempt(snapshot, f.Path) })
	m := &Mentions{Snapshot: snapshot, references: map[string]func() []Reference{}, byTarget: map[mentioned][]Mention{}}
	for _, doc := range docs {
		m.references[doc.Path] = sync.OnceValue(In(snapshot, doc).All)
	}
	resolved := make([][]Reference, len(docs))
	parallel.Each(ctx, len(docs), func(i int) {
		if name := docs[i].Path; snapshot.Model.Describes(name, len(snapshot.Model.NodesOfDoc(name)) > 0) {
			resolved[i] = m.References(name)
		}
	})
	for i, doc := range docs {
		for _, reference := range resolved[i] {
			if t, ok := reference.Target(); ok && t.Path != doc.Path {
				m.byTarget[keyOf(t)] = append(m.byTarget[keyOf(t)], Mention{text.Place{Path: doc.Path, Span: reference.Span}, &reference.Targets[0]})
			}
		}
	}
	return m
}

// References returns a doc's references.
func (m *Mentions) References(doc string) []Reference {
	if resolve := m.references[doc]; resolve != nil {
		return resolve()
	}
	return nil
}

// Of lists the references to a target, by doc. Those to a symbol count for its file.
func (m *Mentions) Of(t Target) []Mention {
	all := m.byTarget[keyOf(t)]
	if t.Kind != Symbol {
		return all
	}
	return slices.DeleteFunc(slices.Clone(all), func(mention Mention) bool { return mention.Target.ID() != t.ID() })
}

// Docs lists the docs of a target: those that its node declares, then, unless it
// is a node, those that refer to it. A declared doc may be missing.
func (m *Mentions) Docs(t Target) []string {
	node := t.Node
	if t.Kind != Node && t.Kind != Doc && t.Kind != Service {
		node = m.Snapshot.Owner(t.Path)
	}
	var docs []string
	if node != nil {
		for _, doc := range node.Docs {
			if !slices.Contains(docs, doc.Value) {
				docs = append(docs, doc.Value)
			}
		}
	}
	declared := len(docs)
	for _, mention := range m.Of(t) {
		if t.Kind != Node && !slices.Contains(docs[:declared], mention.Path) {
			docs = append(docs, mention.Path)
		}
	}
	return slices.Compact(docs)
}

// Graph has a vertex for each file, and an edge from each doc to the files that
// it refers to. An edge's cause is the reference.
func (m *Mentions) Graph() *graph.Graph {
	m.graphOnce.Do(func() {
		out := make([][]graph.Edge, len(m.Snapshot.Paths()))
		for doc, references := range m.references {
			from, _ := m.Snapshot.Vertex(doc)
			for i, reference := range references() {
				t, _ := reference.Target()
				if to, ok := m.Snapshot.Vertex(t.Path); ok && to != from {
					out[from] = append(out[from], graph.Edge{From: from, To: to, Kind: RefersTo,
						Cause: graph.Cause{Kind: graph.Reference, File: from, Index: int32(i)}})
				}
			}
			out[from] = graph.Collapse(out[from])
		}
		m.graph = graph.New(m.Snapshot.Paths(), out)
	})
	return m.graph
}

// RefersTo is the kind of an edge from a doc.
const RefersTo = "refers_to"

// First is where a doc first refers to a target, or else its start.
func (m *Mentions) First(t Target, doc string) text.Place {
	for _, mention := range m.Of(t) {
		if mention.Path == doc {
			return mention.Place
		}
	}
	return text.Place{Path: doc}
}
