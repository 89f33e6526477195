package rust

import (
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

// Outline implements lang.Language.
func (Language) Outline(tree *syntax.Tree) *lang.Outline {
	c := contentsOf(tree.Root())
	var signatures []lang.Signature
	for _, d := range c.declarations {
		signatures = append(signatures, signatureOf(d))
	}
	var rest []lang.Hash
	for _, it := range c.rest {
		rest = append(rest, lang.HashOf(canonical(it.Node)))
	}
	return lang.NewOutline(signatures, lang.HashSet(rest))
}

func signatureOf(d declaration) lang.Signature {
	it, sig := d.item, lang.Signature{Decl: d.Decl, Head: d.Span}
	for n := range it.Children() {
		if n.Kind() != "visibility_modifier" && n.Kind() != "function_modifiers" && !n.IsComment() {
			sig.Head.Start = n.Span().Start
			break
		}
	}
	var signature, body string
	switch it.Kind() {
	case "function_item", "function_signature_item":
		signature, body = describeFunction(&sig, it)
	case "macro_definition":
		sig.Text = "macro_rules! " + d.Name
		for rule := range it.Named() {
			signature = signature + canonical(rule.Field("left"))
			body = body + canonical(rule.Field("right"))
		}
	case "static_item":
		sig.Text = lang.Display(it.Node, text.Span{Start: d.Span.Start, End: max(d.NameSpan.End, it.Field("type").Span().End)})
		signature = header(it.Node, "value")
		body = canonical(it.Field("value"))
	case "const_item", "type_item":
		sig.Text = strings.TrimSuffix(lang.Display(it.Node, d.Span), ";")
		signature = header(it.Node)
	default:
		signature, body = describeType(&sig, d)
	}
	promised, others := attributeHashes(it)
	sig.SignatureHash = lang.HashOf(signature, header(d.impl, "body"), promised)
	sig.BodyHash = lang.HashOf(body, others, canonical(it.Child("visibility_modifier")))
	return sig
}

// header is the form of an item without its name, its visibility and the fields given.
func header(n syntax.Node, without ...string) string {
	return canonical(slices.DeleteFunc(slices.Collect(n.Children()), func(child syntax.Node) bool {
		return child.Role() == "name" || child.Kind() == "visibility_modifier" || slices.Contains(without, child.Role())
	})...)
}

// attributeHashes parts the attributes that callers rely on from the others. Neither has an order.
func attributeHashes(it item) (promised, others string) {
	var relied, rest []lang.Hash
	for _, attribute := range it.attributes {
		switch name := attribute.First().Text(); {
		case name == "derive":
			for derived := range attribute.Field("arguments").Named() {
				relied = append(relied, lang.HashOf(derived.Text()))
			}
		case name == "repr" || name == "non_exhaustive":
			relied = append(relied, lang.HashOf(canonical(attribute)))
		case !isRemark(attribute):
			rest = append(rest, lang.HashOf(canonical(attribute)))
		}
	}
	return string(lang.HashSet(relied)), string(lang.HashSet(rest))
}

// describeFunction counts the `mut` of a parameter as body, since callers do not see it.
func describeFunction(sig *lang.Signature, it item) (signature, body string) {
	list := it.Field("parameters")
	result := it.Field("return_type")
	sig.Head.End = max(list.Span().End, result.Span().End, sig.NameSpan.End)
	sig.Text = lang.Display(it.Node, text.Span{Start: it.Span().Start, End: sig.Head.End})
	sig.Callable, sig.ParamsSpan = true, list.Span()
	sig.Result = lang.TypedName{Type: canonical(result), Span: result.Span()}
	if result.Kind() == "unit_type" || !result.Exists() {
		sig.Result.Type = "()"
	}
	signature = canonical(it.Child("function_modifiers"), it.Field("type_parameters"), it.Child("where_clause")) + sig.Result.Type
	for p := range items(list) {
		pattern, t := p.Field("pattern"), canonical(p.Field("type"))
		switch {
		case p.Kind() == "self_parameter" && p.Child("&").Exists():
			signature += "\x00" + canonical(p.Node)
			continue
		case p.Kind() == "self_parameter" || pattern.Kind() == "self":
			signature += "\x00self" + t
		default:
			part := lang.TypedName{Type: t, Span: p.Span()}
			if p.Kind() == "type_identifier" { // a doc that leaves out the type
				part.Name = nameOf(p.Node)
			} else if pattern.Kind() == "identifier" {
				part.Name = strings.TrimPrefix(nameOf(pattern), "_")
			}
			sig.Params = append(sig.Params, part)
			signature += "\x00" + part.Name + " " + t
		}
		body += canonical(p.Child("mutable_specifier"), pattern)
	}
	return "fn" + signature, body + canonical(it.Field("body"))
}

func describeType(sig *lang.Signature, d declaration) (signature, body string) {
	it, list := d.item, d.item.Field("body")
	if !list.Exists() || list.Kind() == "ordered_field_declaration_list" {
		sig.Text = strings.TrimSuffix(lang.Display(it.Node, d.Span), ";")
		signature = header(it.Node, "body")
		shown := false
		for field := range items(list) {
			if field.Kind() == "visibility_modifier" {
				shown = field.Text() == "pub"
			} else if form := canonical(field.Node); shown || !d.Public {
				signature, shown = signature+"\x00"+form, false
			} else {
				signature, body = signature+"\x00", body+"\x00"+form
			}
		}
		return signature, body
	}
	var public, private []lang.Hash
	var shown []string
	for _, m := range d.members() {
		// All of a private type is private, so there the distinction says nothing.
		part := lang.TypedName{Name: nameOf(m.Field("name")), Type: header(m.Node), Span: m.Span(), Hidden: d.Public && !d.shows(m)}
		sig.Members = append(sig.Members, part)
		promised, others := attributeHashes(m)
		private = append(private, lang.HashOf(part.Name, others))
		if hash := lang.HashOf(part.Name, part.Type, promised); part.Hidden {
			private = append(private, hash)
		} else {
			public = append(public, hash)
			shown = append(shown, strings.TrimSuffix(lang.Display(m.Node, m.Span()), ";"))
		}
	}
	head := lang.Display(it.Node, text.Span{Start: d.Span.Start, End: list.Span().Start})
	sig.Text = lang.Shorten(text.OneLine(head + " { " + strings.Join(shown, ", ") + " }"))
	return header(it.Node, "body") + string(lang.HashSet(public)), string(lang.HashSet(private))
}
