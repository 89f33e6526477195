package typescript

// This file reads the dependencies that are no import statement or call: those in comments, patterns and addresses.

import (
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

var (
	referenceComment = regexp.MustCompile(`^///\s*<reference\s+path\s*=\s*["']([^"']+)["']`)
	// jsdocImport matches the tag, and an import that stands as a type. An example's `await import(…)` does not.
	jsdocImport = regexp.MustCompile(`(?:@import\s[^@'"]*?\bfrom\s*|(?:[{<|&]|typeof)\s*import\(\s*)["']([^"'\n]+)["']`)
	// testLoaders are the functions by which a test runner loads a module, or needs it to exist.
	testLoaders = regexp.MustCompile(`^(jest|vi)\.(require|import)(Actual|Mock)$|^(jest|vi)\.(mock|doMock|unstable_mockModule)$|^require\.resolve$`)
)

func (r *importReader) comment(n syntax.Node) {
	add := func(spec string, start, end int) {
		line := n.Line() + int32(strings.Count(n.Text()[:start], "\n"))
		span := text.At(start-1, end+1).Shift(int(n.Span().Start))
		r.facts.Imports = append(r.facts.Imports, lang.Import{Spec: spec, Kind: lang.TypeOnly, Span: span, Line: line})
	}
	switch comment := n.Text(); {
	case strings.HasPrefix(comment, "///"):
		if match := referenceComment.FindStringSubmatchIndex(comment); match != nil {
			add(asRelative(comment[match[2]:match[3]]), match[2], match[3])
		}
	case strings.HasPrefix(comment, "/**") && strings.Contains(r.tree.Extension, "js") && strings.Contains(comment, "import"):
		for _, match := range jsdocImport.FindAllStringSubmatchIndex(comment, -1) {
			add(comment[match[2]:match[3]], match[2], match[3])
		}
	}
}

func asRelative(file string) string {
	if isRelative(file) {
		return file
	}
	return "./" + file
}

func (r *importReader) addForm(spec string, at syntax.Node, kind lang.EdgeKind, form lang.ImportForm) {
	r.facts.Imports[r.add(spec, at.Span(), kind, at)].Form = form
}

// loaderCall reads a call of a member, such as jest.requireActual or import.meta.glob.
func (r *importReader) loaderCall(call syntax.Node) {
	callee := call.Field("function").Text()
	if object, _, _ := strings.Cut(callee, "."); object != "import" && object != "require" && object != "jest" && object != "vi" {
		return
	}
	first := unwrap(call.Field("arguments").First())
	switch {
	case strings.HasPrefix(callee, "import.meta.glob"):
		kind := lang.Dynamic
		if strings.Contains(call.Text(), "eager") {
			kind = lang.Value
		}
		patterns := []syntax.Node{first}
		if first.Kind() == "array" {
			patterns = slices.Collect(first.Named())
		}
		for _, n := range patterns {
			if pattern, ok := constantString(n); ok && !strings.HasPrefix(pattern, "!") {
				r.addForm(pattern, n, kind, lang.Pattern)
			}
		}
	case callee == "require.context":
		if folder, ok := constantString(first); ok {
			r.addForm(strings.TrimSuffix(folder, "/")+"/**", first, lang.Value, lang.Pattern)
		}
	case first.Kind() == "string" && testLoaders.MatchString(callee):
		r.addForm(stringValue(first), first, lang.Value, lang.Possible)
	}
}

// address reads `new URL('./worker.ts', import.meta.url)`, by which a bundler finds a worker, and `new Worker('./worker.js')`.
func (r *importReader) address(n syntax.Node) {
	first := n.Field("arguments").First()
	class := n.Field("constructor").Text()
	isOwnURL := class == "URL" && last(n.Field("arguments")).Text() == "import.meta.url"
	if !isOwnURL && class != "Worker" && class != "SharedWorker" {
		return
	}
	if file, ok := constantString(first); ok && isSource(file) {
		r.addForm(asRelative(file), first, lang.Dynamic, lang.Possible)
	}
}

// computed reads a path with holes, as in import(`./locales/${name}.js`). As in bundlers, a hole stays within one folder.
func (r *importReader) computed(argument syntax.Node, kind lang.EdgeKind) {
	if argument.Kind() != "template_string" && argument.Kind() != "binary_expression" {
		return
	}
	var pattern strings.Builder
	for _, p := range readTerm(argument).pieces {
		if p.hole.Exists() {
			pattern.WriteString("*")
		} else {
			pattern.WriteString(p.text)
		}
	}
	spec := pattern.String()
	if strings.HasPrefix(spec, "*") || !strings.Contains(spec, "/") {
		return
	}
	if name := spec[strings.LastIndexByte(spec, '/'):]; !strings.Contains(name, ".") && !strings.HasSuffix(name, "*") {
		spec += ".*"
	}
	r.addForm(spec, argument, kind, lang.Pattern)
}
