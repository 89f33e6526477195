package jvm

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

// Facts implements lang.Language.
//
// A Use is a dotted name as written. In Kotlin, one that starts with a dot follows a
// receiver, and may be an extension. Aliases list what a Kotlin file offers to others:
// each name at its top that is not private, as RECEIVER.name or .name, and under no name its @JvmName.
func (Language) Facts(tree *syntax.Tree) *lang.Facts {
	f := fileOf(tree)
	u := &uses{file: f, facts: &lang.Facts{}, lines: text.NewLines(f.source), imported: map[string][]int32{},
		locals: map[string]bool{}, methods: map[string]bool{}, seen: map[string]bool{}, declaredAt: map[int32]bool{}, innerTypes: map[string][]text.Span{}}
	for _, statement := range f.header {
		u.readHeader(statement)
	}
	f.top.walk(func(d *declaration) {
		u.facts.Decls = append(u.facts.Decls, d.Decl)
		u.declaredAt[d.NameSpan.Start] = true
		for _, member := range d.members {
			if member.isType() {
				scope := text.Span{Start: d.headEnd, End: d.Span.End}
				if f.kotlin { // a primary constructor sees them too
					scope.Start = d.Span.Start
				}
				u.innerTypes[member.Name] = append(u.innerTypes[member.Name], scope)
			}
		}
		if d.Owner != "" && d.isType() {
			return
		}
		if d.Owner != "" && d.params.kind != absent {
			u.methods[d.Name] = true
		} else if d.Owner != "" {
			u.locals[d.Name] = true
		} else if f.kotlin && !d.has("private") {
			u.facts.Aliases = append(u.facts.Aliases, lang.Alias{Name: d.Name, As: d.extended() + "." + d.Name})
		}
	})
	for _, a := range f.top.annotations {
		if name := a.at(len(a) - 1).inner; a.at(len(a)-2).text == "JvmName" {
			u.facts.Aliases = append(u.facts.Aliases, lang.Alias{As: strings.Trim(name.at(len(name)-1).text, `"`)})
		}
	}
	u.findLocals(f.code)
	u.findUses(f.code)
	u.markUnused()
	return u.facts
}

type uses struct {
	*file
	facts    *lang.Facts
	lines    *text.Lines
	imported map[string][]int32
	// locals holds the variables, type parameters and local types of the whole file,
	// which hide what a package declares. methods hides calls likewise.
	locals, methods, seen map[string]bool
	declaredAt            map[int32]bool
	// innerTypes holds where each inner type hides others of its name.
	innerTypes map[string][]text.Span
	// bareMembers is set if an import lets the members of a type go without a dot.
	bareMembers bool
}

func isCapital(name string) bool {
	r, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(r)
}

func (u *uses) readHeader(ts tokens) {
	start := 1
	if ts.at(1).text == "static" && !u.kotlin {
		start++
	}
	name, end := ts.dotted(start)
	if ts[0].text == "package" {
		u.facts.Package = name
		return
	}
	if name == "" {
		return
	}
	spec := lang.Import{Spec: name, Span: ts[start:end].span(), Line: int32(u.lines.Number(ts[0].Start))}
	local := ts[end-1].text
	switch ts.at(end).text {
	case ".":
		spec.Spec, spec.Span, u.bareMembers = name+".*", ts[start:].span(), u.bareMembers || isCapital(local)
	case "as":
		spec.Local = ts[end+1].text
		u.imported[spec.Local] = append(u.imported[spec.Local], int32(len(u.facts.Imports)))
	default:
		u.imported[local] = append(u.imported[local], int32(len(u.facts.Imports)))
	}
	u.facts.Imports, u.facts.Members = append(u.facts.Imports, spec), append(u.facts.Members, lang.MemberKey(local))
}

// markUnused weakens the imports of types that only comments mention. Kotlin calls operators without naming them.
func (u *uses) markUnused() {
	used := map[int32]bool{}
	for _, use := range u.facts.Uses {
		used[use.Import] = true
	}
	for name, imports := range u.imported {
		for _, i := range imports {
			if !used[i] && isCapital(name) {
				u.facts.Imports[i].Kind = lang.TypeOnly
			}
		}
	}
}

func (u *uses) findLocals(ts tokens) {
	for i := range ts {
		t, before, after := &ts[i], ts.at(i-1), ts.at(i+1)
		switch {
		case t.kind == group:
			u.findLocals(t.inner)
			if arrow := t.inner.index(0, "->", "{", "="); u.kotlin && t.text == "{" && t.inner.at(arrow).text == "->" {
				u.bind(t.inner[:arrow])
			} else if u.kotlin && t.text == "(" && among(before.text, "val", "var", "for") {
				u.bind(t.inner[:t.inner.index(0, "in")])
			}
		case t.text == "<" && (among(before.text, "fun", "val", "var") || among(ts.at(i-2).text, "class", "interface", "record", "typealias") ||
			!u.kotlin && (before.kind != word && before.text != "." || among(before.text, javaModifiers...))):
			if end := ts.afterAngles(i); end > i {
				for _, parameter := range ts[i+1 : end-1].split() {
					u.locals[parameter.at(parameter.index(0, ":", "extends")-1).text] = true
				}
			}
		case t.kind != word || u.declaredAt[t.Start]:
		case u.kotlin && before.text == "fun" && after.text == "(":
			u.methods[t.text] = true
		case among(before.text, "class", "interface", "enum", "record") && !among(ts.at(i-2).text, ".", "::"),
			u.kotlin && (among(before.text, "val", "var") && after.text != "." && after.text != "<" || after.text == ":" && !isCapital(t.text)):
			u.locals[t.text] = true
		}
	}
}

// bind notes the names of a lambda's parameters, or of a destructuring.
func (u *uses) bind(ts tokens) {
	for _, part := range ts.split() {
		if len(part) == 1 && !isCapital(part[0].text) {
			u.locals[part[0].text] = true
			u.bind(part[0].inner)
		}
	}
}

func (u *uses) findUses(ts tokens) {
	for i := range ts {
		t, before, after := &ts[i], ts.at(i-1), ts.at(i+1)
		if t.kind == group {
			u.findUses(t.inner)
		}
		if t.kind != word || u.declaredAt[t.Start] {
			continue
		}
		dotted := among(before.text, ".", "?.") || before.text == "::" && (!u.kotlin || ts.at(i-2).End == before.Start && ts.at(i-2).kind != sign && i > 1)
		called := among(after.text, "(", "{", "<") || before.text == "::"
		if dotted || u.bareMembers || after.text == "(" || u.kotlin && !u.locals[t.text] {
			u.facts.Members = append(u.facts.Members, lang.MemberKey(t.text))
		}
		imports := u.imported[t.text]
		switch {
		case dotted:
			if u.kotlin && (!isCapital(t.text) || called && len(imports) > 0) {
				u.add("."+t.text, t, imports)
			}
		case u.kotlin && after.text == "=" && (i == 0 || before.text == ","): // a named argument
		case slices.ContainsFunc(u.innerTypes[t.text], func(scope text.Span) bool { return scope.Covers(t.Span) }):
		case len(imports) == 0 && (u.locals[t.text] && (!called || isCapital(t.text)) || u.methods[t.text] && called):
		default:
			name, end := ts.dotted(i)
			qualified := end > i+1 && strings.ContainsFunc(name, unicode.IsUpper)
			if u.kotlin || len(imports) > 0 || qualified || after.text != "(" && isCapital(name) || before.text == "new" || before.text == "@" {
				u.add(name, t, imports)
			}
		}
	}
}

func (u *uses) add(name string, t *token, imports []int32) {
	if u.seen[name] {
		return
	}
	if u.seen[name] = true; len(imports) == 0 {
		imports = []int32{lang.None}
	}
	for _, i := range imports {
		u.facts.Uses = append(u.facts.Uses, lang.Use{Name: name, Import: i, Line: int32(u.lines.Number(t.Start))})
	}
}
