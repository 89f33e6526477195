package python

import (
	"embed"
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/xref"
)

//go:embed library
var library embed.FS

// sketched lists the standard modules whose names are among the library's builtins.
var sketched = strings.Fields("asyncio builtins collections collections.abc contextlib copy dataclasses itertools typing typing_extensions")

// Dialect implements xref.Language.
func (Language) Dialect() xref.Dialect {
	return xref.Dialect{Library: library, Extension: ".py", Dynamic: true, Sequence: "list"}
}

// binder finds modules. A package's key is its folder.
type binder struct {
	*resolver
	facts func(string) *lang.Facts
}

// Binder implements xref.Resolver.
func (r *resolver) Binder(facts func(string) *lang.Facts) xref.Binder { return binder{r, facts} }

func (b binder) Import(file, spec string) xref.Module {
	switch m := b.resolve(importerOf(file, b.facts(file)), spec); {
	case m.found() || m.missing:
		return xref.Module{File: m.file, Package: m.folder}
	case slices.Contains(sketched, spec):
		return xref.Module{Foreign: true, Library: xref.Builtins}
	}
	return xref.Module{Foreign: true}
}

func (b binder) Member(folder, name string) xref.Origin {
	m := b.moduleAt(path.Join(folder, name))
	return xref.Origin{Module: xref.Module{File: m.file, Package: m.folder}}
}

func (binder) Free(_, _ string) xref.Origin { return xref.Origin{} }
