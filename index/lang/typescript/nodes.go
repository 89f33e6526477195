package typescript

import "github.com/archls/archls/index/lang/syntax"

// last returns the last named child.
func last(n syntax.Node) syntax.Node {
	var found syntax.Node
	for child := range n.Named() {
		found = child
	}
	return found
}

// isWrapper reports whether n only puts parentheses or a cast around a value.
func isWrapper(n syntax.Node) bool {
	switch n.Kind() {
	case "parenthesized_expression", "parenthesized_type", "as_expression", "satisfies_expression", "non_null_expression", "type_assertion":
		return true
	}
	return false
}

// unwrap looks through parentheses and casts.
func unwrap(n syntax.Node) syntax.Node {
	for isWrapper(n) {
		if n.Kind() == "type_assertion" {
			n = last(n)
		} else {
			n = n.First()
		}
	}
	return n
}

// unparenthesize looks through parentheses alone.
func unparenthesize(n syntax.Node) syntax.Node {
	for n.Kind() == "parenthesized_expression" || n.Kind() == "parenthesized_type" {
		n = n.First()
	}
	return n
}
