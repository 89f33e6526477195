package index

import (
	"slices"

	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/xref"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/symbolgraph"
)

// SymbolGraph returns the graph of declarations.
func (s *Snapshot) SymbolGraph() *symbolgraph.Graph { return s.declarations() }

// symbolSource is a snapshot as a symbolgraph.Workspace.
type symbolSource struct{ snapshot *Snapshot }

func (w symbolSource) Facts(path string) *lang.Facts {
	if f := w.snapshot.File(path); f != nil {
		return f.Facts
	}
	return nil
}

func (w symbolSource) Xrefs(path string) (*xref.File, error) {
	f := w.snapshot.File(path)
	if f.xrefs != nil {
		return f.xrefs()
	}
	return w.snapshot.builder.sources.Xrefs(f.Version(), func() (string, error) { return w.snapshot.parsedText(f) })
}

func (w symbolSource) Language(path string) xref.Language { return source.XrefLanguageOf(path) }

func (w symbolSource) Binder(language xref.Language) xref.Binder {
	resolver := w.snapshot.modules.resolvers[language.(lang.Language)]()
	return resolver.(xref.Resolver).Binder(w.Facts)
}

func (w symbolSource) Sketch(extension, content string) (*xref.File, error) {
	version := source.Version{Path: "library" + extension, ID: git.BlobID([]byte(content))}
	return w.snapshot.builder.sources.Xrefs(version, func() (string, error) { return content, nil })
}

func (w symbolSource) Spelling(names []string) []string {
	keys := make([]lang.Identifier, len(names))
	for i, name := range names {
		keys[i] = lang.IdentifierKey(name)
	}
	slices.Sort(keys)
	var paths []string
	for _, v := range w.snapshot.byRole[format.Source] {
		if f := w.snapshot.At(v); f.Facts != nil && f.Facts.SpellsAny(keys) {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

func (w symbolSource) Declaring(name string) []symbolgraph.Declared {
	var found []symbolgraph.Declared
	for _, symbol := range w.snapshot.Declarations(name) {
		found = append(found, symbolgraph.Declared{Path: symbol.File.Path, Decl: symbol.Decl})
	}
	return found
}

func (w symbolSource) Imports(path string) []string { return w.neighbours(path, graph.Dependencies) }

func (w symbolSource) Importers(path string) []string { return w.neighbours(path, graph.Dependents) }

func (w symbolSource) neighbours(path string, direction graph.Direction) []string {
	var paths []string
	for _, e := range w.snapshot.FileGraph().Edges(w.snapshot.number[path], direction) {
		paths = append(paths, w.snapshot.paths[direction.FarEnd(e)])
	}
	return paths
}
