package jvm

import "github.com/archls/archls/index/lang"

// kotlinEnd finds the end of the member whose prefix ends at i: where the next one starts.
func (f *file) kotlinEnd(ts tokens, i int) int {
	// A primary constructor may stand on a line of its own.
	constructorDue := ts.at(i).text == "class"
	for i++; i < len(ts); i++ {
		before := ts[i-1]
		constructorDue = constructorDue && before.text != "(" && before.text != "{"
		if before.text == ";" && !f.isAccessor(ts, i) {
			return i
		}
		if !ts[i].first && before.text != "{" {
			continue
		}
		p, j := f.prefix(ts, i)
		switch next := ts.at(j + 1); ts.at(j).text {
		case "class", "interface", "typealias", "val", "var":
			return i
		case "fun":
			if before.text != "=" {
				return i
			}
		case "object":
			if next.kind == word || p.has("companion") {
				return i
			}
		case "init":
			if next.text == "{" && before.text != "=" && before.text != "." {
				return i
			}
		case "constructor":
			if next.text == "(" && !constructorDue {
				return i
			}
		}
		i = max(i, j)
	}
	return len(ts)
}

func (f *file) isAccessor(ts tokens, i int) bool {
	_, i = f.prefix(ts, i)
	return among(ts.at(i).text, "get", "set")
}

func (f *file) kotlinMember(owner, d *declaration, ts tokens) bool {
	if len(ts) > 1 && ts[len(ts)-1].text == ";" {
		ts = ts[:len(ts)-1]
	}
	switch d.keyword = ts[0].text; {
	case d.keyword == "object" && d.has("companion"):
		// Callers write its members as the class's own.
		body := ts.index(0, "{")
		companion := declaration{Decl: owner.Decl, depth: owner.depth + 1}
		companion.Kind, companion.Public = lang.Type, f.isPublic(owner, d)
		f.members(&companion, ts.at(body).inner)
		for _, member := range companion.members {
			member.modifiers = append(member.modifiers, "static")
		}
		owner.members, owner.rest = append(owner.members, companion.members...), append(append(owner.rest, ts[:body]), companion.rest...)
	case among(d.keyword, "class", "interface", "object", "typealias") && ts.at(1).kind == word:
		f.addType(owner, d, ts[1:])
	case d.keyword == "constructor" && ts.at(1).text == "(":
		d.params, d.body = ts[1], ts[2:]
		f.addConstructor(owner, d)
	case among(d.keyword, "fun", "val", "var"):
		return f.kotlinCallable(owner, d, ts)
	default:
		return false
	}
	return true
}

// kotlinCallable reads a function or a property.
func (f *file) kotlinCallable(owner, d *declaration, ts tokens) bool {
	start := ts.afterAngles(1)
	i := f.afterType(ts, start) // a receiver and a name read as one dotted type
	name := ts.at(i - 1)
	if i == start || name.kind != word || d.keyword == "fun" && ts.at(i).text != "(" {
		return false
	}
	d.generics, d.receiver = ts[1:start], ts[start:i-1]
	kind := lang.Variable
	if d.keyword == "fun" {
		kind, d.params, i = lang.Function, ts[i], i+1
	} else if d.has("const") {
		kind = lang.Constant
	}
	if ts.at(i).text == ":" {
		end := f.afterType(ts, i+1)
		d.result, i = ts[i+1:end], end
	}
	if ts.at(i).text == "where" {
		end := ts.index(i, "{", "=")
		d.clauses, i = ts[i:end], end
	}
	d.body, d.headEnd = ts[i:], ts[i-1].End
	f.add(owner, d, kind, name)
	return true
}

// extended names the type that an extension extends: anyType for a type parameter, and "" if d is no extension.
func (d *declaration) extended() string {
	name := ""
	for _, t := range d.receiver[:d.receiver.index(0, "<")] {
		if t.kind == word {
			name = t.text
		}
	}
	for i, t := range d.generics {
		if t.text == name && among(d.generics.at(i-1).text, "<", ",", "reified") {
			return anyType
		}
	}
	if name == "" && len(d.receiver) > 0 {
		return anyType
	}
	return name
}

const anyType = "Any"
