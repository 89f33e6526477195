package impact

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/source"
)

// This file is the one test selection: what `affected` lists is what `why` and hovers count.
//   - It errs towards too many. Besides imports it follows each tie that a language or a runner makes without one.
//   - It knows no language. Those ties come from the optional interfaces of package lang.
//   - It takes in each folder at most once for each purpose, so that a hover on a large node stays fast.

// testData matches a file that tests may read, and gives the folder of those tests.
var testData = regexp.MustCompile(`^(.*/)?src/\w+/resources/|^((?:.*/)?(?:tests?|__tests__))/`)

// Selection is the tests to run after a change.
type Selection struct {
	// Tests is sorted. Neither list is nil.
	Tests   []string
	Reasons []Reason
}

// Tests selects them.
func (seeds Seeds) Tests(snapshot *index.Snapshot) Selection {
	s := newSelection(snapshot)
	var assets []string
	for _, name := range slices.Concat(seeds.Changed, seeds.Tidied) {
		s.add(name)
		switch {
		case snapshot.Model.SelectsAllTests.Match(name):
			s.take(scope{folder: ".", tests: true})
			s.because(name, "it is listed under `selects_all_tests`")
		case s.addGoverned(name):
		case source.LanguageOf(name) != nil && !snapshot.ClassOf(name).IsFixture():
			s.addUntied(name)
		default:
			isBuiltIn := s.addUntied(name)
			if isNearTests := s.addReaders(name); !isBuiltIn && !isNearTests {
				assets = append(assets, name)
			}
		}
	}
	imported := s.addImportersOfAssets(assets)
	for _, name := range assets {
		if !seeds.IsArea && !imported[path.Base(name)] && !s.isInert(name) {
			s.takeProject(name, nil, "archls cannot tell what reads it")
		}
	}
	for _, name := range seeds.Users {
		s.add(name)
	}
	s.spread()
	s.addDeclared(seeds)
	selected := Selection{[]string{}, append([]Reason{}, s.reasons...)}
	for _, v := range slices.Sorted(slices.Values(s.queue)) {
		if s.HoldsTests(v) {
			selected.Tests = append(selected.Tests, s.Paths()[v])
		}
	}
	return selected
}

// addImportersOfAssets goes by base names, since the import of a style sheet or an image may not resolve. It returns those that it met.
func (s *selection) addImportersOfAssets(assets []string) map[string]bool {
	imported := map[string]bool{}
	for _, name := range assets {
		imported[path.Base(name)] = false
	}
	if len(assets) > 0 {
		s.addImporters(func(spec string) bool {
			_, isAsset := imported[path.Base(spec)]
			if isAsset {
				imported[path.Base(spec)] = true
			}
			return isAsset
		})
	}
	return imported
}

func (s *selection) addImporters(wanted func(spec string) bool) {
	s.addBelow(".", func(f *index.File) bool {
		imports := false
		for i := 0; f.Facts != nil && i < len(f.Facts.Imports); i++ {
			imports = wanted(f.Facts.Imports[i].Spec) || imports
		}
		return imports
	})
}

// IsTested reports whether any test reaches a file, or its node lists tests.
func IsTested(snapshot *index.Snapshot, name string) bool {
	s := newSelection(snapshot)
	s.add(name)
	s.spread()
	node := s.Owner(name)
	return (node != nil && len(node.Tests) > 0) || slices.ContainsFunc(s.queue, s.HoldsTests)
}

// selection is all the files that can behave differently.
type selection struct {
	*index.Snapshot
	seen  []bool
	queue []int32
	// spreadTo is how many of the queue have had their importers added.
	spreadTo int
	taken    map[scope]bool
	reasons  []Reason
	told     map[Reason]bool
}

// scope is some of the files below a folder: those of a language if one is set, and perhaps only tests.
type scope struct {
	folder   string
	language lang.Language
	tests    bool
	// shallow leaves out the folders within.
	shallow bool
}

func newSelection(snapshot *index.Snapshot) *selection {
	return &selection{Snapshot: snapshot, seen: make([]bool, len(snapshot.Paths())), taken: map[scope]bool{}, told: map[Reason]bool{}}
}

func (s *selection) add(name string) {
	if v, ok := s.Vertex(name); ok {
		s.addVertex(v)
	}
}

func (s *selection) addVertex(v int32) {
	if !s.seen[v] {
		s.seen[v] = true
		s.queue = append(s.queue, v)
	}
}

func (s *selection) addBelow(folder string, wanted func(*index.File) bool) {
	for v, end := s.Below(folder); v < end; v++ {
		if wanted(s.At(v)) {
			s.addVertex(v)
		}
	}
}

// take adds the files of a scope, and reports whether it has any.
func (s *selection) take(in scope) bool {
	found, known := s.taken[in]
	if !known {
		for v, end := s.Below(in.folder); v < end; v++ {
			f := s.At(v)
			isInPlace := (!in.shallow || path.Dir(f.Path) == in.folder) && (in.language == nil || source.LanguageOf(f.Path) == in.language)
			if isInPlace && (!in.tests || f.Class.IsTest() || s.HoldsTests(v)) {
				found = true
				s.addVertex(v)
			}
		}
		s.taken[in] = found
	}
	return found
}

// addGoverned adds the code that a manifest or a lock file governs, and reports whether name is one.
func (s *selection) addGoverned(name string) bool {
	for _, language := range source.Languages {
		if runner, ok := language.(lang.TestRunner); ok && runner.Governs(path.Base(name)) {
			if s.take(scope{folder: path.Dir(name), language: language}) {
				s.because(name, "it settles how all code in "+projectName(path.Dir(name))+" is built or run")
			}
			return true
		}
	}
	return false
}

// addUntied adds the package that a file is built into, even if the file is gone, and what it is a mock of. It reports whether there is such a package.
func (s *selection) addUntied(name string) (isBuiltIn bool) {
	for _, language := range source.Languages {
		if builder, ok := language.(lang.PackageBuilder); ok && builder.BuildsIn(name) {
			isBuiltIn = s.take(scope{folder: path.Dir(name), language: language, shallow: true}) || isBuiltIn
		}
		if mocker, ok := language.(lang.Mocker); ok && mocker.Mocked(name) != "" {
			mocked := mocker.Mocked(name)
			s.add(mocked)
			s.addImporters(func(spec string) bool {
				return strings.HasSuffix("/"+strings.TrimSuffix(mocked, path.Ext(mocked)), "/"+spec)
			})
		}
	}
	return isBuiltIn
}

// addReaders adds what may read a file that is no code: the tests near it, or else the code that embeds it.
// It reports whether the file is the data of some tests.
func (s *selection) addReaders(name string) bool {
	subject, isSnapshot := strings.CutSuffix(name, ".snap")
	isProseOrScript := format.IsDoc(name) || source.LacksParser(name) || path.Ext(name) == ".sh"
	switch at := testData.FindStringSubmatch(name); {
	case isSnapshot:
		s.add(strings.Replace(subject, "__snapshots__/", "", 1))
	case s.ClassOf(name).IsFixture():
		folder := path.Dir(name)
		for s.ClassOf(folder + "/").IsFixture() {
			folder = path.Dir(folder)
		}
		inPackage := slices.ContainsFunc(source.Languages, func(language lang.Language) bool {
			_, ok := language.(lang.PackageBuilder)
			return ok && s.take(scope{folder: folder, language: language, shallow: true})
		})
		if !inPackage {
			s.take(scope{folder: folder, tests: true})
		}
	case at != nil && !isProseOrScript:
		s.take(scope{folder: path.Clean(at[1] + at[2]), tests: true})
	default:
		s.addEmbedders(path.Dir(name))
		return false
	}
	return true
}

// addEmbedders adds the source files, in a folder or above it, that may compile in what it holds.
func (s *selection) addEmbedders(folder string) {
	for in := (scope{folder: folder, shallow: true}); !s.taken[in]; in.folder = path.Dir(in.folder) {
		s.taken[in] = true
		for _, name := range s.Files(in.folder) {
			builder, ok := source.LanguageOf(name).(lang.PackageBuilder)
			if facts := s.File(name).Facts; ok && facts != nil && builder.Embeds(facts) {
				s.add(name)
			}
		}
	}
}

// spread adds what imports the files so far, or is tied to them, at any depth.
func (s *selection) spread() {
	imports := Policy{Causes: inCode}
	for ; s.spreadTo < len(s.queue) || s.addContainers(); s.spreadTo++ {
		v := s.queue[s.spreadTo]
		f := s.At(v)
		s.addSetUp(v)
		if framework := s.ImportsUnseen(f.Path); framework != "" {
			s.takeProject(f.Path, source.LanguageOf(f.Path), framework+" imports it with no statement")
		}
		for _, e := range s.FileGraph().In(v) {
			if !s.seen[e.From] && imports.Follows(e) {
				s.addVertex(e.From)
			}
		}
		language := source.LanguageOf(f.Path)
		if _, ok := language.(lang.PackageBuilder); ok && !f.Class.IsTest() {
			s.take(scope{folder: path.Dir(f.Path), language: language, shallow: true})
		}
		if preloader, ok := language.(lang.Preloader); ok && preloader.RunsFirst(f.Path) {
			s.take(scope{folder: path.Dir(f.Path), language: language})
		}
		if prototyper, ok := language.(lang.Prototyper); ok && f.Facts != nil && !f.Class.IsTest() && !source.IsHeader(f.Path) {
			s.addPrototypes(v, prototyper)
		}
	}
}

// addPrototypes adds the files through which others call a file's definitions.
func (s *selection) addPrototypes(v int32, language lang.Prototyper) {
	for _, e := range s.FileGraph().Out(v) {
		imported := s.At(e.To)
		isCalledThrough := func(definition lang.Decl) bool {
			return definition.Kind <= lang.Method && slices.ContainsFunc(imported.Facts.Decls, func(d lang.Decl) bool {
				return language.CalledThrough(definition, imported.Path, d)
			})
		}
		if !s.seen[e.To] && imported.Facts != nil && slices.ContainsFunc(s.At(v).Facts.Decls, isCalledThrough) {
			s.addVertex(e.To)
		}
	}
}

// addDeclared adds the tests that the affected nodes list. Those may import nothing, as the tests of a whole program do.
func (s *selection) addDeclared(seeds Seeds) {
	if !slices.ContainsFunc(s.Model.Nodes, func(n *model.Node) bool { return len(n.Tests) > 0 }) {
		return
	}
	owners := map[*model.Node]bool{}
	isForTests := func(name string) bool { return s.ClassOf(name).IsForTests() }
	for _, name := range slices.DeleteFunc(slices.Clone(seeds.Changed), isForTests) {
		owners[s.Owner(name)] = true
	}
	for _, v := range seeds.Dependents(s.Snapshot).Order {
		owners[s.Owner(s.Paths()[v])] = true
	}
	delete(owners, nil)
	for owner := range owners {
		for _, node := range append(owner.Ancestors(), owner) {
			for _, prefix := range node.Tests {
				s.add(prefix.Value)
				s.take(scope{folder: prefix.Value})
			}
		}
	}
}
