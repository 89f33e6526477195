package jvm

import (
	"strings"

	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

// nodes is a row of nodes in the order written.
type nodes []syntax.Node

// at returns no node outside the row, so that look-ups need no checks.
func (ns nodes) at(i int) syntax.Node {
	if i < 0 || i >= len(ns) {
		return syntax.Node{}
	}
	return ns[i]
}

func (ns nodes) span() text.Span {
	return text.Span{Start: ns.at(0).Span().Start, End: ns.at(len(ns) - 1).Span().End}
}

// index finds the first node of some kinds, or the end.
func (ns nodes) index(from int, kinds ...string) int {
	for from < len(ns) && !among(ns[from].Kind(), kinds...) {
		from++
	}
	return min(from, len(ns))
}

// wrappers only group the parts of a declaration or a file. Without them the two
// grammars agree, and so does what the parser left in an ERROR.
var wrappers = strings.Fields(`ERROR import_list primary_constructor formal_parameters function_value_parameters formal_parameter spread_parameter
	parameter class_parameter variable_declaration class_body interface_body enum_body enum_class_body enum_body_declarations annotation_type_body`)

// open appends the children of n, and those of wrappers in their place. It leaves out comments and what the parser invented.
func (ns nodes) open(n syntax.Node) nodes {
	for child := range n.Children() {
		switch kind := child.Kind(); {
		case child.IsComment() || child.Text() == "":
		case !child.IsLeaf() && among(kind, wrappers...), kind == "variable_declarator" && n.Kind() == "spread_parameter":
			ns = ns.open(child)
		default:
			ns = append(ns, child)
		}
	}
	return ns
}

// leaves returns the words and signs of n.
func leaves(n syntax.Node) (ns nodes) {
	for below := range n.Walk() {
		if below.Kind() == "simple_identifier" || (below.IsLeaf() && !below.IsComment() && below.Text() != "" && below.Parent().Kind() != "simple_identifier") {
			ns = append(ns, below)
		}
	}
	return ns
}

func isName(n syntax.Node) bool {
	return among(n.Kind(), "identifier", "type_identifier", "simple_identifier", "interpolated_identifier")
}

// nameOf also drops the @ of an annotation that parseKotlin made a statement.
func nameOf(n syntax.Node) string { return strings.Trim(n.Text(), "`@") }

// dotted reads a.b.c at i in a row of leaves, and returns where it ends.
func (ns nodes) dotted(i int) (name string, end int) {
	if !isName(ns.at(i)) {
		return "", i
	}
	names := []string{nameOf(ns[i])}
	for i++; ns.at(i).Kind() == "." && isName(ns.at(i+1)); i += 2 {
		names = append(names, nameOf(ns[i+1]))
	}
	return strings.Join(names, "."), i
}
