// Package lang is what archls asks of a programming language. Facts and outlines
// depend on a file's bytes alone, which is why they can be cached by content
// hash. Only a Resolver knows paths and other files.
package lang

import "github.com/archls/archls/index/lang/syntax"

// Language reads one programming language. Implementations hold no state.
type Language interface {
	// Extensions lists the file name endings of the language, with the dot.
	Extensions() []string
	// Fences maps the info strings of Markdown fences to one of the extensions.
	Fences() map[string]string
	// Traits describes the files with one of the extensions.
	Traits(extension string) Traits
	// Parse picks the grammar by extension.
	Parse(extension, source string) (*syntax.Tree, error)
	// Facts reads imports, declarations and uses from whatever parsed.
	Facts(tree *syntax.Tree) *Facts
	// Outline fingerprints every declaration of Facts that is not a Field.
	Outline(tree *syntax.Tree) *Outline
	// ScopeName names the class, function or titled block that n is, if it is one, as a
	// TestLink spells it. child is the one on the way to the comment that asks.
	ScopeName(n, child syntax.Node) string
	// Snippet reads the declarations that a doc restates. Docs leave out bodies,
	// enclosing classes and closing punctuation, and write "..." for the rest.
	// Spans are offsets into source. Only Decl, Head and the parts need be set.
	Snippet(extension, source string) []Signature
	// IsTest reports whether a file of this language is a test or exists for tests.
	IsTest(path string) bool
	// NewResolver prepares to resolve imports. The resolver is kept until a path
	// comes or goes, or a file that it has Read changes.
	NewResolver(workspace Workspace) Resolver
}

// RemarkFinder is a Language whose files have remarks at their top level besides the comments that the root holds.
type RemarkFinder interface {
	// Remarks returns those. Of one that is no comment, only the lines that start with "#" count.
	Remarks(root syntax.Node) []syntax.Node
}

// Workspace is what a Resolver may see. Paths are relative to the root, with
// slashes; the root is ".".
type Workspace interface {
	// Paths lists every file, sorted.
	Paths() []string
	// Files lists the files directly in a folder, sorted.
	Files(folder string) []string
	IsFile(path string) bool
	IsFolder(path string) bool
	// Ignored reports whether .gitignore or the model keeps a path out of the
	// workspace. An import of such a path, say of generated code, is not at fault.
	Ignored(path string) bool
	// Read returns the text of a file such as go.mod.
	Read(path string) (string, bool)
}

// Resolver knows a workspace's modules and settings.
type Resolver interface {
	// Linker binds the resolver to one state of the sources. facts returns nil
	// for a file that is not source or did not parse. The call must be cheap.
	Linker(facts func(path string) *Facts) Linker
}

// AutoImporter is a Resolver that knows of frameworks which import files with no statement.
type AutoImporter interface {
	// ImportsUnseen names the framework that does so with a file, or is empty.
	ImportsUnseen(file string) string
}

// Linker finds what a file depends on. It is called from several goroutines.
type Linker func(path string) Links

// Links is what one file depends on.
type Links struct {
	Links []Link
	// Unresolved indexes the imports that point into the workspace and find nothing.
	Unresolved []int32
	// Scope and Reads are for languages whose links depend on what other files
	// declare. When the declarations of a file change, every file that Reads its
	// Scope is linked again.
	Scope string
	Reads []string
	// Release, if set, hands the memory of Links back to the linker. Calling it is optional.
	Release func()
}

// Link is one reason why a file depends on another.
type Link struct {
	To   string
	Kind EdgeKind
	// Import and Use index the facts that gave rise to the link; either may be None.
	Import, Use int32
	// Name is what the file takes from To, by the name To exports it under, perhaps
	// followed by members: "Client.open". It is empty if no name tells, and All
	// if every name is taken.
	Name string
	// As is the name under which the file exports it to its own importers, if it
	// does. With Name All it is All too, or else the name of a namespace.
	As string
}

// None is the absent index.
const None = -1

// All stands for every name of a module.
const All = "*"

// EdgeKind tells when an import matters. Between two files the lowest kind wins.
type EdgeKind uint8

// The kinds of import.
const (
	Value EdgeKind = iota
	Dynamic
	TypeOnly
)

func (k EdgeKind) String() string { return [...]string{"value", "dynamic", "type"}[k] }
