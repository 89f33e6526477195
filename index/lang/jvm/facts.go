package jvm

import (
	"slices"
	"strings"
	"unicode"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

// Facts implements lang.Language.
//
// A Use is a dotted name as written. In Kotlin, one that starts with a dot follows a
// receiver, and may be an extension. Aliases list what a Kotlin file exports to others:
// each name at its top that is not private, as RECEIVER.name or .name, and under no name its @JvmName.
func (Language) Facts(tree *syntax.Tree) *lang.Facts {
	f := fileOf(tree)
	u := &uses{file: f, facts: &lang.Facts{}, imported: map[string][]int32{},
		locals: map[string]bool{}, methods: map[string]bool{}, seen: map[string]bool{}, declaredAt: map[int32]bool{}, innerTypes: map[string][]text.Span{}}
	for _, statement := range f.header {
		u.readHeader(leaves(statement))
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
		if d.Owner != "" && d.params != nil {
			u.methods[d.Name] = true
		} else if d.Owner != "" {
			u.locals[d.Name] = true
		} else if f.kotlin && !d.has("private") {
			u.facts.Aliases = append(u.facts.Aliases, lang.Alias{Name: d.Name, As: d.extended() + "." + d.Name})
		}
	})
	for _, a := range f.top.annotations {
		if ns := leaves(a); slices.ContainsFunc(ns, func(n syntax.Node) bool { return n.Text() == "JvmName" }) {
			u.facts.Aliases = append(u.facts.Aliases, lang.Alias{As: a.Find("string_content").Text()})
		}
	}
	code := leaves(tree.Root())
	u.findLocals(code)
	u.findUses(code)
	u.markUnused()
	return u.facts
}

type uses struct {
	*file
	facts    *lang.Facts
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

func (u *uses) readHeader(ts nodes) {
	keyword := ts.index(0, "package", "import")
	start := keyword + 1
	if ts.at(start).Kind() == "static" {
		start++
	}
	name, end := ts.dotted(start)
	if name == "" {
		return
	}
	for _, n := range ts[start:] {
		u.declaredAt[n.Span().Start] = true
	}
	if ts[keyword].Kind() == "package" {
		u.facts.Package = name
		return
	}
	spec := lang.Import{Spec: name, Span: ts[start:end].span(), Line: ts[keyword].Line()}
	local := nameOf(ts[end-1])
	switch ts.at(end).Kind() {
	case ".":
		spec.Spec = name + ".*"
		spec.Span = ts[start:min(end+2, len(ts))].span()
		u.bareMembers = u.bareMembers || lang.IsCapitalised(local)
	case "as":
		spec.Local = nameOf(ts.at(end + 1))
		u.imported[spec.Local] = append(u.imported[spec.Local], int32(len(u.facts.Imports)))
	default:
		u.imported[local] = append(u.imported[local], int32(len(u.facts.Imports)))
	}
	u.facts.Imports = append(u.facts.Imports, spec)
	u.facts.Members = append(u.facts.Members, lang.MemberKey(local))
}

// markUnused weakens the imports of types that only comments mention. Kotlin calls operators without naming them.
func (u *uses) markUnused() {
	used := map[int32]bool{}
	for _, use := range u.facts.Uses {
		used[use.Import] = true
	}
	for name, imports := range u.imported {
		for _, i := range imports {
			if !used[i] && lang.IsCapitalised(name) {
				u.facts.Imports[i].Kind = lang.TypeOnly
			}
		}
	}
}

func (u *uses) findLocals(ts nodes) {
	for _, t := range ts {
		if !isName(t) || u.declaredAt[t.Span().Start] {
			continue
		}
		switch parent := t.Parent(); parent.Kind() {
		case "function_declaration":
			u.methods[nameOf(t)] = true
		case "type_parameter", "class_declaration", "interface_declaration", "enum_declaration", "record_declaration",
			"variable_declaration", "parameter", "class_parameter", "parameter_with_optional_type", "catch_block":
			u.locals[nameOf(t)] = true
		}
	}
}

func (u *uses) findUses(ts nodes) {
	for i, t := range ts {
		if !isName(t) || u.declaredAt[t.Span().Start] {
			continue
		}
		word := nameOf(t)
		before := ts.at(i - 1).Kind()
		after := ts.at(i + 1).Kind()
		dotted := among(before, ".", "?.") || (before == "::" && t.Parent().Span().Start < ts[i-1].Span().Start) || t.Parent().Kind() == "navigation_suffix"
		called := among(after, "(", "{", "<") || before == "::"
		if dotted || u.bareMembers || after == "(" || (u.kotlin && !u.locals[word]) {
			u.facts.Members = append(u.facts.Members, lang.MemberKey(word))
		}
		imports := u.imported[word]
		switch {
		case dotted:
			if u.kotlin && (!lang.IsCapitalised(word) || (called && len(imports) > 0)) {
				u.add("."+word, t, imports)
			}
		case after == "=" && t.Parent().Kind() == "value_argument": // a named argument
		case slices.ContainsFunc(u.innerTypes[word], func(scope text.Span) bool { return scope.Covers(t.Span()) }):
		case len(imports) == 0 && ((u.locals[word] && (!called || lang.IsCapitalised(word))) || (u.methods[word] && called)):
		default:
			name, end := ts.dotted(i)
			qualified := end > i+1 && strings.ContainsFunc(name, unicode.IsUpper)
			if u.kotlin || len(imports) > 0 || qualified || (after != "(" && lang.IsCapitalised(name)) || before == "new" || before == "@" {
				u.add(name, t, imports)
			}
		}
	}
}

func (u *uses) add(name string, t syntax.Node, imports []int32) {
	if u.seen[name] {
		return
	}
	u.seen[name] = true
	if len(imports) == 0 {
		imports = []int32{lang.None}
	}
	for _, i := range imports {
		u.facts.Uses = append(u.facts.Uses, lang.Use{Name: name, Import: i, Line: t.Line()})
	}
}
