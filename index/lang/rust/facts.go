package rust

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
)

// Facts implements lang.Language.
func (Language) Facts(tree *syntax.Tree) *lang.Facts {
	r := reader{Facts: &lang.Facts{}, source: tree.Source, seen: map[string]bool{}}
	for _, d := range contentsOf(tree.Root()).declarations {
		r.Decls = append(r.Decls, d.Decl)
		for _, m := range d.members() {
			r.Decls = append(r.Decls, lang.Decl{
				Name: nameOf(m.Field("name")), Owner: d.Symbol(), Kind: lang.Field, Public: d.Public && d.shows(m),
				Span: m.Span(), NameSpan: m.Field("name").Span(),
			})
		}
	}
	r.product = slices.ContainsFunc(slices.Collect(items(tree.Root())), func(it item) bool {
		return !it.test && (it.Child("visibility_modifier").Exists() || it.Kind() == "impl_item" || it.Field("name").Text() == "main")
	})
	r.children(tree.Root(), "")
	if !r.globs { // then every bare name is declared or imported by name
		r.Uses = slices.DeleteFunc(r.Uses, func(u lang.Use) bool { return u.Import == lang.None && !strings.ContainsAny(u.Name, ":!") })
	}
	return r.Facts
}

// reader collects a file's imports and uses.
type reader struct {
	*lang.Facts
	source string
	seen   map[string]bool
	globs  bool
	blocks int
	// product is set if the file does not look like a test, so that its #[cfg(test)] code is not worth keeping.
	product bool
	// pathEnd is where the last path read ends.
	pathEnd int32
}

func (r *reader) bind(b binding, spec string, at, statement syntax.Node) {
	r.Imports = append(r.Imports, lang.Import{Spec: spec, Local: b.encode(), Span: at.Span(), Line: statement.Line()})
}

func (r *reader) children(parent syntax.Node, scope string) {
	for it := range items(parent) {
		body := it.Field("body")
		switch it.test = it.test || (it.Kind() == "mod_item" && isAllTests(body)); {
		case !it.test || (it.Kind() == "mod_item" && !body.Exists()):
			r.item(it, scope)
		case !r.product || (it.Kind() == "function_item" && !it.has("cfg")):
			r.item(it, r.testScope(it, scope))
		}
	}
}

func isAllTests(list syntax.Node) bool {
	first := list.Child("inner_attribute_item")
	return first.Exists() && isTestAttribute(first.First().Text())
}

// testScope returns the block that holds a scope's tests, out of sight of the other code.
func (r *reader) testScope(it item, scope string) string {
	if isTestScope(scope) {
		return scope
	}
	tests := dotted(scope, testBlock)
	if !r.seen[tests] {
		r.seen[tests] = true
		r.bind(binding{form: formBlock, scope: scope, name: testBlock}, "", syntax.Node{}, it.Node)
	}
	return tests
}

func (r *reader) item(it item, scope string) {
	for _, attribute := range it.attributes {
		if name := attribute.First().Text(); name == "derive" || name == "cfg_attr" || strings.Contains(name, "::") {
			r.children(attribute, scope)
		}
	}
	switch it.Kind() {
	case "identifier", "type_identifier", "crate", "self", "super", "metavariable", "primitive_type":
		r.path(it.Node, scope)
	case "field_identifier", "shorthand_field_identifier":
		r.Members = append(r.Members, lang.MemberKey(nameOf(it.Node)))
	case "visibility_modifier", "lifetime", "label":
		return
	case "mod_item":
		r.module(it, scope)
		return
	case "use_declaration":
		r.useTree(it, it.Field("argument"), "", scope)
		return
	case "extern_crate_declaration":
		name := it.Field("name")
		b := binding{form: formCrate, shared: it.has("macro_use"), scope: scope, name: nameOf(cmp.Or(it.Field("alias"), name))}
		r.bind(b, nameOf(name), name, it.Node)
		r.reexport(it, nameOf(name), b.name)
		return
	case "macro_definition":
		r.bind(binding{form: formMacro, shared: it.has("macro_export"), scope: scope, name: nameOf(it.Field("name"))}, "", syntax.Node{}, it.Node)
	case "macro_invocation":
		r.call(it, scope)
	case "block":
		if it.Child("use_declaration").Exists() {
			r.blocks++
			b := binding{form: formBlock, scope: scope, name: strconv.Itoa(r.blocks)}
			r.bind(b, "", syntax.Node{}, it.Node)
			scope = dotted(scope, b.name)
		}
	}
	if !it.IsLeaf() {
		r.children(it.Node, scope)
	}
}

func (r *reader) call(it item, scope string) {
	name := it.Field("macro")
	argument := it.Child("token_tree").First()
	if name.Text() == "include" && argument.Kind() == "string_literal" {
		r.bind(binding{form: formInclude, scope: scope}, strings.Trim(argument.Text(), `"`), argument, it.Node)
	}
	holder := it.Parent()
	if holder.Kind() == "expression_statement" {
		holder = holder.Parent()
	}
	if key := scope + "!"; !r.seen[key+"!"] && !isOpened(it) && (holder.Kind() == "source_file" || holder.Parent().Kind() == "mod_item") {
		r.seen[key+"!"] = true
		r.bind(binding{form: formCall, scope: scope}, "", syntax.Node{}, it.Node)
	}
}

var pathAttribute = regexp.MustCompile(`\bpath\s*=\s*r?#*"([^"]*)"`)

func (r *reader) module(it item, scope string) {
	name, body := it.Field("name"), it.Field("body")
	b := binding{form: formFile, shared: it.has("macro_use"), scope: scope, name: nameOf(name)}
	if body.Exists() {
		b.form = formInline
	} else if it.test || isTestScope(scope) {
		b.form = formTest
	}
	for _, attribute := range it.attributes {
		switch match := pathAttribute.FindStringSubmatch(attribute.Text()); {
		case match == nil:
		case attribute.First().Text() == "path":
			b.file = match[1]
		case attribute.First().Text() == "cfg_attr" && !body.Exists():
			variant := b
			variant.file = match[1]
			r.bind(variant, b.name, name, it.Node)
		}
	}
	if b.form == formFile {
		r.bind(b, b.name, name, it.Node)
	} else {
		r.bind(b, "", syntax.Node{}, it.Node)
	}
	r.children(body, dotted(scope, b.name))
}

// useTree makes an import of each leaf of a use declaration.
func (r *reader) useTree(statement item, n syntax.Node, prefix, scope string) {
	named, alias := n, syntax.Node{}
	switch n.Kind() {
	case "scoped_use_list":
		r.useTree(statement, n.Field("list"), prefix+pathText(n.Field("path"))+"::", scope)
		return
	case "use_list":
		for leaf := range n.Named() {
			r.useTree(statement, leaf, prefix, scope)
		}
		return
	case "use_as_clause":
		named, alias = n.Field("path"), n.Field("alias")
	case "ERROR", "":
		return
	}
	spec := strings.TrimSuffix(prefix+pathText(named), "::self")
	last := spec[strings.LastIndexByte(spec, ':')+1:]
	b := binding{form: formUse, shared: statement.Child("visibility_modifier").Exists(), scope: scope, name: cmp.Or(nameOf(alias), last)}
	r.globs = r.globs || last == lang.All
	r.Members = append(r.Members, lang.MemberKey(last))
	r.bind(b, spec, named, statement.Node)
	r.reexport(statement, last, dotted(scope, b.name))
}

// reexport notes that the last import is passed on, if it is.
func (r *reader) reexport(statement item, name, as string) {
	if statement.Child("visibility_modifier").Exists() {
		r.Uses = append(r.Uses, lang.Use{Name: name, As: as, Import: int32(len(r.Imports) - 1), Line: statement.Line()})
	}
}

// pathText is a path without layout or comments.
func pathText(path syntax.Node) string {
	var out strings.Builder
	for n := range path.Walk() {
		if n.IsLeaf() && !n.IsComment() && !n.Parent().IsComment() {
			out.WriteString(nameOf(n))
		}
	}
	return out.String()
}
