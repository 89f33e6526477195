package lang

import (
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

// TestLink says that a test verifies a requirement.
type TestLink struct {
	UID  string
	Span text.Span
	// Test names the test within its file, after its classes or suites, joined by "::". It may name
	// a class or suite alone, and is empty for the whole file.
	Test string
	// Case is the id of one set of parameters, if the link is for that alone. ID is a test case id that the test gives itself.
	Case, ID string
	// InProse is set if words follow in the comment, so that it may be no id at all.
	InProse bool
}

const uidWords = `\pL[\pL\pN_.-]*\d\b`

var (
	verifiesMark = regexp.MustCompile(`(?i:\bverifies):[ \t]*(` + uidWords + `(?:(?:[ \t]*,[ \t]*|[ \t]+)(?:and )?` + uidWords + `)*)`)
	moreWords    = regexp.MustCompile(`^,?[ \t]+\pL`)
	uidWord      = regexp.MustCompile(uidWords)
)

func mayVerify(source string) bool {
	return strings.Contains(source, "erifies:") || strings.Contains(source, "ERIFIES:")
}

func verificationsIn(comment string, at int32, test string) []TestLink {
	var found []TestLink
	for _, mark := range verifiesMark.FindAllStringSubmatchIndex(comment, -1) {
		for _, uid := range uidWord.FindAllStringIndex(comment[mark[2]:mark[3]], -1) {
			span := text.At(uid[0], uid[1]).Shift(mark[2])
			found = append(found, TestLink{UID: span.In(comment), Span: span.Shift(int(at)), Test: test, InProse: moreWords.MatchString(comment[mark[1]:])})
		}
	}
	return found
}

// verifications reads `verifies: ID, ID` comments. One is for the test below it, or else the one around it.
func verifications(language Language, tree *syntax.Tree) []TestLink {
	if !mayVerify(tree.Source) {
		return nil
	}
	var found []TestLink
	var waiting []syntax.Node
	var last, comment syntax.Node
	attach := func(to syntax.Node) {
		for _, c := range waiting {
			found = append(found, verificationsIn(c.Text(), c.Span().Start, testAround(language, to))...)
		}
		waiting = nil
	}
	for n := range tree.Root().Walk() {
		switch {
		case comment.Exists() && comment.Span().Covers(n.Span()):
		case n.IsComment():
			comment = n
			if mayVerify(n.Text()) {
				waiting = append(waiting, n)
				if last.Exists() && last.Line() == n.Line() {
					attach(last)
				}
			}
		case n.IsLeaf() && strings.TrimSpace(n.Text()) != "":
			last = n
			if len(waiting) > 0 {
				// A comment that ends an indented body is not about what follows at the margin.
				if column(tree, waiting[0]) > column(tree, n) {
					n = waiting[0]
				}
				attach(n)
			}
		}
	}
	if len(waiting) > 0 {
		attach(waiting[0])
	}
	return found
}

func column(tree *syntax.Tree, n syntax.Node) int {
	return int(n.Span().Start) - strings.LastIndexByte(tree.Source[:n.Span().Start], '\n')
}

// testAround names the classes, functions and titled blocks that hold a node.
func testAround(language Language, n syntax.Node) string {
	var names []string
	for child := (syntax.Node{}); n.Exists(); child, n = n, n.Parent() {
		if name := language.ScopeName(n, child); name != "" {
			names = append(names, name)
		}
	}
	slices.Reverse(names)
	return strings.Join(names, "::")
}

var (
	commentStart = regexp.MustCompile(`(^|\s)(//|#|--|/?\*|;|%|<!--|\(\*|')`)
	testStart    = regexp.MustCompile(`\b(?:it|test|describe|context|specify|Scenario:?|@test)[ (]+["']?([^"'\r\n]+)|\b(?:func|def|function|void|Task|sub|fn|class) +(\w+)`)
)

// testWithinLines leaves room for a few attributes between a comment and its test.
const testWithinLines = 3

// TestLinksInText reads the `verifies:` comments of a language that has no parser. One is
// for the test that starts within the next few lines, and else for the file.
func TestLinksInText(source string) []TestLink {
	if !mayVerify(source) {
		return nil
	}
	var found []TestLink
	lines := strings.SplitAfter(source, "\n")
	at := 0
	for i, line := range lines {
		if start := commentStart.FindStringIndex(line); start != nil && mayVerify(line) {
			name := ""
			if test := testStart.FindStringSubmatch(strings.Join(lines[i+1:min(i+1+testWithinLines, len(lines))], "")); test != nil {
				name = test[1] + test[2]
			}
			found = append(found, verificationsIn(line[start[0]:], int32(at+start[0]), name)...)
		}
		at += len(line)
	}
	return found
}
