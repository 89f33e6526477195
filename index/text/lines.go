package text

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Lines indexes the lines of a text. A line ends at LF, CRLF or a lone CR.
// Lines are numbered from 0.
type Lines struct {
	Content string
	starts  []int32
}

// NewLines indexes content.
func NewLines(content string) *Lines {
	starts := make([]int32, 1, strings.Count(content, "\n")+1)
	for i := range len(content) {
		if c := content[i]; c == '\n' || c == '\r' && (i+1 == len(content) || content[i+1] != '\n') {
			starts = append(starts, int32(i+1))
		}
	}
	return &Lines{content, starts}
}

// Count is the number of lines, counting the empty one after a last line end.
func (l *Lines) Count() int { return len(l.starts) }

// Number returns the line that holds offset.
func (l *Lines) Number(offset int32) int {
	i, exact := slices.BinarySearch(l.starts, offset)
	if exact {
		return i
	}
	return max(i-1, 0)
}

// Span returns a line without its line end. Past the last line it is the end of the text.
func (l *Lines) Span(line int) Span {
	if line >= len(l.starts) {
		return At(len(l.Content), len(l.Content))
	}
	start, end := int(l.starts[line]), len(l.Content)
	if line+1 < len(l.starts) {
		end = int(l.starts[line+1])
	}
	return At(start, start+len(strings.TrimRight(l.Content[start:end], "\r\n")))
}

// Text returns a line without its line end.
func (l *Lines) Text(line int) string { return l.Span(line).In(l.Content) }

// Position returns the line and column of offset as people count them: from 1, in characters.
func (l *Lines) Position(offset int32) (line, column int) {
	n := l.Number(offset)
	return n + 1, utf8.RuneCountInString(Span{Start: l.starts[n], End: offset}.In(l.Content)) + 1
}
