package symbolgraph

import (
	"slices"
)

// lineage is a type's ancestors, with their type arguments in terms of the type's own parameters.
type lineage struct {
	// types starts with the type itself, and is in the order in which members are looked up.
	types []value
	// outside lists the ancestors that are foreign. incomplete is set if one is unknown.
	outside    []value
	incomplete bool
}

// maxAncestors ends a hierarchy that has no end, as one with growing type arguments.
const maxAncestors = 200

func (g *Graph) lineageOf(t *declaration) *lineage {
	if t.lineage != nil {
		return t.lineage
	}
	own := g.ownInstance(t)
	t.lineage = &lineage{types: []value{own}} // what a supertype's name sees, should it be looked up in t
	line := &lineage{types: []value{own}}
	var inherited []value
	for _, super := range g.supersOf(t) {
		switch super.kind {
		case instance:
			above := g.lineageOf(super.decl)
			known := g.bindArguments(super.decl, super.parts)
			for _, ancestor := range above.types {
				inherited = append(inherited, known.substitute(ancestor))
			}
			for _, ancestor := range above.outside {
				line.outside = append(line.outside, known.substitute(ancestor))
			}
			line.incomplete = line.incomplete || above.incomplete
			if super.decl.unit.isLibrary() {
				line.outside = append(line.outside, super)
			}
		case foreign:
			line.outside = append(line.outside, super)
		default:
			line.incomplete = true
		}
	}
	line.types = append(line.types, g.inLookupOrder(t, inherited)...)
	line.types, line.outside = line.types[:min(len(line.types), maxAncestors)], line.outside[:min(len(line.outside), maxHeld)]
	t.lineage = line
	return line
}

// inLookupOrder puts a shared ancestor after all that inherit from it. Where types are embedded, the direct ones come first.
func (g *Graph) inLookupOrder(t *declaration, inherited []value) []value {
	var ordered []value
	for i, ancestor := range inherited {
		comesAgain := slices.ContainsFunc(inherited[i+1:], func(later value) bool { return later.decl == ancestor.decl })
		if ancestor.decl != t && !comesAgain {
			ordered = append(ordered, ancestor)
		}
	}
	if !t.unit.dialect.Structural {
		return ordered
	}
	var direct, deeper []value
	for _, ancestor := range ordered {
		if g.extendsDirectly(t, ancestor.decl) {
			direct = append(direct, ancestor)
		} else {
			deeper = append(deeper, ancestor)
		}
	}
	return append(direct, deeper...)
}

// supersOf lists the direct supertypes of a type or an extension.
func (g *Graph) supersOf(t *declaration) []value {
	var supers []value
	for _, super := range g.evaluateAll(t.unit, t.Supers) {
		supers = append(supers, super.withStatic(false).alternatives()...)
	}
	return supers
}

func (g *Graph) extendsDirectly(t, super *declaration) bool {
	return slices.ContainsFunc(g.supersOf(t), func(v value) bool { return v.kind == instance && v.decl == super })
}

// asAncestor returns a value as one of a type that it inherits from, or is.
func (g *Graph) asAncestor(v value, ancestor *declaration) (value, bool) {
	if v.kind == variable {
		v = g.bound(v)
	}
	if v.kind != instance {
		return value{}, false
	}
	if v.decl == ancestor {
		return v, true
	}
	for _, candidate := range g.lineageOf(v.decl).types {
		if candidate.decl == ancestor {
			return g.bindArguments(v.decl, v.parts).substitute(candidate), true
		}
	}
	return value{}, false
}
