package python

import (
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

// Outline implements lang.Language.
func (Language) Outline(tree *syntax.Tree) *lang.Outline {
	declared := declarations(tree.Root())
	var signatures []lang.Signature
	for _, d := range flatten(declared) {
		if d.Kind != lang.Field {
			signatures = append(signatures, signatureOf(d))
		}
	}
	actions, conditions := undeclared(tree.Root(), declared)
	return lang.NewOutline(signatures, lang.HashOf(append(actions, string(lang.HashSet(conditions)))...))
}

// undeclared gives the forms of a scope's statements without its declarations,
// imports and __all__. An if or try that is left empty is a condition: it has no
// order, like the declarations it held, and counts for nothing if it held none.
func undeclared(scope syntax.Node, declared []declaration) (actions []string, conditions []lang.Hash) {
	declares := map[syntax.Node]bool{}
	for _, d := range declared {
		declares[d.statement] = true
	}
	for _, statement := range operands(scope) {
		guards := false
		w := writer{omit: func(n syntax.Node) bool {
			guards = guards || declares[n]
			return declares[n] || strings.Contains(n.Kind(), "import_") || exported(n).Exists()
		}}
		w.statement(statement)
		switch {
		case w.out.Len() == 0:
		case w.simple > 0, !guards && statement.Kind() != "if_statement" && statement.Kind() != "try_statement":
			actions = append(actions, w.out.String())
		case guards:
			conditions = append(conditions, lang.HashOf(w.out.String()))
		}
	}
	return actions, conditions
}

func signatureOf(d declaration) lang.Signature {
	signature := lang.Signature{Decl: d.Decl, Head: d.definition.Span()}
	switch d.definition.Kind() {
	case "function_definition":
		describeFunction(&signature, d)
	case "class_definition":
		describeClass(&signature, d)
	default:
		describeValue(&signature, d)
	}
	return signature
}

// conventions maps the decorators that change how a function is called to the way it is called then.
var conventions = map[string]string{
	"property": "property", "cached_property": "property", "abstractproperty": "property", "getter": "property",
	"setter": "setter", "deleter": "deleter",
	"staticmethod": "staticmethod", "abstractstaticmethod": "staticmethod",
	"classmethod": "classmethod", "abstractclassmethod": "classmethod",
	"contextmanager": "contextmanager", "asynccontextmanager": "asynccontextmanager",
}

func describeFunction(signature *lang.Signature, d declaration) {
	n := d.definition
	list := n.Field("parameters")
	result := n.Field("return_type")
	signature.Head.End = max(list.Span().End, result.Span().End)
	signature.Callable = true
	signature.Params = parts(d.passed())
	signature.ParamsSpan = list.Span()
	signature.Result = lang.TypedName{Type: statedType(result), Span: result.Span()}
	var called []string
	for _, decorator := range d.decorators() {
		if convention := conventions[lastName(decorator)]; convention != "" {
			called = append(called, convention)
			signature.Text = signature.Text + "@" + lang.Display(decorator, decorator.Span()) + " "
		}
	}
	signature.Text += lang.Display(n, signature.Head)
	signature.SignatureHash = lang.HashOf("def", strings.Join(called, " "), n.Child("async").Text(),
		form(n.Field("type_parameters")), parametersForm(d.passed()), form(result))
	signature.BodyHash = lang.HashOf(form(d.decorators()...), form(d.receiver().node), form(n.Field("body")))
}

func describeValue(signature *lang.Signature, d declaration) {
	signature.Text = lang.Display(d.statement, d.Span)
	switch d.Kind {
	case lang.Type:
		generic := bare(d.target).Child("type_parameter")
		signature.SignatureHash = lang.HashOf("type", form(generic), typeForm(d.value))
		signature.BodyHash = lang.HashOf()
	case lang.Constant:
		signature.SignatureHash = lang.HashOf("const", d.valueForm())
		signature.BodyHash = lang.HashOf(form(d.annotation))
	default:
		signature.Text = d.annotated()
		signature.SignatureHash = lang.HashOf("var", form(d.annotation))
		signature.BodyHash = lang.HashOf(d.valueForm())
	}
}

func (b binding) valueForm() string { return form(b.value) + b.position }

// annotated is "name: type", or the name alone.
func (d declaration) annotated() string {
	if !d.annotation.Exists() {
		return d.Name
	}
	return d.Name + ": " + lang.Display(d.annotation, d.annotation.Span())
}

func describeClass(signature *lang.Signature, d declaration) {
	n := d.definition
	actions, private := undeclared(n.Field("body"), d.members)
	for _, action := range actions {
		private = append(private, lang.HashOf(action))
	}
	var public []lang.Hash
	var shown []string
	enum := slices.ContainsFunc(bases(n), isEnum)
	for _, m := range d.members {
		switch {
		case m.isConstructor():
			list := m.definition.Field("parameters")
			signature.Overloaded = signature.Callable
			if !signature.Callable {
				signature.Callable = true
				signature.Params = parts(m.passed())
				signature.ParamsSpan = list.Span()
			}
			public = append(public, lang.HashOf(m.Name, parametersForm(m.passed())))
			shown = append(shown, m.Name+lang.Display(list, list.Span()))
		case m.Kind == lang.Field:
			signature.Members = append(signature.Members, m.part())
			if m.setIn == "" {
				private = append(private, lang.HashOf(m.Name, form(m.annotation), m.valueForm()))
			}
			if hash, display := m.promise(enum); hash != "" {
				public, shown = append(public, hash), append(shown, display)
			}
		}
	}
	var generators []string
	for _, decorator := range d.decorators() {
		if generatesConstructor(decorator) {
			generators = append(generators, form(operands(bare(decorator).Field("arguments"))...))
			signature.Text += "@" + lang.Display(decorator, decorator.Span()) + " "
		}
	}
	signature.Text += lang.Display(n, text.Span{Start: n.Span().Start, End: n.Child(":").Span().Start})
	if len(shown) > 0 {
		signature.Text = lang.Shorten(signature.Text + ": " + strings.Join(shown, "; "))
	}
	head := []string{"class", form(n.Field("type_parameters")), form(bases(n)...), string(lang.HashSet(public))}
	signature.SignatureHash = lang.HashOf(append(head, generators...)...)
	signature.BodyHash = lang.HashOf(form(d.decorators()...), string(lang.HashSet(private)))
}

func (d declaration) part() lang.TypedName {
	return lang.TypedName{Name: d.Name, Type: statedType(d.annotation), Hidden: isPrivate(d.Name), Span: d.Span}
}

// promise is what a field adds to its class's signature, if anything. Its value
// counts for a constant or an enum member, and after an annotation, where it is
// the default of a generated constructor.
func (d declaration) promise(enum bool) (hash lang.Hash, display string) {
	switch {
	case isPrivate(d.Name), d.setIn != "" && d.setIn != "__init__":
		return "", ""
	case d.setIn == "" && (enum || d.isConstant() || d.annotation.Exists()):
		return lang.HashOf(d.Name, form(d.annotation), d.valueForm()), lang.Display(d.statement, d.Span)
	}
	return lang.HashOf(d.Name), d.Name
}

func isEnum(base syntax.Node) bool {
	name := lastName(base)
	return strings.HasSuffix(name, "Enum") || name == "Flag" || name == "IntFlag"
}

// generatesConstructor knows the decorators of dataclasses and attrs.
func generatesConstructor(decorator syntax.Node) bool {
	return slices.Contains([]string{"dataclass", "define", "frozen", "mutable", "attrs", "s"}, lastName(decorator))
}
