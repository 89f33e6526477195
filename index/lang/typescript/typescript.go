// Package typescript reads TypeScript and JavaScript, with or without JSX. It
// knows no types: the kind of an import and the signature of a declaration depend on
// syntax alone.
package typescript

import (
	"path"
	"strings"

	"github.com/archls/archls/index/lang"
)

// Language is TypeScript and JavaScript.
type Language struct{}

// Extensions implements lang.Language.
func (Language) Extensions() []string {
	return append([]string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"}, componentExtensions...)
}

// Fences implements lang.Language.
func (Language) Fences() map[string]string {
	return map[string]string{
		"ts": ".ts", "typescript": ".ts", "tsx": ".tsx", "mts": ".mts", "cts": ".cts",
		"js": ".js", "javascript": ".js", "jsx": ".jsx", "mjs": ".mjs", "cjs": ".cjs",
	}
}

var builtins = strings.Fields("eval fetch import parseInt require setInterval setTimeout super")

// Traits implements lang.Language.
func (Language) Traits(extension string) lang.Traits {
	return lang.Traits{
		FingerprintVersion: 1, FunctionOpening: "function ", Builtins: builtins, AsCalled: asCalled, EnumOf: lang.EnumByKeyword,
		Fence: "typescript", Manifests: []string{"package.json"}, Component: isComponent(extension),
	}
}

// IsTest implements lang.Language.
func (Language) IsTest(file string) bool {
	name := path.Base(file)
	for _, mark := range []string{".test.", ".spec.", ".test-d.", ".e2e.", ".e2e-spec.", ".cy."} {
		if strings.Contains(name, mark) {
			return true
		}
	}
	return lang.InFolder(file, "__tests__", "__mocks__", "test", "tests", "e2e") || lang.IsFixture(file)
}
