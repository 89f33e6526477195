package typescript

// This file reads a module's imports, exports and statements for the graph of declarations.

import (
	"slices"
	"strings"

	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/lang/xref"
)

type xrefReader struct {
	*xref.Builder
	// untyped is set for JavaScript, where an assignment to `this` declares a field.
	untyped bool
	// isScript is set for a file that is no module, whose declarations are global.
	isScript bool
	// this is the receiver, and class the declaration that it belongs to.
	this  xref.Term
	class xref.ID
	// body is the function that the walk is in. It is nil where a variable is a declaration of the module.
	body *functionBody
	// sight is that of what the current statement declares.
	sight xref.Sight
}

// functionBody gathers what a function returns.
type functionBody struct {
	expected          xref.Term
	returned, yielded []xref.Term
}

// Xrefs implements xref.Language.
func (Language) Xrefs(extension string, tree *syntax.Tree) *xref.File {
	r := &xrefReader{Builder: xref.NewBuilder(), untyped: strings.Contains(extension, "js")}
	r.isScript = !r.untyped && !tree.Root().Child("import_statement").Exists() && !tree.Root().Child("export_statement").Exists()
	r.moduleStatements(tree.Root())
	return r.File()
}

func (r *xrefReader) moduleStatements(parent syntax.Node) {
	for n := range parent.Named() {
		r.sight = xref.Inside
		if r.Scope() != xref.Top || r.isScript {
			r.sight = xref.Everywhere
		}
		switch {
		case n.Kind() == "ERROR":
			r.moduleStatements(n)
		case n.Kind() == "expression_statement" && r.commonJS(unparenthesize(n.First())):
		default:
			r.statement(n)
		}
	}
}

// declare adds a declaration that a statement makes.
func (r *xrefReader) declare(kind xref.Kind, name syntax.Node) xref.ID {
	id := r.Declare(kind, name)
	if r.Scope() == xref.Top {
		r.Decl(id).Sight = r.sight
	}
	return id
}

func (r *xrefReader) statement(n syntax.Node) {
	switch n.Kind() {
	case "import_statement":
		r.importStatement(n)
	case "import_alias":
		r.Link(n.First().Text(), r.qualified(last(n), xref.AnySpace), r.sight)
	case "export_statement":
		r.exportStatement(n)
	case "lexical_declaration", "variable_declaration":
		for declarator := range n.Named() {
			r.declarator(declarator)
		}
	case "function_declaration", "generator_function_declaration", "function_signature":
		r.function(r.declare(xref.Function, n.Field("name")), n, xref.Unknown)
	case "class_declaration", "abstract_class_declaration":
		r.classDeclaration(r.declare(xref.Class, n.Field("name")), n)
	case "interface_declaration":
		r.interfaceDeclaration(n)
	case "enum_declaration":
		r.enum(n)
	case "type_alias_declaration":
		id := r.declare(xref.Alias, n.Field("name"))
		r.Within(id, func() {
			r.typeParameters(n)
			r.SetType(id, r.typed(n.Field("value")))
		})
	case "internal_module", "module":
		r.namespace(n.Field("name"), func() { r.moduleStatements(n.Field("body")) })
	case "ambient_declaration":
		if n.Child("global").Exists() {
			r.moduleStatements(n.First())
		} else {
			r.statement(n.First())
		}
	case "statement_block", "for_statement", "switch_body", "if_statement":
		r.block(func() { r.statements(n) })
	case "for_in_statement":
		r.block(func() { r.forIn(n) })
	case "catch_clause":
		r.block(func() {
			r.pattern(n.Field("parameter"), r.Foreign(""), r.bindLocal)
			r.statement(n.Field("body"))
		})
	case "return_statement":
		if r.body != nil && n.First().Exists() {
			r.body.returned = append(r.body.returned, r.value(n.First(), r.body.expected))
		}
	default:
		r.value(n, xref.Unknown)
	}
}

// block reads a block, whose variables are local even at the top of a module.
func (r *xrefReader) block(walk func()) {
	outer := r.body
	if outer == nil {
		r.body = &functionBody{}
	}
	r.Block(walk)
	r.body = outer
}

// statements reads those of a block. What they declare hides outer names from its start.
func (r *xrefReader) statements(parent syntax.Node) {
	for n := range parent.Named() {
		switch n.Kind() {
		case "function_declaration", "generator_function_declaration", "class_declaration":
			r.Bind(n.Field("name").Text(), r.Name(n.Field("name").Text(), xref.Values))
		case "lexical_declaration", "variable_declaration":
			for declarator := range n.Named() {
				for _, name := range boundNames(nil, declarator.Field("name")) {
					r.Bind(name.Text(), xref.Unknown)
				}
			}
		}
	}
	for n := range parent.Named() {
		r.statement(n)
	}
}

func (r *xrefReader) forIn(n syntax.Node) {
	element := r.Await(r.Member(r.value(n.Field("right"), xref.Unknown), xref.Element))
	if n.Child("in").Exists() {
		element = r.Foreign("string")
	}
	r.pattern(n.Field("left"), element, r.bindLocal)
	r.statement(n.Field("body"))
}

func (r *xrefReader) namespace(name syntax.Node, walk func()) {
	if !name.IsLeaf() && name.Kind() != "string" {
		r.namespace(name.First(), func() { r.namespace(last(name), walk) })
		return
	}
	r.Within(r.declare(xref.Namespace, name), walk)
}

func (r *xrefReader) bindLocal(name syntax.Node, value xref.Term) { r.Bind(name.Text(), value) }

func (r *xrefReader) declarator(n syntax.Node) {
	if n.Kind() != "variable_declarator" {
		return
	}
	sight, written := r.sight, n.Field("value")
	declared := r.typed(n.Field("type"))
	value := r.value(written, declared)
	r.sight = sight
	if n.Field("type").Exists() {
		value = r.Else(declared, value)
	}
	r.pattern(n.Field("name"), value, func(name syntax.Node, value xref.Term) {
		switch {
		case r.body != nil && declared != xref.Unknown:
			r.BindTyped(name.Text(), value)
		case r.body != nil && !written.Exists():
			r.Bind(name.Text(), r.Nothing())
		case r.body != nil:
			r.Bind(name.Text(), value)
		case isModule(written) && name.Role() == "name": // `module.exports` may have put one value in the module's place
			r.Link(name.Text(), r.Use(name, r.Member(value, "default")), sight)
			r.Link(name.Text(), value, sight)
		case isImported(written):
			r.Link(name.Text(), value, sight)
		default:
			r.SetType(r.declare(xref.Variable, name), value)
		}
	})
}

// pattern hands each name of a pattern, with its part of a value, to bind.
func (r *xrefReader) pattern(n syntax.Node, value xref.Term, bind func(syntax.Node, xref.Term)) {
	switch n.Kind() {
	case "identifier", "shorthand_property_identifier_pattern":
		bind(n, value)
	case "assignment_pattern":
		r.pattern(n.Field("left"), r.Else(value, r.value(n.Field("right"), value)), bind)
	case "rest_pattern":
		r.pattern(n.First(), value, bind)
	case "array_pattern":
		position := 0
		for element := range n.Children() {
			switch {
			case element.Kind() == ",":
				position++
			case element.Kind() == "rest_pattern":
				r.pattern(element, value, bind)
			case element.IsNamed():
				r.pattern(element, r.Item(value, position), bind)
			}
		}
	case "object_pattern":
		for property := range n.Named() {
			key, target := patternProperty(property)
			part := value
			if key.Kind() == "computed_property_name" {
				r.value(key, xref.Unknown)
				part = r.Member(value, xref.Indexed)
			} else if key.Exists() {
				part = r.Use(key, r.MemberIn(value, keyName(key), xref.Values))
			}
			if property.Kind() == "object_assignment_pattern" {
				part = r.Else(part, r.value(property.Field("right"), part))
			}
			r.pattern(target, part, bind)
		}
	case "member_expression", "subscript_expression":
		r.value(n, xref.Unknown)
	}
}

func (r *xrefReader) importStatement(n syntax.Node) {
	if required := n.Child("import_require_clause"); required.Exists() {
		module := r.Import(stringValue(required.Field("source")))
		r.Link(required.First().Text(), r.Use(required.First(), r.Member(module, "default")), xref.Inside)
		r.Link(required.First().Text(), module, xref.Inside)
	}
	module := r.Import(stringValue(n.Field("source")))
	for part := range n.Child("import_clause").Named() {
		switch part.Kind() {
		case "identifier":
			r.Link(part.Text(), r.Use(part, r.Member(module, "default")), xref.Inside)
		case "namespace_import":
			r.Link(part.First().Text(), module, xref.Inside)
		case "named_imports":
			for specifier := range part.Named() {
				name := specifier.Field("name")
				r.Link(last(specifier).Text(), r.Use(name, r.Member(module, keyName(name))), xref.Inside)
			}
		}
	}
}

func (r *xrefReader) exportStatement(n syntax.Node) {
	r.decorators(n)
	source, declared, keyword := n.Field("source"), n.Field("declaration"), n.Child("default")
	switch clause, namespace := n.Child("export_clause"), n.Child("namespace_export"); {
	case clause.Exists():
		for specifier := range clause.Named() {
			name := specifier.Field("name")
			term := r.Name(keyName(name), xref.AnySpace)
			if source.Exists() {
				term = r.Member(r.Import(stringValue(source)), keyName(name))
			}
			r.Link(keyName(last(specifier)), r.Use(name, term), xref.Outside)
		}
	case namespace.Exists():
		r.Link(namespaceName(namespace), r.Import(stringValue(source)), xref.Outside)
	case source.Exists():
		r.Link(xref.Glob, r.Import(stringValue(source)), xref.Outside)
	case declared.Exists() && keyword.Exists() && declared.Field("name").Exists():
		r.Link("default", r.Name(declared.Field("name").Text(), xref.AnySpace), xref.Outside)
		r.statement(declared)
	case declared.Exists():
		r.sight = xref.Everywhere
		r.statement(declared)
	case keyword.Exists():
		r.exportValue(keyword, "default", n.Field("value"))
	case n.Child("=").Exists():
		r.exportWhole(n.Child("="), n.First())
	}
}

// exportValue exports an expression under a name, for which mark stands in the source.
func (r *xrefReader) exportValue(mark syntax.Node, as string, written syntax.Node) {
	inner := unwrap(written)
	if kind := inner.Kind(); kind == "identifier" || kind == "shorthand_property_identifier" {
		r.Link(as, r.Use(inner, r.Name(inner.Text(), xref.AnySpace)), xref.Outside)
		return
	}
	if isImported(inner) {
		r.Link(as, r.value(inner, xref.Unknown), xref.Outside)
		return
	}
	if own := inner.Field("name"); as == "default" && own.Exists() {
		mark = own
	}
	kind := xref.Variable
	if isClass(inner) {
		kind = xref.Class
	}
	id := r.Declare(kind, mark)
	r.Link(as, r.Declared(id), xref.Outside)
	if mark != inner.Field("name") {
		r.Rename(id, "")
	}
	if kind == xref.Class {
		r.classDeclaration(id, inner)
	} else {
		r.SetType(id, r.value(written, xref.Unknown))
	}
}

// exportWhole reads a value that takes the place of the module.
func (r *xrefReader) exportWhole(mark, written syntax.Node) {
	object := unwrap(written)
	switch {
	case isModule(object):
		r.Link(xref.Glob, r.value(object, xref.Unknown), xref.Outside)
	case object.Kind() != "object":
		r.exportValue(mark, "default", written)
	default:
		r.Link("default", r.Instance(r.Declared(xref.Top)), xref.Outside)
		for property := range object.Named() {
			switch key := keyOf(property); {
			case property.Kind() == "spread_element":
				r.Link(xref.Glob, r.value(property.First(), xref.Unknown), xref.Outside)
			case property.Kind() == "pair":
				r.exportValue(key, keyName(key), property.Field("value"))
			default:
				r.exportValue(key, keyName(key), property)
			}
		}
	}
}

// commonJS reads an assignment to module.exports or one of its members, and reports whether n is one.
func (r *xrefReader) commonJS(n syntax.Node) bool {
	var targets []syntax.Node
	for ; n.Kind() == "assignment_expression"; n = unparenthesize(n.Field("right")) {
		targets = append(targets, n.Field("left"))
	}
	if slices.ContainsFunc(targets, isModuleExports) {
		r.exportWhole(last(targets[slices.IndexFunc(targets, isModuleExports)]), n)
		return true
	}
	for _, target := range targets {
		name, taken := memberTaken(target, target.First())
		if taken && (target.First().Text() == "exports" || isModuleExports(target.First())) && n.Field("operator").Kind() != "void" {
			r.exportValue(last(target), name, n)
			return true
		}
	}
	return false
}
