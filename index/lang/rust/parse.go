package rust

// A mask has the length of its source, so every offset holds in both. Only the grammar sees it:
// nodes read their text from the source. It can change the tree, and with that a fingerprint.

import (
	"regexp"
	"slices"
	"strings"

	grammars "github.com/smacker/go-tree-sitter/rust"

	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

var grammar = syntax.NewGrammar(grammars.GetLanguage())

// newer matches syntax that the grammar lacks. The part to hide is in a group.
var newer = regexp.MustCompile(`(unsafe)\s+extern\s*(?:"[\w-]+"\s*)?\{|\b(safe)\s+(?:fn|static)\b|&(raw\s+(?:const|mut))\b|` +
	`(\+\s*use<[^<>]*>)|#\[(unsafe)\(|\b(async)\s+(?:move\s*)?\||(~const|\[const\])\s|\b(const|auto)\s+trait\b|\bimpl\s+(const)\s`)

// Parse implements lang.Language. Macros that only wrap items, as cfg_if! does,
// are hidden from the parser, so that the items are read like any others.
func (Language) Parse(_, source string) (*syntax.Tree, error) {
	tree, err := grammar.Parse(source)
	if err != nil {
		return nil, err
	}
	masked := []byte(source)
	if tree.Errors > 0 && hideNewer(masked) {
		if second, err := grammar.ParseMasked(source, string(masked)); err == nil && second.Errors < tree.Errors {
			tree = second
		} else {
			masked = []byte(source)
		}
	}
	wrappers := wrappersIn(tree.Root())
	o := opener{closed: map[int32]bool{}}
	const maxTries = 4 // each costs a parse, and gives up the wrappers that broke the one before
	for range maxTries {
		o.masked, o.opened = slices.Clone(masked), nil
		for _, w := range wrappers {
			o.open(w)
		}
		if o.opened == nil {
			break
		}
		second, err := grammar.ParseMasked(source, string(o.masked))
		if err != nil {
			return nil, err
		}
		if second.Errors <= tree.Errors {
			return second, nil
		}
		if !o.closeBroken(second) {
			break
		}
	}
	return tree, nil
}

func hideNewer(masked []byte) bool {
	matches := newer.FindAllSubmatchIndex(masked, -1)
	for _, match := range matches {
		for group := range slices.Chunk(match[2:], 2) {
			if group[0] >= 0 {
				syntax.Fill(masked, text.At(group[0], group[1]), ' ')
			}
		}
		if masked[match[0]] == '#' { // any other name makes an ordinary attribute
			masked[match[0]+2] = 'u'
		}
	}
	return len(matches) > 0
}

// wrapper is a macro call whose arguments look like items.
type wrapper struct {
	start      int32
	bang, body syntax.Node
}

var startsItem = regexp.MustCompile(`^(?:(?:pub|use|mod|fn|struct|enum|union|impl|trait|const|static|type|unsafe|async|extern)\b|if\s*#|[\w:]+!\s*[{(\w])`)

func holdsItems(body syntax.Node) bool {
	for token := range body.Children() {
		if word := token.Text(); token.Span().Start > body.Span().Start && !token.IsComment() && word != "" && !strings.ContainsAny(word[:1], "#![") {
			return startsItem.MatchString(body.Text()[token.Span().Start-body.Span().Start:])
		}
	}
	return false
}

func wrappersIn(list syntax.Node) []wrapper {
	var found []wrapper
	for it := range items(list) {
		switch body := it.Child("token_tree"); {
		case it.test:
		case it.Kind() != "macro_invocation":
			if it.Kind() != "function_item" && it.Field("body").Kind() == "declaration_list" {
				found = append(found, wrappersIn(it.Field("body"))...)
			}
		case holdsItems(body):
			found = append(found, wrapper{it.Span().Start, it.Child("!"), body})
		}
	}
	return found
}

// opener hides wrappers, other than those that start at a closed offset.
type opener struct {
	masked []byte
	opened []text.Span
	closed map[int32]bool
}

// open turns `name! { items }` into `name!{} items`, and so the wrappers inside it.
func (o *opener) open(w wrapper) {
	masked := o.masked
	bang := w.bang.Span().Start
	body := w.body.Span()
	if o.closed[w.start] || int(body.End) > len(masked) || body.End-body.Start < 3 {
		return
	}
	syntax.Fill(masked, text.Span{Start: bang, End: body.Start + 1}, ' ')
	if masked[bang+2] <= ' ' {
		copy(masked[bang:], "!{}")
	} else {
		syntax.Fill(masked, text.Span{Start: w.start, End: bang}, ' ')
	}
	masked[body.End-1] = ' '
	o.opened = append(o.opened, text.Span{Start: w.start, End: body.End})
	o.openInside(w.body)
}

func (o *opener) openInside(body syntax.Node) {
	masked := o.masked
	tokens := slices.DeleteFunc(slices.Collect(body.Children()), syntax.Node.IsComment)
	arm, test, start, armEnd := int32(-1), false, int32(0), -1
	for i, token := range tokens {
		switch word := token.Text(); {
		case token.Kind() != "token_tree":
			if arm < 0 && ((word == "if" && strings.HasPrefix(strings.TrimLeft(body.Text()[token.Span().End-body.Span().Start:], spaces), "#")) || (word == "else" && i == armEnd)) {
				arm = token.Span().Start
			}
			if i > 0 && word != "!" && word != "::" && tokens[i-1].Text() != "::" {
				start = token.Span().Start
			}
			test = test && word != ";"
		case word[0] == '[':
			test = test || isTestAttribute(strings.Trim(word, "[]"))
		case arm >= 0: // of cfg_if!
			syntax.Fill(masked, text.Span{Start: arm, End: token.Span().Start + 1}, ' ')
			syntax.Fill(masked, text.Span{Start: token.Span().End - 1, End: token.Span().End}, ' ')
			if test {
				syntax.Fill(masked, token.Span(), ' ')
			} else {
				o.openInside(token)
			}
			arm, test, armEnd = -1, false, i+1
		default:
			if !test && i > 1 && tokens[i-1].Text() == "!" && word[0] == '{' && holdsItems(token) {
				o.open(wrapper{start, tokens[i-1], token})
			}
			test = test && word[0] != '{'
		}
	}
}

// closeBroken gives up the innermost wrapper around each syntax error, since it holds
// a language of its own, as bitflags! does. It reports whether there was one.
func (o *opener) closeBroken(tree *syntax.Tree) bool {
	before := len(o.closed)
	for n := range tree.Root().Walk() {
		if n.Kind() != "ERROR" && n.Span().Start < n.Span().End {
			continue
		}
		for _, span := range slices.Backward(o.opened) {
			if span.Touches(int(n.Span().Start)) {
				o.closed[span.Start] = true
				break
			}
		}
	}
	return len(o.closed) > before
}
