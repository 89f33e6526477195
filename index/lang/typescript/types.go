package typescript

import (
	"strconv"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

// describeType describes an interface, an enum or a type alias.
func describeType(signature *lang.Signature, d *declaration) {
	n := d.node
	signature.Text = typeText(d, signature.Head)
	signature.Members = memberParts(d)
	signature.BodyHash = lang.HashOf()
	switch n.Kind() {
	case "enum_declaration":
		signature.SignatureHash = lang.HashOf("enum", form(n.Child("const")), string(enumValues(d.members)))
	case "interface_declaration":
		signature.SignatureHash = lang.HashOf("type", form(n.Field("type_parameters"), n.Child("extends_type_clause"), n.Field("body")))
	default:
		signature.SignatureHash = lang.HashOf("type", form(n.Field("type_parameters"), d.value))
	}
}

// typeText puts separators between members, which the source may leave to line breaks.
func typeText(d *declaration, head text.Span) string {
	list, separator := d.node.Field("body"), "; "
	if d.value.Kind() == "object_type" {
		list = d.value
	} else if list.Kind() == "enum_body" {
		separator = ", "
	}
	if !list.Exists() {
		return display(d.node, head)
	}
	var shown []string
	for member := range list.Named() {
		shown = append(shown, display(member, member.Span()))
	}
	header := display(d.node, text.Span{Start: head.Start, End: list.Span().Start})
	return lang.Shorten(text.OneLine(header + " { " + strings.Join(shown, separator) + " }"))
}

// enumValues fingerprints members with their values, so that order counts only where it numbers them.
func enumValues(members []member) lang.Hash {
	var set []lang.Hash
	base, offset := "", 0
	for _, m := range members {
		if value := unparenthesize(m.node.Field("value")); value.Exists() {
			base, offset = form(value), 0
			if number, err := strconv.Atoi(numberValue(value.Text())); err == nil {
				base, offset = "", number
			}
		}
		set = append(set, lang.HashOf(m.name, base, strconv.Itoa(offset)))
		offset++
	}
	return lang.HashSet(set)
}

func memberParts(d *declaration) []lang.TypedName {
	internal := internalMembers(d.members)
	var parts []lang.TypedName
	for _, m := range d.members {
		if m.isField() {
			parts = append(parts, lang.TypedName{Name: m.name, Type: memberType(m.node), Hidden: m.private || internal[m.node], Span: m.node.Span()})
		}
	}
	return parts
}

// internalMembers finds the members that follow an @internal comment.
func internalMembers(members []member) map[syntax.Node]bool {
	internal, read := map[syntax.Node]bool{}, map[syntax.Node]bool{}
	for _, m := range members {
		list := m.node.Parent()
		if read[list] {
			continue
		}
		read[list] = true
		marked := false
		for n := range list.Children() {
			if n.IsComment() {
				marked = marked || isInternal(n)
			} else if marked && n.IsNamed() {
				internal[n], marked = true, false
			}
		}
	}
	return internal
}

// memberType is the Part.Type of a member. For an enum's it is the value.
func memberType(n syntax.Node) string {
	switch n.Kind() {
	case "enum_assignment":
		return form(n.Field("value"))
	case "method_signature":
		var out strings.Builder
		out.WriteString(form(n.Child("?")))
		for _, part := range parameters(n.Field("parameters")) {
			if !part.Hidden {
				out.WriteString(part.Type + "\x00")
			}
		}
		return out.String() + "=>" + form(n.Field("return_type").First())
	}
	return statedType(n)
}

func describeClass(sig *lang.Signature, d *declaration) {
	class := unwrap(d.value)
	var public, private []lang.Hash
	var shown, blocks []string
	sig.Members = memberParts(d)
	for _, m := range d.members {
		n := m.node
		switch {
		case m.name == "constructor" && m.function.Exists():
			list := n.Field("parameters")
			if m.private {
				public = append(public, lang.HashOf("private constructor"))
				continue
			}
			constructor := canon{splitting: true}
			if taken := constructor.parameters(list); taken != "" || modifiers(n) != "" {
				public = append(public, lang.HashOf("constructor", modifiers(n), taken))
				shown = append(shown, "constructor"+display(list, list.Span()))
			}
			sig.Overloaded = sig.Callable
			if !sig.Callable {
				sig.Callable = true
				sig.Params = parameters(list)
				sig.ParamsSpan = list.Span()
			}
		case m.function.Exists():
		case n.Kind() == "class_static_block":
			blocks = append(blocks, form(n))
		case m.private:
			private = append(private, lang.HashOf(m.name, modifiers(n), form(m.decorators...), form(n.Field("type"), n.Field("value"))))
		default:
			signature, body := hashField(m)
			public = append(public, signature)
			if body != "" {
				private = append(private, body)
			}
			if !n.Field("pattern").Exists() {
				end := max(m.key.Span().End, n.Field("type").Span().End)
				shown = append(shown, display(n, text.Span{Start: headOf(n).Start, End: end}))
			}
		}
	}
	header := display(d.node, text.Span{Start: sig.Head.Start, End: class.Field("body").Span().Start})
	sig.Text = lang.Shorten(text.OneLine(header + " { " + strings.Join(shown, "; ") + " }"))
	heritage, bodies := split(class.Child("abstract"), class.Field("type_parameters"), class.Child("class_heritage"))
	sig.SignatureHash = lang.HashOf("class", string(heritage), string(lang.HashSet(public)))
	sig.BodyHash = lang.HashOf(form(d.decorators...), string(bodies), string(lang.HashSet(private)), strings.Join(blocks, ""))
}

// hashField treats a static readonly field like a constant, and any other like a
// variable. The body is empty if there is nothing to put in it.
func hashField(m member) (signature, body lang.Hash) {
	n := m.node
	if !m.key.Exists() {
		return lang.HashOf(form(n)), ""
	}
	name, value := m.name, n.Field("value")
	if name == "" {
		name = form(m.key)
	}
	signature = lang.HashOf(name, strings.TrimSpace(strings.TrimPrefix(modifiers(n), "!")), form(n.Field("type")))
	if !value.Exists() && len(m.decorators) == 0 {
		return signature, ""
	}
	if n.Child("static").Exists() && n.Child("readonly").Exists() {
		outside, bodies := split(value)
		return lang.HashOf(string(signature), string(outside)), lang.HashOf(name, form(m.decorators...), string(bodies))
	}
	return signature, lang.HashOf(name, form(m.decorators...), form(value))
}
