package cfamily

import (
	"cmp"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

// declaration is a Decl with the nodes that it was read from.
type declaration struct {
	lang.Decl
	// node is the statement; declarator is the part of it that declares this name.
	node, declarator syntax.Node
	// function holds the parameters of a function or macro; members is the body of a type.
	function, members syntax.Node
	// earlier is the prototype that a definition fulfils, the type that a typedef renames, or the enumerator before.
	earlier *declaration
	fields  []*declaration
	// hidden is set on a private member.
	hidden, defined bool
}

// constructor is the name of every constructor, so that the name of a class means the class alone.
const constructor = "constructor"

// scope is where a statement stands.
type scope struct {
	owner string
	// class is the type whose body this is.
	class *declaration
	// internal is set in an unnamed namespace and in a private type; hidden after `private:`.
	internal, hidden bool
}

func (s scope) within(names ...string) scope {
	for _, name := range names {
		s.owner = strings.Clone(strings.TrimPrefix(s.owner+"."+name, "."))
	}
	return s
}

type reader struct {
	*mask
	unit         bool
	declarations []*declaration
	includes     []lang.Import
	// optional holds the offsets of the signs that a formatter may add or remove.
	optional map[int32]bool
}

func read(tree *syntax.Tree) *reader {
	r := &reader{mask: newMask(tree.Source), unit: !isHeader(tree.Extension)}
	r.block(tree.Root(), scope{})
	r.directives(tree)
	if r.strays != nil {
		if strays, err := cGrammar.ParseMasked(tree.Source, string(r.strays)); err == nil {
			r.directives(strays)
		}
	}
	r.dropPrototypes()
	slices.SortStableFunc(r.declarations, func(a, b *declaration) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	slices.SortFunc(r.includes, func(a, b lang.Import) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return r
}

// directives keeps the brackets of <x.h> in the Spec, since they change where it is looked for.
func (r *reader) directives(tree *syntax.Tree) {
	for n := range tree.Root().Walk() {
		switch n.Kind() {
		case "preproc_include":
			if path := n.Field("path"); len(path.Text()) > 2 {
				span := text.Span{Start: path.Span().Start + 1, End: path.Span().End - 1}
				r.includes = append(r.includes, lang.Import{Spec: strings.Clone(strings.Trim(path.Text(), `"`)), Span: span, Line: n.Line()})
			}
		case "preproc_def", "preproc_function_def":
			d := r.add(n.Field("name"), lang.Constant, n, scope{internal: r.unit})
			d.function = n.Field("parameters")
			if d.function.Exists() {
				d.Kind = lang.Function
			}
			d.Span = r.all.in(n.Span()).span()
		}
	}
}

// add declares a name, unless the parser made it up. The span takes in a template's head and masked macros.
func (r *reader) add(name syntax.Node, kind lang.DeclKind, n syntax.Node, in scope) *declaration {
	d := &declaration{node: n, hidden: in.hidden}
	for n.Parent().Kind() == "template_declaration" || n.Parent().Kind() == "linkage_specification" {
		n = n.Parent()
	}
	from := r.all.from(n.Span().Start)
	to := r.all.from(n.Span().End)
	for r.all.at(from-1).hidden && !r.all[from-1].alone {
		from--
	}
	if r.all.at(to).text == ";" && strings.HasSuffix(d.node.Kind(), "_specifier") {
		to++
	}
	d.Decl = lang.Decl{Name: spelling(r.all.in(name.Span())), Owner: in.owner, Kind: kind, Public: !in.internal && !in.hidden,
		Span: r.all[from:to].span(), NameSpan: r.all.in(name.Span()).span()}
	if name.Kind() == "operator_cast" {
		ts := r.all.in(name.Span())
		d.Name = spelling(ts[:ts.index("(")])
		d.NameSpan = ts[:ts.index("(")].span()
	}
	if d.Name != "" {
		r.declarations = append(r.declarations, d)
		if kind == lang.Field && in.class != nil {
			in.class.fields = append(in.class.fields, d)
		}
	}
	return d
}

func spelling(name tokens) string {
	var out strings.Builder
	for i, t := range name {
		if i == 1 && name[0].isWord() && t.isWord() {
			out.WriteByte(' ')
		}
		out.WriteString(t.text)
	}
	return out.String()
}

func (r *reader) block(parent syntax.Node, in scope) {
	for n := range parent.Named() {
		switch n.Kind() {
		case "access_specifier":
			in.hidden = n.Text() == "private"
		case "ERROR", "template_declaration", "declaration_list", "linkage_specification":
			r.block(n, in)
		case "friend_declaration":
			if in.class != nil && n.Child("function_definition").Exists() {
				r.block(n, scope{owner: in.class.Owner, internal: in.internal})
			}
		case "namespace_definition":
			inside := in
			inside.internal = in.internal || !n.Field("name").Exists()
			for name := range n.Field("name").Walk() {
				if name.Kind() == "namespace_identifier" && !n.Child("inline").Exists() {
					inside = inside.within(name.Text())
				}
			}
			r.idle = append(r.idle, text.Span{Start: n.Span().Start, End: n.Field("body").Span().Start + 1})
			r.block(n.Field("body"), inside)
		case "using_declaration":
			r.idle = append(r.idle, n.Span())
		case "alias_declaration", "concept_definition":
			d := r.add(n.Field("name"), lang.Type, n, in)
			d.Inherits, d.Public = true, d.Public && !r.unit
		case "struct_specifier", "union_specifier", "class_specifier", "enum_specifier":
			r.compound(n, n, in)
			if !n.Field("body").Exists() {
				r.idle = append(r.idle, n.Span())
			}
		case "function_definition", "declaration", "field_declaration", "type_definition":
			renamed := r.compound(n, n.Field("type"), in)
			for declarator := range n.Fields("declarator") {
				if !renamed {
					r.declare(n, declarator, in)
				}
			}
		}
	}
}

// unwrap finds the name in a declarator, the names that qualify it, and its parameters if it is a function.
func unwrap(n syntax.Node) (name syntax.Node, owners []string, function syntax.Node) {
	for {
		switch kind := n.Kind(); {
		case kind == "qualified_identifier":
			if owner := n.Field("scope"); owner.Exists() {
				owners = append(owners, cmp.Or(owner.Field("name"), owner).Text())
			}
			n = n.Field("name")
		case kind == "template_function" || kind == "template_type" || kind == "template_method":
			n = n.Field("name")
		case kind == "operator_cast":
			return n, owners, n.Find("parameter_list")
		case strings.HasSuffix(kind, "_declarator"):
			if kind != "parenthesized_declarator" && kind != "attributed_declarator" {
				function = n.Field("parameters")
			}
			inner := n.Field("declarator")
			if !inner.Exists() && (strings.Contains(kind, "parenthesized") || strings.Contains(kind, "reference") || kind == "attributed_declarator" || kind == "variadic_declarator") {
				inner = n.First()
			}
			n = inner
		default:
			return n, owners, function
		}
	}
}

// has reports whether a statement has a keyword among its specifiers.
func has(n syntax.Node, keyword string) bool {
	for child := range n.Children() {
		if child.Text() == keyword {
			return true
		}
	}
	return false
}

// declare reads a function, variable, field or typedef.
func (r *reader) declare(n, declarator syntax.Node, in scope) {
	name, owners, function := unwrap(declarator)
	inside := in.within(owners...)
	alias := n.Kind() == "type_definition"
	static := has(n, "static")
	extern := has(n, "extern")
	builds := (in.class != nil || len(owners) > 0) && strings.HasSuffix("."+inside.owner, "."+name.Text())
	if !n.Field("type").Exists() && !builds && name.Kind() != "destructor_name" && name.Kind() != "operator_cast" {
		return // as TEST(a, b) { ... }
	}
	kind := lang.Variable
	switch {
	case alias:
		kind = lang.Type
	case function.Exists() && (in.class != nil || len(owners) > 0):
		kind = lang.Method
	case function.Exists():
		kind = lang.Function
	case n.Kind() == "function_definition":
		return
	case in.class != nil:
		kind = lang.Field
	case has(n, "constexpr") || (has(n, "const") && declarator.Field("value").Exists() && !r.all.in(declarator.Field("declarator").Span()).has("*", "[")):
		kind = lang.Constant
	}
	d := r.add(name, kind, n, inside)
	d.declarator, d.Inherits = declarator, alias
	if kind == lang.Function || kind == lang.Method {
		d.function = function
		d.defined = n.Field("body").Exists() || n.Child("try_statement").Exists()
		if builds {
			d.Name = constructor
		}
		// Whether a member is public is for its class to say.
		d.Public = d.Public && len(owners) == 0 && (in.class != nil || !static || (!r.unit && d.defined))
		return
	}
	d.defined = !extern && (!alias || n.Field("type").Field("name").Text() != d.Name) // `typedef struct a a;` only announces
	if local := alias || static || (kind == lang.Constant && !extern); len(owners) > 0 || (in.class == nil && local && r.unit) {
		d.Public = false
	}
}

// compound reads the struct, union, class or enum that a statement defines, if any. It reports whether it took the declarators for its names.
func (r *reader) compound(n, typ syntax.Node, in scope) (renamed bool) {
	body := typ.Field("body")
	if !body.Exists() {
		return false
	}
	names := slices.Collect(typ.Fields("name"))
	renamed = n.Kind() == "type_definition"
	if renamed {
		names = slices.AppendSeq(names, n.Fields("declarator"))
	}
	inside := in // the members of a type with no name belong to what is around it
	for i, declarator := range names {
		name, owners, _ := unwrap(declarator)
		if i > 0 && name.Text() == inside.class.Name {
			continue
		}
		d := r.add(name, lang.Type, n, in.within(owners...))
		d.members = body
		d.Inherits = i > 0 || typ.Child("base_class_clause").Exists()
		d.Public = d.Public && !r.unit
		d.defined = true
		if i > 0 {
			d.earlier = inside.class
		} else {
			inside = scope{owner: d.Symbol(), class: d, internal: !d.Public, hidden: typ.Kind() == "class_specifier"}
		}
	}
	if typ.Kind() != "enum_specifier" && inside.class != nil {
		r.block(body, inside)
	}
	var previous *declaration
	for item := range body.Named() {
		if item.Kind() == "enumerator" {
			if d := r.add(item.Field("name"), lang.Field, item, inside); len(names) == 0 {
				d.Kind, d.Public, d.earlier, previous = lang.Constant, d.Public && !r.unit, previous, d
			}
		}
	}
	return renamed
}

// dropPrototypes leaves one declaration of what a file both announces and defines: the definition.
func (r *reader) dropPrototypes() {
	key := func(d *declaration) string { return d.Symbol() + r.parameterTypes(d.function) }
	counts := map[string]int{}
	for _, d := range r.declarations {
		counts[d.Name]++
	}
	announced, fulfilled := map[string]*declaration{}, map[*declaration]bool{}
	for _, d := range r.declarations {
		if counts[d.Name] > 1 && !d.defined && d.declarator.Exists() && d.Kind != lang.Field && d.Kind != lang.Constant {
			announced[key(d)] = d
		}
	}
	for _, d := range r.declarations {
		if counts[d.Name] == 1 || !d.defined || d.Kind == lang.Field {
			continue
		}
		if p := announced[key(d)]; p != nil {
			fulfilled[p], r.idle = true, append(r.idle, p.Span)
			if d.function.Exists() {
				d.earlier = p
				d.Public = p.Public || (d.Public && has(d.node, "static"))
			}
		}
	}
	r.declarations = slices.DeleteFunc(r.declarations, func(d *declaration) bool { return fulfilled[d] })
}
