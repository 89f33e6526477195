package jvm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang/syntax"
)

// ScopeName implements lang.Language. Kotlin's grammar has no fields.
func (Language) ScopeName(n, _ syntax.Node) string {
	if !among(n.Kind(), "class_declaration", "object_declaration", "method_declaration", "function_declaration") {
		return ""
	}
	return strings.Trim(cmp.Or(n.Field("name"), n.Child("simple_identifier"), n.Child("type_identifier")).Text(), "`")
}

// Remarks implements lang.RemarkFinder. Kotlin's grammar takes a comment below the imports into them.
func (Language) Remarks(root syntax.Node) []syntax.Node {
	return slices.DeleteFunc(slices.Collect(root.Child("import_list").Walk()), func(n syntax.Node) bool { return !n.IsComment() })
}
