package golang

import (
	"regexp"
	"strings"

	"github.com/archls/archls/index/lang"
)

// ellipsis matches a "..." that stands for something left out, not a variadic parameter.
var ellipsis = regexp.MustCompile(`(?m)(?:^|[\s({,])(?:\.\.\.|…)[ \t]*(?:[)},]|\r?$)`)

// Snippet implements lang.Language.
func (Language) Snippet(_, source string) []lang.Shape {
	masked := ellipsis.ReplaceAllStringFunc(source, strings.NewReplacer("...", "   ", "…", "   ").Replace)
	tree, err := grammar.ParseMasked(source, masked)
	if err != nil {
		return nil
	}
	var shapes []lang.Shape
	for _, d := range declarations(tree.Root()) {
		shape := shapeOf(d)
		head := shape.Head.In(source)
		shape.Elided = head != shape.Head.In(masked) || strings.Contains(head, "// ...")
		if broken := d.node.Find("ERROR"); !broken.Exists() || broken.Span().Start >= shape.Head.End {
			shapes = append(shapes, shape)
		}
	}
	return shapes
}
