package python

import (
	"github.com/archls/archls/index/lang/syntax"
)

// ScopeName implements lang.Language.
func (Language) ScopeName(n, child syntax.Node) string {
	if n.Kind() == "decorated_definition" && child.Role() != "definition" {
		n = n.Field("definition")
	}
	if n.Kind() == "function_definition" || n.Kind() == "class_definition" {
		return n.Field("name").Text()
	}
	return ""
}

// Remarks implements lang.RemarkFinder with the module's docstring.
func (Language) Remarks(root syntax.Node) []syntax.Node {
	if root.First().First().Kind() == "string" {
		return []syntax.Node{root.First()}
	}
	return nil
}
