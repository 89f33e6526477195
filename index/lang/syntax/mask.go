package syntax

import "github.com/archls/archls/index/text"

// ParseOrMask is ParseMasked with a second try. If the tree has errors, it masks more
// of the text, and keeps the tree with fewer. Files that parse pay nothing for more.
func (g *Grammar) ParseOrMask(source, masked string, more func(masked string) string) (*Tree, error) {
	tree, err := g.ParseMasked(source, masked)
	if err != nil || tree.Errors == 0 {
		return tree, err
	}
	if again := more(masked); again != masked {
		if second, err := g.ParseMasked(source, again); err == nil && second.Errors < tree.Errors {
			return second, nil
		}
	}
	return tree, nil
}

// Fill overwrites a span of a mask, as far as the mask goes.
func Fill(masked []byte, span text.Span, filler byte) {
	for i := span.Start; i < min(span.End, int32(len(masked))); i++ {
		masked[i] = filler
	}
}
