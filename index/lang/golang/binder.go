package golang

import (
	"embed"
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/xref"
	"github.com/archls/archls/index/memo"
)

//go:embed library
var library embed.FS

// Dialect implements xref.Language.
func (Language) Dialect() xref.Dialect {
	return xref.Dialect{Library: library, Extension: ".go", Structural: true, Extensions: true, OpaqueCalls: true}
}

// binder finds names in packages. A package's key is its folder.
type binder struct {
	*linker
	qualifiers memo.Once[string, map[string]xref.Module]
}

// Binder implements xref.Resolver.
func (r *resolver) Binder(facts func(string) *lang.Facts) xref.Binder {
	return &binder{linker: &linker{resolver: r, facts: facts}}
}

func (b *binder) Import(file, spec string) xref.Module {
	folder := b.target(b.moduleOf(path.Dir(file)), path.Dir(file), spec)
	if folder == "" {
		outside := xref.Module{Foreign: true}
		if host, _, _ := strings.Cut(spec, "/"); !strings.Contains(host, ".") {
			outside.Library = path.Base(spec)
		}
		return outside
	}
	if b.folder(folder).imported == nil {
		return xref.Module{}
	}
	return xref.Module{Package: folder}
}

// Member also finds what test files declare: only the package's external tests can name that.
func (b *binder) Member(folder, name string) xref.Origin {
	files := b.folder(folder).imported.declares[name]
	if product := slices.DeleteFunc(slices.Clone(files), isTestFile); len(product) > 0 {
		files = product
	}
	return xref.Origin{Files: files}
}

func (b *binder) Free(file, name string) xref.Origin {
	if module, imported := b.qualifiers.Get(file, b.readQualifiers)[name]; imported {
		return xref.Origin{Module: module}
	}
	if own := b.folder(path.Dir(file)).packages[packageKey(file, b.facts(file))]; own != nil {
		return xref.Origin{Files: own.declares[name]}
	}
	return xref.Origin{}
}

// readQualifiers names the workspace's packages that a file imports by the name that they give themselves.
// The name of any other is taken from its path.
func (b *binder) readQualifiers(file string) map[string]xref.Module {
	qualifiers := map[string]xref.Module{}
	for _, spec := range b.facts(file).Imports {
		module := b.Import(file, spec.Spec)
		switch {
		case spec.Local != "":
		case module.Package != "":
			qualifiers[b.folder(module.Package).imported.name] = module
		case module.Library != "":
			qualifiers[module.Library] = module
		}
	}
	return qualifiers
}
