package python

// This file reads statements for the graph of declarations. A name that a module or a class assigns is a
// declaration, once for each assignment, and has the types of them all unless one is annotated.

import (
	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/lang/xref"
)

type xrefReader struct {
	*xref.Builder
	// class is the one that the walk is in, at any depth.
	class *classBody
	// body is the function that the walk is in, or nil at the top of a module or class.
	body *functionBody
	// annotated holds the module's variables that have a declared type.
	annotated map[string]bool
}

type classBody struct {
	id xref.ID
	// visible holds the names that its statements have bound so far. Its methods' bodies cannot see them.
	visible map[string]bool
	// settled holds the members whose type an assignment to self does not change.
	settled map[string]bool
	isEnum  bool
}

type functionBody struct {
	// self is the name of a method's receiver.
	self              string
	returned, yielded []xref.Term
}

// fields is the member of a class that its keyword arguments are members of, if it is a dataclass or the like.
const fields = "__fields"

// Xrefs implements xref.Language.
func (Language) Xrefs(_ string, tree *syntax.Tree) *xref.File {
	r := &xrefReader{Builder: xref.NewBuilder(), annotated: map[string]bool{}}
	r.statements(tree.Root())
	return r.File()
}

func (r *xrefReader) statements(parent syntax.Node) {
	for _, n := range operands(parent) {
		r.statement(n)
	}
}

func (r *xrefReader) statement(n syntax.Node) {
	switch n.Kind() {
	case "import_statement":
		r.importStatement(n)
	case "import_from_statement":
		r.fromImport(n)
	case "decorated_definition":
		decorators := declaration{statement: n}.decorators()
		for _, decorator := range decorators {
			r.value(decorator)
		}
		r.definition(n.Field("definition"), decorators)
	case "function_definition", "class_definition":
		r.definition(n, nil)
	case "type_alias_statement":
		if sides := operands(n); len(sides) == 2 {
			r.SetType(r.Declare(xref.Alias, sides[0].Find("identifier")), r.typed(sides[1]))
		}
	case "block":
		r.Block(func() { r.statements(n) })
	case "for_statement":
		element := r.element(r.value(n.Field("right")))
		r.Block(func() {
			r.assign(n.Field("left"), element)
			r.statements(n.Field("body"))
		})
		r.statement(n.Field("alternative"))
	case "with_item":
		r.withItem(n.First())
	case "except_clause", "except_group_clause":
		r.Block(func() { r.except(n) })
	case "match_statement":
		r.match(n)
	case "return_statement":
		if value := r.value(n.First()); r.body != nil && n.First().Exists() {
			r.body.returned = append(r.body.returned, value)
		}
	case "global_statement", "nonlocal_statement", "future_import_statement":
	default:
		r.value(n)
	}
}

func (r *xrefReader) importStatement(n syntax.Node) {
	for item := range n.Fields("name") {
		name, local := aliased(item)
		if item.Kind() == "aliased_import" {
			r.Link(local, r.Import(dottedText(name)), xref.Everywhere)
		} else {
			r.Link(name.First().Text(), r.Import(name.First().Text()), xref.Everywhere)
		}
	}
}

func (r *xrefReader) fromImport(n syntax.Node) {
	module := r.Import(dottedText(n.Field("module_name")))
	if n.Child("wildcard_import").Exists() {
		r.Link(xref.Glob, module, xref.Everywhere)
	}
	for item := range n.Fields("name") {
		name, local := aliased(item)
		r.Link(local, r.UseMember(module, name, xref.AnySpace), xref.Everywhere)
	}
}

func (r *xrefReader) withItem(n syntax.Node) {
	if n.Kind() != "as_pattern" {
		r.value(n)
		return
	}
	manager := r.value(n.First())
	entered := r.Else(r.Call(r.Member(manager, "__enter__")), r.Await(r.Call(r.Member(manager, "__aenter__"))), r.Member(manager, xref.Element))
	r.assign(n.Field("alias").First(), entered)
}

func (r *xrefReader) except(n syntax.Node) {
	for _, part := range operands(n) {
		if part.Kind() == "as_pattern" {
			r.assign(part.Field("alias").First(), r.instanceOfAny(part.First()))
		} else {
			r.statement(part)
		}
	}
}

// instanceOfAny reads a class, or a tuple of them.
func (r *xrefReader) instanceOfAny(n syntax.Node) xref.Term {
	n = bare(n)
	if !isTuple(n) {
		return r.typed(n)
	}
	return r.Union(r.types(operands(n))...)
}

func (r *xrefReader) match(n syntax.Node) {
	subject := n.Field("subject")
	r.value(subject)
	for _, clause := range operands(n.Field("body")) {
		r.Block(func() {
			for _, part := range operands(clause) {
				if part.Kind() != "case_pattern" {
					r.statement(part)
				} else if matched := r.casePattern(part, xref.Unknown); matched != xref.Unknown {
					r.Bind(subject.Text(), matched)
				}
			}
		})
	}
}

// casePattern binds the names of a pattern to the parts of a value, and returns the class that it tests for.
func (r *xrefReader) casePattern(n syntax.Node, value xref.Term) (matched xref.Term) {
	parts := operands(n)
	switch n.Kind() {
	case "dotted_name":
		if len(parts) == 1 {
			r.Bind(n.Text(), value)
		} else {
			r.dotted(n)
		}
	case "class_pattern":
		matched = r.Instance(r.dotted(parts[0]))
		for _, part := range parts[1:] {
			r.casePattern(part, matched)
		}
	case "keyword_pattern":
		if member := r.UseKey(value, parts[0], xref.AnySpace); len(parts) > 1 {
			r.casePattern(parts[1], member)
		}
	case "as_pattern":
		matched = r.casePattern(parts[0], value)
		r.Bind(parts[len(parts)-1].Text(), matched)
	default:
		for _, part := range parts {
			matched = r.casePattern(part, value)
		}
	}
	return matched
}

func (r *xrefReader) dotted(n syntax.Node) xref.Term {
	term := r.name(n.First())
	for _, name := range operands(n)[1:] {
		term = r.UseMember(term, name, xref.AnySpace)
	}
	return term
}

func (r *xrefReader) inClassBody() bool { return r.class != nil && r.Scope() == r.class.id }

func (r *xrefReader) assignment(n syntax.Node) xref.Term {
	target, annotation, written := bare(n.Field("left")), n.Field("type"), bare(n.Field("right"))
	if r.body == nil && target.Kind() == "identifier" {
		if lastName(written) == "TypeVar" && written.Kind() == "call" {
			r.typeVariable(target, written)
			return xref.Unknown
		}
		if lastName(annotation) == "TypeAlias" || (!annotation.Exists() && looksLikeType(written)) {
			r.SetType(r.declare(xref.Alias, target), r.typed(written))
			return xref.Unknown
		}
	}
	declared, value := r.typed(annotation), r.value(written)
	if declared == xref.Unknown || (lastName(annotation) == "Final" && bare(annotation).IsLeaf()) {
		r.assign(target, value)
		return value
	}
	if target.Kind() == "identifier" && r.body != nil {
		r.Assign(target.Text(), declared)
		r.BindTyped(target.Text(), declared)
		return value
	}
	r.assign(target, declared)
	if r.class != nil && (r.inClassBody() || r.isOwnField(target)) {
		r.class.settled[lastName(target)] = true
	} else if r.body == nil {
		r.annotated[target.Text()] = true
	}
	return value
}

func (r *xrefReader) typeVariable(name, call syntax.Node) {
	bound := xref.Unknown
	for _, argument := range operands(call.Field("arguments")) {
		if argument.Field("name").Text() == "bound" {
			bound = r.typed(argument.Field("value"))
		}
	}
	r.SetType(r.declare(xref.TypeParameter, name), bound)
}

// declare adds a name to the module or the class that the walk is in.
func (r *xrefReader) declare(kind xref.Kind, name syntax.Node) xref.ID {
	if r.inClassBody() {
		r.class.visible[name.Text()] = true
	}
	return r.Declare(kind, name)
}

func (r *xrefReader) isOwnField(target syntax.Node) bool {
	return target.Kind() == "attribute" && r.body != nil && r.body.self != "" && bare(target.First()).Text() == r.body.self
}

// assign gives a value to the target of an assignment.
func (r *xrefReader) assign(target syntax.Node, value xref.Term) {
	switch target = bare(target); {
	case isTuple(target) || target.Kind() == "list_pattern" || target.Kind() == "list":
		for position, item := range operands(target) {
			r.assign(item, r.Item(value, position))
		}
	case target.Kind() == "list_splat_pattern":
		r.assign(target.First(), r.Generic("list", value))
	case r.isOwnField(target) && !r.class.settled[lastName(target)]:
		r.SetType(r.DeclareIn(r.class.id, xref.Variable, target.Field("attribute")), value)
	case target.Kind() != "identifier":
		r.value(target)
	case r.body != nil:
		if !r.Assign(target.Text(), value) {
			r.name(target) // a global
		}
	case r.inClassBody() && r.class.isEnum:
		r.SetType(r.declare(xref.Variable, target), r.Instance(r.Declared(r.class.id)))
	case r.inClassBody() || !r.annotated[target.Text()]:
		r.SetType(r.declare(xref.Variable, target), value)
	}
}
