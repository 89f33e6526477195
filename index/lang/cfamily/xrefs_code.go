package cfamily

// This file reads names, types, statements and expressions for the graph of declarations.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/lang/xref"
)

// typed reads a type, and gives a value of it.
func (r *xrefReader) typed(n syntax.Node) xref.Term {
	switch n.Kind() {
	case "", "placeholder_type_specifier", "auto":
		return xref.Unknown
	case "primitive_type", "sized_type_specifier":
		return r.Foreign("")
	case "type_descriptor":
		return r.typed(n.Field("type"))
	case "struct_specifier", "union_specifier", "class_specifier", "enum_specifier":
		if n.Field("body").Exists() {
			return r.compound(n)
		}
		return r.typed(n.Field("name"))
	case "type_identifier", "qualified_identifier", "template_type":
		return r.Instance(r.name(n, xref.Unknown, xref.Types))
	case "dependent_type", "decltype":
		return r.Instance(r.value(n.First(), xref.Unknown))
	}
	return r.value(n, xref.Unknown)
}

// qualifier reads all of a qualified name but its last part, which it returns too.
func (r *xrefReader) qualifier(n syntax.Node) (scope xref.Term, name syntax.Node) {
	for name = n; name.Kind() == "qualified_identifier"; name = name.Field("name") {
		scope = r.name(name.Field("scope"), scope, xref.Types)
	}
	return scope, name
}

// name reads a name that follows a scope, if there is one. That is a class, or else a namespace.
func (r *xrefReader) name(n syntax.Node, scope xref.Term, space xref.Space) xref.Term {
	switch n.Kind() {
	case "":
		return xref.Unknown
	case "qualified_identifier":
		inner, name := r.qualifier(n)
		return r.name(name, inner, space)
	case "template_type", "template_function", "template_method":
		generic := r.name(n.Field("name"), scope, space)
		var arguments []xref.Term
		for argument := range n.Field("arguments").Named() {
			arguments = append(arguments, r.typed(argument))
		}
		return r.Apply(generic, arguments...)
	}
	switch {
	case scope == xref.Unknown:
		return r.UseName(n, space)
	case r.File().NameOf(scope) == "std":
		return r.Builtin(n.Text())
	}
	return r.Use(n, r.Qualified(scope, n.Text(), space))
}

func (r *xrefReader) children(n syntax.Node) (last xref.Term) {
	for child := range n.Named() {
		last = r.value(child, xref.Unknown)
	}
	return last
}

// value reads an expression, or any other node for its uses. expected is what its place wants, if that is known.
func (r *xrefReader) value(n syntax.Node, expected xref.Term) xref.Term {
	switch n.Kind() {
	case "", "statement_identifier":
		return xref.Unknown
	case "identifier", "type_identifier", "qualified_identifier", "template_function", "template_type":
		return r.name(n, xref.Unknown, xref.AnySpace)
	case "type_descriptor":
		return r.Static(r.typed(n))
	case "this":
		return r.Self(r.Enclosing(xref.Class, xref.Extension))
	case "field_expression":
		field := n.Field("field")
		return r.UseMember(r.value(n.Field("argument"), xref.Unknown), cmp.Or(field.Field("name"), field), xref.Values)
	case "field_initializer":
		r.initial(cmp.Or(n.Child("argument_list"), n.Child("initializer_list")), r.Instance(r.UseName(n.First(), xref.AnySpace)))
		return xref.Unknown
	case "call_expression":
		return r.call(n)
	case "new_expression":
		return r.Invoke(r.name(n.Field("type"), xref.Unknown, xref.Types), r.arguments(n.Field("arguments")))
	case "cast_expression", "compound_literal_expression":
		made := r.typed(n.Field("type"))
		r.value(n.Field("value"), made)
		return made
	case "initializer_list":
		r.initializers(n, expected)
		return expected
	case "subscript_expression":
		collection := r.value(n.Field("argument"), xref.Unknown)
		r.value(cmp.Or(n.Field("index"), n.Field("indices")), xref.Unknown)
		return r.Else(r.Member(collection, xref.Indexed), collection)
	case "assignment_expression", "binary_expression":
		left := r.value(n.Field("left"), xref.Unknown)
		r.value(n.Field("right"), left)
		return left
	case "parenthesized_expression", "pointer_expression", "update_expression", "conditional_expression", "comma_expression":
		return r.children(n)
	}
	r.statement(n)
	return xref.Unknown
}

func (r *xrefReader) statement(n syntax.Node) {
	switch n.Kind() {
	case "compound_statement", "for_statement", "if_statement", "while_statement":
		r.Block(func() { r.children(n) })
	case "return_statement":
		r.value(n.First(), r.result)
	case "for_range_loop":
		r.Block(func() {
			name, _, _ := unwrap(n.Field("declarator"))
			over := r.value(n.Field("right"), xref.Unknown)
			r.Bind(name.Text(), cmp.Or(r.typed(n.Field("type")), r.Else(r.Member(over, xref.Element), over)))
			r.value(n.Field("body"), xref.Unknown)
		})
	case "lambda_expression", "catch_clause":
		r.Block(func() {
			inCode := r.inCode
			r.inCode = true
			r.parameters(cmp.Or(n.Field("parameters"), n.Field("declarator").Field("parameters")))
			r.value(n.Field("body"), xref.Unknown)
			r.inCode = inCode
		})
	default:
		if !r.declaration(n) {
			r.children(n)
		}
	}
}

func (r *xrefReader) arguments(list syntax.Node) xref.Arguments {
	return xref.Arguments{Nodes: slices.Collect(list.Named()), Read: r.value}
}

func (r *xrefReader) call(n syntax.Node) xref.Term {
	function := n.Field("function")
	if strings.HasSuffix(function.Field("name").Text(), "_cast") {
		r.children(n.Field("arguments"))
		return r.typed(function.Field("arguments").First())
	}
	return r.Invoke(r.value(function, xref.Unknown), r.arguments(n.Field("arguments")))
}

// initial reads what a variable starts as: a value, or the arguments of its constructor.
func (r *xrefReader) initial(n syntax.Node, declared xref.Term) xref.Term {
	if e := r.File().Terms[declared]; n.Kind() == "argument_list" && e.Op == xref.OpInstance {
		return r.Invoke(e.Operands[0], r.arguments(n))
	}
	return r.value(n, declared)
}

// initializers reads braces. An item with no designator may be one of an array, and so of the same type.
func (r *xrefReader) initializers(list syntax.Node, of xref.Term) {
	for item := range list.Named() {
		if item.Kind() != "initializer_pair" {
			r.value(item, of)
			continue
		}
		part := of
		for designator := range item.Fields("designator") {
			if designator.Kind() == "field_designator" {
				part = r.UseMember(part, designator.First(), xref.Variables)
			} else {
				r.children(designator)
			}
		}
		r.value(item.Field("value"), part)
	}
}
