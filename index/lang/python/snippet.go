package python

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/text"
)

// line is a logical line of a snippet, from its first word to its last.
type line struct {
	// code is source with strings and comments overwritten; see codeOnly.
	source, code  string
	start, indent int
}

var opensDeclaration = regexp.MustCompile(`^\s*(?:async +)?(?:def|class) `)

// logicalLines also ends a line before a def or class, so that an unclosed
// bracket costs one declaration. A line that is only a comment has blank code.
func logicalLines(source string) []line {
	code := codeOnly(source)
	var lines []line
	start, end, depth := 0, 0, 0
	for physical := range strings.Lines(code) {
		end += len(physical)
		for i := range len(physical) {
			depth += nesting(physical[i])
		}
		continued := depth > 0 || strings.HasSuffix(strings.TrimSpace(physical), `\`) ||
			strings.HasPrefix(strings.TrimLeft(code[end:], " \t"), "->")
		if continued && end < len(code) && !opensDeclaration.MatchString(code[end:]) {
			continue
		}
		if words := strings.TrimSpace(source[start:end]); words != "" {
			from := start + strings.Index(source[start:end], words)
			lines = append(lines, line{words, code[from : from+len(words)], from, from - start})
		}
		start, depth = end, 0
	}
	return lines
}

// Snippet implements lang.Language. Each logical line is completed and parsed
// by itself, as a fence of signatures is not Python.
func (Language) Snippet(_, source string) []lang.Signature {
	type block struct{ indent, signature int }
	var signatures []lang.Signature
	var open []block
	for _, l := range logicalLines(source) {
		comment := strings.TrimSpace(l.code) == ""
		for !comment && len(open) > 0 && open[len(open)-1].indent >= l.indent {
			open = open[:len(open)-1]
		}
		var class *lang.Signature
		if len(open) > 0 {
			inner := open[len(open)-1]
			class = &signatures[inner.signature]
			if class.Kind != lang.Type || l.indent <= inner.indent {
				continue // a function's body declares nothing
			}
		}
		for _, b := range open {
			signatures[b.signature].Span.End = int32(l.start + len(l.source))
			signatures[b.signature].Head.End = signatures[b.signature].Span.End
		}
		signature, ok := l.header()
		switch {
		case ok:
			if class != nil {
				adopt(class, &signature)
			}
			open = append(open, block{l.indent, len(signatures)})
			signatures = append(signatures, signature)
		case class == nil:
			signatures = append(signatures, l.values()...)
		case isEllipsis(strings.TrimLeft(l.source, "# ")):
			class.Elided = true
		default:
			class.Members = append(class.Members, l.fields()...)
		}
	}
	return signatures
}

func isEllipsis(s string) bool { return strings.HasPrefix(s, "...") || strings.HasPrefix(s, "…") }

func adopt(class, member *lang.Signature) {
	member.Owner = class.Symbol()
	if member.Kind == lang.Function {
		member.Kind = lang.Method
	}
	if member.Name == "__init__" && !class.Callable {
		class.Callable, class.Params, class.ParamsSpan = true, member.Params, member.ParamsSpan
		class.Elided = class.Elided || member.Elided
	}
}

// headerStart matches up to the name: its groups are the keyword, the qualifier and the name.
var headerStart = regexp.MustCompile(`^(?:async +)?(?:(def|class) +)?((?:[\pL_][\pL\d_]*\.)*)([\pL_][\pL\d_]*)`)

// header reads a def, a class, or a signature with no keyword that cannot be a call.
func (l line) header() (signature lang.Signature, ok bool) {
	at := headerStart.FindStringSubmatchIndex(l.code)
	if at == nil {
		return signature, false
	}
	keyword, qualifier := l.code[max(at[2], 0):max(at[3], 0)], l.code[at[4]:at[5]]
	rest := l.from(at[6])
	head := rest.upToBody()
	signature, ok = head.signature()
	switch keyword {
	case "class":
		if plain, valid := head.declared("class ", ": pass"); valid {
			signature = signatureOf(plain[0]).ShiftStated(head.start - len("class "))
			ok = true
		}
		// Otherwise it is `class Name(a: int)`, which shows the constructor.
		signature.Kind = lang.Type
		signature.Elided = signature.Elided || isEllipsis(strings.TrimLeft(rest.source[len(head.source):], ": "))
	case "":
		ok = ok && l.source[at[7]] != ' ' && signatureMark.MatchString(head.code)
	}
	owner := strings.TrimSuffix(qualifier, ".")
	owner = owner[strings.LastIndexByte(owner, '.')+1:]
	if owner != "" && unicode.IsUpper([]rune(owner)[0]) {
		adopt(&lang.Signature{Decl: lang.Decl{Name: owner}}, &signature)
	}
	signature.Head = text.At(l.start, head.start+len(head.source))
	signature.Span = signature.Head
	return signature, ok
}

func (l line) from(offset int) line {
	return line{l.source[offset:], l.code[offset:], l.start + offset, l.indent}
}

// upToBody cuts a header at its colon, or before a closing comment.
func (l line) upToBody() line {
	end := 0
	for depth := 0; end < len(l.code) && (depth > 0 || l.code[end] != ':'); end++ {
		depth += nesting(l.code[end])
	}
	end = len(strings.TrimRight(l.code[:end], " \t\r\n;"))
	return line{l.source[:end], l.code[:end], l.start, l.indent}
}

// signatureMark matches an annotation, a result or a bare separator, none of which a call can have.
var signatureMark = regexp.MustCompile(`[(,]\s*(?:\**[\pL\d_]+\s*:|[*/]\s*[,)])|\)\s*->`)

// elision matches a "..." in the place of a parameter, with the comma after it.
var elision = regexp.MustCompile(`^\s*(?:\.\.\.|…)\s*(?:,|\)$|\n)`)

// signature reads `name(parameters) -> result`.
func (l line) signature() (lang.Signature, bool) {
	masked, elided := []byte(l.source), false
	if open := strings.IndexByte(l.code, '('); open >= 0 {
		end := closing(l.code, open)
		for i, depth := open, 0; i < end; i++ {
			depth += nesting(l.code[i])
			if depth > 1 || (i > open && l.code[i] != ',') {
				continue
			}
			if gap := strings.TrimSuffix(elision.FindString(l.code[i+1:end+1]), ")"); gap != "" {
				copy(masked[i+1:], strings.Repeat(" ", len(gap)))
				elided = true
			}
		}
	}
	elided = elided || strings.Contains(l.source, "# ...") || strings.Contains(l.source, "# …")
	l.source = strings.ReplaceAll(string(masked), "…", "...")
	declared, ok := l.declared("def ", ": pass")
	if !ok {
		return lang.Signature{}, false
	}
	signature := signatureOf(declared[0])
	signature.Elided = elided
	return signature.ShiftStated(l.start - len("def ")), true
}

// values reads constants and annotated names. Any other assignment is an example.
func (l line) values() []lang.Signature {
	declared, _ := l.declared("", "")
	var signatures []lang.Signature
	for _, d := range declared {
		if d.Kind != lang.Variable || d.annotation.Exists() {
			signatures = append(signatures, signatureOf(d).ShiftStated(l.start))
		}
	}
	return signatures
}

func (l line) fields() []lang.TypedName {
	declared, _ := l.declared("", "")
	var fields []lang.TypedName
	for _, d := range declared {
		d.Span = d.Span.Shift(l.start)
		fields = append(fields, d.part())
	}
	return fields
}

// declared parses the line between a prefix and a suffix. It fails on any syntax error.
func (l line) declared(prefix, suffix string) ([]declaration, bool) {
	if prefix == "" && !strings.ContainsAny(l.code, ":=") {
		return nil, false
	}
	tree, err := Language{}.Parse("", prefix+l.source+suffix)
	if err != nil || tree.Errors > 0 {
		return nil, false
	}
	declared := declarations(tree.Root())
	return declared, len(declared) > 0
}
