package golang

import (
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
)

// useReader finds the names that a file uses and does not bind locally. A use
// is "name" or "name.Member"; linking tells whether name is an import.
type useReader struct {
	facts *lang.Facts
	// bound counts the bindings of each name in scope; stack lists them in order.
	bound   map[string]int
	stack   []string
	seen    map[[2]string]bool
	members map[string]bool
}

func readUses(root syntax.Node, facts *lang.Facts) {
	r := useReader{facts: facts, bound: map[string]int{"_": 1}, seen: map[[2]string]bool{}, members: map[string]bool{}}
	for _, decl := range facts.Decls {
		// The file's own types stay uses: other files may declare their methods.
		if decl.Owner == "" && decl.Kind != lang.Type {
			r.bound[decl.Name]++
		}
	}
	for top := range root.Named() {
		r.visit(top)
	}
	for name := range r.members {
		facts.Members = append(facts.Members, lang.MemberKey(name))
	}
}

func (r *useReader) use(name syntax.Node, member string) {
	key := [2]string{name.Text(), member}
	if r.bound[key[0]] > 0 || r.seen[key] {
		return
	}
	r.seen[key] = true
	if member != "" {
		key[0] += "." + member
	}
	r.facts.Uses = append(r.facts.Uses, lang.Use{Name: key[0], Import: lang.None, Line: name.Line()})
}

func (r *useReader) bind(name syntax.Node) {
	if len(r.stack) > 0 { // the stack is empty at package level
		r.bound[name.Text()]++
		r.stack = append(r.stack, name.Text())
	}
}

// scope runs inside, and forgets the names it bound.
func (r *useReader) scope(inside func()) {
	mark := len(r.stack)
	r.stack = append(r.stack, "")
	inside()
	for _, name := range r.stack[mark+1:] {
		r.bound[name]--
	}
	r.stack = r.stack[:mark]
}

func (r *useReader) children(n syntax.Node) {
	for child := range n.Named() {
		r.visit(child)
	}
}

// declare visits n, then binds the names it holds under role, so that `x := x` uses the outer x.
func (r *useReader) declare(n syntax.Node, role string) {
	for child := range n.Named() {
		if child.Role() != role {
			r.visit(child)
		}
	}
	for name := range n.Fields(role) {
		if name.IsLeaf() {
			r.bind(name)
		}
		for listed := range name.Named() {
			r.bind(listed)
		}
	}
}

func (r *useReader) visit(n syntax.Node) {
	switch n.Kind() {
	case "identifier", "type_identifier":
		r.use(n, "")
	case "selector_expression":
		member := n.Field("field").Text()
		r.members[member] = true
		if operand := n.Field("operand"); operand.Kind() == "identifier" {
			r.use(operand, member)
		} else {
			r.visit(operand)
		}
	case "qualified_type":
		r.use(n.Field("package"), n.Field("name").Text())
	case "function_declaration", "method_declaration", "func_literal", "function_type", "method_elem":
		r.scope(func() { r.function(n) })
	case "block", "if_statement", "for_statement", "expression_switch_statement",
		"expression_case", "type_case", "default_case", "communication_case":
		r.scope(func() { r.children(n) })
	case "type_switch_statement":
		r.scope(func() {
			for child := range n.Named() {
				if child.Role() != "alias" {
					r.visit(child)
				}
				if alias := n.Field("alias").First(); child.Role() == "value" && alias.Exists() {
					r.bind(alias)
				}
			}
		})
	case "short_var_declaration", "range_clause", "receive_statement":
		if n.Child(":=").Exists() {
			r.declare(n, "left")
		} else {
			r.children(n)
		}
	case "var_spec", "const_spec":
		r.declare(n, "name")
	case "type_spec", "type_alias":
		r.bind(n.Field("name"))
		r.scope(func() {
			r.typeParameters(n)
			r.visit(n.Field("type"))
		})
	case "keyed_element":
		key := n.First()
		for child := range n.Named() {
			if child == key && key.First().Kind() == "identifier" && !hasValueKeys(n.Parent()) {
				r.members[key.Text()] = true
			} else {
				r.visit(child)
			}
		}
	case "import_declaration", "package_clause", "interpreted_string_literal":
	default:
		r.children(n)
	}
}

func (r *useReader) typeParameters(n syntax.Node) {
	for parameter := range n.Field("type_parameters").Named() {
		for name := range parameter.Fields("name") {
			r.bind(name)
		}
	}
	for parameter := range n.Field("type_parameters").Named() {
		r.visit(parameter.Field("type"))
	}
}

// function binds parameters for the body only: in `url *url.URL` the type is not shadowed.
func (r *useReader) function(n syntax.Node) {
	r.typeParameters(n)
	for argument := range n.Field("receiver").Find("type_arguments").Named() {
		r.bind(argument)
	}
	var names []syntax.Node
	for _, list := range []syntax.Node{n.Field("receiver"), n.Field("parameters"), n.Field("result")} {
		if list.Kind() != "parameter_list" {
			r.visit(list)
			continue
		}
		for parameter := range list.Named() {
			r.visit(parameter.Field("type"))
			for name := range parameter.Fields("name") {
				names = append(names, name)
			}
		}
	}
	for _, name := range names {
		r.bind(name)
	}
	r.visit(n.Field("body"))
}

// hasValueKeys reports whether a literal's keys are plainly expressions, not field names.
func hasValueKeys(literal syntax.Node) bool {
	switch literal.Parent().Field("type").Kind() {
	case "map_type", "slice_type", "array_type", "implicit_length_array_type":
		return true
	}
	return false
}
