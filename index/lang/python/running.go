package python

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/archls/archls/index/lang"
)

var (
	buildFile   = regexp.MustCompile(`^(conftest\.py|__init__\.py|pyproject\.toml|setup\.(py|cfg)|pytest\.ini|tox\.ini|(uv|poetry)\.lock|requirements.*\.txt)$`)
	testCase    = regexp.MustCompile(`(?m)^\s*(async )?def test`)
	runAsScript = regexp.MustCompile(`(?m)\A#!|^if __name__ *== *["']__main__`)
)

// HoldsTests implements lang.TestRunner.
func (Language) HoldsTests(file string, isTest bool, content func() string) bool {
	return isTest && (lang.IsNamedLikeTest(file) || testCase.MatchString(content()))
}

// Governs implements lang.TestRunner.
func (Language) Governs(name string) bool { return buildFile.MatchString(name) }

// RunsFirst implements lang.Preloader.
func (Language) RunsFirst(file string) bool {
	return path.Base(file) == "conftest.py" || path.Base(file) == "__init__.py"
}

// IsDirective implements lang.Director.
func (Language) IsDirective(comment string) bool { return strings.HasPrefix(comment, "#!") }

// IsMain implements lang.Launcher.
func (Language) IsMain(file string, _ *lang.Facts, content func() string) bool {
	return path.Base(file) == "__main__.py" || runAsScript.MatchString(content())
}

// Manifest implements lang.CommandLister.
func (Language) Manifest() string { return "pyproject.toml" }

// Commands implements lang.CommandLister.
func (Language) Commands(manifest string, read func(string) string) (commands []lang.Command) {
	type table struct{ Scripts map[string]string }
	var settings struct {
		Project table
		Tool    struct{ Poetry table }
	}
	_ = toml.Unmarshal([]byte(read(manifest)), &settings) // what cannot be read names no program
	for _, t := range []table{settings.Project, settings.Tool.Poetry} {
		for name, target := range t.Scripts {
			module, _, _ := strings.Cut(target, ":")
			for _, root := range []string{"", "src"} {
				stem := path.Join(path.Dir(manifest), root, strings.ReplaceAll(module, ".", "/"))
				commands = append(commands, lang.Command{Kind: "bin", Name: name, Path: stem + ".py"}, lang.Command{Kind: "bin", Name: name, Path: stem + "/__init__.py"})
			}
		}
	}
	return commands
}

// Starts implements lang.Container. Django finds views, middleware, commands and migrations through its settings.
func (Language) Starts(facts *lang.Facts) string {
	isClient := func(i lang.Import) bool {
		return i.Form == lang.Stated && (strings.HasPrefix(i.Spec, "django.test") || i.Spec == "rest_framework.test" || strings.HasPrefix(i.Spec, "pytest_django"))
	}
	takesTest := func(use lang.Use) bool { return use.Name == "test" && facts.Imports[use.Import].Spec == "django" }
	if facts.Spells("django_db") || facts.Spells("admin_client") || slices.ContainsFunc(facts.Imports, isClient) || slices.ContainsFunc(facts.Uses, takesTest) {
		return "Django"
	}
	return ""
}

// StartsForAll implements lang.Container. Django imports every application before it runs a test.
func (Language) StartsForAll() bool { return true }
