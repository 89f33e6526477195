package lang

import (
	"path"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/archls/archls/index/names"
	"github.com/archls/archls/index/text"
)

// Facts is what archls keeps of a source file. It is immutable once read.
type Facts struct {
	// Package is the package that the file declares itself part of, if any.
	Package string
	// Standalone is set for a program that shares nothing with the other files of its folder.
	Standalone bool
	Imports    []Import
	Decls      []Decl
	Uses       []Use
	Aliases    []Alias
	// Members holds MemberKey of each name that follows a dot somewhere in the
	// file. Without types it is the only sign that a method is called.
	Members []uint32
	// Verifies holds what the language's own markers say. Read adds what comments say.
	Verifies []TestLink

	// Read sets the rest.
	Annotations []Annotation
	Lines       int32
	Errors      int32
	// Words holds the compound words of the whole text, sorted. They tell that a name is still spelt.
	Words []names.Word
	// Identifiers holds IdentifierKey of each identifier in the code, sorted. It tells which files may use a symbol.
	// A language adds those that its grammar does not mark.
	Identifiers []Identifier
	Contracts   []Contract
}

// Import is one imported module.
type Import struct {
	// Spec is the module as written, without quotes: "fmt", "./a.js", "..core".
	Spec string
	// Local is the name that the module itself is bound to, if the import gives one.
	Local string
	Kind  EdgeKind
	Form  ImportForm
	// Span covers the module's name; Line is where the statement starts.
	Span text.Span
	Line int32
}

// ImportForm says how an import's Spec is to be taken.
type ImportForm uint8

// A Stated import names a module that must exist. A Possible one is a string that counts only if the workspace
// has such a module. A Pattern stands for all modules that it matches.
const (
	Stated ImportForm = iota
	Possible
	Pattern
)

// Use is a name that the file takes from elsewhere, at its first mention.
type Use struct {
	// Name may be followed by members: "Client.open".
	Name string
	// As is set if the file exports the name to its own importers; see Link.
	As string
	// Import is the import that the name comes through, or None if only linking can tell.
	Import int32
	Line   int32
}

// Alias is a second name under which importers reach a declaration: `export { a as b }`.
type Alias struct {
	Name, As string
}

// Decl is a declaration at the top of a file, or a member of one.
type Decl struct {
	Name string
	// Owner is the type or namespace that a member belongs to.
	Owner  string
	Kind   DeclKind
	Public bool
	// Inherits is set on a type that may have members it does not declare.
	Inherits bool
	// Span covers the whole declaration, without its doc comment.
	Span, NameSpan text.Span
}

// Symbol is the declaration's name within its file: "Open" or "Client.Open".
func (d Decl) Symbol() string {
	if d.Owner == "" {
		return d.Name
	}
	return d.Owner + "." + d.Name
}

// DeclKind is the sort of thing declared.
type DeclKind uint8

// The kinds of declaration. A Field (also an enum member, or a method that an
// interface asks for) can be named in a doc, but is fingerprinted with its type.
const (
	Function DeclKind = iota
	Method
	Type
	Interface
	Constant
	Variable
	Field
)

func (k DeclKind) String() string {
	return [...]string{"function", "method", "type", "interface", "constant", "variable", "field"}[k]
}

// MemberKey is how Facts.Members holds a name.
func MemberKey(name string) uint32 { return uint32(xxh3.HashString(name)) }

// UsesMember reports whether the file mentions name after a dot.
func (f *Facts) UsesMember(name string) bool {
	_, found := slices.BinarySearch(f.Members, MemberKey(name))
	return found
}

// InPackage reports whether the file shares its names with the other files of a package, which
// is a folder. Otherwise it is a module of its own, and others may pass its names on.
func (f *Facts) InPackage() bool { return f.Package != "" }

// SharesPackage reports whether two files of a folder are in one package.
func (f *Facts) SharesPackage(g *Facts) bool { return f.InPackage() && f.Package == g.Package }

// IsQualifiedBy reports whether names such as pkg.sub can stand before a declaration of the file at a path.
func (f *Facts) IsQualifiedBy(qualifiers []string, file string) bool {
	if len(qualifiers) == 0 || (len(qualifiers) == 1 && qualifiers[0] == f.Package) {
		return true
	}
	module := "/" + strings.TrimSuffix(file, path.Ext(file)) + "/"
	written := "/" + strings.Join(qualifiers, "/") + "/"
	if f.InPackage() { // a package offers nothing of the folders below it
		return strings.HasSuffix("/"+path.Dir(file)+"/", written) || strings.HasSuffix(module, written)
	}
	return strings.Contains(strings.ReplaceAll(module, "-", "_"), written)
}

// SameDeclarations reports whether other files would link to f and g alike.
func (f *Facts) SameDeclarations(g *Facts) bool {
	// An import that binds a name can pass it on, as `pub use` does.
	binding := func(imports []Import) (bound []string) {
		for _, i := range imports {
			if i.Local != "" {
				bound = append(bound, i.Local, i.Spec)
			}
		}
		return bound
	}
	sameDecl := func(a, b Decl) bool { return a.Name == b.Name && a.Owner == b.Owner && a.Kind == b.Kind }
	return f.Package == g.Package && f.Standalone == g.Standalone && slices.Equal(f.Aliases, g.Aliases) &&
		slices.Equal(binding(f.Imports), binding(g.Imports)) && slices.EqualFunc(f.Decls, g.Decls, sameDecl)
}

// SameNeeds reports whether f and g import and use the same things, wherever they stand.
func (f *Facts) SameNeeds(g *Facts) bool {
	return slices.EqualFunc(f.Imports, g.Imports, func(a, b Import) bool {
		return a.Spec == b.Spec && a.Local == b.Local && a.Kind == b.Kind && a.Form == b.Form
	}) && slices.EqualFunc(f.Uses, g.Uses, func(a, b Use) bool {
		return a.Name == b.Name && a.As == b.As && a.Import == b.Import
	})
}

// Read parses source and returns its facts.
func Read(language Language, extension, source string) (*Facts, error) {
	tree, err := language.Parse(extension, source)
	if err != nil {
		return nil, err
	}
	facts := language.Facts(tree)
	slices.Sort(facts.Members)
	facts.Members = slices.Compact(facts.Members)
	facts.Annotations = annotations(language, tree, facts.Decls)
	facts.Verifies = append(facts.Verifies, verifications(language, tree)...)
	facts.Lines = int32(strings.Count(tree.Source, "\n"))
	facts.Errors = int32(tree.Errors)
	facts.Words = names.Words(source)
	facts.Contracts = contracts(source)
	facts.Identifiers = identifiers(tree, facts.Identifiers)
	return facts, nil
}

// InFolder reports whether a folder on the way to path has one of the names.
func InFolder(path string, names ...string) bool {
	for {
		folder, rest, ok := strings.Cut(path, "/")
		if !ok {
			return false
		}
		if slices.Contains(names, folder) {
			return true
		}
		path = rest
	}
}

// IsFixture reports whether path lies in a folder of test data. Such files are
// often broken on purpose.
func IsFixture(path string) bool {
	return InFolder(path, "testdata", "test-data", "test_data", "fixtures", "fixture", "__fixtures__", "test-fixtures", "__snapshots__")
}
