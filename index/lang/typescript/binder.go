package typescript

import (
	"embed"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/xref"
)

//go:embed library
var library embed.FS

// Dialect implements xref.Language.
func (Language) Dialect() xref.Dialect {
	return xref.Dialect{Library: library, Extension: ".ts", Dynamic: true, Sequence: "Array"}
}

// binder finds modules. Each is a file, and a file names all that it takes from others.
type binder struct {
	*resolver
	facts func(string) *lang.Facts
}

// Binder implements xref.Resolver.
func (r *resolver) Binder(facts func(string) *lang.Facts) xref.Binder { return binder{r, facts} }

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

func (binder) Free(_, _ string) xref.Origin { return xref.Origin{} }
