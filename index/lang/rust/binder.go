package rust

import (
	"embed"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/xref"
)

//go:embed library
var library embed.FS

// Dialect implements xref.Language.
func (Language) Dialect() xref.Dialect {
	return xref.Dialect{Library: library, Extension: ".rs", Extensions: true, Deref: "deref", Sequence: "Vec"}
}

// The specs of the modules that a file cannot name by itself. Any other is a child module, by its dotted name within the file.
const (
	crateRoot    = "crate"
	parentModule = "super"
	// crateNamed stands before the name of a crate.
	crateNamed = "::"
	// otherCrate is any crate outside the workspace. Each is taken to offer the Builtins, as std does and as crates of collections do.
	otherCrate = "extern"
)

// binder finds modules and macros in the module trees. Paths and `use` declarations are left to the graph.
// A crate's key is its root file.
type binder struct{ *linker }

// Binder implements xref.Resolver.
func (r *resolver) Binder(facts func(string) *lang.Facts) xref.Binder {
	return binder{r.newLinker(facts)}
}

func (b binder) moduleOf(file, scope string) *module {
	if f := b.treeOf(b.packageOf(file)).loaded[file]; f != nil {
		return f.scopes[scope]
	}
	return nil
}

// IsForTests implements xref.TestFinder.
func (b binder) IsForTests(file string) bool {
	f := b.treeOf(b.packageOf(file)).loaded[file]
	return f != nil && f.test
}

func asModule(m *module) xref.Module {
	if m == nil {
		return xref.Module{}
	}
	if m == m.root {
		return xref.Module{File: m.file, Package: m.file}
	}
	return xref.Module{File: m.file}
}

func (b binder) Import(file, spec string) xref.Module {
	if spec == otherCrate {
		return xref.Module{Foreign: true, Library: xref.Builtins}
	}
	top := b.moduleOf(file, "")
	switch {
	case top == nil:
		return xref.Module{}
	case spec == crateRoot:
		return asModule(top.root)
	case strings.HasPrefix(spec, crateNamed):
		return b.Free(file, strings.TrimPrefix(spec, crateNamed)).Module
	case strings.HasPrefix(spec+".", parentModule+"."):
		for range strings.Count(spec, parentModule) {
			if top != nil {
				top = top.parent
			}
		}
		return asModule(top)
	}
	dot := strings.LastIndexByte(spec, '.')
	if parent := b.moduleOf(file, spec[:max(dot, 0)]); parent != nil {
		for _, child := range parent.children[spec[dot+1:]] {
			if child != nil {
				return asModule(child)
			}
		}
	}
	return xref.Module{}
}

// Member finds the macros that a crate exports at its root, wherever they are defined.
func (b binder) Member(root, name string) (origin xref.Origin) {
	for _, defined := range b.moduleOf(root, "").macros[name] {
		origin.Files = append(origin.Files, defined.file)
	}
	return origin
}

func (b binder) Free(file, name string) (origin xref.Origin) {
	m := b.moduleOf(file, "")
	if m == nil {
		return origin
	}
	s := search{linker: b.linker}
	if crates := s.externalCrate(m, name, false); len(crates) > 0 {
		return xref.Origin{Module: asModule(crates[0].module)}
	}
	if len(m.root.macros[name]) > 0 || len(m.root.macroCrates) > 0 {
		for _, defined := range s.macro(m, name) {
			origin.Files = append(origin.Files, defined.file)
		}
	}
	return origin
}
