package rust

import (
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
)

// target is what a path means: a module, or with a name an item in it.
type target struct {
	*module
	// name may be followed by members.
	name string
	// missing is set if the module is known not to have the name.
	missing bool
}

// question asks what a name means in a module.
type question struct {
	in   *module
	name string
	// outer is set if more of the path follows, so that the name is a module or a type.
	outer bool
	// foreign is set if another package asks. Its paths end at what this package
	// passes on from a third, so that edges keep to the dependencies of Cargo.toml.
	foreign bool
	// public is set if a glob asks from where private imports are out of sight.
	public bool
}

// search follows paths. Imports may form cycles, so an answer is only fit to be
// shared if the question was the first of its search, for which asked is nil.
type search struct {
	*linker
	asked map[question][]target
	// forGlobs is set if the search is to fill linker.globs, which it so cannot ask.
	forGlobs bool
}

func (s search) ask(q question) []target {
	_, declared := q.in.decls[q.name]
	if !declared && q.in.parent != nil && q.in.children[q.name] == nil && q.in.imports[q.name] == nil && q.in.imports[lang.All] == nil {
		return nil
	}
	if s.asked == nil {
		return s.answers(q)
	}
	found, known := s.asked[q]
	if !known {
		s.asked[q] = nil
		found = distinct(s.answer(q))
		s.asked[q] = found
	}
	return found
}

func distinct(targets []target) []target {
	var kept []target
	for _, t := range targets {
		if !slices.Contains(kept, t) {
			kept = append(kept, t)
		}
	}
	return kept
}

func (s search) answer(q question) []target {
	m := q.in
	var modules, found []target
	for _, child := range m.children[q.name] {
		if child != nil {
			modules = append(modules, target{module: child})
		}
	}
	if q.outer && modules != nil {
		return modules
	}
	here := target{module: m, name: q.name}
	if kind, declared := m.decls[q.name]; declared && (!q.outer || kind == lang.Type || kind == lang.Interface) {
		found = append(found, here)
	}
	for _, i := range m.imports[q.name] {
		if b := bindingOf(m.importAt(i)); b.shared || !q.public || b.form == formCrate {
			targets := s.imported(m, i, q.outer, q.foreign)
			if len(targets) == 0 { // it comes from outside
				targets = []target{here}
			}
			found = append(found, targets...)
		}
	}
	if !q.outer {
		for _, defined := range m.macros[q.name] {
			if defined.exported {
				found = append(found, target{module: defined.module, name: q.name})
			}
		}
	}
	switch {
	case found != nil:
		return found
	case modules != nil:
		return modules
	case m.children[q.name] != nil: // its file is not in the workspace
		return []target{here}
	}
	return s.throughGlobs(q)
}

func (s search) throughGlobs(q question) []target {
	if q.in.imports[lang.All] == nil {
		return nil
	}
	globbed := s.globbed
	if !s.forGlobs {
		globbed = s.globs
	}
	var found []target
	for _, from := range globbed(question{in: q.in, name: lang.All, foreign: q.foreign, public: q.public}) {
		found = append(found, s.ask(question{from.module, q.name, q.outer, q.foreign || from.tree != q.in.tree, !q.in.isWithin(from.module)})...)
	}
	return found
}

// globbed finds the modules that a module's globs take names from. One glob's path may lead through an earlier one.
func (s search) globbed(q question) []target {
	if _, known := s.asked[q]; !known {
		s.asked[q] = nil
		for _, i := range q.in.imports[lang.All] {
			if q.public && !bindingOf(q.in.importAt(i)).shared {
				continue
			}
			for _, from := range s.imported(q.in, i, true, q.foreign) {
				if from.name == "" {
					s.asked[q] = append(s.asked[q], from)
				}
			}
		}
	}
	return s.asked[q]
}

// imported follows an import. For a glob it finds what the names are taken from.
func (s search) imported(m *module, i int32, outer, foreign bool) []target {
	spec := m.importAt(i)
	if bindingOf(spec).form == formCrate {
		return s.crate(m, spec.Spec, foreign)
	}
	path, isGlob := strings.CutSuffix(spec.Spec, "::"+lang.All)
	names := strings.Split(path, "::")
	if m.tree.edition2015 && !slices.Contains([]string{"", "crate", "self", "super"}, names[0]) {
		names = append([]string{""}, names...)
	}
	if len(names) == 1 && !isGlob && !outer { // `pub(crate) use a_macro;`
		if found := m.visibleMacros(path); found != nil {
			return found
		}
	}
	return s.walk(m, names, outer || isGlob, foreign)
}

// crate finds a crate of the workspace by the name that m knows it under.
func (s search) crate(m *module, name string, foreign bool) []target {
	p := m.tree.dependencies[name]
	if name == "self" {
		return []target{{module: m.root}}
	}
	if p == nil && name == m.tree.libraryName && m.root.file != m.tree.library {
		p = m.tree.cargoPackage
	}
	if p != nil && !foreign {
		if library := s.treeOf(p).loaded[p.library]; library != nil {
			return []target{{module: library.scopes[""]}}
		}
	}
	return nil
}

// head finds the first name of a path.
func (s search) head(m *module, name string, outer, foreign bool) []target {
	switch name {
	case "crate":
		return []target{{module: m.root}}
	case "self", "super":
		return s.step(target{module: m.named()}, name, outer, foreign)
	}
	found := s.ask(question{in: m, name: name, outer: outer, foreign: foreign})
	for ; found == nil && m.block; found = s.ask(question{in: m, name: name, outer: outer, foreign: foreign}) {
		m = m.parent
	}
	// `use log::log` does not hide the crate.
	if slices.ContainsFunc(found, func(t target) bool { return t.name == "" || (!outer && t.module != m) }) {
		return found
	}
	if crate := s.externalCrate(m, name, foreign); crate != nil && (outer || m.imports[name] != nil || found == nil) {
		return crate
	}
	return found
}

// externalCrate also knows the names that `extern crate a as b` gives in the crate's root.
func (s search) externalCrate(m *module, name string, foreign bool) []target {
	for _, i := range m.root.imports[name] {
		if spec := m.root.importAt(i); bindingOf(spec).form == formCrate {
			return s.crate(m, spec.Spec, foreign)
		}
	}
	return s.crate(m, name, foreign)
}

// walk follows a path from m. It finds nothing for a path that leads out of the workspace.
func (s search) walk(m *module, names []string, outer, foreign bool) []target {
	var at []target
	absolute := names[0] == "" && len(names) > 1 // ::a::b
	if absolute {
		names = names[1:]
	}
	switch {
	case !absolute:
		at = s.head(m, names[0], outer || len(names) > 1, foreign)
	case m.tree.edition2015:
		at = s.head(m.root, names[0], outer || len(names) > 1, foreign)
	default:
		at = s.externalCrate(m, names[0], foreign)
	}
	for i, name := range names[1:] {
		var next []target
		for _, t := range at {
			next = append(next, s.step(t, name, outer || i+2 < len(names), foreign || t.tree != m.tree)...)
		}
		at = distinct(next)
	}
	return at
}

func (s search) step(from target, name string, outer, foreign bool) []target {
	switch {
	case from.name != "":
		from.name += "." + name
		return []target{from}
	case name == "self":
		return []target{from}
	case name == "super" && from.parent == nil:
		return nil
	case name == "super":
		return []target{{module: from.parent.named()}}
	}
	if found := s.ask(question{in: from.module, name: name, outer: outer, foreign: foreign}); found != nil {
		return found
	}
	if defined := from.macros[name]; len(defined) > 0 && !outer { // another macro may have exported it
		return []target{{module: defined[0].module, name: name}}
	}
	// Attributes and derives make types and functions, but hardly ever modules.
	missing := outer && !lang.IsCapitalised(name) && !from.open && from.imports[lang.All] == nil && from.tree.loaded[from.file].Errors == 0
	return []target{{from.module, name, missing}}
}

// visibleMacros finds the macro_rules! that m can call without importing them.
func (m *module) visibleMacros(name string) []target {
	var found []target
	for _, defined := range m.root.macros[name] {
		reach := defined.module
		for reach.macroUse && reach.parent != nil {
			reach = reach.parent
		}
		if t := (target{module: defined.module, name: name}); defined.file == m.file {
			return []target{t}
		} else if m.isWithin(reach) {
			found = append(found, t)
		}
	}
	return found
}

// macro finds a macro that is called by its bare name.
func (s search) macro(m *module, name string) []target {
	if m.imports[name] == nil && m.named().imports[name] == nil {
		if found := m.visibleMacros(name); found != nil {
			return found
		}
		for _, i := range m.root.macroCrates {
			for _, crate := range s.imported(m.root, i, true, false) {
				if crate.macros[name] != nil {
					return s.ask(question{in: crate.module, name: name, foreign: true})
				}
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(s.head(m, name, false, false)), func(t target) bool { return t.name == "" })
}
