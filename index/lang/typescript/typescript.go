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
	// plainMember matches after a property without a value, or a call that no parameter list could be.
	plainMember = regexp.MustCompile(`^['"]?\??:[^=({]*;$|^\s*\([('"]`)
	// neverDeclaring matches within an import, a comment or a function's parameters.
	neverDeclaring = regexp.MustCompile(`^import [^;=]*$|^\s*//|^(?:export )?(?:async )?function [^{}]*\([^{}]*$`)
	typeKeyword    = regexp.MustCompile(`\btype $`)
	specifierEnd   = regexp.MustCompile(`^(,| }| as )`)
	sealing        = regexp.MustCompile(`^(?:import [^;]*\{$|export (?:type )?\{$|(?:export )?(?:default )?(?:(?:async )?function\b|interface |enum |type \w|const [\w$]+\b).*(?:[{(\[<=]|=>)$)`)
)

// Seals reports whether the indented lines below a line at the margin can declare nothing but fields.
func (Language) Seals(line string) bool {
	// A value that starts on the next line may be a class, or be followed by more variables.
	return sealing.MatchString(line) && !strings.Contains(line, "class") && (!strings.Contains(line, "const ") || !strings.HasSuffix(line, "="))
}

// MayDeclare implements lang.Language.
func (Language) MayDeclare(before, after string) bool {
	if neverDeclaring.MatchString(before) || typeKeyword.MatchString(before) && specifierEnd.MatchString(after) {
		return false
	}
	return memberEnd.MatchString(after) && !plainMember.MatchString(after) && memberStart.MatchString(before) ||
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
