package rust

import (
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

var (
	// ellipsis matches, in its group, what stands for something left out.
	ellipsis = regexp.MustCompile(`(?m)(?:^|[\s({,])((?:\.\.\.?|…),?)[ \t]*(?:[)}]|\r?$)`)
	elision  = regexp.MustCompile(`/[/*] ?(?:\.\.\.|…|-*\s*snip|(?:some |private )?fields)`)
	// hiddenLine matches the mark of a line that rustdoc compiles and does not show.
	hiddenLine = regexp.MustCompile(`(?m)^[ \t]*(#)(?:[ \r]|$)`)
	// bodiless matches a function that ends with its signature. The group has room for a semicolon.
	bodiless = regexp.MustCompile(`\bfn\s+\w+[^{;/]*?[\w)>\]!](\s)(?:\s*//.*\n)*\s*(?:$|\}|#\[|(?:pub|fn|async|unsafe|impl|struct|enum|trait)[ (])`)
)

// Snippet implements lang.Language.
func (Language) Snippet(_, source string) []lang.Signature {
	padded := source + "\n" + strings.Repeat("}", max(0, strings.Count(source, "{")-strings.Count(source, "}")))
	masked := []byte(padded)
	for _, match := range slices.Concat(ellipsis.FindAllSubmatchIndex(masked, -1), hiddenLine.FindAllSubmatchIndex(masked, -1)) {
		syntax.Fill(masked, text.At(match[2], match[3]), ' ')
	}
	for rest := masked; ; {
		match := bodiless.FindSubmatchIndex(rest)
		if match == nil {
			break
		}
		if !strings.HasSuffix(string(rest[:match[3]]), "-> ") {
			rest[match[2]] = ';'
		}
		rest = rest[match[3]:]
	}
	tree, err := grammar.ParseMasked(padded, string(masked))
	if err != nil {
		return nil
	}
	var signatures []lang.Signature
	for _, d := range contentsOf(tree.Root()).declarations {
		signature := signatureOf(d)
		head := signature.Head.In(tree.Source)
		signature.Elided = ellipsis.MatchString(head) || elision.MatchString(head)
		// Every example has a main of its own.
		if broken := d.item.Find("ERROR"); d.Symbol() != "main" && (!broken.Exists() || broken.Span().Start >= signature.Head.End) {
			signatures = append(signatures, signature.Within(len(source)))
		}
	}
	return signatures
}
