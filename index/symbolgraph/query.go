package symbolgraph

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang/xref"
	"github.com/archls/archls/index/text"
)

// Relation is how a place depends on a symbol.
type Relation uint8

// The relations. Dispatch is a use of a member of an interface or a base class that the symbol stands in for.
const (
	Uses Relation = iota
	Implements
	Dispatch
)

func (r Relation) String() string { return [...]string{"uses", "implements", "dispatch"}[r] }

// Use is a place that depends on a symbol.
type Use struct {
	// Place is the name as it is written; for Implements, that of the implementing declaration.
	text.Place
	// Of is the symbol that is depended on, and From the one that holds the place.
	Of, From Symbol
	Relation Relation
	// Certain is false if only a name ties the place to the symbol. Called is set if the name is called there.
	Certain, Called bool
	// InTest is set if the place is compiled only for tests, whatever the class of its file.
	InTest bool
}

// Answer is the uses of some symbols, by path and place.
type Answer struct {
	Uses []Use
	// Unread lists the files that may hold more, and could not be read.
	Unread []string
}

// Options narrows a question. The zero Options asks for everything.
type Options struct {
	// Skip leaves a file unread and its uses out.
	Skip func(path string) bool
	// NoImplementers leaves out Implements. What implements a caller is not affected by what the caller calls.
	NoImplementers bool
}

// declarations lists those of a symbol. It needs no lock.
func (g *Graph) declarations(symbol Symbol) []*declaration {
	if u := g.unit(symbol.Path); u != nil {
		return u.symbols[symbol.Name]
	}
	return nil
}

// reason says why the uses of a declaration are dependents of a symbol.
type reason struct {
	of       Symbol
	relation Relation
	// onlyCalls is set where a class stands for its constructor.
	onlyCalls bool
	// override is the member that a Dispatch reaches.
	override *declaration
}

// Dependents finds the direct dependents of some symbols, in their own files too. If ctx ends, the answer is partial.
func (g *Graph) Dependents(ctx context.Context, symbols []Symbol, options Options) Answer {
	var answer Answer
	skips := func(path string) bool { return options.Skip != nil && options.Skip(path) }
	reasons := map[*declaration][]reason{}
	var targets []*declaration
	watch := func(d *declaration, r reason) {
		if len(reasons[d]) == 0 {
			targets = append(targets, d)
		}
		reasons[d] = append(reasons[d], r)
	}
	for _, symbol := range symbols {
		if g.workspace.Language(symbol.Path) != nil && g.unit(symbol.Path) == nil {
			answer.Unread = append(answer.Unread, symbol.Path)
		}
		for _, d := range g.withPrototypes(g.declarations(symbol)) {
			if ctx.Err() != nil {
				break
			}
			g.locked(func() {
				watch(d, reason{of: symbol})
				for _, class := range g.constructedBy(d) {
					watch(class, reason{of: symbol, onlyCalls: true})
				}
				for _, above := range g.overridden(d) {
					watch(above, reason{of: symbol, relation: Dispatch, override: d})
				}
				if !options.NoImplementers {
					answer.Uses = append(answer.Uses, g.implementations(symbol, d, skips)...)
				}
			})
		}
	}
	s := g.newSearch(targets)
	s.found = func(u *unit, use *xref.Use, target *declaration, m meaning) {
		for _, r := range reasons[target] {
			if (use.Called || !r.onlyCalls) && (r.relation != Dispatch || g.mayDispatch(m, r.override)) {
				answer.Uses = append(answer.Uses, u.useAt(use, r.of, r.relation, !m.doubtful))
			}
		}
	}
	for paths := s.next(); len(paths) > 0 && ctx.Err() == nil; paths = s.next() {
		paths = slices.DeleteFunc(paths, skips)
		for i, u := range g.load(ctx, paths) {
			if u == nil {
				answer.Unread = append(answer.Unread, paths[i])
			} else if ctx.Err() == nil {
				g.locked(func() { s.lookAt(u) })
			}
		}
	}
	slices.Sort(answer.Unread)
	answer.Uses, answer.Unread = InOrder(answer.Uses), slices.Compact(answer.Unread)
	return answer
}

func (u *unit) useAt(use *xref.Use, of Symbol, relation Relation, certain bool) Use {
	return Use{
		Place: text.Place{Path: u.path, Span: use.Span}, Of: of, From: u.symbolAround(use.Span),
		Relation: relation, Certain: certain, Called: use.Called, InTest: use.InTest || u.isForTests(),
	}
}

// implementations lists those of one declaration of a symbol. A prototype's are its definitions too.
func (g *Graph) implementations(symbol Symbol, d *declaration, skips func(string) bool) []Use {
	implementers := g.implementers(d)
	if d.Prototype && d.asSymbol() == symbol {
		implementers = append(slices.Clip(implementers), g.counterparts(d)...)
	}
	isCertain := !g.asksForUnknown(d)
	var uses []Use
	for _, implementer := range implementers {
		u := implementer.unit
		if skips(u.path) {
			continue
		}
		from := implementer.asSymbol()
		if from.Name == "" {
			from = u.symbolAround(implementer.NameSpan)
		}
		if implementer.Kind == xref.Extension && from.Name == "" {
			if extended := g.typeOf(implementer); extended.kind == instance && extended.decl.unit == u {
				from = extended.decl.asSymbol()
			}
		}
		place := text.Place{Path: u.path, Span: implementer.NameSpan}
		uses = append(uses, Use{Place: place, Of: symbol, From: from, Relation: Implements, Certain: isCertain, InTest: implementer.InTest || u.isForTests()})
	}
	return uses
}

// InOrder sorts uses, and keeps the strongest of those that tie one place to one symbol.
func InOrder(uses []Use) []Use {
	doubt := func(use Use) int {
		if use.Certain {
			return 0
		}
		return 1
	}
	slices.SortFunc(uses, func(a, b Use) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.Span.Start, b.Span.Start), strings.Compare(a.Of.Path, b.Of.Path),
			strings.Compare(a.Of.Name, b.Of.Name), cmp.Compare(doubt(a), doubt(b)), cmp.Compare(a.Relation, b.Relation))
	})
	return slices.CompactFunc(uses, func(a, b Use) bool {
		return a.Place == b.Place && a.Of == b.Of && (a.Relation == Implements) == (b.Relation == Implements)
	})
}

// UsesIn lists what the names within a span of a file mean, as far as they are symbols.
func (g *Graph) UsesIn(path string, span text.Span) []Use {
	u := g.unit(path)
	if u == nil {
		return nil
	}
	var uses []Use
	for i := range u.file.Uses {
		use := &u.file.Uses[i]
		if use.Span.End < span.Start || span.End < use.Span.Start {
			continue
		}
		g.locked(func() {
			m := g.resolve(u, use)
			for _, d := range m.named {
				if d.symbol != "" {
					uses = append(uses, u.useAt(use, d.asSymbol(), Uses, !m.doubtful))
				}
			}
		})
	}
	return InOrder(uses)
}

// Overridden lists the members of interfaces and base classes that a member implements or overrides.
func (g *Graph) Overridden(symbol Symbol) []Symbol {
	var symbols []Symbol
	for _, d := range g.declarations(symbol) {
		g.locked(func() {
			for _, above := range g.overridden(d) {
				if above.symbol != "" && !slices.Contains(symbols, above.asSymbol()) {
					symbols = append(symbols, above.asSymbol())
				}
			}
		})
	}
	return symbols
}

// Unbound lists the places in a file at which a name means no declaration of the workspace.
func (g *Graph) Unbound(path, name string) []Use {
	u := g.unit(path)
	if u == nil {
		return nil
	}
	var uses []Use
	g.locked(func() {
		for _, use := range u.usesNamed(name) {
			if len(g.resolve(u, use).named) == 0 {
				uses = append(uses, u.useAt(use, Symbol{}, Uses, true))
			}
		}
	})
	return uses
}

// Lacks reports whether the class or the extension whose name stands at a place has a member only from an interface, or not at all.
func (g *Graph) Lacks(place text.Place, member string) (lacks bool) {
	u := g.unit(place.Path)
	if u == nil {
		return false
	}
	g.locked(func() {
		for i := range u.decls {
			if d := &u.decls[i]; d.NameSpan == place.Span && (d.Kind == xref.Class || d.Kind == xref.Extension) {
				has := slices.Concat(d.named(member), g.member(u.dialect, g.ownInstance(d), member, xref.AnySpace).named)
				lacks = !slices.ContainsFunc(has, func(m *declaration) bool { return m.parent().Kind != xref.Interface })
			}
		}
	})
	return lacks
}

// IsStructural reports whether, in the language of a file, a type implements an interface by having its methods.
func (g *Graph) IsStructural(path string) bool {
	language := g.workspace.Language(path)
	return language != nil && language.Dialect().Structural
}
