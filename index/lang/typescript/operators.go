package typescript

import (
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
)

// The grammar misjudges precedence: it reads `a + b!` as `(a + b)!`, and
// `readonly A[] | B` as `readonly (A[] | B)`. A redundant parenthesis would then
// change the tree, so operators are taken out of it in order and grouped anew.

// term is an operand, or an operator with its operands.
type term struct {
	node syntax.Node
	// power is how tightly an operator binds, and 0 for an operand.
	power int
	// before and after are the operands as the grammar has them; left and right as they are.
	before, after syntax.Node
	left, right   *term
	// pieces is set on a string.
	pieces        []piece
	parenthesized bool
}

const (
	assignPower   = 1
	relationPower = 9
	exponentPower = 13
	prefixPower   = 14
	postfixPower  = 15
	accessPower   = 16
)

var binaryPowers = map[string]int{
	"??": 2, "||": 3, "&&": 4, "|": 5, "^": 6, "&": 7, "==": 8, "!=": 8, "===": 8, "!==": 8,
	"<": relationPower, "<=": relationPower, ">": relationPower, ">=": relationPower, "in": relationPower, "instanceof": relationPower,
	"<<": 10, ">>": 10, ">>>": 10, "+": 11, "-": 11, "*": 12, "/": 12, "%": 12, "**": exponentPower,
}

// operator describes n if it is an operator, and returns no power otherwise.
func operator(n syntax.Node) term {
	prefix := func(power int) term { return term{node: n, power: power, after: last(n)} }
	postfix := func(power int) term { return term{node: n, power: power, before: n.First()} }
	infix := func(power int) term { return term{node: n, power: power, before: n.First(), after: last(n)} }
	switch n.Kind() {
	case "binary_expression":
		return infix(binaryPowers[n.Field("operator").Kind()])
	case "union_type":
		return infix(binaryPowers["|"])
	case "intersection_type":
		return infix(binaryPowers["&"])
	case "assignment_expression", "augmented_assignment_expression", "ternary_expression", "conditional_type":
		return infix(assignPower)
	case "arrow_function", "yield_expression", "function_type", "constructor_type":
		return prefix(assignPower)
	case "as_expression", "satisfies_expression":
		return postfix(relationPower)
	case "unary_expression", "await_expression", "type_assertion", "readonly_type", "index_type_query":
		return prefix(prefixPower)
	case "update_expression":
		if n.First().Span().Start > n.Span().Start {
			return prefix(prefixPower)
		}
		return postfix(postfixPower)
	case "call_expression", "member_expression", "subscript_expression", "non_null_expression", "instantiation_expression",
		"array_type", "lookup_type":
		return postfix(accessPower)
	}
	return term{node: n}
}

// sequence is operands and operators in the order of the source.
type sequence []*term

func readTerm(n syntax.Node) *term {
	var s sequence
	s.add(n)
	return s.take(0)
}

func (s *sequence) add(n syntax.Node) {
	t := operator(n)
	switch kind := n.Kind(); {
	case kind == "parenthesized_expression" || kind == "parenthesized_type":
		*s = append(*s, &term{node: n, parenthesized: true})
	case t.power == 0 || (!t.before.Exists() && !t.after.Exists()):
		*s = append(*s, &term{node: n})
	case t.before == t.after: // a leading | or &
		s.add(t.after)
	default:
		if t.before.Exists() {
			s.add(t.before)
		}
		*s = append(*s, &t)
		if t.after.Exists() {
			s.add(t.after)
		}
	}
}

// take removes one term whose operators bind at least as tightly as power.
func (s *sequence) take(power int) *term {
	t := (*s)[0]
	*s = (*s)[1:]
	switch kind := t.node.Kind(); {
	case t.parenthesized:
		t = readTerm(t.node.First())
		t.parenthesized = true
	case t.power > 0:
		t.right = s.take(t.power)
	case kind == "template_string" && isEmbedded(t.node):
		t.pieces = embeddedPieces(t.node)
	case kind == "template_string" && t.node.Role() == "arguments": // a tag sees the escapes
		t.pieces = rawPieces(t.node)
	case kind == "string" && t.node.IsNamed(), kind == "template_string", kind == "template_literal_type":
		t.pieces = cookedPieces(t.node)
	}
	for len(*s) > 0 && (*s)[0].power >= power {
		next := (*s)[0]
		*s, next.left = (*s)[1:], t
		switch {
		case !next.after.Exists():
		case next.power == assignPower || next.power == exponentPower:
			next.right = s.take(next.power)
		default:
			next.right = s.take(next.power + 1)
		}
		t = next.joined()
	}
	return t
}

// symbol is the sign of a binary operator, or empty.
func (t *term) symbol() string {
	switch kind := t.node.Kind(); {
	case t.power == 0:
	case kind == "binary_expression":
		return t.node.Field("operator").Kind()
	case kind == "union_type" || kind == "intersection_type":
		return kind
	}
	return ""
}

// joined puts together a string that is split with +. In `x + "a" + "b"` too the sum is a string by then.
func (t *term) joined() *term {
	if t.symbol() != "+" || t.right.pieces == nil {
		return t
	}
	start := t.left
	if start.symbol() == "+" {
		start = start.right
	}
	if start.pieces == nil {
		return t
	}
	start.pieces = append(start.pieces, t.right.pieces...)
	return t.left
}

// operands appends what a chain of one associative operator joins.
func (t *term) operands(list []*term, symbol string) []*term {
	if t.symbol() != symbol {
		return append(list, t)
	}
	return t.right.operands(t.left.operands(list, symbol), symbol)
}

func (t *term) isOptional() bool {
	return t.node.Child("optional_chain").Exists() || t.node.Child("?.").Exists()
}

// endsChain reports whether t is the `.c` of `(a?.b).c`, which runs even if a is null.
func (t *term) endsChain() bool {
	if t.power != accessPower || t.node.Kind() == "non_null_expression" || t.isOptional() {
		return false
	}
	inner := t.left
	for !inner.parenthesized && inner.power > 0 && inner.node.Kind() == "non_null_expression" {
		inner = inner.left
	}
	if !inner.parenthesized {
		return false
	}
	for ; inner.power == accessPower; inner = inner.left {
		if inner.isOptional() {
			return true
		}
	}
	return false
}

func (c *canon) term(w *lang.Writer, t *term) {
	switch symbol := t.symbol(); {
	case t.pieces != nil:
		writeString(w, t.pieces)
	case t.power == 0:
		if !c.operand(w, t.node) {
			w.Node(t.node)
		}
	case symbol == "union_type":
		var set []lang.Hash
		for _, operand := range t.operands(nil, symbol) {
			set = append(set, c.hashWritten(operand.node, func(w *lang.Writer) { c.term(w, operand) }))
		}
		w.Group(symbol, func() { w.Token(string(lang.HashSet(set))) })
	case symbol == "&&" || symbol == "||" || symbol == "??" || symbol == "intersection_type":
		w.Group(symbol, func() {
			for _, operand := range t.operands(nil, symbol) {
				c.term(w, operand)
			}
		})
	default:
		w.Group(t.node.Kind(), func() { c.operation(w, t) })
	}
}

func (c *canon) operation(w *lang.Writer, t *term) {
	if t.left != nil {
		c.term(w, t.left)
	}
	if t.endsChain() {
		w.Token("()")
	}
	for child := range t.node.Children() {
		switch {
		case child == t.before || child == t.after:
		case child.Role() == "parameter": // x => …
			w.Group("formal_parameters", func() { w.Group("required_parameter", func() { w.Node(child) }) })
		default:
			w.Node(child)
		}
	}
	if t.node.Kind() == "arrow_function" {
		c.body(w, t.node, func(w *lang.Writer) { c.term(w, t.right) })
	} else if t.right != nil {
		c.term(w, t.right)
	}
}
