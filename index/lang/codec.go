package lang

import (
	"encoding/binary"

	"github.com/archls/archls/index/names"
	"github.com/archls/archls/index/text"
)

// Facts are most of what a warm start reads and of what the server keeps, so they
// have a form of their own: numbers, then one block of text that all their names
// are slices of. A general codec would allocate each name.

// codec moves values to or from the stored form, so that one list of fields serves both ways.
type codec struct {
	reading bool
	numbers []byte
	written []byte
	names   string
}

func (c *codec) number(n *int32) {
	if !c.reading {
		c.numbers = binary.AppendUvarint(c.numbers, uint64(uint32(*n+1)))
		return
	}
	value, size := binary.Uvarint(c.numbers)
	*n, c.numbers = int32(value)-1, c.numbers[size:]
}

func (c *codec) name(s *string) {
	size := int32(len(*s))
	c.number(&size)
	if c.reading {
		*s, c.names = c.names[:size], c.names[size:]
	} else {
		c.written = append(c.written, *s...)
	}
}

func (c *codec) flag(b *bool) {
	var n int32
	if *b {
		n = 1
	}
	c.number(&n)
	if c.reading {
		*b = n == 1
	}
}

func (c *codec) span(s *text.Span) {
	size := s.End - s.Start
	c.number(&s.Start)
	c.number(&size)
	if c.reading {
		s.End = s.Start + size
	}
}

func small[T ~uint8 | ~uint32](c *codec, value *T) {
	n := int32(*value)
	c.number(&n)
	if c.reading {
		*value = T(n)
	}
}

func list[T any](c *codec, items *[]T, each func(*T)) {
	size := int32(len(*items))
	c.number(&size)
	if c.reading && size > 0 {
		*items = make([]T, size)
	}
	for i := range *items {
		each(&(*items)[i])
	}
}

func (c *codec) facts(f *Facts) {
	c.name(&f.Package)
	c.flag(&f.Standalone)
	c.number(&f.Lines)
	c.number(&f.Errors)
	list(c, &f.Imports, func(i *Import) {
		c.name(&i.Spec)
		c.name(&i.Local)
		small(c, &i.Kind)
		small(c, &i.Form)
		c.span(&i.Span)
		c.number(&i.Line)
	})
	list(c, &f.Decls, func(d *Decl) {
		c.name(&d.Name)
		c.name(&d.Owner)
		small(c, &d.Kind)
		c.flag(&d.Public)
		c.flag(&d.Inherits)
		c.span(&d.Span)
		c.span(&d.NameSpan)
	})
	list(c, &f.Uses, func(u *Use) {
		c.name(&u.Name)
		c.name(&u.As)
		c.number(&u.Import)
		c.number(&u.Line)
	})
	list(c, &f.Aliases, func(a *Alias) {
		c.name(&a.Name)
		c.name(&a.As)
	})
	list(c, &f.Members, func(key *uint32) { small(c, key) })
	list(c, &f.Words, func(word *names.Word) { small(c, word) })
	list(c, &f.Identifiers, func(key *Identifier) { small(c, key) })
	list(c, &f.Contracts, func(contract *Contract) {
		c.name(&contract.Name)
		c.number(&contract.At)
		c.flag(&contract.IsHeader)
	})
	list(c, &f.Verifies, func(v *TestLink) {
		c.name(&v.UID)
		c.span(&v.Span)
		c.name(&v.Test)
		c.name(&v.Case)
		c.name(&v.ID)
		c.flag(&v.InProse)
	})
	list(c, &f.Annotations, func(a *Annotation) {
		c.name(&a.Key)
		c.name(&a.Value)
		c.name(&a.Symbol)
	})
}

// Encode returns the stored form of the facts.
func (f *Facts) Encode() []byte {
	c := codec{}
	c.facts(f)
	return append(append(binary.LittleEndian.AppendUint32(nil, uint32(len(c.numbers))), c.numbers...), c.written...)
}

// DecodeFacts reads what Encode wrote. The result holds on to neither encoded nor the source.
func DecodeFacts(encoded []byte) *Facts {
	split := 4 + binary.LittleEndian.Uint32(encoded)
	f := &Facts{}
	(&codec{reading: true, numbers: encoded[4:split], names: string(encoded[split:])}).facts(f)
	return f
}
