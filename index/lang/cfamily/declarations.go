package cfamily

import (
	"cmp"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/text"
)

// declaration is a Decl with the tokens that it was read from.
type declaration struct {
	lang.Decl
	// head is all but a body or a value. For a variable, typ is that without its name.
	head, typ, body tokens
	function        *signature
	// prototype is the declaration, in the same file, that a function's definition fulfils.
	prototype *declaration
	fields    []*declaration
	// hidden is set on a private member.
	hidden, macro, defined bool
}

// constructor is the name of every constructor, so that the name of a class means the class alone.
const constructor = "constructor"

// scope is where a statement stands.
type scope struct {
	owner string
	// class is the type whose body this is.
	class *declaration
	// internal is set in an unnamed namespace and in a private type; hidden after `private:`.
	internal, hidden bool
}

type reader struct {
	unit         bool
	declarations []*declaration
	// rest holds the statements that declare nothing.
	rest []tokens
}

func read(file *scanned, unit bool) *reader {
	r := &reader{unit: unit}
	r.block(file.code, scope{})
	for _, line := range file.macros {
		r.define(line)
	}
	r.dropPrototypes()
	slices.SortStableFunc(r.declarations, func(a, b *declaration) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return r
}

func (r *reader) add(name token, kind lang.DeclKind, span text.Span, in scope) *declaration {
	d := &declaration{hidden: in.hidden, Decl: lang.Decl{Name: strings.Clone(name.text), Owner: in.owner, Kind: kind,
		Public: !in.internal && !in.hidden, Span: span, NameSpan: name.Span}}
	if r.declarations = append(r.declarations, d); kind == lang.Field && in.class != nil {
		in.class.fields = append(in.class.fields, d)
	}
	return d
}

func (s scope) within(names ...string) scope {
	for _, name := range names {
		s.owner = strings.Clone(strings.TrimPrefix(s.owner+"."+name, "."))
	}
	return s
}

func (s scope) className() string {
	if s.class == nil {
		return ""
	}
	return s.class.Name
}

func (r *reader) define(line tokens) {
	d := r.add(line[2], lang.Constant, line.span(), scope{internal: r.unit})
	d.macro, d.head, d.body = true, line[:3], line[3:]
	if end := line.index(")"); line.at(3).text == "(" && line[3].Start == line[2].End && end < len(line) {
		list := enclose(slices.Clone(line[3:end]), 0, line[end].End)[0]
		d.Kind, d.head, d.body, d.function = lang.Function, append(line[:3:3], list), line[end+1:], &signature{parameters: list}
	}
}

var (
	accessLabels = set("public private protected signals Q_SIGNALS")
	openers      = set("namespace template typedef using class struct extern static public private protected")
)

func (r *reader) block(ts tokens, in scope) {
	for len(ts) > 0 {
		first, second, n := ts[0], ts.at(1), 1
		switch third := ts.at(2); {
		case first.text == ";" || first.text == "...":
		case first.text == "@": // Objective-C
			if n = ts.index("end", ";"); second.text == "interface" || second.text == "implementation" {
				n = ts.index("end")
			}
			n = min(n+1, len(ts))
			r.rest = append(r.rest, ts[:n])
		case in.class != nil && accessLabels[first.text] && (second.text == ":" || second.class == word && third.text == ":"):
			in.hidden, n = first.text == "private", ts.index(":")+1
		case isMacro(first) && second.class == word && (second.breaks > 1 || second.breaks > 0 && openers[second.text] && second.text != "struct" && second.text != "static"):
			r.rest = append(r.rest, ts[:1]) // as BEGIN_NAMESPACE
		case isName(first) && first.text != in.className() && first.text != "operator" && second.text == "(" && third.class == word && third.breaks > 0 &&
			!trailers[third.text] && (ts.at(3).text != "(" || isMacro(third) || third.breaks > 1):
			r.rest, n = append(r.rest, ts[:2]), 2 // a macro that needs no semicolon
		case first.text == "static" && isMacro(second) && third.text == "(" && ts.at(3).breaks > 0 && ts.at(3).class == word && (ts.at(4).text != "(" || isMacro(ts[3])):
			r.rest, n = append(r.rest, ts[:3]), 3
		default:
			before := len(r.declarations)
			if n = r.statement(ts, in); len(r.declarations) == before && ts[n-1].text != "{" {
				r.idle(ts[:n])
			}
		}
		ts = ts[n:]
	}
}

// idle notes a statement that declares nothing. What only brings a name into scope is like an import.
func (r *reader) idle(ts tokens) {
	if ts[0].text != "using" && (!tags[ts[0].text] || len(ts) != 3) {
		r.rest = append(r.rest, ts)
	}
}

// statement reads what ts starts with, and returns its length.
func (r *reader) statement(ts tokens, in scope) int {
	stop := ts.index(";", "{")
	braced, n := ts.at(stop).text == "{", min(stop+1, len(ts))
	head := ts[:stop].folded()
	template, bare := cutTemplate(plain(head))
	if space := head.index("namespace"); braced && space < len(head) && !head.has("=", "*") && !head[:space].has("(", "struct") {
		names := slices.DeleteFunc(plain(head[space+1:]), func(t token) bool { return t.Start > head.at(space+1).Start && isMacro(t) })
		if in.internal = in.internal || len(names) == 0; head.at(space-1).text != "inline" {
			in = in.within(words(names)...)
		}
		r.block(ts[stop].inner, in)
		return n
	} else if braced && head.last().class == quoted && head.has("extern") {
		r.block(ts[stop].inner, in)
		return n
	}
	s, isFunction := asFunction(bare, in.className())
	tag := tagOf(bare)
	switch {
	case statements[bare.at(0).text] || bare.at(0).text == "friend" && !braced:
	case braced && tag >= 0 && (!isFunction || isMacro(s.name) && s.name.Start == bare.at(tag+1).Start):
		if next := ts.at(stop + 1); next.class == word && ts.at(stop+2).text == "(" && ts.at(stop+3).text == "{" { // it is a function's result
			return r.function(ts, stop+3, &signature{name: next, result: bare, parameters: ts[stop+2]}, in)
		}
		n = min(stop+ts[stop:].index(";")+1, len(ts))
		r.compound(ts[:n], stop, in)
		return n
	case isFunction && !head.has("typedef", "using"):
		s.template = template
		return r.function(ts, stop, &s, in)
	case !braced || bare.has("=") || ts.at(n).text == ";" || ts.at(n).text == ",":
		n = min(stop+ts[stop:].index(";")+1, len(ts))
		r.values(ts[:n], in)
		return n
	}
	if braced { // as TEST(a, b) { ... }
		r.rest = append(r.rest, ts[:n])
	}
	return n
}

func cutTemplate(ts tokens) (template, rest tokens) {
	n := 0
	for i := 0; i+1 < len(ts); i++ {
		if ts[i].text == "template" && ts[i+1].text == "<" && ts.at(i-1).text != "::" {
			n = i + 2
		}
	}
	return ts[:n], ts[n:]
}

// tagOf finds the keyword of a head that opens the body of a type, or returns -1.
func tagOf(head tokens) int {
	tag := head.index("struct", "union", "enum", "class")
	if tag == len(head) || head.has("=") || head[tag:].has("*") {
		return -1
	}
	return tag
}

func (r *reader) function(ts tokens, stop int, s *signature, in scope) int {
	after := slices.IndexFunc(ts, func(t token) bool { return t.End >= s.parameters.End }) + 1
	headEnd := after + ts[after:max(stop, after)].index(":")
	if ts.at(headEnd).text == ":" { // braces may initialize members
		for ts.at(stop).text == "{" && (ts[stop-1].class == word || ts[stop-1].text == ">") {
			stop += 1 + ts[stop+1:].index(";", "{")
		}
	} else if body := oldStyleBody(ts, stop, s); body > 0 {
		stop, headEnd, s.trailing = body, after, nil
	}
	n := min(stop+1, len(ts))
	for ts.at(n).text == "catch" && ts.at(n+2).text == "{" {
		n += 3
	}
	kind, head := lang.Function, ts[:headEnd]
	if s.result.has("friend") && in.class != nil {
		in.owner, in.class, in.hidden = in.class.Owner, nil, false
	}
	if in.class != nil || len(s.scope) > 1 {
		kind = lang.Method
	}
	d := r.add(s.name, kind, ts[:n].span(), in.within(words(s.scope)...))
	if strings.HasSuffix("."+d.Owner, "."+d.Name) && kind == lang.Method {
		d.Name = constructor
	}
	s.trailing = s.trailing[:s.trailing.index(":")]
	if d.function, d.head, d.defined = s, head, ts.at(stop).text == "{"; d.defined {
		d.body = ts[headEnd:n]
	}
	// Whether a member is public is for its class to say.
	d.Public = d.Public && len(s.scope) < 2 && (in.class != nil || !head.has("static") || !r.unit && d.defined)
	return n
}

// oldStyleBody finds the body in `f(a, b) int a; char *b; {`, or returns 0.
func oldStyleBody(ts tokens, stop int, s *signature) int {
	names := s.parameters.inner.split()
	if len(s.trailing) < 2 || slices.ContainsFunc(names, func(name tokens) bool { return len(name) > 1 }) {
		return 0
	}
	for range names {
		if ts.at(stop).text != ";" {
			break
		} else if ts.at(stop+1).text == "{" {
			return stop + 1
		}
		stop += 1 + ts[stop+1:].index(";", "{")
	}
	return 0
}

// compound reads a struct, union, class or enum whose body is at an index, and what is declared with it.
func (r *reader) compound(ts tokens, body int, in scope) {
	head := ts[:body].folded()
	_, bare := cutTemplate(plain(head))
	bare = bare[tagOf(bare):]
	colon, at := bare.index(":"), 0
	for i, t := range bare[:colon] {
		if isName(t) && !tags[t.text] && t.text != "final" && bare.at(i+1).text != "(" && (at == 0 || !isMacro(t) || isMacro(bare[at])) {
			at = i
		}
	}
	after := ts[body+1:]
	after = after[:after.index(";")]
	var names tokens
	if at > 0 {
		names = append(names, bare[at])
	}
	if head.has("typedef") {
		for _, piece := range plain(after).split() {
			if name, _ := declarator(piece, true); name.text != "" && !names.has(name.text) {
				names = append(names, name)
			}
		}
	} else if len(after) > 0 && (len(after) > 1 || !isMacro(after[0])) {
		r.values(slices.Concat(ts[:body], tokens{{text: "{", class: group, Span: ts[body].Span}}, ts[body+1:]), in)
	}
	inside := in // the members of a type with no name belong to what is around it
	for i, name := range names {
		d := r.add(name, lang.Type, ts.span(), in.within(words(bare[qualified(bare, at):at])...))
		d.head, d.Inherits, d.Public, d.defined = head, colon < len(bare) && bare[0].text != "enum", d.Public && !r.unit, true
		if i > 0 {
			d.Inherits, d.prototype = true, inside.class
			continue
		}
		inside = scope{owner: d.Symbol(), class: d, internal: !d.Public, hidden: bare[0].text == "class"}
	}
	if bare[0].text != "enum" {
		if inside.class == nil {
			r.rest = append(r.rest, ts[body:body+1])
		} else {
			r.block(ts[body].inner, inside)
		}
		return
	}
	var previous *declaration
	for _, piece := range ts[body].inner.split() {
		if piece[0].class == word && piece.at(1).text != "(" {
			d := r.add(piece[0], lang.Field, piece.span(), inside)
			if d.head, d.typ = piece, piece[piece.index("="):]; len(names) == 0 {
				d.Kind, d.Public, d.prototype, previous = lang.Constant, d.Public && !r.unit, previous, d
			}
		} else if piece[0].text != "..." {
			r.rest = append(r.rest, piece)
		}
	}
}

// values reads variables, fields, typedefs and aliases.
func (r *reader) values(statement tokens, in scope) {
	all := statement[:statement.index(";")].folded()
	template, ts := cutTemplate(plain(all))
	if first := ts.at(0).text; first == "using" || first == "concept" || first == "namespace" || first == "template" {
		if ts.at(2).text == "=" && first != "namespace" {
			d := r.add(ts[1], lang.Type, statement.span(), in)
			d.head, d.typ, d.Inherits, d.Public = all, slices.Concat(template, ts[3:]), true, d.Public && !r.unit
		}
		return
	}
	if tags[ts.at(0).text] && len(ts) == 3 && isMacro(ts[1]) && !all.has("typedef") { // `class EXPORT Name;`
		return
	}
	alias, constant, static, extern := all.has("typedef"), all.has("constexpr"), all.has("static"), all.has("extern")
	var base tokens
	for i, piece := range ts.split() {
		name, typ := declarator(piece, i > 0)
		if name.text == "" || typ.has(".", "->", "<<") {
			return
		}
		at := slices.IndexFunc(typ, func(t token) bool { return t.Covers(name.Span) })
		owners := words(typ[qualified(typ, at):at])
		value := piece[piece.index("="):]
		if last := typ.last(); !alias && at == len(typ)-2 && typ[at].class == word && (last.text == "{" || last.text == "(") {
			typ, value = typ[:at+1], typ[at+1:]
		}
		kind := lang.Variable
		switch {
		case alias:
			kind = lang.Type
		case in.class != nil:
			kind = lang.Field
		case constant || len(value) > 0 && typ.has("const") && !typ.has("*", "["):
			kind = lang.Constant
		}
		d := r.add(name, kind, statement.span(), in.within(owners...))
		forward := alias && len(typ) == 3 && typ[1].text == name.text // `typedef struct a a;`
		d.head, d.body, d.Inherits, d.defined = slices.Concat(base, typ), value, alias, !extern && !forward
		if d.typ = without(d.head, name.Span); i == 0 {
			base = typ[:min(at, typ.index("*", "&"), maxDepth)]
		}
		if local := alias || static || kind == lang.Constant && !extern; len(owners) > 0 || in.class == nil && local && r.unit {
			d.Public = false
		}
	}
}

// dropPrototypes leaves one declaration of what a file both announces and defines: the definition.
func (r *reader) dropPrototypes() {
	key := func(d *declaration) string {
		switch {
		case d.macro || d.Kind == lang.Field || d.Kind == lang.Constant:
			return ""
		case d.function != nil:
			return d.Symbol() + "(" + parameterTypes(d.function.parameters)
		}
		return d.Symbol()
	}
	announced := map[string]*declaration{}
	names := map[string]bool{}
	for _, d := range r.declarations {
		names[d.Name] = names[d.Name] || d.defined
	}
	for _, d := range r.declarations {
		if !d.defined && names[d.Name] {
			announced[key(d)] = d
		}
	}
	delete(announced, "")
	if len(announced) == 0 {
		return
	}
	fulfilled := map[*declaration]bool{}
	for _, d := range r.declarations {
		if p := announced[key(d)]; d.defined && p != nil {
			if fulfilled[p] = true; d.function != nil {
				d.prototype, d.Public = p, p.Public || d.Public && d.head.has("static")
			}
		}
	}
	r.declarations = slices.DeleteFunc(r.declarations, func(d *declaration) bool { return fulfilled[d] })
}
