package typescript

import (
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
)

// member is an entry of a class, interface, object type, enum or object literal.
type member struct {
	// name is empty for one that a doc cannot name, such as an index signature.
	name      string
	node, key syntax.Node
	// function is set on a class's methods, which are declarations of their own.
	function   syntax.Node
	decorators []syntax.Node
	private    bool
}

func newMember(n syntax.Node) member {
	m := member{node: n, key: keyOf(n)}
	m.name = keyName(m.key)
	m.private = m.key.Kind() == "private_property_identifier" || n.Child("accessibility_modifier").Text() == "private"
	return m
}

func (m member) isField() bool { return m.name != "" && !m.function.Exists() }

func (m member) decl(owner *declaration, kind lang.DeclKind) lang.Decl {
	span := m.node.Span()
	if len(m.decorators) > 0 {
		span.Start = min(span.Start, m.decorators[0].Span().Start)
	}
	return lang.Decl{Name: m.name, Owner: owner.Symbol(), Kind: kind, Public: owner.Public && !m.private, Span: span, NameSpan: m.key.Span()}
}

// keyOf returns the node that names a member, if one does.
func keyOf(n syntax.Node) syntax.Node {
	switch n.Kind() {
	case "property_identifier", "shorthand_property_identifier", "string", "number":
		return n
	case "pair":
		return n.Field("key")
	case "required_parameter", "optional_parameter":
		return n.Field("pattern")
	case "index_signature":
		return syntax.Node{}
	}
	return n.Field("name")
}

// keyName returns the name that a key spells, quoted or not. A computed key has none.
func keyName(key syntax.Node) string {
	switch key.Kind() {
	case "string":
		return stringValue(key)
	case "number":
		return numberValue(key.Text())
	case "computed_property_name":
		return ""
	}
	return unescape(key.Text())
}

func (d *declaration) readMembers() {
	switch value := unwrap(d.value); {
	case d.Kind == lang.Function:
	case d.isDestructured():
		d.Inherits = true
	case d.Kind == lang.Constant || d.Kind == lang.Variable:
		object := objectLiteral(value)
		d.Inherits = d.Kind == lang.Variable || !object.Exists() || object.Child("spread_element").Exists()
		if d.Kind == lang.Constant {
			d.addMembers(object)
		}
	case isClass(value):
		d.Inherits = value.Child("class_heritage").Child("extends_clause").Exists()
		d.readClass(value.Field("body"))
	case d.node.Kind() == "type_alias_declaration":
		d.readType(value)
	case value.Kind() == "interface_declaration" || value.Kind() == "enum_declaration":
		d.Inherits = value.Child("extends_type_clause").Exists()
		d.addMembers(value.Field("body"))
	}
}

// objectLiteral returns the literal that a value is, cast or frozen, if it is one.
func objectLiteral(value syntax.Node) syntax.Node {
	value = unwrap(value)
	if callee := value.Field("function"); callee.First().Text() == "Object" && last(callee).Text() == "freeze" {
		value = unwrap(value.Field("arguments").First())
	}
	if value.Kind() != "object" {
		return syntax.Node{}
	}
	return value
}

func (d *declaration) addMembers(list syntax.Node) {
	for n := range list.Named() {
		d.members = append(d.members, newMember(n))
		d.Inherits = d.Inherits || n.Child("mapped_type_clause").Exists()
	}
}

// readType takes the members of an object type, and of those in an intersection.
func (d *declaration) readType(t syntax.Node) {
	switch t = unwrap(t); {
	case t.Kind() == "object_type":
		d.addMembers(t)
	case t.Kind() == "intersection_type" || (t.Kind() == "union_type" && t.First() == last(t)):
		for operand := range t.Named() {
			d.readType(operand)
		}
	default:
		d.Inherits = true
	}
}

func (d *declaration) readClass(body syntax.Node) {
	var decorators []syntax.Node // those of a method stand before it, not in it
	for n := range body.Named() {
		if n.Kind() == "decorator" {
			decorators = append(decorators, n)
			continue
		}
		m := newMember(n)
		m.decorators = slices.AppendSeq(decorators, n.Fields("decorator"))
		decorators = nil
		if value := n.Field("value"); isFunction(unwrap(value)) {
			m.function = value
		} else if n.Field("parameters").Exists() {
			m.function = n
		}
		if m.function.Exists() && m.key.Kind() == "computed_property_name" {
			m.name = computedName(m.key)
		}
		if m.name == "" {
			m.function = syntax.Node{}
		}
		d.members = append(d.members, m)
		if m.name != "constructor" {
			continue
		}
		for parameter := range n.Field("parameters").Named() {
			if isParameterProperty(parameter) {
				d.members = append(d.members, newMember(parameter))
			}
		}
	}
}

func isParameterProperty(n syntax.Node) bool {
	return n.Child("accessibility_modifier").Exists() || n.Child("readonly").Exists() || n.Child("override_modifier").Exists()
}

// computedName names a method such as [Symbol.iterator], however it is laid out.
func computedName(key syntax.Node) string {
	var name strings.Builder
	for n := range key.Walk() {
		switch kind := n.Kind(); {
		case kind == "'" || kind == `"` || kind == "`":
			name.WriteByte('"')
		case n.IsLeaf() && !n.IsComment() && kind != "(" && kind != ")" && kind != ",":
			name.WriteString(n.Text())
		}
	}
	return name.String()
}
