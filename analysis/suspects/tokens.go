package suspects

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// These read any language by its look, since a fix may touch a script or a build file as well as parsed code.
var (
	token       = regexp.MustCompile(`[\pL\d_]+|\S`)
	name        = regexp.MustCompile(`[\pL_][\pL\d_]{2,}`)
	namePart    = regexp.MustCompile(`\p{Lu}?\p{Ll}{3,}|\p{Lu}{3,}`)
	commentLine = regexp.MustCompile(`^\s*(//|/\*|\*(\s|/|$)|#(\s|$)|<!--)`)
	importLine  = regexp.MustCompile(`^\s*(#\s*include\b|import\b|from \S+ import\b|use [\w:]+)`)
	bareLine    = regexp.MustCompile(`^[\s{}()\[\];,]*((else|end|fi|done|esac|try|do|then|#endif)[\s{:]*)?$`)
	commonWords = strings.Fields(`and bool break case char class const continue def else false for from func function int let new nil None not NULL null
		return self sizeof static string struct the this true unsigned var void while
		also are but can does has have into its only should than that then there they was were when which will with would`)
)

// isCode reports whether a line can hold a bug by itself.
func isCode(line string) bool {
	return !bareLine.MatchString(line) && !commentLine.MatchString(line) && !importLine.MatchString(line)
}

// isAside reports whether a file is a test or a doc, which a fix changes to show the bug and not to fix it.
func (r *ranker) isAside(file string) bool {
	return r.past.Classes().Of(file).IsForTests() || (path.Base(file) != "CMakeLists.txt" && slices.Contains([]string{".md", ".mdx", ".rst", ".adoc", ".txt"}, path.Ext(file)))
}

func tokensOf(lines ...string) []string { return token.FindAllString(strings.Join(lines, "\n"), -1) }

// form is a line without its layout.
func form(line string) string {
	return strings.TrimRight(strings.ReplaceAll(strings.Join(strings.Fields(line), ""), "'", `"`), ";,{")
}

// namesIn returns the names in some lines, sorted, each once.
func namesIn(lines ...string) []string {
	names := name.FindAllString(strings.Join(lines, "\n"), -1)
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(word string) bool { return slices.Contains(commonWords, word) })
}

// terms maps each name of a text, and the stem of each word in a name, to how it is written there.
type terms map[string]string

func termsIn(lines []string) terms {
	found := terms{}
	for _, word := range namesIn(lines...) {
		parts := namePart.FindAllString(word, -1)
		if len(parts) != 1 || parts[0] != word {
			found[word] = word
		}
		for _, part := range parts {
			if !slices.Contains(commonWords, part) {
				found[strings.TrimSuffix(strings.ToLower(part), "s")] = part
			}
		}
	}
	return found
}

// without returns the tokens of a that b does not match, one for one.
func without(a, b []string) (left []string) {
	count := map[string]int{}
	for _, t := range b {
		count[t]++
	}
	for _, t := range a {
		count[t]--
		if count[t] < 0 {
			left = append(left, t)
		}
	}
	return left
}

// meet reports whether two lists share a token, other than punctuation that any edit brings along.
func meet(a, b []string) bool {
	return slices.ContainsFunc(a, func(t string) bool { return !strings.Contains("(),.;", t) && slices.Contains(b, t) })
}

// likeness is the share of their tokens that two lines have in common.
func likeness(a, b []string) float64 {
	return 2 * float64(len(a)-len(without(a, b))) / float64(max(1, len(a)+len(b)))
}
