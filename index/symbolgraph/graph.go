// Package symbolgraph is the graph of declarations: which declaration each written name means, and
// which types implement which. It evaluates the terms that each language's reader gives (see xref),
// and runs no compiler.
//
//   - Nothing is computed ahead. A question reads the files that spell the name asked for, and of
//     others only those that the types of its receivers lead to.
//   - A Graph belongs to one snapshot, so all that it remembers stays true.
//   - A use is certain only if declarations alone lead to it. What only a name supports is a guess.
package symbolgraph

import (
	"context"
	"io/fs"
	"sync"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/xref"
	"github.com/archls/archls/index/memo"
	"github.com/archls/archls/index/parallel"
)

// Workspace is what the graph sees of a snapshot. Its methods are called from several goroutines.
type Workspace interface {
	// Facts returns nil for a file that is not source or did not parse.
	Facts(path string) *lang.Facts
	Xrefs(path string) (*xref.File, error)
	// Language returns nil for a file that no language feeds to the graph.
	Language(path string) xref.Language
	Binder(language xref.Language) xref.Binder
	// Sketch reads a module of a dialect's library.
	Sketch(extension, source string) (*xref.File, error)
	// Spelling lists, sorted, the files that may have one of some names as an identifier.
	Spelling(names []string) []string
	// Declaring lists the declarations of a name, members too.
	Declaring(name string) []Declared
	// Imports and Importers are a file's neighbours in the file graph.
	Imports(path string) []string
	Importers(path string) []string
}

// Declared is a declaration as a file's facts have it.
type Declared struct {
	Path string
	lang.Decl
}

// Symbol is a declaration that can be a target. Overloads are one symbol.
type Symbol struct {
	// Name is as lang.Decl's Symbol gives it. It is empty for the code at the top of a file.
	Path, Name string
}

// Graph answers questions about the declarations of one snapshot. It is safe for concurrent use.
type Graph struct {
	workspace Workspace
	units     memo.Once[string, *unit]
	dialects  memo.Once[xref.Language, *dialect]
	declaring memo.Once[string, []Declared]

	// mu guards all that evaluation remembers, in the units and their declarations too.
	mu sync.Mutex
	// looking holds the look-ups in modules that are under way, since globs may form a cycle.
	looking map[lookup]bool
}

// New makes the graph of a workspace. It costs nothing until it is asked.
func New(workspace Workspace) *Graph {
	return &Graph{workspace: workspace, looking: map[lookup]bool{}}
}

// dialect is a language, bound to the snapshot.
type dialect struct {
	xref.Dialect
	language  xref.Language
	binder    xref.Binder
	libraries memo.Once[string, *unit]
	// libraryMembers is made when it is first needed.
	libraryMembers map[string]bool
}

func (g *Graph) dialectOf(language xref.Language) *dialect {
	return g.dialects.Get(language, func(language xref.Language) *dialect {
		return &dialect{Dialect: language.Dialect(), language: language, binder: g.workspace.Binder(language)}
	})
}

// unit returns a file of the workspace, or nil if it cannot be read.
func (g *Graph) unit(path string) *unit {
	return g.units.Get(path, func(path string) *unit {
		language, facts := g.workspace.Language(path), g.workspace.Facts(path)
		if language == nil || facts == nil {
			return nil
		}
		file, err := g.workspace.Xrefs(path)
		if err != nil {
			return nil
		}
		return newUnit(path, file, facts, g.dialectOf(language))
	})
}

// library returns the sketch of a standard module, or nil.
func (g *Graph) library(d *dialect, module string) *unit {
	return d.libraries.Get(module, func(module string) *unit {
		source, err := fs.ReadFile(d.Library, "library/"+module+".txt")
		if err != nil {
			return nil
		}
		file, err := g.workspace.Sketch(d.Extension, string(source))
		if err != nil {
			return nil
		}
		return newUnit("", file, nil, d)
	})
}

// load reads some files on all cores. The result follows paths, with nil for a file that cannot be read.
func (g *Graph) load(ctx context.Context, paths []string) []*unit {
	units := make([]*unit, len(paths))
	parallel.Each(ctx, len(paths), func(i int) { units[i] = g.unit(paths[i]) })
	return units
}

// locked runs one step of a question. Steps are short, so that a long question holds up no other.
func (g *Graph) locked(step func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	step()
}

// declarationsOf lists what the facts of one language declare under a name.
func (g *Graph) declarationsOf(d *dialect, name string) []Declared {
	var found []Declared
	for _, declared := range g.declaring.Get(name, g.workspace.Declaring) {
		if g.workspace.Language(declared.Path) == d.language {
			found = append(found, declared)
		}
	}
	return found
}
