package cfamily

import (
	"slices"
	"strings"

	"github.com/archls/archls/index/text"
)

var (
	builtins   = set("void char short int long float double signed unsigned bool _Bool auto wchar_t")
	qualifiers = set("const volatile restrict __restrict __restrict__")
	tags       = set("struct union enum class typename")
	// specifiers say how a thing is stored or linked, not what it is.
	specifiers = set(`static extern inline __inline __inline__ __forceinline virtual explicit constexpr consteval constinit
		register mutable thread_local _Thread_local __thread _Noreturn __extension__ typedef`)
	attributes = set("__attribute__ __attribute __declspec alignas _Alignas asm __asm __asm__ _Pragma __pragma explicit")
	// operators look like calls.
	operators  = set("decltype typeof __typeof __typeof__ sizeof noexcept throw requires _Atomic")
	trailers   = set("const volatile noexcept throw override final requires try")
	statements = set("return if else for while do switch case goto break continue static_assert _Static_assert co_return co_await throw")
)

// isMacro reports whether a word is spelt as macros are.
func isMacro(t token) bool {
	return t.class == word && len(t.text) > 2 && !strings.ContainsFunc(t.text, func(r rune) bool { return r >= 'a' && r <= 'z' || r >= 0x80 })
}

func isName(t token) bool {
	return t.class == word && !builtins[t.text] && !qualifiers[t.text] && !specifiers[t.text] && !operators[t.text] && !attributes[t.text]
}

// plain drops specifiers and attributes.
func plain(ts tokens) tokens {
	out := make(tokens, 0, len(ts))
	for i := 0; i < len(ts); i++ {
		switch t := ts[i]; {
		case attributes[t.text] && ts.at(i+1).text == "(", t.text == "extern" && ts.at(i+1).class == quoted:
			i++
		case specifiers[t.text], t.text == "[" && t.inner.at(0).text == "[":
		default:
			out = append(out, t)
		}
	}
	return out
}

// hasType reports whether tokens name a type. Unless lenient, a word spelt as a macro does not count.
func hasType(ts tokens, lenient bool) bool {
	for i, t := range ts {
		if t.class == word && !qualifiers[t.text] && !tags[t.text] && (lenient || !isMacro(t) || tags[ts.at(i-1).text]) || t.text == "{" || t.text == "*" {
			return true
		}
	}
	return false
}

// pointed returns the name in `(*name)`, `(API *name[2])` or `(*name(int))`, and what follows it there.
func pointed(ts tokens, i int) (name token, after tokens, ok bool) {
	inner := plain(ts[i].inner)
	star := inner.index("*", "&", "^")
	if next := ts.at(i + 1).text; ts[i].text != "(" || next != "(" && next != "[" || star == len(inner) || inner.has(",") {
		return token{}, nil, false
	}
	for j := star; j < len(inner); j++ {
		if isName(inner[j]) {
			return inner[j], inner[j+1:], true
		} else if inner[j].text == "(" {
			return pointed(inner, j)
		}
	}
	return token{}, nil, true
}

// declarator reads a variable, field, parameter or typedef, given plain and folded. It returns
// no name for a type alone. typed is set if the type came before a comma.
func declarator(ts tokens, typed bool) (name token, rest tokens) {
	ts = ts[:ts.index("=")]
	end := len(ts)
	for i := 0; i < end; i++ {
		if ts[i].text == "(" {
			if name, _, ok := pointed(ts, i); ok {
				return name, ts
			} else if inner := ts[i].inner; len(inner) == 1 && isName(inner[0]) && ts.at(i+1).text == "(" {
				return inner[0], ts
			}
		}
		if t := ts[i].text; t == "[" || t == ":" {
			end = i
		}
	}
	for i := end - 1; i >= 0; i-- {
		t, before := ts[i], ts.at(i-1)
		switch {
		case t.text == "(" || t.text == "{" && i == end-1:
		case !isName(t) || tags[before.text] || !typed && !hasType(ts[:i], true):
			return token{}, ts
		case before.text == "::":
			if start := qualified(ts, i); !hasType(ts[:start], true) {
				return token{}, ts
			}
			return t, ts
		case (isMacro(t) || strings.HasPrefix(t.text, "__")) && isName(before) && !isMacro(before) && !tags[ts.at(i-2).text] && hasType(ts[:qualified(ts, i-1)], false):
			ts = slices.Concat(ts[:i], ts[end:]) // as in `int n UNUSED`
			end = i
		default:
			return t, ts
		}
	}
	return token{}, ts
}

// qualified returns where the name at i starts, with its `A<T>::B::`.
func qualified(ts tokens, i int) int {
	for ts.at(i-1).text == "::" {
		switch before := ts.at(i - 2); {
		case before.text == "<" && before.class == group:
			i -= 3
		case isName(before):
			i -= 2
		default:
			return i - 1
		}
	}
	return max(i, 0)
}

// maxHead bounds the search for a name, which a long table of macro calls would make quadratic.
const maxHead = 128

// signature is the head of a function.
type signature struct {
	name               token
	result, scope      tokens
	parameters         token
	template, trailing tokens
}

// asFunction reads a plain, folded head as a function's. class is the name of the class around it.
func asFunction(ts tokens, class string) (found signature, ok bool) {
	for i := 0; i < min(len(ts), maxHead) && ts[i].text != "=" && ts[i].text != ":"; i++ {
		s, start, list := signature{name: ts[i]}, i, i+1
		switch t := ts[i]; {
		case t.text == "operator" && ts[i:].has("("):
			if list = i + ts[i:].index("("); list == i+1 && ts.at(list+1).text == "(" {
				list++
			}
			s.name.text, s.name.End = "operator"+strings.ReplaceAll(display(ts[i+1:list]), " ", ""), ts[list-1].End
			if ts[i+1].class == word {
				s.name.text = "operator " + s.name.text[len("operator"):]
			}
		case t.text == "(" && len(t.inner) == 1 && isName(t.inner[0]) && ts.at(list).text == "(":
			s.name = t.inner[0]
		case t.text == "(":
			if name, after, is := pointed(ts, i); is && after.at(0).text == "(" {
				return signature{name: name, result: slices.Concat(ts[:i], ts[i+1:]), parameters: after[0]}, true
			} else if is {
				return found, ok
			}
			continue
		default:
			if ts.at(list).text == "<" {
				list++
			}
			if !isName(t) || ts.at(list).text != "(" || ts.at(list+1).text == "(" || holdsValues(ts[list].inner) {
				continue
			} else if _, _, is := pointed(ts, list); is {
				continue
			}
		}
		if ts.at(i-1).text == "~" {
			s.name.text, s.name.Start, start = "~"+s.name.text, ts[i-1].Start, i-1
		}
		from := qualified(ts, start)
		s.result, s.scope, s.parameters, s.trailing = ts[:from], ts[from:start], ts[list], ts[list+1:]
		if owners := words(s.scope); len(owners) > 0 {
			class = owners[len(owners)-1]
		}
		if strings.TrimPrefix(s.name.text, "~") == class || ts[i].text == "operator" {
			return s, true
		} else if !hasType(s.result, true) || s.result.has(".", "->", "<<") {
			continue
		} else if !isMacro(s.name) {
			return s, true
		} else if name, _ := declarator(s.result, false); !ok && (name.text == "" || isMacro(ts[0]) && len(s.result) == 2) {
			found, ok = s, true // unless a better name follows, as in `void PRINTF(f) die(...)`
		}
	}
	return found, ok
}

// holdsValues tells the arguments in `Timer t(5)` from parameters.
func holdsValues(list tokens) bool {
	return slices.ContainsFunc(list.folded().split(), func(piece tokens) bool {
		first := piece[0]
		return first.class == number || first.class == quoted || first.text == "&" || first.text == "nullptr" || first.text == "true" || first.text == "false" ||
			piece.at(1).text == "." || piece.at(1).text == "->"
	})
}

func words(ts tokens) []string {
	var found []string
	for _, t := range ts {
		if t.class == word {
			found = append(found, t.text)
		}
	}
	return found
}

// without returns tokens less the one at a span, however deep it lies.
func without(ts tokens, span text.Span) tokens {
	out := make(tokens, 0, len(ts))
	for _, t := range ts {
		if t.class == group && t.Covers(span) {
			t.inner = without(t.inner, span)
		}
		if t.Span != span {
			out = append(out, t)
		}
	}
	return out
}
