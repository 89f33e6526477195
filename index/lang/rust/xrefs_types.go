package rust

// This file reads paths, types and patterns for the graph of declarations.

import (
	"cmp"
	"slices"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/lang/xref"
)

func (r *xrefReader) path(n syntax.Node, space xref.Space) xref.Term {
	return r.pathAfter(xref.Unknown, n, space, false)
}

// pathAfter reads a path that follows a prefix, if there is one. isOuter is set if more follows it.
func (r *xrefReader) pathAfter(prefix xref.Term, n syntax.Node, space xref.Space, isOuter bool) xref.Term {
	switch n.Kind() {
	case "":
		return prefix
	case "scoped_identifier", "scoped_type_identifier":
		if n.Field("path").Exists() {
			prefix = cmp.Or(r.pathAfter(prefix, n.Field("path"), xref.Types, true), r.Foreign(""))
		}
		return r.pathAfter(prefix, n.Field("name"), space, isOuter)
	case "generic_type", "generic_type_with_turbofish":
		generic := r.pathAfter(prefix, n.Field("type"), space, isOuter)
		return r.Apply(generic, r.typeArguments(n)...)
	case "bracketed_type":
		return r.Static(r.typed(n.First()))
	}
	switch {
	case prefix == xref.Unknown:
		return r.head(n, space, isOuter)
	case n.Kind() == "self":
		return prefix
	case n.Kind() == "super":
		return r.parentOf(prefix)
	}
	return r.Use(n, r.MemberIn(prefix, nameOf(n), space))
}

// head reads the first name of a path.
func (r *xrefReader) head(n syntax.Node, space xref.Space, isOuter bool) xref.Term {
	name := nameOf(n)
	child, isChild := r.module.children[name]
	switch {
	case name == "crate" || name == "$crate":
		return r.Import(crateRoot)
	case name == "self":
		return r.Declared(r.module.id)
	case name == "super":
		return r.parentOf(r.Declared(r.module.id))
	case name == "Self":
		return r.Static(r.self)
	case isOuter && isChild:
		return child
	case isOuter && !lang.IsCapitalised(name):
		return r.Else(r.Name(name, xref.Types), r.Import(otherCrate))
	}
	if value, isLocal := r.Local(name); isLocal && space == xref.Values {
		return value
	}
	return r.Use(n, r.Name(name, space))
}

// parentOf is the module around one that `self` and `super` have led to.
func (r *xrefReader) parentOf(module xref.Term) xref.Term {
	for m := r.module; m != nil; m = m.parent {
		if module == r.Declared(m.id) && m.parent != nil {
			return r.Declared(m.parent.id)
		}
	}
	if e := r.File().Terms[module]; e.Op == xref.OpImport {
		return r.Import(e.Name + "." + parentModule)
	}
	return r.Import(parentModule)
}

// typeArguments takes `Item = T` for an argument too, which is how the library's traits have it.
func (r *xrefReader) typeArguments(n syntax.Node) (arguments []xref.Term) {
	for argument := range n.Field("type_arguments").Named() {
		if argument.Kind() != "lifetime" {
			arguments = append(arguments, r.typed(argument))
		}
	}
	return arguments
}

func (r *xrefReader) allTyped(types []syntax.Node) (values []xref.Term) {
	for _, n := range types {
		values = append(values, r.typed(n))
	}
	return values
}

func (r *xrefReader) bounds(list syntax.Node) []xref.Term {
	return slices.DeleteFunc(r.allTyped(slices.Collect(list.Named())), func(bound xref.Term) bool { return bound == xref.Unknown })
}

// anyOf is a value that has the members of all of some bounds.
func (r *xrefReader) anyOf(bounds []xref.Term) xref.Term {
	if len(bounds) == 0 {
		return xref.Unknown
	}
	return r.Union(bounds...)
}

// typed reads a type, and gives a value of it.
func (r *xrefReader) typed(n syntax.Node) xref.Term {
	switch n.Kind() {
	case "", "lifetime", "removed_trait_bound":
		return xref.Unknown
	case "primitive_type", "unit_type":
		return r.Foreign(n.Text())
	case "never_type":
		return r.Nothing()
	case "reference_type", "pointer_type", "type_binding", "higher_ranked_trait_bound":
		return r.typed(n.Field("type"))
	case "abstract_type", "dynamic_type":
		return r.typed(n.Field("trait"))
	case "qualified_type":
		r.typed(n.Field("type"))
		return r.typed(n.Field("alias"))
	case "bounded_type":
		return r.anyOf(r.bounds(n))
	case "array_type":
		r.value(n.Field("length"), xref.Unknown)
		return r.Generic("Vec", r.typed(n.Field("element")))
	case "tuple_type":
		items := r.allTyped(slices.Collect(n.Named()))
		if len(items) == 1 { // mere parentheses
			return items[0]
		}
		return r.Tuple(items...)
	case "function_type":
		var params []xref.Term
		for param := range n.Field("parameters").Named() {
			params = append(params, r.typed(cmp.Or(param.Field("pattern").Parent().Field("type"), param)))
		}
		return r.Func(r.typed(n.Field("return_type")), params...)
	case "generic_type":
		generic, arguments := r.path(n.Field("type"), xref.Types), r.typeArguments(n)
		value := r.Instance(r.Apply(generic, arguments...))
		if typeName(n) == "Result" { // many crates have an alias of it
			return r.Else(value, r.Generic("Result", arguments...))
		}
		return value
	case "type_identifier", "scoped_type_identifier":
		if n.Text() == "_" {
			return xref.Unknown
		}
		return r.Instance(r.path(n, xref.Types))
	}
	return r.value(n, xref.Unknown)
}

// pattern binds the names of a pattern to the parts of a value.
func (r *xrefReader) pattern(n syntax.Node, value xref.Term) {
	switch n.Kind() {
	case "identifier":
		if lang.IsCapitalised(n.Text()) {
			r.path(n, xref.Values)
		} else {
			r.Bind(nameOf(n), value)
		}
	case "scoped_identifier":
		r.path(n, xref.Values)
	case "tuple_pattern":
		r.patternItems(n, value)
	case "tuple_struct_pattern":
		r.patternItems(n, r.Unpack(r.path(n.Field("type"), xref.Values), value))
	case "struct_pattern":
		r.structPattern(n, value)
	case "slice_pattern":
		for part := range n.Named() {
			r.pattern(part, r.Member(value, xref.Element))
		}
	case "macro_invocation":
		r.value(n, xref.Unknown)
	default:
		for part := range n.Named() {
			if part.Role() == "condition" {
				r.value(part, xref.Unknown)
			} else {
				r.pattern(part, value)
			}
		}
	}
}

// patternItems counts `_` too, which is no named node. Past `..` positions are unknown.
func (r *xrefReader) patternItems(n syntax.Node, items xref.Term) {
	position := 0
	for part := range n.Children() {
		switch {
		case part.Kind() == ",":
			position++
		case part.Kind() == "remaining_field_pattern":
			items = xref.Unknown
		case part.IsNamed() && part.Role() != "type":
			r.pattern(part, r.Item(items, position))
		}
	}
}

func (r *xrefReader) structPattern(n syntax.Node, value xref.Term) {
	written := r.Instance(r.path(n.Field("type"), xref.Types))
	for field := range n.Named() {
		if name := field.Field("name"); field.Kind() == "field_pattern" {
			// The value has the type arguments. The written type has the fields of a variant.
			part := r.Else(r.Use(name, r.MemberIn(written, nameOf(name), xref.Variables)), r.MemberIn(value, nameOf(name), xref.Variables))
			r.pattern(field.Field("pattern"), part)
			if !field.Field("pattern").Exists() {
				r.Bind(nameOf(name), part)
			}
		}
	}
}
