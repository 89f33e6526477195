package cfamily

import (
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/text"
)

// scanned is a file with its directives taken out of its code.
type scanned struct {
	code     tokens
	includes []lang.Import
	// macros holds each #define, from its "#".
	macros []tokens
	// asides holds the other directives, and the code of branches that are passed over.
	asides      tokens
	names       []uint32
	annotations []text.Span
	errors      int
}

// conditional is an open #if.
type conditional struct {
	// depth counts the brackets that were open before it.
	depth int
	// passed is set while its code is passed over; inPassed if all of it is.
	passed, inPassed, uneven, guard bool
}

type scanner struct {
	scanned
	lexer        lexer
	nest         nest
	conditionals []conditional
	// line is the number of the line at the offset counted.
	line, counted int32
}

// scan reads every branch of a conditional as if they followed one another. Only
// the code under `#if 0` is passed over, and that after a branch that leaves a bracket open.
func scan(source string, withNames bool) *scanned {
	s := &scanner{lexer: lexer{source: source}}
	next := func() token {
		t := s.lexer.next()
		if withNames && t.class == word {
			s.names = append(s.names, lang.MemberKey(t.text))
		}
		return t
	}
	for t := next(); t.text != ""; {
		if t.text == "#" && t.breaks > 0 {
			line := tokens{t}
			for t = next(); t.text != "" && t.breaks == 0; t = next() {
				line = append(line, t)
			}
			s.directive(line)
			continue
		}
		if s.passing() {
			s.asides = append(s.asides, t)
		} else {
			s.nest.add(t)
		}
		t = next()
	}
	slices.Sort(s.names)
	s.names = slices.Clone(slices.Compact(s.names))
	s.code = s.nest.finish()
	s.errors, s.annotations = s.nest.errors, s.lexer.annotations
	return &s.scanned
}

func (s *scanner) passing() bool {
	return len(s.conditionals) > 0 && s.conditionals[len(s.conditionals)-1].passed
}

func (s *scanner) directive(line tokens) {
	top := len(s.conditionals) - 1
	switch line.at(1).text {
	case "include", "include_next", "import":
		s.include(line)
		return
	case "define":
		if s.isGuard(line) {
			s.asides, s.conditionals[0].guard = s.asides[:0], true
			return
		} else if line.at(2).class == word && !s.isShim(line) {
			s.macros = append(s.macros, line)
			return
		}
	case "if", "ifdef", "ifndef":
		never := len(line) == 3 && line[2].text == "0"
		s.conditionals = append(s.conditionals, conditional{depth: len(s.nest.open), passed: never || s.passing(), inPassed: s.passing()})
	case "else", "elif", "elifdef", "elifndef":
		if top >= 0 {
			c := &s.conditionals[top]
			c.uneven = c.uneven || c.depth != len(s.nest.open)
			c.passed = c.inPassed || c.uneven
		}
	case "endif":
		s.conditionals = s.conditionals[:max(top, 0)]
		return
	case "pragma":
		if line.at(2).text == "once" {
			return
		}
	}
	s.asides = append(s.asides, line...)
}

// isGuard reports whether a #define completes an include guard, whose test is all that came before.
func (s *scanner) isGuard(line tokens) bool {
	name := line.at(2).text
	return len(s.nest.tokens) == 0 && len(s.conditionals) == 1 && len(s.asides) <= 7 && s.asides.has("ifndef", "!") && s.asides.has(name) &&
		(len(line) == 3 || len(line) == 4 && line[3].text == "1" && strings.Contains(name, "_H"))
}

// isShim reports whether a #define only stands in for a function on some platforms, as
// `#define fdatasync fsync`. The name is the system's, and outlives the macro.
func (s *scanner) isShim(line tokens) bool {
	return len(line) == 4 && !isMacro(line[2]) && isName(line[3]) && !isMacro(line[3]) && len(s.conditionals) > 0 && !s.conditionals[len(s.conditionals)-1].guard
}

// include keeps the brackets of <x.h> in the Spec, since they change where it is looked for.
func (s *scanner) include(line tokens) {
	source, span := s.lexer.source, line.at(2).Span
	spec := span.In(source)
	if end := line.index(">"); spec == "<" && end < len(line) {
		span.End = line[end].End
		spec = span.In(source)
	} else if len(spec) > 2 && spec[0] == '"' && spec[len(spec)-1] == '"' {
		spec = spec[1 : len(spec)-1]
	} else {
		return // a macro gives the name
	}
	s.line += int32(strings.Count(source[s.counted:line[0].Start], "\n"))
	s.counted = line[0].Start
	s.includes = append(s.includes, lang.Import{Spec: strings.Clone(spec), Span: text.Span{Start: span.Start + 1, End: span.End - 1}, Line: s.line})
}
