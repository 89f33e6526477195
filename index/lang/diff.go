package lang

import (
	"cmp"
	"slices"

	"github.com/archls/archls/index/text"
)

// This file is the one comparison of symbols, for stale docs and for a change's radius alike.
//   - It reads fingerprints only, so a comment or a reformat changes nothing.
//   - A symbol is in at most one pair, and one that only moved is no change.
//   - A rename needs equal fingerprints and a single candidate, never a near name.

// ChangeKind is what happened to a symbol.
type ChangeKind string

// The kinds of change. Only Edited leaves the signature alone.
const (
	Changed ChangeKind = "changed"
	Added   ChangeKind = "added"
	Removed ChangeKind = "removed"
	Renamed ChangeKind = "renamed"
	Edited  ChangeKind = "edited"
)

// changeOrder puts what breaks most first.
var changeOrder = []ChangeKind{Changed, Renamed, Removed, Added, Edited}

// Change is what happened to one symbol.
type Change struct {
	Kind ChangeKind
	// Symbol is its old name, if it had one.
	Symbol string
	// Place is its name now; for a removed symbol, only the file it was in.
	Place         text.Place
	Before, After Signature
}

// String says what happened in a few words.
func (c Change) String() string {
	switch c.Kind {
	case Added:
		return "`" + c.Symbol + "` is new"
	case Removed:
		return "`" + c.Symbol + "` is gone"
	case Renamed:
		return "`" + c.Symbol + "` is now `" + c.After.Symbol() + "`"
	}
	return "`" + c.Symbol + "` changed"
}

// Placed is a symbol in a file. The zero Placed is one that is not there.
type Placed struct {
	Path string
	Signature
}

// In places every symbol of an outline in a file.
func (o *Outline) In(path string) []Placed {
	placed := make([]Placed, len(o.Signatures))
	for i, signature := range o.Signatures {
		placed[i] = Placed{path, signature}
	}
	return placed
}

// ChangeOf describes two versions of a symbol. Equal ones are Edited too.
func ChangeOf(old, now Placed) Change {
	change := Change{Kind: Changed, Symbol: old.Symbol(), Place: text.Place{Path: now.Path, Span: now.NameSpan}, Before: old.Signature, After: now.Signature}
	switch {
	case old.Name == "":
		change.Kind = Added
		change.Symbol = now.Symbol()
	case now.Name == "":
		change.Kind = Removed
		change.Place.Path = old.Path
	case old.Symbol() != now.Symbol():
		change.Kind = Renamed
	case old.SignatureHash == now.SignatureHash && old.Public == now.Public:
		change.Kind = Edited
	}
	return change
}

// pairings are the keys by which an old symbol finds its new self, the surest first.
var pairings = []struct {
	key        func(Placed) string
	onlyUnique bool
}{
	{key: func(p Placed) string { return p.Symbol() + " " + string(p.SignatureHash) + p.Path }},
	{key: func(p Placed) string { return p.Symbol() + " " + p.Path }},
	{key: func(p Placed) string { return p.Symbol() + " " + string(p.SignatureHash) }},
	{key: func(p Placed) string { return p.Symbol() }},
	{key: func(p Placed) string { return p.Owner + " " + string(p.SignatureHash+p.BodyHash) + p.Path }, onlyUnique: true},
}

// DiffOutlines lists what differs between two sets of symbols, by kind and then by name. It reuses both slices.
func DiffOutlines(old, now []Placed) []Change {
	var changes []Change
	for _, pairing := range pairings {
		waiting := map[string][]int{}
		for i, p := range now {
			key := pairing.key(p)
			waiting[key] = append(waiting[key], i)
		}
		old = slices.DeleteFunc(old, func(was Placed) bool {
			key := pairing.key(was)
			candidates := waiting[key]
			if len(candidates) == 0 || (pairing.onlyUnique && len(candidates) > 1) {
				return false
			}
			match := &now[candidates[0]]
			if change := ChangeOf(was, *match); change.Kind != Edited || was.BodyHash != match.BodyHash {
				changes = append(changes, change)
			}
			*match = Placed{}
			waiting[key] = candidates[1:]
			return true
		})
		now = slices.DeleteFunc(now, func(p Placed) bool { return p.Name == "" })
	}
	for _, was := range old {
		changes = append(changes, ChangeOf(was, Placed{}))
	}
	for _, is := range now {
		changes = append(changes, ChangeOf(Placed{}, is))
	}
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(slices.Index(changeOrder, a.Kind), slices.Index(changeOrder, b.Kind)), cmp.Compare(a.Symbol, b.Symbol))
	})
	return changes
}

// WithoutImplied drops the members of a type that came, went or was renamed, which go without saying.
func WithoutImplied(changes []Change) []Change {
	whole := map[string]bool{}
	for _, change := range changes {
		if change.Kind != Changed && change.Kind != Edited {
			whole[change.Before.Symbol()] = true
			whole[change.After.Symbol()] = true
		}
	}
	delete(whole, "")
	return slices.DeleteFunc(changes, func(c Change) bool { return whole[c.Before.Owner] || whole[c.After.Owner] })
}
