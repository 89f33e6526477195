package typescript

import (
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
)

// module is a file's statements, sorted by what they do.
type module struct {
	declarations []*declaration
	exports      []export
	aliases      []lang.Alias
	// forwards are the `export … from` statements; rest are those that declare nothing.
	forwards, rest []syntax.Node
}

// declaration is a name that gets a fingerprint, with the syntax that declares it.
type declaration struct {
	lang.Decl
	// node is the declaration without `export`. value is the function, class,
	// type or expression that the name stands for, which may be node itself.
	node, value syntax.Node
	decorators  []syntax.Node
	members     []member
	// parent is the class or namespace that must be public for this to be.
	parent *declaration
}

// site is where a statement stands.
type site struct {
	namespace *declaration
	// statement includes `export` and `declare`.
	statement syntax.Node
	exported  bool
	// ambient is set under `declare`, where a namespace exports all it holds.
	ambient bool
}

func readModule(tree *syntax.Tree) *module {
	m := &module{}
	m.block(tree.Root(), site{})
	m.applyExports()
	// The surface of a component is its properties and its markup, which archls does not read.
	hasSurface := !isComponent(tree.Extension)
	for _, d := range m.declarations { // parents come first
		d.Public = d.Public && hasSurface && (d.parent == nil || d.parent.Public)
	}
	return m
}

func (m *module) block(block syntax.Node, at site) {
	for at.statement = range block.Named() {
		if at.statement.Kind() == "ERROR" {
			m.block(at.statement, at)
		} else if !m.statement(at.statement, at) {
			m.rest = append(m.rest, at.statement)
		}
	}
}

// statement reads n, and reports whether it imports, exports or declares.
func (m *module) statement(n syntax.Node, at site) bool {
	switch n.Kind() {
	case "import_statement", "empty_statement", "hash_bang_line":
	case "import_alias":
		if at.exported {
			m.declare(lang.Constant, n.First(), n, last(n), at)
		}
	case "export_statement":
		return m.exportStatement(n, at)
	case "ambient_declaration":
		at.ambient = true
		if !n.Child("global").Exists() {
			return m.statement(n.First(), at)
		}
		m.block(n.First(), site{exported: true, ambient: true})
	case "expression_statement":
		if n.First().Kind() == "internal_module" {
			return m.statement(n.First(), at)
		}
		return isImported(n.First()) || (at.namespace == nil && m.commonJS(unparenthesize(n.First()), at))
	case "internal_module", "module":
		if n.Field("name").Kind() == "string" { // describes some other module
			return false
		}
		d := m.namespace(n.Field("name"), n, at)
		m.block(n.Field("body"), site{namespace: d, exported: at.ambient, ambient: at.ambient})
	case "lexical_declaration", "variable_declaration":
		m.variables(n, at)
	case "function_declaration", "generator_function_declaration", "function_signature":
		m.declare(lang.Function, n.Field("name"), n, n, at)
	case "class_declaration", "abstract_class_declaration", "enum_declaration":
		m.declare(lang.Type, n.Field("name"), n, n, at)
	case "interface_declaration":
		m.declare(lang.Interface, n.Field("name"), n, n, at)
	case "type_alias_declaration":
		m.declare(lang.Type, n.Field("name"), n, n.Field("value"), at)
	default:
		return false
	}
	return true
}

// namespace declares each name of `namespace a.b`, and returns the innermost.
func (m *module) namespace(name, n syntax.Node, at site) *declaration {
	if !name.IsLeaf() {
		at.namespace = m.namespace(name.First(), n, at)
		at.exported = true
		name = last(name)
	}
	return m.declare(lang.Type, name, n, n, at)
}

func (m *module) variables(n syntax.Node, at site) {
	kind := lang.Variable
	if n.Child("const").Exists() {
		kind = lang.Constant
	}
	alone := n.First() == last(n)
	for declarator := range n.Named() {
		name := declarator.Field("name")
		value := declarator.Field("value")
		if !alone {
			at.statement = declarator
		}
		switch {
		case isImported(value) && (!at.exported || name.Kind() == "identifier"):
		case name.Kind() == "identifier" && kind == lang.Constant:
			m.declare(kindOf(value), name, declarator, value, at)
		default:
			for _, bound := range boundNames(nil, name) {
				m.declare(kind, bound, declarator, value, at)
			}
		}
	}
}

// boundNames appends the names that a pattern binds.
func boundNames(names []syntax.Node, pattern syntax.Node) []syntax.Node {
	switch pattern.Kind() {
	case "identifier", "shorthand_property_identifier_pattern":
		return append(names, pattern)
	case "pair_pattern":
		return boundNames(names, pattern.Field("value"))
	case "assignment_pattern", "object_assignment_pattern", "rest_pattern":
		return boundNames(names, pattern.First())
	case "object_pattern", "array_pattern":
		for element := range pattern.Named() {
			names = boundNames(names, element)
		}
	}
	return names
}

// kindOf tells what a name that is bound to value for good is.
func kindOf(value syntax.Node) lang.DeclKind {
	switch value = unwrap(value); {
	case isFunction(value):
		return lang.Function
	case isClass(value):
		return lang.Type
	}
	return lang.Constant
}

func isFunction(n syntax.Node) bool {
	switch n.Kind() {
	case "arrow_function", "function_expression", "generator_function", "method_definition":
		return true
	}
	return false
}

func isClass(n syntax.Node) bool {
	switch n.Kind() {
	case "class", "class_declaration", "abstract_class_declaration":
		return n.IsNamed()
	}
	return false
}

func (m *module) declare(kind lang.DeclKind, name, node, value syntax.Node, at site) *declaration {
	return m.declareAs(name.Text(), kind, name, node, value, at)
}

// declareAs adds a declaration, and the methods of a class after it. mark stands for the name in the source.
func (m *module) declareAs(name string, kind lang.DeclKind, mark, node, value syntax.Node, at site) *declaration {
	d := &declaration{node: node, value: value, parent: at.namespace, Decl: lang.Decl{
		Name: name, Kind: kind, Public: at.exported, Span: at.statement.Span(), NameSpan: mark.Span(),
	}}
	if at.namespace != nil {
		d.Owner = at.namespace.Symbol()
	}
	if d.Name == "" { // half typed
		return d
	}
	m.declarations = append(m.declarations, d)
	for decorator := range at.statement.Fields("decorator") {
		d.decorators = append(d.decorators, decorator)
	}
	if at.statement != value {
		for decorator := range value.Fields("decorator") {
			d.decorators = append(d.decorators, decorator)
		}
	}
	d.readMembers()
	for _, member := range d.members {
		if member.function.Exists() {
			method := &declaration{Decl: member.decl(d, lang.Method), node: member.node, value: member.function, decorators: member.decorators, parent: d}
			method.Public = !member.private && member.name != "constructor"
			m.declarations = append(m.declarations, method)
		}
	}
	return d
}

// isDestructured reports whether d is one of the names in a pattern.
func (d *declaration) isDestructured() bool {
	return d.node.Kind() == "variable_declarator" && d.node.Field("name").Kind() != "identifier"
}
