package golang

import (
	"regexp"
	"strings"

	"github.com/archls/archls/index/lang"
)

// ellipsis matches a "..." that stands for something left out, not a variadic parameter.
var ellipsis = regexp.MustCompile(`(?m)(?:^|[\s({,])(?:\.\.\.|…)[ \t]*(?:[)},]|\r?$)`)

// elision matches a comment that says so.
var elision = regexp.MustCompile(`/[/*] ?(?:\.\.\.|…)`)

// blank hides an ellipsis, and the comma after it, from the parser.
func blank(match string) string {
	start := strings.IndexAny(match, ".…")
	return match[:start] + strings.NewReplacer("...", "   ", "…", "   ", ",", " ").Replace(match[start:])
}

// Snippet implements lang.Language.
func (Language) Snippet(_, source string) []lang.Shape {
	masked := ellipsis.ReplaceAllStringFunc(source, blank)
	tree, err := grammar.ParseMasked(source, masked)
	if err != nil {
		return nil
	}
	var shapes []lang.Shape
	for _, d := range declarations(tree.Root()) {
		shape := shapeOf(d)
		head := shape.Head.In(source)
		shape.Elided = head != shape.Head.In(masked) || elision.MatchString(head)
		if broken := d.node.Find("ERROR"); !broken.Exists() || broken.Span().Start >= shape.Head.End {
			shapes = append(shapes, shape.Within(len(source))) // an open bracket takes in the line end that the parser adds
		}
	}
	return shapes
}
