package jvm

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/archls/archls/index/text"
)

type tokenKind uint8

const (
	absent tokenKind = iota
	word
	literal
	sign
	group // its text is the opening bracket, or a quote for a string with templates
)

type token struct {
	text  string
	inner tokens
	text.Span
	kind tokenKind
	// first is set on the first token of a line.
	first bool
}

type tokens []token

var noToken token

// at returns an absent token outside the list, so that look-ups need no checks.
func (ts tokens) at(i int) *token {
	if i < 0 || i >= len(ts) {
		return &noToken
	}
	return &ts[i]
}

func (ts tokens) span() text.Span {
	return text.Span{Start: ts.at(0).Start, End: ts.at(len(ts) - 1).End}
}

// index finds the first of some texts, or the end.
func (ts tokens) index(from int, texts ...string) int {
	for from < len(ts) && !among(ts[from].text, texts...) {
		from++
	}
	return min(from, len(ts))
}

// afterAngles skips the type arguments that start at i, if any do.
func (ts tokens) afterAngles(i int) int {
	const longest = 400 // keeps a long row of comparisons linear
	if ts.at(i).text != "<" {
		return i
	}
	for j, depth := i, 0; j < min(len(ts), i+longest); j++ {
		switch t := ts[j]; {
		case t.text == "<":
			depth++
		case t.text == ">":
			if depth--; depth == 0 {
				return j + 1
			}
		case t.kind == literal || t.kind == sign && !among(t.text, ",", ".", "?", "*", "&", ":", "@", "->"):
			return i
		}
	}
	return i
}

// split cuts at the commas outside type arguments.
func (ts tokens) split() []tokens {
	var parts []tokens
	for start, i := 0, 0; i <= len(ts); i = max(i+1, ts.afterAngles(i)) {
		if i == len(ts) || ts[i].text == "," {
			if i > start {
				parts = append(parts, ts[start:i])
			}
			start = i + 1
		}
	}
	return parts
}

// dotted reads a.b.c at i, and returns where it ends.
func (ts tokens) dotted(i int) (name string, end int) {
	if ts.at(i).kind != word {
		return "", i
	}
	if ts.at(i+1).text != "." {
		return ts[i].text, i + 1
	}
	names := []string{ts[i].text}
	for i++; ts.at(i).text == "." && ts.at(i+1).kind == word; i += 2 {
		names = append(names, ts[i+1].text)
	}
	return strings.Join(names, "."), i
}

const maxDepth = 50_000

type scanner struct {
	source string
	// skim is set if only the comments and errors are wanted.
	kotlin, skim, tooDeep     bool
	at, depth, braces, errors int
	comments                  []text.Span
	// pending holds the tokens of all lists that are open.
	pending tokens
}

var longSigns = strings.Fields("... === !== -> :: ?. ?: .. == != <= << && || ++ -- += -= *= /= %= |= &= ^=")

// list reads up to a closing bracket. A brace also closes the round and square
// brackets left open inside it, so half-typed code spoils one block only.
func (s *scanner) list(closer byte) tokens {
	if s.depth++; s.depth > maxDepth {
		s.tooDeep, s.at = true, len(s.source)
	}
	if closer == '}' {
		s.braces++
	}
	base, first, closed := len(s.pending), s.at == 0, closer == 0
	for s.at < len(s.source) {
		rest := s.source[s.at:]
		c := rest[0]
		if c <= ' ' {
			s.at, first = s.at+1, first || c == '\n'
		} else if strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*") {
			s.comment()
		} else if c == closer {
			s.at, closed = s.at+1, true
			break
		} else if c == '}' && s.braces > 0 {
			break
		} else if c == '}' || c == ')' || c == ']' {
			s.at, s.errors = s.at+1, s.errors+1
		} else if t := s.token(); !s.skim {
			t.first, first = first, false
			s.pending = append(s.pending, t)
		}
	}
	if s.depth--; closer == '}' {
		s.braces--
	}
	if !closed {
		s.errors++
	}
	list := append(tokens(nil), s.pending[base:]...)
	s.pending = s.pending[:base]
	return list
}

func (s *scanner) comment() {
	start := s.at
	if s.at += 2; s.source[start+1] == '/' {
		line, _, _ := strings.Cut(s.source[s.at:], "\n")
		s.at += len(line)
	} else {
		for depth := 1; depth > 0 && s.at < len(s.source); s.at++ {
			if rest := s.source[s.at:]; strings.HasPrefix(rest, "*/") {
				s.at, depth = s.at+1, depth-1
			} else if s.kotlin && strings.HasPrefix(rest, "/*") {
				s.at, depth = s.at+1, depth+1
			}
		}
	}
	s.comments = append(s.comments, text.At(start, s.at))
}

func (s *scanner) wordLength(rest string) int {
	for i, r := range rest {
		if r != '_' && (r != '$' || s.kotlin) && !unicode.IsLetter(r) && !unicode.IsDigit(r) && (r < utf8.RuneSelf || !unicode.IsMark(r)) {
			return i
		}
	}
	return len(rest)
}

func isDigit(s string) bool { return s != "" && '0' <= s[0] && s[0] <= '9' }

func (s *scanner) token() token {
	start, rest := s.at, s.source[s.at:]
	t, n := token{kind: word}, s.wordLength(rest)
	switch c := rest[0]; {
	case isDigit(rest):
		if strings.HasPrefix(rest[n:], ".") && isDigit(rest[n+1:]) {
			n += 1 + s.wordLength(rest[n+1:])
		}
		t.kind, t.text = literal, rest[:n]
	case n > 0:
		t.text = rest[:n]
	case c == '"' || c == '\'':
		t = s.quoted()
	case c == '(':
		s.at++
		t = token{kind: group, text: "(", inner: s.list(')')}
	case c == '[' || c == '{':
		s.at++
		t = token{kind: group, text: rest[:1], inner: s.list(c + 2)}
	default:
		if end := strings.IndexAny(rest[1:min(len(rest), 1000)], "`\n"); c == '`' && end > 0 && rest[end+1] == '`' {
			s.at += end + 2
			return token{kind: word, text: rest[1 : end+1], Span: text.At(start, s.at)}
		}
		_, n = utf8.DecodeRuneInString(rest)
		for _, long := range longSigns {
			if long[0] == c && strings.HasPrefix(rest, long) {
				n = len(long)
				break
			}
		}
		t.kind, t.text = sign, rest[:n]
	}
	s.at += n
	t.Span = text.At(start, s.at)
	return t
}

// quoted reads a string or a character. The text of a literal keeps its opening quotes only.
func (s *scanner) quoted() token {
	quote := s.source[s.at : s.at+1]
	if strings.HasPrefix(s.source[s.at:], `"""`) {
		quote = `"""`
	}
	s.at += len(quote)
	var parts tokens
	from, block := s.at, len(quote) > 1
	piece := func() token { return token{kind: literal, text: quote + s.source[from:s.at]} }
	for s.at < len(s.source) {
		rest := s.source[s.at:]
		if strings.HasPrefix(rest, quote) && (!block || !s.kotlin || !strings.HasPrefix(rest[1:], quote)) || rest[0] == '\n' && !block {
			break
		}
		switch template := s.kotlin && rest[0] == '$' && quote != "'"; {
		case rest[0] == '\\' && (!block || !s.kotlin):
			s.at = min(s.at+2, len(s.source))
		case template && strings.HasPrefix(rest, "${"):
			before := piece()
			s.at += 2
			parts = append(parts, before, token{kind: group, text: "{", inner: s.list('}')})
			from = s.at
		case template && s.wordLength(rest[1:]) > 0 && !isDigit(rest[1:]):
			before := piece()
			s.at++
			parts = append(parts, before, token{kind: group, text: "{", inner: tokens{s.token()}})
			from = s.at
		default:
			s.at++
		}
	}
	last := piece()
	if strings.HasPrefix(s.source[s.at:], quote) {
		s.at += len(quote)
	} else {
		s.errors++
	}
	if parts == nil {
		return last
	}
	return token{kind: group, text: `"`, inner: append(parts, last)}
}
