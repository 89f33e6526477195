package change

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/text"
)

// governs maps the files that settle how all code below them is built or tested to the endings of that code.
var governs = []struct {
	name       *regexp.Regexp
	extensions string
}{
	{regexp.MustCompile(`^go\.(mod|sum|work)$`), ".go"},
	{regexp.MustCompile(`^(package(-lock)?\.json|yarn\.lock|pnpm-lock\.yaml|bun\.lockb?|tsconfig.*\.json|(jest|vite|vitest|babel)\.(config|setup|workspace)\..*)$`), ".ts .tsx .mts .cts .js .jsx .mjs .cjs"},
	{regexp.MustCompile(`^(conftest\.py|__init__\.py|pyproject\.toml|setup\.(py|cfg)|pytest\.ini|tox\.ini|(uv|poetry)\.lock|requirements.*\.txt)$`), ".py"},
	{regexp.MustCompile(`^(Cargo\.(toml|lock)|(build|lib|main|mod)\.rs)$`), ".rs"},
	{regexp.MustCompile(`^(pom\.xml|(build|settings)\.gradle(\.kts)?)$`), ".java .kt"},
	{regexp.MustCompile(`^(CMakeLists\.txt|meson\.build|Makefile)$`), ".c .cc .cpp .cxx"},
}

// testData matches a file that tests may read, and gives the folder of those tests.
var testData = regexp.MustCompile(`^(.*/)?src/\w+/resources/|^((?:.*/)?(?:tests?|__tests__))/`)

// selector walks from changed files to all that can behave differently. It errs towards too many.
type selector struct {
	*index.Snapshot
	seen  []bool
	queue []int32
}

func (s *selector) add(name string) {
	if v, ok := s.Vertex(name); ok && !s.seen[v] {
		s.seen[v], s.queue = true, append(s.queue, v)
	}
}

func (s *selector) addBelow(folder string, wanted func(*index.File) bool) {
	for v, end := s.Below(folder); v < end; v++ {
		if wanted(s.At(v)) {
			s.add(s.Paths()[v])
		}
	}
}

// addPackage adds the Go files of a folder, and reports whether it has any.
func (s *selector) addPackage(folder string) (found bool) {
	for _, name := range s.Files(folder) {
		if path.Ext(name) == ".go" {
			s.add(name)
			found = true
		}
	}
	return found
}

// addChanged adds a file, and what no import ties to it.
func (s *selector) addChanged(name string) {
	s.add(name)
	folder := path.Dir(name)
	for _, g := range governs {
		if g.name.MatchString(path.Base(name)) {
			s.addBelow(folder, func(f *index.File) bool { return slices.Contains(strings.Fields(g.extensions), path.Ext(f.Path)) })
			return
		}
	}
	if path.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go") {
		s.addPackage(folder) // it may be gone
	}
	s.add(strings.Replace(name, "__mocks__/", "", 1))
	if source.LanguageOf(name) != nil && !lang.IsFixture(name) {
		// What helps tests and is not imported is loaded by the runner, for all of them.
		if v, ok := s.Vertex(name); ok && s.At(v).Test && strings.Contains(strings.ToLower(path.Base(name)), "setup") && len(s.FileGraph().In(v)) == 0 && !s.holdsTests(s.At(v)) {
			s.addBelow(".", func(f *index.File) bool { return f.Test && source.LanguageOf(f.Path) == source.LanguageOf(name) })
		}
		return
	}
	s.addBelow(".", func(f *index.File) bool { // a style sheet or an image
		return f.Facts != nil && slices.ContainsFunc(f.Facts.Imports, func(i lang.Import) bool { return path.Base(i.Spec) == path.Base(name) })
	})
	if at := testData.FindStringSubmatch(name); at != nil && !lang.IsFixture(name) && !strings.HasSuffix(name, ".snap") && !format.IsDoc(name) && !source.LacksParser(name) && path.Ext(name) != ".sh" {
		s.addBelow(path.Clean(at[1]+at[2]), func(f *index.File) bool { return f.Test })
	} else if snapshots, ok := strings.CutSuffix(name, ".snap"); ok {
		s.add(strings.Replace(snapshots, "__snapshots__/", "", 1))
	} else if lang.IsFixture(name) {
		for lang.IsFixture(folder + "/") {
			folder = path.Dir(folder)
		}
		if !s.addPackage(folder) {
			s.addBelow(folder, func(f *index.File) bool { return f.Test })
		}
	} else {
		s.addEmbedders(name)
	}
}

// addEmbedders adds the Go package that compiles a file in.
func (s *selector) addEmbedders(name string) {
	if slices.Contains([]string{".s", ".syso"}, path.Ext(name)) {
		s.addPackage(path.Dir(name))
	}
	for folder := name; folder != "."; {
		folder = path.Dir(folder)
		for _, file := range s.Files(folder) {
			if f := s.File(file); f.Facts != nil && slices.ContainsFunc(f.Facts.Imports, func(i lang.Import) bool { return i.Spec == "embed" }) {
				s.add(file)
			}
		}
	}
}

func (s *selector) spread() {
	packages := map[string]bool{}
	for i := 0; i < len(s.queue); i++ {
		f := s.At(s.queue[i])
		for _, e := range s.FileGraph().In(s.queue[i]) {
			if e.Cause.Kind != graph.Trace {
				s.add(s.Paths()[e.From])
			}
		}
		switch folder, extension := path.Dir(f.Path), path.Ext(f.Path); {
		case extension == ".go" && !f.Test && !packages[folder]: // an init or a method can reach the whole package
			packages[folder] = s.addPackage(folder)
		case path.Base(f.Path) == "conftest.py" || path.Base(f.Path) == "__init__.py": // both run before all below them
			s.addBelow(folder, func(f *index.File) bool { return path.Ext(f.Path) == ".py" })
		case f.Facts != nil && !f.Test && !source.IsHeader(f.Path):
			s.addPrototypes(f)
		}
	}
}

// addPrototypes adds the files through which others call a file's definitions: headers, and in Rust the types of its methods.
func (s *selector) addPrototypes(f *index.File) {
	v, _ := s.Vertex(f.Path)
	for _, e := range s.FileGraph().Out(v) {
		if header := s.At(e.To); !s.seen[e.To] && (source.IsHeader(header.Path) || path.Ext(f.Path) == ".rs") && header.Facts != nil && slices.ContainsFunc(f.Facts.Decls, func(d lang.Decl) bool {
			return d.Kind <= lang.Method && slices.ContainsFunc(header.Facts.Decls, func(h lang.Decl) bool {
				return h.Name == d.Owner || (h.Name == d.Name && h.Owner == d.Owner && source.IsHeader(header.Path))
			})
		}) {
			s.add(header.Path)
		}
	}
}

// holdsTests reports whether a test runner would be given a file. What only helps tests is not.
func (s *selector) holdsTests(f *index.File) bool {
	switch extension := path.Ext(f.Path); {
	case lang.IsFixture(f.Path) || (!f.IsSource() && !IsTest(f.Path)):
		return false
	case extension == ".go":
		return strings.HasSuffix(f.Path, "_test.go")
	case extension == ".rs":
		return (f.Test && path.Base(path.Dir(f.Path)) == "tests") || rustTest.MatchString(s.Text(f.Path))
	case !f.IsSource():
		return source.LacksParser(f.Path) || extension == ".sh"
	}
	return f.Test && !source.IsHeader(f.Path) && (testName.MatchString(f.Path) || runsTests.MatchString(s.Text(f.Path)))
}

var rustTest = regexp.MustCompile(`#\[[\w:]*test`)

var runsTests = regexp.MustCompile(`(?m)^\s*((it|test|describe|suite|TEST\w*)(\.\w+)*\s*\(|(async )?def test|@[\w.]*Test\b|int main\b)`)

func (a *analyzer) selectTests() {
	s := &selector{Snapshot: a.Snapshot, seen: make([]bool, len(a.Paths()))}
	for _, e := range a.edits {
		s.addChanged(e.Name())
	}
	for _, name := range a.former {
		s.add(name)
	}
	s.spread()
	// A node's own list ties it to tests that import nothing, such as those of a whole program.
	for _, g := range a.Dependents.ByNode {
		if g.node != nil {
			for _, node := range append(g.node.Ancestors(), g.node) {
				for _, prefix := range node.Tests {
					s.add(prefix.Value)
					s.addBelow(prefix.Value, func(f *index.File) bool { return text.Within(f.Path, prefix.Value) })
				}
			}
		}
	}
	for _, v := range s.queue {
		if s.holdsTests(a.At(v)) {
			a.Tests = append(a.Tests, a.Paths()[v])
		}
	}
	a.Tests = sorted(a.Tests)
}

// isTested reports whether any test reaches a file.
func (a *analyzer) isTested(name string) bool {
	s := &selector{Snapshot: a.Snapshot, seen: make([]bool, len(a.Paths()))}
	s.add(name)
	s.spread()
	node := a.Owner(name)
	return (node != nil && len(node.Tests) > 0) || slices.ContainsFunc(s.queue, func(v int32) bool { return s.holdsTests(a.At(v)) })
}
