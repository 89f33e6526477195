package typescript

import (
	"cmp"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

// origin says which part of an imported module a value is.
type origin struct {
	index int32
	// name is empty for the module itself, else "name" or "name.member".
	name string
	// promised is set on the result of import() until it is awaited.
	promised bool
}

func (o origin) member(name string) origin {
	if o.name != "" {
		name = o.name + "." + name
	}
	return origin{index: o.index, name: name}
}

// binding is a local name for something imported.
type binding struct {
	origin
	node  syntax.Node
	scope text.Span
}

// use records that the file takes o, and exports it to its importers if as is set.
func (r *importReader) use(o origin, as string, at syntax.Node) {
	use := lang.Use{Name: cmp.Or(o.name, lang.All), As: as, Import: o.index}
	if !r.seen[use] {
		r.seen[use] = true
		use.Line = at.Line()
		r.facts.Uses = append(r.facts.Uses, use)
	}
}

// bind makes name stand for o in the scope that holds the node within.
func (r *importReader) bind(name syntax.Node, o origin, within syntax.Node) {
	if o.name == "" {
		r.facts.Imports[o.index].Local = name.Text()
	}
	r.bindings[name.Text()] = append(r.bindings[name.Text()], binding{o, name, scopeOf(within)})
}

func scopeOf(n syntax.Node) text.Span {
	for ; n.Parent().Exists(); n = n.Parent() {
		switch n.Kind() {
		case "statement_block", "for_statement", "for_in_statement", "catch_clause", "arrow_function":
			return n.Span()
		case "formal_parameters":
			return n.Parent().Span()
		}
	}
	return n.Span()
}

// follow records what the code around n takes from it, given that n stands for o.
func (r *importReader) follow(n syntax.Node, o origin) {
	for !strings.Contains(o.name, ".") {
		parent := n.Parent()
		if parent.Kind() == "await_expression" {
			n, o.promised = parent, false
			continue
		}
		if isWrapper(parent) {
			n = parent
			continue
		}
		name, taken := memberTaken(parent, n)
		switch {
		case taken && o.promised:
			r.then(parent, o)
			return
		case taken:
			n, o = parent, o.member(name)
			if strings.Contains(o.name, ".") {
				r.use(origin{index: o.index, name: strings.TrimSuffix(o.name, "."+name)}, "", n)
			}
		case parent.Kind() == "variable_declarator" && n.Role() == "value" && !o.promised:
			if parent.Parent().Parent().Kind() == "export_statement" && parent.Field("name").Kind() == "identifier" && isImported(n) {
				r.use(o, parent.Field("name").Text(), n)
			}
			r.destructure(parent.Field("name"), o)
			return
		case parent.Kind() == "expression_statement" && o.name == "": // imported for its effects
			return
		default:
			r.use(o, r.exportedAs[n.Span().End], n)
			return
		}
	}
	r.use(o, "", n)
}

// memberTaken returns the name that access takes of object.
func memberTaken(access, object syntax.Node) (string, bool) {
	switch access.Kind() {
	case "member_expression", "nested_identifier", "nested_type_identifier":
		return last(access).Text(), access.First() == object
	case "subscript_expression":
		if access.First() == object {
			return constantString(access.Field("index"))
		}
	}
	return "", false
}

// then follows a promised module into the callback of `.then`.
func (r *importReader) then(access syntax.Node, o origin) {
	o.promised = false
	callback := unwrap(access.Parent().Field("arguments").First())
	if last(access).Text() != "then" || !isFunction(callback) {
		r.use(o, "", access)
	} else if lone := callback.Field("parameter"); lone.Exists() {
		r.destructure(lone, o)
	} else if pattern := callback.Field("parameters").First().Field("pattern"); pattern.Exists() {
		r.destructure(pattern, o)
	}
}

// destructure binds the names of a pattern to the parts of o.
func (r *importReader) destructure(pattern syntax.Node, o origin) {
	if o.name != "" {
		r.use(o, "", pattern)
	}
	switch kind := pattern.Kind(); {
	case strings.Contains(o.name, "."):
	case kind == "identifier" || kind == "shorthand_property_identifier_pattern":
		r.bind(pattern, o, pattern)
	case kind == "assignment_pattern":
		r.destructure(pattern.Field("left"), o)
	case kind == "object_pattern":
		for property := range pattern.Named() {
			key, target := patternProperty(property)
			if name := keyName(key); name != "" {
				r.destructure(target, o.member(name))
			} else {
				r.use(o, "", property)
			}
		}
	default:
		r.use(o, "", pattern)
	}
}

// patternProperty splits one entry of an object pattern. A rest entry has no key.
func patternProperty(n syntax.Node) (key, target syntax.Node) {
	switch n.Kind() {
	case "pair_pattern":
		return n.Field("key"), n.Field("value")
	case "object_assignment_pattern":
		return n.Field("left"), n.Field("left")
	case "rest_pattern":
		return syntax.Node{}, n.First()
	}
	return n, n
}

// readUses follows every mention of an imported name that no local name hides.
func (r *importReader) readUses() {
	if len(r.bindings) == 0 {
		return
	}
	hidden := map[string]text.Span{}
	for n := range r.tree.Root().Walk() {
		switch n.Kind() {
		case "identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern":
		default:
			continue
		}
		b, found := r.lookUp(n)
		if !found || b.node == n {
			continue
		}
		switch local := hidden[n.Text()]; {
		case local.Covers(n.Span()) && b.scope.Covers(local):
		case bindsName(n):
			hidden[n.Text()] = scopeOf(n)
		case isUse(n):
			r.follow(n, b.origin)
		}
	}
}

// lookUp finds the innermost binding of n. Calls come in source order.
func (r *importReader) lookUp(n syntax.Node) (innermost binding, found bool) {
	bindings, span := r.bindings[n.Text()], n.Span()
	for len(bindings) > 0 && bindings[0].scope.End <= span.Start {
		bindings = bindings[1:]
		r.bindings[n.Text()] = bindings
	}
	for _, b := range bindings {
		if b.scope.Covers(span) && (!found || innermost.scope.Covers(b.scope)) {
			innermost, found = b, true
		}
	}
	return innermost, found
}

func bindsName(n syntax.Node) bool {
	switch n.Parent().Kind() {
	case "variable_declarator":
		return n.Role() == "name"
	case "required_parameter", "optional_parameter":
		return n.Role() == "pattern"
	case "arrow_function", "catch_clause":
		return n.Role() == "parameter"
	case "for_in_statement", "assignment_pattern", "object_assignment_pattern":
		return n.Role() == "left"
	case "object_pattern", "array_pattern", "pair_pattern", "rest_pattern":
		return true
	}
	return false
}

// isUse tells a reference to a local name from a name in another module, or an HTML tag.
func isUse(n syntax.Node) bool {
	switch parent := n.Parent(); parent.Kind() {
	case "export_specifier":
		return n.Role() == "name" && !parent.Parent().Parent().Field("source").Exists()
	case "jsx_opening_element", "jsx_self_closing_element":
		return n.Text() != strings.ToLower(n.Text())
	case "import_specifier", "namespace_export", "jsx_closing_element":
		return false
	}
	return true
}
