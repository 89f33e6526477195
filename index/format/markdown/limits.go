package markdown

// A small doc must not become a large result. Markdown has three ways to say something once
// and have it repeated: a table's width, a link's definition and a folder in a tree. Each has
// a budget here, and whatever else is slow meets the deadline. A parse that breaks a limit is
// ended by a panic with a prose.LimitError, since goldmark has no way to stop; Read recovers it.

import (
	"bytes"
	"strings"
	"time"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	gmtext "github.com/yuin/goldmark/text"

	"github.com/archls/archls/index/format/prose"
)

// The limits of a parse.
var (
	// ErrTooDense is the limit on memory. Each mark may become a node of nearly a kilobyte.
	ErrTooDense error = prose.LimitError("it has more than 1,000,000 lines and marks")
	// ErrTooRepetitive is the limit on what the uses of definitions and the entries of trees spell.
	ErrTooRepetitive error = prose.LimitError("its links and paths, written out in full, are larger than 8 MiB")
)

const (
	// timeLimit is needed since some runs of brackets take quadratic time.
	timeLimit = 5 * time.Second
	maxMarks  = 1_000_000
	// maxSpelt is what the largest doc could spell without repeating anything.
	maxSpelt = 8 << 20
	// maxPadding is how many empty cells may be added to a doc's short rows, at about 200 bytes each.
	maxPadding = 100_000
	// ticksPerClock keeps the cost of reading the clock small.
	ticksPerClock = 32
)

func tooDense(content string) bool {
	marks := 0
	for _, mark := range "\n\r`*_~[<>|" {
		marks += strings.Count(content, string(mark))
	}
	return marks-strings.Count(content, "\r\n") > maxMarks
}

// budget is what the reading of one doc has used up.
type budget struct {
	deadline     time.Time
	ticks, spelt int
}

func (b *budget) tick() {
	b.ticks++
	if b.ticks%ticksPerClock == 0 && time.Now().After(b.deadline) {
		panic(prose.ErrTimeout)
	}
}

func (b *budget) spell(length int) {
	b.spelt += length
	if b.spelt > maxSpelt {
		panic(ErrTooRepetitive)
	}
}

// limitedContext ticks from within the calls that goldmark's block and inline loops make.
type limitedContext struct {
	parser.Context
	*budget
	padding int
}

func (c *limitedContext) Get(key parser.ContextKey) any { c.tick(); return c.Context.Get(key) }
func (c *limitedContext) OpenedBlocks() []parser.Block  { c.tick(); return c.Context.OpenedBlocks() }
func (c *limitedContext) SetBlockOffset(offset int)     { c.tick(); c.Context.SetBlockOffset(offset) }
func (c *limitedContext) RemoveDelimiter(d *parser.Delimiter) {
	c.tick()
	c.Context.RemoveDelimiter(d)
}

// limitedTables makes tables of paragraphs. goldmark fills each short row up to the header's
// width, so a table that needs too much of that stays a paragraph, whose references count as well.
type limitedTables struct{}

func (limitedTables) Transform(paragraph *ast.Paragraph, reader gmtext.Reader, context parser.Context) {
	limited := context.(*limitedContext)
	padding := limited.padding + mostPadding(paragraph.Lines(), reader.Source())
	if padding <= maxPadding {
		limited.padding = padding
		extension.NewTableParagraphTransformer().Transform(paragraph, reader, context)
	}
}

// mostPadding estimates how many cells the rows of a paragraph lack, if it is a table.
func mostPadding(lines *gmtext.Segments, source []byte) int {
	width, padding := 0, 0
	for _, segment := range lines.Sliced(0, lines.Len()) {
		line := source[segment.Start:segment.Stop]
		pipes := bytes.Count(line, []byte("|"))
		if pipes > width && len(bytes.Trim(line, "|-: \t\r\n\f\v")) == 0 {
			width = pipes
		}
		padding += max(0, width-pipes)
	}
	return padding
}
