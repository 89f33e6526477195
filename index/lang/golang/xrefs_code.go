package golang

// This file reads statements and expressions for the graph of declarations.

import (
	"slices"

	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/lang/xref"
)

func (r xrefReader) statements(parent syntax.Node) {
	for child := range parent.Named() {
		r.statement(child)
	}
}

func (r xrefReader) statement(n syntax.Node) {
	switch n.Kind() {
	case "":
	case "block", "if_statement", "for_statement", "expression_switch_statement", "expression_case", "default_case", "communication_case":
		r.Block(func() { r.statements(n) })
	case "type_switch_statement":
		r.Block(func() { r.typeSwitch(n) })
	case "short_var_declaration", "receive_statement":
		r.assignment(n, func(count int) []xref.Term { return r.assigned(n.Field("right"), count) })
	case "range_clause":
		r.assignment(n, func(int) []xref.Term { return r.ranged(r.value(n.Field("right"))) })
	case "var_spec", "const_spec":
		names := slices.Collect(n.Fields("name"))
		for i, value := range r.specValues(n, len(names)) {
			r.Bind(names[i].Text(), value)
		}
	case "type_spec", "type_alias":
		r.typeSpec(n)
	default:
		r.value(n)
	}
}

// assignment binds the left side of := to some values. A name that the block already has keeps its type.
func (r xrefReader) assignment(n syntax.Node, read func(count int) []xref.Term) {
	left := slices.Collect(n.Field("left").Named())
	values := read(len(left))
	for i, name := range left {
		switch {
		case !n.Child(":=").Exists():
			r.value(name)
		case i < len(values) && !r.IsInBlock(name.Text()):
			r.Bind(name.Text(), values[i])
		}
	}
}

// assigned reads the right side of an assignment to some names.
func (r xrefReader) assigned(right syntax.Node, count int) []xref.Term {
	written := []syntax.Node{right}
	if right.Kind() == "expression_list" {
		written = slices.Collect(right.Named())
	}
	var values []xref.Term
	for _, n := range written {
		values = append(values, r.value(n))
	}
	if count > 1 && len(written) == 1 && written[0].Kind() == "call_expression" {
		results := values[0]
		values = nil
		for i := range count {
			values = append(values, r.Item(results, i))
		}
	}
	for len(values) < count {
		values = append(values, r.Foreign("bool"))
	}
	return values[:count]
}

// ranged is the key and the value of a loop over a collection or an iterator.
func (r xrefReader) ranged(over xref.Term) []xref.Term {
	yield := r.Parameter(over, 0)
	return []xref.Term{r.Else(r.Member(over, xref.Key), r.Parameter(yield, 0)), r.Else(r.Member(over, xref.Indexed), r.Parameter(yield, 1))}
}

func (r xrefReader) typeSwitch(n syntax.Node) {
	r.statement(n.Field("initializer"))
	alias, switched := n.Field("alias").Text(), r.value(n.Field("value"))
	for clause := range n.Named() {
		if clause.Kind() != "type_case" && clause.Kind() != "default_case" {
			continue
		}
		r.Block(func() {
			var types []xref.Term
			for written := range clause.Fields("type") {
				types = append(types, r.typed(written))
			}
			if len(types) == 1 && clause.Field("type").Text() != "nil" {
				r.Bind(alias, types[0])
			} else {
				r.Bind(alias, switched)
			}
			r.Block(func() {
				for child := range clause.Named() {
					if child.Role() != "type" {
						r.statement(child)
					}
				}
			})
		})
	}
}

// value reads an expression.
func (r xrefReader) value(n syntax.Node) xref.Term {
	switch n.Kind() {
	case "", "label_name":
		return xref.Unknown
	case "identifier":
		return r.UseName(n, xref.AnySpace)
	case "interpreted_string_literal", "raw_string_literal", "int_literal", "float_literal", "rune_literal", "true", "false", "nil":
		return r.Foreign("")
	case "selector_expression":
		return r.UseMember(r.value(n.Field("operand")), n.Field("field"), xref.AnySpace)
	case "call_expression":
		return r.call(n)
	case "composite_literal":
		return r.literal(n.Field("body"), r.typed(n.Field("type")))
	case "func_literal":
		return r.funcLiteral(n)
	case "parenthesized_expression", "variadic_argument":
		return r.value(n.First())
	case "unary_expression":
		operand := r.value(n.Field("operand"))
		if n.Field("operator").Kind() == "<-" {
			return r.Member(operand, xref.Element)
		}
		return operand
	case "binary_expression":
		return r.Else(r.value(n.Field("left")), r.value(n.Field("right")))
	case "index_expression":
		operand, index := r.value(n.Field("operand")), r.value(n.Field("index"))
		return r.Else(r.Member(operand, xref.Indexed), r.Apply(operand, r.Instance(index)))
	case "slice_expression":
		for _, bound := range []string{"start", "end", "capacity"} {
			r.value(n.Field(bound))
		}
		return r.value(n.Field("operand"))
	case "type_assertion_expression":
		r.value(n.Field("operand"))
		return r.typed(n.Field("type"))
	case "type_conversion_expression":
		return r.conversion(n)
	case "type_instantiation_expression":
		types := slices.Collect(n.Named())
		generic := r.genericOf(types[0])
		var arguments []xref.Term
		for _, argument := range types[1:] {
			arguments = append(arguments, r.typed(argument))
		}
		return r.Apply(generic, arguments...)
	case "type_identifier", "qualified_type", "generic_type", "pointer_type", "slice_type", "array_type", "map_type",
		"channel_type", "function_type", "struct_type", "interface_type", "parenthesized_type":
		return r.Static(r.typed(n))
	}
	r.statements(n)
	return xref.Unknown
}

// conversion reads T(x). The grammar also takes a call of an element, as in steps[i](x), for one to a generic type.
func (r xrefReader) conversion(n syntax.Node) xref.Term {
	written := n.Field("type")
	if written.Kind() != "generic_type" {
		r.value(n.Field("operand"))
		return r.typed(written)
	}
	generic := r.genericOrValue(written.Field("type"))
	var arguments []xref.Term
	for argument := range written.Field("type_arguments").Named() {
		arguments = append(arguments, r.Instance(r.genericOrValue(argument.First())))
	}
	return r.Call(r.Else(r.Member(generic, xref.Indexed), r.Apply(generic, arguments...)), r.value(n.Field("operand")))
}

// genericOrValue reads what the grammar takes for a type, and may be a variable or its field.
func (r xrefReader) genericOrValue(n syntax.Node) xref.Term {
	switch n.Kind() {
	case "type_identifier":
		return r.UseName(n, xref.AnySpace)
	case "qualified_type":
		return r.UseMember(r.UseName(n.Field("package"), xref.AnySpace), n.Field("name"), xref.AnySpace)
	}
	return r.value(n)
}

func (r xrefReader) call(n syntax.Node) xref.Term {
	function, arguments := n.Field("function"), slices.Collect(n.Field("arguments").Named())
	if name := function.Text(); (name == "new" || name == "make") && len(arguments) > 0 {
		for _, size := range arguments[1:] {
			r.value(size)
		}
		return r.Instance(r.genericOrValue(arguments[0]))
	}
	callee := r.value(function)
	if n.Field("type_arguments").Exists() {
		var types []xref.Term
		for argument := range n.Field("type_arguments").Named() {
			types = append(types, r.Instance(r.genericOrValue(argument.First())))
		}
		callee = r.Else(r.Member(callee, xref.Indexed), r.Apply(callee, types...))
	}
	return r.Invoke(callee, xref.Arguments{Nodes: arguments, Read: func(argument syntax.Node, _ xref.Term) xref.Term { return r.value(argument) }})
}

func (r xrefReader) funcLiteral(n syntax.Node) (function xref.Term) {
	r.Block(func() {
		result, params := r.signature(n)
		function = r.Func(result, params...)
		r.statement(n.Field("body"))
	})
	return function
}

// literal reads the braces of a composite literal, whose elements may leave their types out.
func (r xrefReader) literal(body syntax.Node, of xref.Term) xref.Term {
	element := func(n syntax.Node, role string) {
		if inner := n.First(); inner.Kind() == "literal_value" {
			r.literal(inner, r.Member(of, role))
		} else {
			r.value(inner)
		}
	}
	for n := range body.Named() {
		if n.Kind() != "keyed_element" {
			element(n, xref.Indexed)
			continue
		}
		for part := range n.Named() {
			switch {
			case part != n.First():
				element(part, xref.Indexed)
			case part.First().Kind() == "identifier":
				r.UseFieldOrKey(of, part.First())
			default:
				element(part, xref.Key)
			}
		}
	}
	return of
}
