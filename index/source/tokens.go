package source

import (
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
)

// Tokens lists the tokens of a text as its language's parser finds them, without comments and without the
// quotes, commas, semicolons and parentheses that formatters move. Grouping and nesting are left to fingerprints.
func Tokens(file, content string) ([]string, error) {
	return Guard(func() ([]string, error) {
		language := LanguageOf(file)
		tree, err := language.Parse(path.Ext(file), content)
		if err != nil {
			return nil, err
		}
		director, hasDirectives := language.(lang.Director)
		var tokens []string
		var end int32
		var directive syntax.Node
		for n := range tree.Root().Walk() {
			isString := n.IsNamed() && strings.Contains(n.Kind(), "string")
			if n.Span().Start < end || (!n.IsLeaf() && !n.IsComment() && !isString) {
				continue
			}
			// What was masked from the parser lies between the nodes.
			tokens = append(tokens, strings.Fields(tree.Source[end:n.Span().Start])...)
			end = n.Span().End
			switch token := strings.TrimSpace(n.Text()); {
			case n.IsComment():
				continues := directive.Exists() && n.Line() == directive.Line()+1
				if continues || (hasDirectives && director.IsDirective(token)) {
					directive = n
					tokens = append(tokens, token)
				}
			case isString:
				tokens = append(tokens, withPlainQuotes(token))
			case !slices.Contains([]string{"", ",", ";", "(", ")"}, token):
				tokens = append(tokens, token)
			}
		}
		return append(tokens, strings.Fields(tree.Source[end:])...), nil
	})
}

// withPlainQuotes is the same for 'it\'s' and "it's".
func withPlainQuotes(literal string) string {
	// A prefix, such as Python's r, stays.
	if open := strings.IndexAny(literal, `"'`); open >= 0 && open < len(literal)-1 && literal[open] == literal[len(literal)-1] {
		literal = literal[:open] + "'" + literal[open+1:len(literal)-1]
	}
	return quoteEscapes.Replace(literal)
}

var quoteEscapes = strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\"`, `"`, "\r\n", "\n")
