package cfamily

import (
	"strings"

	"github.com/archls/archls/index/lang/syntax"
)

// ScopeName implements lang.Language. TEST(Suite, Name) is Suite::Name.
func (Language) ScopeName(n, _ syntax.Node) string {
	if n.Kind() != "function_definition" {
		return ""
	}
	declarator := n.Find("function_declarator")
	if name := declarator.Field("declarator").Text(); !strings.HasPrefix(name, "TEST") {
		return name
	}
	return strings.Join(strings.FieldsFunc(declarator.Field("parameters").Text(), func(r rune) bool { return strings.ContainsRune("(), \r\n", r) }), "::")
}

// Remarks implements lang.RemarkFinder. C++ keeps a file's declarations in namespaces.
func (Language) Remarks(root syntax.Node) (comments []syntax.Node) {
	for n := range root.Walk() {
		if around := n.Parent().Parent().Kind(); n.IsComment() && (around == "namespace_definition" || around == "linkage_specification") {
			comments = append(comments, n)
		}
	}
	return comments
}
