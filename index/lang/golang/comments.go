package golang

import (
	"strings"

	"github.com/archls/archls/index/lang/syntax"
)

// ScopeName implements lang.Language.
func (Language) ScopeName(n, _ syntax.Node) string {
	switch arguments := n.Field("arguments"); {
	case n.Kind() == "function_declaration", n.Kind() == "method_declaration":
		return n.Field("name").Text()
	case strings.HasSuffix(arguments.First().Kind(), "string_literal") && arguments.Child("func_literal").Exists(): // t.Run("title", func…)
		return strings.Trim(arguments.First().Text(), "\"'`")
	}
	return ""
}
