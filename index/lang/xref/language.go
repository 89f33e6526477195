package xref

import (
	"io/fs"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
)

// Language is a lang.Language that feeds the graph of declarations. Its lang.Resolver is a Resolver.
type Language interface {
	Xrefs(extension string, tree *syntax.Tree) *File
	Dialect() Dialect
}

// Dialect is where a language's rules of look-up differ from those of the others.
type Dialect struct {
	// Library sketches the standard library, as far as it hands a caller's types back: collections, promises, options.
	// Each module is the file library/NAME.txt, in the syntax of files that end in Extension.
	Library   fs.FS
	Extension string
	// Structural is set if a type implements an interface by having its methods, and embedding overrides nothing.
	Structural bool
	// ImplicitReceiver is set if the members of a class are in scope in its methods.
	ImplicitReceiver bool
	// Overloads is set if methods of one name but other parameters are other methods.
	Overloads bool
	// Extensions is set if other files can add members to a type.
	Extensions bool
	// Prototypes is set if one file can announce what another defines.
	Prototypes bool
	// Dynamic is set if a value may have members that its declared type lacks.
	Dynamic bool
	// OpaqueCalls is set if a function outside the workspace seldom returns the types of its arguments.
	OpaqueCalls bool
	// Sequence names the generic type of the Builtins whose members a tuple has.
	Sequence string
	// Deref names the method whose result has the members that a type itself lacks.
	Deref string
}

// Builtins is the module of the Library that every file sees.
const Builtins = "builtins"

// Resolver is a lang.Resolver that can bind names.
type Resolver interface {
	// Binder binds the resolver to one state of the sources, as lang.Resolver's Linker does.
	Binder(facts func(path string) *lang.Facts) Binder
}

// Binder finds what a file does not bind itself.
type Binder interface {
	// Import returns the module that a file means by the spec of an OpImport.
	Import(file, spec string) Module
	// Member looks a name up in a Module's Package.
	Member(pkg, name string) Origin
	// Free looks up a name that a file neither declares nor imports by name.
	Free(file, name string) Origin
}

// TestFinder is a Binder that knows of files which are compiled only for tests, though their paths do not tell.
type TestFinder interface {
	IsForTests(file string) bool
}

// Module is something that has names. The zero Module is one that should be in the workspace and is not.
type Module struct {
	// File is the file whose top level the module is. Package is the binder's own key for any further names.
	File, Package string
	// Foreign is set for a module outside the workspace. Library is its sketch in the Dialect, if it may have one.
	Foreign bool
	Library string
	// Name is set if what is foreign may be a type of that name rather than a module.
	Name string
}

// Origin is where a name comes from. The zero Origin is nowhere.
type Origin struct {
	// Files declare the name at their top level. If there are none, the name is that of Module.
	Files  []string
	Module Module
}
