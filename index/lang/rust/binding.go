package rust

import (
	"strings"

	"github.com/archls/archls/index/lang"
)

// form is the sort of statement behind an import.
type form byte

const (
	formUse     form = 'u' // a glob has the name lang.All
	formCrate   form = 'c' // extern crate
	formFile    form = 'f' // mod x;
	formTest    form = 't' // #[cfg(test)] mod x;
	formInline  form = 'i' // mod x { }
	formBlock   form = 'b' // a block with imports of its own
	formMacro   form = 'm' // macro_rules!
	formCall    form = 'x' // a macro call that may declare anything
	formInclude form = 'n' // include!
)

// testBlock names the block that stands for the test code in a scope. It is linked only in a test file.
const testBlock = "?"

func isTestScope(scope string) bool { return strings.Contains(scope, testBlock) }

// binding is what an import adds to the module tree. Facts hold it in Import.Local.
type binding struct {
	form form
	// shared is `pub` of any reach on a use, #[macro_use] on a module or crate, and #[macro_export] on a macro.
	shared bool
	// scope is the dotted inline modules and blocks around it, and file its #[path].
	scope, name, file string
}

func (b binding) encode() string {
	shared := "-"
	if b.shared {
		shared = "+"
	}
	return string(b.form) + shared + b.scope + " " + b.name + " " + b.file
}

func bindingOf(i lang.Import) binding {
	b := binding{form: form(i.Local[0]), shared: i.Local[1] == '+'}
	b.scope, b.name, _ = strings.Cut(i.Local[2:], " ")
	b.name, b.file, _ = strings.Cut(b.name, " ")
	return b
}

// scoped spells Use.Name for a path: after its scope and a space, unless that is the file itself.
func scoped(scope, path string) string { return strings.TrimSpace(scope + " " + path) }

func unscoped(use lang.Use) (scope, path string) {
	space := strings.IndexByte(use.Name, ' ')
	return use.Name[:max(space, 0)], use.Name[space+1:]
}
