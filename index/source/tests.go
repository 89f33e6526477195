package source

import (
	"github.com/archls/archls/index/lang"
)

// IsTest reports whether a path is a test or exists for tests, in any language.
func IsTest(name string) bool {
	if language := LanguageOf(name); language != nil {
		return language.IsTest(name)
	}
	return lang.IsFixture(name) || lang.InFolder(name, "test", "tests", "__tests__", "spec", "e2e") || lang.IsNamedLikeTest(name)
}
