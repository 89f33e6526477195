package symbolgraph

// This file evaluates calls: it chooses among overloads, and finds type arguments from the arguments.

import (
	"slices"

	"github.com/archls/archls/index/lang/xref"
)

// signature is one way to call a value. Its type variables are not yet substituted.
type signature struct {
	// decl is nil for a lambda, and for a class that declares no constructor.
	decl     *declaration
	params   []value
	result   func() value
	bindings bindings
	// generic lists the type variables that the arguments tell.
	generic []*declaration
}

func (s signature) param(position int) value {
	switch {
	case position < len(s.params):
		return s.params[position]
	case s.decl != nil && s.decl.Variadic && len(s.params) > 0:
		return s.params[len(s.params)-1]
	}
	return value{}
}

func (s signature) takes(count int) bool {
	return s.decl == nil || (int(s.decl.Required) <= count && (count <= len(s.params) || s.decl.Variadic))
}

// signatures lists the ways to call a value that is no union.
func (g *Graph) signatures(d *dialect, callee value, forwards int) []signature {
	switch {
	case forwards > maxForwards:
		return nil
	case callee.kind == lambda:
		return []signature{{params: callee.parts[1:], result: func() value { return callee.parts[0] }}}
	case callee.kind == function:
		signatures := make([]signature, len(callee.overloads))
		for i, o := range callee.overloads {
			signatures[i] = signature{
				decl: o.decl, params: g.evaluateAll(o.decl.unit, o.decl.Params), bindings: o.bindings, generic: g.typeParams(o.decl),
				result: func() value { return g.typeOf(o.decl) },
			}
		}
		return signatures
	case callee.static && callee.kind == instance:
		return g.constructors(callee)
	case callee.static && callee.kind == variable:
		return []signature{{result: func() value { return callee.withStatic(false) }}}
	case callee.kind == variable:
		return g.signaturesOfAny(d, g.bound(callee), forwards+1)
	case callee.kind != instance:
		return nil
	}
	if m := g.member(d, callee, xref.Callable, xref.AnySpace); m.found {
		return g.signaturesOfAny(d, m.value, forwards+1)
	}
	return g.signaturesOfAny(d, g.bindArguments(callee.decl, callee.parts).substitute(g.typeOf(callee.decl)), forwards+1)
}

// signaturesOfAny lists those of the first alternative that can be called.
func (g *Graph) signaturesOfAny(d *dialect, callee value, forwards int) []signature {
	for _, alternative := range callee.alternatives() {
		if signatures := g.signatures(d, alternative, forwards); len(signatures) > 0 {
			return signatures
		}
	}
	return nil
}

// constructors lists the ways to call a class: those of the nearest ancestor that has any.
func (g *Graph) constructors(class value) []signature {
	plain := signature{result: func() value { return g.ownInstance(class.decl) }, generic: g.typeParams(class.decl)}
	if len(class.parts) > 0 {
		plain.bindings = g.bindArguments(class.decl, class.parts)
	}
	var signatures []signature
	for _, ancestor := range g.lineageOf(class.decl).types {
		for _, child := range ancestor.decl.children {
			if child.Kind != xref.Constructor {
				continue
			}
			s := plain
			s.decl, s.params = child, g.evaluateAll(child.unit, child.Params)
			inherited := g.bindArguments(ancestor.decl, ancestor.parts)
			for i, param := range s.params {
				s.params[i] = inherited.substitute(param)
			}
			signatures = append(signatures, s)
		}
		if len(signatures) > 0 {
			return signatures
		}
	}
	return []signature{plain}
}

// How well an argument suits a parameter. A call's score is the sum over its arguments.
const (
	misfit   = -100
	possible = 0
	subtype  = 1
	exact    = 2
)

// choose picks the overload that suits the arguments best, and of equals the first.
func (g *Graph) choose(signatures []signature, arguments []value) signature {
	if len(signatures) == 1 {
		return signatures[0]
	}
	scores := make([]int, len(signatures))
	for i, s := range signatures {
		if !s.takes(len(arguments)) {
			scores[i] = misfit * (len(arguments) + 1)
		}
		for position, argument := range arguments {
			scores[i] += g.fit(argument, s.bindings.substitute(s.param(position)))
		}
	}
	return signatures[slices.Index(scores, slices.Max(scores))]
}

func (g *Graph) fit(argument, param value) int {
	if argument.kind == variable {
		argument = g.bound(argument)
	}
	switch {
	case param.kind == union:
		best := misfit
		for _, alternative := range param.parts {
			best = max(best, g.fit(argument, alternative))
		}
		return best
	case argument.kind == foreign && param.kind == foreign && argument.name != "" && argument.name == param.name:
		return exact
	case argument.kind == foreign && argument.name != "" && param.kind == instance && !param.decl.unit.isLibrary():
		return misfit
	case argument.kind == lambda && param.kind == lambda:
		return subtype
	case argument.kind != instance || param.kind != instance:
		return possible
	case argument.decl == param.decl:
		return exact
	}
	if _, ok := g.asAncestor(argument, param.decl); ok {
		return subtype
	}
	if argument.decl.unit.dialect.Dynamic && !param.decl.unit.isLibrary() {
		return possible // it may have the same members
	}
	return misfit
}

// instantiate binds a signature's type variables by the arguments of a call.
func (g *Graph) instantiate(d *dialect, s signature, arguments []value) bindings {
	known := s.bindings
	for position, argument := range arguments {
		known = g.unify(d, known, s.param(position), argument, 0)
	}
	return known
}

// settle gives the type variables that no argument told their bounds.
func (g *Graph) settle(s signature, known bindings) bindings {
	for _, param := range s.generic {
		if _, found := known.find(param); !found && param != nil {
			known = known.with(param, known.substitute(g.typeOf(param)))
		}
	}
	return known
}

// unify binds the type variables in pattern that are still free, so that it matches actual.
func (g *Graph) unify(d *dialect, known bindings, pattern, actual value, depth int) bindings {
	if depth > maxNesting || actual.kind == unknown || actual.kind == nothing {
		return known
	}
	var patterns, actuals []value
	switch pattern.kind {
	case variable:
		if _, found := known.find(pattern.decl); found || pattern.decl.Kind != xref.TypeParameter {
			return known
		}
		if pattern.static {
			actual = actual.withStatic(false)
		}
		return g.unify(d, known.with(pattern.decl, actual), g.typeOf(pattern.decl), actual, depth+1)
	case union:
		return g.unifyAlternatives(d, known, pattern, actual, depth)
	case tuple:
		patterns = pattern.parts
		for position := range patterns {
			actuals = append(actuals, actual.each(func(v value) value { return g.item(d, v, position) }))
		}
	case lambda, instance:
		patterns, actuals = g.corresponding(d, pattern, actual)
	}
	for i := range min(len(patterns), len(actuals)) {
		known = g.unify(d, known, patterns[i], actuals[i], depth+1)
	}
	return known
}

// unifyAlternatives tries a bare type variable last, so that `T | Promise<T>` takes T from inside a promise.
func (g *Graph) unifyAlternatives(d *dialect, known bindings, pattern, actual value, depth int) bindings {
	for _, bare := range []bool{false, true} {
		for _, alternative := range pattern.parts {
			if (alternative.kind == variable) == bare {
				known = g.unify(d, known, alternative, actual, depth+1)
			}
		}
	}
	return known
}

// corresponding pairs the parts of a generic type or a function type with those of a value that is given for it.
func (g *Graph) corresponding(d *dialect, pattern, actual value) (patterns, actuals []value) {
	if len(pattern.parts) == 0 {
		return nil, nil
	}
	if actual.kind == foreign {
		return pattern.parts, slices.Repeat([]value{holding(actual)}, len(pattern.parts))
	}
	if pattern.kind == instance {
		for _, alternative := range actual.alternatives() {
			if ancestor, ok := g.asAncestor(alternative, pattern.decl); ok {
				return pattern.parts, ancestor.parts
			}
		}
		if element := g.member(d, actual, xref.Element, xref.AnySpace); element.found {
			return []value{g.member(d, pattern, xref.Element, xref.AnySpace).value}, []value{element.value}
		}
	}
	wanted, given := g.signatures(d, pattern, 0), g.signaturesOfAny(d, actual, 0)
	if len(wanted) == 0 || len(given) == 0 {
		return nil, nil
	}
	return wanted[0].parts(), given[0].parts()
}

// parts lists a signature's result and parameters, as a lambda has them.
func (s signature) parts() []value {
	parts := append([]value{s.result()}, s.params...)
	for i, part := range parts {
		parts[i] = s.bindings.substitute(part)
	}
	return parts
}

// meaningOfCall is a call's result. It names what its callee names, narrowed to the overload that is called.
func (g *Graph) meaningOfCall(u *unit, callee meaning, argumentTerms []xref.Term) meaning {
	called := callee
	if callee.kind == unknown || (callee.kind == foreign && u.dialect.OpaqueCalls) {
		called.value = holdingIfForeign(callee.value)
		return called
	}
	arguments := g.evaluateAll(u, argumentTerms)
	called.value = g.call(u.dialect, callee.value, arguments)
	if callee.kind == function && len(callee.overloads) > 1 && u.dialect.Overloads {
		if chosen := g.choose(g.signatures(u.dialect, callee.value, 0), arguments).decl; slices.Contains(callee.named, chosen) {
			called.named = []*declaration{chosen}
		}
	}
	return called
}

func holdingIfForeign(v value) value {
	if v.kind == foreign {
		return holding(v)
	}
	return value{}
}

func (g *Graph) call(d *dialect, callee value, arguments []value) value {
	return callee.each(func(callee value) value {
		if callee.kind == foreign {
			result := holding(append([]value{callee}, arguments...)...)
			if callee.static {
				result.name = callee.name
			}
			return result
		}
		signatures := g.signatures(d, callee, 0)
		if len(signatures) == 0 {
			return value{}
		}
		s := g.choose(signatures, arguments)
		return g.settle(s, g.instantiate(d, s, arguments)).substitute(s.result())
	})
}

// expected is what a call wants at a position, as far as its other arguments tell.
func (g *Graph) expected(d *dialect, callee value, arguments []value, position int) value {
	return callee.each(func(callee value) value {
		if callee.kind == foreign {
			return holding(append([]value{callee}, arguments...)...)
		}
		signatures := g.signatures(d, callee, 0)
		if len(signatures) == 0 {
			return value{}
		}
		s := g.choose(signatures, arguments)
		return g.settle(s, g.instantiate(d, s, arguments)).substitute(s.param(position))
	})
}

// parameter is what a function of some type takes at a position.
func (g *Graph) parameter(d *dialect, function value, position int) value {
	if signatures := g.signaturesOfAny(d, function, 0); len(signatures) > 0 {
		return signatures[0].bindings.substitute(signatures[0].param(position)).asGuess(function.guessed)
	}
	return holdingIfForeign(function)
}

// unpack is the tuple of arguments from which a constructor makes a value.
func (g *Graph) unpack(d *dialect, constructor, made value) value {
	signatures := g.signaturesOfAny(d, constructor, 0)
	if len(signatures) == 0 {
		return holdingIfForeign(made)
	}
	s := signatures[0]
	known := g.unify(d, nil, s.result(), made, 0)
	for _, param := range g.typeVariables(s) {
		known = known.with(param, value{})
	}
	return known.substitute(value{kind: tuple, parts: s.params}).asGuess(made.guessed)
}

// typeVariables lists those of a signature and of the type that declares it.
func (g *Graph) typeVariables(s signature) []*declaration {
	if s.decl == nil {
		return s.generic
	}
	return slices.Concat(s.generic, g.typeParams(s.decl.parent()))
}
