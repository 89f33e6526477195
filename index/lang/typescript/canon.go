package typescript

// Code that differs only as a formatter makes it differ has one form, in JavaScript as in TypeScript.
// Reviews store hashes of these forms: a change to what is written for any code needs a new
// FingerprintVersion, and so does a grammar that names or nests its nodes otherwise.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
)

// canon writes the canonical form of code.
type canon struct {
	// splitting leaves the bodies of functions out of the form, and lists them in bodies.
	splitting bool
	bodies    []string
}

func form(nodes ...syntax.Node) string { return new(canon).form(nodes...) }

func (c *canon) form(nodes ...syntax.Node) string { return lang.Canon(c.write).Form(nodes...) }

// hashWritten fingerprints what inside writes. It needs any real node to start a Writer with.
func (c *canon) hashWritten(n syntax.Node, inside func(w *lang.Writer)) lang.Hash {
	started := false
	return lang.HashOf(lang.Canon(func(w *lang.Writer, n syntax.Node) bool {
		if started {
			return c.write(w, n)
		}
		started = true
		inside(w)
		return true
	}).Form(n))
}

// body writes the body of a function, or sets it aside.
func (c *canon) body(w *lang.Writer, function syntax.Node, inside func(w *lang.Writer)) {
	if !c.splitting {
		inside(w)
		return
	}
	c.splitting = false
	c.bodies = append(c.bodies, string(c.hashWritten(function, inside)))
	c.splitting = true
}

func (c *canon) write(w *lang.Writer, n syntax.Node) bool {
	if !n.IsNamed() {
		return false
	}
	switch kind := n.Kind(); {
	case isKey(n):
		w.Token(strconv.Quote(keyName(n)))
	case strings.Contains(kind, "identifier") && n.IsLeaf() && strings.Contains(n.Text(), `\`):
		w.Token(unescape(n.Text()))
	case n.IsLeaf():
		return c.operand(w, n)
	case kind == "string", kind == "template_string", kind == "template_literal_type",
		kind == "parenthesized_expression", kind == "parenthesized_type":
		c.term(w, readTerm(n))
	default:
		if t := operator(n); t.power == 0 || (!t.before.Exists() && !t.after.Exists()) {
			return c.operand(w, n)
		}
		c.term(w, readTerm(n))
	}
	return true
}

// isKey reports whether n names a member, where quotes are optional.
func isKey(n syntax.Node) bool {
	switch n.Kind() {
	case "property_identifier", "string", "number":
		role := n.Role()
		return role == "key" || role == "name" || n.Parent().Kind() == "enum_body"
	}
	return false
}

// operand writes what is not an operator, or returns false to accept the default.
func (c *canon) operand(w *lang.Writer, n syntax.Node) bool {
	switch n.Kind() {
	case "empty_statement":
	case "identifier":
		module, _, masked := maskedImport(n)
		if masked {
			w.Token("import " + strconv.Quote(module))
		}
		return masked
	case "number":
		w.Token(numberValue(n.Text()))
	case "regex":
		flags := []byte(n.Field("flags").Text())
		slices.Sort(flags)
		w.Token("/" + n.Field("pattern").Text() + "/" + string(flags))
	case "literal_type":
		w.Children(n)
	case "array", "array_pattern":
		w.Group(n.Kind(), func() { writeElements(w, n) })
	case "new_expression":
		w.Group(n.Kind(), func() {
			w.Node(n.Field("constructor"))
			w.Node(n.Field("type_arguments"))
			w.Children(n.Field("arguments"))
		})
	case "for_statement": // a dropped semicolon would blur which part is missing
		w.Group(n.Kind(), func() {
			for child := range n.Named() {
				w.Token(child.Role())
				w.Node(child)
			}
		})
	case "sequence_expression":
		w.Group(n.Kind(), func() { writeSequence(w, n) })
	case "object_type", "interface_body", "object_pattern":
		var set []lang.Hash
		for member := range n.Named() {
			set = append(set, lang.HashOf(c.form(member)))
		}
		w.Group("members", func() { w.Token(string(lang.HashSet(set))) })
	case "method_definition", "public_field_definition", "function_expression", "generator_function":
		w.Group(n.Kind(), func() { c.definition(w, n) })
	case "jsx_element", "jsx_self_closing_element":
		w.Group("element", func() { writeElement(w, n) })
	default:
		return false
	}
	return true
}

// writeElements marks the holes of `[a, , b]`, where a comma is not optional.
func writeElements(w *lang.Writer, array syntax.Node) {
	filled := false
	for child := range array.Children() {
		if child.Kind() == "," {
			if !filled {
				w.Token("<hole>")
			}
			filled = false
		} else if child.IsNamed() && !child.IsComment() {
			w.Node(child)
			filled = true
		}
	}
}

func writeSequence(w *lang.Writer, n syntax.Node) {
	for child := range n.Named() {
		if inner := unparenthesize(child); inner.Kind() == "sequence_expression" {
			writeSequence(w, inner)
		} else {
			w.Node(child)
		}
	}
}

// definition writes a member or function, with its modifiers in one order.
func (c *canon) definition(w *lang.Writer, n syntax.Node) {
	w.Token(modifiers(n))
	for child := range n.Named() {
		if child.Role() == "body" {
			c.body(w, n, func(w *lang.Writer) { w.Node(child) })
		} else if !isModifier(child) {
			w.Node(child)
		}
	}
}

func isModifier(n syntax.Node) bool {
	switch n.Kind() {
	case "accessibility_modifier", "override_modifier", "static", "readonly", "abstract", "declare", "accessor",
		"async", "get", "set", "static get", "*", "?", "!":
		return true
	}
	return false
}

// modifiers lists the modifiers of n in one order. `public` says nothing.
func modifiers(n syntax.Node) string {
	var words []string
	for child := range n.Children() {
		if isModifier(child) && child.Text() != "public" {
			words = append(words, strings.Fields(child.Text())...)
		}
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}
