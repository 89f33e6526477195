package typescript

// This file reads expressions for the graph of declarations. Each is read with the type that its place
// expects, which is where the keys of an object and the parameters of a callback get theirs.

import (
	"slices"
	"strconv"
	"unicode"

	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/lang/xref"
)

func (r *xrefReader) value(n syntax.Node, expected xref.Term) xref.Term {
	switch n.Kind() {
	case "":
		return xref.Unknown
	case "identifier", "shorthand_property_identifier":
		return r.qualified(n, xref.Values)
	case "this":
		return r.this
	case "super":
		return r.Super(r.class)
	case "null", "undefined":
		return r.Nothing()
	case "string", "number", "regex", "true", "false":
		return r.Foreign(n.Kind())
	case "member_expression", "nested_identifier":
		return r.UseMember(r.value(n.First(), xref.Unknown), last(n), xref.Values)
	case "subscript_expression":
		return r.subscript(r.value(n.Field("object"), xref.Unknown), n.Field("index"))
	case "call_expression":
		return r.call(n)
	case "new_expression":
		return r.invoke(r.value(n.Field("constructor"), xref.Unknown), n)
	case "instantiation_expression":
		return r.Apply(r.value(n.First(), xref.Unknown), r.typeArguments(n)...)
	case "arrow_function", "function_expression", "generator_function", "method_definition":
		return r.lambda(n, expected)
	case "class":
		id := r.Declare(xref.Class, n.Field("name"))
		r.classDeclaration(id, n)
		return r.Declared(id)
	case "object":
		return r.object(n, expected)
	case "array":
		return r.array(n, expected)
	case "jsx_opening_element", "jsx_self_closing_element":
		return r.element(n)
	case "jsx_closing_element":
		return xref.Unknown
	case "type_annotation", "type_arguments":
		return r.typed(n)
	case "internal_module":
		r.statement(n)
		return xref.Unknown
	}
	return r.operation(n, expected)
}

func (r *xrefReader) operation(n syntax.Node, expected xref.Term) xref.Term {
	switch n.Kind() {
	case "parenthesized_expression", "non_null_expression", "jsx_expression":
		return r.value(n.First(), expected)
	case "await_expression":
		return r.Await(r.value(n.First(), expected))
	case "spread_element":
		return r.Member(r.value(n.First(), r.Generic("Array", expected)), xref.Element)
	case "as_expression", "satisfies_expression", "type_assertion":
		return r.cast(n, expected)
	case "ternary_expression":
		r.value(n.Field("condition"), xref.Unknown)
		return r.Union(r.value(n.Field("consequence"), expected), r.value(n.Field("alternative"), expected))
	case "binary_expression":
		return r.binary(n, expected)
	case "assignment_expression", "augmented_assignment_expression":
		return r.assignment(n)
	case "yield_expression":
		if r.body != nil {
			r.body.yielded = append(r.body.yielded, r.value(n.First(), r.Member(r.body.expected, xref.Element)))
		}
		return xref.Unknown
	}
	for child := range n.Named() {
		r.statement(child)
	}
	return r.Foreign("")
}

func (r *xrefReader) cast(n syntax.Node, expected xref.Term) xref.Term {
	operand, written := n.First(), last(n)
	if n.Kind() == "type_assertion" {
		operand, written = written, operand
	}
	if operand == written { // as const
		return r.value(operand, expected)
	}
	declared := r.typed(written)
	if value := r.value(operand, declared); n.Kind() == "satisfies_expression" {
		return value
	}
	return declared
}

func (r *xrefReader) binary(n syntax.Node, expected xref.Term) xref.Term {
	left, right := n.Field("left"), n.Field("right")
	switch n.Field("operator").Kind() {
	case "??", "||":
		first := r.value(left, expected)
		return r.Union(first, r.value(right, r.Else(expected, first)))
	case "&&":
		r.value(left, xref.Unknown)
		return r.value(right, expected)
	case "instanceof":
		r.value(left, xref.Unknown)
		r.Widen(left.Text(), r.Instance(r.value(right, xref.Unknown)))
	default:
		r.value(left, xref.Unknown)
		r.value(right, xref.Unknown)
	}
	return r.Foreign("")
}

func (r *xrefReader) assignment(n syntax.Node) xref.Term {
	left, right := n.Field("left"), n.Field("right")
	if left.Kind() == "object_pattern" || left.Kind() == "array_pattern" {
		value := r.value(right, xref.Unknown)
		r.pattern(left, value, func(name syntax.Node, part xref.Term) { r.Assign(name.Text(), part) })
		return value
	}
	value := r.value(right, r.value(left, xref.Unknown))
	switch {
	case left.Kind() == "identifier":
		r.Assign(left.Text(), value)
	case r.untyped && left.First().Kind() == "this" && r.Decl(r.Scope()).Kind == xref.Constructor:
		r.SetType(r.DeclareIn(r.class, xref.Variable, last(left)), value)
	}
	return value
}

func (r *xrefReader) subscript(of xref.Term, index syntax.Node) xref.Term {
	if position, err := strconv.Atoi(index.Text()); err == nil {
		return r.Item(of, position)
	}
	if name, constant := constantString(index); constant {
		return r.Else(r.Use(index, r.MemberIn(of, name, xref.Values)), r.Member(of, xref.Indexed))
	}
	r.value(index, xref.Unknown)
	return r.Member(of, xref.Indexed)
}

func (r *xrefReader) call(n syntax.Node) xref.Term {
	function, first := n.Field("function"), n.Field("arguments").First()
	spec, constant := constantString(unwrap(first))
	switch {
	case function.Text() == "require" && constant:
		return r.Import(spec)
	case function.Kind() == "import" && constant:
		return r.Generic("Promise", r.Import(spec))
	case function.Kind() == "super":
		return r.invoke(r.Use(function, r.Member(r.Super(r.class), "constructor")), n)
	case function.Text() == "Promise.all" && first.Kind() == "array" && !first.Child("spread_element").Exists():
		var results []xref.Term
		for promise := range first.Named() {
			results = append(results, r.Await(r.value(promise, xref.Unknown)))
		}
		return r.Generic("Promise", r.Tuple(results...))
	}
	result := r.invoke(r.value(function, xref.Unknown), n)
	if first.Kind() == "identifier" && isTest(n) {
		r.Widen(first.Text(), r.Else(r.Member(result, "__guarded"), r.Nothing()))
	}
	return result
}

// isTest reports whether an expression stands where a type guard would.
func isTest(n syntax.Node) bool {
	switch parent := n.Parent(); parent.Kind() {
	case "unary_expression", "binary_expression", "parenthesized_expression":
		return true
	}
	return n.Role() == "condition"
}

func (r *xrefReader) invoke(callee xref.Term, n syntax.Node) xref.Term {
	callee = r.Apply(callee, r.typeArguments(n)...)
	return r.Invoke(callee, xref.Arguments{Nodes: slices.Collect(n.Field("arguments").Named()), TakesContext: takesContext, Read: r.value})
}

func takesContext(n syntax.Node) bool {
	switch n = unparenthesize(n); n.Kind() {
	case "object", "array", "ternary_expression", "binary_expression":
		return true
	}
	return isFunction(n)
}

// maxItems is how many items of an array literal are told apart.
const maxItems = 8

func (r *xrefReader) array(n syntax.Node, expected xref.Term) xref.Term {
	var items []xref.Term
	for item := range n.Named() {
		items = append(items, r.value(item, r.Item(expected, min(len(items), maxItems))))
	}
	if len(items) > maxItems || n.Child("spread_element").Exists() {
		return r.Generic("Array", r.Union(items[:min(len(items), maxItems)]...))
	}
	return r.Tuple(items...)
}

func (r *xrefReader) object(n syntax.Node, expected xref.Term) xref.Term {
	return r.Anonymous(xref.Class, syntax.Node{}, func() {
		var spread []xref.Term
		for property := range n.Named() {
			if property.Kind() == "spread_element" {
				spread = append(spread, r.value(property.First(), expected))
			} else {
				r.property(property, expected)
			}
		}
		if len(spread) > 0 {
			r.SetType(r.Scope(), r.Union(spread...))
		}
	})
}

func (r *xrefReader) property(n syntax.Node, expected xref.Term) {
	key, wanted := keyOf(n), xref.Unknown
	if expected != xref.Unknown {
		wanted = r.Member(expected, xref.Indexed)
		if kind := key.Kind(); kind == "property_identifier" || kind == "shorthand_property_identifier" {
			wanted = r.Else(r.UseKey(expected, key, xref.Values), wanted)
		}
	}
	switch n.Kind() {
	case "method_definition":
		outer := r.this
		r.this = r.Self(r.Scope())
		r.method(n, wanted)
		r.this = outer
	case "pair":
		r.SetType(r.declareMember(xref.Variable, key), r.value(n.Field("value"), wanted))
	default:
		r.SetType(r.declareMember(xref.Variable, key), r.value(n, wanted))
	}
}

// element reads a JSX tag. Its attributes are the keys of the component's first parameter.
func (r *xrefReader) element(n syntax.Node) xref.Term {
	props := xref.Unknown
	if name := n.Field("name"); name.Text() != "" && (!name.IsLeaf() || !unicode.IsLower(rune(name.Text()[0]))) {
		component := r.Apply(r.value(name, xref.Unknown), r.typeArguments(n)...)
		r.Invoke(component, xref.Arguments{})
		props = r.Parameter(component, 0)
	}
	for attribute := range n.Fields("attribute") {
		if attribute.Kind() != "jsx_attribute" {
			r.value(attribute, xref.Unknown)
		} else if wanted := r.UseKey(props, attribute.First(), xref.Values); last(attribute) != attribute.First() {
			r.value(last(attribute), wanted)
		}
	}
	return r.Foreign("")
}
