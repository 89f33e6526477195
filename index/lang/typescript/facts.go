package typescript

import (
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
)

// Facts implements lang.Language.
func (Language) Facts(tree *syntax.Tree) *lang.Facts {
	m := readModule(tree)
	facts := &lang.Facts{Aliases: m.aliases}
	for _, d := range m.declarations {
		facts.Decls = append(facts.Decls, d.Decl)
		for _, member := range d.members {
			if member.isField() {
				facts.Decls = append(facts.Decls, member.decl(d, lang.Field))
			}
		}
	}
	readImports(tree, m.exports, facts)
	return facts
}
