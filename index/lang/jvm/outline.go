package jvm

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
	f := fileOf(tree)
	var all, signatures []lang.Signature
	public, hidden := map[string]bool{}, map[string][]string{}
	f.top.walk(func(d *declaration) {
		if d.Kind != lang.Field {
			all = append(all, f.signatureOf(d))
			public[d.Symbol()] = public[d.Symbol()] || d.Public
		}
	})
	// A private overload of a public method is no part of its signature.
	for _, signature := range all {
		if symbol := signature.Symbol(); !signature.Public && public[symbol] {
			hidden[symbol] = append(hidden[symbol], string(signature.SignatureHash+signature.BodyHash))
		} else {
			signatures = append(signatures, signature)
		}
	}
	outline := lang.NewOutline(signatures, lang.HashOf(f.form(f.top.rest...)))
	for i := range outline.Signatures {
		if signature := &outline.Signatures[i]; hidden[signature.Symbol()] != nil {
			signature.BodyHash = lang.HashOf(string(signature.BodyHash), sorted(hidden[signature.Symbol()]))
		}
	}
	return outline
}

func sorted(forms []string) string { return strings.Join(slices.Sorted(slices.Values(forms)), "\x00") }

// forms returns what callers of a declaration rely on, and all else, without its members.
func (f *file) forms(d *declaration, inInterface bool) (signature, body string) {
	var promised, other []string
	for _, m := range d.modifiers {
		switch {
		case m == "public", m == "final" && (f.kotlin || d.has("private")), m == "abstract" && (inInterface || d.Kind == lang.Interface),
			among(m, "static", "final") && d.Kind == lang.Constant, m == "static" && among(d.keyword, "enum", "interface", "record"):
		case among(m, "override", "inline", "tailrec", "lateinit", "actual", "external", "synchronized", "native", "transient", "volatile", "strictfp"):
			other = append(other, m)
		default:
			promised = append(promised, m)
		}
	}
	for _, a := range d.annotations {
		if !among(annotationName(a), "Override", "SuppressWarnings", "Suppress") {
			other = append(other, f.annotationForm(a))
		}
	}
	signatures := []string{d.keyword, sorted(promised), f.form(d.generics...), f.form(d.receiver...), f.typeForm(d), f.form(d.clauses...)}
	bodies := []string{sorted(other), f.form(d.body...)}
	if d.Kind == lang.Constant {
		signatures = append(signatures, bodies[1])
		bodies = bodies[:1]
	}
	if !d.isType() {
		for _, p := range f.parameters(d.params) {
			signatures = append(signatures, p.Name, f.typeForm(p), f.form(p.body...))
			for _, a := range p.annotations {
				bodies = append(bodies, f.form(a))
			}
		}
	}
	return strings.Join(signatures, "\x00"), strings.Join(bodies, "\x00")
}

// typeForm is the type of a variable or parameter, or what a function returns.
func (f *file) typeForm(d *declaration) string {
	form := f.form(d.result...)
	if d.keyword == "fun" && d.result.span().In(f.source) == "Unit" {
		return ""
	}
	if d.has("vararg") {
		return form + "..."
	}
	return form
}

func (f *file) signatureOf(d *declaration) lang.Signature {
	sig := lang.Signature{Decl: d.Decl, Head: d.head()}
	signature, body := f.forms(d, false)
	if d.params != nil {
		sig.Callable, sig.ParamsSpan = true, d.params.span()
		for _, p := range f.parameters(d.params) {
			sig.Params = append(sig.Params, lang.TypedName{Name: p.Name, Type: f.typeForm(p), Span: p.Span})
		}
		sig.Result = lang.TypedName{Type: f.typeForm(d), Span: d.result.span()}
	}
	if d.Kind == lang.Constant {
		sig.Head = d.Span
	}
	sig.Text = f.display(d, sig.Head)
	if d.isType() {
		promised, other := f.describeMembers(&sig, d)
		sig.Head, signature, body = d.Span, signature+promised, body+other
	}
	sig.SignatureHash = lang.HashOf(signature)
	sig.BodyHash = lang.HashOf(body)
	return sig
}

// describeMembers lists a type's fields, and returns the forms of those and its constructors.
func (f *file) describeMembers(sig *lang.Signature, d *declaration) (signature, body string) {
	var promised, other, entries []string
	at := map[string]int{}
	for _, m := range slices.Concat(d.constructors, d.members) {
		if m.Name != "" && m.Kind != lang.Field {
			continue
		}
		signature, body := f.forms(m, d.Kind == lang.Interface)
		if m.Public || (!d.Public && !m.has("private")) {
			promised = append(promised, m.Name+signature)
		}
		other = append(other, m.Name+signature+body)
		if m.keyword == "entry" { // their order gives the ordinals
			entries = append(entries, m.Name)
		}
		part := lang.TypedName{Name: m.Name, Type: f.typeForm(m), Hidden: d.Public && !m.Public, Span: text.Span{Start: m.Span.Start, End: cmp.Or(m.headEnd, m.Span.End)}}
		for _, p := range f.parameters(m.params) {
			part.Type += "\x00" + f.typeForm(p)
		}
		if i, overloaded := at[m.Name]; overloaded {
			sig.Members[i].Type = ""
		} else if m.Name != "" {
			at[m.Name] = len(sig.Members)
			sig.Members = append(sig.Members, part)
		}
	}
	return sorted(promised), sorted(other) + strings.Join(entries, " ") + f.form(d.rest...)
}

var unmarked = strings.NewReplacer("@", "", "\x1f", "")

// annotationForm ignores the shape of the tree, which in Kotlin depends on what follows.
func (f *file) annotationForm(a syntax.Node) string {
	return unmarked.Replace(f.form(leaves(a)...))
}

// display returns a declaration's head without the annotations that lead it.
func (f *file) display(d *declaration, head text.Span) string {
	for _, a := range d.annotations {
		if strings.TrimSpace(text.Span{Start: head.Start, End: max(head.Start, a.Span().Start)}.In(f.source)) == "" {
			head.Start = a.Span().End
		}
	}
	holder := d.name
	for !holder.Span().Covers(head) && holder.Parent().Exists() {
		holder = holder.Parent()
	}
	return strings.TrimSuffix(lang.Display(holder, head), ";")
}
