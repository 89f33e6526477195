package golang

// This file reads declarations and types for the graph of declarations. A pointer is read as what it points to.

import (
	"slices"
	"strings"

	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/lang/xref"
)

type xrefReader struct{ *xref.Builder }

// Xrefs implements xref.Language.
func (Language) Xrefs(_ string, tree *syntax.Tree) *xref.File {
	r := xrefReader{xref.NewBuilder()}
	r.declarations(tree.Root())
	return r.File()
}

func (r xrefReader) declarations(parent syntax.Node) {
	var repeated syntax.Node // the last constant that had a value
	for n := range parent.Named() {
		switch n.Kind() {
		case "import_spec":
			r.importSpec(n)
		case "function_declaration":
			r.function(n)
		case "method_declaration":
			r.method(n)
		case "type_spec", "type_alias":
			r.typeSpec(n)
		case "const_spec", "var_spec":
			if n.Kind() == "var_spec" || n.Field("value").Exists() {
				repeated = n
			}
			r.variables(n, repeated)
		case "import_declaration", "import_spec_list", "type_declaration", "const_declaration", "var_declaration", "var_spec_list", "ERROR":
			r.declarations(n)
		}
	}
}

func (r xrefReader) importSpec(n syntax.Node) {
	module := r.Import(strings.Trim(n.Field("path").Text(), "\"`"))
	switch name := n.Field("name").Text(); name {
	case "", "_":
	case ".":
		r.Link(xref.Glob, module, xref.Inside)
	default:
		r.Link(name, module, xref.Inside)
	}
}

func (r xrefReader) variables(spec, valued syntax.Node) {
	names := slices.Collect(spec.Fields("name"))
	values := make([]xref.Term, len(names))
	if spec == valued {
		values = r.specValues(spec, len(names))
	} else if written := valued.Field("type"); written.Kind() == "type_identifier" {
		values = slices.Repeat([]xref.Term{r.Instance(r.Name(written.Text(), xref.AnySpace))}, len(names))
	}
	for i, name := range names {
		r.SetType(r.Declare(xref.Variable, name), values[i])
	}
}

// specValues reads the values of the names of a var or const spec.
func (r xrefReader) specValues(spec syntax.Node, count int) []xref.Term {
	declared := r.typed(spec.Field("type"))
	values := r.assigned(spec.Field("value"), count)
	if declared != xref.Unknown {
		return slices.Repeat([]xref.Term{declared}, count)
	}
	return values
}

func (r xrefReader) typeSpec(n syntax.Node) {
	written := n.Field("type")
	kind := xref.Class
	switch {
	case written.Kind() == "interface_type":
		kind = xref.Interface
	case n.Kind() == "type_alias" && written.Kind() != "struct_type":
		kind = xref.Alias
	}
	id := r.Declare(kind, n.Field("name"))
	r.Within(id, func() {
		r.typeParameters(n)
		if written.Kind() == "struct_type" || written.Kind() == "interface_type" {
			r.members(written)
		} else {
			r.SetType(id, r.typed(written))
		}
	})
}

func (r xrefReader) typeParameters(n syntax.Node) {
	for parameter := range n.Field("type_parameters").Named() {
		bound := r.typed(parameter.Field("type"))
		for name := range parameter.Fields("name") {
			r.SetType(r.AddTypeParam(name), bound)
		}
	}
}

// members reads the inside of a struct or an interface.
func (r xrefReader) members(written syntax.Node) {
	if written.Kind() == "interface_type" {
		for element := range written.Named() {
			if element.Kind() == "method_elem" {
				r.function(element)
			} else {
				r.AddSuper(r.typed(element))
			}
		}
		return
	}
	for field := range written.First().Named() {
		value := r.typed(field.Field("type"))
		names := slices.Collect(field.Fields("name"))
		if len(names) == 0 {
			r.AddSuper(value)
			names = append(names, field.Field("type").Find("type_identifier"))
		}
		for _, name := range names {
			r.SetType(r.Declare(xref.Variable, name), value)
		}
	}
}

func (r xrefReader) method(n syntax.Node) {
	receiver := n.Field("receiver").First()
	extension := r.Declare(xref.Extension, syntax.Node{})
	r.Within(extension, func() {
		for argument := range receiver.Find("type_arguments").Named() {
			r.AddTypeParam(argument)
		}
		self := r.typed(receiver.Field("type"))
		r.SetType(extension, self)
		r.Bind(receiver.Field("name").Text(), self)
		r.function(n)
	})
}

func (r xrefReader) function(n syntax.Node) {
	id := r.Declare(xref.Function, n.Field("name"))
	r.Within(id, func() {
		r.typeParameters(n)
		result, params := r.signature(n)
		for _, param := range params {
			r.AddParam(param, true)
		}
		r.SetType(id, result)
		r.Decl(id).Variadic = n.Field("parameters").Child("variadic_parameter_declaration").Exists()
		r.statement(n.Field("body"))
	})
}

// signature binds a function's parameters and named results, but only after all their types: in `url *url.URL` none is shadowed.
func (r xrefReader) signature(n syntax.Node) (result xref.Term, params []xref.Term) {
	var names []string
	var named []xref.Term
	list := func(parameters syntax.Node) (values []xref.Term) {
		for parameter := range parameters.Named() {
			value := r.typed(parameter.Field("type"))
			inBody := value
			if parameter.Kind() == "variadic_parameter_declaration" {
				inBody = r.Generic("__slice", value)
			}
			if !parameter.Field("name").Exists() {
				values = append(values, value)
			}
			for name := range parameter.Fields("name") {
				values, names, named = append(values, value), append(names, name.Text()), append(named, inBody)
			}
		}
		return values
	}
	params = list(n.Field("parameters"))
	if written := n.Field("result"); written.Exists() && written.Kind() != "parameter_list" {
		result = r.typed(written)
	} else if results := list(written); len(results) == 1 {
		result = results[0]
	} else {
		result = r.Tuple(results...)
	}
	for i, name := range names {
		r.Bind(name, named[i])
	}
	return result, params
}

// synonyms are the predeclared names that mean another.
var synonyms = map[string]string{"byte": "uint8", "rune": "int32"}

// typed reads a type, and returns a value of it.
func (r xrefReader) typed(n syntax.Node) xref.Term {
	switch n.Kind() {
	case "":
		return xref.Unknown
	case "type_identifier":
		if synonym, has := synonyms[n.Text()]; has {
			return r.Foreign(synonym)
		}
		return r.Instance(r.UseName(n, xref.Types))
	case "qualified_type":
		return r.Instance(r.UseMember(r.Name(n.Field("package").Text(), xref.AnySpace), n.Field("name"), xref.AnySpace))
	case "generic_type":
		return r.Instance(r.Apply(r.genericOf(n.Field("type")), r.typeArguments(n)...))
	case "pointer_type", "parenthesized_type", "negated_type":
		return r.typed(n.First())
	case "type_elem", "type_constraint":
		var alternatives []xref.Term
		for alternative := range n.Named() {
			alternatives = append(alternatives, r.typed(alternative))
		}
		return r.Union(alternatives...)
	case "slice_type", "array_type", "implicit_length_array_type":
		r.value(n.Field("length"))
		return r.Generic("__slice", r.typed(n.Field("element")))
	case "map_type":
		return r.Generic("__map", r.typed(n.Field("key")), r.typed(n.Field("value")))
	case "channel_type":
		return r.Generic("__channel", r.typed(n.Field("value")))
	case "function_type":
		var function xref.Term
		r.Block(func() {
			result, params := r.signature(n)
			function = r.Func(result, params...)
		})
		return function
	case "struct_type", "interface_type":
		return r.anonymous(n)
	}
	return r.Instance(r.value(n)) // where the grammar cannot tell a type from a value
}

func (r xrefReader) genericOf(n syntax.Node) xref.Term {
	if n.Kind() == "qualified_type" {
		return r.UseMember(r.Name(n.Field("package").Text(), xref.AnySpace), n.Field("name"), xref.AnySpace)
	}
	return r.UseName(n, xref.AnySpace)
}

func (r xrefReader) typeArguments(n syntax.Node) (arguments []xref.Term) {
	for argument := range n.Field("type_arguments").Named() {
		arguments = append(arguments, r.typed(argument))
	}
	return arguments
}

func (r xrefReader) anonymous(n syntax.Node) xref.Term {
	kind := xref.Class
	if n.Kind() == "interface_type" {
		if !n.First().Exists() {
			return r.Foreign("any")
		}
		kind = xref.Interface
	}
	return r.Anonymous(kind, syntax.Node{}, func() { r.members(n) })
}
