package rst

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/text"
)

// longestRole is how far before a backquote the name of a role is looked for.
const longestRole = 48

// codeRoles name a path or a symbol, by themselves or in a domain.
var codeRoles = []string{"file", "code", "literal", "func", "class", "meth", "mod", "attr", "data", "const", "exc", "obj", "deco", "type", "member", "var", "macro",
	"struct", "union", "enum", "enumerator", "any"}

func isCodeRole(role string) bool {
	domain, name, hasDomain := strings.Cut(role, ":")
	if !hasDomain {
		return slices.Contains(codeRoles, role)
	}
	return slices.Contains([]string{"py", "c", "cpp", "js"}, domain) && slices.Contains(codeRoles, name)
}

var (
	roleBefore = regexp.MustCompile(`:([a-zA-Z][\w:.+-]*):$`)
	roleAfter  = regexp.MustCompile(`^:([a-zA-Z][\w:.+-]*):`)
	bareURL    = regexp.MustCompile(`https?://[^\s<>()\[\]|"\x60]+`)
)

// mayOpen and mayClose are docutils's rules on what stands around inline markup.
func mayOpen(before, inside string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(inside)
	isQuoted := strings.Contains(`'' "" () [] {} <>`, string(last)+string(first))
	return inside != "" && !unicode.IsSpace(first) && (before == "" || unicode.IsSpace(last) || (isBoundary(last, `-:/'"<([{|`) && !isQuoted))
}

func mayClose(inside, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(inside)
	first, _ := utf8.DecodeRuneInString(after)
	return inside != "" && !unicode.IsSpace(last) && (after == "" || isBoundary(first, `-.,:;!?\/'")]}>|`))
}

func isBoundary(r rune, ascii string) bool {
	return unicode.IsSpace(r) || strings.ContainsRune(ascii, r) || (r > unicode.MaxASCII && unicode.IsPunct(r))
}

// markup is text in backquotes.
type markup struct {
	whole, inside text.Span
	role          string
	// isLink and isTarget are set by underscores after and before it.
	isLiteral, isLink, isTarget bool
}

// scan finds the markup in some text. Once a kind of mark finds no end, no later one is tried.
func scan(s string) (found []markup) {
	unclosed := map[string]bool{}
	for at := 0; ; {
		next := strings.IndexByte(s[at:], '`')
		if next < 0 {
			return found
		}
		open, mark := at+next, "`"
		if strings.HasPrefix(s[open:], "``") {
			mark = "``"
		}
		m, start := markup{isLiteral: mark == "``"}, open
		if role := roleBefore.FindStringSubmatch(s[max(at, open-longestRole):open]); role != nil && !m.isLiteral {
			m.role, start = role[1], open-len(role[0])
		} else if strings.HasSuffix(s[at:open], "_") {
			m.isTarget, start = true, open-1
		}
		at = open + len(mark)
		if unclosed[mark] || !mayOpen(s[:start], s[at:]) {
			continue
		}
		if !m.close(s, mark, start, at) {
			unclosed[mark] = true
			continue
		}
		found = append(found, m)
		at = int(m.whole.End)
	}
}

// close finds the end of markup that starts at start, and whose text starts at inside.
func (m *markup) close(s, mark string, start, inside int) bool {
	for at := inside; ; at++ {
		next := strings.Index(s[at:], mark)
		if next < 0 {
			return false
		}
		at += next
		end, role := at+len(mark), m.role
		suffix := s[end:min(len(s), end+longestRole)]
		underscores := len(suffix) - len(strings.TrimLeft(suffix, "_"))
		if after := roleAfter.FindStringSubmatch(suffix); after != nil && !m.isLiteral && role == "" {
			end, role = end+len(after[0]), after[1]
		} else if !m.isLiteral {
			end += underscores
		}
		isEscaped := !m.isLiteral && s[at-1] == '\\'
		if !isEscaped && mayClose(s[inside:at], s[end:]) {
			m.whole, m.inside, m.role, m.isLink = text.At(start, end), text.At(inside, at), role, underscores > 0
			return true
		}
	}
}

// inline reads the references in prose that starts on a line.
func (r *reader) inline(span text.Span, line int) {
	plainFrom := span.Start
	for _, m := range scan(span.In(r.Lines.Content)) {
		m.whole, m.inside = m.whole.Shift(int(span.Start)), m.inside.Shift(int(span.Start))
		r.plain(text.Span{Start: plainFrom, End: m.whole.Start}, line)
		plainFrom = m.whole.End
		r.reference(m, line >= r.pastEnd)
	}
	r.plain(text.Span{Start: plainFrom, End: span.End}, line)
}

// plain adds running text, and the URLs in it.
func (r *reader) plain(span text.Span, line int) {
	if line >= r.pastEnd {
		r.Plain = append(r.Plain, span)
	}
	for _, at := range bareURL.FindAllStringIndex(span.In(r.Lines.Content), -1) {
		r.AddBareURL(text.At(at[0], at[1]).Shift(int(span.Start)))
	}
}

func (r *reader) reference(m markup, isPresent bool) {
	words := r.withoutTitle(m.inside)
	written := words.In(r.Lines.Content)
	switch role := strings.TrimPrefix(m.role, "std:"); {
	case m.isTarget:
		r.AddLabel(written)
	case m.isLink:
		if words != m.inside && !strings.HasSuffix(written, "_") { // any other names a target, which is read where it stands
			r.AddLink(prose.URL, m.whole, words)
		}
	case role == "ref", role == "numref":
		r.AddLink(prose.ByLabel, m.whole, words)
	case role == "doc":
		r.page(m.whole, words)
	case role == "download":
		r.AddLink(prose.SourceFile, m.whole, words)
	case !isPresent:
	case role == "", role == "code", role == "literal", role == "file":
		r.AddCode(m.whole, m.inside)
	case isCodeRole(role) && !strings.HasPrefix(written, "!"): // which marks a name that is known to lead nowhere
		words.Start = words.End - int32(len(strings.TrimLeft(written, "~.")))
		r.AddCode(m.whole, words)
	}
}

// withoutTitle narrows "title <target>" to the target.
func (r *reader) withoutTitle(span text.Span) text.Span {
	if title, found := cutTitle(span.In(r.Lines.Content)); found {
		return text.Span{Start: span.Start + int32(len(title)+len("<")), End: span.End - 1}
	}
	return span
}

func cutTitle(words string) (title string, found bool) {
	open := strings.LastIndexByte(words, '<')
	if open < 0 || !strings.HasSuffix(words, ">") {
		return words, false
	}
	return words[:open], true
}

// plain returns a title as a reader sees it.
func plain(title string) string {
	var shown strings.Builder
	unmarked := strings.NewReplacer("*", "", `\`, "")
	at := int32(0)
	for _, m := range scan(title) {
		words := m.inside.In(title)
		if before, found := cutTitle(words); found && !m.isLiteral {
			words = strings.TrimSpace(before)
		}
		shown.WriteString(unmarked.Replace(title[at:m.whole.Start]) + words)
		at = m.whole.End
	}
	return shown.String() + unmarked.Replace(title[at:])
}
