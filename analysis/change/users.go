package change

// This file finds the users of the changed symbols, and the symbols from which the walk to further dependents starts.

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/symbolgraph"
)

// mostSymbols bounds the look-ups of users.
const mostSymbols = 2000

// partsOf lists a symbol and its fields in a snapshot. A type is fingerprinted with those, so a change to one is a change to the type.
func partsOf(in *index.Snapshot, file, name string) []symbolgraph.Symbol {
	f := in.File(file)
	if f == nil || f.Facts == nil {
		return nil
	}
	parts := []symbolgraph.Symbol{{Path: file, Name: name}}
	for _, decl := range f.Facts.Decls {
		if decl.Kind == lang.Field && decl.Owner == name {
			parts = append(parts, symbolgraph.Symbol{Path: file, Name: decl.Symbol()})
		}
	}
	return parts
}

// changedParts is partsOf without the fields that stayed as they were.
func (s *Symbol) changedParts(in *index.Snapshot, file string) []symbolgraph.Symbol {
	return slices.DeleteFunc(partsOf(in, file, s.Name), func(part symbolgraph.Symbol) bool {
		return slices.Contains(s.sameMembers, strings.TrimPrefix(part.Name, s.Name+"."))
	})
}

// usesBySymbol looks up the direct uses of the parts of some symbols, in one pass.
func (a *analyzer) usesBySymbol(ctx context.Context, in *index.Snapshot, parts map[*Symbol][]symbolgraph.Symbol) map[*Symbol][]symbolgraph.Use {
	var all []symbolgraph.Symbol
	wholes := map[symbolgraph.Symbol]*Symbol{}
	for s, own := range parts {
		for _, part := range own {
			all, wholes[part] = append(all, part), s
		}
	}
	answer := impact.UsesOf(ctx, in, all...)
	a.unread = append(a.unread, answer.Unread...)
	uses := map[*Symbol][]symbolgraph.Use{}
	for _, use := range answer.Uses {
		if s := wholes[use.Of]; s != nil {
			uses[s] = append(uses[s], use)
		}
	}
	return uses
}

// findUsers gives each symbol its uses. What is gone or changed has others, or none, after the change, so those of before count too.
func (a *analyzer) findUsers(ctx context.Context) {
	if len(a.Symbols) > mostSymbols {
		a.Unknown = append(a.Unknown, fmt.Sprintf("Users were looked up for only the first %d of %d changed symbols", mostSymbols, len(a.Symbols)))
	}
	now, then := map[*Symbol][]symbolgraph.Symbol{}, map[*Symbol][]symbolgraph.Symbol{}
	for i := range min(len(a.Symbols), mostSymbols) {
		s := &a.Symbols[i]
		if s.How != lang.Removed {
			now[s] = s.changedParts(a.Snapshot, s.Path)
		}
		if s.needsPast() {
			then[s] = s.changedParts(a.before, s.oldPath)
		}
	}
	uses, formerUses := a.usesBySymbol(ctx, a.Snapshot, now), a.usesBySymbol(ctx, a.before, then)
	for i := range a.Symbols {
		s := &a.Symbols[i]
		s.uses, s.formerUses = uses[s], formerUses[s]
		for _, use := range slices.Concat(s.uses, s.formerUses) {
			isOther := use.Path != s.Path && use.Path != s.oldPath
			if isOther && !use.InTest && !a.ClassOf(use.Path).IsForTests() && a.IsFile(use.Path) {
				s.Dependents = append(s.Dependents, use.Path)
			}
		}
		s.Dependents = sorted(s.Dependents)
	}
}

// needsPast reports whether the change can take users from a symbol.
func (s *Symbol) needsPast() bool { return s.How == lang.Removed || s.How == lang.Changed }

// spreadFromSymbols walks from the changed symbols, through the tests too.
// A file whose change they do not account for is taken as changed whole.
func (a *analyzer) spreadFromSymbols(ctx context.Context) *impact.Spread {
	var wholeFiles []string
	for _, e := range a.edits {
		if !e.file.Test && !e.file.Cosmetic && (!e.onlySymbols || len(a.Symbols) > mostSymbols) {
			wholeFiles = append(wholeFiles, e.Name())
		}
	}
	var uses []symbolgraph.Use
	var owners []symbolgraph.Symbol
	for _, s := range a.Symbols {
		// Places are those of after the change. A former user in a file that has changed is found by its own edit.
		uses = append(append(uses, s.uses...), slices.DeleteFunc(slices.Clone(s.formerUses), func(use symbolgraph.Use) bool {
			return a.changed(use.Path) || !a.IsFile(use.Path) || !a.IsFile(use.Of.Path)
		})...)
		// What nothing names is called by the language or a framework, for whoever has its type or loads its file.
		isNamed := slices.ContainsFunc(slices.Concat(s.uses, s.formerUses), func(use symbolgraph.Use) bool { return !impact.IsOwn(use) })
		if !isNamed && s.decl.Kind == lang.Method {
			for _, owner := range a.Declarations(s.decl.Owner) {
				if impact.SharesModule(a.Snapshot, owner.File.Path, s.Path) {
					owners = append(owners, symbolgraph.Symbol{Path: owner.File.Path, Name: owner.Symbol()})
				}
			}
		} else if !isNamed && !s.Public && s.decl.Kind == lang.Function && s.How == lang.Edited {
			wholeFiles = append(wholeFiles, s.Path)
		}
	}
	uses = append(uses, impact.UsesOf(ctx, a.Snapshot, owners...).Uses...)
	spread := impact.SpreadFrom(ctx, a.Snapshot, uses, wholeFiles, nil)
	spread.Add(uses)
	a.unread = append(a.unread, spread.Unread...)
	return spread
}

// findMoves pairs a symbol that left one file with its namesake that came to another.
func (a *analyzer) findMoves() {
	type key struct{ name, kind string }
	added, removed := map[key][]*Symbol{}, map[key][]*Symbol{}
	for i := range a.Symbols {
		s := &a.Symbols[i]
		switch k := (key{s.Name, s.Kind}); s.How {
		case lang.Added:
			added[k] = append(added[k], s)
		case lang.Removed:
			removed[k] = append(removed[k], s)
		}
	}
	for k, gone := range removed {
		if len(gone) == 1 && len(added[k]) == 1 && gone[0].signature == added[k][0].signature {
			gone[0].MovedTo, added[k][0].MovedFrom = added[k][0].Path, gone[0].Path
		}
	}
}
