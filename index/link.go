package index

import (
	"context"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/paged"
	"github.com/archls/archls/index/parallel"
)

// This file links the facts of single files into the file graph.
//   - The graph depends on the snapshot alone. Taking edges from the last linking changes only the time it takes.
//   - A file is linked again if what it needs changed, or what is declared in a scope that it reads.
//   - If no file is, the graph is the same pointer, by which the node graph and the rules know that they still stand.
//   - Between two files there is one edge, of the strongest kind. Linker gives the links behind it.

// linking is the file graph, with what it was made from.
type linking struct {
	modules *modules
	files   fileSet
	// links follows files. The Links of each entry are dropped once they are edges.
	links      paged.List[lang.Links]
	graph      *graph.Graph
	folders    func() *graph.Graph
	unresolved int
	verifiers  []int32
	// readers maps a scope to the files that read it in an earlier linking. relinked lists those linked since, sorted.
	readers  map[string][]int32
	relinked []int32
}

// mostRelinked is how many files are asked one by one what they read, before the table of readers is made again.
const mostRelinked = 2000

// link makes the file graph, linking only the files that an edit can have affected.
func (s *Snapshot) link() *linking {
	var l *linking
	if last := s.builder.lastLinking.Load(); last != nil && last.modules == s.modules {
		l = last.advance(s)
	} else {
		l = s.linkAll()
	}
	s.builder.lastLinking.Store(l)
	return l
}

// linkFiles hands put the links and the edges of each of some files, from several goroutines.
func (s *Snapshot) linkFiles(linker lang.Linker, files []int32, put func(i int, links lang.Links, edges []graph.Edge)) {
	parallel.Each(context.Background(), len(files), func(i int) {
		links := linker(s.paths[files[i]])
		edges := s.edgesOf(files[i], links.Links)
		if links.Release != nil {
			links.Release()
		}
		links.Links, links.Release = nil, nil
		put(i, links, edges)
	})
}

func (s *Snapshot) linkAll() *linking {
	links, out := make([]lang.Links, len(s.paths)), make([][]graph.Edge, len(s.paths))
	files := slices.Concat(s.byRole[format.Source], s.byRole[format.Item], s.byRole[format.OtherCode], s.byRole[format.Config])
	s.linkFiles(s.Linker(nil), files, func(i int, found lang.Links, edges []graph.Edge) { links[files[i]], out[files[i]] = found, edges })
	l := &linking{modules: s.modules, files: s.files, links: paged.Of(links)}
	for v, f := range s.All() {
		l.unresolved += countUnresolved(f, links[v])
		if isVerifier(f) {
			l.verifiers = append(l.verifiers, int32(v))
		}
	}
	l.tabulateReaders()
	l.setGraph(graph.New(s.paths, out))
	return l
}

// advance returns the linking of another snapshot with the same modules.
func (l *linking) advance(s *Snapshot) *linking {
	next := *l
	next.files = s.files
	stale, redeclared := l.changes(s)
	if len(stale) == 0 {
		return &next
	}
	linker := s.Linker(nil)
	var mu sync.Mutex
	links, out := map[int32]lang.Links{}, map[int32][]graph.Edge{}
	relink := func(files []int32) {
		s.linkFiles(linker, files, func(i int, found lang.Links, edges []graph.Edge) {
			mu.Lock()
			defer mu.Unlock()
			links[files[i]], out[files[i]] = found, edges
		})
	}
	relink(stale)
	scopes := map[string]bool{}
	for _, v := range redeclared {
		scopes[l.links.At(v).Scope], scopes[links[v].Scope] = true, true
	}
	delete(scopes, "")
	relink(slices.DeleteFunc(l.readersOf(scopes), func(v int32) bool { return out[v] != nil }))

	for v, found := range links {
		next.unresolved += countUnresolved(s.At(v), found) - countUnresolved(l.files.at(v), l.links.At(v))
		if i, was := slices.BinarySearch(next.verifiers, v); was && !isVerifier(s.At(v)) {
			next.verifiers = slices.Concat(next.verifiers[:i], next.verifiers[i+1:])
		} else if !was && isVerifier(s.At(v)) {
			next.verifiers = slices.Concat(next.verifiers[:i], []int32{v}, next.verifiers[i:])
		}
		if slices.Equal(out[v], l.graph.Out(v)) && s.At(v).Class == l.files.at(v).Class {
			delete(out, v)
		}
	}
	next.links = l.links.With(links)
	next.relinked = slices.AppendSeq(slices.Clone(l.relinked), maps.Keys(links))
	slices.Sort(next.relinked)
	next.relinked = slices.Compact(next.relinked)
	if len(next.relinked) > mostRelinked {
		next.tabulateReaders()
	}
	next.setGraph(l.graph.With(out))
	return &next
}

func (l *linking) setGraph(g *graph.Graph) {
	files := l.files
	l.graph = g
	l.folders = sync.OnceValue(func() *graph.Graph {
		return groupByFolder(g, func(v int32) bool { return !files.at(v).Class.IsTest() })
	})
}

func countUnresolved(f *File, links lang.Links) int {
	if f.Class.IsFixture() {
		return 0
	}
	return len(links.Unresolved)
}

func isVerifier(f *File) bool { return len(f.TestLinks()) > 0 && !f.Class.IsFixture() }

func (l *linking) tabulateReaders() {
	l.readers, l.relinked = map[string][]int32{}, nil
	for v, links := range l.links.All() {
		for _, scope := range links.Reads {
			l.readers[scope] = append(l.readers[scope], v)
		}
	}
}

// readersOf lists the files that read any of some scopes.
func (l *linking) readersOf(scopes map[string]bool) []int32 {
	if len(scopes) == 0 {
		return nil
	}
	files := slices.Clone(l.relinked)
	for scope := range scopes {
		files = append(files, l.readers[scope]...)
	}
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(v int32) bool {
		return !slices.ContainsFunc(l.links.At(v).Reads, func(scope string) bool { return scopes[scope] })
	})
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

// groupByFolder bundles the edges from the files that count.
func groupByFolder(files *graph.Graph, counts func(file int32) bool) *graph.Graph {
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
		if group[e.From] == group[e.To] || !counts(e.From) {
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
		return groupByFolder(s.FileGraph(), func(int32) bool { return true })
	}
	return s.linked().folders()
}

// Unresolved lists a file's imports that should be in the workspace and are not.
// Those of test data do not count.
func (s *Snapshot) Unresolved(v int32) []lang.Import {
	var imports []lang.Import
	for _, i := range s.linked().links.At(v).Unresolved {
		if !s.At(v).Class.IsFixture() {
			imports = append(imports, s.At(v).Facts.Imports[i])
		}
	}
	return imports
}

// UnresolvedCount is the number of Unresolved imports in the whole workspace.
func (s *Snapshot) UnresolvedCount() int { return s.linked().unresolved }
