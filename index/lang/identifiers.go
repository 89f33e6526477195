package lang

import (
	"slices"

	"github.com/archls/archls/index/lang/syntax"
)

// Identifier is the hash of a name. Two names may share one, which costs a needless look at a file.
type Identifier uint32

// identifierBits keeps an Identifier within three bytes of the stored form.
const identifierBits = 21

// IdentifierKey is how Facts.Identifiers holds a name.
func IdentifierKey(name string) Identifier {
	return Identifier(MemberKey(name) >> (32 - identifierBits))
}

func identifiers(tree *syntax.Tree, keys []Identifier) []Identifier {
	keys = slices.Grow(keys, len(tree.Source)/64)
	var recent [1024]Identifier // most names come again soon, and need not be sorted twice
	for name := range tree.Identifiers() {
		key := IdentifierKey(name)
		if slot := &recent[int(key)%len(recent)]; *slot != key+1 {
			*slot, keys = key+1, append(keys, key)
		}
	}
	slices.Sort(keys)
	return slices.Clone(slices.Compact(keys))
}

// Spells reports whether the file may have a name as an identifier.
func (f *Facts) Spells(name string) bool {
	_, found := slices.BinarySearch(f.Identifiers, IdentifierKey(name))
	return found
}

// SpellsAny is Spells for several keys, which are sorted.
func (f *Facts) SpellsAny(keys []Identifier) bool {
	fewer, more := keys, f.Identifiers
	if len(fewer) > len(more) {
		fewer, more = more, fewer
	}
	return slices.ContainsFunc(fewer, func(key Identifier) bool {
		_, found := slices.BinarySearch(more, key)
		return found
	})
}
