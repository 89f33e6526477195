package change

// This file finds the places that a change may have left broken. It goes by place, not by file:
// a file that was edited may still have a call that was not.

import (
	"slices"
	"strings"

	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/symbolgraph"
	"github.com/archls/archls/index/text"
)

func (a *analyzer) findBreaks() {
	for i := range a.Symbols {
		s := &a.Symbols[i]
		var places []symbolgraph.Use
		switch {
		case s.How == lang.Removed:
			places = a.stillNamed(s.formerUses)
		case s.How == lang.Changed && s.decl.Kind <= lang.Method:
			places = slices.Concat(a.untouchedCallers(s), a.lostImplementers(s), a.lostContracts(s))
		case s.How == lang.Changed && s.decl.Kind <= lang.Interface:
			places = slices.Concat(a.untouchedMemberUses(s), a.stillNamed(s.formerUses), a.lostImplementers(s), a.lackingImplementers(s))
		}
		s.MayBreak = impact.LocateUses(a.Snapshot, symbolgraph.InOrder(places))
		s.MayBreak = slices.CompactFunc(s.MayBreak, func(a, b impact.Use) bool { return a.Path == b.Path && a.Line == b.Line })
	}
}

// stillNamed finds the places that had one of some uses, and whose name now means nothing.
// A file may have other such names, of things outside the workspace, so it counts only if it has more than before.
func (a *analyzer) stillNamed(formerUses []symbolgraph.Use) []symbolgraph.Use {
	type spelling struct{ path, name string }
	var places []symbolgraph.Use
	seen := map[spelling]bool{}
	for _, use := range formerUses {
		at := spelling{use.Path, use.Span.In(a.before.Text(use.Path))}
		if seen[at] || use.Relation != symbolgraph.Uses || !a.IsFile(use.Path) {
			continue
		}
		seen[at] = true
		unbound := a.SymbolGraph().Unbound(at.path, at.name)
		if len(unbound) > len(a.before.SymbolGraph().Unbound(at.path, at.name)) {
			for _, place := range unbound {
				place.Certain = use.Certain
				places = append(places, place)
			}
		}
	}
	return places
}

// untouchedCallers lists the calls and the overrides of a function that stayed as they were.
func (a *analyzer) untouchedCallers(s *Symbol) []symbolgraph.Use {
	return slices.DeleteFunc(slices.Clone(s.uses), func(use symbolgraph.Use) bool {
		if use.Relation == symbolgraph.Implements {
			return a.isTouched(use.Place)
		}
		isImport := use.From.Name == "" && !use.Called
		return s.widened || use.Relation == symbolgraph.Dispatch || isImport || a.isTouched(use.Place)
	})
}

// untouchedMemberUses lists the uses of a type's changed fields that stayed as they were. If a type
// changed in no field that it had, or gained one that must be given, its own uses count.
func (a *analyzer) untouchedMemberUses(s *Symbol) []symbolgraph.Use {
	return slices.DeleteFunc(slices.Clone(s.uses), func(use symbolgraph.Use) bool {
		if use.Of.Name != s.Name {
			return !slices.Contains(s.formerMembers, strings.TrimPrefix(use.Of.Name, s.Name+".")) || a.isTouched(use.Place)
		}
		isMade := use.Called || len(s.formerMembers) == 0
		return s.widened || !isMade || impact.IsOwn(use) || use.Relation != symbolgraph.Uses || a.isTouched(use.Place)
	})
}

// lostImplementers lists what implemented a symbol by having its methods, is still there, and no longer does.
func (a *analyzer) lostImplementers(s *Symbol) []symbolgraph.Use {
	if !a.SymbolGraph().IsStructural(s.Path) {
		return nil
	}
	var places []symbolgraph.Use
	for _, former := range s.formerUses {
		stillDoes := func(use symbolgraph.Use) bool {
			return use.Relation == symbolgraph.Implements && use.From == former.From && use.Of.Name == former.Of.Name
		}
		if former.Relation == symbolgraph.Implements && !slices.ContainsFunc(s.uses, stillDoes) {
			places = append(places, a.declarationOf(former.From)...)
		}
	}
	return places
}

// lostContracts lists the methods of interfaces that a method stood in for by its form, and no longer does.
func (a *analyzer) lostContracts(s *Symbol) []symbolgraph.Use {
	var places []symbolgraph.Use
	kept := a.SymbolGraph().Overridden(symbolgraph.Symbol{Path: s.Path, Name: s.Name})
	for _, contract := range a.before.SymbolGraph().Overridden(symbolgraph.Symbol{Path: s.oldPath, Name: s.Name}) {
		declared := a.declarationOf(contract)
		if len(declared) > 0 && (!slices.Contains(kept, contract) || (!s.widened && !a.SymbolGraph().IsStructural(s.Path) && !a.isTouched(declared[0].Place))) {
			places = append(places, declared...)
		}
	}
	return places
}

// lackingImplementers lists the types that say that they implement an interface, and lack a member that it gained.
func (a *analyzer) lackingImplementers(s *Symbol) []symbolgraph.Use {
	if s.decl.Kind != lang.Interface || s.widened {
		return nil
	}
	var places []symbolgraph.Use
	for _, part := range s.changedParts(a.Snapshot, s.Path)[1:] {
		member := strings.TrimPrefix(part.Name, s.Name+".")
		if strings.HasPrefix(a.Text(s.Path)[impact.TargetOf(a.Snapshot, part).Decl.NameSpan.End:], "?") { // it is optional
			continue
		}
		for _, use := range s.uses {
			lacks := use.Relation == symbolgraph.Implements && use.Of.Name == s.Name && !slices.Contains(s.formerMembers, member)
			if lacks && a.SymbolGraph().Lacks(use.Place, member) {
				places = append(places, use)
			}
		}
	}
	return places
}

// declarationOf gives the place of a symbol after the change, as that of an implementer. It is empty if the symbol is gone.
func (a *analyzer) declarationOf(symbol symbolgraph.Symbol) []symbolgraph.Use {
	t := impact.TargetOf(a.Snapshot, symbol)
	if t.Decl.Name == "" {
		return nil
	}
	return []symbolgraph.Use{{Place: text.Place{Path: t.Path, Span: t.Decl.NameSpan}, From: symbol, Relation: symbolgraph.Implements, Certain: true}}
}

// isTouched reports whether the change edits the line of a name, or a line of the brackets that follow it.
func (a *analyzer) isTouched(place text.Place) bool {
	e := a.editOf(place.Path)
	if e == nil || e.file.Cosmetic {
		return false
	}
	if e.Whole || e.Opaque {
		return true
	}
	lines := e.lines()
	first, last := lines.Number(place.Span.Start)+1, lines.Number(endOfBrackets(lines.Content, place.Span.End))+1
	for _, h := range e.Hunks {
		if h.NewStart <= last && first < h.NewStart+max(len(h.Added), 1) {
			return true
		}
	}
	return false
}

// endOfBrackets returns where the parentheses close that open at an offset, or else that offset.
func endOfBrackets(content string, offset int32) int32 {
	depth := 0
	for i, c := range content[offset:] {
		switch c {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth <= 0 {
			return offset + int32(i)
		}
	}
	return offset
}
