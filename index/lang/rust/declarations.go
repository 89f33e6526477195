package rust

import (
	"cmp"
	"slices"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
)

// declaration is a name with the item that declares it, and the impl block around that, if any.
type declaration struct {
	lang.Decl
	item item
	impl syntax.Node
}

var declKinds = map[string]lang.DeclKind{
	"function_item": lang.Function, "function_signature_item": lang.Function, "macro_definition": lang.Function,
	"struct_item": lang.Type, "enum_item": lang.Type, "union_item": lang.Type, "type_item": lang.Type,
	"trait_item": lang.Interface, "const_item": lang.Constant, "static_item": lang.Variable,
}

// contents is what a file declares, and its other items, such as macro calls.
type contents struct {
	declarations []declaration
	rest         []item
}

func contentsOf(root syntax.Node) contents {
	var c contents
	c.read(root, "", syntax.Node{}, false)
	private, derefs := map[string]bool{}, map[string]bool{}
	for _, d := range c.declarations {
		if (d.Kind == lang.Type || d.Kind == lang.Interface) && !d.Public && !d.impl.Exists() {
			private[d.Symbol()] = true
		}
		if d.Name == "deref" {
			derefs[d.Owner] = true
		}
	}
	for i := range c.declarations {
		d := &c.declarations[i]
		d.Public = d.Public && !private[d.Owner] && !private[typeName(d.impl.Field("trait"))]
		d.Inherits = d.Inherits || derefs[d.Symbol()]
	}
	return c
}

// read takes the items of a list. With open set they are public without saying so.
func (c *contents) read(list syntax.Node, owner string, impl syntax.Node, open bool) {
	inTrait := list.Parent().Kind() == "trait_item"
	for it := range items(list) {
		kind, declares := declKinds[it.Kind()]
		name, body := it.Field("name"), it.Field("body")
		switch {
		case it.test, inTrait && it.Kind() != "function_item":
		case declares && name.Text() != "" && name.Text() != "_":
			if kind == lang.Function && (inTrait || impl.Exists()) {
				kind = lang.Method
			}
			d := lang.Decl{
				Name: nameOf(name), Owner: owner, Kind: kind, Span: it.Span(), NameSpan: name.Span(),
				Public:   open || it.isPub() || it.has("macro_export"),
				Inherits: it.Kind() == "type_item" || (kind == lang.Interface && it.Field("bounds").Exists()),
			}
			c.declarations = append(c.declarations, declaration{d, it, impl})
			if kind == lang.Interface {
				c.read(body, d.Symbol(), syntax.Node{}, d.Public)
			}
		case it.Kind() == "mod_item":
			c.read(body, dotted(owner, nameOf(name)), impl, false)
		case it.Kind() == "impl_item" && body.First().Exists():
			c.read(body, dotted(owner, cmp.Or(typeName(it.Field("type")), "_")), it.Node, it.Field("trait").Exists())
		case it.Kind() == "foreign_mod_item":
			c.read(body, owner, impl, false)
		case it.Kind() == "ERROR":
			c.read(it.Node, owner, impl, open)
		case it.Kind() == "macro_invocation" && isOpened(it), slices.Contains([]string{"use_declaration", "extern_crate_declaration", "empty_statement"}, it.Kind()):
		default:
			c.rest = append(c.rest, it)
		}
	}
}

// isOpened reports whether a macro call is empty, as Parse leaves one that wraps items.
func isOpened(call item) bool {
	span := call.Child("token_tree").Span()
	return span.End-span.Start == 2 && call.Child("token_tree").Child("{").Exists()
}

// typeName is the name that a type goes by: Vec for &std::vec::Vec<T>.
func typeName(t syntax.Node) string {
	for t.Exists() && !t.IsLeaf() {
		t = cmp.Or(t.Field("type"), t.Field("name"), t.Field("trait"), t.Field("element"))
	}
	return nameOf(t)
}

// members lists a type's fields or variants, or what a trait asks for.
func (d declaration) members() []item {
	if d.Kind != lang.Type && d.Kind != lang.Interface {
		return nil
	}
	return slices.DeleteFunc(slices.Collect(items(d.item.Field("body"))), func(m item) bool {
		return m.test || !m.Field("name").Exists() || m.Kind() == "function_item" || m.Role() == "type"
	})
}

// shows reports whether whoever sees the type sees the member.
func (d declaration) shows(member item) bool {
	return member.Kind() != "field_declaration" || member.isPub()
}
