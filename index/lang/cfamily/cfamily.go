// Package cfamily reads C and C++ as one language, since a .h may be either.
//
// The grammars describe preprocessed code, so the macros and conditionals that
// would break them are masked before parsing.
package cfamily

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/smacker/go-tree-sitter/c"
	"github.com/smacker/go-tree-sitter/cpp"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
)

// Language is C and C++.
type Language struct{}

var (
	cGrammar   = syntax.NewGrammar(c.GetLanguage())
	cppGrammar = syntax.NewGrammar(cpp.GetLanguage())
	units      = []string{".c", ".cc", ".cpp", ".cxx", ".c++"}
	headers    = []string{".h", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".ipp", ".tcc", ".tpp"}
)

// Extensions implements lang.Language.
func (Language) Extensions() []string { return slices.Concat(units, headers) }

// Fences implements lang.Language.
func (Language) Fences() map[string]string {
	return map[string]string{"c": ".c", "h": ".h", "cpp": ".cpp", "c++": ".cpp", "cc": ".cpp", "cxx": ".cpp", "hpp": ".hpp"}
}

// Parse implements lang.Language. A .h is C++ unless it parses better as C.
func (Language) Parse(extension, source string) (*syntax.Tree, error) {
	if !strings.HasSuffix(source, "\n") {
		source += "\n"
	}
	m, grammar := newMask(source), cppGrammar
	if extension == ".c" {
		grammar = cGrammar
	}
	tree, err := grammar.ParseMasked(source, string(m.text))
	if err != nil {
		return nil, err
	}
	if extension == ".h" && tree.Errors > 0 && !m.code.has("::") {
		if second, err := cGrammar.ParseMasked(source, string(m.text)); err == nil && second.Errors < tree.Errors {
			tree = second
		}
	}
	tree.Extension = extension
	tree.Errors += m.errors
	return tree, nil
}

// Facts implements lang.Language. Members holds every name in the code and its macros,
// since a member of a class or a namespace is often named with nothing before it.
func (Language) Facts(tree *syntax.Tree) *lang.Facts {
	r := read(tree)
	facts := &lang.Facts{Imports: r.includes}
	for _, d := range r.declarations {
		facts.Decls = append(facts.Decls, d.Decl)
	}
	for _, t := range r.all {
		if t.isWord() {
			facts.Members = append(facts.Members, lang.MemberKey(t.text))
			facts.Identifiers = append(facts.Identifiers, lang.IdentifierKey(t.text)) // the grammar sees none in a macro
		}
	}
	slices.Sort(facts.Members)
	facts.Members = slices.Clone(slices.Compact(facts.Members))
	return facts
}

var testName = regexp.MustCompile(`^(?:tests?|unittests?)(?:[-_]|$)|[-_](?:tests?|unittests?|test_?utils?)$|[a-z0-9]Tests?$|\.test$`)

// Traits implements lang.Language.
func (Language) Traits(extension string) lang.Traits {
	return lang.Traits{FingerprintVersion: 1, Fence: "cpp", FunctionOpening: "void ", Header: isHeader(extension), AsCalled: asCalled, EnumOf: lang.EnumByKeyword}
}

// asCalled drops the const of a parameter itself, which binds only the function's body.
func asCalled(written string) string {
	inner := strings.LastIndexAny(written, "*&[>") + 1
	if strings.Contains(written, "[") {
		return written
	}
	return written[:inner] + strings.TrimPrefix(strings.Replace(" "+written[inner:], " const ", " ", 1), " ")
}

// IsTest implements lang.Language.
func (Language) IsTest(file string) bool {
	return testName.MatchString(stem(file)) || strings.HasPrefix(file, "t/") || lang.IsFixture(file) ||
		lang.InFolder(file, "test", "tests", "Test", "Tests", "unittest", "unittests", "unit-tests", "unit_tests", "testsuite")
}

func isHeader(file string) bool { return slices.Contains(headers, path.Ext(file)) }

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
