package symbolgraph

// This file looks names up in scopes and modules, through imports and re-exports.

import (
	"slices"

	"github.com/archls/archls/index/lang/xref"
)

// lookup is a question to one scope. hidden is the sight of the names that the asker cannot see.
type lookup struct {
	scope  *declaration
	name   string
	space  xref.Space
	hidden xref.Sight
}

// lookUp finds a name from a scope outwards. One that is found nowhere is taken to be a global from outside the workspace.
func (g *Graph) lookUp(u *unit, scope xref.ID, name string, space xref.Space) meaning {
	if scope != xref.InBuiltins {
		for at := &u.decls[scope]; ; at = at.parent() {
			if m := g.inScope(at, name, space); m.found {
				return m
			}
			if at.id == xref.Top {
				break
			}
		}
		if !u.isLibrary() {
			if m := g.fromOrigin(u.dialect, u.dialect.binder.Free(u.path, name), name, space); m.found {
				return m
			}
		}
	}
	if builtins := g.library(u.dialect, xref.Builtins); builtins != nil {
		if m := g.declaredIn(lookup{builtins.top(), name, space, xref.Outside}); m.found {
			return m
		}
	}
	return meaning{value: value{kind: foreign, name: name}}
}

// inScope finds a name in one declaration around a use.
func (g *Graph) inScope(at *declaration, name string, space xref.Space) meaning {
	if !at.isType() && at.Kind != xref.Extension {
		return g.declaredIn(lookup{at, name, space, xref.Outside})
	}
	for _, child := range at.named(name) {
		if child.Kind == xref.TypeParameter && space.Holds(child.Kind) {
			return g.meaningOfDecls([]*declaration{child}, nil)
		}
	}
	if at.unit.dialect.ImplicitReceiver {
		if m := g.member(at.unit.dialect, value{kind: variable, decl: at}, name, space); len(m.named) > 0 && !m.doubtful {
			return m
		}
	}
	return meaning{}
}

// declaredIn finds a name among a scope's declarations, then its bindings, then its globs.
func (g *Graph) declaredIn(l lookup) meaning {
	u := l.scope.unit
	own := slices.DeleteFunc(inSpace(l.scope.named(l.name), l.space), func(d *declaration) bool { return d.Sight == l.hidden })
	if len(own) > 0 {
		return g.meaningOfDecls(own, nil)
	}
	bound, globs := u.bindings[scoped{l.scope.id, l.name}], u.bindings[scoped{l.scope.id, xref.Glob}]
	if len(bound)+len(globs) == 0 || g.looking[l] {
		return meaning{}
	}
	if m, known := u.found[l]; known {
		return m
	}
	g.looking[l] = true
	m := g.throughBindings(l, bound, globs)
	delete(g.looking, l)
	if m.found || len(g.looking) == 0 { // within a cycle, "not found" holds only for the way that led here
		u.found[l] = m
	}
	return m
}

func (g *Graph) throughBindings(l lookup, bound, globs []*xref.Binding) meaning {
	u := l.scope.unit
	var meanings []meaning
	for _, binding := range bound {
		// A module may be imported from under its own name, as in `use parse::parse`, which must not wait for itself.
		if l.space == xref.Types && u.dialect.Extensions && u.file.Terms[binding.Term].Op == xref.OpImport && binding.Sight != l.hidden {
			return g.meaningOfBinding(u, binding, l.space)
		}
	}
	for _, binding := range bound {
		if binding.Sight != l.hidden {
			meanings = append(meanings, g.meaningOfBinding(u, binding, l.space))
		}
	}
	if m := merge(meanings); m.found {
		return m
	}
	for _, glob := range globs {
		if glob.Sight == l.hidden {
			continue
		}
		if from := g.evaluate(u, glob.Term); from.isKnown() || from.decl != nil {
			if m := g.member(u.dialect, from, l.name, l.space); m.found && !m.doubtful {
				return m
			}
		}
	}
	return meaning{}
}

// meaningOfBinding follows an import or an export. It binds its name even if it leads out of the workspace
// or nowhere, but not if it leads to a declaration of another space.
func (g *Graph) meaningOfBinding(u *unit, binding *xref.Binding, space xref.Space) meaning {
	m := *g.meaningOf(u, binding.Term)
	if m.kind == module && len(m.named) == 0 && space == xref.Functions {
		return meaning{}
	}
	if len(m.named) == 0 {
		return meaning{value: m.value, found: true}
	}
	if e := &u.file.Terms[binding.Term]; space != xref.AnySpace && (e.Op == xref.OpName || e.Op == xref.OpMember) {
		return g.denote(u, e, space)
	}
	return m
}

func (g *Graph) fromOrigin(d *dialect, origin xref.Origin, name string, space xref.Space) meaning {
	var meanings []meaning
	for _, path := range origin.Files {
		if u := g.unit(path); u != nil {
			meanings = append(meanings, g.declaredIn(lookup{u.top(), name, space, xref.Inside}))
		}
	}
	if m := merge(meanings); m.found {
		return m
	}
	if origin.Module == (xref.Module{}) {
		return meaning{}
	}
	return meaning{value: g.moduleValue(d, origin.Module), found: true}
}

func (g *Graph) imported(u *unit, spec string) value {
	if u.isLibrary() {
		return g.moduleValue(u.dialect, xref.Module{Foreign: true, Library: spec})
	}
	return g.moduleValue(u.dialect, u.dialect.binder.Import(u.path, spec))
}

func (g *Graph) moduleValue(d *dialect, m xref.Module) value {
	if m.Foreign {
		outside := value{kind: foreign, name: m.Name}
		if sketch := g.library(d, m.Library); sketch != nil {
			outside.decl = sketch.top()
		}
		return outside
	}
	v := value{kind: module, name: m.Package}
	if u := g.unit(m.File); u != nil {
		v.decl = u.top()
	} else if m.Package == "" {
		return value{}
	}
	return v
}

// moduleMember finds a name that a module, a package or a namespace offers.
func (g *Graph) moduleMember(d *dialect, of value, name string, space xref.Space) meaning {
	if of.decl != nil {
		if m := g.declaredIn(lookup{of.decl, name, space, xref.Inside}); m.found && (m.kind != unknown || len(m.named) > 0 || of.name == "") {
			return m
		}
	}
	if of.name == "" {
		return meaning{}
	}
	return g.fromOrigin(d, d.binder.Member(of.name, name), name, space)
}
