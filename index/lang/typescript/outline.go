package typescript

import (
	"slices"
	"strconv"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

// Outline implements lang.Language.
func (Language) Outline(tree *syntax.Tree) *lang.Outline {
	m := readModule(tree)
	signatures := make([]lang.Signature, len(m.declarations))
	for i, d := range m.declarations {
		signatures[i] = signatureOf(d)
	}
	return lang.NewOutline(signatures, lang.HashOf(form(m.rest...), string(m.exportsHash())))
}

// exportsHash fingerprints the names that the file exports and no signature accounts for.
// Where they come from is left out, as imports are.
func (m *module) exportsHash() lang.Hash {
	declared := map[string]bool{}
	for _, d := range m.declarations {
		declared[d.Symbol()] = true
	}
	var set []lang.Hash
	for _, e := range m.exports {
		if name := keyName(unwrap(e.value)); isImported(e.value) {
			set = append(set, lang.HashOf(form(e.value), e.as))
		} else if name != e.as || !declared[name] {
			set = append(set, lang.HashOf(name, e.as))
		}
	}
	for _, n := range m.forwards {
		clause := n.Child("export_clause")
		if !clause.Exists() {
			set = append(set, lang.HashOf(form(n.Child("namespace_export"), n.Field("source"))))
		}
		for specifier := range clause.Named() {
			set = append(set, lang.HashOf(keyName(specifier.Field("name")), keyName(last(specifier))))
		}
	}
	return lang.HashSet(set)
}

func signatureOf(d *declaration) lang.Signature {
	signature := lang.Signature{Decl: d.Decl, Head: headOf(d.node)}
	switch kind := d.node.Kind(); {
	case d.Kind == lang.Function || d.Kind == lang.Method:
		describeFunction(&signature, d)
	case d.Kind == lang.Constant || d.Kind == lang.Variable:
		describeValue(&signature, d)
	case kind == "internal_module" || kind == "module":
		signature.Text = "namespace " + d.Name
		signature.SignatureHash = lang.HashOf("namespace")
		signature.BodyHash = lang.HashOf()
	case isClass(unwrap(d.value)):
		describeClass(&signature, d)
	default:
		describeType(&signature, d)
	}
	return signature
}

// headOf covers a declaration without the decorators and modifiers that docs leave out.
func headOf(n syntax.Node) text.Span {
	head := n.Span()
	if n.Kind() == "variable_declarator" && n.Parent().First() == n {
		head.Start = n.Parent().Span().Start
		return head
	}
	for child := range n.Children() {
		switch child.Kind() {
		case "comment", "decorator", "export", "default", "declare", "accessibility_modifier", "override_modifier",
			"static", "abstract", "readonly":
		default:
			head.Start = child.Span().Start
			return head
		}
	}
	return head
}

// display shows a span of a declaration on one line.
func display(n syntax.Node, span text.Span) string {
	if n.Kind() != "variable_declarator" {
		return strings.TrimRight(lang.Display(n, span), ";, ")
	}
	span.Start = n.Span().Start
	keyword := "var"
	if n.Parent().Kind() == "lexical_declaration" {
		keyword = n.Parent().Field("kind").Text()
	}
	return keyword + " " + lang.Display(n, span)
}

// casts gives the types that a value is cast to.
func casts(value syntax.Node) string {
	var out strings.Builder
	for inner := unwrap(value); inner != value; inner = inner.Parent() {
		if wrapper := inner.Parent(); wrapper.Kind() != "parenthesized_expression" {
			for child := range wrapper.Children() {
				if child != inner {
					out.WriteString(form(child))
				}
			}
		}
	}
	return out.String()
}

// describeFunction gives a function the same signature whether or not it is written as an arrow.
func describeFunction(signature *lang.Signature, d *declaration) {
	function := unwrap(d.value)
	list := parameterList(function)
	result := function.Field("return_type")
	signature.Head.End = max(list.Span().End, result.Span().End)
	signature.Text = display(d.node, signature.Head)
	signature.Callable = true
	signature.Params = parameters(list)
	signature.ParamsSpan = list.Span()
	signature.Result = lang.TypedName{Type: form(result.First()), Span: result.First().Span()}

	marks := strings.Fields(modifiers(function))
	if d.node != function {
		marks = append(marks, strings.Fields(modifiers(d.node))...)
	}
	slices.Sort(marks)
	c := canon{splitting: true}
	signature.SignatureHash = lang.HashOf("function", strings.Join(marks, " "), form(d.node.Field("type")), casts(d.value),
		form(function.Field("type_parameters")), c.parameters(list), signature.Result.Type)
	arrow := strconv.FormatBool(function.Kind() == "arrow_function") // it decides what `this` is
	signature.BodyHash = lang.HashOf(form(d.decorators...), form(parameterDecorators(list)...), strings.Join(c.bodies, " "), arrow, form(function.Field("body")))
}

func describeValue(signature *lang.Signature, d *declaration) {
	declared, route := d.node.Field("type"), ""
	if d.isDestructured() {
		route = routeTo(d.node.Field("name"), d.NameSpan)
	}
	if d.Kind == lang.Variable {
		signature.Text = display(d.node, text.Span{End: max(d.node.Field("name").Span().End, declared.Span().End)})
		signature.SignatureHash = lang.HashOf("variable", form(declared))
		signature.BodyHash = lang.HashOf(route, form(d.value))
		return
	}
	signature.Text = display(d.node, signature.Head)
	var value, bodies lang.Hash
	if object := objectLiteral(d.value); !object.Exists() {
		value, bodies = split(d.value)
	} else {
		value, bodies = splitObject(object)
		value = lang.HashOf(string(value), casts(d.value))
		if call := unwrap(d.value); call != object {
			value = lang.HashOf(string(value), "frozen", casts(call.Field("arguments").First()))
		}
	}
	signature.SignatureHash = lang.HashOf("constant", form(declared), route, string(value))
	signature.BodyHash = bodies
}

// split fingerprints code apart from the bodies of the functions in it.
func split(nodes ...syntax.Node) (outside, bodies lang.Hash) {
	c := canon{splitting: true}
	outside = lang.HashOf(c.form(nodes...))
	return outside, lang.HashOf(c.bodies...)
}

// splitObject is split for an object, whose order only counts across a spread.
func splitObject(object syntax.Node) (outside, bodies lang.Hash) {
	var outsides, insides []lang.Hash
	spreads := 0
	for property := range object.Named() {
		if property.Kind() == "spread_element" {
			spreads++
		}
		outside, inside := split(property)
		outsides = append(outsides, lang.HashOf(strconv.Itoa(spreads), string(outside)))
		if inside != lang.HashOf() {
			insides = append(insides, lang.HashOf(form(keyOf(property)), string(inside)))
		}
	}
	return lang.HashSet(outsides), lang.HashSet(insides)
}

// routeTo says which part of a value a pattern gives to one name, whatever else it binds.
func routeTo(pattern syntax.Node, name text.Span) string {
	var route strings.Builder
	for !pattern.IsLeaf() {
		next, position := syntax.Node{}, 0
		for child := range pattern.Children() {
			if child.Span().Covers(name) {
				next = child
				break
			}
			if child.Kind() == "," {
				position++
			}
		}
		switch pattern.Kind() {
		case "array_pattern":
			route.WriteString("[" + strconv.Itoa(position))
		case "rest_pattern":
			route.WriteString("...")
		default:
			route.WriteString(form(pattern.Field("key"), pattern.Field("right")))
		}
		pattern = next
	}
	return route.String()
}
