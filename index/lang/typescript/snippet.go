package typescript

import (
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/text"
)

// Snippet implements lang.Language.
func (Language) Snippet(extension, source string) []lang.Shape {
	s := readSketch(source)
	var shapes []lang.Shape
	for _, span := range s.signatures() {
		if shape, ok := s.bareSignature(span); ok {
			shapes = append(shapes, shape)
			fill(s.masked[span.Start:span.End], ' ')
		}
	}
	closers := "\n" + s.closers
	if tree, err := parse(extension, source+closers, string(s.masked)+closers); err == nil {
		for _, d := range readModule(tree.Root()).declarations {
			shape := shapeOf(d)
			if broken := d.node.Find("ERROR"); !broken.Exists() || broken.Span().Start >= shape.Head.End {
				shapes = append(shapes, shape)
			}
		}
	}
	for i := range shapes {
		s.markElided(&shapes[i])
		moveSpans(&shapes[i], func(span text.Span) text.Span {
			return text.At(min(int(span.Start), len(source)), min(int(span.End), len(source)))
		})
	}
	slices.SortStableFunc(shapes, func(a, b lang.Shape) int { return int(a.Span.Start - b.Span.Start) })
	return shapes
}

// signatureStart matches up to the name in `static async Client.open(`. Its groups are `new`, the owner and the name.
var signatureStart = regexp.MustCompile(`^(?:(?:public|private|protected|static|abstract|override|async|get|set) +)*(new +)?((?:[\w$]+\.|\.)*)([\w$]+)\??[<(]`)

// statementKeywords can be followed by parentheses and a block, like a method's name.
var statementKeywords = []string{"if", "for", "while", "switch", "catch", "with", "function", "async"}

// bareSignature reads a method that is shown without its class, by putting it in one.
func (s *sketch) bareSignature(span text.Span) (lang.Shape, bool) {
	const opening = "class _{"
	masked := slices.Clone(s.masked[span.Start:span.End])
	match := signatureStart.FindSubmatchIndex(masked)
	if match == nil || slices.Contains(statementKeywords, string(masked[match[6]:match[7]])) {
		return lang.Shape{}, false
	}
	constructs, qualifier := match[2] >= 0, strings.TrimSuffix(string(masked[match[4]:match[5]]), ".")
	if constructs {
		fill(masked[match[2]:match[3]], ' ')
	}
	fill(masked[match[4]:match[5]], ' ')
	closing := "\n}"
	if int(span.End) == len(s.source) {
		closing = "\n" + s.closers + closing
	}
	tree, err := parse(".ts", opening+span.In(s.source)+closing, opening+string(masked)+closing)
	if err != nil || tree.Errors > 0 {
		return lang.Shape{}, false
	}
	declarations := readModule(tree.Root()).declarations
	if len(declarations) < 2 || !showsDeclaration(declarations[1]) {
		return lang.Shape{}, false
	}
	shape := shapeOf(declarations[1])
	shape.Owner, shape.Public = qualifier[strings.LastIndexByte(qualifier, '.')+1:], false
	if shape.Owner == "" || shape.Owner[0] < 'A' || shape.Owner[0] > 'Z' { // a variable, not a class
		shape.Owner = ""
	}
	if constructs {
		shape.Kind = lang.Type
	}
	moveSpans(&shape, func(inner text.Span) text.Span { return inner.Shift(int(span.Start) - len(opening)) })
	return shape, true
}

// showsDeclaration reports whether a method has something that a call could not.
func showsDeclaration(method *declaration) bool {
	for parameter := range method.node.Field("parameters").Named() {
		if parameter.Field("type").Exists() || parameter.Child("?").Exists() {
			return true
		}
	}
	return method.node.Field("return_type").Exists() || method.node.Field("body").Exists()
}

// markElided flags a shape with something left out. A type with a gap in it counts as not stated.
func (s *sketch) markElided(shape *lang.Shape) {
	elided := func(span text.Span) bool { return slices.ContainsFunc(s.elisions, span.Covers) }
	shape.Elided = elided(shape.Head)
	for _, part := range partsOf(shape) {
		if elided(part.Span) {
			part.Type = ""
		}
	}
}

func partsOf(shape *lang.Shape) []*lang.Part {
	parts := []*lang.Part{&shape.Result}
	for _, list := range [][]lang.Part{shape.Params, shape.Members} {
		for i := range list {
			parts = append(parts, &list[i])
		}
	}
	return parts
}

func moveSpans(shape *lang.Shape, move func(text.Span) text.Span) {
	spans := []*text.Span{&shape.Span, &shape.NameSpan, &shape.Head, &shape.ParamsSpan}
	for _, part := range partsOf(shape) {
		spans = append(spans, &part.Span)
	}
	for _, span := range spans {
		if *span != (text.Span{}) {
			*span = move(*span)
		}
	}
}
