// Package xref is what every language tells the graph of declarations: a file's declarations,
// the names that it uses, and for each name a term that says how to find what it means.
//
// A File depends on its own bytes alone, so it is cached like facts. It resolves nothing but local
// variables, which it replaces by the terms of their values: after `t := till.Open()`, the use
// in `t.Close` is Member(Call(Member(Name till, Open)), Close).
package xref

import "github.com/archls/archls/index/text"

// File is the cross-references of one source file. It is immutable once read.
type File struct {
	// Decls[Top] is the file itself. A declaration comes after its parent.
	Decls []Decl
	// Terms[Unknown] says nothing. A term comes after its operands.
	Terms    []Expression
	Uses     []Use
	Bindings []Binding
}

// ID indexes File.Decls.
type ID int32

// Top is the file, as the parent of its top-level declarations.
const Top ID = 0

// Decl is a declaration at any depth, but for a local variable.
type Decl struct {
	_ struct{} `cbor:",toarray"`
	// Name is empty for an anonymous type or function.
	Name     string
	NameSpan text.Span
	Kind     Kind
	Parent   ID
	Sight    Sight
	// Type is a value: that of a variable or field, a function's result, what an alias stands for, a type
	// parameter's bound, what an extension extends, or what a class passes unknown members on to.
	Type Term
	// Params holds a value for each parameter but the receiver. The first Required must be given.
	Params   []Term
	Required int32
	// Variadic is set if the last parameter stands for any number of arguments.
	Variadic bool
	// TypeParams are in the order in which type arguments are given.
	TypeParams []Term
	// Supers holds a value of each type that this one extends, implements or embeds.
	Supers []Term
	// Receiver is a value of the type that a function or a property extends from outside, as in Kotlin.
	Receiver Term
	// Prototype is set if the definition is elsewhere. Internal is set if no other file's prototype can mean it.
	Prototype, Internal bool
	// InTest is as for a Use.
	InTest bool
}

// Kind is the sort of thing declared.
type Kind uint8

// The kinds of declaration. An Extension adds members or supertypes to a type that is declared
// elsewhere, as Rust's impl and the receiver of a Go method do.
const (
	Namespace Kind = iota
	Class
	Interface
	Alias
	TypeParameter
	Extension
	Function
	Constructor
	Variable
)

// Sight says from where a name at the top of a module can be seen.
type Sight uint8

// An import is seen from Inside only, unless the language passes it on. A renaming export is seen from Outside only.
const (
	Everywhere Sight = iota
	Inside
	Outside
)

// Binding gives a name to something declared elsewhere: an import or an export.
type Binding struct {
	_ struct{} `cbor:",toarray"`
	// Name is Glob for every name of the module that Term is.
	Name  string
	Scope ID
	Sight Sight
	Term  Term
}

// Glob is the name of a binding such as `export * from` or `use a::*`.
const Glob = "*"

// Use is a name as it is written at one place.
type Use struct {
	_    struct{} `cbor:",toarray"`
	Span text.Span
	// Term is a Name or a Member, or a Call of one where the arguments choose among overloads.
	Term Term
	// Called is set if the name is called. Exact is set if it means nothing without its receiver, as the key of a literal.
	Called, Exact bool
	// InTest is set in the tests that a file of the product holds.
	InTest bool
}

// Term indexes File.Terms. Types and values are both terms.
type Term int32

// Unknown is the term of what the source does not tell.
const Unknown Term = 0

// Expression is the content of a term.
type Expression struct {
	_     struct{} `cbor:",toarray"`
	Op    Op
	Space Space
	Name  string
	// Number is a scope, a declaration or a position, as Op says.
	Number   int32
	Operands []Term
}

// Op says how a term is evaluated. Each is described at the Builder's method that makes it.
type Op uint8

// The operations.
const (
	OpUnknown Op = iota
	OpNothing
	OpForeign
	OpName
	OpHeaderName
	OpDeclared
	OpImport
	OpMember
	OpKey
	OpFirst
	OpExtending
	OpQualified
	OpOmit
	OpCall
	OpExpected
	OpApply
	OpInstance
	OpStatic
	OpSelf
	OpSuper
	OpFunc
	OpParameter
	OpTuple
	OpItem
	OpUnpack
	OpUnion
	OpElse
)

// Space tells apart declarations that share a name.
type Space uint8

// The spaces. A class is both a type and a value.
const (
	AnySpace Space = iota
	Types
	Values
	Functions
	Variables
)

// Holds reports whether a name in the space can mean a kind of declaration.
func (s Space) Holds(kind Kind) bool {
	switch s {
	case Types:
		return kind <= TypeParameter
	case Values:
		return kind != Interface && kind != Alias && kind != TypeParameter
	case Functions:
		return kind == Function
	case Variables:
		return kind != Function && kind != Constructor
	}
	return true
}

// Members that stand for syntax. A language's library declares them, and its reader asks for them.
const (
	// Callable is what a value that is no function does when it is called.
	Callable = "__call__"
	// Element is what a loop over a collection gives. Indexed is what it holds under a Key.
	Key     = "__key"
	Element = "__element"
	Indexed = "__indexed"
	// Awaited is the result of a promise or future.
	Awaited = "__awaited"
	// Unwrapped is what an option or a result holds if all went well.
	Unwrapped = "__unwrapped"
)

// NameOf returns the name that a use's or a binding's term ends in.
func (f *File) NameOf(t Term) string {
	e := &f.Terms[t]
	if e.Op == OpCall || e.Op == OpApply {
		return f.NameOf(e.Operands[0])
	}
	return e.Name
}
