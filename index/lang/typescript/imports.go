package typescript

import (
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

// importReader finds a file's imports and what it takes through them.
type importReader struct {
	tree  *syntax.Tree
	facts *lang.Facts
	// bindings lists, in source order, what each local name was imported as.
	bindings map[string][]binding
	seen     map[lang.Use]bool
	// exportedAs maps an exported expression, by where it ends, to its exported name.
	exportedAs map[int32]string
}

func readImports(tree *syntax.Tree, exports []export, facts *lang.Facts) {
	r := importReader{tree: tree, facts: facts, bindings: map[string][]binding{}, seen: map[lang.Use]bool{}, exportedAs: map[int32]string{}}
	for _, e := range exports {
		if e.owner == "" {
			r.exportedAs[e.value.Span().End] = e.as
		}
	}
	members := map[string]bool{}
	for n := range tree.Root().Walk() {
		switch n.Kind() {
		case "import_statement":
			r.importStatement(n)
		case "export_statement":
			r.exportStatement(n)
		case "import":
			if n.IsNamed() {
				r.call(n.Parent(), lang.Dynamic)
			}
		case "identifier":
			r.identifier(n)
		case "comment":
			r.comment(n)
		case "new_expression":
			r.address(n)
		case "member_expression":
			if n.Role() == "function" {
				r.loaderCall(n.Parent())
			}
		case "property_identifier", "private_property_identifier":
			if n.Role() == "property" || n.Parent().Kind() == "pair_pattern" {
				members[n.Text()] = true
			}
		case "shorthand_property_identifier_pattern": // `const {open} = client` takes a member too
			members[n.Text()] = true
		}
	}
	for name := range members {
		facts.Members = append(facts.Members, lang.MemberKey(name))
	}
	r.readUses()
}

func (r *importReader) add(spec string, span text.Span, kind lang.EdgeKind, statement syntax.Node) int32 {
	r.facts.Imports = append(r.facts.Imports, lang.Import{Spec: spec, Kind: kind, Span: span, Line: statement.Line()})
	return int32(len(r.facts.Imports) - 1)
}

func (r *importReader) importStatement(n syntax.Node) {
	clause := n.Child("import_clause")
	required := n.Child("import_require_clause")
	source := n.Field("source")
	if required.Exists() {
		source = required.Field("source")
	}
	if !source.Exists() {
		return
	}
	kind := lang.Value
	if n.Child("type").Exists() || n.Child("typeof").Exists() || (clause.First().Kind() == "named_imports" && allTypes(clause.First())) {
		kind = lang.TypeOnly
	}
	whole := origin{index: r.add(stringValue(source), source.Span(), kind, n)}
	if required.Exists() {
		r.bind(required.First(), whole, n)
		if endsInWord(r.tree.Source[:n.Span().Start], "export") { // masked
			r.use(whole, required.First().Text(), n)
		}
	}
	for part := range clause.Named() {
		switch part.Kind() {
		case "identifier":
			r.use(whole.member("default"), "", part)
			r.bind(part, whole.member("default"), n)
		case "namespace_import":
			r.bind(part.First(), whole, n)
		case "named_imports":
			for specifier := range part.Named() {
				if name := specifier.Field("name"); name.Exists() {
					r.use(whole.member(keyName(name)), "", specifier)
					r.bind(last(specifier), whole.member(keyName(name)), n)
				}
			}
		}
	}
}

// allTypes reports whether braces hold at least one name, and `type` before each.
func allTypes(list syntax.Node) bool {
	for specifier := range list.Named() {
		if !specifier.Child("type").Exists() {
			return false
		}
	}
	return list.First().Exists()
}

func (r *importReader) exportStatement(n syntax.Node) {
	source := n.Field("source")
	clause := n.Child("export_clause")
	if !source.Exists() {
		return
	}
	kind := lang.Value
	// The `type` of `export type *` is masked, so only the source shows it.
	marked := strings.HasPrefix(strings.TrimSpace(strings.TrimPrefix(n.Text(), "export")), "type")
	if marked || n.Child("type").Exists() || allTypes(clause) {
		kind = lang.TypeOnly
	}
	whole := origin{index: r.add(stringValue(source), source.Span(), kind, n)}
	if namespace := n.Child("namespace_export"); namespace.Exists() {
		r.use(whole, namespaceName(namespace), n)
	} else if !clause.Exists() {
		r.use(whole, lang.All, n)
	}
	for specifier := range clause.Named() {
		if name := specifier.Field("name"); name.Exists() {
			r.use(whole.member(keyName(name)), keyName(last(specifier)), specifier)
		}
	}
}

// namespaceName is the ns of `* as ns`.
func namespaceName(n syntax.Node) string {
	if !n.First().Exists() {
		return "default"
	}
	return keyName(n.First())
}

func (r *importReader) identifier(n syntax.Node) {
	name := n.Text()
	if name == "require" && n.Role() == "function" {
		r.call(n.Parent(), lang.Value)
	} else if strings.HasSuffix(name, ")") {
		if module, span, ok := maskedImport(n); ok {
			r.imported(n, module, span, lang.Dynamic)
		}
	}
}

func (r *importReader) call(call syntax.Node, kind lang.EdgeKind) {
	argument := unwrap(call.Field("arguments").First())
	if module, ok := constantString(argument); ok && module != "" {
		r.imported(call, module, argument.Span(), kind)
	} else {
		r.computed(argument, kind)
	}
}

// imported records an import that is an expression or a type.
func (r *importReader) imported(n syntax.Node, module string, span text.Span, kind lang.EdgeKind) {
	if inType(n) {
		kind = lang.TypeOnly
	}
	r.follow(n, origin{index: r.add(module, span, kind, statementOf(n)), promised: kind == lang.Dynamic})
}

// inType reports whether n, with the members taken of it, stands where a type does.
func inType(n syntax.Node) bool {
	for n = n.Parent(); n.Kind() == "member_expression" || n.Kind() == "nested_identifier"; {
		n = n.Parent()
	}
	switch kind := n.Kind(); kind {
	case "type_query", "nested_type_identifier", "type_annotation", "type_arguments", "type_alias_declaration":
		return true
	case "instantiation_expression", "subscript_expression":
		return n.Parent().Kind() == "type_query"
	default:
		return strings.HasSuffix(kind, "_type")
	}
}

// statementOf returns the statement that an import belongs to. The climb stops
// at a function, list or object, since the start of a long table of lazy
// imports says nothing about each.
func statementOf(n syntax.Node) syntax.Node {
	for {
		switch parent := n.Parent(); parent.Kind() {
		case "await_expression", "member_expression", "variable_declarator", "lexical_declaration", "variable_declaration",
			"export_statement", "expression_statement", "return_statement", "assignment_expression",
			"parenthesized_expression", "as_expression", "type_query", "nested_type_identifier", "type_alias_declaration":
			n = parent
		default:
			return n
		}
	}
}

// isImported reports whether a value is a module, or a member of one, and nothing more.
func isImported(value syntax.Node) bool {
	for value = unwrap(value); value.Kind() == "member_expression"; {
		value = unwrap(value.First())
	}
	return isModule(value)
}

// isModule reports whether a value is `require('m')` or `await import('m')`.
func isModule(value syntax.Node) bool {
	callee := "require"
	value = unwrap(value)
	if value.Kind() == "await_expression" {
		value, callee = unwrap(value.First()), "import"
	}
	if value.Kind() != "call_expression" || value.Field("function").Text() != callee {
		return false
	}
	_, constant := constantString(unwrap(value.Field("arguments").First()))
	return constant
}
