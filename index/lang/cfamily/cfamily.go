// Package cfamily reads C and C++ as one language, since a .h may be either.
//
// No grammar describes code that has not been preprocessed: one macro in an odd
// place costs it the declarations around. So declarations are read from tokens
// and brackets, where a macro costs at most its own statement.
package cfamily

import (
	"path"
	"regexp"
	"slices"
	"strings"

	grammars "github.com/smacker/go-tree-sitter/c"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

// Language is C and C++.
type Language struct{}

var (
	grammar = syntax.NewGrammar(grammars.GetLanguage())
	units   = []string{".c", ".cc", ".cpp", ".cxx", ".c++"}
	headers = []string{".h", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".ipp", ".tcc", ".tpp"}
)

// unitMark follows the last line of a tree's source if the file is no header.
// It is how Facts and Outline know that its types and macros are private.
const unitMark = "// unit"

// Extensions implements lang.Language.
func (Language) Extensions() []string { return slices.Concat(units, headers) }

// Fences implements lang.Language.
func (Language) Fences() map[string]string {
	return map[string]string{"c": ".c", "h": ".h", "cpp": ".cpp", "c++": ".cpp", "cc": ".cpp", "cxx": ".cpp", "hpp": ".hpp"}
}

// IsHeader reports whether a file is there to be included: it declares what other files may define.
func (Language) IsHeader(file string) bool { return slices.Contains(headers, path.Ext(file)) }

// Parse implements lang.Language. The tree holds only the comments that may be annotations.
func (Language) Parse(extension, source string) (*syntax.Tree, error) {
	if !strings.HasSuffix(source, "\n") {
		source += "\n"
	}
	file := scan(source, false)
	var comments strings.Builder
	for _, span := range file.annotations {
		comments.WriteString(text.Blank(source[comments.Len():span.Start]) + span.In(source))
	}
	if slices.Contains(units, extension) {
		source += unitMark
	}
	tree, err := grammar.ParseMasked(source, comments.String()+"\n")
	if err == nil {
		tree.Errors = file.errors
	}
	return tree, err
}

// Facts implements lang.Language. Members holds every name in the code, since
// a member of a class or a namespace is often named with nothing before it.
func (Language) Facts(tree *syntax.Tree) *lang.Facts {
	file := scan(tree.Source, true)
	facts := &lang.Facts{Imports: file.includes, Members: file.names}
	for _, d := range read(file, strings.HasSuffix(tree.Source, unitMark)).declarations {
		facts.Decls = append(facts.Decls, d.Decl)
	}
	return facts
}

var (
	beforeName = regexp.MustCompile(`^\s*(?:#\s*define\s+|(?:\}|[A-Za-z_\[~][^=;"]*)?)$`)
	beforeUse  = regexp.MustCompile(`^\s*(?:return|if|else|for|while|switch|case|goto)\b|(?:\.|->)$`)
)

// MayDeclare implements lang.Language.
func (Language) MayDeclare(before, after string) bool {
	before = strings.TrimPrefix(before, "\ufeff")
	if i := strings.LastIndexAny(before, "{};"); i >= 0 {
		before = before[i+1:]
	}
	if i := strings.LastIndexByte(before, '>'); i >= 0 && strings.Contains(before, "template") {
		before = before[i+1:]
	}
	before = strings.TrimLeft(strings.Replace(before, `extern "C"`, "", 1), " \t")
	return !strings.HasPrefix(after, ".") && !strings.HasPrefix(after, "->") && !beforeUse.MatchString(before) &&
		(beforeName.MatchString(before) || strings.Trim(before, "*&( ") == "" && !strings.HasPrefix(before, "* "))
}

var testName = regexp.MustCompile(`^(?:tests?|unittests?)(?:[-_]|$)|[-_](?:tests?|unittests?|test_?utils?)$|[a-z0-9]Tests?$|\.test$`)

// IsTest implements lang.Language.
func (Language) IsTest(file string) bool {
	return testName.MatchString(stem(file)) || strings.HasPrefix(file, "t/") || lang.IsFixture(file) ||
		lang.InFolder(file, "test", "tests", "Test", "Tests", "unittest", "unittests", "unit-tests", "unit_tests", "testsuite")
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

func set(words string) map[string]bool {
	members := map[string]bool{}
	for _, word := range strings.Fields(words) {
		members[word] = true
	}
	return members
}
