package yamldoc

import (
	"regexp"
	"sort"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/archls/archls/index/text"
)

// recoveryBudget bounds the bytes parsed again while looking for bad lines.
const recoveryBudget = 8 << 20

var (
	errorPrefix   = regexp.MustCompile(`^yaml: (line \d+: )?`)
	needsQuotes   = regexp.MustCompile(`(^\s*-|:|[\[,])\s*[*@%\x60]`)
	colonInScalar = regexp.MustCompile(`^[^:'"]+: [^'"\[{]*: `)
)

var (
	version12  = regexp.MustCompile(`(?m)^%YAML 1\.2`)
	onlyTabs   = regexp.MustCompile(`(?m)^[ \t]*\t[ \t]*\r?$`)
	markInFlow = regexp.MustCompile(`[\[{][^'"]*\w\?`)
)

// asVersion11 takes out what YAML 1.2 allows and yaml.v3 refuses, where that changes no value and moves no byte.
func asVersion11(content string) string {
	if strings.Contains(content, "%YAML") {
		content = version12.ReplaceAllString(content, "%YAML 1.1")
	}
	if strings.Contains(content, "\t") {
		content = onlyTabs.ReplaceAllStringFunc(content, func(line string) string { return strings.ReplaceAll(line, "\t", " ") })
	}
	return content
}

// parseRecovering parses content, blanking each line that keeps it from parsing.
// yaml.v3 gives no partial tree, and often names the enclosing block's line.
func parseRecovering(content string, file *File) []*yaml.Node {
	m := recoverer{budget: recoveryBudget}
	for blanked := -2; ; {
		roots, err := decode(content)
		if err == nil {
			return roots
		}
		lines := text.NewLines(content)
		bad := m.badLine(lines, err)
		line, span := lines.Text(bad), lines.Span(bad)
		// An error that follows from a blanked line is not the user's.
		if blanked < 0 || strings.TrimSpace(content[min(lines.Span(blanked).End, span.Start):span.Start]) != "" {
			words := text.At(int(span.End)-len(strings.TrimLeft(line, " ")), int(span.End))
			file.Problems = append(file.Problems, Problem{words, explain(line, err)})
		}
		blanked = bad
		if strings.HasPrefix(strings.TrimSpace(line), "-") { // the item's other keys would join the item above
			for ; blanked+1 < lines.Count() && indent(lines.Text(blanked+1)) > indent(line); blanked++ {
				span.End = lines.Span(blanked + 1).End
			}
		}
		if m.budget <= 0 || len(file.Problems) == 10 || strings.TrimSpace(line) == "" {
			return nil
		}
		content = content[:span.Start] + text.Blank(span.In(content)) + content[span.End:]
	}
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

type recoverer struct{ budget int }

func (m *recoverer) failure(lines *text.Lines, last int) string {
	prefix := lines.Content[:lines.Span(last+1).Start]
	m.budget -= len(prefix) + 1024
	if _, err := decode(prefix); err != nil {
		return errorPrefix.ReplaceAllString(err.Error(), "")
	}
	return ""
}

// badLine returns the line after the longest run of first lines that parses.
func (m *recoverer) badLine(lines *text.Lines, err error) int {
	want := errorPrefix.ReplaceAllString(err.Error(), "")
	bad := sort.Search(lines.Count()-1, func(last int) bool { return m.failure(lines, last) == want })
	for bad > 0 && m.budget > 0 && m.failure(lines, bad-1) != "" {
		bad--
	}
	return bad
}

func explain(line string, err error) string {
	cause := errorPrefix.ReplaceAllString(err.Error(), "")
	switch {
	case markInFlow.MatchString(line):
		return "archls cannot read a ? within [ ] or { }, though YAML allows it; put the value in quotes"
	case strings.Contains(line, `\/`) && strings.Contains(cause, "escape"):
		return `archls cannot read the escape \/, though YAML allows it; write / alone`
	case strings.Contains(line[:indent(line)], "\t"):
		cause = "it is indented with a tab; use spaces"
	case strings.HasPrefix(line, "<<<<<<<"):
		cause = "it is a merge conflict; resolve it"
	case strings.Count(line, `"`)%2 == 1:
		cause = "a quote is not closed"
	case strings.Count(line, "[")+strings.Count(line, "{") > strings.Count(line, "]")+strings.Count(line, "}"):
		cause += " in the brackets opened here"
	case needsQuotes.MatchString(line):
		cause += "; put a value that starts with * or @ in quotes"
	case colonInScalar.MatchString(line):
		cause += `; put a value that holds ": " in quotes`
	case strings.Contains(cause, "expected key"), strings.Contains(cause, "'-' indicator"), strings.Contains(cause, "in this context"):
		cause += "; check the indentation"
	}
	return "this line is not valid YAML: " + cause
}
