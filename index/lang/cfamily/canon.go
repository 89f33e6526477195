package cfamily

// The form is made of tokens, not of the tree, so that what was masked from the grammar still counts.
// The tree only tells which brackets are optional.
// Reviews store hashes of these forms: a change to what is written for any code needs a new FingerprintVersion.

import (
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

var (
	joinLines   = strings.NewReplacer("\\\r\n", "", "\\\n", "", "\r\n", "\n")
	controlled  = lang.WordSet("if_statement else_clause for_statement for_range_loop while_statement do_statement")
	wholeValued = lang.WordSet("return_statement argument_list init_declarator assignment_expression initializer_list subscript_argument_list parenthesized_expression")
)

// markOptional finds the brackets that mean nothing.
func (r *reader) markOptional(root syntax.Node) {
	r.optional = map[int32]bool{}
	for n := range root.Walk() {
		if (n.Kind() == "parenthesized_expression" && wholeValued[n.Parent().Kind()] && n.Role() != "left" && n.First().Kind() != "comma_expression") ||
			(n.Kind() == "compound_statement" && controlled[n.Parent().Kind()] && isOneStatement(n)) {
			r.optional[n.Span().Start], r.optional[n.Span().End-1] = true, true
		}
	}
}

// isOneStatement reports whether a block's braces are optional. They are not if they keep an `else` from an `if`.
func isOneStatement(block syntax.Node) bool {
	inner := slices.Collect(block.Named())
	if len(inner) != 1 {
		return false
	}
	for n := inner[0]; block.Role() == "consequence" && block.Parent().Field("alternative").Exists() && n.Exists(); {
		switch other := n.Field("alternative"); {
		case other.Exists():
			n = other.First()
		case n.Kind() == "if_statement":
			return false
		case n.Kind() == "compound_statement" && isOneStatement(n):
			n = n.First()
		default:
			n = n.Field("body")
		}
	}
	return true
}

// form returns tokens in the form that is the same however they were laid out.
// Each `const` moves past the words that follow it, so that `const int n` is `int const n`.
func (r *reader) form(ts tokens) string {
	var out strings.Builder
	var waiting []int // the depth of each const in template arguments
	depth := 0
	for i, t := range ts {
		word := t.text
		before := ts.at(i - 1).text
		next := ts.at(i + 1).text
		if word == "const" {
			waiting = append(waiting, depth)
			continue
		}
		for len(waiting) > 0 && !t.isWord() && word != "::" && word != "<" && (waiting[len(waiting)-1] >= depth || word == ";") {
			waiting = waiting[:len(waiting)-1]
			out.WriteString("const ")
		}
		switch {
		case r.optional[t.Start], word == "," && next == "}", word == ";" && (before == "}" || (before == ";" && next != ")")):
			continue
		case word == "<":
			depth++
		case word == ">":
			depth--
		case word[0] >= '0' && word[0] <= '9':
			word = strings.ToLower(strings.ReplaceAll(word, "'", ""))
		case strings.HasSuffix(word, `"`):
			word = joinLines.Replace(word)
			if word[0] == '"' && strings.HasSuffix(before, `"`) {
				word = word[1:]
			}
			if strings.HasPrefix(next, `"`) {
				out.WriteString(strings.TrimSuffix(word, `"`))
				continue
			}
		}
		out.WriteString(word)
		out.WriteByte(' ')
	}
	return out.String() + strings.Repeat("const ", len(waiting))
}

// visible returns the tokens of a span that the grammar saw, without specifiers.
func (r *reader) visible(span text.Span) tokens {
	return slices.DeleteFunc(slices.Clone(r.all.in(span)), func(t *token) bool { return t.hidden || t.directive || specifiers[t.text] })
}

// declared returns a declarator with the type before it, and the value or width after it.
func (r *reader) declared(n, declarator syntax.Node) (head, value tokens) {
	span, first := declarator.Span(), n.Field("declarator")
	if !first.Exists() {
		return r.visible(n.Span()), nil
	}
	if declarator.Field("value").Exists() {
		span = declarator.Field("declarator").Span()
	}
	end, past := declarator.Span().End, false
	for child := range n.Children() {
		if past && (child.Kind() == "," || child.Kind() == ";") {
			break
		}
		past = past || child == declarator
		if past {
			end = child.Span().End
			if child.Kind() == "bitfield_clause" {
				span.End = end
			}
		}
	}
	return append(r.visible(text.Span{Start: n.Span().Start, End: first.Span().Start}), r.visible(span)...), r.all.in(text.Span{Start: span.End, End: end})
}

// typeForm is the form of a declarator's type: without its name, nor the names of parameters in it.
func (r *reader) typeForm(n, declarator syntax.Node) string {
	head, _ := r.declared(n, declarator)
	name, _, _ := unwrap(declarator)
	names := map[text.Span]bool{name.Span(): true}
	for below := range declarator.Walk() {
		if below.Kind() == "parameter_declaration" {
			name, _, _ = unwrap(below.Field("declarator"))
			names[name.Span()] = true
		}
	}
	return r.form(slices.DeleteFunc(head, func(t *token) bool { return names[t.Span] }))
}

// parameters reads a list of parameters, and their default values.
func (r *reader) parameters(list syntax.Node) (parts []lang.TypedName, defaults tokens) {
	for n := range list.Children() {
		switch name, _, _ := unwrap(n.Field("declarator")); {
		case n.Text() == "...":
			parts = append(parts, lang.TypedName{Type: "...", Span: n.Span(), Hidden: true})
		case n.Kind() == "identifier":
			parts = append(parts, lang.TypedName{Name: strings.Clone(n.Text()), Span: n.Span()})
		case n.IsNamed() && !n.IsComment() && n.Text() != "void":
			parts = append(parts, lang.TypedName{Name: strings.Clone(name.Text()), Type: r.typeForm(n, n.Field("declarator")), Span: n.Span()})
			defaults = append(defaults, r.all.in(n.Field("default_value").Span())...)
		}
	}
	return parts, defaults
}

func (r *reader) parameterTypes(list syntax.Node) string {
	var out strings.Builder
	parts, _ := r.parameters(list)
	for _, part := range parts {
		out.WriteString("," + part.Type)
	}
	return out.String()
}

// display writes tokens on one line, spaced as they were.
func display(ts tokens) string {
	var out strings.Builder
	for i, t := range ts {
		if i > 0 && t.Start != ts[i-1].End && t.text != "," && t.text != ")" && ts[i-1].text != "(" {
			out.WriteByte(' ')
		}
		out.WriteString(joinLines.Replace(t.text))
	}
	return strings.TrimSuffix(out.String(), ";")
}
