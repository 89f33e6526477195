package rust

// Macros are not expanded. Arguments that parse as expressions are read as such, and of any others the paths and the members.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/lang/xref"
)

// asArray opens a program in which a macro's arguments are the items of an array.
const asArray = "const _:T=["

// diverging lists the standard macros that do not return.
var diverging = strings.Fields("panic unreachable todo unimplemented bail")

func (r *xrefReader) macroCall(n syntax.Node) xref.Term {
	name, arguments := n.Field("macro"), n.Child("token_tree")
	r.Invoke(r.path(name, xref.Functions), xref.Arguments{})
	var first xref.Term
	if inner := arguments.Text(); arguments.First().Exists() {
		tree, err := grammar.Parse(asArray + inner[1:len(inner)-1] + "\n];")
		if err == nil && tree.Errors == 0 {
			r.Embedded(arguments.Span().Start+1-int32(len(asArray)), func() { first = cmp.Or(r.values(tree.Root().First().Field("value"))...) })
		} else {
			r.tokens(arguments)
		}
	}
	switch {
	case name.Text() == "vec":
		return r.Generic("Vec", first)
	case name.Text() == "format":
		return r.Foreign("String")
	case slices.Contains(diverging, name.Text()):
		return r.Nothing()
	}
	return xref.Unknown
}

// tokens reads each run such as a::B::c(…).d in a tree of tokens.
func (r *xrefReader) tokens(tree syntax.Node) {
	tokens := slices.DeleteFunc(slices.Collect(tree.Children()), syntax.Node.IsComment)
	textAt := func(i int) string {
		if i < 0 || i >= len(tokens) {
			return ""
		}
		return tokens[i].Text()
	}
	var value xref.Term
	for i, token := range tokens {
		isName := token.Kind() == "identifier" || token.Kind() == "self" || token.Kind() == "super" || token.Kind() == "crate" || token.Text() == "$crate"
		before, after := textAt(i-1), textAt(i+1)
		switch isOuter := after == "::"; {
		case token.Kind() == "token_tree" || token.Kind() == "token_repetition":
			r.tokens(token)
			value = r.Call(value)
		case token.Text() == "?":
			value = r.Member(value, xref.Unwrapped)
		case token.Text() == "." || token.Text() == "::":
		case !isName || after == ":" || (after == "=" && before != "."):
			value = xref.Unknown
		case before == "." && strings.HasPrefix(after, "("):
			value = r.Use(token, r.MemberIn(value, nameOf(token), xref.Functions))
		case before == ".":
			value = r.field(value, token)
		case before == "::":
			value = r.pathAfter(cmp.Or(value, r.Foreign("")), token, xref.AnySpace, isOuter)
		case token.Kind() == "self" && !isOuter:
			value = r.self
		default:
			local, isLocal := r.Local(nameOf(token))
			value = local
			if !isLocal || isOuter {
				value = r.head(token, xref.AnySpace, isOuter)
			}
		}
	}
}
