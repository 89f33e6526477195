package python

import "github.com/archls/archls/index/lang/syntax"

// precedence tells how tightly an expression holds together, loosest first.
type precedence uint8

const (
	loosest precedence = iota
	lambda
	conditional
	disjunction
	conjunction
	negation
	comparison
	bitOr
	bitXor
	bitAnd
	shift
	addition
	product
	unary
	power
	await
	primary
)

var operators = map[string]precedence{
	"or": disjunction, "and": conjunction, "|": bitOr, "^": bitXor, "&": bitAnd, "<<": shift, ">>": shift,
	"+": addition, "-": addition, "*": product, "@": product, "/": product, "//": product, "%": product, "**": power,
}

func precedenceOf(n syntax.Node) precedence {
	switch n.Kind() {
	case "yield", "named_expression", "as_pattern":
		return loosest
	case "lambda":
		return lambda
	case "conditional_expression":
		return conditional
	case "not_operator":
		return negation
	case "comparison_operator":
		return comparison
	case "union_type", "union_pattern":
		return bitOr
	case "boolean_operator", "binary_operator":
		if isJoinedString(n) {
			return primary
		}
		return operators[n.Field("operator").Text()]
	case "unary_operator":
		return unary
	case "await":
		return await
	}
	return primary
}

// isJoinedString reports whether n is strings and + alone, which is written as one string.
func isJoinedString(n syntax.Node) bool {
	for ; n.Kind() == "binary_operator"; n = bare(n.Field("left")) {
		if n.Field("operator").Text() != "+" || stringPieces(n.Field("right")) == nil {
			return false
		}
	}
	return stringPieces(n) != nil
}

// required is the precedence below which an expression needs parentheses where n stands.
func (w *writer) required(n syntax.Node) precedence {
	switch parent := n.Parent(); parent.Kind() {
	case "attribute", "subscript", "call", "member_type":
		if n == parent.First() {
			return primary
		}
	case "await":
		return primary
	case "unary_operator":
		if parent.Field("operator").Text() == "*" { // see maskUnknown
			return bitOr
		}
		return unary
	case "not_operator":
		return negation
	case "comparison_operator", "union_type", "union_pattern":
		return bitOr
	case "list_splat", "dictionary_splat", "splat_type":
		if parent.Parent().Kind() != "argument_list" {
			return bitOr
		}
	case "for_in_clause":
		return disjunction
	case "if_clause":
		if parent.Role() != "guard" {
			return disjunction
		}
	case "conditional_expression":
		if n.Span().Start < parent.Child("else").Span().Start {
			return disjunction
		}
		return lambda
	case "boolean_operator":
		return operators[parent.Field("operator").Text()]
	case "binary_operator":
		own := operators[parent.Field("operator").Text()]
		left := n.Role() == "left"
		switch {
		case own == power && left:
			return await
		case own == power:
			return unary
		case left, own == bitOr && w.typed:
			return own
		}
		return own + 1
	}
	return loosest
}
