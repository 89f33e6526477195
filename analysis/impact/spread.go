package impact

// This file is the one walk of the graph of declarations.
//   - It goes from a symbol to the declarations that use it, and on to theirs. An import leads no further.
//   - Its result is edges between files, so that all that counts and draws the file graph serves for it too.
//   - Where declarations cannot lead it on, the file graph does, which errs towards too many.

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/symbolgraph"
)

// maxSpread is how many files the walk reaches by their declarations. Each must be parsed again, so past these it goes by imports.
const maxSpread = 1000

// SymbolOf names a target in the graph of declarations.
func SymbolOf(t resolve.Target) symbolgraph.Symbol {
	return symbolgraph.Symbol{Path: t.Path, Name: t.Decl.Symbol()}
}

// TargetOf is the way back from SymbolOf. The code at the top of a file is that file.
func TargetOf(snapshot *index.Snapshot, symbol symbolgraph.Symbol) resolve.Target {
	if f := snapshot.File(symbol.Path); f != nil && f.Facts != nil {
		if i := slices.IndexFunc(f.Facts.Decls, func(d lang.Decl) bool { return d.Symbol() == symbol.Name }); i >= 0 {
			return resolve.OfSymbol(index.Symbol{File: f, Decl: f.Facts.Decls[i]})
		}
	}
	return resolve.OfPath(snapshot, symbol.Path)
}

// UsesOf finds the direct dependents of some symbols, in tests and their own files too.
func UsesOf(ctx context.Context, snapshot *index.Snapshot, symbols ...symbolgraph.Symbol) symbolgraph.Answer {
	return snapshot.SymbolGraph().Dependents(ctx, symbols, symbolgraph.Options{})
}

// IsOwn reports whether a use lies within the symbol that it names, as a recursive call or a method's receiver does.
func IsOwn(use symbolgraph.Use) bool {
	return use.From.Path == use.Of.Path && (use.From.Name == use.Of.Name || strings.HasPrefix(use.From.Name, use.Of.Name+"."))
}

// IsInTest reports whether a use lies in a test.
func IsInTest(snapshot *index.Snapshot, use symbolgraph.Use) bool {
	return use.InTest || snapshot.ClassOf(use.Path).IsTest()
}

// SharesModule reports whether two files can declare a type and its methods between them: they are one, or in one package.
func SharesModule(snapshot *index.Snapshot, a, b string) bool {
	f := snapshot.File(a)
	return a == b || (path.Dir(a) == path.Dir(b) && f.Facts != nil && f.Facts.InPackage())
}

// Spread is all that lies behind some direct uses.
type Spread struct {
	snapshot *index.Snapshot
	// out holds each file's edges to the files whose reached declarations it uses.
	out [][]graph.Edge
	// tested holds the files of the product whose own tests were reached.
	tested map[string]bool
	// Unread lists the files that may hold more, and could not be read.
	Unread []string
	// ByImports is set if the walk went past maxSpread.
	ByImports bool
}

// SpreadFrom walks on from some uses. avoid, if set, picks the files that are neither reached nor passed through.
// All that imports one of wholeFiles is reached too.
func SpreadFrom(ctx context.Context, snapshot *index.Snapshot, uses []symbolgraph.Use, wholeFiles []string, avoid func(v int32) bool) *Spread {
	s := &Spread{snapshot: snapshot, out: make([][]graph.Edge, len(snapshot.Paths())), tested: map[string]bool{}}
	declarations := snapshot.SymbolGraph()
	options := symbolgraph.Options{NoImplementers: true, Skip: func(name string) bool { return avoid != nil && avoid(s.vertex(name)) }}
	walked, reached := map[symbolgraph.Symbol]bool{}, map[string]bool{}
	wholeFiles = slices.Clone(wholeFiles)
	for len(uses) > 0 && ctx.Err() == nil {
		var next []symbolgraph.Symbol
		for _, use := range uses {
			if walked[use.From] || use.InTest || options.Skip(use.Path) {
				continue
			}
			walked[use.From], reached[use.Path] = true, true
			s.ByImports = len(reached) > maxSpread
			if s.ByImports || source.TraitsOf(use.Path).Component {
				wholeFiles = append(wholeFiles, use.Path)
			} else if use.From.Name != "" {
				next = append(next, use.From)
			}
		}
		answer := declarations.Dependents(ctx, next, options)
		uses, s.Unread = answer.Uses, append(s.Unread, answer.Unread...)
		s.Add(uses)
	}
	s.addImporters(wholeFiles, avoid)
	slices.Sort(s.Unread)
	s.Unread = slices.Compact(s.Unread)
	return s
}

func (s *Spread) vertex(name string) int32 {
	v, _ := s.snapshot.Vertex(name)
	return v
}

// Add gives the files of some uses an edge to those that they use.
func (s *Spread) Add(uses []symbolgraph.Use) {
	for _, use := range uses {
		if use.InTest {
			s.tested[use.Path] = true
		} else if use.Path != use.Of.Path {
			s.addEdge(edgeOf(s.snapshot, use, s.vertex(use.Of.Path)))
		}
	}
}

func (s *Spread) addEdge(e graph.Edge) {
	if !slices.ContainsFunc(s.out[e.From], func(known graph.Edge) bool { return known.To == e.To }) {
		s.out[e.From] = append(s.out[e.From], e)
	}
}

func (s *Spread) addImporters(names []string, avoid func(v int32) bool) {
	var seeds []int32
	for _, name := range names {
		if v, ok := s.snapshot.Vertex(name); ok {
			seeds = append(seeds, v)
		}
	}
	files, imports := s.snapshot.FileGraph(), Policy{Causes: inCode, Avoid: avoid}
	for _, v := range Walk(files, imports, seeds).Order {
		for _, e := range files.In(v) {
			if imports.Follows(e) {
				s.addEdge(*e)
			}
		}
	}
}

// Reaches reports whether the walk came to anything in a file.
func (s *Spread) Reaches(name string) bool { return s.tested[name] || len(s.out[s.vertex(name)]) > 0 }

// Graph has the vertices of the file graph, and the edges that were walked.
func (s *Spread) Graph() *graph.Graph { return graph.New(s.snapshot.Paths(), s.out) }

// edgeOf makes an edge of a use. A plain use has the kind of its file's import.
func edgeOf(snapshot *index.Snapshot, use symbolgraph.Use, to int32) graph.Edge {
	from, _ := snapshot.Vertex(use.Path)
	e := graph.Edge{From: from, To: to, Kind: use.Relation.String(), Uncertain: !use.Certain, Cause: graph.Cause{Kind: graph.Name, File: from, Index: use.Span.Start}}
	if use.Relation == symbolgraph.Uses {
		e.Kind = lang.Value.String()
		for _, imported := range snapshot.FileGraph().Out(from) {
			if snapshot.Paths()[imported.To] == use.Of.Path {
				e.Kind = imported.Kind
			}
		}
	}
	return e
}

// walkSymbol gives a symbol's radius its graph. The symbol is a vertex after those of the files, so that its own file can be a dependent.
func (r *Radius) walkSymbol(ctx context.Context) {
	direct := UsesOf(ctx, r.snapshot, SymbolOf(r.Target))
	outer := slices.DeleteFunc(slices.Clone(direct.Uses), func(use symbolgraph.Use) bool { return IsOwn(use) || use.InTest })
	spread := SpreadFrom(ctx, r.snapshot, outer, nil, Production(r.snapshot).Avoid)
	origin := int32(len(r.snapshot.Paths()))
	kinds := importKinds(r.snapshot, r.Target)
	for _, use := range BestOfEachFile(outer) {
		e := edgeOf(r.snapshot, use, origin)
		if kind, imports := kinds[e.From]; imports && use.Relation == symbolgraph.Uses {
			e.Kind = kind
		}
		spread.addEdge(e)
	}
	r.Uses, r.unread, r.byImports = direct.Uses, slices.Concat(direct.Unread, spread.Unread), spread.ByImports
	r.start = []int32{origin}
	r.graph = graph.New(append(slices.Clip(r.snapshot.Paths()), r.Target.ID()), append(spread.out, nil))
}

// BestOfEachFile keeps the use that shows best why a file is a dependent. uses must be in the order of their paths.
func BestOfEachFile(uses []symbolgraph.Use) []symbolgraph.Use {
	var best []symbolgraph.Use
	for _, use := range uses {
		if last := len(best) - 1; last < 0 || best[last].Path != use.Path {
			best = append(best, use)
		} else if showsMore(use, best[last]) {
			best[last] = use
		}
	}
	return best
}

// showsMore reports whether a use is to be shown rather than an earlier one. Imports come first in a file, and lie in no declaration.
func showsMore(use, earlier symbolgraph.Use) bool {
	switch {
	case use.Certain != earlier.Certain:
		return use.Certain
	case earlier.From.Name == "":
		return true
	}
	return use.Relation < earlier.Relation
}
