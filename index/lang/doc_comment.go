package lang

import (
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/text"
)

var (
	slashComment = regexp.MustCompile(`^(?://[/!]?|/\*+|\*+/?)(.*?)(?:\*+/)?$`)
	hashComment  = regexp.MustCompile(`^#+:?(.*)$`)
	// aboveDeclaration matches a line that may stand between a declaration and its comment: an annotation, or a directive of a tool.
	aboveDeclaration = regexp.MustCompile(`^(@|#\[|template\b|//[a-z]+:\S)`)
	sentenceEnd      = regexp.MustCompile(`[^.][.!?](\s+[^a-z\s]|$)`)
)

// FirstSentence returns the start of a declaration's doc comment, on one line. It is empty if there is none.
func (t Traits) FirstSentence(content string, decl Decl) string {
	lines := t.commentAbove(content, decl)
	if t.Docstring != nil {
		if docstring := t.Docstring.FindStringSubmatch(decl.Span.In(content)); docstring != nil {
			lines = strings.Split(docstring[1], "\n")
		}
	}
	var paragraph []string
	for _, line := range lines {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "@") || (line == "" && len(paragraph) > 0) {
			break
		}
		if line != "" {
			paragraph = append(paragraph, line)
		}
	}
	words := text.OneLine(strings.Join(paragraph, " "))
	if end := sentenceEnd.FindStringSubmatchIndex(words); end != nil {
		return words[:end[2]]
	}
	return words
}

// commentAbove lists the lines of the comment that ends right above a declaration, without their marks.
func (t Traits) commentAbove(content string, decl Decl) []string {
	comment := slashComment
	if t.HashComments {
		comment = hashComment
	}
	lines := text.NewLines(content)
	var found []string
	for n := lines.Number(decl.Span.Start) - 1; n >= 0; n-- {
		line := strings.TrimSpace(lines.Text(n))
		if aboveDeclaration.MatchString(line) {
			continue
		}
		words := comment.FindStringSubmatch(line)
		if words == nil {
			break
		}
		found = append(found, words[1])
		if strings.HasPrefix(line, "/*") {
			break
		}
	}
	slices.Reverse(found)
	return found
}
