package symbolgraph

// In C, callers name a prototype, and the linker ties that to a definition in another file by its name.

import (
	"slices"
	"strings"
)

// counterparts lists the definitions of a prototype in other files, or the prototypes of a definition.
// Of several, those count that an import joins to it, if any is.
func (g *Graph) counterparts(d *declaration) []*declaration {
	if !d.unit.dialect.Prototypes || d.Internal || d.isType() {
		return nil
	}
	var all, joined []*declaration
	for _, declared := range g.declarationsOf(d.unit.dialect, d.Name) {
		if declared.Path == d.unit.path || !haveSameOwner(d.symbol, declared.Symbol()) {
			continue
		}
		for _, other := range g.declarations(Symbol{declared.Path, declared.Symbol()}) {
			if other.Prototype == d.Prototype || other.Internal || other.Kind != d.Kind {
				continue
			}
			all = append(all, other)
			if slices.Contains(g.workspace.Imports(d.unit.path), declared.Path) || slices.Contains(g.workspace.Imports(declared.Path), d.unit.path) {
				joined = append(joined, other)
			}
		}
	}
	if len(joined) > 0 {
		return joined
	}
	return all
}

// haveSameOwner compares two symbols of one name. A method that is defined after `using namespace` lacks that namespace.
func haveSameOwner(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return a == b || (strings.Contains(a, ".") && strings.HasSuffix(b, "."+a))
}

// withPrototypes adds to some declarations those that announce them.
func (g *Graph) withPrototypes(declarations []*declaration) []*declaration {
	all := slices.Clip(declarations)
	for _, d := range declarations {
		if !d.Prototype {
			all = appendNew(all, g.counterparts(d)...)
		}
	}
	return all
}
