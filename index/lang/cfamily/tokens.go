package cfamily

import (
	"strings"

	"github.com/archls/archls/index/text"
)

type class uint8

const (
	punctuation class = iota
	word
	number
	quoted
	group
)

// token is a token, or a pair of brackets with what they hold. A group's text is its opening bracket.
type token struct {
	text  string
	inner tokens
	text.Span
	class class
	// margin is set if the token starts in the first column; breaks counts the line ends before it, up to 2.
	margin bool
	breaks uint8
}

type tokens []token

// at returns the zero token beyond either end.
func (ts tokens) at(i int) token {
	if i < 0 || i >= len(ts) {
		return token{}
	}
	return ts[i]
}

func (ts tokens) last() token { return ts.at(len(ts) - 1) }

func (ts tokens) span() text.Span { return text.Span{Start: ts.at(0).Start, End: ts.last().End} }

// index finds the first token with one of the texts, or returns len(ts).
func (ts tokens) index(texts ...string) int {
	for i := range ts {
		for _, wanted := range texts {
			if ts[i].text == wanted {
				return i
			}
		}
	}
	return len(ts)
}

func (ts tokens) has(texts ...string) bool { return ts.index(texts...) < len(ts) }

// split cuts at commas, and leaves out empty pieces.
func (ts tokens) split() []tokens {
	var pieces []tokens
	for len(ts) > 0 {
		i := ts.index(",")
		if i > 0 {
			pieces = append(pieces, ts[:i:i])
		}
		ts = ts[min(i+1, len(ts)):]
	}
	return pieces
}

// folded makes a group of each list of template arguments.
func (ts tokens) folded() tokens {
	if !ts.has("<") {
		return ts
	}
	out := make(tokens, 0, len(ts))
	var open []int
	for _, t := range ts {
		switch n := len(open) - 1; {
		case t.text == "<" && t.class != group && out.last().class == word && out.last().text != "operator" && n < maxDepth:
			open = append(open, len(out))
		case t.text == ">" && n >= 0:
			out, open = enclose(out, open[n], t.End), open[:n]
			continue
		}
		out = append(out, t)
	}
	return out
}

// enclose moves all that follows the bracket at open into it.
func enclose(ts tokens, open int, end int32) tokens {
	ts[open].class, ts[open].End, ts[open].inner = group, end, append(tokens(nil), ts[open+1:]...)
	return ts[:open+1]
}

// maxDepth bounds the recursion over groups.
const maxDepth = 256

var closers = map[string]string{"(": ")", "[": "]", "{": "}", "<": ">"}

// nest pairs the brackets of a text as its tokens come.
type nest struct {
	tokens
	open   []int
	errors int
}

func (n *nest) add(t token) {
	switch t.text {
	case "(", "[", "{":
		if len(n.open) == maxDepth {
			n.errors++
			return
		}
		n.open = append(n.open, len(n.tokens))
	case ")", "]", "}":
		for len(n.open) > 0 {
			top := n.open[len(n.open)-1]
			if closers[n.tokens[top].text] == t.text {
				n.tokens, n.open = enclose(n.tokens, top, t.End), n.open[:len(n.open)-1]
				return
			} else if t.text != "}" {
				break
			}
			n.abandon()
		}
		n.errors++
		return
	}
	n.tokens = append(n.tokens, t)
}

// abandon ends the innermost open bracket where the next declaration seems to start.
func (n *nest) abandon() {
	top := n.open[len(n.open)-1]
	end := top + 1
	for end < len(n.tokens) && (!n.tokens[end].margin || n.tokens[end].class != word || n.at(end+1).text == ":") {
		end++
	}
	after := n.tokens[end:]
	n.tokens = enclose(n.tokens[:end], top, n.tokens[end-1].End)
	if n.last().text != "{" && len(after) > 0 && end > top+1 {
		n.tokens = append(n.tokens, token{text: ";", Span: text.Span{Start: n.last().End, End: n.last().End}})
	}
	n.tokens, n.open = append(n.tokens, after...), n.open[:len(n.open)-1]
	n.errors++
}

func (n *nest) finish() tokens {
	for len(n.open) > 0 {
		n.abandon()
	}
	return n.tokens
}

// lexer yields tokens without comments.
type lexer struct {
	source string
	offset int
	// annotations lists the comments that may speak to archls.
	annotations []text.Span
}

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '$' || c >= 0x80
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// splice returns the length of the escaped line end that s starts with, or 0.
func splice(s string) int {
	if strings.HasPrefix(s, "\\\n") {
		return 2
	} else if strings.HasPrefix(s, "\\\r\n") {
		return 3
	}
	return 0
}

// through returns the offset after the first end in s from an offset on, or len(s).
func through(s string, from int, end string) int {
	if i := strings.Index(s[from:], end); i >= 0 {
		return from + i + len(end)
	}
	return len(s)
}

// skip passes space and comments, and counts the line ends that end a logical line.
func (l *lexer) skip() (breaks uint8) {
	for l.offset < len(l.source) {
		rest, n := l.source[l.offset:], 1
		switch c := rest[0]; {
		case c == '\n':
			breaks = min(breaks+1, 2)
		case c <= ' ':
		case c == '\\' && splice(rest) > 0:
			n = splice(rest)
		case strings.HasPrefix(rest, "\ufeff"):
			n = 3
		case strings.HasPrefix(rest, "/*"):
			n = through(rest, 2, "*/")
		case strings.HasPrefix(rest, "//"):
			for n = 2; n < len(rest) && rest[n] != '\n'; {
				n += max(1, splice(rest[n:]))
			}
		default:
			return breaks
		}
		if n > 3 && strings.Contains(rest[:n], "beadloom:") {
			l.annotations = append(l.annotations, text.At(l.offset, l.offset+n))
		}
		l.offset += n
	}
	return breaks
}

var stringPrefixes = set("L u U u8 R LR uR UR u8R")

// next returns a token with no text at the end.
func (l *lexer) next() token {
	first := l.offset == 0
	t := token{breaks: l.skip()}
	if first {
		t.breaks = 2
	}
	rest, n := l.source[l.offset:], 0
	switch {
	case rest == "":
	case isDigit(rest[0]):
		for t.class = number; n < len(rest) && (isWordByte(rest[n]) || rest[n] == '.' || rest[n] == '\'' && n+1 < len(rest) && isWordByte(rest[n+1])); {
			n++
		}
	case strings.HasPrefix(rest, "..."), strings.HasPrefix(rest, "…"):
		n, t.text = 3, "..."
	case isWordByte(rest[0]):
		for t.class = word; n < len(rest) && isWordByte(rest[n]); {
			n++
		}
		if n < len(rest) && (rest[n] == '"' || rest[n] == '\'') && stringPrefixes[rest[:n]] {
			t.class, n = quoted, quotedEnd(rest, n)
		}
	case rest[0] == '"' || rest[0] == '\'':
		t.class, n = quoted, quotedEnd(rest, 0)
	default:
		switch n = 1; rest[:min(2, len(rest))] {
		case "::", "->", "++", "--", "==", "!=", "<=", ">=", "<<", "&&", "||":
			n = 2
		}
	}
	if t.text == "" {
		t.text = rest[:n]
	}
	t.Span, t.margin = text.At(l.offset, l.offset+n), l.offset == 0 || l.source[l.offset-1] == '\n'
	l.offset += n
	return t
}

// quotedEnd finds the end of the literal whose quote is at open. One that is not closed ends with its line.
func quotedEnd(s string, open int) int {
	if open > 0 && s[open-1] == 'R' {
		if i := strings.IndexByte(s[open:min(len(s), open+18)], '('); i > 0 {
			return through(s, open+i, ")"+s[open+1:open+i]+`"`)
		}
	}
	for i := open + 1; i < len(s); i++ {
		switch s[i] {
		case s[open]:
			return i + 1
		case '\n', '\r':
			return i
		case '\\':
			i += max(1, splice(s[i:])-1)
		}
	}
	return len(s)
}
