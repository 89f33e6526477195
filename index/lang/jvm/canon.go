package jvm

// Code that differs only as a formatter or a tidy-up makes it differ has one form, in Java as in Kotlin.
// Reviews store hashes of these forms: a change to what is written for any code needs a new
// FingerprintVersion, and so does a grammar that names or nests its nodes otherwise.

import (
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
)

// form returns the canonical form of code, which no formatter changes.
func (f *file) form(code ...syntax.Node) string { return lang.Canon(f.canon).Form(code...) }

// canon leaves out `final`, and brackets that change nothing.
func (f *file) canon(w *lang.Writer, n syntax.Node) bool {
	switch n.Kind() {
	case "final":
	case "parenthesized_expression":
		if f.kotlin && groupsPrefix(n) {
			return false
		}
		w.Children(n)
	case "inferred_parameters", "statements", "modifiers", "array_type", "dimensions",
		"call_expression", "call_suffix", "interpolated_expression":
		w.Children(n)
	case "simple_identifier", "interpolated_identifier":
		w.Token(nameOf(n))
	case "for_statement": // Java's semicolons tell the parts of the head apart
		w.Group("for", func() {
			for child := range n.Children() {
				w.Node(child)
				if child.Kind() == ";" {
					w.Token(";")
				}
			}
		})
	case "block":
		if !among(n.Parent().Kind(), "if_statement", "for_statement", "enhanced_for_statement", "while_statement") || len(slices.Collect(n.Named())) != 1 {
			return false
		}
		w.Node(n.First())
	case "control_structure_body":
		w.Group("body", func() {
			if n.Child("{").Exists() {
				w.Node(n.Child("statements"))
				w.Node(n.Child("ERROR"))
			} else {
				w.Children(n)
			}
		})
	case "value_arguments":
		return n.Text() == "()" && n.Parent().Kind() == "call_suffix" && strings.HasPrefix(strings.TrimLeft(f.source[n.Span().End:], " "), "{")
	case "binary_expression", "additive_expression":
		return writeSum(w, n)
	case "string_literal":
		writeString(w, n)
	case "character_literal":
		w.Token(n.Text())
	default:
		if !strings.HasSuffix(n.Kind(), "_literal") || strings.IndexAny(n.Text(), "0123456789") != 0 {
			return false
		}
		w.Token(strings.ToLower(strings.ReplaceAll(n.Text(), "_", "")))
	}
	return true
}

// groupsPrefix reports whether parentheses may decide how far a prefix operator reaches.
// The tree cannot tell: the Kotlin grammar reads !a && b as !(a && b).
func groupsPrefix(n syntax.Node) bool {
	outer := n.Parent()
	if n.First().IsLeaf() || among(n.First().Kind(), "call_expression", "navigation_expression", "indexing_expression", "postfix_expression") ||
		!strings.HasSuffix(outer.Kind(), "_expression") || among(outer.Kind(), "jump_expression", "if_expression", "parenthesized_expression") {
		return false
	}
	for outer.Exists() && outer.Span().Start == n.Span().Start {
		outer = outer.Parent()
	}
	return outer.Kind() == "prefix_expression" || n.Find("prefix_expression").Exists()
}

// plain returns a string on one line without templates, less its closing quote.
func plain(n syntax.Node) (string, bool) {
	return strings.TrimSuffix(n.Text(), `"`), n.Kind() == "string_literal" && !strings.HasPrefix(n.Text(), `"""`) && !n.Child("$").Exists() && !n.Child("${").Exists()
}

func writeString(w *lang.Writer, n syntax.Node) {
	if s, ok := plain(n); ok {
		w.Token(s)
		return
	}
	w.Group(`"`, func() {
		for part := range n.Named() {
			if strings.HasPrefix(part.Kind(), "interpolated") {
				w.Group("$", func() { w.Node(part) })
			} else if strings.HasPrefix(n.Text(), `"""`) {
				for line := range strings.Lines(part.Text()) { // formatters indent a text block
					w.Token(strings.TrimSpace(line))
				}
			} else {
				w.Token(part.Text())
			}
		}
	})
}

// writeSum writes a + b + c as one list, and joins the strings that a formatter may have split.
func writeSum(w *lang.Writer, n syntax.Node) bool {
	var terms nodes
	for among(n.Kind(), "binary_expression", "additive_expression") && n.Child("+").Exists() {
		parts := slices.Collect(n.Named())
		if len(parts) != 2 {
			break
		}
		for terms, n = append(terms, parts[1]), parts[0]; n.Kind() == "parenthesized_expression"; {
			n = n.First()
		}
	}
	if terms == nil {
		return false
	}
	terms = append(terms, n)
	slices.Reverse(terms)
	write := func() {
		var joined strings.Builder
		for i, term := range terms {
			s, ok := plain(term)
			if !ok {
				w.Node(term)
				continue
			}
			joined.WriteString(strings.TrimPrefix(s, `"`))
			if _, more := plain(terms.at(i + 1)); !more {
				w.Token(`"` + joined.String())
				joined.Reset()
			}
		}
	}
	if slices.ContainsFunc(terms, func(term syntax.Node) bool { _, ok := plain(term); return !ok }) {
		w.Group("+", write)
	} else {
		write()
	}
	return true
}
