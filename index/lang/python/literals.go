package python

import (
	"cmp"
	"errors"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

// number spells a number by its value, keeping 1, 1.0 and 1j apart.
func number(literal string) string {
	literal = strings.ReplaceAll(strings.ToLower(literal), "_", "")
	const longest = 4300 // Python's own limit; converting more takes quadratic time
	if len(literal) > longest {
		return literal
	}
	if integer, ok := new(big.Int).SetString(literal, 0); ok {
		return integer.String()
	}
	digits := strings.TrimSuffix(literal, "j")
	value, err := strconv.ParseFloat(digits, 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		return literal
	}
	return strconv.FormatFloat(value, 'e', -1, 64) + literal[len(digits):]
}

// stringPieces lists the literals that make up n, or none if it is not a string.
func stringPieces(n syntax.Node) []syntax.Node {
	switch n = bare(n); n.Kind() {
	case "string":
		return []syntax.Node{n}
	case "concatenated_string":
		return operands(n)
	}
	return nil
}

// stringValue returns the value of a string that has no replacement fields.
func stringValue(n syntax.Node) (string, bool) {
	pieces := stringPieces(n)
	var value strings.Builder
	for _, piece := range pieces {
		if piece.Child("interpolation").Exists() {
			return "", false
		}
		value.WriteString(prefixOf(piece).decode(within(piece, content(piece))))
	}
	return value.String(), pieces != nil
}

// prefix is the letters before a string's quote.
type prefix struct {
	raw, bytes, formatted, template bool
}

func prefixOf(literal syntax.Node) prefix {
	start := literal.First().Text()
	has := func(letters string) bool { return strings.ContainsAny(start, letters) }
	return prefix{raw: has("rR"), bytes: has("bB"), formatted: has("fFtT"), template: has("tT")}
}

// content is the span between the quotes. It goes by the opening quote, since
// the grammar counts trailing backslashes of a raw string to the closing one.
func content(literal syntax.Node) text.Span {
	start := literal.First()
	quote := len(strings.TrimLeft(start.Text(), "rRbBfFtTuU"))
	return text.Span{Start: start.Span().End, End: literal.Span().End - int32(quote)}
}

func within(n syntax.Node, span text.Span) string {
	return span.Shift(-int(n.Span().Start)).In(n.Text())
}

// text writes neighbouring literals as one: runs of text by value, and fields as code.
func (w *writer) text(pieces []syntax.Node) {
	if p := prefixOf(pieces[0]); p.bytes {
		w.token("b")
	} else if p.template {
		w.token("t")
	}
	var run strings.Builder
	for _, piece := range pieces {
		w.fields(&run, piece, content(piece), prefixOf(piece))
	}
	w.token(strconv.QuoteToASCII(run.String()))
}

// fields adds the text in a span of n to run, and writes run out before each replacement field.
func (w *writer) fields(run *strings.Builder, n syntax.Node, span text.Span, p prefix) {
	holder := n.Parent() // a format specifier's node lacks the line end that may close it
	for field := range n.Named() {
		if field.Kind() != "interpolation" && field.Kind() != "format_expression" {
			continue
		}
		run.WriteString(p.decode(within(holder, text.Span{Start: span.Start, End: field.Span().Start})))
		w.token(strconv.QuoteToASCII(run.String()))
		run.Reset()
		w.field(field, p)
		span.Start = field.Span().End
	}
	run.WriteString(p.decode(within(holder, span)))
}

func (w *writer) field(n syntax.Node, p prefix) {
	expression := n.Field("expression")
	w.token("{")
	w.typedAs(false, expression)
	if n.Child("=").Exists() { // the spaces around it are printed
		end := cmp.Or(n.Field("type_conversion"), n.Field("format_specifier"), n.Child("}")).Span().Start
		w.token(strconv.QuoteToASCII(lineEnds.Replace(within(n, text.Span{Start: expression.Span().End, End: end}))))
	}
	w.token(n.Field("type_conversion").Text())
	if specifier := n.Field("format_specifier"); specifier.Exists() {
		var run strings.Builder
		w.token(":")
		w.fields(&run, specifier, text.Span{Start: specifier.Span().Start + 1, End: n.Span().End - 1}, p)
		w.token(strconv.QuoteToASCII(run.String()))
	}
	w.token("}")
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// decode gives the value of text that stands between quotes.
func (p prefix) decode(s string) string {
	if !strings.ContainsAny(s, "\\\r{}") {
		return s
	}
	s = lineEnds.Replace(s)
	var out strings.Builder
	for s != "" {
		value, length := s[:1], 1
		switch {
		case p.formatted && (strings.HasPrefix(s, "{{") || strings.HasPrefix(s, "}}")):
			length = 2
		case !p.raw && s[0] == '\\' && len(s) > 1:
			value, length = p.escape(s)
		}
		out.WriteString(value)
		s = s[length:]
	}
	return out.String()
}

// escape decodes the escape that s starts with. Python keeps the backslash of an unknown one.
func (p prefix) escape(s string) (value string, length int) {
	if i := strings.IndexByte(`\'"abfnrtv`, s[1]); i >= 0 {
		return "\\'\"\a\b\f\n\r\t\v"[i : i+1], 2
	}
	first, base := 2, 16
	switch c := s[1]; {
	case c == '\n':
		return "", 2
	case c == 'N' && !p.bytes && strings.HasPrefix(s[2:], "{"):
		name, _, _ := strings.Cut(s, "}")
		return "\xff" + strings.ToUpper(name) + "}", min(len(name)+1, len(s)) // no text decodes to \xff
	case c == 'x':
		length = 4
	case c == 'u' && !p.bytes:
		length = 6
	case c == 'U' && !p.bytes:
		length = 10
	default:
		digits := s[1:min(4, len(s))]
		first = 1
		base = 8
		length = 1 + len(digits) - len(strings.TrimLeft(digits, "01234567"))
	}
	if length > len(s) {
		return `\`, 1
	}
	code, err := strconv.ParseUint(s[first:length], base, 31)
	switch {
	case err != nil:
		return `\`, 1
	case p.bytes:
		return string([]byte{byte(code)}), length
	case !utf8.ValidRune(rune(code)): // a surrogate, which Go would replace
		return "\xff" + strconv.FormatUint(code, 16) + "}", length
	}
	return string(rune(code)), length
}
