package typescript

import (
	"regexp"
	"strings"

	"github.com/archls/archls/index/lang/syntax"
)

// Formatters lay out the CSS, GraphQL, HTML and Markdown in some templates, and
// the tables of test.each. Only the words of those count.

var (
	embeddingTag  = regexp.MustCompile(`^(?:css|keyframes|createGlobalStyle|styled|gql|graphql|html|markdown|md)\b|\.(?:each|extend)$`)
	embeddingMark = regexp.MustCompile(`/\* (?:GraphQL|HTML) \*/[\s(]*$`)
	embeddedNoise = regexp.MustCompile(`(?s)/\*.*?\*/|<!--.*?-->|/>|[\s,;'"()]+`)
	embeddedValue = regexp.MustCompile(`\d*\.\d+`)
)

// isEmbedded reports whether a template holds code that formatters rewrite.
func isEmbedded(template syntax.Node) bool {
	switch parent := template.Parent(); parent.Kind() {
	case "call_expression":
		if template.Role() == "arguments" {
			return embeddingTag.MatchString(strings.TrimPrefix(parent.Field("function").Text(), "await "))
		}
	case "jsx_expression": // css={`…`} and <style jsx>{`…`}</style>
		holder := parent.Parent()
		if holder.First().Text() == "css" || holder.Field("open_tag").Field("name").Text() == "style" {
			return true
		}
	case "array":
		if isComponentOption(parent.Parent(), "styles") {
			return true
		}
	case "pair":
		if isComponentOption(parent, "template") || isComponentOption(parent, "styles") {
			return true
		}
	}
	const reach = 80
	parent := template.Parent()
	before := parent.Text()[:template.Span().Start-parent.Span().Start]
	before = before[max(0, len(before)-reach):]
	return strings.Contains(before, "*/") && embeddingMark.MatchString(before)
}

// isComponentOption reports whether pair sets an option of Angular's @Component.
func isComponentOption(pair syntax.Node, option string) bool {
	return pair.Kind() == "pair" && keyName(pair.Field("key")) == option &&
		pair.Parent().Parent().Parent().Field("function").Text() == "Component"
}

func embeddedPieces(template syntax.Node) []piece {
	pieces := rawPieces(template)
	for i, p := range pieces {
		words := embeddedValue.ReplaceAllStringFunc(p.text, numberValue)
		words = embeddedNoise.ReplaceAllStringFunc(words, func(noise string) string {
			if noise == "/>" {
				return ">"
			}
			return ""
		})
		pieces[i].text = strings.ToLower(words)
	}
	return pieces
}
