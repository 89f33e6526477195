package jvm

import (
	"strings"
)

// form returns the canonical form of code, which no formatter changes.
func (f *file) form(parts ...tokens) string {
	var out strings.Builder
	for _, ts := range parts {
		f.write(&out, ts, false)
	}
	return out.String()
}

// write leaves out trailing commas, optional semicolons, `final`, and brackets that change nothing.
// Semicolons count only in a for loop's head, which exact marks.
func (f *file) write(out *strings.Builder, ts tokens, exact bool) {
	for i := 0; i < len(ts); i++ {
		t := &ts[i]
		switch {
		case t.text == ";" && !exact, t.text == "," && among(ts.at(i+1).text, "", ";", ">", "->"), t.text == "final" && !f.kotlin:
			continue
		case t.text == "(" && f.kotlin && len(t.inner) == 0 && ts.at(i+1).text == "{" && ts.at(i-1).kind == word:
			continue
		case t.text == "(" && f.isRedundant(ts, i), t.text == "{" && f.isLoneStatement(ts, i):
			f.write(out, t.inner, false)
			continue
		case t.kind == group:
			out.WriteString(t.text + "\x02")
			f.write(out, t.inner, t.text == "(")
			out.WriteByte('\x03')
		case t.kind == literal && isDigit(t.text):
			out.WriteString(strings.ToLower(strings.ReplaceAll(t.text, "_", "")))
		case t.kind == literal && strings.HasPrefix(t.text, `"""`):
			for line := range strings.Lines(t.text) { // formatters indent a text block
				out.WriteString(strings.TrimSpace(line) + "\n")
			}
		default:
			out.WriteString(t.text)
			for isString(t) && ts.at(i+1).text == "+" && isString(ts.at(i+2)) && ts.at(i+3).text != "." {
				i += 2
				out.WriteString(ts[i].text[1:])
			}
		}
		out.WriteByte('\x1f')
	}
}

func isString(t *token) bool {
	return t.kind == literal && t.text[0] == '"' && !strings.HasPrefix(t.text, `"""`)
}

// isLoneStatement reports whether braces hold the one statement of an if, an else or a loop.
func (f *file) isLoneStatement(ts tokens, i int) bool {
	if ts.at(i-1).text != "else" && (ts.at(i-1).text != "(" || !among(ts.at(i-2).text, "if", "for", "while")) {
		return false
	}
	inner := ts[i].inner
	for j, t := range inner {
		if t.text == "if" || j > 0 && (inner[j-1].text == ";" || !f.kotlin && inner[j-1].text == "{" && t.kind == word ||
			f.kotlin && t.first && (t.kind != sign || among(t.text, "++", "--")) && (inner[j-1].kind != sign || among(inner[j-1].text, "++", "--", "!"))) {
			return false
		}
	}
	return len(inner) > 0 && inner[0].text != ";"
}

const (
	loosest = iota
	assigning
	tightest = 20
)

var javaLevels, kotlinLevels = levels("= += -= *= /= %= |= &= ^= ->", "? :", "||", "&&", "|", "^", "&", "== !=", "< > <= instanceof", "<<", "+ -", "* / %"),
	levels("= += -= *= /= %= ->", "||", "&&", "== != === !==", "< > <=", "in is", "?:", "infix", "..", "+ -", "* / %", "as")

func levels(rows ...string) map[string]int {
	table := map[string]int{}
	for i, row := range rows {
		for _, operator := range strings.Fields(row) {
			table[operator] = assigning + i
		}
	}
	return table
}

func startsExpression(t *token) bool {
	return among(t.text, "return", "throw", "else", "assert", "yield")
}

// level returns how tightly the token at i binds, if it is a binary operator.
func (f *file) level(ts tokens, i int) (level int, binary bool) {
	table, t, before := javaLevels, ts.at(i), ts.at(i-1)
	if f.kotlin {
		table = kotlinLevels
	}
	switch {
	case t.text == ">" && (before.text == ">" || ts.at(i+1).text == ">"):
		return table["<<"], true
	case t.text == "=" && before.text == ">" && before.End == t.Start:
		return table[">"], true
	case before.kind == absent || before.kind == sign && !among(before.text, "++", "--", "!", ">") || startsExpression(before):
		return 0, false
	}
	if level, binary = table[t.text]; !binary && f.kotlin && t.kind == word && !t.first && before.text != "!" && !among(before.text, "as", "is", "in") {
		return table["infix"], true
	}
	return level, binary
}

// isRedundant reports whether the parentheses at i only group, and group as precedence would.
func (f *file) isRedundant(ts tokens, i int) bool {
	inner, before, after := ts[i].inner, ts.at(i-1), ts.at(i+1)
	left, binary := f.level(ts, i-1)
	switch {
	case len(inner) == 0 || inner.index(0, ",") < len(inner):
		return false
	case !f.kotlin && after.text == "->":
		return len(inner) == 1
	case binary && before.kind == sign && before.text != ">":
	case before.kind == absent || among(before.text, ",", ";", "=", "->") || startsExpression(before):
		left = loosest
	case before.kind == sign && before.text != ">":
		left = tightest - 1
	default:
		return false
	}
	right, binary := f.level(ts, i+1)
	switch {
	case after.kind == absent || among(after.text, ",", ";", "else") || f.kotlin && after.first && after.kind == word:
		right = loosest
	case !binary && after.kind != sign: // a cast, or a call
		return false
	case !binary:
		right = tightest
	}
	inside := tightest
	if inner[0].kind == sign || !f.kotlin && inner[0].text == "(" && len(inner) > 1 {
		inside = tightest - 1
	}
	for j, t := range inner {
		if level, binary := f.level(inner, j); binary {
			inside = min(inside, level)
		} else if among(t.text, "if", "->") {
			inside = assigning
		}
	}
	return inside > left && inside >= right
}
