package cfamily

// This file reads declarations for the graph of declarations. Pointers, references and arrays are transparent.
// So are namespaces: what a file includes tells namesakes apart.

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/lang/xref"
	"github.com/archls/archls/index/text"
)

type xrefReader struct {
	*xref.Builder
	// inCode is set where a variable is local.
	inCode bool
	// template holds the parameters of the declaration that comes next.
	template syntax.Node
	// result is what the function should return.
	result xref.Term
}

// Xrefs implements xref.Language.
func (Language) Xrefs(_ string, tree *syntax.Tree) *xref.File {
	r := &xrefReader{Builder: xref.NewBuilder()}
	r.children(tree.Root())
	return r.File()
}

// declaration reads n if it is one.
func (r *xrefReader) declaration(n syntax.Node) bool {
	switch n.Kind() {
	case "namespace_definition", "linkage_specification":
		r.value(n.Field("body"), xref.Unknown)
	case "template_declaration":
		r.template = n.Field("parameters")
		for part := range n.Named() {
			if part.Role() != "parameters" {
				r.value(part, xref.Unknown)
			}
		}
		r.template = syntax.Node{}
	case "preproc_def", "preproc_function_def":
		r.macro(n)
	case "alias_declaration", "concept_definition":
		id := r.Declare(xref.Alias, n.Field("name"))
		r.Within(id, func() {
			r.typeParameters()
			r.SetType(id, r.typed(n.Field("type")))
		})
	case "function_definition":
		r.function(n, n.Field("declarator"))
	case "type_definition":
		r.typedef(n)
	case "declaration", "field_declaration":
		r.variables(n)
	case "struct_specifier", "union_specifier", "class_specifier", "enum_specifier":
		if n.Field("body").Exists() {
			r.typed(n)
		}
	case "preproc_include", "namespace_alias_definition", "friend_declaration":
	default:
		return false
	}
	return true
}

// macroWord matches a name in the body of a macro, with the sign before a member. It also matches strings, to pass over them.
var macroWord = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|(\.|->)?\s*\b([A-Za-z_]\w*)`)

// macro takes the words of a macro's body for uses by the macro.
func (r *xrefReader) macro(n syntax.Node) {
	kind, body := xref.Variable, n.Field("value")
	if n.Field("parameters").Exists() {
		kind = xref.Function
	}
	r.DeclareIn(xref.Top, kind, n.Field("name"))
	params := slices.Collect(n.Field("parameters").Named())
	for _, match := range macroWord.FindAllStringSubmatchIndex(body.Text(), -1) {
		if match[4] < 0 {
			continue
		}
		span, name := text.At(match[4], match[5]).Shift(int(body.Span().Start)), body.Text()[match[4]:match[5]]
		if match[2] >= 0 {
			r.UseAt(span, r.Member(xref.Unknown, name))
		} else if !slices.ContainsFunc(params, func(param syntax.Node) bool { return param.Text() == name }) {
			r.UseAt(span, r.Name(name, xref.AnySpace))
		}
	}
}

func (r *xrefReader) typeParameters() {
	for param := range r.template.Named() {
		if name := param.Child("type_identifier"); strings.Contains(param.Kind(), "type_parameter") && name.Exists() {
			r.AddTypeParam(name)
		}
	}
	r.template = syntax.Node{}
}

func (r *xrefReader) typedef(n syntax.Node) {
	written, value := n.Field("type"), xref.Unknown
	first, _, _ := unwrap(n.Field("declarator"))
	// `typedef struct a a;` only announces.
	if isSame := written.Field("name").Text() == first.Text(); !isSame || written.Field("body").Exists() {
		value = r.typed(written)
	}
	for declarator := range n.Fields("declarator") {
		name, _, _ := unwrap(declarator)
		r.SetType(r.Declare(xref.Alias, name), r.declared(value, declarator))
	}
}

// declared is the value of what a declarator names, which may be a pointer to a function.
func (r *xrefReader) declared(value xref.Term, declarator syntax.Node) xref.Term {
	for n := declarator; n.Exists(); n = n.Field("declarator") {
		r.value(n.Field("size"), xref.Unknown)
		if list := n.Field("parameters"); list.Exists() {
			r.Block(func() { value = r.Func(value, r.parameters(list)...) })
		}
	}
	return value
}

func (r *xrefReader) parameters(list syntax.Node) (values []xref.Term) {
	for param := range list.Named() {
		name, _, _ := unwrap(param.Field("declarator"))
		value := r.declared(r.typed(param.Field("type")), param.Field("declarator"))
		r.value(param.Field("default_value"), value)
		r.Bind(name.Text(), value)
		values = append(values, value)
	}
	return values
}

func (r *xrefReader) variables(n syntax.Node) {
	written := n.Field("type")
	if _, _, params := unwrap(n.Field("declarator")); params.Exists() && !r.inCode {
		for declarator := range n.Fields("declarator") {
			r.function(n, declarator)
		}
		return
	}
	base := r.typed(written)
	for declarator := range n.Fields("declarator") {
		name, _, params := unwrap(declarator)
		value := base
		if !params.Exists() {
			value = r.declared(base, declarator)
		}
		for param := range params.Named() { // in a function, `A a(b)` makes an A of b
			r.value(param.Field("type"), xref.Unknown)
		}
		given := r.initial(cmp.Or(declarator.Field("value"), n.Field("value"), n.Field("default_value")), value)
		if r.inCode {
			r.Bind(name.Text(), cmp.Or(value, given))
			continue
		}
		id := r.declareVisible(xref.Variable, name, n)
		r.Decl(id).Type, r.Decl(id).Prototype = cmp.Or(value, given), has(n, "extern")
	}
}

// declareVisible marks what is static, to which the linker ties nothing.
func (r *xrefReader) declareVisible(kind xref.Kind, name, statement syntax.Node) xref.ID {
	id := r.Declare(kind, name)
	r.Decl(id).Internal = r.Scope() == xref.Top && has(statement, "static")
	return id
}

// function reads a prototype or a definition. One with a qualified name extends its class.
func (r *xrefReader) function(n, declarator syntax.Node) {
	qualified := declarator
	for qualified.Exists() && qualified.Kind() != "qualified_identifier" && qualified.Kind() != "parameter_list" {
		qualified = cmp.Or(qualified.Field("declarator"), qualified.Child("function_declarator"))
	}
	if !qualified.Exists() {
		r.functionHere(n, declarator, r.Decl(r.Scope()).Name)
		return
	}
	owner, _ := r.qualifier(qualified)
	_, owners, _ := unwrap(declarator)
	extension := r.Declare(xref.Extension, syntax.Node{})
	r.SetType(extension, r.Instance(owner))
	r.Within(extension, func() { r.functionHere(n, declarator, strings.Join(owners[max(0, len(owners)-1):], "")) })
}

func (r *xrefReader) functionHere(n, declarator syntax.Node, class string) {
	name, _, params := unwrap(declarator)
	kind := xref.Function
	if name.Text() == class {
		kind = xref.Constructor
	}
	id := r.declareVisible(kind, name, n)
	if kind == xref.Constructor {
		r.Rename(id, constructor)
	} else if !n.Field("type").Exists() && r.Scope() == xref.Top { // as TEST(a, b) { … }, which uses a macro
		r.Rename(id, "")
		r.UseName(name, xref.AnySpace)
	}
	r.Decl(id).Prototype = !n.Field("body").Exists()
	r.Within(id, func() {
		r.typeParameters()
		inCode, result := r.inCode, r.result
		r.result = r.typed(n.Field("type"))
		r.SetType(id, r.result)
		for _, param := range r.parameters(params) {
			r.AddParam(param, false)
		}
		r.inCode = true
		r.value(n.Child("field_initializer_list"), xref.Unknown)
		r.value(cmp.Or(n.Field("body"), n.Child("try_statement")), xref.Unknown)
		r.inCode, r.result = inCode, result
	})
}

// compound reads the definition of a struct, a union, a class or an enum.
func (r *xrefReader) compound(n syntax.Node) xref.Term {
	name, _, _ := unwrap(n.Field("name"))
	inCode, body := r.inCode, n.Field("body")
	r.inCode = false
	defer func() { r.inCode = inCode }()
	if !name.Exists() && n.Parent().Kind() == "field_declaration" && !n.Parent().Field("declarator").Exists() && n.Kind() != "enum_specifier" {
		r.children(body) // the members of an unnamed union are those of what holds it
		return xref.Unknown
	}
	id := r.Declare(xref.Class, name)
	value := r.Instance(r.Declared(id))
	if n.Kind() == "enum_specifier" {
		r.enumerators(n, id, value)
		return value
	}
	r.Within(id, func() {
		r.typeParameters()
		for base := range n.Child("base_class_clause").Named() {
			if base.Kind() != "access_specifier" && base.Kind() != "virtual" {
				r.Header(func() { r.AddSuper(r.typed(base)) })
			}
		}
		r.children(body)
	})
	return value
}

// enumerators declares them in their enum, and beside it unless that is a class.
func (r *xrefReader) enumerators(n syntax.Node, enum xref.ID, value xref.Term) {
	for item := range n.Field("body").Walk() {
		if item.Kind() != "enumerator" {
			continue
		}
		r.SetType(r.DeclareIn(enum, xref.Variable, item.Field("name")), value)
		if !has(n, "class") && !has(n, "struct") {
			r.SetType(r.Declare(xref.Variable, item.Field("name")), value)
		}
		r.value(item.Field("value"), xref.Unknown)
	}
}
