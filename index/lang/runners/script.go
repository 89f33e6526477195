package runners

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/input/results"
)

// scriptTitles holds the titles of the JavaScript tests. A runner joins a test's titles
// with spaces and may not name its file, so both are found from the titles that fit.
type scriptTitles struct {
	// written gives, by file and by title as printed, the title as in the source.
	written   map[string]map[string]string
	templates map[string][]titleTemplate
	// files lists the files with a title, and templated those with a template.
	files     map[string][]string
	templated []string
}

// titleTemplate is a title with blanks that the runner fills.
type titleTemplate struct {
	written string
	pattern *regexp.Regexp
}

var (
	scriptTitle = regexp.MustCompile(`(?:\b[fx]?(?:describe|it|test|suite|context)(?:\.\w+)*|[)` + "`" + `])\(\s*("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|` + "`[^`]*`" + `)\s*[,)]`)
	titleBlank  = regexp.MustCompile(`%[psdifjo#$]|\$\{[^}]*\}|\$[\w.#]+`)
	scriptTest  = regexp.MustCompile(`(^|[/._-])(tests?|specs?|e2e)[/._-]`)

	unescapeTitle = strings.NewReplacer(`\'`, `'`, `\"`, `"`, `\\`, `\`).Replace
)

// nodeTestClass is the class that `node --test` gives every test.
const nodeTestClass = "test"

var (
	// titleJoints are what vitest and Playwright put between titles, where jest-junit has a space.
	titleJoints = strings.NewReplacer(" > ", " ", " › ", " ")
	// jestFileFailure is the name under which jest-junit gives what fails outside any test.
	jestFileFailure = regexp.MustCompile(`^(?:Test suite failed to run|Test execution failure: )`)
)

// inScript reads the names of jest-junit, "describe title", of vitest, "describe > title", and of Playwright.
func (f *Finder) inScript(c results.Case) []Place {
	if f.scripts == nil {
		f.scripts = readScriptTitles(f.workspace)
	}
	name := strings.TrimSpace(c.Name)
	candidates := []string{c.File, c.Class, c.Suite, name}
	i := slices.IndexFunc(candidates, isScript)
	if i < 0 && c.File != "" {
		return nil
	} else if i < 0 {
		return f.scripts.find(cmp.Or(name, c.Class), nil)
	}
	file := candidates[i]
	files := withExtension(f.module(dottedPath(strings.TrimPrefix(file, "./"))), path.Ext(file))
	if len(files) == 0 && file == c.File {
		return nil
	}
	if len(files) > 0 && namesFile(name, file) {
		if c.Outcome == results.Passed { // a file without tests
			return nil
		}
		return placesIn(files, Place{Around: true})
	}
	if len(files) > 0 && file == c.Class {
		name = titleJoints.Replace(name)
	}
	return f.scripts.find(cmp.Or(name, c.Class), files)
}

// namesFile reports whether a result is that of a whole file.
func namesFile(name, file string) bool {
	return name == "" || strings.HasSuffix("/"+filepath.ToSlash(file), "/"+filepath.ToSlash(name)) || jestFileFailure.MatchString(name)
}

// inNodeTest reads the names of `node --test`, which nests a suite for each title, and escapes quotes twice.
func (f *Finder) inNodeTest(c results.Case) []Place {
	titles := append(slices.Clone(c.Suites), c.Name)
	if len(titles) > 1 && isScript(titles[0]) {
		c.File, titles = cmp.Or(c.File, titles[0]), titles[1:]
	}
	c.Name = strings.ReplaceAll(strings.Join(titles, " "), "&quot;", `"`)
	c.Suite = ""
	return f.inScript(c)
}

func isScript(file string) bool {
	return slices.Contains([]string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"}, path.Ext(file))
}

func readScriptTitles(workspace Workspace) *scriptTitles {
	s := &scriptTitles{written: map[string]map[string]string{}, templates: map[string][]titleTemplate{}, files: map[string][]string{}}
	for _, file := range workspace.Paths {
		if !isScript(file) || (!scriptTest.MatchString(file) && len(workspace.TestLinks(file)) == 0) {
			continue
		}
		titles := map[string]string{}
		for _, match := range scriptTitle.FindAllStringSubmatch(workspace.Text(file), -1) {
			printed := strings.TrimSpace(unescapeTitle(match[1][1 : len(match[1])-1]))
			written := strings.Trim(match[1], "\"'`")
			if _, seen := titles[printed]; seen {
				continue
			}
			titles[printed] = written
			s.files[printed] = append(s.files[printed], file)
			if parts := titleBlank.Split(printed, -1); len(parts) > 1 {
				for i := range parts {
					parts[i] = regexp.QuoteMeta(parts[i])
				}
				if pattern, err := regexp.Compile("(?s)^" + strings.Join(parts, ".*") + "$"); err == nil {
					s.templates[file] = append(s.templates[file], titleTemplate{written, pattern})
				}
			}
		}
		s.written[file] = titles
		if len(s.templates[file]) > 0 {
			s.templated = append(s.templated, file)
		}
	}
	return s
}

// wordEnds lists where the words of a name end, last first.
func wordEnds(name string) []int {
	var ends []int
	for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], ' ') {
		ends = append(ends, end)
	}
	return ends
}

// find lists the tests that a name fits best, in some files or else in any.
func (s *scriptTitles) find(name string, files []string) (places []Place) {
	named := len(files) > 0
	if !named {
		for _, end := range wordEnds(name) {
			files = append(files, s.files[name[:end]]...)
		}
		if len(files) == 0 {
			files = slices.Clone(s.templated)
		}
		slices.Sort(files)
	}
	best := 0
	for _, file := range slices.Compact(files) {
		place, fit := s.split(file, name, map[int]titleSplit{})
		place.File = file
		if fit > best {
			best, places = fit, nil
		}
		if fit == best && (fit > 0 || named) {
			places = append(places, place)
		}
	}
	return places
}

type titleSplit struct {
	place Place
	fit   int
}

// split cuts a name into a file's titles. The fit is how much of the name they spell out;
// what is left over is a computed title.
func (s *scriptTitles) split(file, name string, known map[int]titleSplit) (Place, int) {
	if best, found := known[len(name)]; found || name == "" {
		return best.place, best.fit
	}
	best := titleSplit{place: Place{Scopes: []string{name}}}
	for _, end := range wordEnds(name) {
		try := func(written, parameters string, fit int) {
			rest, more := s.split(file, strings.TrimLeft(name[end:], " "), known)
			if end < len(name) && more > 0 {
				more++ // the space between
			}
			if fit+more > best.fit {
				best = titleSplit{Place{Scopes: append([]string{written}, rest.Scopes...), Parameters: strings.TrimSpace(parameters + " " + rest.Parameters)}, fit + more}
			}
		}
		if written, found := s.written[file][name[:end]]; found {
			try(written, "", end)
			continue
		}
		for _, t := range s.templates[file] {
			if t.pattern.MatchString(name[:end]) {
				try(t.written, name[:end], len(titleBlank.ReplaceAllString(t.written, "")))
			}
		}
	}
	known[len(name)] = best
	return best.place, best.fit
}
