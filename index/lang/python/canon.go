package python

// Code that differs only as a formatter makes it differ has one form. The nesting of blocks counts.
// Reviews store hashes of these forms: a change to what is written for any code needs a new
// FingerprintVersion, and so does a grammar that names or nests its nodes otherwise.

import (
	"slices"
	"strings"

	"github.com/archls/archls/index/lang/syntax"
)

// writer builds the canonical form of Python: its tokens in a row, with the
// fewest parentheses that keep the meaning. It does not use lang.Canon, which
// writes the tree, because the grammar builds different trees for one
// annotation, walrus or with-item depending on the parentheses around it.
type writer struct {
	out strings.Builder
	// typed is set within an annotation, where a string stands for the code in it.
	typed bool
	// omit picks statements to leave out; it may be nil.
	omit func(statement syntax.Node) bool
	// simple counts the statements written that hold no others.
	simple int
}

// form returns the canonical form of nodes. That of no nodes is empty.
func form(nodes ...syntax.Node) string {
	var w writer
	w.list(nodes)
	return w.out.String()
}

// typeForm is form for a type that does not stand in an annotation.
func typeForm(n syntax.Node) string {
	w := writer{typed: true}
	w.node(n)
	return w.out.String()
}

func (w *writer) token(s string) {
	if s != "" && w.out.Len() > 0 {
		w.out.WriteByte(' ')
	}
	w.out.WriteString(s)
}

func (w *writer) list(nodes []syntax.Node) {
	for i, n := range nodes {
		if i > 0 {
			w.token(",")
		}
		w.node(n)
	}
}

func (w *writer) enclose(nodes ...syntax.Node) {
	w.token("(")
	w.list(nodes)
	w.token(")")
}

func (w *writer) typedAs(typed bool, n syntax.Node) {
	outer := w.typed
	w.typed = typed
	w.node(n)
	w.typed = outer
}

func (w *writer) node(n syntax.Node) {
	if !n.Exists() || isLayout(n) {
		return
	}
	if n.Kind() == "type" && !w.typed {
		w.typedAs(true, n)
		return
	}
	inner := bare(n)
	if w.typed {
		inner = unquoted(inner)
	}
	if inner != n && precedenceOf(inner) < w.required(n) {
		w.token("(")
		w.bare(inner)
		w.token(")")
		return
	}
	w.bare(inner)
}

func (w *writer) bare(n syntax.Node) {
	if isTuple(n) {
		w.tuple(operands(n))
		return
	}
	switch n.Kind() {
	case "block":
		w.token("{{")
		for _, statement := range operands(n) {
			w.statement(statement)
		}
		w.token("}}")
	case "string", "concatenated_string":
		w.text(stringPieces(n))
	case "integer", "float":
		w.token(number(n.Text()))
	case "binary_operator":
		w.sum(n)
	case "subscript":
		all := operands(n)
		w.node(all[0])
		w.index(all[0], all[1:], n.Child(",").Exists())
	case "generic_type":
		w.generic(n)
	case "argument_list":
		w.arguments(n)
	case "with_clause":
		w.list(spread(operands(n)))
	case "delete_statement":
		w.token("del")
		w.list(spread(operands(n)))
	case "except_clause", "except_group_clause":
		w.except(n)
	case "match_statement", "case_clause":
		w.matching(n)
	case "class_definition":
		w.class(n)
	case "import_from_statement":
		w.children(n, "(", ")")
	default:
		w.children(n)
	}
}

// children writes what n holds, less a trailing comma and the tokens to skip.
func (w *writer) children(n syntax.Node, skip ...string) {
	if n.IsLeaf() {
		w.token(strings.TrimSpace(n.Text()))
	}
	comma := false
	for child := range n.Children() {
		kind := child.Kind()
		if isLayout(child) || slices.Contains(skip, kind) {
			continue
		}
		if comma && kind != ")" && kind != "]" && kind != "}" {
			w.token(",")
		}
		comma = kind == ","
		if !comma {
			w.node(child)
		}
	}
}

func (w *writer) statement(n syntax.Node) {
	if isInert(n) || (w.omit != nil && w.omit(n)) {
		return
	}
	if !n.Child("block").Exists() {
		w.simple++
	}
	w.node(n)
	w.token(";")
}

// isInert reports whether a statement is `pass`, `...` or a docstring.
func isInert(statement syntax.Node) bool {
	n := bare(statement)
	_, docstring := stringValue(n)
	return docstring || n.Kind() == "pass_statement" || n.Kind() == "ellipsis"
}

func (w *writer) tuple(items []syntax.Node) {
	w.token("(")
	w.list(items)
	if len(items) == 1 {
		w.token(",")
	}
	w.token(")")
}

// spread gives the items of a lone tuple, for places where its parentheses mean nothing.
func spread(items []syntax.Node) []syntax.Node {
	if len(items) == 1 && isTuple(bare(items[0])) && len(operands(bare(items[0]))) > 0 {
		return operands(bare(items[0]))
	}
	return items
}

// index writes the brackets of a subscript: a[(b, c)] is a[b, c], but a[b,] is not a[b].
func (w *writer) index(of syntax.Node, items []syntax.Node, comma bool) {
	if inner := spread(items); !comma && !slices.Equal(inner, items) {
		items, comma = inner, true
	}
	name := lastName(of)
	w.token("[")
	for i, item := range items {
		if i > 0 {
			w.token(",")
		}
		if w.typed && (name == "Literal" || (name == "Annotated" && i > 0)) {
			w.typedAs(false, bare(item))
		} else {
			w.node(item)
		}
	}
	if len(items) == 1 && comma && !strings.HasPrefix(items[0].Text(), "*") {
		w.token(",")
	}
	w.token("]")
}

func (w *writer) generic(n syntax.Node) {
	holder := n.Parent().Parent()
	list := n.Child("type_parameter")
	declares := holder.Kind() == "type_alias_statement" && holder.First() == n.Parent()
	w.node(n.First())
	w.index(n.First(), operands(list), !declares && list.Child(",").Exists())
}

func (w *writer) arguments(n syntax.Node) {
	outer := w.typed
	w.typed = false
	if all := operands(n); len(all) == 1 && bare(all[0]).Kind() == "generator_expression" {
		w.node(all[0]) // it brings its own parentheses
	} else {
		w.enclose(all...)
	}
	w.typed = outer
}

// sum joins neighbouring strings in a chain of +, and writes any other operation as it is.
func (w *writer) sum(n syntax.Node) {
	if n.Field("operator").Text() != "+" {
		w.children(n)
		return
	}
	var terms []syntax.Node
	for ; bare(n).Kind() == "binary_operator" && bare(n).Field("operator").Text() == "+"; n = bare(n).Field("left") {
		terms = append(terms, bare(n).Field("right"))
	}
	terms = append(terms, n)
	slices.Reverse(terms)
	var pieces []syntax.Node
	for i, term := range terms {
		if i > 0 && pieces == nil {
			w.token("+")
		}
		pieces = append(pieces, stringPieces(term)...)
		if pieces == nil {
			w.node(term)
		} else if i+1 == len(terms) || stringPieces(terms[i+1]) == nil {
			w.text(pieces)
			pieces = nil
		}
	}
}

// except writes a list of exceptions without parentheses, which Python 3.14 made optional.
func (w *writer) except(n syntax.Node) {
	w.token("except")
	if n.Kind() == "except_group_clause" {
		w.token("*")
	}
	head := slices.DeleteFunc(operands(n), func(n syntax.Node) bool { return n.Kind() == "block" })
	w.list(spread(head))
	w.token(":")
	w.node(n.Child("block"))
}

// matching writes a match or a case, whose tuples the grammar leaves without a node.
func (w *writer) matching(n syntax.Node) {
	w.token(strings.SplitN(n.Kind(), "_", 2)[0])
	head := slices.DeleteFunc(operands(n), func(n syntax.Node) bool { return n.Kind() == "block" || n.Role() == "guard" })
	if n.Child(",").Exists() {
		w.tuple(head)
	} else {
		w.list(head)
	}
	w.node(n.Field("guard"))
	w.token(":")
	w.node(n.Child("block"))
}

func (w *writer) class(n syntax.Node) {
	w.token("class")
	w.node(n.Field("name"))
	w.node(n.Field("type_parameters"))
	w.enclose(bases(n)...)
	w.token(":")
	w.node(n.Field("body"))
}

// unquoted returns the expression that a quoted annotation holds, or else n.
func unquoted(n syntax.Node) syntax.Node {
	code, ok := stringValue(n)
	if !ok {
		return n
	}
	tree, err := grammar.Parse("(" + code + "\n)")
	if err != nil || tree.Errors > 0 || sole(tree.Root()).First().Kind() != "parenthesized_expression" {
		return n
	}
	return bare(tree.Root().First())
}
