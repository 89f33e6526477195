package symbolgraph

import (
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/xref"
	"github.com/archls/archls/index/text"
)

// unit is a file, with its tables and what has been evaluated of it.
type unit struct {
	// path is empty and facts nil for a module of the library.
	path    string
	facts   *lang.Facts
	file    *xref.File
	dialect *dialect

	decls    []declaration
	children map[scoped][]*declaration
	bindings map[scoped][]*xref.Binding
	// extensions lists the file's own.
	extensions []*declaration
	symbols    map[string][]*declaration
	usesByName map[string][]*xref.Use

	meanings []*meaning
	found    map[lookup]meaning
	guesses  map[string][]*declaration
}

// scoped is a name within a declaration.
type scoped struct {
	scope xref.ID
	name  string
}

// declaration is a declaration of a unit. There is one of each, so pointers can be compared.
type declaration struct {
	*xref.Decl
	unit *unit
	id   xref.ID
	// symbol is empty for a declaration that is local or anonymous.
	symbol   string
	children []*declaration

	// These are filled in when they are first needed.
	lineage  *lineage
	subtypes *[]*declaration
	added    map[string][]*declaration
}

func newUnit(path string, file *xref.File, facts *lang.Facts, d *dialect) *unit {
	u := &unit{
		path: path, facts: facts, file: file, dialect: d,
		decls: make([]declaration, len(file.Decls)), children: make(map[scoped][]*declaration, len(file.Decls)),
		bindings: map[scoped][]*xref.Binding{}, meanings: make([]*meaning, len(file.Terms)), found: map[lookup]meaning{},
	}
	for i := range file.Decls {
		decl := &u.decls[i]
		*decl = declaration{Decl: &file.Decls[i], unit: u, id: xref.ID(i)}
		if decl.id == xref.Top {
			continue
		}
		parent := decl.parent()
		parent.children = append(parent.children, decl)
		if decl.Kind == xref.Extension {
			u.extensions = append(u.extensions, decl)
		} else if decl.Name != "" {
			key := scoped{decl.Parent, decl.Name}
			u.children[key] = append(u.children[key], decl)
		}
	}
	for i := range file.Bindings {
		binding := &file.Bindings[i]
		key := scoped{binding.Scope, binding.Name}
		u.bindings[key] = append(u.bindings[key], binding)
	}
	if facts != nil {
		u.nameSymbols()
	}
	return u
}

// nameSymbols ties each declaration to that of the facts whose name stands at the same place.
// Its namesakes, such as overloads that the facts list once, are the same symbol.
func (u *unit) nameSymbols() {
	at := make(map[text.Span]*lang.Decl, len(u.facts.Decls))
	for i := range u.facts.Decls {
		at[u.facts.Decls[i].NameSpan] = &u.facts.Decls[i]
	}
	for i := range u.decls {
		if fact := at[u.decls[i].NameSpan]; fact != nil && u.decls[i].Kind != xref.Extension && u.decls[i].NameSpan != (text.Span{}) {
			u.decls[i].symbol = fact.Symbol()
		}
	}
	u.symbols = map[string][]*declaration{}
	for i := range u.decls {
		decl := &u.decls[i]
		for _, namesake := range u.children[scoped{decl.Parent, decl.Name}] {
			if decl.symbol == "" {
				decl.symbol = namesake.symbol
			}
		}
		if decl.symbol != "" {
			u.symbols[decl.symbol] = append(u.symbols[decl.symbol], decl)
		}
	}
}

func (u *unit) isLibrary() bool { return u.facts == nil }

func (u *unit) isForTests() bool {
	finder, ok := u.dialect.binder.(xref.TestFinder)
	return ok && finder.IsForTests(u.path)
}

func (u *unit) top() *declaration { return &u.decls[xref.Top] }

// usesNamed lists the uses that are written with a name.
func (u *unit) usesNamed(name string) []*xref.Use {
	if u.usesByName == nil {
		u.usesByName = map[string][]*xref.Use{}
		for i := range u.file.Uses {
			written := u.file.NameOf(u.file.Uses[i].Term)
			u.usesByName[written] = append(u.usesByName[written], &u.file.Uses[i])
		}
	}
	return u.usesByName[name]
}

// symbolAround returns the innermost symbol that holds a place.
func (u *unit) symbolAround(span text.Span) Symbol {
	var innermost *lang.Decl
	for i := range u.facts.Decls {
		decl := &u.facts.Decls[i]
		holds := decl.Span.Start <= span.Start && span.End <= decl.Span.End
		if holds && (innermost == nil || decl.Span.End-decl.Span.Start < innermost.Span.End-innermost.Span.Start) {
			innermost = decl
		}
	}
	if innermost == nil {
		return Symbol{Path: u.path}
	}
	return Symbol{u.path, innermost.Symbol()}
}

func (d *declaration) parent() *declaration { return &d.unit.decls[d.Parent] }

// named lists the children of a name.
func (d *declaration) named(name string) []*declaration { return d.unit.children[scoped{d.id, name}] }

func (d *declaration) isType() bool { return d.Kind == xref.Class || d.Kind == xref.Interface }

func (d *declaration) isCallable() bool { return d.Kind == xref.Function || d.Kind == xref.Constructor }

// isMember reports whether the declaration belongs to a type.
func (d *declaration) isMember() bool {
	return d.Kind != xref.TypeParameter && (d.parent().isType() || d.parent().Kind == xref.Extension)
}

func (d *declaration) asSymbol() Symbol { return Symbol{d.unit.path, d.symbol} }
