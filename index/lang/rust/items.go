package rust

import (
	"iter"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang/syntax"
)

// item is a node with its attributes, which the grammar puts before it as siblings.
type item struct {
	syntax.Node
	attributes []syntax.Node
	// test is set if the node is compiled only for tests.
	test bool
}

// items yields the named children of list, other than attributes.
func items(list syntax.Node) iter.Seq[item] {
	return func(yield func(item) bool) {
		var next item
		allTests := false
		for n := range list.Named() {
			switch n.Kind() {
			case "inner_attribute_item":
				allTests = allTests || isTestAttribute(n.First().Text())
			case "attribute_item":
				next.attributes = append(next.attributes, n.First())
				next.test = next.test || isTestAttribute(n.First().Text())
			default:
				if n.Kind() == "expression_statement" && n.First().Kind() == "macro_invocation" {
					n = n.First()
				}
				next.Node, next.test = n, next.test || allTests
				for own := range n.Named() { // match arms and field initializers hold their attributes
					if own.Kind() != "attribute_item" || (n.Kind() != "match_arm" && !strings.HasSuffix(n.Kind(), "field_initializer")) {
						break
					}
					next.test = next.test || isTestAttribute(own.First().Text())
				}
				if !yield(next) {
					return
				}
				// The parts of a tuple's field are siblings too.
				if n.Kind() != "visibility_modifier" {
					next = item{}
				}
			}
		}
	}
}

func (it item) has(attribute string) bool {
	return slices.ContainsFunc(it.attributes, func(a syntax.Node) bool {
		return a.First().Text() == attribute || (a.First().Text() == "cfg_attr" && strings.Contains(a.Text(), attribute))
	})
}

func (it item) isPub() bool { return it.Child("visibility_modifier").Text() == "pub" }

func isTestAttribute(attribute string) bool {
	if !strings.Contains(attribute, "test") && attribute != "bench" {
		return false
	}
	name, arguments, _ := strings.Cut(strings.Join(strings.Fields(attribute), ""), "(")
	if name == "cfg" {
		return needsTest(strings.TrimSuffix(arguments, ")"))
	}
	return name == "test" || name == "bench" || name == "rstest" || strings.HasSuffix(name, "::test")
}

// needsTest reports whether a cfg predicate, without spaces, is false outside tests.
func needsTest(predicate string) bool {
	operator, rest, _ := strings.Cut(predicate, "(")
	if operator != "all" && operator != "any" {
		return predicate == "test" || predicate == "doctest"
	}
	depth, start, some, every := 0, 0, false, true
	for i, c := range rest {
		if depth == 0 && (c == ',' || c == ')') && i > start {
			needs := needsTest(rest[start:i])
			some, every, start = some || needs, every && needs, i+1
		}
		switch c {
		case '(':
			depth++
		case ')':
			depth--
		}
	}
	return some && (operator == "all" || every)
}

// nameOf is an identifier without its r#.
func nameOf(n syntax.Node) string { return strings.TrimPrefix(n.Text(), "r#") }

// dotted joins two names, of which either may be empty.
func dotted(outer, inner string) string {
	if outer == "" || inner == "" {
		return outer + inner
	}
	return outer + "." + inner
}
