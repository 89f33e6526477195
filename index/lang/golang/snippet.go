package golang

import (
	"strings"

	"github.com/archls/archls/index/lang"
)

// blank hides an ellipsis, and the comma after it, from the parser.
func blank(match string) string {
	start := strings.IndexAny(match, ".…")
	return match[:start] + strings.NewReplacer("...", "   ", "…", "   ", ",", " ").Replace(match[start:])
}

// Snippet implements lang.Language.
func (Language) Snippet(_, source string) []lang.Signature {
	masked := lang.Ellipsis.ReplaceAllStringFunc(source, blank)
	tree, err := grammar.ParseMasked(source, masked)
	if err != nil {
		return nil
	}
	var signatures []lang.Signature
	for _, d := range declarations(tree.Root()) {
		signature := signatureOf(d)
		head := signature.Head.In(source)
		signature.Elided = head != signature.Head.In(masked) || lang.ElisionComment.MatchString(head)
		if broken := d.node.Find("ERROR"); !broken.Exists() || broken.Span().Start >= signature.Head.End {
			signatures = append(signatures, signature.Within(len(source))) // an open bracket takes in the line end that the parser adds
		}
	}
	return signatures
}
