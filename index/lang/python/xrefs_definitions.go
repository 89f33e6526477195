package python

// This file reads classes and functions for the graph of declarations, with their parameters and local names.

import (
	"slices"
	"strings"

	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/lang/xref"
)

func (r *xrefReader) definition(n syntax.Node, decorators []syntax.Node) {
	if n.Kind() == "class_definition" {
		r.classDefinition(n)
	} else {
		r.function(n, decorators)
	}
	if name := n.Field("name").Text(); r.inClassBody() {
		r.class.visible[name] = true
	} else if r.body != nil {
		r.Bind(name, r.Name(name, xref.AnySpace))
	}
}

func (r *xrefReader) typeParameters(n syntax.Node) {
	for _, parameter := range operands(n.Field("type_parameters")) {
		id := r.AddTypeParam(parameter.Find("identifier"))
		if constrained := operands(bare(parameter)); len(constrained) == 2 {
			r.SetType(id, r.typed(constrained[1]))
		}
	}
}

func (r *xrefReader) classDefinition(n syntax.Node) {
	class := &classBody{id: r.Declare(xref.Class, n.Field("name")), visible: map[string]bool{}, settled: map[string]bool{}}
	outerClass, outerBody := r.class, r.body
	r.Within(class.id, func() {
		r.typeParameters(n)
		r.bases(class, bases(n))
		keywords := r.Self(class.id)
		for _, member := range declaredIn(n.Field("body"), "class", isPrivate) {
			class.settled[member.Name] = member.annotation.Exists() || !member.target.Exists()
			if member.isConstructor() {
				keywords = r.Nothing()
			}
		}
		if keywords == r.Nothing() || slices.ContainsFunc(operands(n.Field("body")), func(s syntax.Node) bool { return s.First().Field("type").Exists() }) {
			r.Imply(fields, keywords)
		}
		r.class, r.body = class, nil
		r.statements(n.Field("body"))
	})
	r.class, r.body = outerClass, outerBody
}

// bases reads a class's bases. Without a list of its own, its type parameters are the arguments of the first base that has any.
func (r *xrefReader) bases(class *classBody, written []syntax.Node) {
	for _, base := range written {
		name := lastName(base)
		if isRealBase(base) {
			r.AddSuper(r.typed(base))
		} else {
			r.value(base)
		}
		class.isEnum = class.isEnum || strings.HasSuffix(name, "Enum") || strings.HasSuffix(name, "Flag")
		if base.Kind() != "subscript" || (isRealBase(base) && len(r.Decl(class.id).TypeParams) > 0) {
			continue
		}
		var params []xref.Term
		for argument := range base.Fields("subscript") {
			params = append(params, r.Name(argument.Text(), xref.AnySpace))
		}
		r.Decl(class.id).TypeParams = params
	}
}

func (r *xrefReader) function(n syntax.Node, decorators []syntax.Node) {
	has := func(names ...string) bool {
		return slices.ContainsFunc(decorators, func(d syntax.Node) bool { return slices.Contains(names, lastName(d)) })
	}
	name, kind, receiver := n.Field("name"), xref.Function, xref.Unknown
	if r.inClassBody() && !has("staticmethod") {
		receiver = r.Self(r.class.id)
		switch {
		case has("classmethod") || name.Text() == "__new__":
			receiver = r.Static(receiver)
		case name.Text() == "__init__":
			kind = xref.Constructor
		case has("property", "cached_property", "abstractproperty", "setter", "deleter"):
			kind = xref.Variable
		}
	}
	id, outer, body := r.Declare(kind, name), r.body, &functionBody{}
	r.Within(id, func() {
		r.typeParameters(n)
		result := r.typed(n.Field("return_type"))
		body.self = r.parameters(n.Field("parameters"), receiver, xref.Unknown)
		if receiver == xref.Unknown && outer != nil && !r.IsInBlock(outer.self) {
			body.self = outer.self
		}
		r.body = body
		r.bindLocals(n.Field("body"), map[string]bool{})
		r.statements(n.Field("body"))
		if !n.Field("return_type").Exists() {
			result = r.inferredResult()
		}
		if n.Child("async").Exists() && len(body.yielded) == 0 {
			result = r.Generic("Awaitable", result)
		}
		r.SetType(id, result)
	})
	r.body = outer
}

func (r *xrefReader) inferredResult() xref.Term {
	if len(r.body.yielded) > 0 {
		return r.Generic("Iterator", r.Union(r.body.yielded...))
	}
	return r.Union(r.body.returned...)
}

// parameters binds those of a function, and returns the name of its receiver. expected is the type that its place gives a lambda.
func (r *xrefReader) parameters(list syntax.Node, receiver, expected xref.Term) (self string) {
	var names []string
	var values []xref.Term
	for position, parameter := range operands(list) {
		name := parameter.Find("identifier").Text()
		value := r.Else(r.typed(parameter.Field("type")), r.Parameter(expected, position), r.value(parameter.Field("value")))
		switch {
		case name == "":
			continue
		case position == 0 && receiver != xref.Unknown:
			self, value = name, receiver
		case strings.HasPrefix(parameter.Text(), "**"):
			value = r.Generic("dict", r.Foreign("str"), value)
		case strings.HasPrefix(parameter.Text(), "*"):
			r.AddParam(value, false)
			r.Decl(r.Scope()).Variadic = true
			value = r.Generic("list", value)
		default:
			r.AddParam(value, !parameter.Field("value").Exists())
		}
		names, values = append(names, name), append(values, value)
	}
	for i, name := range names {
		r.Bind(name, values[i])
	}
	return self
}

// bindLocals makes a variable of each name that a function assigns anywhere, unless it says that the name is an outer one.
func (r *xrefReader) bindLocals(n syntax.Node, outer map[string]bool) {
	var bind func(target syntax.Node)
	bind = func(target syntax.Node) {
		switch kind := target.Kind(); {
		case kind == "identifier" && !outer[target.Text()] && !r.IsInBlock(target.Text()):
			r.Bind(target.Text(), r.Nothing())
		case kind != "attribute" && kind != "subscript":
			for part := range target.Named() {
				bind(part)
			}
		}
	}
	for child := range n.Named() {
		switch child.Kind() {
		case "function_definition", "class_definition", "lambda":
			continue
		case "global_statement", "nonlocal_statement":
			for name := range child.Named() {
				outer[name.Text()] = true
			}
		case "assignment", "for_statement":
			bind(child.Field("left"))
		case "named_expression":
			bind(child.Field("name"))
		case "as_pattern_target":
			bind(child)
		}
		r.bindLocals(child, outer)
	}
}
