package rust

// Code that differs only as rustfmt makes it differ has one form. Tests, imports and lints are no part of it.
// Reviews store hashes of these forms: a change to what is written for any code needs a new
// FingerprintVersion, and so does a grammar that names or nests its nodes otherwise.

import (
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
)

func canonical(nodes ...syntax.Node) string { return lang.Canon(canon).Form(nodes...) }

// remarks are attributes that do not change what code does.
var remarks = []string{"doc", "allow", "warn", "deny", "forbid", "expect", "rustfmt::skip"}

func isRemark(attribute syntax.Node) bool {
	name := attribute.First().Text()
	return slices.Contains(remarks, name) || (name == "cfg_attr" && strings.Contains(attribute.Text(), "doc("))
}

func canon(w *lang.Writer, n syntax.Node) bool {
	switch n.Kind() {
	case "use_declaration", "extern_crate_declaration", "empty_statement":
	case "attribute_item", "inner_attribute_item":
		return isRemark(n.First())
	case "parenthesized_expression", "expression_statement":
		w.Children(n)
	case "or_pattern":
		for alternative := range n.Children() {
			if alternative.Kind() != "|" {
				w.Node(alternative)
			}
		}
	case "block", "match_block", "field_declaration_list", "field_initializer_list", "declaration_list":
		writeList(w, n)
	case "where_clause":
		return !n.First().Exists()
	case "array_expression": // [a; b] is not [a, b]
		if n.Field("length").Exists() {
			w.Token("repeat")
		}
		return false
	case "field_initializer":
		if n.Field("field").Text() != n.Field("value").Text() {
			return false
		}
		w.Node(n.Field("value"))
	case "shorthand_field_initializer":
		w.Children(n)
	case "extern_modifier":
		w.Token("extern" + strings.Replace(n.First().Text(), `"C"`, "", 1))
	case "string_literal", "raw_string_literal", "char_literal", "integer_literal", "float_literal":
		w.Token(literal(n))
	case "token_tree", "token_tree_pattern":
		w.Group("tokens", func() { writeTokens(w, n) })
	default:
		return false
	}
	return true
}

// writeList leaves out tests, and the braces that rustfmt adds and removes around a lone expression.
func writeList(w *lang.Writer, n syntax.Node) {
	kept := slices.DeleteFunc(slices.Collect(items(n)), func(it item) bool {
		return it.test || it.Kind() == "use_declaration" || it.Kind() == "empty_statement"
	})
	write := func() {
		for _, it := range kept {
			for _, attribute := range it.attributes {
				w.Node(attribute.Parent())
			}
			w.Node(it.Node)
		}
	}
	if n.Kind() == "block" && len(kept) == 1 && n.Role() != "consequence" {
		write()
	} else {
		w.Group(n.Kind(), write)
	}
}

var continuation = regexp.MustCompile(`\\\\|\\\n\s*`)

func literal(n syntax.Node) string {
	written := strings.ReplaceAll(n.Text(), "\r\n", "\n")
	switch n.Kind() {
	case "integer_literal", "float_literal":
		return strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(written, "_", "")), ".0"), ".")
	case "string_literal":
		return continuation.ReplaceAllStringFunc(written, func(escape string) string {
			if escape == `\\` {
				return escape
			}
			return ""
		})
	}
	return written
}

var token = regexp.MustCompile(`[\pL\pN_]+|\|[|=]|[^\s,{}|]`)

// writeTokens writes a macro's arguments without commas, braces and lone bars, since rustfmt formats them as code when it can.
func writeTokens(w *lang.Writer, n syntax.Node) {
	source, base := n.Text(), n.Span().Start
	from, end := base+1, n.Span().End-1
	flush := func(to int32) {
		if from < to {
			for _, word := range token.FindAllString(source[from-base:to-base], -1) {
				w.Token(word)
			}
		}
	}
	for below := range n.Walk() {
		isLiteral := strings.HasSuffix(below.Kind(), "_literal")
		if span := below.Span(); span.Start >= from && (isLiteral || below.IsComment()) {
			flush(span.Start)
			from = span.End
			if isLiteral {
				w.Token(literal(below))
			}
		}
	}
	flush(end)
}
