package markdown

import (
	"regexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	gmtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// admonitionParser reads MkDocs's admonitions and tabs, whose indented body CommonMark takes for code.
type admonitionParser struct{}

// admonitionIndent is how far a body is indented.
const admonitionIndent = 4

// admonitionMark matches `!!! note`, `???+ tip` and `=== "Tab"`. Its group ends where the title starts.
var admonitionMark = regexp.MustCompile(`^(?:( *(?:!!!|\?\?\?\+?) ?)[\w"]|( *===[!+]{0,2} +)")`)

func (admonitionParser) Trigger() []byte { return []byte("!?=") }

func (admonitionParser) Open(_ ast.Node, reader gmtext.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	mark := admonitionMark.FindSubmatchIndex(line)
	if mark == nil {
		return nil, parser.NoChildren
	}
	reader.Advance(max(mark[3], mark[5]))
	return ast.NewBlockquote(), parser.HasChildren
}

func (admonitionParser) Continue(_ ast.Node, reader gmtext.Reader, _ parser.Context) parser.State {
	line, _ := reader.PeekLine()
	if util.IsBlank(line) {
		reader.AdvanceToEOL()
		return parser.Continue | parser.HasChildren
	}
	body, padding := util.IndentPosition(line, reader.LineOffset(), admonitionIndent)
	if body < 0 {
		return parser.Close
	}
	reader.AdvanceAndSetPadding(body, padding)
	return parser.Continue | parser.HasChildren
}

func (admonitionParser) Close(ast.Node, gmtext.Reader, parser.Context) {}
func (admonitionParser) CanInterruptParagraph() bool                   { return true }
func (admonitionParser) CanAcceptIndentedLine() bool                   { return false }
