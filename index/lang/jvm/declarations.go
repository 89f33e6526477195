package jvm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

// file is a source file, cut into declarations.
type file struct {
	source string
	kotlin bool
	// header holds the package and import statements.
	header nodes
	// top holds the declarations at the top, as a type holds its members.
	top declaration
}

// declaration is a name with the nodes that declare it.
type declaration struct {
	lang.Decl
	name        syntax.Node
	modifiers   []string
	annotations nodes
	// keyword is class, fun, val and so on, if the language has one there.
	keyword string
	// The signature is generics, receiver, params, result and clauses, and ends at headEnd.
	generics, receiver, params, result, clauses, body nodes
	headEnd                                           int32

	members, constructors []*declaration
	// rest is what a type holds besides: initializers, and whatever made no sense.
	rest  nodes
	depth int
}

func (d *declaration) has(modifiers ...string) bool {
	return slices.ContainsFunc(d.modifiers, func(m string) bool { return among(m, modifiers...) })
}

func (d *declaration) annotated(name string) bool {
	return slices.ContainsFunc(d.annotations, func(a syntax.Node) bool { return annotationName(a) == name })
}

func annotationName(a syntax.Node) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(a.Text(), "@"), "(")
	return name
}

func fileOf(tree *syntax.Tree) *file {
	f := &file{source: tree.Source, kotlin: tree.Extension == kotlinExtension}
	f.top.Public = true
	f.members(&f.top, nodes{}.open(tree.Root()))
	return f
}

var typeKeywords = strings.Fields("class interface @interface enum record object typealias")

// read sorts the parts of a declaration or a parameter.
func (f *file) read(parts nodes) *declaration {
	d := &declaration{}
	d.Span = parts.span()
	for i := 0; i < len(parts); i++ {
		n := parts[i]
		named := d.name.Exists()
		isType := among(d.keyword, typeKeywords...)
		switch kind := n.Kind(); {
		case kind == "{", among(kind, "=", "default") && !isType, n.Role() == "body",
			among(kind, "function_body", "getter", "setter", "property_delegate", "constructor_delegation_call", "value_arguments", "argument_list"):
			d.body = parts[i:len(parts):len(parts)]
			return d
		case kind == ";":
			continue
		case among(kind, "modifiers", "parameter_modifiers") && named:
			d.constructors = []*declaration{f.read(parts[i : i+1])}
		case among(kind, "modifiers", "parameter_modifiers"):
			for _, m := range (nodes{}).open(n) {
				if strings.HasPrefix(m.Text(), "@") {
					d.annotations = append(d.annotations, m)
				} else {
					d.modifiers = append(d.modifiers, strings.TrimSpace(m.Text()))
				}
			}
		case among(kind, typeKeywords...), among(kind, "fun", "binding_pattern_kind", "constructor"):
			d.keyword = cmp.Or(d.keyword, n.Text())
		case kind == "type_parameters":
			d.generics = parts[i : i+1]
		case kind == "(" && d.params == nil:
			end := min(parts.index(i, ")"), len(parts)-1)
			d.params, i = parts[i:end+1], end
		case !named && (n.Role() == "name" || (isName(n) && (f.kotlin || isType))):
			d.name, d.Name, d.NameSpan = n, nameOf(n), n.Span()
		case f.kotlin && !named:
			d.receiver = append(d.receiver, n)
		case f.kotlin && !isType && kind == ":":
			continue
		case !named, kind == "dimensions", f.kotlin && !isType && kind != "type_constraints":
			d.result = append(d.result, n)
		default:
			d.clauses = append(d.clauses, n)
		}
		d.headEnd = parts[i].Span().End
	}
	return d
}

// members reads the inside of a type, or the top of the file.
func (f *file) members(owner *declaration, ns nodes) {
	const deepest = 32 // each level lengthens the names of all below it
	if owner.depth > deepest {
		owner.rest = append(owner.rest, ns...)
		return
	}
	var last *declaration
	var loose nodes
	for i := 0; i < len(ns); i++ {
		n, count := ns[i], len(owner.members)
		switch kind := n.Kind(); {
		case among(kind, "{", "}", ",", ";"):
		case among(kind, "package_declaration", "import_declaration", "package_header", "import_header"):
			f.header = append(f.header, n)
		case kind == "file_annotation":
			f.top.annotations = append(f.top.annotations, n)
		case among(kind, "getter", "setter") && last != nil: // on a line of its own, it follows its property
			last.body = append(last.body, n)
			last.Span.End = n.Span().End
		case f.kotlin && strings.HasPrefix(n.Text(), "@") && among(kind, "prefix_expression", "call_expression", "navigation_expression", "simple_identifier"):
			loose = append(loose, n) // at the top of a file, an annotation may be read as a statement
		case among(kind, typeKeywords...) && isName(ns.at(i+1)): // the parser gave up on this type
			start, end := i, closing(ns, i)
			for among(ns.at(start-1).Kind(), "modifiers", "enum") {
				start--
			}
			f.addType(owner, f.read(ns[start:end]))
			i = end - 1
		case !f.declare(owner, n):
			owner.rest = append(owner.rest, n)
		}
		if len(owner.members) > count {
			last = owner.members[count]
			if loose != nil {
				last.annotations = append(loose, last.annotations...)
				last.Span.Start = loose[0].Span().Start
				loose = nil
			}
		}
	}
	owner.rest = append(owner.rest, loose...)
}

// closing finds the end of the type whose keyword is at i.
func closing(ns nodes, i int) int {
	for depth := 0; i < len(ns); i++ {
		switch kind := ns[i].Kind(); {
		case kind == "{":
			depth++
		case kind == "}":
			depth--
			if depth <= 0 {
				return i + 1
			}
		case depth == 0 && strings.HasSuffix(kind, "_declaration"):
			return i
		}
	}
	return i
}

// declare adds what n declares, and reports whether it declares anything.
func (f *file) declare(owner *declaration, n syntax.Node) bool {
	parts := nodes{}.open(n)
	d := f.read(parts)
	switch kind := n.Kind(); {
	case kind == "companion_object": // callers write its members as the class's own
		companion := declaration{Decl: owner.Decl, depth: owner.depth + 1}
		companion.Kind = lang.Type
		companion.Public = f.isPublic(owner, d)
		f.members(&companion, d.body)
		for _, member := range companion.members {
			member.modifiers = append(member.modifiers, "static")
		}
		owner.members = append(owner.members, companion.members...)
		owner.rest = slices.Concat(owner.rest, parts[:len(parts)-len(d.body)], companion.rest)
	case among(kind, "constructor_declaration", "secondary_constructor"):
		f.addConstructor(owner, d)
	case among(kind, "field_declaration", "constant_declaration", "local_variable_declaration"):
		kind := lang.Variable
		first := parts.index(0, "variable_declarator")
		if owner.Kind == lang.Interface || (d.has("static") && d.has("final")) {
			kind = lang.Constant
		}
		for one := range n.Fields("declarator") {
			if field := f.read(slices.Clone(parts[:first]).open(one)); field.Name != "" {
				field.Span = d.Span
				f.add(owner, field, kind)
			}
		}
	case d.Name == "":
		return false
	case among(kind, "enum_constant", "enum_entry"):
		d.keyword = "entry"
		f.add(owner, d, lang.Field)
	case among(d.keyword, typeKeywords...) && (kind == "type_alias" || strings.HasSuffix(kind, "_declaration")):
		f.addType(owner, d)
	case among(kind, "method_declaration", "function_declaration", "annotation_type_element_declaration"):
		if d.body.at(0).Kind() == "default" { // the value of an annotation's element is promised
			d.clauses, d.headEnd, d.body = d.body, d.Span.End, nil
		}
		f.add(owner, d, lang.Function)
	case kind == "property_declaration" && d.has("const"):
		f.add(owner, d, lang.Constant)
	case kind == "property_declaration":
		f.add(owner, d, lang.Variable)
	default:
		return false
	}
	return true
}

func (d *declaration) isType() bool { return d.Kind == lang.Type || d.Kind == lang.Interface }

func (f *file) isPublic(owner, d *declaration) bool {
	return owner.Public && !d.has("private", "internal") &&
		(f.kotlin || d.has("public", "protected") || owner.Kind == lang.Interface || among(d.keyword, "entry", "component"))
}

// add gives a declaration to its owner. A function or variable in a type is a method or field.
func (f *file) add(owner, d *declaration, kind lang.DeclKind) {
	switch {
	case owner == &f.top:
	case kind == lang.Variable, kind == lang.Function && owner.Kind == lang.Interface && len(d.body) == 0:
		kind = lang.Field
	case kind == lang.Function:
		kind = lang.Method
	}
	d.Owner, d.Kind, d.Public, d.depth = owner.Symbol(), kind, f.isPublic(owner, d), owner.depth+1
	owner.members = append(owner.members, d)
}

func (f *file) addType(owner, d *declaration) {
	kind, primary, inside := lang.Type, &declaration{}, d.body
	if strings.HasSuffix(d.keyword, "interface") {
		kind = lang.Interface
	}
	if d.constructors != nil {
		primary = d.constructors[0]
	}
	d.constructors, d.body = nil, nil
	f.add(owner, d, kind)
	if d.params != nil {
		primary.params, primary.keyword = d.params, "component"
		f.addConstructor(d, primary)
		for _, field := range f.parameters(d.params) {
			if !f.kotlin {
				field.keyword = "component"
			}
			field.body, field.headEnd = nil, field.Span.End
			if field.keyword != "" && field.Name != "" {
				f.add(d, field, lang.Field)
			}
		}
	}
	d.Inherits = d.keyword == "enum" || d.clauses.index(0, ":", "=", "superclass", "super_interfaces", "extends_interfaces") < len(d.clauses)
	f.members(d, inside)
}

// addConstructor makes no symbol: one of the type's own name would make that name ambiguous.
func (f *file) addConstructor(owner, d *declaration) {
	d.Name, d.Public = "", f.isPublic(owner, d)
	owner.constructors = append(owner.constructors, d)
}

// parameters reads each parameter as a variable, whose body is its default.
func (f *file) parameters(list nodes) (found []*declaration) {
	for start := 1; start < len(list); {
		end := list.index(start, ",", ")")
		if end > start {
			found = append(found, f.read(list[start:end]))
		}
		start = end + 1
	}
	return found
}

// walk visits the declarations below d, in the order written.
func (d *declaration) walk(visit func(*declaration)) {
	for _, member := range d.members {
		visit(member)
		member.walk(visit)
	}
}

func (d *declaration) head() text.Span { return text.Span{Start: d.Span.Start, End: d.headEnd} }

const anyType = "Any"

// extended names the type that an extension extends: anyType for a type parameter, and "" if d is no extension.
func (d *declaration) extended() string {
	if d.receiver == nil {
		return ""
	}
	name := anyType
	receiver := d.receiver.at(d.receiver.index(0, "user_type", "nullable_type"))
	for part := range cmp.Or(receiver.Child("user_type"), receiver).Named() {
		if isName(part) {
			name = nameOf(part)
		}
	}
	for parameter := range d.generics.at(0).Named() {
		if nameOf(parameter.Child("type_identifier")) == name {
			return anyType
		}
	}
	return name
}
