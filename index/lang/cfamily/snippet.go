package cfamily

import (
	"regexp"
	"slices"

	"github.com/archls/archls/index/lang"
)

// elision matches a mark, bare or in a comment, for something left out.
var elision = regexp.MustCompile(`\.\.\.|…`)

// Snippet implements lang.Language. A "..." among parameters is always taken for an elision, which claims less.
func (Language) Snippet(_, source string) []lang.Shape {
	var shapes []lang.Shape
	for _, d := range read(scan(source, false), false).declarations {
		if d.Kind == lang.Field {
			continue
		}
		shape := shapeOf(d)
		shape.Elided = elision.MatchString(shape.Head.In(source))
		shape.Params = slices.DeleteFunc(shape.Params, func(p lang.Part) bool { return p.Hidden })
		if shape.Result.Type == "func " { // put before a code span to make a declaration of it
			shape.Result = lang.Part{}
		}
		shapes = append(shapes, shape)
	}
	return shapes
}
