package symbolgraph

// This file guesses what a member means whose receiver has no known type. A guess is never certain.

import (
	"slices"
	"strings"

	"github.com/archls/archls/index/lang/xref"
)

const (
	// maxGuesses is how many members of one name may be equally near. With more, the name tells nothing.
	maxGuesses = 3
	// maxGuessDistance is how many imports may lie between a use and the member that it is guessed to mean.
	maxGuessDistance = 3
)

// guess lists the nearest members of a name: those of the types that the file names,
// or else those that the fewest imports lead to.
func (g *Graph) guess(u *unit, name string) []*declaration {
	guessed, known := u.guesses[name]
	if known || g.isLibraryMember(u.dialect, name) {
		return guessed
	}
	members := slices.DeleteFunc(g.declarationsOf(u.dialect, name), func(d Declared) bool { return d.Owner == "" })
	for _, nearest := range g.nearest(u, members) {
		guessed = appendNew(guessed, g.declarations(Symbol{nearest.Path, nearest.Symbol()})...)
	}
	guessed = g.withoutOverrides(guessed)
	if len(guessed) > maxGuesses {
		guessed = nil
	}
	if u.guesses == nil {
		u.guesses = map[string][]*declaration{}
	}
	u.guesses[name] = guessed
	return guessed
}

func (g *Graph) nearest(u *unit, members []Declared) []Declared {
	if len(members) == 0 {
		return nil
	}
	reached := map[string]bool{u.path: true}
	frontier := []string{u.path}
	for distance := range maxGuessDistance {
		var next []string
		for _, file := range frontier {
			for _, imported := range g.workspace.Imports(file) {
				if !reached[imported] {
					reached[imported], next = true, append(next, imported)
				}
			}
		}
		frontier = next
		near := slices.DeleteFunc(slices.Clone(members), func(d Declared) bool { return !reached[d.Path] })
		named := slices.DeleteFunc(slices.Clone(near), func(d Declared) bool {
			return !u.facts.Spells(d.Owner[strings.LastIndexByte(d.Owner, '.')+1:])
		})
		if len(named) > 0 {
			return named
		}
		if len(near) > 0 && distance > 0 {
			return near
		}
	}
	return nil
}

// withoutOverrides keeps of each family of members the one that the others stand in for. A call reaches those by dispatch.
func (g *Graph) withoutOverrides(members []*declaration) []*declaration {
	return slices.DeleteFunc(slices.Clone(members), func(d *declaration) bool {
		return slices.ContainsFunc(g.overridden(d), func(above *declaration) bool { return slices.Contains(members, above) })
	})
}

// isLibraryMember reports whether a type of the language's own has a member of a name, as `get` or `length`.
func (g *Graph) isLibraryMember(d *dialect, name string) bool {
	if d.libraryMembers == nil {
		d.libraryMembers = map[string]bool{}
		builtins := g.library(d, xref.Builtins)
		for i := range builtins.decls {
			if decl := &builtins.decls[i]; decl.isMember() {
				d.libraryMembers[decl.Name] = true
			}
		}
	}
	return d.libraryMembers[name]
}
