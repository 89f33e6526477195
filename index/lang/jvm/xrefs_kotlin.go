package jvm

// This file reads Kotlin's declarations and types for the graph of declarations. A companion's members are its class's own.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/lang/xref"
)

type kotlinReader struct {
	*xref.Builder
	// receivers holds those of the extension and the lambdas that the walk is in, innermost last. One may be unknown.
	receivers []xref.Term
	// inCode is set where a property is a local variable.
	inCode bool
}

func (r *kotlinReader) members(body syntax.Node) {
	outer := r.inCode
	r.inCode = false
	for n := range body.Named() {
		switch n.Kind() {
		case "package_header":
		case "import_list", "ERROR":
			r.members(n)
		case "import_header":
			r.importHeader(n)
		case "companion_object":
			r.members(n.Child("class_body"))
			for super := range n.Named() {
				r.typed(super.Find("user_type"))
			}
		case "enum_entry":
			enum := r.Declared(r.Scope())
			r.SetType(r.declare(xref.Variable, n.Child("simple_identifier")), r.Instance(enum))
			r.code(func() { r.call(enum, n.Child("value_arguments"), syntax.Node{}) })
			r.anonymousObject(n, r.Instance(enum))
		case "secondary_constructor":
			r.function(n, r.Declare(xref.Constructor, syntax.Node{}))
		default:
			if !r.declaration(n) {
				r.code(func() { r.value(n, xref.Unknown) })
			}
		}
	}
	r.inCode = outer
}

func (r *kotlinReader) code(walk func()) {
	outer := r.inCode
	r.inCode = true
	r.Block(walk)
	r.inCode = outer
}

func (r *kotlinReader) importHeader(n syntax.Node) {
	names := nodes(slices.Collect(n.Child("identifier").Named()))
	name := nameOf(cmp.Or(n.Child("import_alias").First(), names.at(len(names)-1)))
	switch {
	case !n.Child("wildcard_import").Exists():
		r.Link(name, importPath(r.Builder, names), xref.Inside)
	case lang.IsCapitalised(name):
		r.Link(xref.Glob, importPath(r.Builder, names), xref.Inside)
	}
}

func (r *kotlinReader) declare(kind xref.Kind, name syntax.Node) xref.ID {
	id := r.Declare(kind, name)
	r.Rename(id, nameOf(name))
	return id
}

// declaration reads n if it is one.
func (r *kotlinReader) declaration(n syntax.Node) bool {
	switch n.Kind() {
	case "class_declaration", "object_declaration":
		r.class(n)
	case "function_declaration":
		r.function(n, r.declare(xref.Function, n.Child("simple_identifier")))
	case "property_declaration":
		r.property(n)
	case "type_alias":
		id := r.declare(xref.Alias, n.Child("type_identifier"))
		r.Within(id, func() {
			r.typeParameters(n)
			r.SetType(id, r.typeIn(n))
		})
	default:
		return false
	}
	return true
}

func (r *kotlinReader) class(n syntax.Node) {
	kind := xref.Class
	if n.Child("interface").Exists() {
		kind = xref.Interface
	}
	r.value(n.Child("modifiers"), xref.Unknown)
	receivers := r.receivers
	r.receivers = nil
	r.Within(r.declare(kind, n.Child("type_identifier")), func() {
		r.Header(func() { r.typeParameters(n) })
		if primary := n.Child("primary_constructor"); primary.Exists() {
			r.primaryConstructor(primary)
		}
		r.supertypes(n)
		r.members(cmp.Or(n.Child("class_body"), n.Child("enum_class_body")))
	})
	r.receivers = receivers
}

func (r *kotlinReader) primaryConstructor(list syntax.Node) {
	constructor := r.Declare(xref.Constructor, syntax.Node{})
	for param := range list.Named() {
		name, value := param.Child("simple_identifier"), r.typeIn(param)
		if param.Kind() != "class_parameter" {
			continue
		}
		r.Within(constructor, func() { r.AddParam(value, false) })
		r.value(param.Child("modifiers"), xref.Unknown)
		r.code(func() { r.value(initializer(param), value) })
		if param.Child("binding_pattern_kind").Exists() {
			r.addProperty(name, value)
		} else {
			r.Bind(nameOf(name), value)
		}
	}
}

func (r *kotlinReader) supertypes(n syntax.Node) {
	for super := range n.Named() {
		if super.Kind() != "delegation_specifier" {
			continue
		}
		r.Header(func() { r.AddSuper(r.typed(super.Find("user_type"))) })
		for rest := range super.First().Named() { // the arguments of a constructor, or a delegate
			if super.First().Kind() != "user_type" && rest.Kind() != "user_type" {
				r.code(func() { r.value(rest, xref.Unknown) })
			}
		}
	}
}

// anonymousObject reads an object expression, or the body of an enum's entry, whose supertype is given.
func (r *kotlinReader) anonymousObject(n syntax.Node, super xref.Term) xref.Term {
	if !n.Child("class_body").Exists() {
		return super
	}
	return r.Anonymous(xref.Class, n.Child("class_body").Child("{"), func() {
		if super != xref.Unknown {
			r.AddSuper(super)
		}
		r.supertypes(n)
		r.members(n.Child("class_body"))
	})
}

func (r *kotlinReader) typeParameters(n syntax.Node) {
	for param := range n.Child("type_parameters").Named() {
		id := r.AddTypeParam(param.Child("type_identifier"))
		r.SetType(id, r.typeIn(param))
	}
}

// withReceiver walks a declaration that may be an extension, whose receiver's type stands before its name.
func (r *kotlinReader) withReceiver(n, name syntax.Node, walk func()) {
	depth := len(r.receivers)
	for part := range n.Named() {
		if isKotlinType(part) && part.Span().Start < name.Span().Start {
			receiver := cmp.Or(r.typed(part), r.Foreign(""))
			r.Decl(r.Scope()).Receiver, r.receivers = receiver, append(r.receivers, receiver)
		}
	}
	r.code(walk)
	r.receivers = r.receivers[:depth]
}

func (r *kotlinReader) function(n syntax.Node, id xref.ID) {
	r.value(n.Child("modifiers"), xref.Unknown)
	r.Within(id, func() {
		r.typeParameters(n)
		params := n.Child("function_value_parameters")
		r.withReceiver(n, n.Child("simple_identifier"), func() {
			r.parameters(params, func(value xref.Term) { r.AddParam(value, false) })
			r.Decl(id).Variadic = strings.Contains(params.Text(), "vararg ")
			var declared, result xref.Term
			for part := range n.Named() {
				switch {
				case part.Span().Start < params.Span().End:
				case isKotlinType(part):
					declared = r.typed(part)
				default:
					result = r.value(part, declared)
				}
			}
			r.SetType(id, cmp.Or(declared, result))
		})
	})
}

func (r *kotlinReader) parameters(list syntax.Node, add func(xref.Term)) {
	var value xref.Term
	for part := range list.Named() {
		if part.Kind() != "parameter" { // its modifiers, or its default
			r.value(part, value)
			continue
		}
		value = r.typeIn(part)
		add(value)
		r.BindTyped(nameOf(part.Child("simple_identifier")), value)
	}
}

func (r *kotlinReader) property(n syntax.Node) {
	r.value(n.Child("modifiers"), xref.Unknown)
	variable := cmp.Or(n.Child("variable_declaration"), n.Child("multi_variable_declaration"))
	read := func() xref.Term {
		declared := r.typeIn(variable)
		given := r.value(initializer(n), declared)
		for part := range n.Named() {
			if among(part.Kind(), "property_delegate", "getter", "setter") {
				given = cmp.Or(given, r.value(part, declared))
			}
		}
		return cmp.Or(declared, given)
	}
	if r.inCode {
		r.bindVariable(variable, read())
		return
	}
	id := r.addProperty(variable.Child("simple_identifier"), xref.Unknown)
	r.Within(id, func() {
		r.typeParameters(n)
		r.withReceiver(n, variable, func() { r.SetType(id, read()) })
	})
}

// addProperty also declares the getter by which Java reads it.
func (r *kotlinReader) addProperty(name syntax.Node, value xref.Term) xref.ID {
	id := r.declare(xref.Variable, name)
	r.SetType(id, value)
	getter := r.Declare(xref.Function, name)
	r.Rename(getter, getterOf(nameOf(name), false))
	r.SetType(getter, r.Declared(id))
	return id
}

// bindVariable binds a name, or those of a destructuring.
func (r *kotlinReader) bindVariable(variable syntax.Node, value xref.Term) {
	if variable.Kind() != "multi_variable_declaration" {
		r.Bind(nameOf(variable.Child("simple_identifier")), value)
		return
	}
	for i, part := range slices.Collect(variable.Named()) {
		r.bindVariable(part, cmp.Or(r.typeIn(part), r.Item(r.Unpack(r.Static(value), value), i)))
	}
}

// initializer is the expression after the "=" of a declaration.
func initializer(n syntax.Node) syntax.Node {
	sign := n.Child("=")
	for part := range n.Named() {
		if sign.Exists() && part.Span().Start >= sign.Span().End {
			return part
		}
	}
	return syntax.Node{}
}

func isKotlinType(n syntax.Node) bool {
	return among(n.Kind(), "user_type", "nullable_type", "function_type", "parenthesized_type", "not_nullable_type")
}

// typeIn reads the last type among the children of a node.
func (r *kotlinReader) typeIn(n syntax.Node) (value xref.Term) {
	for part := range n.Named() {
		if isKotlinType(part) {
			value = r.typed(part)
		}
	}
	return value
}

// javaNames gives the names that the Builtins have for Kotlin's own types.
var javaNames = map[string]string{
	"Array": "__Array", "MutableList": "List", "MutableSet": "Set", "MutableMap": "Map", "MutableCollection": "Collection", "Sequence": "Iterable",
	"Int": "int", "Long": "long", "Boolean": "boolean", "Double": "double", "Char": "char",
}

func (r *kotlinReader) typed(n syntax.Node) xref.Term {
	switch n.Kind() {
	case "user_type":
		return r.Instance(r.typeName(n))
	case "function_type":
		var params []xref.Term
		for param := range n.Child("function_type_parameters").Named() {
			if isKotlinType(param) {
				params = append(params, r.typed(param))
			} else {
				params = append(params, r.typeIn(param))
			}
		}
		if receiver := n.Child("type_identifier"); receiver.Exists() {
			r.UseName(receiver, xref.Types)
		}
		return r.Func(r.typeIn(n), params...)
	}
	return r.typeIn(n)
}

func (r *kotlinReader) typeName(n syntax.Node) (term xref.Term) {
	for part := range n.Named() {
		switch {
		case part.Kind() == "type_arguments":
			term = r.Apply(term, r.typeArguments(part)...)
		case term != xref.Unknown:
			term = r.UseMember(term, part, xref.Types)
		case javaNames[part.Text()] != "":
			term = r.Builtin(javaNames[part.Text()])
		default:
			term = r.UseName(part, xref.Types)
		}
	}
	return term
}

func (r *kotlinReader) typeArguments(list syntax.Node) (arguments []xref.Term) {
	for projection := range list.Named() {
		arguments = append(arguments, r.typeIn(projection))
	}
	return arguments
}
