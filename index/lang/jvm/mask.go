package jvm

// A mask has the length of its source, so every offset holds in both. Only the grammar sees it:
// nodes read their text from the source. It can change the tree, and with that a fingerprint.
// Each gap is matched against the source, so no gap sees what another wrote.

import (
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang/syntax"
)

const angles = `(?:<(?:[^<>{}]|<(?:[^<>{}]|<[^<>{}]*>)*>)*>)?`

// beforeConstructor matches a space, a comment, an annotation or a modifier.
const beforeConstructor = `(?:\s|//.*\n|/\*(?:[^*]|\*+[^*/])*\*+/|@[\w.:]+(?:\((?:[^()]|\([^()]*\))*\))?|public|protected|private|internal|actual)`

// gaps lists the Kotlin that the grammar lacks. In a file that holds the hint, the first group of the pattern is
// overwritten. They apply to files that parse too: some gaps give a wrong tree without an error.
var gaps = []struct {
	hint    string
	pattern *regexp.Regexp
	fill    func(string) string
}{
	// As an annotation, the word stays among the modifiers.
	{"fun interface", regexp.MustCompile(`(fun) interface\b`), with("@__")},
	// A primary constructor on a line of its own.
	{"constructor", regexp.MustCompile(`class \w+` + angles + `(` + beforeConstructor + `+)constructor\b`), joinLines},
	// The body after `: A by b` is taken for a lambda, so b becomes one more supertype.
	{" by ", regexp.MustCompile(`(?:(?:\bobject(?: \w+)?|\bclass \w+` + angles + `|\))\s*:|,)\s*[\w.]+` + angles + `\s+(by)\s+[\w.]+(?:\(.*\))?\s*\{`), with(",")},
	// A branch of `when` is taken to continue the one before.
	{"in ", regexp.MustCompile(`[^\s{,<]\s*\n[ \t]*([ \t])!?in .*(?:->|,\r?\n)`), with(";")},
	{"->", regexp.MustCompile(`(,)\s*->`), with("")},
	{"  as", regexp.MustCompile(`(?m)^[^/\n]*(\n)\s*as\??\s`), with("")},
	{"0b", regexp.MustCompile(`0(b)[01]`), with("x")},
	{"..<", regexp.MustCompile(`\.\.(<)`), with("+")},
	{`$$"`, regexp.MustCompile(`[\s(](\$\$+)"`), with("")},
	{"context(", regexp.MustCompile(`(?m)^\s*(context\([\w\s:,.<>?*]+\))\s+(?:@|[a-z ]*(?:fun|val|var|class) )`), with("")},
	{"actual va", regexp.MustCompile(`(actual) va[lr] `), with("inline")},
	// An assignment to part of what a call returns. No operator binds more loosely.
	{"", regexp.MustCompile(`\)(?:[!?]*\.\w+|\[[^\]\n]*\])+( =)\s`), with("||")},
	// The comments after the header would become part of its last statement.
	{"", regexp.MustCompile(`(?m)^(?:package|import) [\w. *]+\r?(\n)\s*(?://|\n\s*/\*)`), with(";")},
	// A name such as in1 at the start of a line is taken for the operator.
	{"", regexp.MustCompile(`\n[ \t]*(i)n[\d_]`), with("_")},
	// The guard of a branch of `when` becomes one more condition.
	{" if ", regexp.MustCompile(`\n[ \t]*!?is [\w.<>*]+ (if) .*->`), with(",")},
	// A modifier that is a variable's name.
	{"", regexp.MustCompile(`\n[ \t]*(final|open|operator|sealed|external|internal|override|annotation|enum|suspend)(?: [-+]?=|\??\.)`), func(s string) string { return "_" + s[1:] }},
}

func with(filler string) func(string) string {
	return func(s string) string { return filler + strings.Repeat(" ", len(s)-len(filler)) }
}

var lineComment = regexp.MustCompile(`(?m)(?:^|[ \t])//.+\n`)

// joinLines makes one line of several. A line comment becomes a block comment.
func joinLines(s string) string {
	return strings.ReplaceAll(lineComment.ReplaceAllStringFunc(s, func(comment string) string {
		at := strings.Index(comment, "//")
		return comment[:at] + with("/*")(comment[at+2:]) + "*/"
	}), "\n", " ")
}

const annotation = `@[\w.]+(?:\((?:[^()]|\([^()]*\))*\))?\s`

var oneAnnotation, topAnnotations = regexp.MustCompile(annotation), regexp.MustCompile(`(?m)^(?:` + annotation + `)+`)

// parseKotlin parses again if `@A(b) open class C` at the top was read as one
// expression. Each annotation there then becomes a statement of its own.
func parseKotlin(source string) (*syntax.Tree, error) {
	masked := maskGaps(source)
	tree, err := kotlinGrammar.ParseMasked(source, masked)
	if err != nil || !slices.ContainsFunc(slices.Collect(tree.Root().Named()), isMisread) {
		return tree, err
	}
	return kotlinGrammar.ParseMasked(source, topAnnotations.ReplaceAllStringFunc(masked, func(run string) string {
		return oneAnnotation.ReplaceAllStringFunc(run, func(a string) string { return "_" + a[1:len(a)-1] + ";" })
	}))
}

func isMisread(n syntax.Node) bool {
	return n.Kind() == "prefix_expression" && (n.Find("infix_expression").Exists() || n.Find("anonymous_function").Exists())
}

func maskGaps(source string) string {
	masked := []byte(source)
	for _, gap := range gaps {
		if strings.Contains(source, gap.hint) {
			for _, match := range gap.pattern.FindAllStringSubmatchIndex(source, -1) {
				copy(masked[match[2]:match[3]], gap.fill(source[match[2]:match[3]]))
			}
		}
	}
	return string(masked)
}
