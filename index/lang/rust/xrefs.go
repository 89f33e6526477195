package rust

// This file reads items for the graph of declarations. References and pointers are transparent, and a future is its result.

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/lang/xref"
)

type xrefReader struct {
	*xref.Builder
	module *moduleScope
	// self is a value of the type that Self means. result is what the function or closure should return.
	self, result xref.Term
}

// moduleScope is a file or an inline module.
type moduleScope struct {
	parent *moduleScope
	id     xref.ID
	// name is dotted, within the file.
	name     string
	children map[string]xref.Term
}

// Xrefs implements xref.Language.
func (Language) Xrefs(_ string, tree *syntax.Tree) *xref.File {
	r := &xrefReader{Builder: xref.NewBuilder()}
	r.moduleBody(tree.Root(), "")
	return r.File()
}

// moduleBody first notes the child modules, so that a path finds one though a function of its name is imported from it.
func (r *xrefReader) moduleBody(body syntax.Node, name string) {
	m := &moduleScope{parent: r.module, id: r.Scope(), name: name, children: map[string]xref.Term{}}
	for n := range body.Named() {
		if child := nameOf(n.Field("name")); n.Kind() == "mod_item" && !n.Field("body").Exists() {
			m.children[child] = r.Import(dotted(name, child))
			r.Link(child, m.children[child], xref.Everywhere)
		}
	}
	r.module = m
	r.items(body)
	r.module = m.parent
}

func (r *xrefReader) items(list syntax.Node) {
	for it := range items(list) {
		read := func() {
			for _, attribute := range it.attributes {
				r.tokens(attribute.Field("arguments"))
			}
			r.value(it.Node, xref.Unknown)
		}
		if it.test {
			r.Tests(read)
		} else {
			read()
		}
	}
}

func (r *xrefReader) declare(kind xref.Kind, name syntax.Node) xref.ID {
	id := r.Declare(kind, name)
	r.Rename(id, nameOf(name))
	return id
}

// item reads n if it is one.
func (r *xrefReader) item(n syntax.Node) bool {
	name, body := n.Field("name"), n.Field("body")
	switch n.Kind() {
	case "mod_item":
		if body.Exists() {
			r.Within(r.declare(xref.Namespace, name), func() { r.moduleBody(body, dotted(r.module.name, nameOf(name))) })
		}
	case "use_declaration":
		r.useTree(n.Field("argument"), xref.Unknown)
	case "extern_crate_declaration":
		if alias := n.Field("alias"); alias.Exists() {
			r.Link(nameOf(alias), r.head(name, xref.Types, true), xref.Everywhere)
		}
	case "function_item", "function_signature_item":
		r.function(n)
	case "struct_item", "union_item", "enum_item":
		r.withSelf(r.declare(xref.Class, name), n, func() { r.fields(body) })
	case "trait_item":
		r.withSelf(r.declare(xref.Interface, name), n, func() {
			r.self = r.Self(r.Scope())
			for _, super := range r.bounds(n.Field("bounds")) {
				r.AddSuper(super)
			}
			r.items(body)
		})
	case "impl_item":
		r.impl(n)
	case "type_item", "associated_type":
		id := r.declare(xref.Alias, name)
		r.Within(id, func() {
			r.generics(n)
			r.SetType(id, cmp.Or(r.typed(n.Field("type")), r.anyOf(r.bounds(n.Field("bounds")))))
		})
	case "const_item", "static_item":
		declared := r.typed(n.Field("type"))
		r.SetType(r.declare(xref.Variable, name), declared)
		r.value(n.Field("value"), declared)
	case "macro_definition":
		r.declare(xref.Function, name)
		for rule := range n.Named() {
			r.tokens(rule.Field("right"))
		}
	case "attribute_item":
		r.tokens(n.First().Field("arguments"))
	case "inner_attribute_item", "label", "lifetime":
	default:
		return false
	}
	return true
}

func (r *xrefReader) withSelf(id xref.ID, n syntax.Node, walk func()) {
	outer := r.self
	r.Within(id, func() {
		r.generics(n)
		var arguments []xref.Term
		for _, param := range r.Decl(id).TypeParams {
			arguments = append(arguments, r.Instance(param))
		}
		r.self = r.Instance(r.Apply(r.Declared(id), arguments...))
		walk()
	})
	r.self = outer
}

func (r *xrefReader) impl(n syntax.Node) {
	id := r.Declare(xref.Extension, n.Field("type"))
	r.withSelf(id, n, func() {
		r.self = r.typed(n.Field("type"))
		r.SetType(id, r.self)
		if trait := n.Field("trait"); trait.Exists() {
			r.AddSuper(r.typed(trait))
		}
		r.items(n.Field("body"))
	})
}

// fields reads the body of a struct, an enum or a variant.
func (r *xrefReader) fields(body syntax.Node) {
	if body.Kind() == "ordered_field_declaration_list" {
		values := r.allTyped(slices.Collect(body.Fields("type")))
		for i, value := range values {
			r.Imply(strconv.Itoa(i), value)
		}
		r.takes(r.Declare(xref.Constructor, syntax.Node{}), values)
		return
	}
	for n := range body.Named() {
		name, inner := n.Field("name"), n.Field("body")
		switch {
		case n.Kind() == "field_declaration":
			value := r.typed(n.Field("type"))
			r.SetType(r.declare(xref.Variable, name), value)
		case n.Kind() != "enum_variant":
			r.item(n)
		case inner.Kind() == "ordered_field_declaration_list":
			id := r.declare(xref.Function, name)
			r.SetType(id, r.self)
			r.takes(id, r.allTyped(slices.Collect(inner.Fields("type"))))
		case inner.Exists():
			id := r.declare(xref.Class, name)
			r.SetType(id, r.self)
			r.Within(id, func() { r.fields(inner) })
		default:
			r.SetType(r.declare(xref.Variable, name), r.self)
			r.value(n.Field("value"), xref.Unknown)
		}
	}
}

func (r *xrefReader) takes(id xref.ID, params []xref.Term) {
	r.Within(id, func() {
		for _, param := range params {
			r.AddParam(param, true)
		}
	})
}

func (r *xrefReader) function(n syntax.Node) {
	id := r.declare(xref.Function, n.Field("name"))
	r.Within(id, func() {
		r.generics(n)
		for param := range n.Field("parameters").Named() {
			if param.Kind() == "parameter" && param.Field("pattern").Kind() != "self" {
				value := r.typed(param.Field("type"))
				r.AddParam(value, true)
				r.pattern(param.Field("pattern"), value)
			}
		}
		outer := r.result
		r.result = r.typed(n.Field("return_type"))
		r.SetType(id, r.result)
		r.value(n.Field("body"), r.result)
		r.result = outer
	})
}

// generics declares the type parameters of an item, each with its bounds there and in the `where` clause.
func (r *xrefReader) generics(n syntax.Node) {
	var declared []xref.ID
	bounds := map[string][]xref.Term{}
	for param := range n.Field("type_parameters").Named() {
		if param.Kind() == "optional_type_parameter" {
			r.typed(param.Field("default_type"))
			param = param.Field("name")
		}
		if name := cmp.Or(param.Field("left"), param); name.Kind() == "type_identifier" {
			declared = append(declared, r.AddTypeParam(name))
			bounds[name.Text()] = r.bounds(param.Field("bounds"))
		}
	}
	for predicate := range n.Child("where_clause").Named() {
		left := predicate.Field("left")
		r.typed(left)
		bounds[left.Text()] = append(bounds[left.Text()], r.bounds(predicate.Field("bounds"))...)
	}
	for _, id := range declared {
		r.SetType(id, r.anyOf(bounds[r.Decl(id).Name]))
	}
}

// useTree binds each leaf of a use declaration. prefix is the path before it, if there is one.
func (r *xrefReader) useTree(n syntax.Node, prefix xref.Term) {
	switch n.Kind() {
	case "scoped_use_list":
		r.useTree(n.Field("list"), r.pathAfter(prefix, n.Field("path"), xref.Types, true))
	case "use_list":
		for leaf := range n.Named() {
			r.useTree(leaf, prefix)
		}
	case "use_as_clause":
		r.Link(nameOf(n.Field("alias")), r.pathAfter(prefix, n.Field("path"), xref.AnySpace, false), xref.Everywhere)
	case "use_wildcard":
		r.Link(xref.Glob, r.pathAfter(prefix, n.First(), xref.Types, true), xref.Everywhere)
	case "self":
		outer := n.Parent().Parent().Field("path")
		r.Link(nameOf(cmp.Or(outer.Field("name"), outer)), prefix, xref.Everywhere)
	case "identifier", "scoped_identifier":
		term := r.pathAfter(prefix, n, xref.AnySpace, false)
		if prefix != xref.Unknown || n.Kind() != "identifier" { // `use a_macro;` names what is in scope already
			r.Link(nameOf(cmp.Or(n.Field("name"), n)), term, xref.Everywhere)
		} else if n.Parent().Child("visibility_modifier").Text() == "pub" { // a crate that is passed on
			r.Link(nameOf(n), r.Import(crateNamed+nameOf(n)), xref.Outside)
		}
	}
}
