package rust

import (
	"github.com/archls/archls/index/lang/syntax"
)

// ScopeName implements lang.Language. An attribute stands beside its item, and has that one's name.
func (Language) ScopeName(n, _ syntax.Node) string {
	if n.Kind() == "attribute_item" {
		for sibling := range n.Parent().Named() {
			if sibling.Span().Start > n.Span().Start && sibling.Kind() != n.Kind() {
				n = sibling
				break
			}
		}
	}
	if n.Kind() == "function_item" || n.Kind() == "mod_item" {
		return n.Field("name").Text()
	}
	return ""
}
