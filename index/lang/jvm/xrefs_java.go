package jvm

// This file reads Java's declarations and types for the graph of declarations.

import (
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/lang/xref"
)

type javaReader struct {
	*xref.Builder
	// body is the method or lambda that the walk is in.
	body *functionBody
}

// functionBody gathers what a function returns, and knows what it should.
type functionBody struct {
	expected xref.Term
	returned []xref.Term
}

// members reads a file, or the body of a type.
func (r *javaReader) members(body syntax.Node) {
	for n := range body.Named() {
		switch n.Kind() {
		case "package_declaration":
		case "import_declaration":
			r.importDeclaration(n)
		case "field_declaration", "constant_declaration":
			r.field(n)
		case "method_declaration", "annotation_type_element_declaration":
			r.method(n, xref.Function)
		case "constructor_declaration", "compact_constructor_declaration":
			r.method(n, xref.Constructor)
		case "enum_constant":
			r.enumConstant(n)
		case "enum_body_declarations", "ERROR":
			r.members(n)
		default:
			r.value(n, xref.Unknown)
		}
	}
}

func (r *javaReader) importDeclaration(n syntax.Node) {
	names := slices.DeleteFunc(leaves(n), func(leaf syntax.Node) bool { return !isName(leaf) })
	name := names.at(len(names) - 1).Text()
	switch {
	case !n.Child("asterisk").Exists():
		r.Link(name, importPath(r.Builder, names), xref.Inside)
	case lang.IsCapitalised(name): // the binder knows the wildcards of packages
		r.Link(xref.Glob, importPath(r.Builder, names), xref.Inside)
	}
}

func (r *javaReader) typeDeclaration(n syntax.Node) {
	kind := xref.Class
	if among(n.Kind(), "interface_declaration", "annotation_type_declaration") {
		kind = xref.Interface
	}
	r.value(n.Child("modifiers"), xref.Unknown)
	r.Within(r.Declare(kind, n.Field("name")), func() {
		r.Header(func() {
			r.typeParameters(n)
			for _, list := range []syntax.Node{n.Field("superclass"), n.Field("interfaces").First(), n.Child("extends_interfaces").First()} {
				for super := range list.Named() {
					r.AddSuper(r.typed(super))
				}
			}
		})
		r.value(n.Field("permits"), xref.Unknown)
		own := r.Instance(r.Declared(r.Scope()))
		if n.Kind() == "enum_declaration" {
			r.implyMethod(syntax.Node{}, "values", r.Generic("__Array", own))
			r.implyMethod(syntax.Node{}, "valueOf", own, r.Foreign("String"))
		}
		for component := range n.Field("parameters").Named() {
			name, value := r.parameter(component)
			r.SetType(r.Declare(xref.Variable, name), value)
			r.implyMethod(name, name.Text(), value)
		}
		r.members(n.Field("body"))
	})
}

// implyMethod declares a method that the compiler writes. It is the same symbol as what is declared at a name.
func (r *javaReader) implyMethod(at syntax.Node, name string, result xref.Term, params ...xref.Term) {
	id := r.Declare(xref.Function, at)
	r.Rename(id, name)
	r.SetType(id, result)
	r.Within(id, func() {
		for _, param := range params {
			r.AddParam(param, true)
		}
	})
}

func (r *javaReader) typeParameters(n syntax.Node) {
	for param := range n.Field("type_parameters").Named() {
		id := r.AddTypeParam(param.Child("type_identifier"))
		var bounds []xref.Term
		for bound := range param.Child("type_bound").Named() {
			bounds = append(bounds, r.typed(bound))
		}
		if len(bounds) > 0 {
			r.SetType(id, r.Union(bounds...))
		}
	}
}

func (r *javaReader) field(n syntax.Node) {
	r.value(n.Child("modifiers"), xref.Unknown)
	declared := r.typed(n.Field("type"))
	// Lombok writes accessors where the field or its class asks for them.
	annotations := n.Child("modifiers").Text() + n.Parent().Parent().Child("modifiers").Text()
	asks := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(annotations, name) })
	}
	for declarator := range n.Fields("declarator") {
		name, value := declarator.Field("name"), r.withDimensions(declared, declarator.Field("dimensions"))
		r.SetType(r.Declare(xref.Variable, name), value)
		r.value(declarator.Field("value"), value)
		if asks("@Getter", "@Data", "@Value\n", "@Value\r", "@Value ") {
			r.implyMethod(name, getterOf(name.Text(), n.Field("type").Text() == "boolean"), value)
		}
		if asks("@Setter", "@Data") {
			r.implyMethod(name, "set"+capitalised(name.Text()), r.Nothing(), value)
		}
	}
}

func capitalised(name string) string {
	first := min(1, len(name))
	return strings.ToUpper(name[:first]) + name[first:]
}

func getterOf(field string, isBoolean bool) string {
	if isBoolean {
		return "is" + capitalised(field)
	}
	return "get" + capitalised(field)
}

func (r *javaReader) enumConstant(n syntax.Node) {
	r.value(n.Child("modifiers"), xref.Unknown)
	enum := r.Declared(r.Scope())
	r.SetType(r.Declare(xref.Variable, n.Field("name")), r.Instance(enum))
	r.call(enum, n.Field("arguments"))
	if body := n.Field("body"); body.Exists() {
		r.anonymousClass(body.Child("{"), r.Instance(enum), body)
	}
}

func (r *javaReader) anonymousClass(at syntax.Node, super xref.Term, body syntax.Node) xref.Term {
	return r.Anonymous(xref.Class, at, func() {
		r.AddSuper(super)
		r.members(body)
	})
}

func (r *javaReader) method(n syntax.Node, kind xref.Kind) {
	r.value(n.Child("modifiers"), xref.Unknown)
	id := r.Declare(kind, n.Field("name"))
	if kind == xref.Constructor {
		r.Rename(id, "<init>")
	}
	if isFunctional(n) {
		r.Imply(xref.Callable, r.Declared(id))
	}
	r.Within(id, func() {
		r.typeParameters(n)
		result := r.typed(n.Field("type"))
		r.SetType(id, result)
		for param := range n.Field("parameters").Named() {
			name, value := r.parameter(param)
			switch param.Kind() {
			case "formal_parameter":
				r.AddParam(value, true)
			case "spread_parameter":
				r.AddParam(value, false)
				r.Decl(id).Variadic, value = true, r.Generic("__Array", value)
			}
			r.BindTyped(name.Text(), value)
		}
		r.value(n.Child("throws"), xref.Unknown)
		r.value(n.Field("value"), result)
		r.inBody(result, func() { r.value(n.Field("body"), xref.Unknown) })
	})
}

// isFunctional reports whether a method is the only abstract one of its interface, for which a lambda can then stand.
func isFunctional(method syntax.Node) bool {
	if method.Parent().Kind() != "interface_body" || method.Field("body").Exists() {
		return false
	}
	for other := range method.Parent().Named() {
		if other != method && other.Kind() == "method_declaration" && !other.Field("body").Exists() {
			return false
		}
	}
	return true
}

func (r *javaReader) inBody(expected xref.Term, walk func()) []xref.Term {
	outer, inner := r.body, &functionBody{expected: expected}
	r.body = inner
	walk()
	r.body = outer
	return inner.returned
}

// parameter gives the name and the type. That of a variadic one is that of each argument.
func (r *javaReader) parameter(n syntax.Node) (name syntax.Node, value xref.Term) {
	r.value(n.Child("modifiers"), xref.Unknown)
	if n.Kind() != "spread_parameter" {
		return n.Field("name"), r.withDimensions(r.typed(n.Field("type")), n.Field("dimensions"))
	}
	for part := range n.Named() {
		if !among(part.Kind(), "modifiers", "variable_declarator") {
			value = r.typed(part)
		}
	}
	return n.Child("variable_declarator").Field("name"), value
}

func (r *javaReader) withDimensions(element xref.Term, dimensions syntax.Node) xref.Term {
	for range strings.Count(dimensions.Text(), "[") {
		element = r.Generic("__Array", element)
	}
	return element
}

// typed reads a type, and gives a value of it.
func (r *javaReader) typed(n syntax.Node) xref.Term {
	switch n.Kind() {
	case "integral_type", "floating_point_type", "boolean_type":
		return r.Foreign(n.Text())
	case "void_type":
		return r.Nothing()
	case "array_type":
		return r.withDimensions(r.typed(n.Field("element")), n.Field("dimensions"))
	case "wildcard", "annotated_type":
		var inner xref.Term
		for part := range n.Named() {
			inner = r.typed(part)
		}
		return inner
	}
	return r.Instance(r.typeName(n))
}

func (r *javaReader) typeName(n syntax.Node) xref.Term {
	switch n.Kind() {
	case "type_identifier", "identifier":
		if n.Text() == "var" {
			return xref.Unknown
		}
		return r.UseName(n, xref.Types)
	case "scoped_type_identifier", "scoped_identifier":
		parts := nodes(slices.Collect(n.Named()))
		name := parts.at(len(parts) - 1)
		if strings.HasPrefix(n.Text(), "java.") {
			return r.Builtin(name.Text())
		}
		return r.UseMember(r.typeName(parts.at(0)), name, xref.Types)
	case "generic_type":
		generic := r.typeName(n.First())
		return r.Apply(generic, r.typeArguments(n.Child("type_arguments"))...)
	case "annotation", "marker_annotation":
		r.value(n, xref.Unknown)
	}
	return xref.Unknown
}

func (r *javaReader) typeArguments(list syntax.Node) (arguments []xref.Term) {
	for argument := range list.Named() {
		arguments = append(arguments, r.typed(argument))
	}
	return arguments
}
