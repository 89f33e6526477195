package markdown

import (
	"bytes"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	gmtext "github.com/yuin/goldmark/text"
)

// mathParser reads $x$ and $$x$$ as plain strings, so that the brackets of a formula make no link.
type mathParser struct{}

func (mathParser) Trigger() []byte { return []byte("$") }

func (mathParser) Parse(parent ast.Node, block gmtext.Reader, _ parser.Context) ast.Node {
	line, at := block.PeekLine()
	length := inlineMathLength(line)
	if bytes.HasPrefix(line, displayMark) {
		blockEnd := max(at.Stop, int(extent(parent.Lines()).End))
		length = displayMathLength(block.Source()[at.Start:blockEnd])
	}
	formula := block.Source()[at.Start : at.Start+length]
	if length == 0 || bytes.ContainsRune(formula, '`') { // the second dollar may stand in a code span
		return nil
	}
	end := at.Start + length
	for line != nil && at.Stop < end {
		block.AdvanceLine()
		line, at = block.PeekLine()
	}
	block.Advance(end - at.Start)
	return ast.NewString(formula)
}

var displayMark = []byte("$$")

// displayMathLength measures the formula that opens a text with two dollars. It is 0 if none close it.
func displayMathLength(rest []byte) int {
	formula, _, closed := bytes.Cut(rest[len(displayMark):], displayMark)
	if !closed {
		return 0
	}
	return len(formula) + 2*len(displayMark)
}

// inlineMathLength measures the formula that opens a line, or gives 0. By Pandoc's rule, which
// leaves prices alone, no space stands just within the dollars and no digit follows them.
func inlineMathLength(line []byte) int {
	formula, after, closed := bytes.Cut(line[1:], []byte("$"))
	isTight := len(formula) > 0 && len(bytes.TrimSpace(formula)) == len(formula)
	beforeDigit := len(after) > 0 && unicode.IsDigit(rune(after[0]))
	if !closed || !isTight || beforeDigit {
		return 0
	}
	return len(formula) + len("$$")
}
