package lang

import (
	"regexp"
	"slices"
	"strings"
)

// A Language may implement the interfaces of this file. Test selection and entry points ask for each by name.

// TestRunner knows what a language's test runners are given.
type TestRunner interface {
	// HoldsTests reports whether a runner would be given a file. One that only helps tests is not.
	HoldsTests(file string, isTest bool, content func() string) bool
	// Governs reports whether a file of this base name settles how all code below it is built or tested.
	Governs(name string) bool
}

// PackageBuilder is a language that builds and tests a folder as a whole, where an init or a method can reach every file.
type PackageBuilder interface {
	// BuildsIn reports whether a file of any kind is part of the package in its folder.
	BuildsIn(file string) bool
	// Embeds reports whether a source file may compile in the files below its folder.
	Embeds(facts *Facts) bool
}

// Preloader is a language in which a file can run before all below its folder, with no import.
type Preloader interface {
	RunsFirst(file string) bool
}

// Configurer is a language whose test runners load files that their settings name.
type Configurer interface {
	// Configures reports whether a file of this base name, which nothing imports, is likely such a one.
	Configures(name string) bool
}

// Container is a language with frameworks that start a whole application for a test, and find its parts with no import.
type Container interface {
	// Starts names the framework by which a file does so, or is empty.
	Starts(facts *Facts) string
	// StartsForAll reports whether the runner then does so before any test, even one that does not ask for it.
	StartsForAll() bool
}

// Mocker is a language whose test runners put one file in place of another, with no import.
type Mocker interface {
	// Mocked returns the file that a mock stands for, or "". Without its extension, that may also be the name of a package.
	Mocked(file string) string
}

// Prototyper is a language in which callers reach a definition through another file, which the definition imports.
type Prototyper interface {
	// CalledThrough reports whether a function or method is called through a declaration of an imported file.
	CalledThrough(definition Decl, imported string, declaration Decl) bool
}

// Director is a language in which some comments are read by its tools.
type Director interface {
	IsDirective(comment string) bool
}

// Launcher knows the files at which a program starts.
type Launcher interface {
	IsMain(file string, facts *Facts, content func() string) bool
}

// CommandLister reads the commands that a language's manifest names.
type CommandLister interface {
	// Manifest is the manifest's base name.
	Manifest() string
	// Commands lists each file that a command may start from. Not all of them exist.
	Commands(manifest string, read func(file string) string) []Command
}

// Command is a way to start a program. Its kind is main, bin or script.
type Command struct {
	Kind, Name, Path string
}

// DeclaresMain reports whether the file declares a function or method called main.
func (f *Facts) DeclaresMain(kind DeclKind) bool {
	return slices.ContainsFunc(f.Decls, func(d Decl) bool { return d.Name == "main" && d.Kind == kind })
}

var testFileName = regexp.MustCompile(`^(test_.*|.*([._-](test|spec)|Tests?|TestCase|IT|Spec)\.\w+|Test[A-Z]\w*\.(java|kt))$`)

// IsNamedLikeTest reports whether a path follows one of the usual ways to name a test.
func IsNamedLikeTest(file string) bool {
	name := file[strings.LastIndexByte(file, '/')+1:]
	mayMatch := strings.Contains(name, "est") || strings.Contains(name, "pec") || strings.Contains(name, "IT") // spares most files the regexp
	return strings.HasPrefix(file, "t/") || (mayMatch && testFileName.MatchString(name))
}
