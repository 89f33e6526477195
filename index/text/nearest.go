package text

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longestWord is the longest that gets suggestions. Comparing takes the square of the length.
const longestWord = 256

// Nearest returns up to limit candidates that word may be a slip for, best first.
func Nearest(word string, candidates iter.Seq[string], limit int) []string {
	if len(word) > longestWord {
		return nil
	}
	type scored struct {
		name     string
		distance int
	}
	allowed := min(1+len(word)/4, 4)
	lower := strings.ToLower(word)
	var near []scored
	for name := range candidates {
		if name == word || len(name) > len(word)+allowed || len(name) < len(word)-allowed {
			continue
		}
		if d := levenshtein.ComputeDistance(lower, strings.ToLower(name)); d <= allowed && d < len(word) {
			near = append(near, scored{name, d})
		}
	}
	slices.SortFunc(near, func(a, b scored) int {
		return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(a.name, b.name))
	})
	near = slices.Compact(near)
	var names []string
	for _, s := range near[:min(limit, len(near))] {
		names = append(names, s.name)
	}
	return names
}

// nearby is how many names on either side of a word a Lexicon compares with it, in each of its orders.
const nearby = 16

// Lexicon gives suggestions for many words from one list of names, at a cost that does not grow with the list.
// A slip leaves the start or the end of a word whole, so of a long list it takes only the names that share most of either.
type Lexicon struct{ byStart, byEnd []entry }

type entry struct{ key, name string }

func startKey(name string) string { return strings.ToLower(name) }

func endKey(name string) string {
	key := []byte(strings.ToLower(name))
	slices.Reverse(key)
	return string(key)
}

func compareEntries(a, b entry) int {
	return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.name, b.name))
}

// NewLexicon sorts names.
func NewLexicon(names iter.Seq[string]) *Lexicon {
	l := &Lexicon{}
	for name := range names {
		l.byStart = append(l.byStart, entry{startKey(name), name})
		l.byEnd = append(l.byEnd, entry{endKey(name), name})
	}
	slices.SortFunc(l.byStart, compareEntries)
	slices.SortFunc(l.byEnd, compareEntries)
	return l
}

// Nearest is the function of that name, on the lexicon's names.
func (l *Lexicon) Nearest(word string, limit int) []string {
	near := l.byStart
	if len(near) > 4*nearby {
		near = slices.Concat(around(l.byStart, startKey(word)), around(l.byEnd, endKey(word)))
	}
	return Nearest(word, func(yield func(string) bool) {
		for _, e := range near {
			if !yield(e.name) {
				return
			}
		}
	}, limit)
}

func around(sorted []entry, key string) []entry {
	at, _ := slices.BinarySearchFunc(sorted, entry{key: key}, compareEntries)
	return sorted[max(0, at-nearby):min(len(sorted), at+nearby)]
}
