package python

import (
	"slices"
	"strconv"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
)

// declaration is a name of a module or class, with the syntax that declares it.
type declaration struct {
	lang.Decl
	// statement holds the decorators too; definition is the def or class alone.
	statement, definition syntax.Node
	binding
	// setIn is the method that sets a field on self.
	setIn string
	// members are a class's own, without those of nested classes.
	members []declaration
}

// binding is one target of an assignment.
type binding struct {
	target, annotation, value syntax.Node
	// position tells which item of value is meant, where it is not written as a tuple.
	position string
}

// declarations lists what a module declares. A name comes once for each overload or variant.
func declarations(root syntax.Node) []declaration {
	return declaredIn(root, "", readExports(root).has)
}

// flatten puts the members of each class after it.
func flatten(declared []declaration) []declaration {
	var all []declaration
	for _, d := range declared {
		all = append(append(all, d), flatten(d.members)...)
	}
	return all
}

func declaredIn(scope syntax.Node, owner string, public func(name string) bool) []declaration {
	var found []declaration
	add := func(d declaration, kind lang.DeclKind, name syntax.Node) {
		if name.Text() == "" {
			return
		}
		d.Decl = lang.Decl{
			Name: name.Text(), Owner: owner, Kind: kind, Public: public(name.Text()),
			Span: d.statement.Span(), NameSpan: name.Span(),
		}
		if d.definition.Kind() == "class_definition" {
			d.Inherits, d.members = slices.ContainsFunc(bases(d.definition), isRealBase), members(d)
		}
		found = append(found, d)
	}
	for statement := range statements(scope) {
		d := declaration{statement: statement, definition: statement}
		if statement.Kind() == "decorated_definition" {
			d.definition = statement.Field("definition")
		}
		switch d.definition.Kind() {
		case "class_definition":
			add(d, lang.Type, d.definition.Field("name"))
		case "function_definition":
			if owner == "" {
				add(d, lang.Function, d.definition.Field("name"))
			} else {
				add(d, lang.Method, d.definition.Field("name"))
			}
		case "type_alias_statement":
			if sides := operands(statement); len(sides) == 2 {
				d.target, d.value = sides[0], sides[1]
				add(d, lang.Type, d.target.Find("identifier"))
			}
		default:
			for _, d.binding = range bindings(statement.First()) {
				if name := d.target.Text(); d.target.Kind() == "identifier" && name != "_" && !isDunder(name) {
					add(d, d.kind(owner), d.target)
				}
			}
		}
	}
	return found
}

// members lists what a class's body declares, then the other fields that its methods set.
func members(class declaration) []declaration {
	public := func(name string) bool { return class.Public && !isPrivate(name) }
	found := declaredIn(class.definition.Field("body"), class.Symbol(), public)
	known := map[string]bool{}
	var constructors, others []declaration
	for _, member := range found {
		known[member.Name] = true
		if member.isConstructor() {
			constructors = append(constructors, member)
		} else if member.Kind == lang.Method {
			others = append(others, member)
		}
	}
	for _, method := range append(constructors, others...) {
		for _, b := range setOn(method.receiver().name, method.definition.Field("body"), nil) {
			name := b.target.Field("attribute")
			if known[name.Text()] || isDunder(name.Text()) {
				continue
			}
			known[name.Text()] = true
			found = append(found, declaration{binding: b, setIn: method.Name, Decl: lang.Decl{
				Name: name.Text(), Owner: method.Owner, Kind: lang.Field, Public: public(name.Text()),
				Span: b.target.Parent().Span(), NameSpan: name.Span(),
			}})
		}
	}
	return found
}

// setOn appends the assignments to attributes of self that stand below n.
func setOn(self string, n syntax.Node, found []binding) []binding {
	for child := range n.Named() {
		switch kind := child.Kind(); {
		case kind == "expression_statement":
			for _, b := range bindings(child.First()) {
				if b.target.Kind() == "attribute" && bare(b.target.First()).Text() == self {
					found = append(found, b)
				}
			}
		case kind == "block", strings.HasSuffix(kind, "_statement"), strings.HasSuffix(kind, "_clause"):
			found = setOn(self, child, found)
		}
	}
	return found
}

// bindings lists the targets of an assignment, also a chained or unpacking one.
func bindings(assignment syntax.Node) []binding {
	if assignment.Kind() != "assignment" {
		return nil
	}
	value := assignment
	for value.Kind() == "assignment" {
		value = value.Field("right")
	}
	var found []binding
	for n := assignment; n.Kind() == "assignment"; n = n.Field("right") {
		found = binding{target: n.Field("left"), annotation: n.Field("type"), value: value}.unpack(found)
	}
	return found
}

func (b binding) unpack(found []binding) []binding {
	switch b.target = bare(b.target); {
	case b.target.Kind() == "list_splat_pattern":
		return binding{target: b.target.First(), value: b.value, position: b.position + "*"}.unpack(found)
	case !isTuple(b.target) && b.target.Kind() != "list_pattern":
		return append(found, b)
	}
	targets := operands(b.target)
	values := operands(bare(b.value))
	paired := b.position == "" && isTuple(bare(b.value)) && len(values) == len(targets)
	for i, target := range targets {
		item := binding{target: target, value: b.value, position: b.position + "[" + strconv.Itoa(i) + "]"}
		if paired {
			item.value, item.position = values[i], ""
		}
		found = item.unpack(found)
	}
	return found
}

func (b binding) kind(owner string) lang.DeclKind {
	switch {
	case owner != "":
		return lang.Field
	case b.annotationName() == "TypeAlias":
		return lang.Type
	case b.isConstant():
		return lang.Constant
	}
	return lang.Variable
}

func (b binding) isConstant() bool {
	name := b.target.Text()
	return (name == strings.ToUpper(name) && name != strings.ToLower(name)) || b.annotationName() == "Final"
}

// annotationName is lastName of the annotation, be it quoted or not.
func (b binding) annotationName() string { return lastName(unquoted(bare(b.annotation))) }

func (d declaration) isConstructor() bool { return d.Kind == lang.Method && d.Name == "__init__" }

func (d declaration) decorators() []syntax.Node {
	var found []syntax.Node
	for child := range d.statement.Named() {
		if child.Kind() == "decorator" {
			found = append(found, child.First())
		}
	}
	return found
}

// bases lists a class's bases and keywords, without `object`, which goes without saying.
func bases(class syntax.Node) []syntax.Node {
	return slices.DeleteFunc(operands(class.Field("superclasses")), func(n syntax.Node) bool { return bare(n).Text() == "object" })
}

// isRealBase reports whether a base can bring members that a doc would name.
func isRealBase(n syntax.Node) bool {
	name := lastName(n)
	return n.Kind() != "keyword_argument" && name != "ABC" && name != "Generic" && name != "Protocol"
}

func isPrivate(name string) bool { return strings.HasPrefix(name, "_") }

func isDunder(name string) bool {
	return len(name) > 4 && strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
}
