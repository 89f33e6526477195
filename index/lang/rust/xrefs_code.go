package rust

// This file reads statements and expressions for the graph of declarations.

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/lang/xref"
)

// value reads an expression, or any other node for its uses. expected is what its place wants, if that is known.
func (r *xrefReader) value(n syntax.Node, expected xref.Term) xref.Term {
	switch n.Kind() {
	case "":
		return xref.Unknown
	case "self":
		return r.self
	case "identifier", "scoped_identifier":
		return r.path(n, xref.Values)
	case "string_literal", "raw_string_literal":
		return r.Foreign("str")
	case "integer_literal", "float_literal", "boolean_literal", "char_literal":
		return r.Foreign("")
	case "field_expression":
		return r.field(r.value(n.Field("value"), xref.Unknown), n.Field("field"))
	case "call_expression":
		return r.call(n, expected)
	case "generic_function":
		function := r.value(n.Field("function"), xref.Unknown)
		return r.Apply(function, r.typeArguments(n)...)
	case "macro_invocation":
		return r.macroCall(n)
	case "struct_expression":
		return r.structLiteral(n)
	case "closure_expression":
		return r.closure(n, expected)
	case "reference_expression":
		return r.value(n.Field("value"), expected)
	case "parenthesized_expression", "unary_expression", "await_expression", "unsafe_block", "async_block", "else_clause":
		return r.value(n.First(), expected)
	case "try_expression":
		return r.Member(r.value(n.First(), xref.Unknown), xref.Unwrapped)
	case "type_cast_expression":
		r.value(n.Field("value"), xref.Unknown)
		return r.typed(n.Field("type"))
	case "binary_expression":
		left := r.value(n.Field("left"), xref.Unknown)
		r.value(n.Field("right"), xref.Unknown)
		return left
	case "assignment_expression":
		r.assign(n.Field("left"), n.Field("right"))
		return r.Nothing()
	case "index_expression", "tuple_expression", "array_expression":
		return r.collection(n)
	}
	return r.flow(n, expected)
}

func (r *xrefReader) assign(left, right syntax.Node) {
	target := r.value(left, xref.Unknown)
	assigned := r.value(right, target)
	if left.Kind() == "identifier" {
		r.Widen(nameOf(left), r.Else(target, assigned))
	}
}

func (r *xrefReader) values(parent syntax.Node) (values []xref.Term) {
	for n := range parent.Named() {
		values = append(values, r.value(n, xref.Unknown))
	}
	return values
}

func (r *xrefReader) collection(n syntax.Node) xref.Term {
	values := r.values(n)
	switch {
	case n.Kind() == "tuple_expression":
		return r.Tuple(values...)
	case n.Kind() == "array_expression":
		return r.Generic("Vec", cmp.Or(values...))
	case n.Child("range_expression").Exists():
		return values[0]
	}
	return r.Else(r.Member(values[0], xref.Indexed), r.Call(r.MemberIn(values[0], "index", xref.Functions)))
}

// flow reads blocks, branches and statements. All branches have one type, so the first that is known tells it.
func (r *xrefReader) flow(n syntax.Node, expected xref.Term) (value xref.Term) {
	switch n.Kind() {
	case "block":
		r.Block(func() {
			for statement := range n.Named() {
				value = r.value(statement, expected)
			}
		})
	case "expression_statement":
		if n.Child(";").Exists() {
			r.value(n.First(), xref.Unknown)
			return r.Nothing()
		}
		return r.value(n.First(), expected)
	case "let_declaration", "let_condition":
		declared := r.typed(n.Field("type"))
		given := r.value(n.Field("value"), declared)
		r.value(n.Field("alternative"), xref.Unknown)
		if strings.Contains(n.Field("type").Text(), "<_") {
			declared = r.Else(given, declared)
		}
		r.pattern(n.Field("pattern"), cmp.Or(declared, given))
	case "if_expression":
		r.Block(func() {
			r.value(n.Field("condition"), xref.Unknown)
			value = r.value(n.Field("consequence"), expected)
		})
		return r.Union(value, r.value(n.Field("alternative"), expected))
	case "match_expression":
		return r.match(r.value(n.Field("value"), xref.Unknown), n.Field("body"), expected)
	case "for_expression":
		element := r.elementOf(r.value(n.Field("value"), xref.Unknown))
		r.Block(func() {
			r.pattern(n.Field("pattern"), element)
			r.value(n.Field("body"), xref.Unknown)
		})
	case "while_expression":
		r.Block(func() { r.items(n) })
	case "return_expression", "break_expression", "continue_expression":
		for given := range n.Named() {
			r.value(given, r.result)
		}
		return r.Nothing()
	default:
		if !r.item(n) {
			r.items(n)
		}
	}
	return value
}

// elementOf is what a loop over a collection, or over an iterator of the workspace, gives.
func (r *xrefReader) elementOf(over xref.Term) xref.Term {
	next := r.Call(r.MemberIn(over, "next", xref.Functions))
	return r.Else(r.Member(over, xref.Element), r.Member(next, xref.Unwrapped))
}

func (r *xrefReader) match(subject xref.Term, arms syntax.Node, expected xref.Term) xref.Term {
	var values []xref.Term
	for arm := range arms.Named() {
		r.Block(func() {
			r.pattern(arm.Field("pattern"), subject)
			values = append(values, r.value(arm.Field("value"), expected))
		})
	}
	return r.Union(values...)
}

func (r *xrefReader) field(receiver xref.Term, name syntax.Node) xref.Term {
	if position, err := strconv.Atoi(name.Text()); err == nil {
		return r.Else(r.MemberIn(receiver, name.Text(), xref.Variables), r.Item(receiver, position))
	}
	return r.Use(name, r.MemberIn(receiver, nameOf(name), xref.Variables))
}

func (r *xrefReader) structLiteral(n syntax.Node) xref.Term {
	made := r.Instance(r.path(n.Field("name"), xref.Types))
	for field := range n.Field("body").Named() {
		switch field.Kind() {
		case "field_initializer":
			r.value(field.Field("value"), r.UseKey(made, field.Field("field"), xref.Variables))
		case "shorthand_field_initializer":
			r.UseKey(made, field.Child("identifier"), xref.Variables)
		case "base_field_initializer":
			r.value(field.First(), made)
		}
	}
	return made
}

// These methods mostly come from a derive or a blanket impl, which no source shows. Their result is told by their name.
var (
	givesReceiver = strings.Fields("clone to_owned borrow borrow_mut as_ref as_mut by_ref")
	givesOwnType  = strings.Fields("default from clone")
	givesExpected = strings.Fields("into collect default")
)

func (r *xrefReader) call(n syntax.Node, expected xref.Term) xref.Term {
	written := n.Field("function")
	function := written
	if written.Kind() == "generic_function" {
		function = written.Field("function")
	}
	var callee, fallback xref.Term
	name := nameOf(cmp.Or(function.Field("field"), function.Field("name")))
	switch function.Kind() {
	case "field_expression":
		receiver := r.value(function.Field("value"), xref.Unknown)
		callee = r.Use(function.Field("field"), r.MemberIn(receiver, name, xref.Functions))
		if slices.Contains(givesReceiver, name) {
			fallback = receiver
		}
	case "scoped_identifier":
		owner := r.pathAfter(xref.Unknown, function.Field("path"), xref.Types, true)
		callee = r.pathAfter(owner, function.Field("name"), xref.Values, false)
		if slices.Contains(givesOwnType, name) {
			fallback = r.Instance(owner)
		}
	default:
		callee = r.value(function, xref.Unknown)
	}
	result := r.Invoke(r.Apply(callee, r.typeArguments(written)...), xref.Arguments{
		Nodes: slices.Collect(n.Field("arguments").Named()), Read: r.value,
		TakesContext: func(argument syntax.Node) bool { return argument.Kind() == "closure_expression" },
	})
	if slices.Contains(givesExpected, name) {
		result = r.Else(expected, result)
	}
	return r.Else(result, fallback)
}

func (r *xrefReader) closure(n syntax.Node, expected xref.Term) (function xref.Term) {
	r.Block(func() {
		var params []xref.Term
		for param := range n.Field("parameters").Children() {
			if !param.IsNamed() && param.Kind() != "_" {
				continue
			}
			var declared xref.Term
			if param.Kind() == "parameter" {
				declared, param = r.typed(param.Field("type")), param.Field("pattern")
			}
			r.pattern(param, cmp.Or(declared, r.Parameter(expected, len(params))))
			params = append(params, declared)
		}
		outer := r.result
		r.result = r.typed(n.Field("return_type"))
		function = r.Func(cmp.Or(r.result, r.value(n.Field("body"), r.result)), params...)
		r.result = outer
	})
	return function
}
