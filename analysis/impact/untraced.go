package impact

// This file selects the tests that no import leads to, and keeps the reason for each such step.

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
)

// Reason says why a file selects tests that do not import it.
type Reason struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

func (s *selection) because(name, reason string) {
	if r := (Reason{name, reason}); !s.told[r] {
		s.told[r], s.reasons = true, append(s.reasons, r)
	}
}

// takeProject adds all tests of the project that a file lies in.
func (s *selection) takeProject(name string, language lang.Language, why string) {
	project := s.ProjectOf(path.Dir(name))
	if s.take(scope{folder: project, language: language, tests: true}) {
		s.because(name, why+", so the tests of "+projectName(project)+" are selected")
	}
}

func projectName(folder string) string {
	if folder == "." {
		return "the workspace"
	}
	return "`" + folder + "`"
}

// inert matches the files that no build or test reads: those of version control, editors and hosts, licences, and pictures.
var inert = regexp.MustCompile(`(^|/)\.(git\w*|gitlab-ci\.yml|vscode|idea|devcontainer|circleci|changeset|claude|archls|beadloom|editorconfig|mailmap)(/|$)|` +
	`(^|/)(LICEN[CS]E|COPYING|NOTICE|AUTHORS|CODEOWNERS|OWNERS|MAINTAINERS|CHANGE(S|LOG)|README)[^/]*$|(^|/)docs?/|\.(png|jpe?g|gif|svg|ico|webp|woff2?|ttf)$`)

// isInert reports whether a file that is no code cannot change what a test does.
func (s *selection) isInert(name string) bool {
	f := s.File(name)
	isOurs := f != nil && (f.YAML != nil || f.Item != nil || f.JambSettings != nil)
	return isOurs || format.IsDoc(name) || inert.MatchString(name)
}

// addSetUp adds all tests of a project if a file sets them up: the runner loads it, and nothing imports it.
func (s *selection) addSetUp(v int32) {
	f := s.At(v)
	if len(s.FileGraph().In(v)) > 0 {
		return
	}
	language := source.LanguageOf(f.Path)
	isSetUp := f.Class.IsTest() && strings.Contains(strings.ToLower(path.Base(f.Path)), "setup")
	if configurer, ok := language.(lang.Configurer); ok {
		isSetUp = isSetUp || configurer.Configures(path.Base(f.Path))
	}
	if isSetUp && language != nil && !f.Class.IsFixture() && !s.HoldsTests(v) {
		s.takeProject(f.Path, language, "it may run before every test")
	}
}

// addContainers adds the files that start a whole application, if some of its code has been reached. It reports whether it added any.
func (s *selection) addContainers() bool {
	type application struct {
		folder   string
		language lang.Language
	}
	before, isReached := len(s.queue), map[application]bool{}
	for _, v := range s.Containers() {
		f := s.At(v)
		app := application{s.outermostProject(f.Path), source.LanguageOf(f.Path)}
		if _, known := isReached[app]; !known {
			isReached[app] = slices.ContainsFunc(s.queue[:before], func(reached int32) bool { return s.isCodeOf(s.At(reached), app.folder, app.language) })
		}
		if isReached[app] && !s.seen[v] {
			s.addVertex(v)
			container := app.language.(lang.Container)
			s.because(app.folder, "tests there start the whole application through "+container.Starts(f.Facts)+", which loads code with no import")
			if container.StartsForAll() {
				s.take(scope{folder: app.folder, language: app.language, tests: true})
			}
		}
	}
	return len(s.queue) > before
}

func (s *selection) isCodeOf(f *index.File, folder string, language lang.Language) bool {
	return !f.Class.IsForTests() && source.LanguageOf(f.Path) == language && (folder == "." || strings.HasPrefix(f.Path, folder+"/"))
}

// outermostProject is the top of a build with several modules, of which a container may load any.
func (s *selection) outermostProject(name string) string {
	outermost := s.ProjectOf(path.Dir(name))
	for folder := outermost; folder != "."; {
		folder = path.Dir(folder)
		if slices.ContainsFunc(source.TraitsOf(name).Manifests, func(manifest string) bool { return s.IsFile(path.Join(folder, manifest)) }) {
			outermost = folder
		}
	}
	return outermost
}
