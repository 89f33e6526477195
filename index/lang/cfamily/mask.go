package cfamily

// A mask has the length of its source, so every offset holds in both. Only the grammar sees it:
// nodes read their text from the source. It can change the tree, and with that a fingerprint.
// No macro is expanded: what looks like one is hidden, and stays among the tokens.

import (
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

// mask is a source with what only the preprocessor understands overwritten.
type mask struct {
	source string
	// text is for the grammar. strays holds only the #include and #define lines that stand inside other code.
	text, strays []byte
	// code is all, less directives and masked branches.
	all, code tokens
	// idle lists what no fingerprint covers, such as includes and their guard.
	idle []text.Span
	// errors counts brackets that have no partner.
	errors       int
	open         []int
	conditionals []conditional
}

var (
	builtins   = lang.WordSet("void char short int long float double signed unsigned bool _Bool auto wchar_t")
	tags       = lang.WordSet("struct union enum class")
	specifiers = lang.WordSet(`static extern inline __inline __inline__ __forceinline virtual explicit constexpr consteval constinit
		register mutable thread_local _Thread_local __thread _Noreturn __extension__ typedef friend`)
	qualifiers = lang.WordSet("const volatile restrict __restrict __restrict__ typename template final")
	attributes = lang.WordSet("__attribute__ __attribute __declspec alignas _Alignas asm __asm __asm__ _Pragma __pragma")
	trailers   = lang.WordSet("const volatile noexcept throw override final requires try")
	controls   = lang.WordSet("if else for while do switch return case catch sizeof constexpr new decltype")
	openers    = lang.WordSet("namespace template typedef using class extern public private protected")
	decoration = regexp.MustCompile(`API|EXPORT|CALL|INLINE|UNUSED|EXTERN|ATTR|NORETURN|DECL|CONSTEXPR|DEPRECATED|NODISCARD|STATIC|cdecl|stdcall`)
)

// maxDepth bounds the recursion over brackets.
const maxDepth = 64

func newMask(source string) *mask {
	m := &mask{source: source, text: []byte(source), all: split(source)}
	m.flatten()
	m.block(m.code, "", 0)
	return m
}

func (m *mask) hide(ts tokens, alone bool) {
	for _, t := range ts {
		t.hidden, t.alone = true, t.alone || alone
		syntax.Fill(m.text, t.Span, ' ')
	}
}

// call returns the length of the word that ts starts with, and of its arguments if it has any.
func call(ts tokens) int {
	if ts.at(1).text == "(" {
		return min(2+ts[1].size, len(ts))
	}
	return 1
}

// block masks the declarations of a file, a namespace or the type of a name.
func (m *mask) block(ts tokens, class string, depth int) {
	for len(ts) > 0 && depth < maxDepth {
		if n := loner(ts, class); n > 0 {
			m.hide(ts[:n], true)
			ts = ts[n:]
			continue
		} else if label := ts[:min(3, len(ts))].index(":"); label < min(3, len(ts)) && ts[:1].has("public", "private", "protected") {
			m.hide(ts[1:label], true)
			ts = ts[label+1:]
			continue
		}
		stop := 0
		for ; stop < len(ts) && ts[stop].text != ";" && ts[stop].text != "{"; stop += 1 + ts[stop].size {
			if n := oldStyle(ts[stop:]); n > 0 && class == "" {
				m.hide(ts[stop+ts[stop].size+1:stop+n], true)
				stop += n
				break
			}
		}
		stop = min(stop, len(ts))
		end := min(stop+ts.at(stop).size+1, len(ts))
		m.head(ts[:stop], ts.at(stop).text == "{", depth)
		head := slices.DeleteFunc(slices.Clone(ts[:stop]), func(t *token) bool { return t.hidden })
		switch body := ts[min(stop+1, end):max(end-1, min(stop+1, end))]; {
		case ts.at(stop).text != "{":
		case head.has("namespace") && !head.has("(", "*", "=", "struct"), head.at(0).text == "extern" && len(head) == 2:
			m.block(body, "", depth+1)
		case head.has("struct", "union", "class") && !head.has("(", "enum") && (!head.has("=") || head.has("template")):
			m.block(body, head.at(head.index(":", "final")-1).text, depth+1)
		default:
			m.body(ts[stop:end], head.has("enum") && !head.has("("))
		}
		if ts.at(end).text == ";" && (!head.has("(") || (head.has("=") && !head.has("operator"))) {
			end++ // Only the semicolon after a function is one too many.
		}
		ts = ts[end:]
	}
}

// loner measures a macro that is a statement by itself, as BEGIN_NAMESPACE, or returns 0.
func loner(ts tokens, class string) int {
	from := 0
	if ts[0].text == "static" && ts.at(2).text == "(" {
		from = 1
	}
	first, n := ts[from], from+call(ts[from:])
	next := ts.at(n)
	switch {
	case first.text == "..." || first.text == "…" || (first.text == ";" && class != ""):
		return 1
	case first.text == "@" && ts[:min(2, len(ts))].has("interface", "implementation"): // Objective-C
		return min(ts.index("end")+1, len(ts))
	case class != "" && next.text == ":" && (first.text == "signals" || first.text == "Q_SIGNALS"):
		return 2
	case !first.isWord() || first.text == class || first.text == "operator" || attributes[first.text] || builtins[first.text] || controls[first.text]:
	case n == 1:
		if first.isMacro() && (next == &none || (next.isWord() && (next.breaks > 1 || (next.breaks > 0 && openers[next.text])))) {
			return n
		}
	case next.text == ";":
		return n + 1
	case next == &none, next.isWord() && next.breaks > 0 && (!trailers[next.text] || next.breaks > 1) && (ts.at(n+1).text != "(" || next.isMacro() || next.breaks > 1):
		return n
	}
	return 0
}

// oldStyle measures `(a, b) int a; char *b;` before a body, or returns 0.
func oldStyle(ts tokens) int {
	size := ts[0].size
	if next := ts.at(size + 1); ts[0].text != "(" || size%2 != 0 || (size > 2 && ts.at(2).text != ",") || !next.isWord() {
		return 0
	}
	for i, left := size+1, size/2; i < min(len(ts), 256) && left > 0 && ts[i].text != "{"; i++ {
		if ts[i].text == ";" {
			left--
			if ts.at(i+1).text == "{" {
				return i + 1
			}
		}
	}
	return 0
}

// head masks attributes, and the macros that a declaration or parameter has beyond one type and one name.
func (m *mask) head(ts tokens, braced bool, depth int) {
	var macros []tokens
	var plain, angles int
	var name *token
	var called, typed, closed bool
	settle := func() {
		want := 2
		if tag := ts.index("struct", "union", "class", "enum", "namespace"); tag < len(ts) && !called && ((braced && !ts.has("=")) || ts[tag].text == "class") {
			want = 1
		}
		for plain+len(macros) > want && len(macros) > 0 {
			i := slices.IndexFunc(macros, func(macro tokens) bool { return decoration.MatchString(macro[0].text) })
			if i < 0 && (name == nil || (!typed && want == 2 && macros[0][0].Start > name.Start)) {
				i = len(macros) - 1
			}
			i = max(i, 0)
			m.hide(macros[i], false)
			macros = slices.Delete(macros, i, i+1)
		}
		macros, plain, name, called, typed, closed = nil, 0, nil, false, false, false
	}
	for i := 0; i < len(ts) && depth < maxDepth && len(macros) < maxDepth; i++ {
		t, before, next := ts[i], ts.at(i-1).text, ts.at(i+1).text
		whole := ts[i : i+call(ts[i:])]
		switch {
		case t.hidden:
		case t.text == "<" && before != "operator":
			angles++
		case t.text == ">" && angles > 0:
			angles--
		case angles > 0:
		case attributes[t.text] && next == "(":
			m.hide(whole, false)
		case t.text == ",":
			settle()
		case t.text == ":", t.text == "=" && before != "operator", t.text == "->":
			settle()
			for i+1 < len(ts) && (ts[i+1].text != "," || t.text != "=") {
				i += 1 + ts[i+1].size
			}
		case t.text == "(" || t.text == "[":
			end := min(i+t.size, len(ts))
			if t.text == "(" && end > i {
				called = true
				if ts.at(i+1).isMacro() && ts.at(i+2).text == "*" && ts.at(end+1).text == "(" {
					m.hide(ts[i+1:i+2], false)
				}
				if !closed && (next == "*" || ts.at(end+1).text == "(") {
					plain++
				}
				if t.size == 2 && ts.at(i+1).isWord() && !closed && ts.at(end+1).text == "(" { // C++ takes `int (f)(a *b)` for a call
					m.hide(tokens{t, ts[end]}, false)
				}
				m.head(ts[i+1:end], false, depth+1)
			}
			i, closed = end, before != "decltype"
		case !t.isWord() || specifiers[t.text] || qualifiers[t.text] || tags[t.text] || trailers[t.text] || t.text == "namespace" || next == "::":
		case builtins[t.text]:
			if !typed {
				plain, name, typed = plain+1, t, true
			}
		case (!t.isMacro() && !strings.HasPrefix(t.text, "__")) || before == "::" || next == "<" || (tags[before] && !decoration.MatchString(t.text) && !braced):
			plain, name = plain+1, t
		case closed:
			m.hide(whole, false)
		case len(whole) > 1 && (ts.at(i+2).text == "*" || (next == "(" && ts.at(i+len(whole)).text == "(")):
			macros = append(macros, whole[:1])
		default:
			macros = append(macros, whole)
			if len(whole) > 1 && i+len(whole) == len(ts) && plain < 2 {
				macros, plain = macros[:len(macros)-1], plain+1
			} else {
				i += len(whole) - 1
			}
		}
	}
	settle()
}

// body makes a loop of each iteration macro, and masks elisions and the macros beside enumerators.
func (m *mask) body(ts tokens, enum bool) {
	for i, t := range ts {
		before := ts.at(i - 1).text
		if (!t.isWord() && t.text != "...") || t.hidden {
			continue
		}
		whole := ts[i : i+call(ts[i:])]
		switch next := ts.at(i + len(whole)); {
		case t.text == "..." || t.text == "…":
			if next.text == "}" || before == ";" || before == "{" {
				m.hide(whole[:1], true)
			}
		case attributes[t.text] && len(whole) > 1 && !strings.Contains(t.text, "asm"), enum && (ts[i-1].isWord() || (len(whole) > 1 && (before == "," || before == "{"))):
			m.hide(whole, true)
		case len(whole) > 3 && len(t.text) >= len("while") && !controls[t.text] && !enum && (next.text == "{" || next.isWord()) &&
			!trailers[next.text] && (before == ";" || before == "{" || before == "}" || before == ")" || before == "else"):
			syntax.Fill(m.text, t.Span, ' ')
			copy(m.text[t.Start:], "while")
		}
	}
}
