// Package python reads Python and its stub files. Nothing is run: conditions
// other than TYPE_CHECKING are not evaluated, so every branch counts, and
// variants of one declaration are one symbol.
package python

import (
	"path"
	"regexp"
	"strings"

	"github.com/archls/archls/index/lang"
)

// Language is Python.
type Language struct{}

// Extensions implements lang.Language.
func (Language) Extensions() []string { return []string{".py", ".pyi"} }

// Fences implements lang.Language.
func (Language) Fences() map[string]string {
	return map[string]string{"python": ".py", "python3": ".py", "py": ".py", "py3": ".py", "pyi": ".pyi"}
}

var builtins = strings.Fields(`assert bool dict enumerate eval exit float format getattr hasattr input int isinstance
	iter len list map max min next open print range repr set sorted str sum super tuple type zip`)

// Traits implements lang.Language.
func (Language) Traits(extension string) lang.Traits {
	return lang.Traits{
		FingerprintVersion: 1, ShowsReceiver: true, NamesArguments: true, HashComments: true, IndentationMatters: extension == ".py",
		FunctionOpening: "def ", Builtins: builtins, PackageFile: "__init__.py", EnumOf: enumOf,
		Fence: "python", Docstring: docstring, Manifests: []string{"pyproject.toml", "setup.py"},
	}
}

// docstring matches a string that is the first statement of a function or a class. Lines of parameters end in no colon.
var docstring = regexp.MustCompile(`^(?:.*[^:\s]\s*\n)*.*:\s*\n\s*[rRuU]?(?:"""|''')((?s).*?)(?:"""|''')`)

var enumOf = lang.EnumByHead(regexp.MustCompile(`^class \w+\([^()]*(?:Enum|\b(?:Int)?Flag)[,)]`))

// IsTest implements lang.Language.
func (Language) IsTest(file string) bool {
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	return strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test") || name == "conftest" || name == "tests" ||
		lang.InFolder(file, "test", "tests") || lang.IsFixture(file)
}
