package index

import (
	"context"
	"path"
	"slices"
	"sync"

	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/parallel"
	"github.com/archls/archls/index/requirement"
	"github.com/archls/archls/index/source"
)

// This file links the facts of single files into the file graph.
//   - The graph depends on the snapshot alone. Taking edges from the last linking changes only the time it takes.
//   - A file is linked again if what it needs changed, or what is declared in a scope that it reads.
//   - If no file is, the graph is the same pointer, by which the node graph and the rules know that they still stand.
//   - Between two files there is one edge, of the strongest kind. Linker gives the links behind it.

// modules holds each language's resolver, for as long as the paths and the
// manifests that they have read stay the same. Manifests are read as saved.
type modules struct {
	*tree
	manifests firstAnswers
	resolvers map[lang.Language]func() lang.Resolver
	// requirements is the resolver of ids. It also changes with a document's settings.
	requirements func() *requirement.Catalog
	testFiles    testFiles
}

func newModules(t *tree, files fileSource) *modules {
	m := &modules{tree: t, manifests: firstAnswers{files: files}, resolvers: map[lang.Language]func() lang.Resolver{}}
	m.testFiles.known = map[int32]testFile{}
	for _, language := range source.Languages {
		m.resolvers[language] = sync.OnceValue(func() lang.Resolver { return language.NewResolver(m) })
	}
	return m
}

// Read implements lang.Workspace.
func (m *modules) Read(name string) (string, bool) {
	content, err := m.manifests.text(name)
	return content, err == nil
}

// differBetween reports whether a manifest that was read is another on a later disk, be it listed, ignored or linked.
func (m *modules) differBetween(was, now *disk) bool {
	for name := range m.manifests.texts.All() {
		if now.file(name) != was.file(name) {
			return true
		}
	}
	return m.manifests.areOutdated(now)
}

// Linker returns a function that links any source file against the snapshot.
// instead, if not nil, stands in for the file at its path, which need not exist.
func (s *Snapshot) Linker(instead *File) lang.Linker {
	facts := func(name string) *lang.Facts {
		if instead != nil && name == instead.Path {
			return instead.Facts
		}
		if f := s.File(name); f != nil {
			return f.Facts
		}
		return nil
	}
	linkers := map[lang.Language]func() lang.Linker{}
	for language, resolver := range s.modules.resolvers {
		linkers[language] = sync.OnceValue(func() lang.Linker { return resolver().Linker(facts) })
	}
	return func(name string) lang.Links {
		if facts(name) == nil {
			return lang.Links{}
		}
		return linkers[source.LanguageOf(name)]()(name)
	}
}

// ImportsUnseen names the framework that imports a file with no statement, or is empty.
func (s *Snapshot) ImportsUnseen(name string) string {
	if language := source.LanguageOf(name); language != nil {
		if resolver, ok := s.modules.resolvers[language]().(lang.AutoImporter); ok {
			return resolver.ImportsUnseen(name)
		}
	}
	return ""
}

// linking is the file graph, with what it was made from.
type linking struct {
	modules *modules
	files   fileSet
	// links follows files. The Links of each entry are dropped once they are edges.
	links      []lang.Links
	graph      *graph.Graph
	folders    func() *graph.Graph
	unresolved int
	verifiers  []int32
}

// link makes the file graph, linking only the files that an edit can have affected.
func (s *Snapshot) link() *linking {
	l := &linking{modules: s.modules, files: s.files}
	var out [][]graph.Edge
	var stale, redeclared []int32
	last := s.builder.lastLinking.Load()
	if last != nil && last.modules == s.modules {
		stale, redeclared = last.changes(s)
		if len(stale) == 0 {
			l.links, l.graph, l.folders, l.unresolved, l.verifiers = last.links, last.graph, last.folders, last.unresolved, last.verifiers
			s.builder.lastLinking.Store(l)
			return l
		}
		l.links = slices.Clone(last.links)
		out = make([][]graph.Edge, len(s.paths))
		for v := range out {
			out[v] = last.graph.Out(int32(v))
		}
	} else {
		l.links, out = make([]lang.Links, len(s.paths)), make([][]graph.Edge, len(s.paths))
		stale = slices.Concat(s.byRole[format.Source], s.byRole[format.Item], s.byRole[format.OtherCode], s.byRole[format.Config])
	}
	linker := s.Linker(nil)
	relink := func(vertices []int32) {
		parallel.Each(context.Background(), len(vertices), func(i int) {
			v := vertices[i]
			links := linker(s.paths[v])
			out[v] = s.edgesOf(v, links.Links)
			if links.Release != nil {
				links.Release()
			}
			links.Links, links.Release = nil, nil
			l.links[v] = links
		})
	}
	relink(stale)
	scopes := map[string]bool{}
	for _, v := range redeclared {
		scopes[last.links[v].Scope], scopes[l.links[v].Scope] = true, true
	}
	delete(scopes, "")
	if len(scopes) > 0 {
		relink(slices.DeleteFunc(slices.Clone(s.byRole[format.Source]), func(v int32) bool {
			return !slices.ContainsFunc(l.links[v].Reads, func(scope string) bool { return scopes[scope] })
		}))
	}
	l.graph = graph.New(s.paths, out)
	tests := make([]bool, len(s.paths))
	for v, f := range s.All() {
		tests[v] = f.Class.IsTest()
		if len(f.TestLinks()) > 0 && !f.Class.IsFixture() {
			l.verifiers = append(l.verifiers, int32(v))
		}
		if n := len(l.links[v].Unresolved); n > 0 && !f.Class.IsFixture() {
			l.unresolved += n
		}
	}
	files := l.graph
	l.folders = sync.OnceValue(func() *graph.Graph { return groupByFolder(files, tests) })
	s.builder.lastLinking.Store(l)
	return l
}

// changes lists the files whose own links may differ, and of those the ones that others may link to differently.
func (l *linking) changes(s *Snapshot) (stale, redeclared []int32) {
	files := s.files
	for v := range files.differing(l.files) {
		f, old := files.at(v), l.files.at(v).Facts
		if !slices.Equal(f.traced(), l.files.at(v).traced()) || s.movesContracts(v, l.files.at(v)) {
			stale = append(stale, v)
		}
		if f.Facts == old {
			continue
		}
		if old == nil || f.Facts == nil || !f.Facts.SameDeclarations(old) {
			stale, redeclared = append(stale, v), append(redeclared, v)
		} else if !f.Facts.SameNeeds(old) {
			stale = append(stale, v)
		}
	}
	return slices.Compact(stale), redeclared
}

var spareEdges = sync.Pool{New: func() any { return new([]graph.Edge) }}

func (s *Snapshot) edgesOf(v int32, links []lang.Link) []graph.Edge {
	list := spareEdges.Get().(*[]graph.Edge)
	defer spareEdges.Put(list)
	edges := (*list)[:0]
	for i, link := range links {
		if i > 0 && link.To == links[i-1].To && link.Kind == links[i-1].Kind {
			continue
		}
		if to, ok := s.number[link.To]; ok && to != v {
			edges = append(edges, graph.Edge{From: v, To: to, Kind: link.Kind.String(),
				Cause: graph.CauseOf(v, link)})
		}
	}
	*list = append(append(edges, s.contractEdges(v)...), s.traceEdges(v)...)
	return append([]graph.Edge{}, graph.Collapse(*list)...)
}

// groupByFolder leaves out the edges from files that are marked in without.
func groupByFolder(files *graph.Graph, without []bool) *graph.Graph {
	folders := make([]string, len(files.Names))
	for v, name := range files.Names {
		folders[v] = path.Dir(name)
	}
	names := slices.Compact(slices.Sorted(slices.Values(folders)))
	group := make([]int32, len(folders))
	for v, folder := range folders {
		i, _ := slices.BinarySearch(names, folder)
		group[v] = int32(i)
	}
	return graph.OfBundles(names, files.Group(func(e *graph.Edge) (from, to int32) {
		if group[e.From] == group[e.To] || (without != nil && without[e.From]) {
			return lang.None, lang.None
		}
		return group[e.From], group[e.To]
	}))
}

// FileGraph has a vertex for each of Paths. It includes tests.
func (s *Snapshot) FileGraph() *graph.Graph { return s.linked().graph }

// FolderGraph has a vertex for each folder with a file directly in it.
func (s *Snapshot) FolderGraph(withTests bool) *graph.Graph {
	if withTests {
		return groupByFolder(s.FileGraph(), nil)
	}
	return s.linked().folders()
}

// Unresolved lists a file's imports that should be in the workspace and are not.
// Those of test data do not count.
func (s *Snapshot) Unresolved(v int32) []lang.Import {
	var imports []lang.Import
	for _, i := range s.linked().links[v].Unresolved {
		if !s.At(v).Class.IsFixture() {
			imports = append(imports, s.At(v).Facts.Imports[i])
		}
	}
	return imports
}

// UnresolvedCount is the number of Unresolved imports in the whole workspace.
func (s *Snapshot) UnresolvedCount() int { return s.linked().unresolved }
