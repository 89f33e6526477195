package resolve

import (
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/text"
)

// Declaration is how a symbol introduces itself.
type Declaration struct {
	// Signature is on one line. Comment is the first sentence of the doc comment.
	Signature string `json:"signature,omitempty"`
	Comment   string `json:"comment,omitempty"`
}

// Declaration is zero for a target that is no symbol.
func (t Target) Declaration(snapshot *index.Snapshot) Declaration {
	if t.Kind != Symbol {
		return Declaration{}
	}
	content := snapshot.Text(t.Path)
	firstLine, _, _ := strings.Cut(t.Decl.Span.In(content), "\n")
	d := Declaration{Signature: lang.Shorten(text.OneLine(firstLine)), Comment: source.TraitsOf(t.Path).FirstSentence(content, t.Decl)}
	if outline, err := snapshot.Outline(snapshot.File(t.Path)); err == nil {
		if signature, found := outline.Signature(t.Decl.Symbol()); found { // an outline has no fields
			d.Signature = signature.Text
		}
	}
	return d
}
