package jvm

// This file reads Java's statements and expressions for the graph of declarations.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/lang/xref"
)

// value reads an expression, or any other node for its uses. expected is what its place wants, if that is known.
func (r *javaReader) value(n syntax.Node, expected xref.Term) xref.Term {
	switch kind := n.Kind(); kind {
	case "", "break_statement", "continue_statement":
		return xref.Unknown
	case "identifier":
		return r.UseName(n, xref.Variables)
	case "this":
		return r.Self(r.Enclosing(xref.Class, xref.Interface))
	case "super":
		return r.Super(r.Enclosing(xref.Class, xref.Interface))
	case "field_access":
		object := r.value(n.Field("object"), xref.Unknown)
		if n.Field("field").Kind() == "this" {
			return r.Instance(object)
		}
		return r.UseMember(object, n.Field("field"), xref.Variables)
	case "method_invocation":
		return r.invocation(n)
	case "object_creation_expression":
		return r.creation(n, expected)
	case "explicit_constructor_invocation":
		return r.call(r.Static(r.value(n.Field("constructor"), xref.Unknown)), n.Field("arguments"))
	case "lambda_expression":
		return r.lambda(n, expected)
	case "method_reference":
		receiver := r.value(n.First(), xref.Unknown)
		if n.Child("new").Exists() {
			return r.Func(r.Instance(receiver))
		}
		parts := nodes(slices.Collect(n.Named()))
		return r.UseMember(receiver, parts.at(len(parts)-1), xref.Functions)
	case "annotation", "marker_annotation":
		r.annotation(n)
		return xref.Unknown
	case "type_identifier", "scoped_type_identifier", "generic_type", "array_type":
		return r.Static(r.typed(n))
	}
	if value, isOperation := r.operation(n, expected); isOperation {
		return value
	}
	if literal := literalType(n); literal != "" {
		return r.Foreign(literal)
	}
	r.statement(n)
	return xref.Unknown
}

func (r *javaReader) operation(n syntax.Node, expected xref.Term) (xref.Term, bool) {
	switch n.Kind() {
	case "null_literal":
		return r.Nothing(), true
	case "parenthesized_expression":
		return r.value(n.First(), expected), true
	case "cast_expression":
		var types []xref.Term
		for written := range n.Fields("type") {
			types = append(types, r.typed(written))
		}
		r.value(n.Field("value"), r.Union(types...))
		return r.Union(types...), true
	case "ternary_expression":
		r.value(n.Field("condition"), xref.Unknown)
		return r.Union(r.value(n.Field("consequence"), expected), r.value(n.Field("alternative"), expected)), true
	case "assignment_expression":
		left := r.value(n.Field("left"), xref.Unknown)
		r.value(n.Field("right"), left)
		return left, true
	case "array_access":
		r.value(n.Field("index"), xref.Unknown)
		return r.Member(r.value(n.Field("array"), xref.Unknown), xref.Element), true
	case "array_creation_expression":
		array := r.typed(n.Field("type"))
		for dimensions := range n.Fields("dimensions") {
			r.statement(dimensions)
			array = r.Generic("__Array", array)
		}
		r.statement(n.Field("value"))
		return array, true
	case "class_literal":
		return r.Generic("Class", r.typed(n.First())), true
	case "binary_expression":
		left, right := r.value(n.Field("left"), xref.Unknown), r.value(n.Field("right"), xref.Unknown)
		if text := r.Foreign("String"); right == text {
			return text, true
		}
		if among(n.Field("operator").Kind(), "==", "!=", "<", ">", "<=", ">=", "&&", "||") {
			return r.Foreign("boolean"), true
		}
		return left, true
	case "instanceof_expression":
		r.value(n.Field("left"), xref.Unknown)
		r.Bind(n.Field("name").Text(), r.typed(n.Field("right")))
		r.statement(n.Field("pattern"))
		return r.Foreign("boolean"), true
	}
	return xref.Unknown, false
}

// literalType names the type of a literal, by which a call picks among overloads.
func literalType(n syntax.Node) string {
	switch kind := n.Kind(); {
	case kind == "string_literal":
		return "String"
	case kind == "character_literal":
		return "char"
	case kind == "true", kind == "false":
		return "boolean"
	case strings.HasSuffix(kind, "floating_point_literal"):
		return "double"
	case strings.HasSuffix(kind, "integer_literal") && strings.HasSuffix(strings.ToLower(n.Text()), "l"):
		return "long"
	case strings.HasSuffix(kind, "integer_literal"):
		return "int"
	}
	return ""
}

func (r *javaReader) children(n syntax.Node) {
	for child := range n.Named() {
		r.value(child, xref.Unknown)
	}
}

func (r *javaReader) statement(n syntax.Node) {
	switch n.Kind() {
	case "class_declaration", "interface_declaration", "enum_declaration", "record_declaration", "annotation_type_declaration":
		r.typeDeclaration(n)
	case "block", "constructor_body", "for_statement", "catch_clause", "try_with_resources_statement":
		r.Block(func() { r.children(n) })
	case "local_variable_declaration":
		r.value(n.Child("modifiers"), xref.Unknown)
		declared := r.typed(n.Field("type"))
		for declarator := range n.Fields("declarator") {
			r.variable(declarator, r.withDimensions(declared, declarator.Field("dimensions")))
		}
	case "resource":
		if n.Field("name").Exists() {
			r.variable(n, r.typed(n.Field("type")))
		} else {
			r.children(n)
		}
	case "catch_formal_parameter":
		r.Bind(n.Field("name").Text(), r.Union(r.typeArguments(n.Child("catch_type"))...))
	case "enhanced_for_statement":
		r.Block(func() {
			element := r.Member(r.value(n.Field("value"), xref.Unknown), xref.Element)
			r.Bind(n.Field("name").Text(), cmp.Or(r.typed(n.Field("type")), element))
			r.value(n.Field("body"), xref.Unknown)
		})
	case "return_statement":
		if r.body != nil {
			r.body.returned = append(r.body.returned, r.value(n.First(), r.body.expected))
		}
	case "switch_expression":
		r.switchOn(r.value(n.Field("condition"), xref.Unknown), n.Field("body"))
	case "type_pattern", "record_pattern_component":
		parts := nodes(slices.Collect(n.Named()))
		r.Bind(parts.at(len(parts)-1).Text(), r.typed(parts.at(0)))
	case "labeled_statement":
		parts := nodes(slices.Collect(n.Named()))
		r.value(parts.at(1), xref.Unknown)
	default:
		r.children(n)
	}
}

func (r *javaReader) variable(declarator syntax.Node, declared xref.Term) {
	r.Bind(declarator.Field("name").Text(), cmp.Or(declared, r.value(declarator.Field("value"), declared)))
}

// switchOn reads the cases of a switch. A bare name there may be a constant of the subject's enum.
func (r *javaReader) switchOn(subject xref.Term, cases syntax.Node) {
	r.Block(func() {
		for branch := range cases.Named() {
			for part := range branch.Named() {
				for label := range part.Named() {
					if part.Kind() == "switch_label" && label.Kind() == "identifier" {
						r.UseKey(subject, label, xref.Variables)
					}
				}
				r.value(part, xref.Unknown)
			}
		}
	})
}

func (r *javaReader) annotation(n syntax.Node) {
	annotation := r.Instance(r.typeName(n.Field("name")))
	for argument := range n.Field("arguments").Named() {
		if argument.Kind() == "element_value_pair" {
			r.UseKey(annotation, argument.Field("key"), xref.Functions)
			argument = argument.Field("value")
		}
		r.value(argument, xref.Unknown)
	}
}

func (r *javaReader) invocation(n syntax.Node) xref.Term {
	var callee xref.Term
	if object := n.Field("object"); object.Exists() {
		callee = r.UseMember(r.value(object, xref.Unknown), n.Field("name"), xref.Functions)
	} else {
		callee = r.UseName(n.Field("name"), xref.Functions)
	}
	return r.call(r.Apply(callee, r.typeArguments(n.Field("type_arguments"))...), n.Field("arguments"))
}

func (r *javaReader) call(callee xref.Term, arguments syntax.Node) xref.Term {
	return r.Invoke(callee, xref.Arguments{
		Nodes: slices.Collect(arguments.Named()), Read: r.value,
		TakesContext: func(argument syntax.Node) bool { return argument.Kind() == "lambda_expression" },
	})
}

func (r *javaReader) creation(n syntax.Node, expected xref.Term) xref.Term {
	written := n.Field("type")
	if outer := n.First(); outer != written {
		r.value(outer, xref.Unknown)
	}
	class := r.typeName(written)
	made := r.call(class, n.Field("arguments"))
	if body := n.Child("class_body"); body.Exists() {
		super := r.Instance(class)
		if written.Child("type_arguments").Text() == "<>" {
			super = cmp.Or(expected, super)
		}
		return r.anonymousClass(written, super, body)
	}
	return made
}

func (r *javaReader) lambda(n syntax.Node, expected xref.Term) (function xref.Term) {
	list := slices.Collect(n.Field("parameters").Named())
	if lone := n.Field("parameters"); lone.Kind() == "identifier" {
		list = []syntax.Node{lone}
	}
	r.Block(func() {
		var params []xref.Term
		for i, param := range list {
			name, value := param, xref.Unknown
			if param.Kind() != "identifier" {
				name, value = r.parameter(param)
			}
			params = append(params, value)
			r.Bind(name.Text(), cmp.Or(value, r.Parameter(expected, i)))
		}
		var result xref.Term
		returned := r.inBody(r.Call(expected), func() { result = r.value(n.Field("body"), r.Call(expected)) })
		function = r.Func(cmp.Or(result, r.Union(returned...)), params...)
	})
	return function
}
