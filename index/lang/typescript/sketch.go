package typescript

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

// sketch is code as docs write it, made fit for the parser.
type sketch struct {
	source string
	// masked is source without the marks of what is left out; elisions is where they stand.
	masked   []byte
	elisions []text.Span
	// lines holds the offset of each line that starts outside all brackets.
	lines []int
	// closers closes the brackets that are open at the end.
	closers string
}

var (
	sketchToken = regexp.MustCompile(`//.*|/\*(?s:.*?)\*/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|` + "`(?:[^`\\\\]|\\\\.)*`" + `|\.\.\.|…|[()\[\]{}\n]`)
	// spread matches what follows a "..." that is syntax.
	spread         = regexp.MustCompile(`^[\w$\[{(]`)
	elidingComment = regexp.MustCompile(`^/[/*]+\s*(?:\.\.\.|…)|(?:\.\.\.|…)\s*(?:\*/)?$`)
	// elisionTail matches the words and the separator in "... more options,".
	elisionTail = regexp.MustCompile(`^(?:[ \t]+[a-zA-Z][a-zA-Z ]*)?[ \t]*[,;]?`)
)

func readSketch(source string) *sketch {
	s := &sketch{source: source, masked: []byte(source), lines: []int{0}}
	var open []byte
	for _, at := range sketchToken.FindAllStringIndex(source, -1) {
		switch token := source[at[0]:at[1]]; token {
		case "(", "[", "{":
			open = append(open, ")]}"[strings.Index("([{", token)])
		case ")", "]", "}":
			open = open[:max(0, len(open)-1)]
		case "\n":
			if len(open) == 0 {
				s.lines = append(s.lines, at[1])
			}
		case "...", "…":
			if token == "…" || !spread.MatchString(source[at[1]:]) {
				s.elide(at[0], at[1])
			}
		default:
			if token[0] == '/' && elidingComment.MatchString(token) {
				s.elisions = append(s.elisions, text.At(at[0], at[1]))
			}
		}
	}
	if len(open) > 0 {
		slices.Reverse(open)
		s.closers = string(open)
		s.elisions = append(s.elisions, text.At(len(source), len(source)+1))
	}
	return s
}

// elide masks a "...": as a name where a type or value is due, else as nothing.
func (s *sketch) elide(start, end int) {
	s.elisions = append(s.elisions, text.At(start, end))
	if before := bytes.TrimSpace(s.masked[:start]); bytes.HasSuffix(before, []byte("=>")) ||
		(len(before) > 0 && strings.IndexByte(":=|&<", before[len(before)-1]) >= 0) {
		syntax.Fill(s.masked, text.At(start, end), '_')
		return
	}
	syntax.Fill(s.masked, text.At(start, end+len(elisionTail.FindString(s.source[end:]))), ' ')
}

// signatures lists the stretches that could each be one method: a line, with
// the lines that its brackets span.
func (s *sketch) signatures() []text.Span {
	var spans []text.Span
	for i, start := range s.lines {
		end := len(s.source)
		if i+1 < len(s.lines) {
			end = s.lines[i+1] - 1
		}
		start = end - len(strings.TrimLeft(s.source[start:end], " \t"))
		// Without one of these it is a plain call, and not worth a parse.
		if strings.ContainsAny(s.source[start:end], ":?{") {
			spans = append(spans, text.At(start, end))
		}
	}
	return spans
}
