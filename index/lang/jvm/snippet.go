package jvm

import (
	"strings"

	"github.com/archls/archls/index/lang"
)

var blank = strings.NewReplacer("...", "   ", "…", "   ")

// Snippet implements lang.Language. An override is the reader's own code, and restates nothing.
func (l Language) Snippet(extension, source string) []lang.Signature {
	masked := lang.Ellipsis.ReplaceAllStringFunc(source, blank.Replace)
	tree, err := l.Parse(extension, masked)
	if err != nil {
		return nil
	}
	f := fileOf(tree)
	var signatures []lang.Signature
	f.top.walk(func(d *declaration) {
		if d.Kind > lang.Interface || d.has("override") || d.annotated("Override") {
			return
		}
		signature := f.signatureOf(d).Within(len(source))
		head := signature.Head.In(source)
		signature.Elided = strings.Count(head, "...")+strings.Count(head, "…") > strings.Count(signature.Head.In(masked), "...") || lang.ElisionComment.MatchString(head)
		signatures = append(signatures, signature)
	})
	return signatures
}
