package lang

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

// Hash is a fingerprint: twelve hex digits.
type Hash string

// HashOf fingerprints canonical forms, in order.
func HashOf(forms ...string) Hash {
	sum := sha256.Sum256([]byte(strings.Join(forms, "\x00")))
	return Hash(hex.EncodeToString(sum[:6]))
}

// HashSet fingerprints a set. The hash of a set of one is its member.
func HashSet(hashes []Hash) Hash {
	set := slices.Compact(slices.Sorted(slices.Values(hashes)))
	if len(set) == 1 {
		return set[0]
	}
	forms := make([]string, len(set))
	for i, hash := range set {
		forms[i] = string(hash)
	}
	return HashOf(forms...)
}

// Canon holds a language's rules for the canonical form of code: the form that
// is the same however a formatter laid it out. It writes n itself and returns
// true, or returns false to accept the default.
//
// The default drops comments, commas, semicolons and parentheses. Grouping is
// not lost by that, since every inner node is written as a bracketed group.
type Canon func(w *Writer, n syntax.Node) bool

// Form returns the canonical form of nodes. That of no nodes is empty.
func (c Canon) Form(nodes ...syntax.Node) string {
	w := Writer{canon: c}
	for _, n := range nodes {
		w.Node(n)
	}
	return w.out.String()
}

// Writer builds a canonical form.
type Writer struct {
	canon Canon
	out   strings.Builder
}

// Token writes one word.
func (w *Writer) Token(s string) {
	w.out.WriteString(s)
	w.out.WriteByte('\x1f')
}

// Group writes what inside writes, in brackets that bear a label.
func (w *Writer) Group(label string, inside func()) {
	w.out.WriteByte('\x02')
	w.Token(label)
	inside()
	w.out.WriteByte('\x03')
}

// Node writes n by the language's rules.
func (w *Writer) Node(n syntax.Node) {
	if !n.Exists() || n.IsComment() || w.canon(w, n) {
		return
	}
	if !n.IsLeaf() {
		w.Group(n.Kind(), func() { w.Children(n) })
		return
	}
	switch token := strings.TrimSpace(n.Text()); token {
	case "", ",", ";", "(", ")":
	default:
		w.Token(token)
	}
}

// Children writes the children of n with no group around them.
func (w *Writer) Children(n syntax.Node) {
	for child := range n.Children() {
		w.Node(child)
	}
}

var tidy = strings.NewReplacer("( ", "(", ", )", ")", ",)", ")", " )", ")", "[ ", "[", ", ]", "]", " ]", "]")

// Display returns the part of n that lies in span as one line without comments, for Signature.Text.
func Display(n syntax.Node, span text.Span) string {
	source, base := n.Text(), -int(n.Span().Start)
	var out strings.Builder
	from := span.Start
	for below := range n.Walk() {
		if below.Span().Start >= span.End {
			break
		}
		if below.IsComment() && below.Span().Start >= from {
			out.WriteString(text.Span{Start: from, End: below.Span().Start}.Shift(base).In(source))
			from = below.Span().End
		}
	}
	out.WriteString(text.Span{Start: from, End: span.End}.Shift(base).In(source))
	return Shorten(tidy.Replace(text.OneLine(out.String())))
}

// cutMark ends a signature that Shorten has cut.
const cutMark = "…"

// Shorten cuts a signature that is too long to read, such as a table's value.
func Shorten(signature string) string {
	const limit = 400
	if len(signature) <= limit {
		return signature
	}
	return strings.ToValidUTF8(signature[:limit], "") + cutMark
}
