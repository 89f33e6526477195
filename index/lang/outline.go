package lang

import (
	"slices"
	"strings"

	"github.com/archls/archls/index/text"
)

// Outline holds the fingerprints of one file.
type Outline struct {
	// Signatures has one entry per symbol, sorted by it.
	Signatures []Signature
	// Rest fingerprints the statements that declare nothing. Imports are left out.
	Rest Hash
}

// Signature is a declaration as docs describe it.
type Signature struct {
	_ struct{} `cbor:",toarray"`
	Decl
	// Text is the signature on one line, for people to read.
	Text string
	// Head covers the signature in the source: a function up to its body, without
	// decorators and modifiers such as `export`; a type or constant whole.
	Head text.Span
	// SignatureHash is what callers rely on: for a type its public members, for a
	// constant its value. Body is all else.
	SignatureHash, BodyHash Hash

	// Callable is set if Params is a parameter list: a function's own, or a class's
	// constructor's. The receiver, self or this, is not among them.
	Callable bool
	Params   []TypedName
	// ParamsSpan covers the parameter list with its parentheses.
	ParamsSpan text.Span
	Result     TypedName
	// Members are a type's fields, and the methods that an interface asks for.
	Members []TypedName
	// Elided is set on a snippet that marks something as left out, with "...".
	Elided bool
	// Overloaded is set if the symbol has several declarations that differ. The
	// parts are then those of the first.
	Overloaded bool
}

// TypedName is a parameter, a result or a member.
type TypedName struct {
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
func NewOutline(sigs []Signature, rest Hash) *Outline {
	slices.SortStableFunc(sigs, func(a, b Signature) int { return strings.Compare(a.Symbol(), b.Symbol()) })
	outline := &Outline{Rest: rest}
	for len(sigs) > 0 {
		merged := sigs[0]
		var signatures, bodies []Hash
		for len(sigs) > 0 && sigs[0].Name == merged.Name && sigs[0].Owner == merged.Owner {
			signatures = append(signatures, sigs[0].SignatureHash)
			bodies = append(bodies, sigs[0].BodyHash)
			merged.Public = merged.Public || sigs[0].Public
			merged.Overloaded = merged.Overloaded || sigs[0].SignatureHash != merged.SignatureHash
			sigs = sigs[1:]
		}
		merged.SignatureHash = HashSet(signatures)
		merged.BodyHash = HashSet(bodies)
		outline.Signatures = append(outline.Signatures, merged)
	}
	return outline
}

// Signature finds a symbol.
func (o *Outline) Signature(symbol string) (Signature, bool) {
	i, found := slices.BinarySearchFunc(o.Signatures, symbol, func(s Signature, symbol string) int {
		return strings.Compare(s.Symbol(), symbol)
	})
	if !found {
		return Signature{}, false
	}
	return o.Signatures[i], true
}

// IsStill reports whether s is the signature that was stored as a hash and a text, by any version of the
// fingerprints. The text decides only if it shows all: that of a constant may leave its value implicit.
func (s Signature) IsStill(hash Hash, text string) bool {
	showsAll := s.Kind <= Interface && !s.Overloaded && !strings.HasSuffix(s.Text, cutMark)
	return s.SignatureHash == hash || (showsAll && s.Text == text)
}

// Shift returns the signature with all its spans moved by n bytes.
func (s Signature) Shift(n int) Signature {
	return s.moved(func(span text.Span) text.Span { return span.Shift(n) })
}

// ShiftStated is Shift, but the parts that are not there keep the zero span.
func (s Signature) ShiftStated(n int) Signature {
	return s.moved(func(span text.Span) text.Span {
		if span == (text.Span{}) {
			return span
		}
		return span.Shift(n)
	})
}

// Within returns the signature with all its spans cut to a text of size bytes.
func (s Signature) Within(size int) Signature {
	return s.moved(func(span text.Span) text.Span { return text.At(min(int(span.Start), size), min(int(span.End), size)) })
}

func (s Signature) moved(move func(text.Span) text.Span) Signature {
	s.Params = slices.Clone(s.Params)
	s.Members = slices.Clone(s.Members)
	for _, span := range []*text.Span{&s.Span, &s.NameSpan, &s.Head, &s.ParamsSpan} {
		*span = move(*span)
	}
	for _, part := range s.Parts() {
		part.Span = move(part.Span)
	}
	return s
}

// Parts lists the result, the parameters and the members.
func (s *Signature) Parts() []*TypedName {
	parts := []*TypedName{&s.Result}
	for _, list := range [][]TypedName{s.Params, s.Members} {
		for i := range list {
			parts = append(parts, &list[i])
		}
	}
	return parts
}
