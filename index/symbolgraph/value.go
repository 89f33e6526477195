package symbolgraph

import (
	"slices"

	"github.com/archls/archls/index/lang/xref"
)

// value is what is known of a value or a type. It is never changed once made. The zero value is unknown.
//
// A term has one value wherever it is used from, so a generic declaration's terms give values with type
// variables in them. Whoever knows the type arguments substitutes those afterwards.
type value struct {
	kind valueKind
	// static is set for the type itself, rather than a value of it.
	static bool
	// guessed is set if a guess led to the value.
	guessed bool
	// decl is the type, the type parameter or the module's top. For the receiver of a type's methods, which is
	// a type variable too, it is that type. For a foreign value it is the library module that it came from.
	decl *declaration
	// parts holds the type arguments of an instance, the items of a tuple, the alternatives of a union,
	// the result and then the parameters of a lambda, or what a foreign value may hand back.
	parts []value
	// name is that of a foreign type, or the package of a module.
	name string
	// omitted lists the members that it lacks though its type has them, each between spaces.
	omitted string
	// overloads are the declarations of a function.
	overloads []overload
}

type valueKind uint8

const (
	unknown valueKind = iota
	nothing
	foreign // of a type that is not declared in the workspace, nor in the library
	module
	instance
	inherited // an instance, seen without what its own type declares
	variable
	function
	lambda
	tuple
	union
)

// overload is a declared function, with the type arguments of its receiver.
type overload struct {
	decl     *declaration
	bindings bindings
}

// meaning is what a term stands for.
type meaning struct {
	value
	// named lists the declarations that the term's last name means.
	named []*declaration
	// found is set if the name is bound at all. open is set if it is a member of a receiver of unknown type.
	found, open bool
	// doubtful is set if named is a guess.
	doubtful bool
	// through is the class of a member's receiver. fixed is set if no override can stand in for the member, as after `super`.
	through *declaration
	fixed   bool
}

// Limits that keep recursive and generated types from growing without end. What is past them is unknown.
const (
	maxAlternatives = 200
	maxNesting      = 8
	maxHeld         = 6
)

func (v value) isKnown() bool { return v.kind != unknown && v.kind != foreign }

// alternatives lists what a value may be.
func (v value) alternatives() []value {
	if v.kind == union {
		return v.parts
	}
	return []value{v}
}

func (v value) asGuess(guessed bool) value {
	v.guessed = v.guessed || guessed
	return v
}

// withStatic turns a type into a value of it, or back.
func (v value) withStatic(static bool) value {
	switch v.kind {
	case instance, variable, foreign:
		v.static = static
	case union:
		parts := make([]value, len(v.parts))
		for i, part := range v.parts {
			parts[i] = part.withStatic(static)
		}
		v.parts = parts
	}
	return v
}

func same(a, b value) bool {
	return a.kind == b.kind && a.decl == b.decl && a.name == b.name && a.static == b.static && slices.EqualFunc(a.parts, b.parts, same) &&
		slices.EqualFunc(a.overloads, b.overloads, func(a, b overload) bool { return a.decl == b.decl })
}

func unionOf(values ...value) value {
	var parts []value
	for _, v := range values {
		for _, part := range v.alternatives() {
			if part.kind != nothing && !slices.ContainsFunc(parts, func(known value) bool { return same(known, part) }) {
				parts = append(parts, part.asGuess(v.guessed))
			}
		}
		if len(parts) > maxAlternatives {
			return value{}
		}
	}
	switch len(parts) {
	case 0:
		return value{kind: nothing}
	case 1:
		return parts[0]
	}
	return value{kind: union, parts: parts}
}

// each applies an operation to the alternatives of a value.
func (v value) each(operation func(value) value) value {
	if v.kind != union {
		return operation(v).asGuess(v.guessed)
	}
	results := make([]value, len(v.parts))
	for i, part := range v.parts {
		results[i] = operation(part).asGuess(part.guessed)
	}
	return unionOf(results...).asGuess(v.guessed)
}

// holding is a foreign value that was made from some others, and may hand back the workspace's types in them.
func holding(values ...value) value {
	result := value{kind: foreign}
	var add func(v value, depth int)
	add = func(v value, depth int) {
		switch {
		case depth > maxNesting || len(result.parts) == maxHeld:
		case v.kind == variable || (v.kind == instance && !v.decl.unit.isLibrary()):
			v = v.withStatic(false)
			if !slices.ContainsFunc(result.parts, func(held value) bool { return held.decl == v.decl }) {
				result.parts = append(result.parts, v)
			}
		case v.kind == lambda:
			add(v.parts[0], depth+1)
		default:
			for _, part := range v.parts {
				add(part, depth+1)
			}
		}
	}
	for _, v := range values {
		add(v, 0)
	}
	return result
}

// bindings gives type variables their values. The first binding of a variable counts.
type bindings []binding

type binding struct {
	variable *declaration
	value    value
}

func (b bindings) find(variable *declaration) (value, bool) {
	for i := range b {
		if b[i].variable == variable {
			return b[i].value, true
		}
	}
	return value{}, false
}

// with returns the bindings and one more. It leaves b as it is.
func (b bindings) with(variable *declaration, v value) bindings {
	return append(slices.Clip(b), binding{variable, v})
}

// substitute replaces the type variables in a value.
func (b bindings) substitute(v value) value {
	if len(b) == 0 {
		return v
	}
	return b.substituteAt(v, 0)
}

func (b bindings) substituteAt(v value, depth int) value {
	switch {
	case depth > maxNesting:
		return value{}
	case v.kind == variable:
		bound, found := b.find(v.decl)
		if !found {
			return v
		}
		if v.static {
			bound = bound.withStatic(true)
		}
		return bound.asGuess(v.guessed)
	case v.kind == function:
		v.overloads = slices.Clone(v.overloads)
		for i, o := range v.overloads {
			inner := make(bindings, len(o.bindings), len(o.bindings)+len(b))
			for j, known := range o.bindings {
				inner[j] = binding{known.variable, b.substituteAt(known.value, depth+1)}
			}
			v.overloads[i].bindings = append(inner, b...)
		}
		return v
	case len(v.parts) == 0:
		return v
	}
	parts := make([]value, len(v.parts))
	for i, part := range v.parts {
		parts[i] = b.substituteAt(part, depth+1)
	}
	if v.kind == union {
		return unionOf(parts...).asGuess(v.guessed)
	}
	v.parts = parts
	return v
}

// differ reports whether two values are surely of different types. Pointers and references do not count.
func differ(a, b value) bool {
	isVague := func(v value) bool {
		return v.kind == unknown || v.kind == variable || v.kind == union || (v.kind == foreign && v.name == "")
	}
	switch {
	case isVague(a) || isVague(b):
		return false
	case a.kind != b.kind:
		return true
	case a.kind == foreign:
		return a.name != b.name
	case a.decl != b.decl:
		return !isAnonymous(a) || !isAnonymous(b)
	case len(a.parts) != len(b.parts):
		return a.kind != instance // type arguments may be left out
	}
	for i := range a.parts {
		if differ(a.parts[i], b.parts[i]) {
			return true
		}
	}
	return false
}

func isAnonymous(v value) bool { return v.kind == instance && v.decl.Name == "" }

// merge joins the meanings that a name has in the alternatives of a receiver.
func merge(meanings []meaning) meaning {
	var merged meaning
	var values []value
	for _, m := range meanings {
		merged.open = merged.open || m.open
		if m.found {
			merged.found, merged.doubtful = true, merged.doubtful || m.doubtful
			values = append(values, m.value)
			merged.named = appendNew(merged.named, m.named...)
		}
	}
	if merged.found {
		merged.open = false
	} else {
		for _, m := range meanings {
			values = append(values, m.value)
		}
	}
	merged.value = unionOf(values...)
	return merged
}

func appendNew(list []*declaration, more ...*declaration) []*declaration {
	for _, d := range more {
		if !slices.Contains(list, d) {
			list = append(list, d)
		}
	}
	return list
}

func inSpace(decls []*declaration, space xref.Space) []*declaration {
	return slices.DeleteFunc(slices.Clone(decls), func(d *declaration) bool { return !space.Holds(d.Kind) })
}
