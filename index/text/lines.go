package text

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Lines indexes the lines of a text. A line ends at LF, CRLF or a lone CR.
// Lines are numbered from 0.
type Lines struct {
	Content string
	starts  []int32
	// strides has the offset of every stride-th character. Only long lines need it.
	strides func() []int32
}

// NewLines indexes content.
func NewLines(content string) *Lines {
	starts := make([]int32, 1, strings.Count(content, "\n")+1)
	var start int32
	for line := range strings.Lines(content) {
		for rest := strings.TrimSuffix(line, "\r\n"); strings.IndexByte(rest, '\r') >= 0; {
			_, after, _ := strings.Cut(rest, "\r")
			starts = append(starts, starts[len(starts)-1]+int32(len(rest)-len(after)))
			rest = after
		}
		start += int32(len(line))
		if line[len(line)-1] == '\n' {
			starts = append(starts, start)
		}
	}
	return &Lines{content, starts, sync.OnceValue(func() []int32 { return stridesOf(content) })}
}

// stride bounds how many characters are counted for one position, however long its line.
const stride = 512

func stridesOf(content string) []int32 {
	var offsets []int32
	count := 0
	for offset := range content {
		if count%stride == 0 {
			offsets = append(offsets, int32(offset))
		}
		count++
	}
	return offsets
}

// characters counts those before an offset of a text that is not empty.
func (l *Lines) characters(offset int32) int {
	strides := l.strides()
	next, _ := slices.BinarySearch(strides, offset+1)
	return (next-1)*stride + utf8.RuneCountInString(Span{Start: strides[next-1], End: offset}.In(l.Content))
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
	before := Span{Start: l.starts[n], End: offset}.In(l.Content)
	if len(before) > stride {
		return n + 1, l.characters(offset) - l.characters(l.starts[n]) + 1
	}
	return n + 1, utf8.RuneCountInString(before) + 1
}
