package typescript

import (
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
)

// parameterList returns a function's parentheses, or the x of `x => …`.
func parameterList(function syntax.Node) syntax.Node {
	if lone := function.Field("parameter"); lone.Exists() {
		return lone
	}
	return function.Field("parameters")
}

func parameters(list syntax.Node) []lang.TypedName {
	if list.Kind() == "identifier" {
		return []lang.TypedName{{Name: list.Text(), Span: list.Span()}}
	}
	var parts []lang.TypedName
	internal := false
	for n := range list.Children() {
		if n.IsComment() {
			internal = internal || isInternal(n)
		} else if pattern := n.Field("pattern"); pattern.Exists() && pattern.Kind() != "this" {
			parts = append(parts, lang.TypedName{Name: patternName(pattern), Type: statedType(n), Hidden: internal, Span: n.Span()})
			internal = false
		}
	}
	return parts
}

func isInternal(comment syntax.Node) bool { return strings.Contains(comment.Text(), "@internal") }

// patternName names a parameter. A destructured one is named by what callers see of it: "{a, b}".
func patternName(pattern syntax.Node) string {
	var names []string
	switch pattern.Kind() {
	case "rest_pattern":
		return "..." + patternName(pattern.First())
	case "assignment_pattern":
		return patternName(pattern.First())
	case "array_pattern":
		for element := range pattern.Named() {
			names = append(names, patternName(element))
		}
		return "[" + strings.Join(names, ", ") + "]"
	case "object_pattern":
		for property := range pattern.Named() {
			if key, _ := patternProperty(property); keyName(key) != "" {
				names = append(names, keyName(key))
			}
		}
		slices.Sort(names)
		return "{" + strings.Join(names, ", ") + "}"
	}
	return pattern.Text()
}

// statedType is the Part.Type of a parameter or property. A default makes a parameter optional.
func statedType(n syntax.Node) string {
	stated := form(n.Field("type").First())
	if stated != "" && (n.Child("?").Exists() || (n.Field("pattern").Exists() && n.Field("value").Exists())) {
		return "?" + stated
	}
	return stated
}

// parameters gives a list as callers see it: without decorators, or the modifiers that make properties.
func (c *canon) parameters(list syntax.Node) string {
	if list.Kind() == "identifier" {
		return c.form(list) + "\x00\x00"
	}
	var out strings.Builder
	for n := range list.Named() {
		out.WriteString(c.form(n.Field("pattern"), n.Child("?"), n.Field("type")) + "\x00" + c.form(n.Field("value")) + "\x00")
	}
	return out.String()
}

// parameterDecorators lists each decorator with the parameter it is on.
func parameterDecorators(list syntax.Node) []syntax.Node {
	var nodes []syntax.Node
	for n := range list.Named() {
		for decorator := range n.Fields("decorator") {
			nodes = append(nodes, decorator, n.Field("pattern"))
		}
	}
	return nodes
}
