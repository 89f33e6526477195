package lang

import (
	"regexp"
	"strings"

	"github.com/archls/archls/index/text"
)

// TypeParameters lists a declaration's own type parameters. source is the text that its spans are in.
func (s Signature) TypeParameters(source string) []string {
	names := TypeParametersAt(source, s.NameSpan.End)
	// Java and Kotlin put them before the name, where a space tells them from a result's type arguments.
	before := text.Span{Start: s.Span.Start, End: s.NameSpan.Start}.In(source)
	if i := strings.IndexByte(before, '<'); i == 0 || (i > 0 && before[i-1] == ' ') {
		names = append(names, TypeParametersAt(source, s.Span.Start+int32(i))...)
	}
	return names
}

var identifier = regexp.MustCompile(`[\pL_$][\pL\pN_$]*`)

// TypeParametersAt reads the names in the brackets that open at an offset, if any do.
func TypeParametersAt(content string, at int32) []string {
	rest := content[min(int(at), len(content)):]
	if rest == "" || (rest[0] != '<' && rest[0] != '[') {
		return nil
	}
	var names []string
	depth := 0
	for i, r := range rest {
		switch {
		case strings.ContainsRune("<[({", r):
			depth++
		case strings.ContainsRune(">])}", r) && rest[i-1] != '=':
			depth--
			if depth == 0 {
				return names
			}
		}
		if i == 0 || (r == ',' && depth == 1) {
			if next := strings.TrimPrefix(strings.TrimSpace(rest[i+1:]), "const "); next != "" && !strings.ContainsAny(next[:1], ">]") {
				names = append(names, identifier.FindString(next))
			}
		}
	}
	return nil
}
