package search

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/archls/archls/index/store"
)

// script is how a character takes part in a word.
type script uint8

const (
	gap script = iota
	spaced
	// unspaced scripts do not mark where words end, so they are matched anywhere in a run.
	unspaced
)

func scriptOf(r rune) script {
	switch {
	case r == '_' || unicode.IsDigit(r) || (r < utf8.RuneSelf && unicode.IsLetter(r)):
		return spaced
	case r < utf8.RuneSelf || r == utf8.RuneError:
		return gap
	case r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.So):
		return unspaced
	case unicode.IsLetter(r) || unicode.Is(unicode.Mc, r):
		return spaced
	}
	return gap
}

// runs yields each identifier, word or stretch of unspaced text, with its offset.
func runs(s string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start, in := 0, gap
		for i, r := range s {
			if next := scriptOf(r); next != in && (r < utf8.RuneSelf || !unicode.Is(unicode.Mn, r)) {
				if in != gap && !yield(start, s[start:i]) {
					return
				}
				start, in = i, next
			}
		}
		if in != gap {
			yield(start, s[start:])
		}
	}
}

// fold drops case, width and accents.
func fold(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(s)
	}
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if (0x300 <= r && r <= 0x36f) || unicode.Is(unicode.Variation_Selector, r) || (r < utf8.RuneSelf && scriptOf(r) == gap) || r == '_' {
			return -1
		}
		return r
	}, cases.Fold().String(norm.NFKD.String(s))))
}

// word is a run, folded. parts is set if it splits: at camelCase, snake_case and digits, or into characters.
type word struct {
	whole    string
	parts    []string
	unspaced bool
}

func newWord(run string) word {
	w := word{whole: fold(strings.ReplaceAll(run, "_", ""))}
	if first, _ := utf8.DecodeRuneInString(run); scriptOf(first) == unspaced {
		w.parts, w.unspaced = strings.Split(w.whole, ""), true
		return w
	}
	start, last := 0, rune(0)
	cut := func(end int) {
		if part := fold(strings.Trim(run[start:end], "_")); part != "" {
			w.parts = append(w.parts, part)
		}
		start = end
	}
	for i, r := range run {
		if unicode.Is(unicode.Mn, r) {
			continue
		}
		rest := run[i+utf8.RuneLen(r):]
		next, _ := utf8.DecodeRuneInString(rest)
		// The last capital of an acronym starts the next part, unless a plural follows: HTTPServer, URLs.
		endsAcronym := unicode.IsLower(next) && rest != "s"
		isHump := unicode.IsUpper(r) && (!unicode.IsUpper(last) || endsAcronym)
		if i > 0 && (r == '_' || unicode.IsDigit(r) != unicode.IsDigit(last) || isHump) {
			cut(i)
		}
		last = r
	}
	if start > 0 {
		cut(len(run))
	}
	return w
}

func words(s string) []word {
	var all []word
	for _, run := range runs(s) {
		if w := newWord(run); w.whole != "" {
			all = append(all, w)
		}
	}
	return all
}

// tokens appends what the index holds of a text.
func tokens(to []string, s string) []string {
	for _, w := range words(s) {
		to = append(to, w.parts...)
		if !w.unspaced {
			to = append(to, w.whole)
		}
	}
	return to
}

// singular lets "refunds" find "refund".
func singular(s string) string {
	if len(s) > 3 && !strings.HasSuffix(s, "ss") {
		return strings.TrimSuffix(s, "s")
	}
	return s
}

// query finds every text in which a typed word may have strength.
func (w word) query() store.Query {
	var query store.Query
	if !w.unspaced {
		query = store.Query{{singular(w.whole)}}
	}
	if len(w.parts) > 0 {
		prefixes := make([]string, min(len(w.parts), mostWords))
		for i := range prefixes {
			prefixes[i] = singular(w.parts[i])
		}
		query = append(query, prefixes)
	}
	return query
}

// How well a typed word is met, against 1 for the same word. The looser the match, the likelier it is chance.
const (
	byNumber     = 0.9 // singular for plural
	byPart       = 0.9 // one part of a compound name
	byContaining = 0.8 // within unspaced text
	byAllParts   = 0.7 // each of its parts, anywhere
	byPrefix     = 0.6
)

func likeness(typed, found string) float64 {
	switch {
	case typed == found:
		return 1
	case singular(typed) == singular(found):
		return byNumber
	case len(typed) > 1 && strings.HasPrefix(found, typed):
		return byPrefix
	}
	return 0
}

// strength is how well a typed word is met in a text, from 0 to 1, and how often.
func (w word) strength(text []word) (best float64, count int) {
	for _, found := range text {
		s := likeness(w.whole, found.whole)
		if w.unspaced && s == 0 && strings.Contains(found.whole, w.whole) {
			s = byContaining
		}
		for _, part := range found.parts {
			s = max(s, byPart*likeness(w.whole, part))
		}
		if s > 0 {
			best, count = max(best, s), count+1
		}
	}
	if best > 0 || w.unspaced || len(w.parts) == 0 {
		return best, count
	}
	best = 1
	for _, part := range w.parts {
		s, _ := word{whole: part}.strength(text)
		best = min(best, byAllParts*s)
		if best == 0 {
			return 0, 0
		}
	}
	return best, 1
}

// mostWords bounds the work that a pasted page can cause.
const mostWords = 32

// fillers are the words of a question that say nothing of its subject.
var fillers = strings.Fields("a an the i we how what where why which do does is are can of to in for")

// typedWords drops the fillers that were typed as words of their own, unless nothing else is left.
func typedWords(query string) []word {
	all := words(strings.Join(slices.DeleteFunc(strings.Fields(query), func(s string) bool { return slices.Contains(fillers, fold(s)) }), " "))
	if len(all) == 0 {
		all = words(query)
	}
	var typed []word
	for _, w := range all {
		if len(typed) < mostWords && !slices.ContainsFunc(typed, func(other word) bool { return other.whole == w.whole }) {
			typed = append(typed, w)
		}
	}
	return typed
}
