// Package runners finds the test in the source that a test runner's result names. A result does not
// say its runner, so each runner's way of naming is tried in turn.
package runners

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/archls/archls/index/input/results"
	"github.com/archls/archls/index/lang"
)

// Place is where the test of a result is written.
type Place struct {
	File string
	// Scopes holds its classes or suites and then its name, as a TestLink spells them.
	Scopes     []string
	Parameters string
	// Summed is set if the enclosing test has a result of its own that includes this one.
	Summed bool
	// Around is set if the result is not a test's own, but that of loading or setting up
	// all that lies within the scopes.
	Around bool
}

// HasTitles reports whether the scopes are string literals, as in JavaScript, rather than names.
func (p Place) HasTitles() bool { return isScript(p.File) }

// Printed returns the text of some scopes as the runner prints it.
func (p Place) Printed(scopes string) string {
	if p.HasTitles() {
		return unescapeTitle(scopes)
	}
	return scopes
}

// IsPackage reports whether the place is one file of a Go package that failed as a whole.
func (p Place) IsPackage() bool { return p.Around && path.Ext(p.File) == ".go" }

// Workspace is where a Finder looks.
type Workspace struct {
	// Root is the workspace's folder on the disk, and Project the folder in it that holds the requirements.
	Root, Project string
	// Paths is sorted.
	Paths     []string
	Text      func(path string) string
	TestLinks func(path string) []lang.TestLink
}

// Finder finds the tests that results name. It looks among all files, linked or not,
// so that a test is never taken for its namesake.
type Finder struct {
	workspace Workspace
	// anchors holds the folders that the runner may have run in, likeliest first.
	anchors []string
	byStem  map[string][]string
	modules map[string][]string
	// goModules and crates give the folder for a name.
	goModules, crates map[string]string
	goFiles           map[string][]string
	goTests           map[string]map[string]Place
	scripts           *scriptTitles
	methods           map[string][]jvmMethod
}

var crateName = regexp.MustCompile(`(?m)^\[package\][^\[]*?^name\s*=\s*["']([^"']+)`)

// NewFinder lists the files that may hold tests.
func NewFinder(workspace Workspace) *Finder {
	f := &Finder{workspace: workspace, byStem: map[string][]string{}, goModules: map[string]string{}, crates: map[string]string{},
		goFiles: map[string][]string{}, goTests: map[string]map[string]Place{}, methods: map[string][]jvmMethod{}}
	for _, file := range workspace.Paths {
		folder, name := path.Dir(file), path.Base(file)
		switch {
		case name == "go.mod":
			f.goModules[modfile.ModulePath([]byte(workspace.Text(file)))] = folder
		case name == "Cargo.toml":
			if crate := crateName.FindStringSubmatch(workspace.Text(file)); crate != nil {
				f.crates[crate[1]] = folder
			}
		case strings.HasSuffix(name, "_test.go"):
			f.goFiles[folder] = append(f.goFiles[folder], file)
		case isScript(name) || slices.Contains([]string{".py", ".java", ".kt", ".scala", ".groovy"}, path.Ext(name)):
			stem := lastDotted(dottedPath(name))
			f.byStem[stem] = append(f.byStem[stem], file)
		}
	}
	return f
}

// Enter prepares for the results of a file in a folder of the workspace.
func (f *Finder) Enter(folder string) {
	f.anchors, f.modules = nil, map[string][]string{}
	for ; folder != "." && folder != "/"; folder = path.Dir(folder) {
		f.anchors = append(f.anchors, folder)
	}
	f.anchors = append(f.anchors, f.workspace.Project, ".")
}

func dottedPath(file string) string {
	return strings.NewReplacer("/", ".", `\`, ".").Replace(strings.TrimSuffix(file, path.Ext(file)))
}

func lastDotted(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// module lists the files that a dotted path may mean, from a folder inside or above the workspace.
func (f *Finder) module(name string) []string {
	if files, known := f.modules[name]; known {
		return files
	}
	var below, above []string
	for _, file := range f.byStem[lastDotted(name)] {
		if dotted := "." + dottedPath(file); strings.HasSuffix(dotted, "."+name) {
			below = append(below, file)
		} else if strings.HasSuffix(name, dotted) && f.isRoot(strings.TrimSuffix(name, dotted)) {
			above = append(above, file)
		}
	}
	for _, anchor := range f.anchors {
		if exact := slices.DeleteFunc(slices.Clone(below), func(file string) bool { return dottedPath(file) != dottedPath(path.Join(anchor, name)+".x") }); len(exact) > 0 {
			below = exact
			break
		}
	}
	f.modules[name] = below
	if len(below) == 0 && len(above) > 0 {
		f.modules[name] = []string{slices.MaxFunc(above, func(a, b string) int { return len(a) - len(b) })}
	}
	return f.modules[name]
}

// isRoot reports whether a dotted path may be where the workspace lay when the tests ran:
// it is absolute, or ends in the workspace's own name.
func (f *Finder) isRoot(name string) bool {
	return strings.HasPrefix(name, ".") || strings.Contains(name, ":.") || strings.HasSuffix("."+name, "."+lastDotted(dottedPath(f.workspace.Root+".x")))
}

// Find lists the tests that a result may be of.
func (f *Finder) Find(c results.Case) []Place {
	if c.NodeID != "" {
		place := NodePlace(c.NodeID)
		return placesIn(withExtension(f.module(dottedPath(place.File)), ".py"), place)
	}
	finders := []func(results.Case) []Place{f.inGo, f.inRust, f.inClass, f.inScript}
	if c.Class == nodeTestClass {
		finders = []func(results.Case) []Place{f.inNodeTest, f.inClass}
	}
	for _, find := range finders {
		if places := find(c); len(places) > 0 {
			return places
		}
	}
	return nil
}

func withExtension(files []string, extension string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return path.Ext(file) != extension })
}

func placesIn(files []string, place Place) (places []Place) {
	for _, place.File = range files {
		places = append(places, place)
	}
	return places
}

// NodePlace reads one of pytest's node ids.
func NodePlace(nodeID string) Place {
	file, test, _ := strings.Cut(nodeID, "::")
	test, parameters := cutParameters(test)
	return Place{File: file, Scopes: strings.Split(test, "::"), Parameters: parameters}
}

// xdistGroup is what `pytest --dist loadgroup` adds to a name.
var xdistGroup = regexp.MustCompile(`@[^\]]*$`)

// cutParameters parts "name[parameters]".
func cutParameters(written string) (name, parameters string) {
	name, parameters, _ = strings.Cut(xdistGroup.ReplaceAllString(written, ""), "[")
	return name, strings.TrimSuffix(parameters, "]")
}

// A runner names a subtest after its test: `test_a (i=1)`, `test_a [message]`, `test_a[parameters] (i=1)`.
var (
	subtest             = regexp.MustCompile(`(?s)^([\pL\pN_$]+)[^\pL\pN_$\[]`)
	parametrizedSubtest = regexp.MustCompile(`(?s)^([\pL\pN_$]+\[[^\[\]]*\]) [(\[]`)
)

// testOf cuts the name of a failed subtest to that of its test, which must not pass
// though the runner may say so. A subtest that passed says nothing of its test.
func testOf(c results.Case, name string) string {
	for _, pattern := range []*regexp.Regexp{subtest, parametrizedSubtest} {
		if match := pattern.FindStringSubmatch(name); match != nil && c.Outcome.IsFailure() {
			return match[1]
		}
	}
	return name
}

// inClass reads the names of pytest, pkg.module.Class, and of the JVM's runners, pkg.Class$Inner.
func (f *Finder) inClass(c results.Case) (places []Place) {
	if c.Class == "" && c.Outcome != results.Passed { // pytest could not load the module, or skipped it
		if modules := withExtension(f.module(c.Name), ".py"); len(modules) > 0 {
			return placesIn(modules, Place{Around: true})
		}
	}
	if isScript(c.File) || isScript(c.Class) {
		return nil
	}
	class := cmp.Or(c.Class, c.Suite)
	parts := strings.Split(strings.ReplaceAll(class, "$", "."), ".")
	for n := len(parts); n > 0 && len(places) == 0; n-- {
		for _, file := range f.module(strings.Join(parts[:n], ".")) {
			switch {
			case isScript(file):
			case c.Class == c.Name && strings.Contains(class, " "): // jest's "api.get works" is no module
			case path.Ext(file) != ".py":
				places = append(places, f.inJVM(file, parts[n-1:], c)...)
			case c.Name == "":
				places = append(places, Place{File: file, Scopes: parts[n:], Around: true})
			case c.Class != c.Name && c.Class != "":
				name, parameters := cutParameters(testOf(c, c.Name))
				places = append(places, Place{File: file, Scopes: slices.Concat(parts[n:], []string{name}), Parameters: parameters})
			}
		}
	}
	return places
}

// inGo reads an import path and TestName/sub_test.
func (f *Finder) inGo(c results.Case) []Place {
	for _, importPath := range []string{c.Class, c.Suite} {
		for module := importPath; module != "" && module != "." && module != "/"; module = path.Dir(module) {
			folder, found := f.goModules[module]
			if !found {
				continue
			}
			tests := f.goPackage(path.Join(folder, importPath[len(module):]))
			top, rest, _ := strings.Cut(c.Name, "/")
			top = testOf(c, top)
			if c.Outcome != results.Passed && goPackageFailure.MatchString(c.Name) {
				return placesIn(f.goFiles[path.Join(folder, importPath[len(module):])], Place{Around: true})
			}
			if place, found := tests[c.Name]; found {
				return []Place{place}
			} else if place, found := tests[top]; found && rest == "" {
				return []Place{place}
			} else if place, found := tests["/"+rest]; found && place.File != "" && path.Dir(place.File) == path.Dir(tests[top].File) {
				return []Place{place}
			} else if place, found := tests[top]; found {
				return []Place{{File: place.File, Scopes: []string{top, rest}, Summed: true}}
			}
			break
		}
	}
	return nil
}

// goPackageFailure is the name under which gotestsum and go-junit-report give what fails outside any test.
var goPackageFailure = regexp.MustCompile(`^(?:TestMain|Failure|\[(?:build|setup) failed\]|)$`)

var goTest = regexp.MustCompile(`(?m)^func\s*(\([^)]*\))?\s*((?:Test|Example|Fuzz|Benchmark)[\pL\pN_]*)\(`)

// goPackage gives a folder's tests and linked subtests by the name that `go test` prints.
// A method of a suite starts with a slash, as any test may run it.
func (f *Finder) goPackage(folder string) map[string]Place {
	if tests, known := f.goTests[folder]; known {
		return tests
	}
	tests := map[string]Place{}
	for _, file := range f.goFiles[folder] {
		for _, function := range goTest.FindAllStringSubmatch(f.workspace.Text(file), -1) {
			name, place := function[2], Place{File: file, Scopes: function[2:3]}
			if function[1] != "" {
				name = "/" + name
				if _, twice := tests[name]; twice {
					place = Place{}
				}
			}
			tests[name] = place
		}
		for _, v := range f.workspace.TestLinks(file) {
			if scopes := strings.Split(v.Test, "::"); len(scopes) > 1 {
				tests[strings.ReplaceAll(unescapeTitle(strings.Join(scopes, "/")), " ", "_")] = Place{File: file, Scopes: scopes, Summed: true}
			}
		}
	}
	f.goTests[folder] = tests
	return tests
}

// inRust reads the names of nextest: crate or crate::binary, and module::test.
func (f *Finder) inRust(c results.Case) []Place {
	crate, binary, _ := strings.Cut(c.Class, "::")
	folder, found := f.crates[crate]
	if !found {
		return nil
	}
	base, roots := "src", []string{"src/lib.rs"}
	if name, isProgram := strings.CutPrefix(binary, "bin/"); isProgram {
		roots = []string{"src/bin/" + name + ".rs", "src/main.rs"}
	} else if binary != "" {
		base, roots = "tests/"+binary, []string{"tests/" + binary + ".rs", "tests/" + binary + "/main.rs"}
	}
	parts := strings.Split(c.Name, "::")
	parts[len(parts)-1] = testOf(c, parts[len(parts)-1])
	for n := len(parts) - 1; n >= 0; n-- {
		files := roots
		if module := path.Join(base, path.Join(parts[:n]...)); n > 0 {
			files = []string{module + ".rs", module + "/mod.rs"}
		}
		for _, file := range files {
			file = path.Join(folder, file)
			if _, found := slices.BinarySearch(f.workspace.Paths, file); found {
				return []Place{{File: file, Scopes: parts[n:]}}
			}
		}
	}
	return nil
}
