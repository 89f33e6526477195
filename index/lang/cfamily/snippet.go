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
	tree, err := Language{}.Parse(".h", source+"\n;")
	if err != nil {
		return nil
	}
	var shapes []lang.Shape
	r := read(tree)
	for _, d := range r.declarations {
		if d.Kind == lang.Field {
			continue
		}
		shape := r.shapeOf(d).Within(len(source))
		shape.Elided = elision.MatchString(shape.Head.In(source))
		shape.Params = slices.DeleteFunc(shape.Params, func(p lang.Part) bool { return p.Hidden })
		if shape.Result.Type == "func " { // put before a code span to make a declaration of it
			shape.Result = lang.Part{}
		}
		shapes = append(shapes, shape)
	}
	return shapes
}
