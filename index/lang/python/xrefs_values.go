package python

// This file reads expressions and annotations for the graph of declarations.

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/lang/xref"
)

func (r *xrefReader) name(n syntax.Node) xref.Term {
	if r.class != nil && r.body == nil && r.class.visible[n.Text()] {
		return r.UseMember(r.Declared(r.class.id), n, xref.AnySpace)
	}
	return r.UseName(n, xref.AnySpace)
}

func (r *xrefReader) value(n syntax.Node) xref.Term {
	switch n = bare(n); n.Kind() {
	case "":
		return xref.Unknown
	case "identifier":
		return r.name(n)
	case "none":
		return r.Nothing()
	case "attribute":
		if n.Field("attribute").Text() == "__class__" {
			return r.Static(r.value(n.First()))
		}
		return r.UseMember(r.value(n.First()), n.Field("attribute"), xref.AnySpace)
	case "call":
		return r.call(n)
	case "subscript":
		return r.subscript(n)
	case "assignment":
		return r.assignment(n)
	case "named_expression":
		value := r.value(n.Field("value"))
		r.assign(n.Field("name"), value)
		return value
	case "await":
		return r.Await(r.value(n.First()))
	case "keyword_argument":
		return r.value(n.Field("value"))
	case "lambda":
		return r.lambda(n, xref.Unknown)
	case "yield":
		r.yield(n)
		return xref.Unknown
	case "boolean_operator":
		return r.Union(r.values(operands(n))...)
	case "conditional_expression":
		if parts := operands(n); len(parts) == 3 {
			r.value(parts[1])
			return r.Union(r.value(parts[0]), r.value(parts[2]))
		}
	case "binary_operator":
		return r.binary(n)
	}
	return r.collection(n)
}

func (r *xrefReader) values(nodes []syntax.Node) []xref.Term {
	values := make([]xref.Term, len(nodes))
	for i, n := range nodes {
		values[i] = r.value(n)
	}
	return values
}

// maxItems is how many items of a literal tell its type.
const maxItems = 8

func (r *xrefReader) anyOf(items []xref.Term) xref.Term {
	if len(items) == 0 {
		return xref.Unknown
	}
	return r.Union(items[:min(len(items), maxItems)]...)
}

func (r *xrefReader) collection(n syntax.Node) xref.Term {
	switch n.Kind() {
	case "tuple", "expression_list":
		return r.Tuple(r.values(operands(n))...)
	case "list", "set":
		return r.Generic(n.Kind(), r.anyOf(r.values(operands(n))))
	case "list_splat":
		return r.element(r.value(n.First()))
	case "dictionary":
		var keys, values []xref.Term
		for _, pair := range operands(n) {
			if pair.Kind() == "pair" {
				keys, values = append(keys, r.value(pair.Field("key"))), append(values, r.value(pair.Field("value")))
			} else {
				r.value(pair)
			}
		}
		return r.Generic("dict", r.anyOf(keys), r.anyOf(values))
	case "list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression":
		return r.comprehension(n)
	}
	r.statements(n)
	return r.Foreign("")
}

func (r *xrefReader) comprehension(n syntax.Node) (result xref.Term) {
	outer := r.body
	r.Block(func() {
		for _, clause := range operands(n) {
			if clause.Kind() == "if_clause" {
				r.value(clause)
			}
			if clause.Kind() != "for_in_clause" {
				continue
			}
			element := r.element(r.value(clause.Field("right")))
			if r.body == nil {
				r.body = &functionBody{}
			}
			for name := range clause.Field("left").Walk() {
				if name.Kind() == "identifier" {
					r.Bind(name.Text(), r.Nothing())
				}
			}
			r.assign(clause.Field("left"), element)
		}
		if body := n.Field("body"); body.Kind() == "pair" {
			result = r.Generic("dict", r.value(body.Field("key")), r.value(body.Field("value")))
		} else {
			result = r.Generic("list", r.value(body))
		}
	})
	r.body = outer
	return result
}

// element is what a loop over a value gives.
func (r *xrefReader) element(of xref.Term) xref.Term {
	return r.Else(r.Member(of, xref.Element), r.Member(r.Call(r.Member(of, "__iter__")), xref.Element))
}

func (r *xrefReader) yield(n syntax.Node) {
	value := r.value(n.First())
	if n.Child("from").Exists() {
		value = r.element(value)
	}
	if r.body != nil {
		r.body.yielded = append(r.body.yielded, value)
	}
}

var operatorMethods = map[string]string{"+": "__add__", "-": "__sub__", "*": "__mul__", "/": "__truediv__", "|": "__or__", "&": "__and__"}

func (r *xrefReader) binary(n syntax.Node) xref.Term {
	left := r.value(n.Field("left"))
	right := r.value(n.Field("right"))
	if method, has := operatorMethods[n.Field("operator").Kind()]; has {
		return r.Else(r.Call(r.Member(left, method), right), left)
	}
	return left
}

func (r *xrefReader) subscript(n syntax.Node) xref.Term {
	of, index := r.value(n.First()), n.Field("subscript")
	indices := r.values(slices.Collect(n.Fields("subscript")))
	indexed := r.Call(r.Member(of, "__getitem__"), indices...)
	if position, err := strconv.Atoi(index.Text()); err == nil && position >= 0 {
		return r.Else(indexed, r.Item(of, position))
	}
	switch {
	case index.Kind() == "slice":
		return r.Else(indexed, of)
	case looksLikeType(n):
		for i, argument := range indices {
			indices[i] = r.Instance(argument)
		}
		return r.Apply(of, indices...)
	}
	return r.Else(r.Member(of, xref.Indexed), indexed)
}

func (r *xrefReader) call(n syntax.Node) xref.Term {
	function, arguments := bare(n.First()), operands(n.Field("arguments"))
	if n.Field("arguments").Kind() == "generator_expression" {
		arguments = []syntax.Node{n.Field("arguments")}
	}
	switch name := function.Text(); {
	case name == "super" && r.class != nil:
		r.values(arguments)
		return r.Super(r.class.id)
	case name == "type" && len(arguments) == 1:
		return r.Static(r.value(arguments[0]))
	case lastName(function) == "cast" && len(arguments) == 2:
		r.value(arguments[1])
		return r.typed(arguments[0])
	case name == "isinstance" && len(arguments) == 2:
		r.value(arguments[0])
		r.Widen(arguments[0].Text(), r.instanceOfAny(arguments[1]))
		return r.Foreign("bool")
	}
	callee := r.value(function)
	result := r.Invoke(callee, xref.Arguments{
		Nodes:        arguments,
		TakesContext: func(argument syntax.Node) bool { return argumentValue(argument).Kind() == "lambda" },
		Read: func(argument syntax.Node, expected xref.Term) xref.Term {
			argument = argumentValue(argument)
			if argument.Kind() == "lambda" {
				return r.lambda(argument, expected)
			}
			return r.value(argument)
		},
	})
	for _, argument := range arguments {
		if argument.Kind() == "keyword_argument" {
			r.UseKey(r.Member(callee, fields), argument.Field("name"), xref.AnySpace)
		}
	}
	return result
}

func (r *xrefReader) lambda(n syntax.Node, expected xref.Term) (function xref.Term) {
	id := r.Declare(xref.Function, syntax.Node{})
	r.Within(id, func() {
		r.parameters(n.Field("parameters"), xref.Unknown, expected)
		result := r.value(n.Field("body"))
		function = r.Func(result, r.Decl(id).Params...)
	})
	return function
}

var lowerCaseGenerics = []string{"list", "dict", "set", "frozenset", "tuple", "type"}

// looksLikeType reports whether an expression is one such as `Optional[Till]` or `Till | None`, by the case of its names.
func looksLikeType(n syntax.Node) bool {
	isTypeName := func(name string) bool {
		name = strings.TrimLeft(name, "_")
		return slices.Contains(lowerCaseGenerics, name) || (name != "" && unicode.IsUpper(rune(name[0])) && name != strings.ToUpper(name))
	}
	switch n.Kind() {
	case "subscript":
		return n.First().Kind() != "call" && isTypeName(lastName(n))
	case "binary_operator":
		return n.Child("|").Exists() && slices.ContainsFunc(operands(n), func(side syntax.Node) bool {
			return side.Kind() == "none" || looksLikeType(side) || (side.IsLeaf() && isTypeName(side.Text()))
		})
	}
	return false
}

// typed reads an annotation, and returns a value of its type.
func (r *xrefReader) typed(n syntax.Node) xref.Term {
	switch n = bare(n); n.Kind() {
	case "string":
		return r.quotedType(n.Child("string_content"))
	case "binary_operator", "union_type":
		return r.Union(r.types(operands(n))...)
	case "subscript":
		return r.genericType(n.First(), slices.Collect(n.Fields("subscript")))
	case "generic_type":
		return r.genericType(n.First(), operands(n.Child("type_parameter")))
	case "member_type":
		parts := operands(n)
		return r.Instance(r.UseMember(r.Static(r.typed(parts[0])), parts[len(parts)-1], xref.AnySpace))
	}
	switch name := lastName(n); {
	case name == "Any":
		return xref.Unknown
	case name == "Self" && r.class != nil:
		return r.Self(r.class.id)
	}
	return r.Instance(r.value(n))
}

func (r *xrefReader) types(nodes []syntax.Node) []xref.Term {
	types := make([]xref.Term, len(nodes))
	for i, n := range nodes {
		types[i] = r.typed(n)
	}
	return types
}

func (r *xrefReader) quotedType(content syntax.Node) (value xref.Term) {
	tree, err := grammar.Parse(content.Text())
	if err != nil || tree.Errors > 0 || tree.Root().First().Kind() != "expression_statement" {
		return xref.Unknown
	}
	r.Embedded(content.Span().Start, func() { value = r.typed(tree.Root().First()) })
	return value
}

// genericType reads a type with arguments. The special forms are known by their names, however they were imported.
func (r *xrefReader) genericType(generic syntax.Node, arguments []syntax.Node) xref.Term {
	if len(arguments) == 0 {
		return xref.Unknown
	}
	switch lastName(generic) {
	case "Optional", "Union":
		return r.Union(r.types(arguments)...)
	case "Type", "type":
		return r.Static(r.typed(arguments[0]))
	case "Annotated", "ClassVar", "Final", "InitVar", "Required", "NotRequired":
		r.values(arguments[1:])
		return r.typed(arguments[0])
	case "Literal":
		return r.anyOf(r.values(arguments))
	case "Callable":
		var params []xref.Term
		if list := bare(arguments[0]); list.Kind() == "list" {
			params = r.types(operands(list))
		}
		return r.Func(r.typed(arguments[len(arguments)-1]), params...)
	case "Tuple", "tuple":
		if bare(arguments[len(arguments)-1]).Kind() == "ellipsis" {
			return r.Generic("list", r.typed(arguments[0]))
		}
		return r.Tuple(r.types(arguments)...)
	}
	return r.Instance(r.Apply(r.value(generic), r.types(arguments)...))
}
