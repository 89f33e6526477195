// Package class decides what a file is for: the product, its tests, their data, or other
// people's code. It goes by the path and the model alone, so it also judges files of the past.
package class

import (
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
)

// Class is what sets a file apart from the product. The marks add up: the test of a vendored library has two.
type Class uint8

// Production is the class of a file that nothing sets apart.
const Production Class = 0

const (
	// Test is code that is a test or exists for tests.
	Test Class = 1 << iota
	// testAsset is any other file that lies among tests.
	testAsset
	fixture
	vendored
)

// IsTest reports whether the file is code that is a test or exists for tests.
func (c Class) IsTest() bool { return c&Test != 0 }

// IsForTests is IsTest for a file of any kind, such as a test's settings or its expected output.
func (c Class) IsForTests() bool { return c&(Test|testAsset) != 0 }

// IsFixture reports whether the file is test data, which may be broken on purpose.
func (c Class) IsFixture() bool { return c&fixture != 0 }

// IsVendored reports whether the file is other people's work, or a tool's.
func (c Class) IsVendored() bool { return c&vendored != 0 }

// TestFolders are the names that mark a folder of tests, where no language says otherwise.
var TestFolders = []string{"test", "tests", "__tests__", "spec", "e2e"}

// Of returns the class of any path, which need not exist. A folder's path ends in a slash.
func (r Rules) Of(file string) Class {
	forTests := r.scope.Tests.Match(file)
	if !forTests && r.scope.Production.Match(file) {
		return Production
	}
	class := Production
	if lang.IsFixture(file) {
		class |= fixture
	}
	if r.inUnclaimed(file, false, isVendored) {
		class |= vendored
	}
	language := source.LanguageOf(file)
	if language != nil {
		forTests = forTests || language.IsTest(file)
	} else {
		forTests = forTests || class.IsFixture() || lang.InFolder(file, TestFolders...) || lang.IsNamedLikeTest(file)
	}
	switch {
	case !forTests:
		return class
	case language != nil || source.LacksParser(file):
		return class | Test
	}
	return class | testAsset
}
