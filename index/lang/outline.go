package lang

import (
	"slices"
	"strings"

	"github.com/archls/archls/index/text"
)

// Outline holds the fingerprints of one file.
type Outline struct {
	// Shapes has one entry per symbol, sorted by it.
	Shapes []Shape
	// Rest fingerprints the statements that declare nothing. Imports are left out.
	Rest Hash
}

// Shape is a declaration as docs describe it.
type Shape struct {
	_ struct{} `cbor:",toarray"`
	Decl
	// Text is the signature on one line, for people to read.
	Text string
	// Head covers the signature in the source: a function up to its body, without
	// decorators and modifiers such as `export`; a type or constant whole.
	Head text.Span
	// Signature is what callers rely on: for a type its public members, for a
	// constant its value. Body is all else.
	Signature, Body Hash

	// Callable is set if Params is a parameter list: a function's own, or a class's
	// constructor's. The receiver, self or this, is not among them.
	Callable bool
	Params   []Part
	// ParamsSpan covers the parameter list with its parentheses.
	ParamsSpan text.Span
	Result     Part
	// Members are a type's fields, and the methods that an interface asks for.
	Members []Part
	// Elided is set on a snippet that marks something as left out, with "...".
	Elided bool
	// Overloaded is set if the symbol has several declarations that differ. The
	// parts are then those of the first.
	Overloaded bool
}

// Part is a parameter, a result or a member.
type Part struct {
	_    struct{} `cbor:",toarray"`
	Name string
	// Type is in canonical form, only fit for comparing. Empty means not stated.
	Type string
	// Hidden marks what a doc need not show: a private member, an @internal parameter.
	Hidden bool
	// Span covers the part as written, without a separator after it.
	Span text.Span
}

// NewOutline makes one symbol of overloads and build variants, hashed as a sorted set.
func NewOutline(shapes []Shape, rest Hash) *Outline {
	slices.SortStableFunc(shapes, func(a, b Shape) int { return strings.Compare(a.Symbol(), b.Symbol()) })
	outline := &Outline{Rest: rest}
	for len(shapes) > 0 {
		merged := shapes[0]
		var signatures, bodies []Hash
		for len(shapes) > 0 && shapes[0].Name == merged.Name && shapes[0].Owner == merged.Owner {
			signatures, bodies = append(signatures, shapes[0].Signature), append(bodies, shapes[0].Body)
			merged.Public = merged.Public || shapes[0].Public
			merged.Overloaded = merged.Overloaded || shapes[0].Signature != merged.Signature
			shapes = shapes[1:]
		}
		merged.Signature, merged.Body = HashSet(signatures), HashSet(bodies)
		outline.Shapes = append(outline.Shapes, merged)
	}
	return outline
}

// Shape finds a symbol.
func (o *Outline) Shape(symbol string) (Shape, bool) {
	i, found := slices.BinarySearchFunc(o.Shapes, symbol, func(s Shape, symbol string) int {
		return strings.Compare(s.Symbol(), symbol)
	})
	if !found {
		return Shape{}, false
	}
	return o.Shapes[i], true
}

// Shift returns the shape with all its spans moved by n bytes.
func (s Shape) Shift(n int) Shape {
	return s.moved(func(span text.Span) text.Span { return span.Shift(n) })
}

// Within returns the shape with all its spans cut to a text of size bytes.
func (s Shape) Within(size int) Shape {
	return s.moved(func(span text.Span) text.Span { return text.At(min(int(span.Start), size), min(int(span.End), size)) })
}

func (s Shape) moved(move func(text.Span) text.Span) Shape {
	s.Params, s.Members = slices.Clone(s.Params), slices.Clone(s.Members)
	for _, span := range []*text.Span{&s.Span, &s.NameSpan, &s.Head, &s.ParamsSpan, &s.Result.Span} {
		*span = move(*span)
	}
	for _, parts := range [][]Part{s.Params, s.Members} {
		for i := range parts {
			parts[i].Span = move(parts[i].Span)
		}
	}
	return s
}
