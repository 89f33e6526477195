package typescript

import (
	"encoding/json"
	"path"
	"regexp"
	"strings"

	"github.com/archls/archls/index/lang"
)

var (
	buildFile   = regexp.MustCompile(`^(package(-lock)?\.json|yarn\.lock|pnpm-lock\.yaml|bun\.lockb?|tsconfig.*\.json|(jest|vite|vitest|babel)\.(config|setup|workspace)\..*)$`)
	setUpFile   = regexp.MustCompile(`(?i)^(jest|vitest|vite|playwright)\.|setup.?(tests?|jest|vitest)|(tests?|global).?setup`)
	testCase    = regexp.MustCompile(`(?m)^\s*(it|test|describe|suite)(\.\w+)*\s*\(`)
	runAsScript = regexp.MustCompile(`(?m)\A#!|^if \((require\.main === module|import\.meta\.main)\)`)
	scriptFile  = regexp.MustCompile(`[\w./-]+\.[cm]?[jt]sx?\b`)
	buildPath   = regexp.MustCompile(`^(dist|lib|build|out)/((esm|cjs)/)?`)
)

// HoldsTests implements lang.TestRunner.
func (Language) HoldsTests(file string, isTest bool, content func() string) bool {
	return isTest && (lang.IsNamedLikeTest(file) || testCase.MatchString(content()))
}

// Governs implements lang.TestRunner.
func (Language) Governs(name string) bool { return buildFile.MatchString(name) }

// Configures implements lang.Configurer.
func (Language) Configures(name string) bool { return setUpFile.MatchString(name) }

// Mocked implements lang.Mocker.
func (Language) Mocked(file string) string {
	if !lang.InFolder(file, "__mocks__") {
		return ""
	}
	return strings.Replace(file, "__mocks__/", "", 1)
}

// IsDirective implements lang.Director.
func (Language) IsDirective(comment string) bool { return strings.HasPrefix(comment, "/// <reference") }

// IsMain implements lang.Launcher.
func (Language) IsMain(_ string, _ *lang.Facts, content func() string) bool {
	return runAsScript.MatchString(content())
}

// Manifest implements lang.CommandLister.
func (Language) Manifest() string { return "package.json" }

// Commands implements lang.CommandLister.
func (Language) Commands(manifest string, read func(string) string) (found []lang.Command) {
	var project struct {
		Name    string
		Bin     json.RawMessage
		Scripts map[string]string
	}
	_ = json.Unmarshal([]byte(read(manifest)), &project) // what cannot be read names no program
	bins, only := map[string]string{}, ""
	if json.Unmarshal(project.Bin, &only) == nil {
		bins[path.Base(project.Name)] = only
	} else {
		_ = json.Unmarshal(project.Bin, &bins) // absent
	}
	for kind, commands := range map[string]map[string]string{"bin": bins, "script": project.Scripts} {
		for name, command := range commands {
			for _, word := range scriptFile.FindAllString(command, -1) {
				for _, file := range builtFrom(read, path.Dir(manifest), path.Clean(word), kind == "bin") {
					found = append(found, lang.Command{Kind: kind, Name: name, Path: file})
				}
			}
		}
	}
	return found
}

// builtFrom lists what a package's file may be built from. A launcher is followed into the build that it names.
func builtFrom(read func(string) string, folder, file string, follow bool) []string {
	found := []string{path.Join(folder, file)}
	if rest := buildPath.ReplaceAllString(file, ""); rest != file {
		for _, root := range []string{"", "src"} {
			for _, extension := range []string{".ts", ".tsx", ".mts", ".js"} {
				found = append(found, path.Join(folder, root, strings.TrimSuffix(rest, path.Ext(rest))+extension))
			}
		}
	} else if follow {
		launcher := strings.NewReplacer("', '", "/", `", "`, "/").Replace(read(found[0]))
		for _, word := range scriptFile.FindAllString(launcher, -1) {
			word = strings.TrimLeft(word, "./")
			if buildPath.MatchString(word) {
				found = append(append(found, builtFrom(read, folder, word, false)...), builtFrom(read, folder, "dist/"+path.Base(word), false)...)
			}
		}
	}
	return found
}
