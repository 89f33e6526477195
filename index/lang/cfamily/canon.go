package cfamily

import (
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
)

// form returns tokens in the form that is the same however they were laid out.
func form(ts tokens) string {
	var out strings.Builder
	write(&out, ts, "")
	return out.String()
}

var (
	beforeOperand = set("( [ , = return")
	afterOperand  = set(", ;")
	joinLines     = strings.NewReplacer("\\\r\n", "", "\\\n", "", "\r\n", "\n")
)

// write writes the tokens that stand in a bracket.
func write(out *strings.Builder, ts tokens, bracket string) {
	ts = constLast(ts)
	for i := 0; i < len(ts); i++ {
		t, before, last := ts[i], bracket, i == len(ts)-1
		if i > 0 {
			if before = ts[i-1].text; ts[i-1].class == group {
				before = closers[before]
			}
		}
		switch {
		case t.text == "(" && beforeOperand[before] && (last || afterOperand[ts[i+1].text]) && len(t.inner) > 0 && !t.inner.has(","),
			t.text == "{" && (before == ")" || before == "else") && i > 0 && isOneStatement(t.inner, ts.at(i+1).text == "else"):
			write(out, t.inner, "(")
			continue
		case t.class == group:
			out.WriteString(t.text + " ")
			write(out, t.inner, t.text)
			out.WriteString(closers[t.text])
		case t.text == "," && last && bracket == "{", t.text == ";" && bracket != "(" && (before == ";" || before == "}"):
			continue
		case t.class == quoted:
			piece := t.text
			for ; strings.HasPrefix(ts.at(i+1).text, `"`) && strings.HasSuffix(piece, `"`); i++ {
				out.WriteString(joinLines.Replace(piece[:len(piece)-1]))
				piece = ts[i+1].text[1:]
			}
			out.WriteString(joinLines.Replace(piece))
		case t.class == number:
			out.WriteString(strings.ToLower(strings.ReplaceAll(t.text, "'", "")))
		default:
			out.WriteString(t.text)
		}
		out.WriteByte(' ')
	}
}

// constLast moves each `const` past the words that follow it, so that `const int n` is `int const n`.
func constLast(ts tokens) tokens {
	if !ts.has("const") {
		return ts
	}
	out, depth := make(tokens, 0, len(ts)), 0
	var waiting []int // the depth of each in template arguments
	for _, t := range ts {
		if t.text == "const" {
			waiting = append(waiting, depth)
		} else if t.text == "<" && t.class != group {
			out, depth = append(out, t), depth+1
		} else {
			for t.class != word && t.text != "::" && t.text != "<" && len(waiting) > 0 && (waiting[len(waiting)-1] >= depth || t.text == ";") {
				out, waiting = append(out, token{text: "const"}), waiting[:len(waiting)-1]
			}
			if out = append(out, t); t.text == ">" {
				depth--
			}
		}
	}
	return append(out, slices.Repeat(tokens{{text: "const"}}, len(waiting))...)
}

// isOneStatement reports whether braces around tokens are optional. They are not if they keep an `else` from an `if`.
func isOneStatement(ts tokens, beforeElse bool) bool {
	open := 0 // how many an `else` could continue
	for i, t := range ts {
		switch {
		case t.text == "if":
			open++
		case t.text == "else":
			open--
		case t.text == ";" || t.text == "{" && (ts.at(i-1).text == "(" || ts.at(i-1).text == "else"):
			if ts.at(i+1).text != "else" {
				return i == len(ts)-1 && (open == 0 || !beforeElse)
			}
		}
	}
	return false
}

// typeForm is the form of a type, without the macros beside it, and with `int const` as `const int`.
func typeForm(ts tokens) string {
	end := ts.index("*", "&", "&&", "[")
	typed := hasType(ts[:end], false)
	var front, back tokens
	for i := 0; i < len(ts); i++ {
		switch t, next := ts[i], ts.at(i+1); {
		case isMacro(t) && (typed || i > end) && !tags[ts.at(i-1).text] && ts.at(i-1).text != "::" && next.text != "::" && next.text != "<" && ts.at(i-1).text != ":":
			if next.text == "(" && i+2 < len(ts) && ts[i+2].class == word {
				i++
			}
		case qualifiers[t.text] && i < end:
			front = append(front, t)
		case t.text == "(" && ts.at(i-1).text == "(":
			back = append(back, token{text: "(" + parameterTypes(t) + ")"})
		default:
			back = append(back, t)
		}
	}
	return form(slices.Concat(front, back))
}

// parameters reads a list of parameters, and their default values.
func parameters(list token) (parts []lang.Part, defaults tokens) {
	for _, piece := range list.inner.folded().split() {
		if len(list.inner) == 1 && piece[0].text == "void" {
			break
		}
		name, typ := declarator(plain(piece), false)
		parts = append(parts, lang.Part{Name: strings.Clone(name.text), Type: typeForm(without(typ, name.Span)), Span: piece.span(), Hidden: piece[0].text == "..."})
		defaults = append(defaults, piece[piece.index("="):]...)
	}
	return parts, defaults
}

func parameterTypes(list token) string {
	var out strings.Builder
	parts, _ := parameters(list)
	for _, part := range parts {
		out.WriteString(part.Type + ",")
	}
	return out.String()
}

// display writes tokens on one line, spaced as they were.
func display(ts tokens) string {
	var out strings.Builder
	for i, t := range ts {
		if i > 0 && t.Start != ts[i-1].End && t.text != "," {
			out.WriteByte(' ')
		}
		if out.WriteString(joinLines.Replace(t.text)); t.class == group {
			out.WriteString(display(t.inner) + closers[t.text])
		}
	}
	return out.String()
}
