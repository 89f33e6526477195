package python

import (
	"iter"

	"github.com/archls/archls/index/lang/syntax"
)

func isLayout(n syntax.Node) bool { return n.IsComment() || n.Kind() == "line_continuation" }

// operands lists the named children of n. Unlike Named, it skips backslashes.
func operands(n syntax.Node) []syntax.Node {
	var found []syntax.Node
	for child := range n.Named() {
		if !isLayout(child) {
			found = append(found, child)
		}
	}
	return found
}

// sole returns the only operand of n, unless a comma makes a tuple of it.
func sole(n syntax.Node) syntax.Node {
	var only syntax.Node
	for child := range n.Children() {
		switch {
		case isLayout(child), child.Kind() == "(", child.Kind() == ")":
		case only.Exists(), !child.IsNamed():
			return syntax.Node{}
		default:
			only = child
		}
	}
	return only
}

// bare strips parentheses, and the nodes with which the grammar only wraps another.
func bare(n syntax.Node) syntax.Node {
	for {
		switch n.Kind() {
		case "parenthesized_expression", "parenthesized_list_splat", "tuple_pattern", "tuple",
			"type", "case_pattern", "with_item", "expression_statement":
			if inner := sole(n); inner.Exists() {
				n = inner
				continue
			}
		}
		return n
	}
}

// isTuple reports whether a bare node is a tuple, with or without parentheses.
func isTuple(n syntax.Node) bool {
	switch n.Kind() {
	case "tuple", "tuple_pattern", "expression_list", "pattern_list", "expression_statement":
		return true
	}
	return false
}

// lastName gives the name in `name`, `a.name`, `name[T]` and `name(x)`, so that
// it does not matter how a well-known name was imported.
func lastName(n syntax.Node) string {
	switch n = bare(n); n.Kind() {
	case "identifier":
		return n.Text()
	case "attribute":
		return n.Field("attribute").Text()
	case "subscript", "generic_type", "call":
		return lastName(n.First())
	}
	return ""
}

// statements yields the statements of a scope, also those under if, try and
// with. What a module does only when run as a script is not among them.
func statements(scope syntax.Node) iter.Seq[syntax.Node] {
	return func(yield func(syntax.Node) bool) { yieldStatements(scope, yield) }
}

func yieldStatements(parent syntax.Node, yield func(syntax.Node) bool) bool {
	for n := range parent.Named() {
		more := true
		switch n.Kind() {
		case "block", "if_statement", "elif_clause", "else_clause", "with_statement", "ERROR",
			"try_statement", "except_clause", "except_group_clause", "finally_clause":
			more = isMainBlock(n) || yieldStatements(n, yield)
		case "expression_statement", "type_alias_statement", "function_definition", "class_definition", "decorated_definition":
			more = yield(n)
		}
		if !more {
			return false
		}
	}
	return true
}

func isMainBlock(n syntax.Node) bool {
	if n.Role() != "consequence" {
		return false
	}
	condition := bare(n.Parent().Field("condition"))
	sides := operands(condition)
	if !condition.Child("==").Exists() || len(sides) != 2 {
		return false
	}
	left, _ := stringValue(sides[0])
	right, _ := stringValue(sides[1])
	return left == "__main__" || right == "__main__"
}
