package symbolgraph

// This file finds who implements a type or a member, and what a member itself implements.

import (
	"go/token"
	"path"
	"slices"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/xref"
)

// directSubtypes lists the types and extensions that name a type as their supertype.
func (g *Graph) directSubtypes(t *declaration) []*declaration {
	if t.subtypes != nil {
		return *t.subtypes
	}
	t.subtypes = new([]*declaration)
	var found []*declaration
	for _, u := range g.unitsNaming(t) {
		for i := range u.decls {
			if d := &u.decls[i]; len(d.Supers) > 0 && (g.extendsDirectly(d, t) || g.extendsByAlias(d, t)) {
				found = append(found, d)
			}
		}
	}
	*t.subtypes = found
	return found
}

// extendsByAlias reports whether a type names an alias as its supertype.
func (g *Graph) extendsByAlias(t, alias *declaration) bool {
	return alias.Kind == xref.Alias && slices.ContainsFunc(t.Supers, func(super xref.Term) bool {
		written := &t.unit.file.Terms[super]
		return written.Op == xref.OpInstance && slices.Contains(g.meaningOf(t.unit, written.Operands[0]).named, alias)
	})
}

// subtypes lists the types and extensions that inherit from a type, at any depth.
func (g *Graph) subtypes(t *declaration) []*declaration {
	found := []*declaration{t}
	for i := 0; i < len(found); i++ {
		if found[i].isType() || i == 0 {
			found = appendNew(found, g.directSubtypes(found[i])...)
		}
	}
	return found[1:]
}

// constructedBy lists the classes whose calls run a declaration: if it is a constructor, its own and those that inherit it.
func (g *Graph) constructedBy(d *declaration) []*declaration {
	if d.Kind != xref.Constructor {
		return nil
	}
	return slices.DeleteFunc(append(g.subtypes(d.parent()), d.parent()), func(class *declaration) bool {
		return !class.isType() || !slices.ContainsFunc(g.constructors(g.valueOf(class)), func(s signature) bool { return s.decl == d })
	})
}

// implementers lists the subtypes of a type, or the members that implement or override a member.
func (g *Graph) implementers(d *declaration) []*declaration {
	switch {
	case d.isType() && d.unit.dialect.Structural:
		return g.satisfiers(d)
	case d.isType(), d.Kind == xref.Alias && !d.isMember():
		return g.subtypes(d)
	case !d.isMember() || d.Kind == xref.Constructor || d.parent().Kind == xref.Extension:
		return nil
	}
	var found []*declaration
	for _, t := range g.implementers(d.parent()) {
		candidates := t.named(d.Name)
		if t.isType() && (d.unit.dialect.Structural || (len(candidates) == 0 && d.parent().Kind == xref.Interface)) {
			candidates = g.member(t.unit.dialect, g.ownInstance(t), d.Name, xref.AnySpace).named // it may inherit the method from elsewhere
			candidates = slices.DeleteFunc(slices.Clone(candidates), func(c *declaration) bool { return c.parent().Kind == xref.Interface })
		}
		for _, candidate := range candidates {
			if candidate != d && !candidate.unit.isLibrary() && g.overrides(candidate, d) {
				found = appendNew(found, candidate)
			}
		}
	}
	return found
}

// overrides reports whether a member stands in for its namesake in a supertype.
func (g *Graph) overrides(member, above *declaration) bool {
	if !member.unit.dialect.Overloads {
		return member.Kind != xref.TypeParameter && member.isType() == above.isType()
	}
	return member.Kind == xref.Function && above.Kind == xref.Function && g.sameParams(member, above)
}

func (g *Graph) sameParams(a, b *declaration) bool {
	return slices.EqualFunc(g.evaluateAll(a.unit, a.Params), g.evaluateAll(b.unit, b.Params), func(a, b value) bool { return !differ(a, b) })
}

// overridden lists the members of the workspace's interfaces and base classes that a member stands in for.
func (g *Graph) overridden(d *declaration) []*declaration {
	if !d.isMember() || d.Kind == xref.Constructor || d.isType() {
		return nil
	}
	if d.unit.dialect.Structural {
		return g.satisfied(d)
	}
	var found []*declaration
	for _, super := range g.supersOf(d.parent()) {
		if super.kind != instance {
			continue
		}
		for _, ancestor := range g.lineageOf(super.decl).types {
			for _, above := range ancestor.decl.named(d.Name) {
				if !above.unit.isLibrary() && g.overrides(d, above) {
					found = appendNew(found, above)
				}
			}
		}
	}
	return found
}

// mayDispatch reports whether a use of a member can reach an override of it. On one subclass, it cannot reach another's.
func (g *Graph) mayDispatch(use meaning, override *declaration) bool {
	owner := g.ownerOf(override)
	if use.fixed || use.through == nil || owner == nil || override.unit.dialect.Structural {
		return !use.fixed
	}
	_, inherits := g.asAncestor(g.ownInstance(owner), use.through)
	return inherits
}

// methodSet lists the methods that an interface asks for, with those of the interfaces that it embeds.
func (g *Graph) methodSet(contract *declaration) []*declaration {
	var methods []*declaration
	for _, ancestor := range g.lineageOf(contract).types {
		methods = append(methods, inSpace(ancestor.decl.children, xref.Functions)...)
	}
	return methods
}

// asksForUnknown reports whether an interface, or that of a method, embeds one whose methods are not known.
// A type that has all the others then only may implement it.
func (g *Graph) asksForUnknown(d *declaration) bool {
	if !d.unit.dialect.Structural {
		return false
	}
	if d.isMember() {
		d = d.parent()
	}
	line := g.lineageOf(d)
	return line.incomplete || slices.ContainsFunc(line.outside, func(v value) bool { return v.kind == foreign })
}

// satisfies reports whether a type has every method of a set.
func (g *Graph) satisfies(t *declaration, methods []*declaration) bool {
	return !slices.ContainsFunc(methods, func(wanted *declaration) bool {
		has := g.member(t.unit.dialect, g.ownInstance(t), wanted.Name, xref.Functions).named
		return !slices.ContainsFunc(has, func(method *declaration) bool { return g.sameMethod(method, wanted) })
	})
}

func (g *Graph) sameMethod(a, b *declaration) bool {
	isVisible := token.IsExported(a.Name) || path.Dir(a.unit.path) == path.Dir(b.unit.path)
	return isVisible && a.Variadic == b.Variadic && g.sameParams(a, b) && !differ(g.typeOf(a), g.typeOf(b))
}

// satisfiers lists the types that have all the methods of an interface. Each must declare
// the rarest of them, or embed a type that does.
func (g *Graph) satisfiers(contract *declaration) []*declaration {
	methods := g.methodSet(contract)
	if contract.Kind != xref.Interface || len(methods) == 0 {
		return nil
	}
	d := contract.unit.dialect
	rarest := slices.MinFunc(methods, func(a, b *declaration) int {
		return len(g.declarationsOf(d, a.Name)) - len(g.declarationsOf(d, b.Name))
	})
	var candidates []*declaration
	for _, declared := range g.declarationsOf(d, rarest.Name) {
		for _, method := range g.declarations(Symbol{declared.Path, declared.Symbol()}) {
			if owner := g.ownerOf(method); owner != nil && method.Kind == xref.Function && g.sameMethod(method, rarest) {
				candidates = appendNew(appendNew(candidates, owner), g.subtypes(owner)...)
			}
		}
	}
	return slices.DeleteFunc(candidates, func(t *declaration) bool { return t.Kind != xref.Class || t.Name == "" || !g.satisfies(t, methods) })
}

// satisfied lists the methods of interfaces that a method's type has by its method set.
func (g *Graph) satisfied(method *declaration) []*declaration {
	owner := g.ownerOf(method)
	if owner == nil || owner.Kind != xref.Class || method.Kind != xref.Function {
		return nil
	}
	var found []*declaration
	for _, declared := range g.declarationsOf(method.unit.dialect, method.Name) {
		if declared.Kind != lang.Field || !g.isOfInterface(declared) {
			continue
		}
		for _, wanted := range g.declarations(Symbol{declared.Path, declared.Symbol()}) {
			if g.sameMethod(method, wanted) && g.satisfies(owner, g.methodSet(wanted.parent())) {
				found = append(found, wanted)
			}
		}
	}
	return found
}

// ownerOf returns the type that a member belongs to, or nil.
func (g *Graph) ownerOf(member *declaration) *declaration {
	if !member.isMember() {
		return nil
	}
	for _, owner := range g.ownInstance(member.parent()).alternatives() {
		if owner.kind == instance {
			return owner.decl
		}
	}
	return nil
}
