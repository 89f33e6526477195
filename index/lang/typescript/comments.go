package typescript

import (
	"slices"
	"strings"

	"github.com/archls/archls/index/lang/syntax"
)

// ScopeName implements lang.Language.
func (Language) ScopeName(n, _ syntax.Node) string {
	switch n.Kind() {
	case "function_declaration", "class_declaration", "method_definition":
		return n.Field("name").Text()
	case "call_expression": // it("title", () => {})
		arguments := n.Field("arguments")
		if strings.Contains(arguments.First().Kind(), "string") && slices.ContainsFunc(slices.Collect(arguments.Named()), isFunction) {
			return strings.Trim(arguments.First().Text(), "\"'`")
		}
	}
	return ""
}
