package yamldoc

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/archls/archls/index/text"
)

// offsets turns yaml.v3's positions into bytes. Its columns count code points,
// and it breaks lines at U+0085, U+2028 and U+2029 too.
type offsets struct {
	content string
	starts  []int
	// The last answer, from which the next on the same line goes on.
	line, column, offset int
}

func newOffsets(content string) *offsets {
	o := &offsets{content: content, starts: []int{0}}
	for i, r := range content {
		if r == '\n' || r == 0x85 || r == 0x2028 || r == 0x2029 || (r == '\r' && !strings.HasPrefix(content[i+1:], "\n")) {
			o.starts = append(o.starts, i+utf8.RuneLen(r))
		}
	}
	return o
}

func (o *offsets) of(line, column int) int {
	if line < 1 || line > len(o.starts) {
		return len(o.content)
	}
	if line != o.line || column < o.column {
		o.line, o.column, o.offset = line, 1, o.starts[line-1]
	}
	for ; o.column < column && o.offset < len(o.content); o.column++ {
		_, size := utf8.DecodeRuneInString(o.content[o.offset:])
		o.offset += size
	}
	return o.offset
}

// scalarSpan finds the end of a scalar, which yaml.v3 does not give. start may
// be at its anchor, tag or quote.
func scalarSpan(content string, start int, n *yaml.Node) text.Span {
	// No character takes more to write than the ten of \U0001F600.
	const longestEscape, roomForTag = 10, 32
	line := content[start:min(len(content), start+longestEscape*len(n.Value)+len(n.Anchor)+roomForTag)]
	if end := strings.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end]
	}
	skip := 0
	if n.Anchor != "" {
		skip = min(len(line), len(n.Anchor)+1)
	}
	if n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		if at := quotedText.FindStringIndex(line[skip:]); at != nil {
			return text.At(at[0]+1, at[1]-1).Shift(start + skip)
		}
	} else if i := strings.Index(line[skip:], n.Value); i >= 0 {
		return text.At(i, i+len(n.Value)).Shift(start + skip)
	}
	return text.At(start, start+len(line))
}

var quotedText = regexp.MustCompile(`'(?:[^']|'')*'|"(?:[^"\\]|\\.)*"`)
