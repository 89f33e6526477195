package typescript

import (
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
)

// export is a name for something that is declared or imported elsewhere in the file.
type export struct {
	// value is a local name, or an expression that imports.
	value syntax.Node
	as    string
	// owner is the namespace that exports it, if any.
	owner string
}

func (m *module) exportStatement(n syntax.Node, at site) bool {
	at.exported = true
	keyword := n.Child("default")
	declared := n.Field("declaration")
	switch clause := n.Child("export_clause"); {
	case n.Field("source").Exists():
		m.forwards = append(m.forwards, n)
	case clause.Exists():
		for specifier := range clause.Named() {
			e := export{value: specifier.Field("name"), as: keyName(last(specifier))}
			if at.namespace != nil {
				e.owner = at.namespace.Symbol()
			}
			m.exports = append(m.exports, e)
		}
	case declared.Exists():
		if keyword.Exists() {
			m.exports = append(m.exports, export{value: declared.Field("name"), as: "default"})
		}
		return m.statement(declared, at)
	case keyword.Exists():
		m.exportValue(keyword, "default", n, n.Field("value"), at)
	case n.Child("=").Exists():
		m.exportWhole(n.Child("="), n, n.First(), at)
	default:
		return false
	}
	return true
}

// commonJS reads an assignment to module.exports or one of its members.
func (m *module) commonJS(n syntax.Node, at site) bool {
	if n.Kind() != "assignment_expression" {
		return false
	}
	at.exported = true
	value := unparenthesize(n.Field("right"))
	for value.Kind() == "assignment_expression" {
		value = unparenthesize(value.Field("right"))
	}
	if value.Field("operator").Kind() == "void" { // compilers announce each export this way
		return false
	}
	found := false
	for ; n.Kind() == "assignment_expression"; n = unparenthesize(n.Field("right")) {
		target := n.Field("left")
		name, taken := memberTaken(target, target.First())
		switch {
		case isModuleExports(target):
			m.exportWhole(last(target), n, value, at)
		case taken && (target.First().Text() == "exports" || isModuleExports(target.First())):
			m.exportValue(last(target), name, n, value, at)
		default:
			continue
		}
		found = true
	}
	return found
}

func isModuleExports(n syntax.Node) bool {
	return n.Kind() == "member_expression" && n.First().Text() == "module" && last(n).Text() == "exports"
}

// exportWhole reads a value that takes the place of the module.
func (m *module) exportWhole(mark, node, value syntax.Node, at site) {
	object := unwrap(value)
	if isModule(object) {
		m.exports = append(m.exports, export{value: value, as: lang.All})
		return
	}
	if object.Kind() != "object" {
		m.exportValue(mark, "default", node, value, at)
		return
	}
	for property := range object.Named() {
		at.statement = property
		key := keyOf(property)
		switch name := keyName(key); {
		case property.Kind() == "spread_element" && isModule(property.First()):
			m.exports = append(m.exports, export{value: property.First(), as: lang.All})
		case name == "":
			m.rest = append(m.rest, property)
		case property.Kind() == "pair":
			m.exportValue(key, name, property, property.Field("value"), at)
		default:
			m.exportValue(key, name, property, property, at)
		}
	}
}

// exportValue exports value under a name, for which mark stands in the source.
func (m *module) exportValue(mark syntax.Node, as string, node, value syntax.Node, at site) {
	inner := unwrap(value)
	if kind := inner.Kind(); kind == "identifier" || kind == "shorthand_property_identifier" || isImported(inner) {
		m.exports = append(m.exports, export{value: value, as: as})
		return
	}
	if own := inner.Field("name"); as == "default" && own.Exists() && kindOf(inner) != lang.Constant {
		m.exports = append(m.exports, export{value: own, as: as})
		mark, as = own, own.Text()
	}
	m.declareAs(as, kindOf(value), mark, node, value, at)
}

// applyExports makes public what is exported apart from its declaration.
func (m *module) applyExports() {
	if len(m.exports) == 0 {
		return
	}
	named := map[[2]string][]*declaration{}
	for _, d := range m.declarations {
		key := [2]string{d.Owner, d.Name}
		named[key] = append(named[key], d)
	}
	seen := map[lang.Alias]bool{}
	for _, e := range m.exports {
		alias := lang.Alias{Name: unwrap(e.value).Text(), As: e.as}
		declarations := named[[2]string{e.owner, alias.Name}]
		for _, d := range declarations {
			d.Public = true
		}
		if len(declarations) > 0 && e.owner == "" && alias.Name != alias.As && !seen[alias] {
			seen[alias] = true
			m.aliases = append(m.aliases, alias)
		}
	}
}
