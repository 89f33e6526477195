package jvm

import (
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

// file is a source file, cut into declarations.
type file struct {
	scanner
	// header holds the package and import statements, and code all else.
	header []tokens
	code   tokens
	// top holds the declarations at the top, as a type holds its members.
	top declaration
}

// declaration is a name with the tokens that declare it.
type declaration struct {
	lang.Decl
	prefix
	// keyword is class, fun, val and so on, if the language has one there.
	keyword string
	// The signature is generics, receiver, params, result and clauses, and ends at headEnd.
	generics, receiver, result, clauses, body tokens
	params                                    token
	headEnd                                   int32

	members, constructors []*declaration
	// rest is what a type holds besides: initializers, and whatever made no sense.
	rest  []tokens
	depth int
}

// prefix is what stands before a declaration.
type prefix struct {
	modifiers   []string
	annotations []tokens
}

func (p prefix) has(modifiers ...string) bool {
	return slices.ContainsFunc(p.modifiers, func(m string) bool { return among(m, modifiers...) })
}

func fileOf(tree *syntax.Tree) *file { return read(tree.Root().Kind(), tree.Source) }

func read(extension, source string) *file {
	f := &file{scanner: scanner{source: source, kotlin: extension == kotlinExtension}}
	ts := f.list(0)
	var annotations tokens
	for {
		p, i := f.prefix(ts, 0)
		if !among(ts.at(i).text, "package", "import", ";") {
			break
		}
		end := i + 1
		if ts[i].kind == word {
			if ts.at(end).text == "static" && !f.kotlin {
				end++
			}
			if _, end = ts.dotted(end); ts.at(end).text == "." && ts.at(end+1).text == "*" || ts.at(end).text == "as" && end+1 < len(ts) {
				end += 2
			}
			f.header = append(f.header, ts[i:end])
		}
		f.top.annotations = append(f.top.annotations, p.annotations...)
		annotations, ts = append(annotations, ts[:i]...), ts[end:]
	}
	f.code, f.top.Public = append(annotations, ts...), true
	f.members(&f.top, ts)
	return f
}

var (
	javaModifiers   = strings.Fields("public protected private static final abstract default synchronized native transient volatile strictfp sealed")
	kotlinModifiers = strings.Fields(`public protected private internal final open abstract sealed override lateinit const data enum annotation
		inner value inline noinline crossinline vararg suspend tailrec operator infix external expect actual companion`)
)

// prefix reads the modifiers and annotations at i, and returns where they end.
func (f *file) prefix(ts tokens, i int) (p prefix, end int) {
	for {
		switch t, next := ts.at(i), ts.at(i+1); {
		case t.text == "@" && next.text != "interface":
			start := i
			if i++; f.kotlin && ts.at(i+1).text == ":" { // @file:, @get:
				i += 2
			}
			_, i = ts.dotted(i)
			if i = ts.afterAngles(i); among(ts.at(i).text, "(", "[") && (!f.kotlin || ts[i].Start == ts[i-1].End) {
				i++
			}
			p.annotations = append(p.annotations, ts[start:i])
		case !f.kotlin && t.text == "non" && next.text == "-" && ts.at(i+2).text == "sealed":
			p.modifiers, i = append(p.modifiers, "non-sealed"), i+3
		case !f.kotlin && among(t.text, javaModifiers...),
			f.kotlin && (next.kind == word || next.text == "@") && (among(t.text, kotlinModifiers...) || t.text == "fun" && next.text == "interface"):
			p.modifiers, i = append(p.modifiers, t.text), i+1
		case f.kotlin && t.text == "context" && next.text == "(" && ts.at(i+2).kind == word:
			p.annotations, i = append(p.annotations, ts[i:i+2]), i+2
		default:
			return p, i
		}
	}
}

// members reads the inside of a type, or the top of the file.
func (f *file) members(owner *declaration, ts tokens) {
	const deepest = 32 // each level lengthens the names of all below it
	if owner.depth > deepest {
		owner.rest = append(owner.rest, ts)
		return
	}
	if owner.isEnum() {
		end := ts.index(0, ";")
		for _, entry := range ts[:end].split() {
			if p, i := f.prefix(entry, 0); entry.at(i).kind == word {
				d := &declaration{prefix: p, keyword: "entry", body: entry[i+1:], headEnd: entry[i].End}
				d.Span = entry.span()
				f.add(owner, d, lang.Field, &entry[i])
			}
		}
		ts = ts[end:]
	}
	for len(ts) > 0 {
		p, i := f.prefix(ts, 0)
		end, declare := f.javaEnd, f.javaMember
		if f.kotlin {
			end, declare = f.kotlinEnd, f.kotlinMember
		}
		n := max(end(ts, i), 1)
		d := &declaration{prefix: p}
		if d.Span = ts[:n].span(); ts[0].text != ";" && (i >= n || !declare(owner, d, ts[i:n])) {
			owner.rest = append(owner.rest, ts[:n])
		}
		ts = ts[n:]
	}
}

func (d *declaration) isEnum() bool { return d.keyword == "enum" || d.has("enum") }

func (d *declaration) isType() bool { return d.Kind == lang.Type || d.Kind == lang.Interface }

func (f *file) isPublic(owner, d *declaration) bool {
	return owner.Public && !d.has("private", "internal") &&
		(f.kotlin || d.has("public", "protected") || owner.Kind == lang.Interface || among(d.keyword, "entry", "component"))
}

// add names a declaration and gives it to its owner. A function or variable in a type is a method or field.
func (f *file) add(owner, d *declaration, kind lang.DeclKind, name *token) {
	switch {
	case owner == &f.top:
	case kind == lang.Variable, kind == lang.Function && owner.Kind == lang.Interface && len(d.body) == 0:
		kind = lang.Field
	case kind == lang.Function:
		kind = lang.Method
	}
	d.Name, d.NameSpan, d.Owner, d.Kind = name.text, name.Span, owner.Symbol(), kind
	d.Public, d.depth = f.isPublic(owner, d), owner.depth+1
	owner.members = append(owner.members, d)
}

// addType reads a type from its name on.
func (f *file) addType(owner, d *declaration, ts tokens) {
	kind := lang.Type
	if d.keyword == "interface" {
		kind = lang.Interface
	}
	f.add(owner, d, kind, &ts[0])
	var inside tokens
	if last := len(ts) - 1; ts[last].text == "{" {
		inside, ts = ts[last].inner, ts[:last]
	}
	i := ts.afterAngles(1)
	d.generics, d.headEnd = ts[1:i], ts.span().End
	p, j := f.prefix(ts, i)
	if ts.at(j).text == "constructor" {
		j++
	}
	if ts.at(j).text == "(" {
		d.params, i = ts[j], j+1
		f.addConstructor(d, &declaration{prefix: p, params: ts[j], keyword: "component"})
		for _, field := range f.parameters(ts[j]) {
			if !f.kotlin {
				field.keyword = "component"
			}
			if field.body = nil; field.keyword != "" && field.Name != "" {
				f.add(d, field, lang.Field, &token{text: field.Name, Span: field.NameSpan})
			}
		}
	}
	d.clauses = ts[i:]
	d.Inherits = d.isEnum() || d.clauses.index(0, ":", "=", "extends", "implements") < len(d.clauses)
	f.members(d, inside)
}

// addConstructor makes no symbol: one of the type's own name would make that name ambiguous.
func (f *file) addConstructor(owner, d *declaration) {
	d.Public = f.isPublic(owner, d)
	owner.constructors = append(owner.constructors, d)
}

// parameters reads each parameter as a variable, whose body is its default.
func (f *file) parameters(list token) []*declaration {
	var found []*declaration
	for _, ts := range list.inner.split() {
		p, i := f.prefix(ts, 0)
		d, name := &declaration{prefix: p}, &noToken
		if f.kotlin {
			if among(ts.at(i).text, "val", "var") {
				d.keyword, i = ts[i].text, i+1
			}
			end := ts.index(i, "=")
			if name, d.body = ts.at(i), ts[end:]; ts.at(i+1).text == ":" {
				d.result = ts[min(i+2, end):end]
			}
		} else if end := f.afterType(ts, i); ts.at(end).kind == word {
			name, d.result = &ts[end], slices.Concat(ts[i:end], ts[end+1:])
		} else {
			d.result = ts[i:]
		}
		d.Name, d.NameSpan, d.Span = name.text, name.Span, ts.span()
		found = append(found, d)
	}
	return found
}

// afterType skips the type that starts at i, if one does.
func (f *file) afterType(ts tokens, i int) int {
	for {
		_, i = f.prefix(ts, i)
		if f.kotlin && ts.at(i).text == "suspend" {
			i++
		}
		if ts.at(i).kind != word && (!f.kotlin || ts.at(i).text != "(") {
			return i
		}
		i = ts.afterAngles(i + 1)
		for {
			next := i
			if !f.kotlin && ts.at(i).text == "@" {
				_, next = f.prefix(ts, i)
			}
			if t := ts.at(next); !among(t.text, "?", "...", "[") || len(t.inner) > 0 {
				break
			}
			i = next + 1
		}
		if t := ts.at(i).text; t != "." && (!f.kotlin || !among(t, "?.", "->", "&")) {
			return i
		}
		i++
	}
}

// walk visits the declarations below d, in the order written.
func (d *declaration) walk(visit func(*declaration)) {
	for _, member := range d.members {
		visit(member)
		member.walk(visit)
	}
}

func (d *declaration) head() text.Span { return text.Span{Start: d.Span.Start, End: d.headEnd} }
