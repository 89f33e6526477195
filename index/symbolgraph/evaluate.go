package symbolgraph

// Evaluation runs under the graph's lock. A term that depends on itself, as the result of a recursive
// function may, is unknown at the point where it comes round.

import (
	"go/token"

	"github.com/archls/archls/index/lang/xref"
)

var underWay = &meaning{}

func (g *Graph) meaningOf(u *unit, t xref.Term) *meaning {
	if u.meanings[t] == nil {
		u.meanings[t] = underWay
		m := g.compute(u, &u.file.Terms[t])
		u.meanings[t] = &m
	}
	return u.meanings[t]
}

func (g *Graph) evaluate(u *unit, t xref.Term) value { return g.meaningOf(u, t).value }

func (g *Graph) evaluateAll(u *unit, terms []xref.Term) []value {
	values := make([]value, len(terms))
	for i, t := range terms {
		values[i] = g.evaluate(u, t)
	}
	return values
}

// compute evaluates the terms that name a declaration, and leaves the others to computeValue.
func (g *Graph) compute(u *unit, e *xref.Expression) meaning {
	switch e.Op {
	case xref.OpName, xref.OpMember:
		return g.denote(u, e, e.Space)
	case xref.OpHeaderName:
		class := &u.decls[e.Number]
		if own := inSpace(class.named(e.Name), e.Space); len(own) > 0 && own[0].Kind == xref.TypeParameter {
			return g.meaningOfDecls(own[:1], nil)
		}
		return g.lookUp(u, class.Parent, e.Name, e.Space)
	case xref.OpKey:
		literal := g.evaluate(u, e.Operands[0])
		isNoField := literal.kind == foreign && !token.IsExported(e.Name)
		if isNoField || g.member(u.dialect, literal, xref.Indexed, xref.AnySpace).found {
			return *g.meaningOf(u, e.Operands[1])
		}
		return g.member(u.dialect, literal, e.Name, xref.Variables)
	case xref.OpFirst:
		return g.firstNamed(u, e.Operands)
	case xref.OpExtending:
		return g.extending(u.dialect, g.lookUp(u, xref.ID(e.Number), e.Name, e.Space), g.evaluate(u, e.Operands[0]))
	case xref.OpQualified:
		if qualifier := g.evaluate(u, e.Operands[0]); qualifier.isKnown() {
			return g.member(u.dialect, qualifier, e.Name, e.Space)
		}
		return g.lookUp(u, xref.Top, e.Name, e.Space)
	case xref.OpDeclared:
		return g.meaningOfDecls([]*declaration{&u.decls[e.Number]}, nil)
	case xref.OpApply:
		applied := *g.meaningOf(u, e.Operands[0])
		applied.value = g.apply(applied, g.evaluateAll(u, e.Operands[1:]))
		return applied
	case xref.OpCall:
		return g.meaningOfCall(u, *g.meaningOf(u, e.Operands[0]), e.Operands[1:])
	}
	return meaning{value: g.computeValue(u, e), found: true}
}

// denote evaluates a name or a member in a space, which for an import is that of the name that it binds.
func (g *Graph) denote(u *unit, e *xref.Expression, space xref.Space) meaning {
	if e.Op == xref.OpName {
		return g.lookUp(u, xref.ID(e.Number), e.Name, space)
	}
	return g.member(u.dialect, g.evaluate(u, e.Operands[0]), e.Name, space)
}

func (g *Graph) computeValue(u *unit, e *xref.Expression) value {
	switch e.Op {
	case xref.OpNothing:
		return value{kind: nothing}
	case xref.OpForeign:
		return value{kind: foreign, name: e.Name}
	case xref.OpImport:
		return g.imported(u, e.Name)
	case xref.OpExpected:
		call := &u.file.Terms[e.Operands[0]]
		return g.expected(u.dialect, g.evaluate(u, call.Operands[0]), g.evaluateAll(u, call.Operands[1:]), int(e.Number))
	case xref.OpInstance, xref.OpStatic:
		return g.evaluate(u, e.Operands[0]).withStatic(e.Op == xref.OpStatic)
	case xref.OpSelf:
		return value{kind: variable, decl: &u.decls[e.Number]}
	case xref.OpSuper:
		self := g.ownInstance(&u.decls[e.Number])
		self.kind = inherited
		return self
	case xref.OpFunc:
		return value{kind: lambda, parts: g.evaluateAll(u, e.Operands)}
	case xref.OpParameter:
		return g.parameter(u.dialect, g.evaluate(u, e.Operands[0]), int(e.Number))
	case xref.OpTuple:
		return value{kind: tuple, parts: g.evaluateAll(u, e.Operands)}
	case xref.OpItem:
		return g.evaluate(u, e.Operands[0]).each(func(v value) value { return g.item(u.dialect, v, int(e.Number)) })
	case xref.OpUnpack:
		return g.unpack(u.dialect, g.evaluate(u, e.Operands[0]), g.evaluate(u, e.Operands[1]))
	case xref.OpUnion:
		return unionOf(g.evaluateAll(u, e.Operands)...)
	case xref.OpOmit:
		return g.evaluate(u, e.Operands[0]).each(func(v value) value {
			v.omitted += e.Name
			return v
		})
	case xref.OpElse:
		return g.firstKnown(u, e.Operands)
	}
	return value{}
}

func (g *Graph) firstKnown(u *unit, choices []xref.Term) value {
	var fallback value
	for _, choice := range choices {
		m := g.meaningOf(u, choice)
		isMember := u.file.Terms[choice].Op == xref.OpMember
		if m.isKnown() || (isMember && m.found && isImplied(u.file.Terms[choice].Name)) {
			return m.value
		}
		if m.kind == foreign {
			fallback = m.value
		}
	}
	return fallback
}

// firstNamed gives the first choice that names a declaration or is known, a certain one before a guess.
// If there is none, any receiver of unknown type leaves the name open.
func (g *Graph) firstNamed(u *unit, choices []xref.Term) meaning {
	var guess, other meaning
	for _, choice := range choices {
		switch m := *g.meaningOf(u, choice); {
		case (len(m.named) > 0 || m.isKnown()) && !m.doubtful:
			return m
		case len(m.named) > 0 && len(guess.named) == 0:
			guess = m
		case m.kind == foreign:
			other.value = m.value
		default:
			other.open = other.open || m.open
		}
	}
	if len(guess.named) > 0 {
		return guess
	}
	return other
}

// extending keeps of what a name means the extensions that suit a receiver best. They are a guess if its type does not tell.
func (g *Graph) extending(d *dialect, found meaning, receiver value) meaning {
	var suiting []*declaration
	var known bindings
	best := possible
	for _, candidate := range found.named {
		if candidate.Receiver == xref.Unknown {
			continue
		}
		wanted := g.evaluate(candidate.unit, candidate.Receiver)
		score := misfit
		for _, alternative := range receiver.alternatives() {
			score = max(score, g.fit(alternative, wanted))
		}
		if wanted.kind == variable || (wanted.kind == foreign && wanted.name == "Any") {
			score = subtype
		}
		if score > best {
			suiting, known, best = nil, nil, score
		}
		if score == best {
			suiting, known = append(suiting, candidate), g.unify(d, known, wanted, receiver, 0)
		}
	}
	if len(suiting) == 0 {
		return meaning{}
	}
	m := g.meaningOfDecls(suiting, known)
	m.doubtful = best == possible
	return m
}

// isImplied reports whether a member stands for syntax. If a type has one, that is the answer, whatever its value.
func isImplied(name string) bool {
	return name == xref.Awaited || name == xref.Unwrapped || name == xref.Element || name == xref.Indexed || name == xref.Key
}

func (g *Graph) item(d *dialect, v value, position int) value {
	switch {
	case v.kind == tuple && position < len(v.parts):
		return v.parts[position]
	case v.kind == tuple:
		return value{}
	case v.kind == foreign:
		return holding(v)
	}
	if indexed := g.member(d, v, xref.Indexed, xref.AnySpace); indexed.found {
		return indexed.value
	}
	return g.member(d, v, xref.Element, xref.AnySpace).value
}

// meaningOfDecls is the meaning of a name that some declarations share.
func (g *Graph) meaningOfDecls(decls []*declaration, known bindings) meaning {
	var overloads []overload
	var values []value
	for _, d := range decls {
		if d.isCallable() {
			overloads = append(overloads, overload{d, known})
		} else {
			values = append(values, known.substitute(g.valueOf(d)))
		}
	}
	if len(overloads) > 0 {
		values = append(values, value{kind: function, overloads: overloads})
	}
	return meaning{value: unionOf(values...), named: decls, found: true}
}

// valueOf is the value of a declaration that is no function.
func (g *Graph) valueOf(d *declaration) value {
	switch d.Kind {
	case xref.Namespace:
		return value{kind: module, decl: d}
	case xref.Class, xref.Interface:
		return value{kind: instance, static: true, decl: d}
	case xref.TypeParameter:
		return value{kind: variable, static: true, decl: d}
	case xref.Alias, xref.Extension:
		return g.typeOf(d).withStatic(true)
	}
	return g.typeOf(d)
}

func (g *Graph) typeOf(d *declaration) value { return g.evaluate(d.unit, d.Type) }

// typeParams lists a declaration's type variables, with nil for one that cannot be found.
func (g *Graph) typeParams(d *declaration) []*declaration {
	params := make([]*declaration, len(d.TypeParams))
	for i, t := range d.TypeParams {
		if v := g.evaluate(d.unit, t); v.kind == variable {
			params[i] = v.decl
		}
	}
	return params
}

// bindArguments binds a declaration's type parameters. One that is left out is its parameter's bound.
func (g *Graph) bindArguments(d *declaration, arguments []value) (known bindings) {
	for i, param := range g.typeParams(d) {
		switch {
		case param == nil:
		case i < len(arguments):
			known = known.with(param, arguments[i])
		default:
			known = known.with(param, g.typeOf(param))
		}
	}
	return known
}

// ownInstance is a value of a type as the type's own methods see it.
func (g *Graph) ownInstance(d *declaration) value {
	if d.Kind == xref.Extension {
		return g.typeOf(d)
	}
	own := value{kind: instance, decl: d, parts: g.evaluateAll(d.unit, d.TypeParams)}
	for i, part := range own.parts {
		own.parts[i] = part.withStatic(false)
	}
	return own
}

// bound is what is known of any value of a type variable.
func (g *Graph) bound(v value) value {
	if v.decl.Kind == xref.TypeParameter {
		return g.typeOf(v.decl)
	}
	return g.ownInstance(v.decl)
}

// apply gives a generic type or function its type arguments.
func (g *Graph) apply(generic meaning, arguments []value) value {
	for _, d := range generic.named {
		if d.Kind == xref.Alias || (d.Kind == xref.Variable && len(d.TypeParams) > 0) {
			return g.bindArguments(d, arguments).substitute(generic.value)
		}
	}
	return generic.each(func(v value) value {
		switch v.kind {
		case instance:
			v.parts = arguments
		case foreign:
			v.parts = holding(append([]value{v}, arguments...)...).parts
		case function:
			overloads := make([]overload, len(v.overloads))
			for i, o := range v.overloads {
				overloads[i] = o
				for j, param := range g.typeParams(o.decl) {
					if j < len(arguments) && arguments[j].kind != unknown {
						overloads[i].bindings = overloads[i].bindings.with(param, arguments[j])
					}
				}
			}
			v.overloads = overloads
		}
		return v
	})
}
