package symbolgraph

// This file finds a member of a value: in its type, in that type's extensions, in its ancestors, and
// last in what the type passes unknown members on to.

import (
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/xref"
)

// maxForwards bounds a chain of bounds, underlying types and dereferences.
const maxForwards = 6

func (g *Graph) member(d *dialect, receiver value, name string, space xref.Space) meaning {
	return g.memberOf(memberQuery{d, name, space, receiver, 0}, receiver)
}

type memberQuery struct {
	dialect *dialect
	name    string
	space   xref.Space
	// receiver is what the member's own "self" stands for.
	receiver value
	forwards int
}

func (g *Graph) memberOf(q memberQuery, of value) meaning {
	q.forwards++
	if q.forwards > maxForwards || (of.omitted != "" && strings.Contains(of.omitted, " "+q.name+" ")) {
		return meaning{}
	}
	var m meaning
	switch of.kind {
	case unknown, nothing:
		m.open = true
	case module:
		m = g.moduleMember(q.dialect, of, q.name, q.space)
	case foreign:
		m = g.foreignMember(q, of)
	case instance, inherited:
		m = g.typeMember(q, of)
		m.fixed = of.kind == inherited
		if m.through == nil && of.decl.Kind == xref.Class {
			m.through = of.decl
		}
	case variable:
		m = g.memberOf(q, g.bound(of))
		m.open = m.open && q.dialect.Dynamic
	case union:
		meanings := make([]meaning, len(of.parts))
		for i, part := range of.parts {
			if q.receiver.kind != variable {
				q.receiver = part
			}
			meanings[i] = g.memberOf(q, part)
		}
		m = merge(meanings)
	case tuple:
		m = g.memberOf(q, g.asSequence(q.dialect, of))
	default:
		m.value = holding(of)
	}
	m.value, m.doubtful = m.asGuess(of.guessed), m.doubtful || of.guessed
	return m
}

// asSequence is a tuple as a collection of any of its items.
func (g *Graph) asSequence(d *dialect, items value) value {
	for _, sequence := range g.library(d, xref.Builtins).top().named(d.Sequence) {
		return value{kind: instance, decl: sequence, parts: []value{unionOf(items.parts...)}}
	}
	return holding(items)
}

// foreignMember is a member of something that archls cannot read. If one of the workspace's types went into
// that, and has a member of the name, it has probably come out again.
func (g *Graph) foreignMember(q memberQuery, of value) meaning {
	if of.decl != nil {
		if m := g.declaredIn(lookup{of.decl, q.name, q.space, xref.Inside}); m.found {
			return m
		}
	}
	if added := g.addedToForeign(q, of); len(added) > 0 {
		m := g.extensionMeaning(q, added, of)
		m.doubtful = len(g.overridden(added[0])) == 0 // a trait from outside has other impls there
		return m
	}
	if !isImplied(q.name) && !g.isLibraryMember(q.dialect, q.name) {
		for _, held := range of.parts {
			q.receiver = held
			if m := g.memberOf(q, held); len(m.named) > 0 {
				m.value, m.doubtful = m.asGuess(true), true
				return m
			}
		}
	}
	return meaning{value: value{kind: foreign, name: q.name, decl: of.decl, parts: of.parts}}
}

func (g *Graph) typeMember(q memberQuery, of value) meaning {
	line := g.lineageOf(of.decl)
	own := g.bindArguments(of.decl, of.parts)
	var m meaning
	for i, ancestor := range line.types {
		if i == 0 && of.kind == inherited {
			continue
		}
		decls, added := g.ownMembers(ancestor.decl, q.name, q.space)
		if len(decls)+len(added) == 0 {
			continue
		}
		ancestor = own.substitute(ancestor)
		var here meaning
		if len(decls) > 0 {
			here = g.meaningOfDecls(decls, g.bindReceiver(q, ancestor))
		} else {
			here = g.extensionMeaning(q, added, ancestor)
		}
		if !q.dialect.Overloads || (here.kind != function && !m.found) {
			return here
		}
		m.kind, m.found = function, true
		m.overloads, m.named = slices.Concat(m.overloads, here.overloads), slices.Concat(m.named, here.named)
	}
	if m.found {
		return m
	}
	return g.missingMember(q, of, own)
}

func (g *Graph) bindReceiver(q memberQuery, ancestor value) bindings {
	known := g.bindArguments(ancestor.decl, ancestor.parts)
	if q.receiver.kind == inherited {
		return known
	}
	return known.with(ancestor.decl, q.receiver.withStatic(false))
}

// ownMembers lists the members of a name that a type declares, or else those that its extensions add.
func (g *Graph) ownMembers(t *declaration, name string, space xref.Space) (decls, added []*declaration) {
	decls = slices.DeleteFunc(inSpace(t.named(name), space), func(d *declaration) bool { return d.Kind == xref.TypeParameter })
	if len(decls) > 0 || !t.unit.dialect.Extensions {
		return decls, nil
	}
	return nil, inSpace(g.addedTo(t, name), space)
}

// missingMember looks for a member that neither a type nor its ancestors declare.
func (g *Graph) missingMember(q memberQuery, of value, own bindings) meaning {
	if m := g.providedMember(q, of); m.found {
		return m
	}
	line := g.lineageOf(of.decl)
	for _, ancestor := range line.types {
		if ancestor.decl.Type != xref.Unknown {
			ancestor = own.substitute(ancestor)
			underlying := g.bindArguments(ancestor.decl, ancestor.parts).substitute(g.typeOf(ancestor.decl))
			if m := g.memberOf(q, underlying); m.found || len(line.types) == 1 {
				return m
			}
		}
	}
	if deref := q.dialect.Deref; deref != "" && q.name != deref && !of.static {
		if method := g.member(q.dialect, of, deref, xref.Functions); method.found {
			q.receiver = g.call(q.dialect, method.value, nil)
			return g.memberOf(q, q.receiver)
		}
	}
	if of.decl.unit.isLibrary() {
		return meaning{value: holding(of)}
	}
	if len(line.outside) > 0 || !q.dialect.Dynamic {
		return meaning{value: own.substitute(holding(line.outside...)), open: line.incomplete}
	}
	return meaning{open: true}
}

// addedTo lists the members of a name in the extensions of a type.
func (g *Graph) addedTo(t *declaration, name string) []*declaration {
	if added, known := t.added[name]; known || t.Name == "" {
		return added
	}
	if t.added == nil {
		t.added = map[string][]*declaration{}
	}
	t.added[name] = nil // an extension's own type may ask for it
	added := g.extensionMembers(t.unit, t.Name, name, func(extended value) bool { return extended.kind == instance && extended.decl == t })
	t.added[name] = added
	return added
}

func (g *Graph) addedToForeign(q memberQuery, of value) []*declaration {
	if !q.dialect.Extensions || q.dialect.Structural || of.name == "" {
		return nil
	}
	builtins := g.library(q.dialect, xref.Builtins)
	return inSpace(g.extensionMembers(builtins, of.name, q.name, func(extended value) bool { return extended.kind == foreign && extended.name == of.name }), q.space)
}

// extensionMembers searches the extensions in a type's own file, and in those whose facts give the type such a member.
func (g *Graph) extensionMembers(home *unit, typeName, name string, extends func(value) bool) []*declaration {
	units := []*unit{home}
	for _, declared := range g.declarationsOf(home.dialect, name) {
		if declared.Owner[strings.LastIndexByte(declared.Owner, '.')+1:] != typeName {
			continue
		}
		if u := g.unit(declared.Path); u != nil && !slices.Contains(units, u) {
			units = append(units, u)
		}
	}
	var inherent, implementing []*declaration
	for _, u := range units {
		for _, extension := range u.extensions {
			members := extension.named(name)
			if len(members) == 0 || !slices.ContainsFunc(g.typeOf(extension).alternatives(), extends) {
				continue
			}
			if len(extension.Supers) == 0 {
				inherent = append(inherent, members...)
			} else {
				implementing = append(implementing, members...)
			}
		}
	}
	if len(inherent) > 0 {
		return inherent
	}
	return implementing
}

// extensionMeaning binds the type parameters of each member's extension. Extensions for other type arguments are left out.
func (g *Graph) extensionMeaning(q memberQuery, members []*declaration, of value) meaning {
	of = of.withStatic(false)
	fitting := slices.DeleteFunc(slices.Clone(members), func(d *declaration) bool { return differ(g.typeOf(d.parent()), of) })
	if len(fitting) == 0 {
		fitting = members
	}
	var known bindings
	for _, d := range fitting {
		known = g.unify(q.dialect, known, g.typeOf(d.parent()), of, 0)
	}
	return g.meaningOfDecls(fitting, known)
}

// providedMember finds a member that an interface provides, where an extension makes the type implement that.
func (g *Graph) providedMember(q memberQuery, of value) meaning {
	if !q.dialect.Extensions || q.dialect.Structural || q.space == xref.Variables || q.space == xref.Types {
		return meaning{}
	}
	for _, declared := range g.declarationsOf(q.dialect, q.name) {
		if !g.isOfInterface(declared) {
			continue
		}
		for _, provided := range g.declarations(Symbol{declared.Path, declared.Symbol()}) {
			if implemented, ok := g.asImplemented(q.dialect, of, provided.parent()); ok {
				return g.meaningOfDecls([]*declaration{provided}, g.bindReceiver(q, implemented))
			}
		}
	}
	return meaning{}
}

func (g *Graph) isOfInterface(member Declared) bool {
	return member.Owner != "" && slices.ContainsFunc(g.workspace.Facts(member.Path).Decls, func(d lang.Decl) bool {
		return d.Kind == lang.Interface && d.Symbol() == member.Owner
	})
}

// asImplemented returns a value as one of an interface, if an extension says that its type implements that.
func (g *Graph) asImplemented(d *dialect, of value, contract *declaration) (value, bool) {
	for _, extension := range g.directSubtypes(contract) {
		if extension.Kind != xref.Extension || g.isForwarding(extension, contract) {
			continue
		}
		if extended := g.typeOf(extension); extended.kind != variable && extended.decl != of.decl {
			continue
		}
		known := g.unify(d, nil, g.typeOf(extension), of.withStatic(false), 0)
		return known.substitute(g.evaluate(extension.unit, extension.Supers[0])), true
	}
	return value{}, false
}

// isForwarding reports whether an extension only passes an interface on from a type parameter that has it, as for a reference or a box.
func (g *Graph) isForwarding(extension, contract *declaration) bool {
	return slices.ContainsFunc(g.typeParams(extension), func(param *declaration) bool {
		return param != nil && slices.ContainsFunc(g.typeOf(param).alternatives(), func(bound value) bool { return bound.decl == contract })
	})
}
