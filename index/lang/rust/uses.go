package rust

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
)

const spaces = " \t\r\n"

func isWordRune(c rune) bool { return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) }

// path reads the path that starts at a word. It goes by the text, since in a
// macro's arguments the grammar knows only tokens.
func (r *reader) path(word syntax.Node, scope string) {
	span, path := word.Span(), nameOf(word)
	if path == "$crate" {
		path = "crate"
	}
	if span.Start < r.pathEnd || path == "" || path[0] == '$' {
		return
	}
	// A comment may end in a dot, so only the word's own line tells.
	before := strings.TrimRight(r.source[:span.Start], " \t")
	if strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "..") {
		r.Members = append(r.Members, lang.MemberKey(path))
		return
	}
	if outer, ok := strings.CutSuffix(before, "::"); ok {
		if last, _ := utf8.DecodeLastRuneInString(outer); last == '>' || isWordRune(last) {
			r.Members = append(r.Members, lang.MemberKey(path))
			return
		}
		path = "::" + path
	}
	after := strings.TrimLeft(r.source[span.End:], spaces)
	for strings.HasPrefix(after, "::") {
		next := strings.TrimPrefix(strings.TrimLeft(after[2:], spaces), "r#")
		size := strings.IndexFunc(next, func(c rune) bool { return !isWordRune(c) })
		if size <= 0 {
			break
		}
		r.Members = append(r.Members, lang.MemberKey(next[:size]))
		path = path + "::" + next[:size]
		after = strings.TrimLeft(next[size:], spaces)
	}
	r.pathEnd = int32(len(r.source) - len(after))
	switch {
	case strings.HasPrefix(after, "!") && !strings.HasPrefix(after, "!="):
		path += "!"
	case strings.Contains(path, "::"):
	case word.Role() == "name" && word.Parent().Kind() != "struct_expression":
		return
	case !lang.IsCapitalised(path) && word.Kind() != "type_identifier" && !strings.HasPrefix(after, "(") && !strings.HasPrefix(after, "::<"):
		return // most likely a variable
	}
	if name := scoped(scope, path); !r.seen[name] && path != "Self" && !strings.HasPrefix(path, "Self::") {
		r.seen[name] = true
		r.Uses = append(r.Uses, lang.Use{Name: name, Import: lang.None, Line: word.Line()})
	}
}
