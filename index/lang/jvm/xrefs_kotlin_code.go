package jvm

// This file reads Kotlin's statements and expressions for the graph of declarations.

import (
	"cmp"
	"slices"

	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/lang/xref"
)

// value reads an expression, or any other node for its uses. expected is what its place wants, if that is known.
func (r *kotlinReader) value(n syntax.Node, expected xref.Term) xref.Term {
	switch n.Kind() {
	case "", "label":
		return xref.Unknown
	case "simple_identifier", "interpolated_identifier":
		return r.bareName(n, xref.Variables)
	case "this_expression":
		return r.this()
	case "super_expression":
		return r.Super(r.Enclosing(xref.Class, xref.Interface))
	case "navigation_expression", "directly_assignable_expression", "indexing_expression":
		return r.suffixed(n)
	case "call_expression":
		return r.callExpression(n)
	case "lambda_literal":
		return r.lambda(n, expected)
	case "object_literal":
		return r.anonymousObject(n, xref.Unknown)
	case "callable_reference":
		if owner := n.Child("type_identifier"); owner.Exists() {
			return r.member(r.bareName(owner, xref.Variables), n.Child("simple_identifier"), xref.AnySpace)
		}
		return r.bareName(n.Child("simple_identifier"), xref.AnySpace)
	case "infix_expression":
		parts := nodes(slices.Collect(n.Named()))
		callee := r.member(r.value(parts.at(0), xref.Unknown), parts.at(1), xref.Functions)
		return r.Invoke(callee, xref.Arguments{Nodes: parts[min(2, len(parts)):], Read: r.value})
	case "as_expression":
		r.value(n.First(), xref.Unknown)
		return r.typeIn(n)
	case "check_expression":
		r.check(n)
		return r.Foreign("boolean")
	case "string_literal":
		r.last(n, xref.Unknown)
		return r.Foreign("String")
	case "integer_literal":
		return r.Foreign("int")
	case "user_type", "nullable_type", "function_type":
		return r.Static(r.typed(n))
	case "value_argument":
		parts := nodes(slices.Collect(n.Named()))
		return r.value(parts.at(len(parts)-1), expected)
	}
	return r.flow(n, expected)
}

// last reads the children of a node, and gives the value of the last.
func (r *kotlinReader) last(n syntax.Node, expected xref.Term) (value xref.Term) {
	for child := range n.Named() {
		value = r.value(child, expected)
	}
	return value
}

func (r *kotlinReader) flow(n syntax.Node, expected xref.Term) (value xref.Term) {
	switch n.Kind() {
	case "statements", "function_body", "control_structure_body", "getter", "property_delegate", "parenthesized_expression", "postfix_expression", "annotated_lambda":
		r.Block(func() { value = r.last(n, expected) })
	case "jump_expression":
		r.last(n, xref.Unknown)
		return r.Nothing()
	case "if_expression", "elvis_expression", "try_expression", "when_expression":
		r.Block(func() { value = r.branches(n, expected) })
	case "for_statement":
		parts := nodes(slices.Collect(n.Named()))
		r.Block(func() {
			r.bindVariable(parts.at(0), cmp.Or(r.typeIn(parts.at(0)), r.Member(r.value(parts.at(1), xref.Unknown), xref.Element)))
			r.value(parts.at(2), xref.Unknown)
		})
	case "catch_block":
		r.Bind(nameOf(n.Child("simple_identifier")), r.typeIn(n))
		return r.value(n.Child("statements"), expected)
	case "anonymous_function":
		r.Block(func() {
			r.parameters(n.Child("function_value_parameters"), func(xref.Term) {})
			value = r.Func(r.value(n.Child("function_body"), xref.Unknown))
		})
	case "parameter_with_optional_type":
		r.Bind(nameOf(n.First()), cmp.Or(r.typeIn(n), expected))
	default:
		if !r.declaration(n) {
			r.last(n, expected)
		}
	}
	return value
}

// branches gives the value of any branch. In a `when`, a test of the subject's type casts it for that branch.
func (r *kotlinReader) branches(n syntax.Node, expected xref.Term) xref.Term {
	var values []xref.Term
	var subject syntax.Node
	for part := range n.Named() {
		switch {
		case part.Kind() == "when_subject" && part.Child("variable_declaration").Exists():
			subject = part.First().First()
			r.bindVariable(part.First(), r.value(initializer(part), xref.Unknown))
		case part.Kind() == "when_subject":
			subject = part.First()
			r.value(subject, xref.Unknown)
		case part.Kind() == "when_entry":
			r.Block(func() {
				if tested := r.typeIn(part.First().Child("type_test")); tested != xref.Unknown && subject.Kind() == "simple_identifier" {
					r.Bind(nameOf(subject), tested)
				}
				values = append(values, r.last(part, expected))
			})
		case part == n.First() && n.Kind() == "if_expression":
			r.value(part, xref.Unknown)
		default:
			values = append(values, r.value(part, expected))
		}
	}
	return r.Union(values...)
}

func (r *kotlinReader) check(n syntax.Node) {
	subject := r.value(n.First(), xref.Unknown)
	for part := range n.Named() {
		switch {
		case part == n.First():
		case isKotlinType(part) && n.First().Kind() == "simple_identifier":
			if _, isLocal := r.Local(n.First().Text()); isLocal {
				r.Widen(n.First().Text(), r.typed(part))
			} else {
				r.Bind(n.First().Text(), r.Union(r.typed(part), subject))
			}
		default:
			r.value(part, xref.Unknown)
		}
	}
}

func (r *kotlinReader) this() xref.Term {
	for _, receiver := range slices.Backward(r.receivers) {
		if receiver != xref.Unknown {
			return receiver
		}
	}
	return r.Self(r.Enclosing(xref.Class, xref.Interface))
}

// bareName reads a name with no receiver. It may be a member of an implicit one, and what is called may be a class.
func (r *kotlinReader) bareName(n syntax.Node, space xref.Space) xref.Term {
	name := nameOf(n)
	value, isLocal := r.Local(name)
	if name == "" || (isLocal && space != xref.Functions) {
		return value
	}
	var choices []xref.Term
	for _, receiver := range slices.Backward(r.receivers) {
		choices = append(choices, r.MemberIn(receiver, name, space))
	}
	choices = append(choices, r.Name(name, space))
	if space == xref.Functions && isLocal {
		return r.Use(n, r.First(name, append([]xref.Term{value}, choices...)...))
	}
	if space == xref.Functions {
		choices = append(choices, r.Name(name, xref.Variables))
	}
	return r.Use(n, r.First(name, choices...))
}

// member reads a name after a dot: a member, else an extension. What is called may be a property or a nested class.
func (r *kotlinReader) member(receiver xref.Term, n syntax.Node, space xref.Space) xref.Term {
	name := nameOf(n)
	choices := []xref.Term{r.MemberIn(receiver, name, space), r.Extending(receiver, name, space)}
	if space == xref.Functions {
		choices = append(choices, r.MemberIn(receiver, name, xref.Variables))
	}
	return r.Use(n, r.First(name, choices...))
}

// suffixed reads a value with the members and the indexes that follow it.
func (r *kotlinReader) suffixed(n syntax.Node) (value xref.Term) {
	for part := range n.Named() {
		switch part.Kind() {
		case "navigation_suffix":
			value = r.member(value, part.Child("simple_identifier"), xref.Variables)
		case "indexing_suffix":
			r.last(part, xref.Unknown)
			value = r.Else(r.Call(r.MemberIn(value, "get", xref.Functions), xref.Unknown), r.Member(value, xref.Element))
		default:
			value = r.value(part, xref.Unknown)
		}
	}
	return value
}

func (r *kotlinReader) callExpression(n syntax.Node) xref.Term {
	function, suffix := n.First(), n.Child("call_suffix")
	trailing := suffix.Child("annotated_lambda").Child("lambda_literal")
	if function.Kind() == "call_expression" && trailing.Exists() && !suffix.Child("value_arguments").Exists() {
		function, suffix = function.First(), function.Child("call_suffix")
	}
	var callee xref.Term
	switch name := function.Child("navigation_suffix").Child("simple_identifier"); {
	case function.Kind() == "simple_identifier" && function.Text() == "with" && trailing.Exists():
		return r.scopeFunction("run", r.last(suffix.Child("value_arguments"), xref.Unknown), trailing)
	case function.Kind() == "simple_identifier":
		callee = r.bareName(function, xref.Functions)
	case function.Kind() != "navigation_expression":
		callee = r.value(function, xref.Unknown)
	case trailing.Exists() && among(name.Text(), "let", "run", "also", "apply", "use", "takeIf", "takeUnless"):
		return r.scopeFunction(name.Text(), r.value(function.First(), xref.Unknown), trailing)
	default:
		callee = r.member(r.value(function.First(), xref.Unknown), name, xref.Functions)
	}
	return r.call(r.Apply(callee, r.typeArguments(suffix.Child("type_arguments"))...), suffix.Child("value_arguments"), trailing)
}

// scopeFunction reads a call of the standard library that hands its receiver to a lambda.
func (r *kotlinReader) scopeFunction(name string, receiver xref.Term, lambda syntax.Node) xref.Term {
	var result xref.Term
	if among(name, "run", "apply") {
		result = r.Call(r.lambdaOn(receiver, lambda, xref.Unknown))
	} else {
		result = r.Call(r.lambda(lambda, r.Func(xref.Unknown, receiver)))
	}
	if among(name, "let", "run", "use") {
		return result
	}
	return receiver
}

func (r *kotlinReader) call(callee xref.Term, list, trailing syntax.Node) xref.Term {
	arguments := slices.Collect(list.Named())
	if trailing.Exists() {
		arguments = append(arguments, trailing)
	}
	for _, argument := range arguments { // a named argument of a constructor may be a property
		if argument.Child("=").Exists() {
			r.UseKey(r.Call(callee), argument.Child("simple_identifier"), xref.Variables)
		}
	}
	return r.Invoke(callee, xref.Arguments{
		Nodes: arguments, Read: r.value,
		TakesContext: func(argument syntax.Node) bool {
			return argument == trailing || argument.Child("lambda_literal").Exists()
		},
	})
}

// lambda reads one that may have a receiver, which is not known.
func (r *kotlinReader) lambda(n syntax.Node, expected xref.Term) xref.Term {
	return r.lambdaOn(xref.Unknown, n, expected)
}

func (r *kotlinReader) lambdaOn(receiver xref.Term, n syntax.Node, expected xref.Term) (function xref.Term) {
	r.receivers = append(r.receivers, receiver)
	r.code(func() {
		params := slices.Collect(n.Child("lambda_parameters").Named())
		for i, param := range params {
			r.bindVariable(param, cmp.Or(r.typeIn(param), r.Parameter(expected, i)))
		}
		if outer, _ := r.Local("it"); len(params) == 0 {
			r.Bind("it", r.Else(r.Parameter(expected, 0), outer))
		}
		function = r.Func(r.value(n.Child("statements"), xref.Unknown))
	})
	r.receivers = r.receivers[:len(r.receivers)-1]
	return function
}
