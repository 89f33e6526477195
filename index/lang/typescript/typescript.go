// Package typescript reads TypeScript and JavaScript, with or without JSX. It
// knows no types: the kind of an import and the shape of a declaration depend on
// syntax alone.
package typescript

import (
	"path"
	"regexp"
	"strings"

	"github.com/archls/archls/index/lang"
)

// Language is TypeScript and JavaScript.
type Language struct{}

// Extensions implements lang.Language.
func (Language) Extensions() []string {
	return []string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"}
}

// Fences implements lang.Language.
func (Language) Fences() map[string]string {
	return map[string]string{
		"ts": ".ts", "typescript": ".ts", "tsx": ".tsx", "mts": ".mts", "cts": ".cts",
		"js": ".js", "javascript": ".js", "jsx": ".jsx", "mjs": ".mjs", "cjs": ".cjs",
	}
}

var (
	afterKeyword = regexp.MustCompile(`(?:\b(?:function|class|interface|type|enum|namespace|module|const|let|var|using)[\s*]+|\bexports\.)$`)
	// inBindings matches within a destructuring, a list of variables or a dotted namespace.
	inBindings  = regexp.MustCompile(`\b(?:const|let|var)\b.*[,{\[:]\s*$|\b(?:namespace|module)\s+[\w$.]+$`)
	memberStart = regexp.MustCompile(`(?:^|[{};,)]|^\s*[\w$]+:|\.\.\.)[\s*#'"]*(?:(?:public|private|protected|static|readonly|abstract|override|declare|async|get|set)[\s*#'"]+)*$`)
	memberEnd   = regexp.MustCompile(`^['"]?[?!]?\s*(?:[(<=:,]|$)`)
)

// MayDeclare implements lang.Language.
func (Language) MayDeclare(before, after string) bool {
	return memberEnd.MatchString(after) && memberStart.MatchString(before) ||
		afterKeyword.MatchString(before) || inBindings.MatchString(before)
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
