package jvm

import (
	"embed"
	"strings"
	"sync"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/lang/xref"
)

//go:embed library
var library embed.FS

// Dialect implements xref.Language.
func (Language) Dialect() xref.Dialect {
	return xref.Dialect{Library: library, Extension: ".java", ImplicitReceiver: true, Overloads: true}
}

// Xrefs implements xref.Language.
func (Language) Xrefs(extension string, tree *syntax.Tree) *xref.File {
	b := xref.NewBuilder()
	if extension == kotlinExtension {
		(&kotlinReader{Builder: b}).members(tree.Root())
	} else {
		(&javaReader{Builder: b}).members(tree.Root())
	}
	return b.File()
}

// importPath reads the names of an import. What the platform provides is looked up in the Builtins.
func importPath(b *xref.Builder, names nodes) xref.Term {
	if among(names.at(0).Text(), "java", "javax", "kotlin") {
		return b.Builtin(nameOf(names.at(len(names) - 1)))
	}
	term := b.Import("")
	for _, name := range names {
		term = b.Use(name, b.Member(term, nameOf(name)))
	}
	return term
}

// binder finds names in packages. A package's key is the file that asks, a line break and the package's name,
// since of several copies of a class the nearest to that file wins. The key of the class by which
// Java reaches the top of Kotlin files is those files, each after a line break.
type binder struct {
	*resolver
	factsOf  func(string) *lang.Facts
	packages map[string]*jvmPackage
	// prefixes holds each package's name, and those of the packages around it.
	prefixes func() map[string]bool
}

// Binder implements xref.Resolver.
func (r *resolver) Binder(factsOf func(string) *lang.Facts) xref.Binder {
	b := &binder{resolver: r, factsOf: factsOf, packages: r.packagesOf(factsOf)}
	b.prefixes = sync.OnceValue(func() map[string]bool {
		prefixes := map[string]bool{}
		for name := range b.packages {
			for ; name != ""; name = name[:max(0, strings.LastIndexByte(name, '.'))] {
				prefixes[name] = true
			}
		}
		return prefixes
	})
	return b
}

// Import gives the root of all packages.
func (*binder) Import(file, _ string) xref.Module { return xref.Module{Package: file + "\n"} }

func (b *binder) Member(key, name string) xref.Origin {
	file, pkg, _ := strings.Cut(key, "\n")
	if file == "" {
		return xref.Origin{Files: strings.Split(pkg, "\n")}
	}
	if origin := b.declaring(file, pkg, name); isFound(origin) {
		return origin
	}
	if inner := strings.TrimPrefix(pkg+"."+name, "."); b.prefixes()[inner] {
		return xref.Origin{Module: xref.Module{Package: file + "\n" + inner}}
	}
	if b.packages[pkg] != nil && pkg != "" && lang.IsCapitalised(name) && !generated.MatchString(name) {
		return xref.Origin{}
	}
	return xref.Origin{Module: xref.Module{Foreign: true, Name: name}}
}

func (b *binder) Free(file, name string) xref.Origin {
	facts := b.factsOf(file)
	origin := b.declaring(file, facts.Package, name)
	for _, spec := range facts.Imports {
		if pkg, isWildcard := strings.CutSuffix(spec.Spec, ".*"); isWildcard && !isFound(origin) {
			origin = b.declaring(file, pkg, name)
		}
	}
	if !isFound(origin) && b.prefixes()[name] {
		origin.Module.Package = file + "\n" + name
	}
	return origin
}

func isFound(origin xref.Origin) bool { return len(origin.Files) > 0 || origin.Module.Package != "" }

func (b *binder) declaring(asker, pkg, name string) (origin xref.Origin) {
	p := b.packages[pkg]
	if p == nil {
		return origin
	}
	p.once.Do(func() { p.read(b.factsOf) })
	for _, offer := range p.exports[name] {
		for _, to := range b.byPath[asker].nearest(offer.files) {
			if offer.facade {
				origin.Module.Package += "\n" + to.path
			} else {
				origin.Files = append(origin.Files, to.path)
			}
		}
	}
	return origin
}
