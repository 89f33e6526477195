package cfamily

import (
	"cmp"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

// Outline implements lang.Language.
func (Language) Outline(tree *syntax.Tree) *lang.Outline {
	file := scan(tree.Source, false)
	r := read(file, strings.HasSuffix(tree.Source, unitMark))
	var shapes []lang.Shape
	var rest []lang.Hash
	asides := file.asides
	signatures := map[*declaration]lang.Hash{}
	for _, d := range r.declarations {
		if d.Kind == lang.Field {
			continue
		}
		shape := shapeOf(d)
		if d.Kind == lang.Constant && d.prototype != nil && len(d.typ) == 0 { // an enumerator counts on from the one before
			shape.Signature = lang.HashOf("after", d.prototype.Name, string(signatures[d.prototype]))
		}
		signatures[d] = shape.Signature
		if inside := between(asides, d.Span); len(inside) > 0 {
			shape.Body = lang.HashOf(string(shape.Body), form(inside))
		}
		shapes = append(shapes, shape)
	}
	var outside tokens
	for _, d := range r.declarations {
		for ; len(asides) > 0 && asides[0].Start < d.Span.End; asides = asides[1:] {
			if asides[0].Start < d.Span.Start {
				outside = append(outside, asides[0])
			}
		}
	}
	for _, statement := range append(r.rest, append(outside, asides...)) {
		if len(statement) > 0 {
			rest = append(rest, lang.HashOf(form(statement)))
		}
	}
	return lang.NewOutline(shapes, lang.HashSet(rest))
}

func between(ts tokens, span text.Span) tokens {
	find := func(offset int32) int {
		i, _ := slices.BinarySearchFunc(ts, offset, func(t token, offset int32) int { return cmp.Compare(t.Start, offset) })
		return i
	}
	return ts[find(span.Start):find(span.End)]
}

func shapeOf(d *declaration) lang.Shape {
	shape := lang.Shape{Decl: d.Decl, Head: d.Span, Text: display(d.head), Body: lang.HashOf()}
	switch {
	case d.function != nil:
		describeFunction(&shape, d)
	case d.Kind == lang.Type && d.defined && d.typ == nil:
		describeType(&shape, cmp.Or(d.prototype, d))
	case d.Kind == lang.Variable:
		shape.Signature, shape.Body = lang.HashOf("variable", typeForm(d.typ)), lang.HashOf(form(d.body))
	default:
		if d.Kind == lang.Type && !d.head.has("using", "concept") {
			shape.Text = "typedef " + shape.Text
		}
		shape.Text = text.OneLine(shape.Text + " " + display(d.body))
		shape.Signature = lang.HashOf(d.Kind.String(), typeForm(d.typ), form(d.body))
	}
	shape.Text = lang.Shorten(shape.Text)
	return shape
}

// describeFunction gives a prototype and its definition the same Signature: the names of parameters are part of the Body.
func describeFunction(shape *lang.Shape, d *declaration) {
	s := d.function
	shape.Head, shape.Callable, shape.ParamsSpan = d.head.span(), true, s.parameters.Span
	shape.Params, _ = parameters(s.parameters)
	var names []string
	for i, part := range shape.Params {
		if d.macro {
			shape.Params[i].Name, shape.Params[i].Type = strings.TrimSpace(part.Type), ""
		}
		if d.defined || d.macro {
			names = append(names, shape.Params[i].Name)
		}
	}
	shape.Body = lang.HashOf(strings.Join(names, ","), form(d.body))
	if d.macro {
		shape.Signature = lang.HashOf("macro", strings.Repeat(",", len(names)))
		return
	}
	result := s.result
	if arrow := s.trailing.index("->"); arrow < len(s.trailing) {
		result = s.trailing[arrow+1:]
		result = result[:result.index("=", "override", "final", "requires")]
	}
	if hasType(result, true) && d.Name != constructor {
		shape.Result = lang.Part{Type: typeForm(result), Span: result.span()}
	}
	declared := cmp.Or(d.prototype, d).function
	_, defaults := parameters(declared.parameters)
	promises := slices.DeleteFunc(slices.Clone(declared.trailing), func(t token) bool {
		return !slices.Contains([]string{"const", "volatile", "noexcept", "&", "&&", "0", "delete"}, t.text)
	})
	shape.Signature = lang.HashOf("function", form(declared.template), shape.Result.Type, parameterTypes(s.parameters), form(defaults), form(promises))
}

// describeType keeps the order of fields, on which initializers and the values of enumerators depend.
func describeType(shape *lang.Shape, d *declaration) {
	var public, private, shown []string
	for _, field := range d.fields {
		part := lang.Part{Name: field.Name, Type: typeForm(field.typ), Hidden: field.hidden, Span: field.head.span()}
		if shape.Members = append(shape.Members, part); part.Hidden {
			private = append(private, part.Name, part.Type)
		} else {
			public, shown = append(public, part.Name, part.Type), append(shown, display(field.head))
		}
		private = append(private, form(field.body))
	}
	template, head := cutTemplate(plain(d.head))
	separator := "; "
	if head.has("enum") {
		separator = ", "
	}
	shape.Text = text.OneLine(shape.Text + " { " + strings.Join(shown, separator) + " }")
	if !d.head.has(shape.Name) {
		shape.Text += " " + shape.Name
	}
	shape.Signature = lang.HashOf("type", form(template), head.at(tagOf(head)).text, form(head[head.index(":"):]), strings.Join(public, ","))
	shape.Body = lang.HashOf(private...)
}
