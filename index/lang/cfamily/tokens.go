package cfamily

import (
	"cmp"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/text"
)

// token is a word, literal or sign. The mask needs tokens before there is a tree,
// and fingerprints need them for what the tree lacks: masked text and the bodies of macros.
type token struct {
	text string
	text.Span
	// breaks counts the line ends before it, up to 2.
	breaks uint8
	// size is, for an opening bracket, how many tokens of code further on it is closed.
	size int
	// hidden is set if it is masked; alone if it is then no part of the declaration that follows.
	hidden, alone, directive bool
}

type tokens []*token

var none token

// at returns an empty token beyond either end.
func (ts tokens) at(i int) *token {
	if i < 0 || i >= len(ts) {
		return &none
	}
	return ts[i]
}

func (ts tokens) span() text.Span {
	return text.Span{Start: ts.at(0).Start, End: ts.at(len(ts) - 1).End}
}

// index finds the first token with one of the texts, or returns len(ts).
func (ts tokens) index(texts ...string) int {
	if i := slices.IndexFunc(ts, func(t *token) bool { return slices.Contains(texts, t.text) }); i >= 0 {
		return i
	}
	return len(ts)
}

func (ts tokens) has(texts ...string) bool { return ts.index(texts...) < len(ts) }

// from finds the first token that starts at an offset or later.
func (ts tokens) from(offset int32) int {
	i, _ := slices.BinarySearchFunc(ts, offset, func(t *token, offset int32) int { return cmp.Compare(t.Start, offset) })
	return i
}

func (ts tokens) in(span text.Span) tokens {
	return ts[ts.from(span.Start):ts.from(max(span.Start, span.End))]
}

func (t *token) isWord() bool {
	return t.text != "" && lang.IsWordByte(t.text[0]) && t.text[0] > '9' && lang.IsWordByte(t.text[len(t.text)-1])
}

// isMacro reports whether a word is spelt as macros are.
func (t *token) isMacro() bool {
	return len(t.text) > 2 && t.isWord() && strings.ToUpper(t.text) == t.text
}

var (
	rawPrefixes = lang.WordSet("R LR uR UR u8R")
	digraphs    = lang.WordSet(":: -> ++ -- == != <= >= << && ||")
)

// split cuts source into tokens, without comments.
func split(source string) tokens {
	found, breaks := make([]token, 0, len(source)/6), uint8(2)
	for at, n := len(source)-len(strings.TrimPrefix(source, "\ufeff")), 0; at < len(source); at += n {
		rest := source[at:]
		n = width(rest)
		if c := rest[0]; c == '\n' {
			breaks = min(breaks+1, 2)
		} else if c > ' ' && c != '\\' && (c != '/' || n == 1) {
			found = append(found, token{text: rest[:n], Span: text.At(at, at+n), breaks: breaks})
			breaks = 0
		}
	}
	all := make(tokens, len(found))
	for i := range found {
		all[i] = &found[i]
	}
	return all
}

// width measures the token, comment, space or escape that s starts with.
func width(s string) int {
	through := func(from int, end string) int {
		_, after, _ := strings.Cut(s[from:], end)
		return len(s) - len(after)
	}
	n := 1
	switch c, two := s[0], s[:min(2, len(s))]; {
	case c <= ' ':
	case strings.HasPrefix(s, "..."), strings.HasPrefix(s, "\\\r\n"):
		return 3
	case lang.IsWordByte(c):
		for n < len(s) && (lang.IsWordByte(s[n]) || (c <= '9' && (s[n] == '.' || s[n] == '\''))) {
			n++
		}
		if strings.HasPrefix(s[n:], `"`) && rawPrefixes[s[:n]] {
			if mark, _, ok := strings.Cut(s[n+1:min(len(s), n+18)], "("); ok {
				return through(n, ")"+mark+`"`)
			}
		}
	case two == "/*":
		return through(2, "*/")
	case c == '"' || c == '\'' || two == "//":
		for ; n < len(s) && s[n] != '\n' && s[n] != '\r'; n++ {
			if s[n] == c && c != '/' {
				return n + 1
			} else if s[n] == '\\' {
				n += width(s[n:]) - 1
			}
		}
	case c == '\\' || digraphs[two]:
		return len(two)
	}
	return n
}
