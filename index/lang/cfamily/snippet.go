package cfamily

import (
	"regexp"
	"slices"

	"github.com/archls/archls/index/lang"
)

// elision matches a mark, bare or in a comment, for something left out.
var elision = regexp.MustCompile(`\.\.\.|…`)

// Snippet implements lang.Language. A "..." among parameters is always taken for an elision, which claims less.
func (Language) Snippet(_, source string) []lang.Signature {
	tree, err := Language{}.Parse(".h", source+"\n;")
	if err != nil {
		return nil
	}
	var signatures []lang.Signature
	r := read(tree)
	for _, d := range r.declarations {
		if d.Kind == lang.Field {
			continue
		}
		signature := r.signatureOf(d).Within(len(source))
		signature.Elided = elision.MatchString(signature.Head.In(source))
		signature.Params = slices.DeleteFunc(signature.Params, func(p lang.TypedName) bool { return p.Hidden })
		signatures = append(signatures, signature)
	}
	return signatures
}
