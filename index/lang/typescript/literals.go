package typescript

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

// piece is a stretch of a string: text, or the expression in a ${…}.
type piece struct {
	text string
	hole syntax.Node
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// rawPieces splits a string or template. Text is taken by range, since leaves do not cover it.
func rawPieces(n syntax.Node) []piece {
	var pieces []piece
	source, base := n.Text(), n.Span().Start
	from := int32(1)
	upTo := func(end int32) {
		pieces = append(pieces, piece{text: lineEnds.Replace(text.Span{Start: from, End: end}.In(source))})
	}
	for child := range n.Named() {
		if child.Kind() == "template_substitution" || child.Kind() == "template_type" {
			upTo(child.Span().Start - base)
			pieces = append(pieces, piece{hole: child.First()})
			from = child.Span().End - base
		}
	}
	upTo(int32(len(source)) - 1)
	return pieces
}

func cookedPieces(n syntax.Node) []piece {
	pieces := rawPieces(n)
	for i := range pieces {
		pieces[i].text = unescape(pieces[i].text)
	}
	return pieces
}

// stringValue returns what a quoted string holds.
func stringValue(n syntax.Node) string { return cookedPieces(n)[0].text }

// constantString evaluates strings, templates without holes, and sums of them.
func constantString(n syntax.Node) (string, bool) {
	switch n.Kind() {
	case "string":
		return stringValue(n), true
	case "template_string", "binary_expression", "parenthesized_expression":
		t := readTerm(n)
		var value strings.Builder
		for _, p := range t.pieces {
			if p.hole.Exists() {
				return "", false
			}
			value.WriteString(p.text)
		}
		return value.String(), t.pieces != nil
	}
	return "", false
}

var escape = regexp.MustCompile(`(?s)\\(?:u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}|u[[:xdigit:]]{4}|u\{[[:xdigit:]]+\}|x[[:xdigit:]]{2}|[0-7]{1,3}|.)`)

var controls = map[string]string{"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "\n": ""}

func unescape(raw string) string {
	if !strings.Contains(raw, `\`) {
		return raw
	}
	code := func(digits string, base int) rune {
		value, _ := strconv.ParseInt(digits, base, 32)
		return rune(value)
	}
	return escape.ReplaceAllStringFunc(raw, func(sequence string) string {
		body := sequence[1:]
		if control, ok := controls[body]; ok {
			return control
		}
		if '0' <= body[0] && body[0] <= '7' {
			return string(code(body, 8))
		}
		if len(body) == 1 || (body[0] != 'u' && body[0] != 'x') {
			return body
		}
		if high, low, paired := strings.Cut(body[1:], `\u`); paired {
			return string(utf16.DecodeRune(code(high, 16), code(low, 16)))
		}
		r := code(strings.Trim(body[1:], "{}"), 16)
		if utf16.IsSurrogate(r) { // UTF-8 would make all halves of pairs one character
			return string([]byte{0xff, byte(r >> 8), byte(r)})
		}
		return string(r)
	})
}

// numberValue spells a number in decimal, as it would be as a quoted key.
func numberValue(literal string) string {
	const longest = 400 // converting more digits than any float has takes quadratic time
	literal = strings.ReplaceAll(strings.ToLower(literal), "_", "")
	if len(literal) > longest {
		return literal
	}
	digits := strings.TrimSuffix(literal, "n")
	if whole, ok := new(big.Int).SetString(digits, 0); ok {
		return whole.String() + literal[len(digits):]
	}
	if value, err := strconv.ParseFloat(literal, 64); err == nil {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return literal
}

// writeString writes pieces, so that where text was split leaves no trace.
func writeString(w *lang.Writer, pieces []piece) {
	w.Group("string", func() {
		var run strings.Builder
		for _, p := range pieces {
			run.WriteString(p.text)
			if p.hole.Exists() {
				w.Token(strconv.Quote(run.String()))
				w.Node(p.hole)
				run.Reset()
			}
		}
		w.Token(strconv.Quote(run.String()))
	})
}
