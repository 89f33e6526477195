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
	r := read(tree)
	r.markOptional(tree.Root())
	var sigs []lang.Signature
	signatures := map[*declaration]lang.Hash{}
	for _, d := range r.declarations {
		r.idle = append(r.idle, d.Span)
		if d.Kind == lang.Field {
			continue
		}
		signature := r.signatureOf(d)
		if d.Kind == lang.Constant && d.earlier != nil && !d.node.Field("value").Exists() { // an enumerator counts on from the one before
			signature.SignatureHash = lang.HashOf("after", d.earlier.Name, string(signatures[d.earlier]))
		}
		signatures[d] = signature.SignatureHash
		sigs = append(sigs, signature)
	}
	slices.SortFunc(r.idle, func(a, b text.Span) int { return cmp.Compare(a.Start, b.Start) })
	var rest tokens
	var from int32
	for _, span := range append(r.idle, text.At(len(r.source), len(r.source))) {
		rest = append(rest, r.all.in(text.Span{Start: from, End: span.Start})...)
		from = max(from, span.End)
	}
	rest = slices.DeleteFunc(rest, func(t *token) bool { return t.text == ";" || t.text == "}" || t.text == "," })
	return lang.NewOutline(sigs, lang.HashOf(r.form(rest)))
}

func (r *reader) signatureOf(d *declaration) lang.Signature {
	all := r.all.in(d.Span)
	signature := lang.Signature{Decl: d.Decl, Head: d.Span, BodyHash: lang.HashOf()}
	switch {
	case d.function.Exists():
		r.describeFunction(&signature, d)
	case d.members.Exists():
		r.describeType(&signature, cmp.Or(d.earlier, d))
	case d.declarator.Exists():
		head, value := r.declared(d.node, d.declarator)
		signature.Text = display(head)
		signature.SignatureHash = lang.HashOf(d.Kind.String(), r.typeForm(d.node, d.declarator))
		switch d.Kind {
		case lang.Variable:
			signature.BodyHash = lang.HashOf(r.form(value))
		case lang.Type:
			signature.Text = "typedef " + signature.Text
		default:
			signature.Text = signature.Text + " " + display(value)
			signature.SignatureHash = lang.HashOf(string(signature.SignatureHash), r.form(value))
		}
	default:
		signature.Text = display(all)
		signature.SignatureHash = lang.HashOf(d.Kind.String(), r.form(slices.DeleteFunc(slices.Clone(all), func(t *token) bool { return t.Span == d.NameSpan })))
	}
	signature.Text = lang.Shorten(text.OneLine(signature.Text))
	return signature
}

// template is the form of a declaration's template parameters.
func (r *reader) template(d *declaration) string {
	return r.form(r.visible(text.Span{Start: d.Span.Start, End: d.node.Span().Start}))
}

// describeFunction gives a prototype and its definition the same Signature: the names of parameters are part of the Body.
func (r *reader) describeFunction(signature *lang.Signature, d *declaration) {
	macro, end := !d.declarator.Exists(), d.Span.End
	if macro {
		end = d.function.Span().End
	} else if d.defined {
		end = d.declarator.Span().End
	}
	head := r.all.in(text.Span{Start: d.Span.Start, End: end})
	if head.at(len(head)-1).text == ";" {
		head = head[:len(head)-1]
	}
	signature.Head = head.span()
	signature.Text = display(head)
	signature.Callable = true
	signature.ParamsSpan = d.function.Span()
	signature.Params, _ = r.parameters(d.function)
	var names []string
	for _, part := range signature.Params {
		if d.defined || macro {
			names = append(names, part.Name)
		}
	}
	signature.BodyHash = lang.HashOf(strings.Join(names, ","), r.form(r.all.in(text.Span{Start: end, End: d.Span.End})))
	if macro {
		signature.SignatureHash = lang.HashOf("macro", strings.Repeat(",", len(names)))
		return
	}
	holder := d.function.Parent()
	result := r.visible(text.Span{Start: d.node.Span().Start, End: holder.Span().Start})
	if arrow := holder.Child("trailing_return_type"); arrow.Exists() {
		result = r.visible(arrow.First().Span())
	}
	if len(result) > 0 && d.Name != constructor {
		signature.Result = lang.TypedName{Type: r.form(result), Span: result.span()}
	}
	first := cmp.Or(d.earlier, d)
	_, defaults := r.parameters(first.function)
	end = first.Span.End
	if first.defined {
		end = first.declarator.Span().End
	}
	promises := slices.DeleteFunc(r.visible(text.Span{Start: first.function.Span().End, End: end}), func(t *token) bool { return !promised[t.text] })
	signature.SignatureHash = lang.HashOf("function", r.template(first), signature.Result.Type, r.parameterTypes(d.function), r.form(defaults), r.form(promises),
		r.form(r.visible(text.Span{Start: holder.Span().End, End: d.declarator.Span().End})))
}

var promised = lang.WordSet("const volatile noexcept & && 0 delete")

// describeType keeps the order of fields, on which initializers and the values of enumerators depend.
func (r *reader) describeType(signature *lang.Signature, d *declaration) {
	var public, private, shown []string
	for _, field := range d.fields {
		head, value := r.declared(field.node, field.declarator)
		part := lang.TypedName{Name: field.Name, Type: r.form(r.all.in(field.node.Field("value").Span())), Hidden: field.hidden, Span: head.span()}
		if field.declarator.Exists() {
			part.Type = r.typeForm(field.node, field.declarator)
		}
		signature.Members = append(signature.Members, part)
		if part.Hidden {
			private = append(private, part.Name, part.Type)
		} else {
			public = append(public, part.Name, part.Type)
			shown = append(shown, display(head))
		}
		private = append(private, r.form(value))
	}
	// What the tree lacks, such as an #if or a macro that stands for fields, still counts.
	masked := slices.DeleteFunc(slices.Clone(r.all.in(d.members.Span())), func(t *token) bool { return !t.alone || t.text == ";" })
	typ, separator := d.members.Parent(), "; "
	if typ.Kind() == "enum_specifier" {
		separator = ", "
	}
	head := r.all.in(text.Span{Start: d.Span.Start, End: d.members.Span().Start})
	signature.Text = display(head) + " { " + strings.Join(shown, separator) + " }"
	if !head.has(signature.Name) {
		signature.Text += " " + signature.Name
	}
	bases := r.visible(cmp.Or(typ.Child("base_class_clause"), typ.Field("base")).Span())
	signature.SignatureHash = lang.HashOf("type", r.template(d), typ.Kind(), r.form(bases), strings.Join(public, ","))
	signature.BodyHash = lang.HashOf(append(private, r.form(masked))...)
}
