package golang

// A signature hash covers what callers rely on, and the body hash the rest of a declaration.
// Reviews store hashes of these forms: a change to what is written for any code needs a new
// FingerprintVersion, and so does a grammar that names or nests its nodes otherwise.

import (
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

// Outline implements lang.Language.
func (Language) Outline(tree *syntax.Tree) *lang.Outline {
	var signatures []lang.Signature
	for _, d := range declarations(tree.Root()) {
		signatures = append(signatures, signatureOf(d))
	}
	return lang.NewOutline(signatures, lang.HashOf())
}

func signatureOf(d declaration) lang.Signature {
	signature := lang.Signature{Decl: d.Decl, Head: d.Span}
	switch d.Kind {
	case lang.Function, lang.Method:
		describeFunction(&signature, d.node)
	case lang.Constant, lang.Variable:
		describeValue(&signature, d)
	default:
		describeType(&signature, d)
	}
	return signature
}

func describeFunction(signature *lang.Signature, n syntax.Node) {
	list, result := n.Field("parameters"), n.Field("result")
	signature.Head.End = max(list.Span().End, result.Span().End)
	signature.Text = lang.Display(n, signature.Head)
	signature.Callable = true
	signature.Params = parameters(list)
	signature.ParamsSpan = list.Span()
	signature.Result = lang.TypedName{Type: results(result), Span: result.Span()}
	receiver := n.Field("receiver").First()
	signature.SignatureHash = lang.HashOf("func", form(receiver.Field("type"), n.Field("type_parameters"), list), signature.Result.Type)
	body := []string{form(receiver.Field("name"), n.Field("body"))}
	for _, part := range parameters(result) {
		if result.Kind() == "parameter_list" && part.Name != "" {
			body = append(body, part.Name)
		}
	}
	signature.BodyHash = lang.HashOf(body...)
}

// parameters spells out `a, b int` as two parameters.
func parameters(list syntax.Node) []lang.TypedName {
	var parts []lang.TypedName
	for parameter := range list.Named() {
		part := lang.TypedName{Type: form(parameter.Child("..."), parameter.Field("type")), Span: parameter.Span()}
		for name := range parameter.Fields("name") {
			part.Name = name.Text()
			parts = append(parts, part)
		}
		if part.Name == "" {
			parts = append(parts, part)
		}
	}
	return parts
}

// results gives the types alone: naming a result changes nothing for callers. It is
// never empty, since in Go to state no result is to state that there is none.
func results(result syntax.Node) string {
	if result.Kind() != "parameter_list" {
		return "(" + form(result) + ")"
	}
	return "(" + types(result) + ")"
}

func types(list syntax.Node) string {
	var out strings.Builder
	for _, part := range parameters(list) {
		out.WriteString(part.Type)
	}
	return out.String()
}

func describeValue(signature *lang.Signature, d declaration) {
	values := slices.Collect(d.valued.Field("value").Named())
	var value syntax.Node
	if len(values) > 0 {
		value = values[min(d.position, len(values)-1)]
	}
	declared := d.valued.Field("type")
	if d.Kind == lang.Variable {
		if !declared.Exists() && value.Kind() == "composite_literal" {
			declared = value.Field("type")
		}
		signature.Text = strings.TrimSpace("var " + d.Name + " " + lang.Display(declared, declared.Span()))
		signature.SignatureHash = lang.HashOf("var", form(declared))
		signature.BodyHash = lang.HashOf(form(value))
		return
	}
	signature.Text = text.OneLine("const " + d.Name + " " + declared.Text() + " = " + lang.Display(value, value.Span()))
	ordinal := ""
	if value.Find("iota").Exists() {
		ordinal = strconv.Itoa(d.iota)
		signature.Text += " (iota is " + ordinal + ")"
	}
	signature.SignatureHash = lang.HashOf("const", form(declared, value), ordinal)
	signature.BodyHash = lang.HashOf()
}

func describeType(signature *lang.Signature, d declaration) {
	t := d.node.Field("type")
	head := form(d.node.Field("type_parameters"), d.node.Child("="))
	if t.Kind() != "struct_type" && t.Kind() != "interface_type" {
		signature.Text = "type " + lang.Display(d.node, d.Span)
		signature.SignatureHash = lang.HashOf("type", head, form(t))
		signature.BodyHash = lang.HashOf()
		return
	}
	var public, private []lang.Hash
	var shown []string
	show := func(n syntax.Node, hash lang.Hash) {
		public = append(public, hash)
		shown = append(shown, lang.Display(n, n.Span()))
	}
	for _, m := range members(d) {
		part := lang.TypedName{Name: m.name.Text(), Span: m.node.Span(), Type: form(m.node.Child("*"), m.node.Field("type"))}
		if m.node.Kind() == "method_elem" {
			part.Type = types(m.node.Field("parameters")) + "\x00" + results(m.node.Field("result"))
		}
		embedded := strconv.FormatBool(!m.node.Field("name").Exists())
		// All of a private type is private, so there the distinction says nothing.
		part.Hidden = d.Public && !token.IsExported(part.Name)
		signature.Members = append(signature.Members, part)
		if hash := lang.HashOf(part.Name, part.Type, embedded); part.Hidden {
			private = append(private, hash)
		} else {
			show(m.node, hash)
		}
		if tag := m.node.Field("tag"); tag.Exists() {
			private = append(private, lang.HashOf(part.Name, form(tag)))
		}
	}
	for element := range t.Named() {
		if element.Kind() == "type_elem" {
			show(element, lang.HashOf(form(element)))
		}
	}
	keyword := strings.TrimSuffix(t.Kind(), "_type")
	name := lang.Display(d.node, text.Span{Start: d.Span.Start, End: t.Span().Start})
	signature.Text = lang.Shorten(text.OneLine("type " + name + " " + keyword + " { " + strings.Join(slices.Compact(shown), "; ") + " }"))
	signature.SignatureHash = lang.HashOf(keyword, head, string(lang.HashSet(public)))
	signature.BodyHash = lang.HashSet(private)
}

func form(nodes ...syntax.Node) string { return lang.Canon(canon).Form(nodes...) }

func canon(w *lang.Writer, n syntax.Node) bool {
	switch n.Kind() {
	case "parenthesized_expression", "parenthesized_type", "var_spec_list":
		w.Children(n)
	case "empty_statement":
	case "interpreted_string_literal", "raw_string_literal", "binary_expression":
		return writeString(w, n)
	case "int_literal", "float_literal", "imaginary_literal":
		w.Token(numberValue(n))
	case "function_type":
		w.Group("func", func() { w.Token(types(n.Field("parameters")) + results(n.Field("result"))) })
	case "type_parameter_declaration", "field_declaration": // `A, B int` is `A int, B int`
		for name := range n.Fields("name") {
			w.Token(name.Text() + " " + form(n.Field("type"), n.Field("tag")))
		}
		return n.Field("name").Exists()
	case "interface_type":
		if n.First().Exists() {
			return false
		}
		w.Token("any")
	case "parameter_list":
		w.Group("parameters", func() {
			for _, part := range parameters(n) {
				w.Token(part.Name + " " + part.Type)
			}
		})
	case "slice_expression", "for_clause": // a dropped separator would blur which part is missing
		w.Group(n.Kind(), func() {
			for child := range n.Named() {
				w.Token(child.Role())
				w.Node(child)
			}
		})
	default:
		return false
	}
	return true
}

// numberValue spells a number one way, so that 0644 is 0o644 and 1_000 is 1000.
func numberValue(n syntax.Node) string {
	digits := strings.ReplaceAll(strings.ToLower(n.Text()), "_", "")
	if value, err := strconv.ParseUint(digits, 0, 64); err == nil {
		return strconv.FormatUint(value, 10)
	}
	return digits
}

// writeString writes a string literal, or a sum that ends in some, with those joined.
func writeString(w *lang.Writer, n syntax.Node) bool {
	isString := func(n syntax.Node) bool { return strings.HasSuffix(n.Kind(), "string_literal") }
	var pieces []string
	add := func(literal syntax.Node) {
		piece, err := strconv.Unquote(literal.Text())
		if err != nil {
			piece = literal.Text()
		}
		pieces = append(pieces, piece)
	}
	for ; n.Kind() == "binary_expression" && n.Field("operator").Text() == "+" && isString(n.Field("right")); n = n.Field("left") {
		add(n.Field("right"))
	}
	if isString(n) {
		add(n)
	}
	if len(pieces) == 0 {
		return false
	}
	slices.Reverse(pieces)
	joined := strconv.Quote(strings.Join(pieces, ""))
	if isString(n) {
		w.Token(joined)
	} else {
		w.Group("sum", func() { w.Node(n); w.Token(joined) })
	}
	return true
}
