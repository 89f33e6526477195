package typescript

// This file reads classes, functions and types for the graph of declarations. A type that is computed from
// another, as Partial<T> and a conditional type are, is read as the types that go into it.

import (
	"strconv"

	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/lang/xref"
)

func (r *xrefReader) decorators(n syntax.Node) {
	for child := range n.Named() {
		if child.Kind() == "decorator" {
			r.value(child.First(), xref.Unknown)
		}
	}
}

func (r *xrefReader) typeParameters(n syntax.Node) {
	for parameter := range n.Field("type_parameters").Named() {
		id := r.AddTypeParam(parameter.Field("name"))
		r.SetType(id, r.Else(r.typed(parameter.Field("value")), r.typed(parameter.Field("constraint"))))
	}
}

func (r *xrefReader) classDeclaration(id xref.ID, n syntax.Node) {
	r.decorators(n)
	r.Within(id, func() {
		r.typeParameters(n)
		for clause := range n.Child("class_heritage").Named() {
			if clause.Kind() == "extends_clause" {
				r.AddSuper(r.Instance(r.Apply(r.value(clause.Field("value"), xref.Unknown), r.typeArguments(clause)...)))
				continue
			}
			for implemented := range clause.Named() {
				r.AddSuper(r.typed(implemented))
			}
		}
		r.members(n.Field("body"))
	})
}

func (r *xrefReader) interfaceDeclaration(n syntax.Node) {
	r.Within(r.declare(xref.Interface, n.Field("name")), func() {
		r.typeParameters(n)
		for super := range n.Child("extends_type_clause").Named() {
			r.AddSuper(r.typed(super))
		}
		r.members(n.Field("body"))
	})
}

func (r *xrefReader) enum(n syntax.Node) {
	id := r.declare(xref.Class, n.Field("name"))
	r.Within(id, func() {
		for member := range n.Field("body").Named() {
			r.SetType(r.declareMember(xref.Variable, keyOf(member)), r.Foreign(""))
			r.value(member.Field("value"), xref.Unknown)
		}
	})
}

func (r *xrefReader) declareMember(kind xref.Kind, key syntax.Node) xref.ID {
	if key.Kind() == "computed_property_name" {
		r.value(key, xref.Unknown)
	}
	id := r.Declare(kind, key)
	r.Rename(id, keyName(key))
	return id
}

// members reads the body of the class, interface or object type that the walk is in.
func (r *xrefReader) members(body syntax.Node) {
	outerThis, outerClass := r.this, r.class
	r.class = r.Scope()
	for n := range body.Named() {
		r.this = r.Self(r.class)
		if n.Child("static").Exists() {
			r.this = r.Static(r.this)
		}
		r.decorators(n)
		r.member(n)
	}
	r.this, r.class = outerThis, outerClass
}

func (r *xrefReader) member(n syntax.Node) {
	switch n.Kind() {
	case "method_definition", "method_signature", "abstract_method_signature":
		r.method(n, xref.Unknown)
	case "public_field_definition", "property_signature":
		id := r.declareMember(xref.Variable, n.Field("name"))
		declared := r.typed(n.Field("type"))
		r.SetType(id, r.Else(declared, r.value(n.Field("value"), declared)))
	case "call_signature", "construct_signature":
		id := r.Declare(xref.Function, syntax.Node{})
		r.Rename(id, xref.Callable)
		r.function(id, n, xref.Unknown)
	case "index_signature":
		r.typed(n.Field("index_type"))
		r.typed(n.Child("mapped_type_clause"))
		r.Imply(xref.Indexed, r.typed(n.Field("type")))
	default:
		r.statement(n)
	}
}

func (r *xrefReader) method(n syntax.Node, expected xref.Term) {
	kind := xref.Function
	if n.Field("name").Text() == "constructor" {
		kind = xref.Constructor
	}
	isGetter, isSetter := n.Child("get").Exists(), n.Child("set").Exists()
	if !isGetter && !isSetter {
		r.function(r.declareMember(kind, n.Field("name")), n, expected)
		return
	}
	id, accessor := r.declareMember(xref.Variable, n.Field("name")), r.lambda(n, xref.Unknown)
	if isGetter {
		r.SetType(id, r.Call(accessor))
	} else {
		r.SetType(id, r.Parameter(accessor, 0))
	}
}

// lambda reads a function that is a value or a type.
func (r *xrefReader) lambda(n syntax.Node, expected xref.Term) xref.Term {
	id := r.Declare(xref.Function, syntax.Node{})
	r.function(id, n, expected)
	d := r.Decl(id)
	if len(d.TypeParams) > 0 || d.Variadic {
		return r.Declared(id)
	}
	return r.Func(d.Type, d.Params...)
}

// function reads a function's signature and body. expected is the type that its place gives it.
func (r *xrefReader) function(id xref.ID, n syntax.Node, expected xref.Term) {
	outer := r.body
	r.body = &functionBody{}
	r.Within(id, func() {
		r.typeParameters(n)
		if lone := n.Field("parameter"); lone.Exists() {
			r.AddParam(r.Parameter(expected, 0), true)
			r.Bind(lone.Text(), r.Parameter(expected, 0))
		}
		for parameter := range n.Field("parameters").Named() {
			r.parameter(parameter, expected)
		}
		declared := r.Else(r.typed(n.Field("return_type")), r.typed(n.Field("type")))
		r.body.expected = r.Else(declared, r.Call(expected))
		if r.body.expected != xref.Unknown {
			r.body.expected = r.Union(r.Await(r.body.expected), r.body.expected)
		}
		switch body := n.Field("body"); {
		case body.Kind() == "statement_block":
			r.statements(body)
		case body.Exists():
			r.body.returned = append(r.body.returned, r.value(body, r.body.expected))
		}
		if declared == xref.Unknown && !n.Field("return_type").Exists() {
			declared = r.inferredResult(n)
		}
		r.SetType(id, declared)
	})
	r.body = outer
}

func (r *xrefReader) inferredResult(n syntax.Node) xref.Term {
	result := r.Union(r.body.returned...)
	switch {
	case len(r.body.yielded) > 0:
		return r.Generic("Iterable", r.Union(r.body.yielded...))
	case n.Child("async").Exists():
		return r.Generic("Promise", r.Await(result))
	}
	return result
}

func (r *xrefReader) parameter(n syntax.Node, function xref.Term) {
	r.decorators(n)
	pattern, value := n.Field("pattern"), r.typed(n.Field("type"))
	if pattern.Kind() == "this" {
		return
	}
	if !n.Field("type").Exists() && pattern.Kind() != "rest_pattern" {
		value = r.Parameter(function, len(r.Decl(r.Scope()).Params))
	}
	value = r.Else(value, r.value(n.Field("value"), value))
	if pattern.Kind() == "rest_pattern" {
		r.AddParam(r.Member(value, xref.Element), false)
		r.Decl(r.Scope()).Variadic = true
	} else {
		r.AddParam(value, n.Kind() == "required_parameter" && !n.Field("value").Exists())
	}
	if isField := n.Child("accessibility_modifier").Exists() || n.Child("readonly").Exists(); isField && r.class != xref.Top {
		r.SetType(r.DeclareIn(r.class, xref.Variable, pattern), value)
	}
	r.pattern(pattern, value, func(name syntax.Node, part xref.Term) { r.BindTyped(name.Text(), part) })
}

func (r *xrefReader) typeArguments(n syntax.Node) (arguments []xref.Term) {
	for argument := range n.Child("type_arguments").Named() {
		arguments = append(arguments, r.typed(argument))
	}
	return arguments
}

// qualified reads a dotted name in a type.
func (r *xrefReader) qualified(n syntax.Node, space xref.Space) xref.Term {
	if module, _, isImport := maskedImport(n); isImport && n.IsLeaf() {
		return r.Import(module)
	}
	if n.IsLeaf() {
		return r.UseName(n, space)
	}
	return r.UseMember(r.qualified(n.First(), xref.AnySpace), last(n), space)
}

// typed reads a type, and returns a value of it.
func (r *xrefReader) typed(n syntax.Node) xref.Term {
	switch n.Kind() {
	case "":
		return xref.Unknown
	case "type_identifier", "nested_type_identifier":
		return r.Instance(r.qualified(n, xref.Types))
	case "generic_type":
		return r.generic(n)
	case "predefined_type", "literal_type":
		return r.primitive(n.Text())
	case "this_type":
		return r.this
	case "array_type":
		return r.Generic("Array", r.typed(n.First()))
	case "tuple_type":
		return r.Tuple(r.types(n)...)
	case "required_parameter", "optional_parameter": // a named item of a tuple
		return r.typed(n.Field("type"))
	case "object_type":
		return r.Anonymous(xref.Interface, syntax.Node{}, func() { r.members(n) })
	case "function_type", "constructor_type":
		return r.lambda(n, xref.Unknown)
	case "type_query":
		return r.value(n.First(), xref.Unknown)
	case "lookup_type":
		return r.lookup(r.typed(n.First()), last(n))
	case "conditional_type":
		r.typed(n.Field("left"))
		r.typed(n.Field("right"))
		return r.Union(r.typed(n.Field("consequence")), r.typed(n.Field("alternative")))
	case "type_predicate":
		return r.Generic("__guard", r.typed(n.Field("type")))
	case "infer_type":
		r.AddTypeParam(n.First())
		return xref.Unknown
	case "mapped_type_clause":
		r.Declare(xref.TypeParameter, n.Field("name"))
		r.typed(n.Field("alias"))
		return r.typed(n.Field("type"))
	case "index_type_query", "template_literal_type":
		r.types(n)
		return r.Foreign("string")
	case "identifier", "this":
		return r.Nothing()
	}
	return r.Union(r.types(n)...)
}

func (r *xrefReader) types(parent syntax.Node) (types []xref.Term) {
	for child := range parent.Named() {
		types = append(types, r.typed(child))
	}
	return types
}

func (r *xrefReader) primitive(name string) xref.Term {
	switch name {
	case "any":
		return xref.Unknown
	case "null", "undefined", "void", "never":
		return r.Nothing()
	}
	return r.Foreign(name)
}

// generic reads a type with arguments. Those of the language's own that take a function or a promise apart are operations here.
func (r *xrefReader) generic(n syntax.Node) xref.Term {
	name, arguments := n.Field("name"), r.typeArguments(n)
	if len(arguments) == 1 {
		switch name.Text() {
		case "ReturnType", "InstanceType":
			return r.Call(arguments[0])
		case "Awaited":
			return r.Await(arguments[0])
		case "Parameters", "ConstructorParameters":
			return r.Unpack(arguments[0], xref.Unknown)
		}
	}
	if name.Text() == "Omit" && len(arguments) == 2 {
		var omitted []string
		for key := range last(n.Field("type_arguments")).Walk() {
			if key.Kind() == "string" {
				omitted = append(omitted, stringValue(key))
			}
		}
		return r.Omit(arguments[0], omitted...)
	}
	return r.Instance(r.Apply(r.qualified(name, xref.Types), arguments...))
}

// lookup reads the index of T[K].
func (r *xrefReader) lookup(of xref.Term, index syntax.Node) xref.Term {
	switch key := index.First(); {
	case index.Kind() == "literal_type" && key.Kind() == "string":
		return r.Member(of, stringValue(key))
	case index.Kind() == "literal_type" && key.Kind() == "number":
		position, _ := strconv.Atoi(key.Text())
		return r.Item(of, position)
	}
	r.typed(index)
	return r.Member(of, xref.Indexed)
}
