package jvm

import (
	"slices"

	"github.com/archls/archls/index/lang"
)

// javaEnd finds the end of the member whose prefix ends at i. Docs and half-typed
// code leave out semicolons, so a line that can only start a member ends it too.
func (f *file) javaEnd(ts tokens, i int) int {
	for start, valued := i, false; i < len(ts); i++ {
		switch t := ts[i]; {
		case t.text == ";", t.text == "{" && !valued:
			return i + 1
		case t.text == "=":
			valued = true
		case i > start && t.first && (among(t.text, "public", "protected", "private") ||
			!valued && t.kind == word && ts[i-1].text == "(" && ts.at(i-3).text != "@" && !among(t.text, "throws", "default", "implements")):
			return i
		}
	}
	return len(ts)
}

func (f *file) javaMember(owner, d *declaration, ts tokens) bool {
	if ts[len(ts)-1].text == ";" {
		ts = ts[:len(ts)-1]
	}
	if ts.at(0).text == "@" && ts.at(1).text == "interface" {
		d.modifiers, ts = append(d.modifiers, "annotation"), ts[1:]
	}
	if among(ts.at(0).text, "class", "interface", "enum", "record") && ts.at(1).kind == word {
		d.keyword = ts[0].text
		f.addType(owner, d, ts[1:])
		return true
	}
	start := ts.afterAngles(0)
	end := f.afterType(ts, start)
	if end == start || among(ts[start].text, "new", "return", "throw", "else", "import", "package", "assert", "module", "open") {
		return false
	}
	d.generics, d.result = ts[:start], ts[start:end]
	signature := func(i int) {
		body := ts.index(i, "{")
		if ts.at(i+1).text == "default" { // the value of an annotation's element
			body = len(ts)
		}
		d.params, d.clauses, d.body, d.headEnd = ts[i], ts[i+1:max(body, i+1)], ts[body:], ts[body-1].End
	}
	switch {
	case ts[start].text == owner.Name && ts.at(end).text == "(":
		signature(end)
		d.result = nil
		f.addConstructor(owner, d)
	case ts.at(end).kind != word:
		return false
	case ts.at(end+1).text == "(":
		signature(end + 1)
		f.add(owner, d, lang.Function, &ts[end])
	default:
		if end+1 < len(ts) && !among(ts[end+1].text, "=", ",", "[") {
			return false
		}
		kind := lang.Variable
		if owner.Kind == lang.Interface || d.has("static") && d.has("final") {
			kind = lang.Constant
		}
		for _, one := range ts[end:].split() {
			if field, value := *d, one.index(1, "="); one[0].kind == word {
				field.result, field.body, field.headEnd = slices.Concat(d.result, one[1:value]), one[value:], one[value-1].End
				f.add(owner, &field, kind, &one[0])
			}
		}
	}
	return true
}
