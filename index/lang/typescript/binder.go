package typescript

import (
	"embed"
	"slices"
	"strings"
	"sync"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/xref"
)

//go:embed library
var library embed.FS

// Dialect implements xref.Language.
func (Language) Dialect() xref.Dialect {
	return xref.Dialect{Library: library, Extension: ".ts", Dynamic: true, Sequence: "Array"}
}

// binder finds modules. Each is a file, and a file names all that it takes from others, but for the globals of declaration files.
type binder struct {
	*resolver
	facts   func(string) *lang.Facts
	globals func() map[string][]string
}

// Binder implements xref.Resolver.
func (r *resolver) Binder(facts func(string) *lang.Facts) xref.Binder {
	return binder{r, facts, sync.OnceValue(func() map[string][]string {
		globals := map[string][]string{}
		for _, file := range r.workspace.Paths() {
			if !strings.HasSuffix(file, ".d.ts") || facts(file) == nil || len(facts(file).Imports) > 0 || lang.IsFixture(file) {
				continue
			}
			for _, d := range facts(file).Decls {
				top, _, _ := strings.Cut(d.Symbol(), ".")
				globals[top] = slices.Compact(append(globals[top], file))
			}
		}
		return globals
	})}
}

func (b binder) Import(file, spec string) xref.Module {
	from := b.importerOf(file)
	switch found := b.answers.Get(question{from, spec}, func() answer { return b.resolve(from, spec) }); {
	case found.missing:
		return xref.Module{}
	case b.facts(found.file) == nil:
		return xref.Module{Foreign: true, Library: spec}
	default:
		return xref.Module{File: found.file}
	}
}

func (binder) Member(_, _ string) xref.Origin { return xref.Origin{} }

// Free looks only in the file's own package, since each has its own compilation.
func (b binder) Free(file, name string) xref.Origin {
	isElsewhere := func(declaring string) bool { return b.manifestOf(declaring) != b.manifestOf(file) }
	return xref.Origin{Files: slices.DeleteFunc(slices.Clone(b.globals()[name]), isElsewhere)}
}
