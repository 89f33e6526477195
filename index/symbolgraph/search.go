package symbolgraph

// This file finds the places that name some declarations. A file can name one only if it spells its name, or
// another under which a file exports it, or imports such a file: `export default` has no name to spell.

import (
	"context"
	"maps"
	"slices"

	"github.com/archls/archls/index/lang/xref"
)

// search is one pass over the files that may name some declarations.
type search struct {
	graph   *Graph
	targets map[*declaration]bool
	// names holds every name that is searched for, and unsought those whose files have not been listed yet.
	names    map[string]bool
	unsought []string
	// importers lists files to look at though they may spell none of the names.
	importers []string
	languages map[xref.Language]bool
	// searched holds the names that each file was searched for.
	searched map[*unit]map[string]bool
	// found is told of each use of a target.
	found func(u *unit, use *xref.Use, target *declaration, m meaning)
}

func (g *Graph) newSearch(targets []*declaration) *search {
	s := &search{
		graph: g, targets: map[*declaration]bool{}, names: map[string]bool{},
		languages: map[xref.Language]bool{}, searched: map[*unit]map[string]bool{},
	}
	for _, target := range targets {
		s.targets[target], s.languages[target.unit.dialect.language] = true, true
		s.addName(target.Name)
		s.importers = append(s.importers, target.unit.path)
	}
	return s
}

func (s *search) addName(name string) {
	if !s.names[name] && name != "" {
		s.names[name], s.unsought = true, append(s.unsought, name)
	}
}

// next lists the files to look at, which is none once the search is done.
func (s *search) next() []string {
	paths := s.importers
	if len(s.unsought) > 0 {
		paths = append(paths, s.graph.workspace.Spelling(s.unsought)...)
	}
	s.unsought, s.importers = nil, nil
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return !s.languages[s.graph.workspace.Language(path)] })
}

// lookAt reports the uses in one file. It needs the graph's lock.
func (s *search) lookAt(u *unit) {
	if s.searched[u] == nil {
		s.searched[u] = map[string]bool{}
	}
	for _, name := range s.namesIn(u) {
		if s.searched[u][name] {
			continue
		}
		s.searched[u][name] = true
		for _, use := range u.usesNamed(name) {
			m := s.graph.resolve(u, use)
			for _, d := range m.named {
				if s.targets[d] {
					s.found(u, use, d, m)
				}
			}
		}
	}
}

// namesIn lists the names under which a file may use the targets, and notes those under which it passes them on.
func (s *search) namesIn(u *unit) []string {
	local := map[string]bool{}
	for i := range u.file.Bindings {
		binding := &u.file.Bindings[i]
		original := u.file.NameOf(binding.Term)
		isModule := u.file.Terms[binding.Term].Op == xref.OpImport
		if binding.Name == xref.Glob || binding.Name == original || isModule || (original != "" && !s.names[original] && !local[original]) {
			continue
		}
		if !slices.ContainsFunc(s.graph.meaningOf(u, binding.Term).named, func(d *declaration) bool { return s.targets[d] }) {
			continue
		}
		local[binding.Name] = true
		if binding.Sight != xref.Inside && !s.searched[u][binding.Name] {
			s.addName(binding.Name)
			s.importers = append(s.importers, s.graph.workspace.Importers(u.path)...)
		}
	}
	u.usesNamed("")
	fewer, more := maps.Keys(s.names), func(name string) bool { return len(u.usesByName[name]) > 0 }
	if len(s.names) > len(u.usesByName) {
		fewer, more = maps.Keys(u.usesByName), func(name string) bool { return s.names[name] }
	}
	for name := range fewer {
		if more(name) {
			local[name] = true
		}
	}
	return slices.Sorted(maps.Keys(local))
}

// resolve finds the declarations that a use names.
func (g *Graph) resolve(u *unit, use *xref.Use) meaning {
	t := use.Term
	if e := &u.file.Terms[t]; e.Op == xref.OpCall && len(g.meaningOf(u, e.Operands[0]).named) < 2 {
		t = e.Operands[0] // there is no overload to choose, so the arguments need not be evaluated
	}
	m := g.meaningOf(u, t)
	if use.Exact && m.doubtful {
		return meaning{}
	}
	if len(m.named) > 0 || !m.open || use.Exact {
		return *m
	}
	return meaning{named: g.guess(u, u.file.NameOf(t)), doubtful: true}
}

// unitsNaming lists the files that name a type, or an alias of it.
func (g *Graph) unitsNaming(t *declaration) []*unit {
	units := []*unit{t.unit}
	if t.Name == "" || t.unit.isLibrary() {
		return units
	}
	s := g.newSearch([]*declaration{t})
	seen := map[*unit]bool{t.unit: true}
	for paths := s.next(); len(paths) > 0; paths = s.next() {
		for _, u := range g.load(context.Background(), paths) {
			if u == nil {
				continue
			}
			for _, name := range s.namesIn(u) {
				if s.searched[u] == nil {
					s.searched[u] = map[string]bool{}
				}
				s.searched[u][name] = true
			}
			for _, alias := range u.top().children {
				if alias.Kind == xref.Alias && !s.names[alias.Name] && g.typeOf(alias).decl == t {
					s.addName(alias.Name)
				}
			}
			if !seen[u] {
				seen[u], units = true, append(units, u)
			}
		}
	}
	return units
}
