package golang

import (
	"go/token"
	"regexp"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
)

var ignoredByBuild = regexp.MustCompile(`(?m)^//(go:build| \+build) ignore\b`)

// Facts implements lang.Language.
func (Language) Facts(tree *syntax.Tree) *lang.Facts {
	root := tree.Root()
	facts := &lang.Facts{Package: root.Child("package_clause").First().Text()}
	facts.Standalone = ignoredByBuild.MatchString(tree.Source[:root.Child("package_clause").Span().Start])
	for top := range root.Named() {
		if top.Kind() != "import_declaration" {
			continue
		}
		for spec := range top.Walk() {
			if spec.Kind() == "import_spec" {
				path := spec.Field("path")
				facts.Imports = append(facts.Imports, lang.Import{
					Spec: strings.Trim(path.Text(), "\"`"), Local: spec.Field("name").Text(),
					Span: path.Span(), Line: spec.Line(),
				})
			}
		}
	}
	for _, d := range declarations(root) {
		facts.Decls = append(facts.Decls, d.Decl)
		for _, m := range members(d) {
			facts.Decls = append(facts.Decls, lang.Decl{
				Name: m.name.Text(), Owner: d.Name, Kind: lang.Field, Public: d.Public && token.IsExported(m.name.Text()),
				Span: m.node.Span(), NameSpan: m.name.Span(),
			})
		}
	}
	readUses(root, facts)
	return facts
}

// declaration is a package-level name, with the syntax that declares it.
type declaration struct {
	lang.Decl
	node syntax.Node
	// For a constant or variable: the spec that gives its type and value, which of
	// the values is its own, and the value of iota.
	valued         syntax.Node
	position, iota int
}

func declarations(root syntax.Node) []declaration {
	var found []declaration
	add := func(kind lang.DeclKind, owner string, node, name syntax.Node) *declaration {
		found = append(found, declaration{node: node, Decl: lang.Decl{
			Name: name.Text(), Owner: owner, Kind: kind, Span: node.Span(), NameSpan: name.Span(),
			Public: token.IsExported(name.Text()) && (owner == "" || token.IsExported(owner)),
		}})
		return &found[len(found)-1]
	}
	var visit func(parent syntax.Node)
	visit = func(parent syntax.Node) {
		var valued syntax.Node
		ordinal := 0
		for n := range parent.Named() {
			switch n.Kind() {
			case "function_declaration":
				add(lang.Function, "", n, n.Field("name"))
			case "method_declaration":
				add(lang.Method, n.Field("receiver").Find("type_identifier").Text(), n, n.Field("name"))
			case "type_spec", "type_alias":
				d := add(lang.Type, "", n, n.Field("name"))
				if n.Field("type").Kind() == "interface_type" {
					d.Kind = lang.Interface
				}
				d.Inherits = inherits(n)
			case "const_spec", "var_spec":
				kind := lang.Constant
				if n.Kind() == "var_spec" {
					kind = lang.Variable
				}
				if kind == lang.Variable || n.Field("value").Exists() {
					valued = n
				}
				position := 0
				for name := range n.Fields("name") {
					if name.Text() != "_" {
						d := add(kind, "", n, name)
						d.valued, d.position, d.iota = valued, position, ordinal
					}
					position++
				}
				ordinal++
			case "type_declaration", "const_declaration", "var_declaration", "var_spec_list", "ERROR":
				visit(n)
			}
		}
	}
	visit(root)
	return found
}

// inherits reports whether a type can have members that it does not list.
func inherits(spec syntax.Node) bool {
	switch t := spec.Field("type"); t.Kind() {
	case "struct_type":
		for field := range t.First().Named() {
			if !field.Field("name").Exists() {
				return true
			}
		}
		return false
	case "interface_type":
		return t.Child("type_elem").Exists()
	}
	return true
}

// member is a struct's field or an interface's method.
type member struct {
	node, name syntax.Node
}

func members(d declaration) []member {
	if d.Kind != lang.Type && d.Kind != lang.Interface {
		return nil
	}
	var found []member
	switch t := d.node.Field("type"); t.Kind() {
	case "struct_type":
		for field := range t.First().Named() {
			for name := range field.Fields("name") {
				found = append(found, member{field, name})
			}
			if embedded := field.Field("type").Find("type_identifier"); !field.Field("name").Exists() && embedded.Exists() {
				found = append(found, member{field, embedded})
			}
		}
	case "interface_type":
		for element := range t.Named() {
			if element.Kind() == "method_elem" {
				found = append(found, member{element, element.Field("name")})
			}
		}
	}
	return found
}
