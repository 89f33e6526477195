package runners

import (
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/input/results"
)

// jvmMethod is a test method, with what its annotations say of the name that a runner prints.
type jvmMethod struct {
	name, displayName string
	// repeats is set if it runs several times, under names that may lack its own.
	repeats bool
}

const (
	jvmString     = `"(?:[^"\\]|\\.)*"`
	jvmAnnotation = `@[\w.]+(?:\((?:` + jvmString + `|[^()"]|\([^()]*\))*\))?`
)

var (
	// annotatedMethod finds some annotations and the name of the method below them.
	annotatedMethod = regexp.MustCompile(`((?:` + jvmAnnotation + `(?:\s|//.*)*)+)[\w\s<>,.?\[\]]*?\s(\w+|` + "`[^`]+`" + `)\s*\(`)
	displayName     = regexp.MustCompile(`@DisplayName\(\s*(` + jvmString + `)`)
	identifier      = regexp.MustCompile(`^[\pL_$][\pL\pN_$]*$`)
	repeating       = regexp.MustCompile(`@(?:ParameterizedTest|RepeatedTest|TestFactory|TestTemplate)\b`)

	// classFailures are the names that surefire and Gradle give to what fails outside any method.
	classFailures = []string{"", "initializationError", "classMethod", "executionError"}
)

// inJVM finds the method of a result among those of a file. classes are the class and those around it.
func (f *Finder) inJVM(file string, classes []string, c results.Case) []Place {
	at := func(method, parameters string) Place {
		return Place{File: file, Scopes: slices.Concat(classes, []string{method}), Parameters: parameters}
	}
	if c.Name == c.Class || slices.Contains(classFailures, c.Name) {
		if c.Outcome == results.Passed {
			return nil
		}
		return []Place{{File: file, Scopes: classes, Around: true}}
	}
	name, parameters, _ := strings.Cut(c.Name, "[")
	if end := strings.IndexAny(name, "({"); end >= 0 {
		name = name[:end]
	}
	own := at(strings.TrimSpace(name), strings.TrimSuffix(parameters, "]"))
	if f.mentionsMethod(file, strings.TrimSpace(name)) {
		return []Place{own}
	}
	var shown, repeated []Place
	for _, method := range f.methodsOf(file) {
		if method.displayName == c.Name {
			shown = append(shown, at(method.name, ""))
		} else if method.repeats {
			repeated = append(repeated, at(method.name, c.Name))
		}
	}
	switch {
	case len(shown) > 0:
		return shown
	case f.mentionsMethod(file, testOf(c, c.Name)):
		return []Place{at(testOf(c, c.Name), "")}
	case len(repeated) > 0 && !identifier.MatchString(name):
		return repeated
	}
	return []Place{own} // inherited, or named in a way that only a link of its class can cover
}

func (f *Finder) mentionsMethod(file, name string) bool {
	return slices.ContainsFunc(f.methodsOf(file), func(m jvmMethod) bool { return m.name == name })
}

func (f *Finder) methodsOf(file string) []jvmMethod {
	if methods, known := f.methods[file]; known {
		return methods
	}
	var methods []jvmMethod
	for _, match := range annotatedMethod.FindAllStringSubmatch(f.workspace.Text(file), -1) {
		method := jvmMethod{name: strings.Trim(match[2], "`"), repeats: repeating.MatchString(match[1])}
		if quoted := displayName.FindStringSubmatch(match[1]); quoted != nil {
			method.displayName = unescapeTitle(quoted[1][1 : len(quoted[1])-1])
		}
		methods = append(methods, method)
	}
	f.methods[file] = methods
	return methods
}
