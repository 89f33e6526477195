package typescript

import (
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

// Snippet implements lang.Language.
func (Language) Snippet(extension, source string) []lang.Signature {
	s := readSketch(source)
	var signatures []lang.Signature
	for _, span := range s.signatures() {
		if signature, ok := s.bareSignature(span); ok {
			signatures = append(signatures, signature)
			syntax.Fill(s.masked, span, ' ')
		}
	}
	closers := "\n" + s.closers
	if tree, err := parse(extension, source+closers, string(s.masked)+closers); err == nil {
		for _, d := range readModule(tree).declarations {
			signature := signatureOf(d)
			if broken := d.node.Find("ERROR"); !broken.Exists() || broken.Span().Start >= signature.Head.End {
				signatures = append(signatures, signature)
			}
		}
	}
	for i := range signatures {
		s.markElided(&signatures[i])
		signatures[i] = signatures[i].Within(len(source))
	}
	slices.SortStableFunc(signatures, func(a, b lang.Signature) int { return int(a.Span.Start - b.Span.Start) })
	return signatures
}

// signatureStart matches up to the name in `static async Client.open(`. Its groups are `new`, the owner and the name.
var signatureStart = regexp.MustCompile(`^(?:(?:public|private|protected|static|abstract|override|async|get|set) +)*(new +)?((?:[\w$]+\.|\.)*)([\w$]+)\??[<(]`)

// statementKeywords can be followed by parentheses and a block, like a method's name.
var statementKeywords = []string{"if", "for", "while", "switch", "catch", "with", "function", "async"}

// bareSignature reads a method that is shown without its class, by putting it in one.
func (s *sketch) bareSignature(span text.Span) (lang.Signature, bool) {
	const opening = "class _{"
	masked := slices.Clone(s.masked[span.Start:span.End])
	match := signatureStart.FindSubmatchIndex(masked)
	if match == nil || slices.Contains(statementKeywords, string(masked[match[6]:match[7]])) {
		return lang.Signature{}, false
	}
	constructs := match[2] >= 0
	qualifier := strings.TrimSuffix(string(masked[match[4]:match[5]]), ".")
	if constructs {
		syntax.Fill(masked, text.At(match[2], match[3]), ' ')
	}
	syntax.Fill(masked, text.At(match[4], match[5]), ' ')
	closing := "\n}"
	if int(span.End) == len(s.source) {
		closing = "\n" + s.closers + closing
	}
	tree, err := parse(".ts", opening+span.In(s.source)+closing, opening+string(masked)+closing)
	if err != nil || tree.Errors > 0 {
		return lang.Signature{}, false
	}
	declarations := readModule(tree).declarations
	if len(declarations) < 2 || !showsDeclaration(declarations[1]) {
		return lang.Signature{}, false
	}
	signature := signatureOf(declarations[1])
	signature.Owner = qualifier[strings.LastIndexByte(qualifier, '.')+1:]
	signature.Public = false
	if signature.Owner == "" || signature.Owner[0] < 'A' || signature.Owner[0] > 'Z' { // a variable, not a class
		signature.Owner = ""
	}
	if constructs {
		signature.Kind = lang.Type
	}
	return signature.ShiftStated(int(span.Start) - len(opening)), true
}

// showsDeclaration reports whether a method has something that a call could not.
func showsDeclaration(method *declaration) bool {
	for parameter := range method.node.Field("parameters").Named() {
		if parameter.Field("type").Exists() || parameter.Child("?").Exists() {
			return true
		}
	}
	return method.node.Field("return_type").Exists() || method.node.Field("body").Exists()
}

// markElided flags a signature with something left out. A type with a gap in it counts as not stated.
func (s *sketch) markElided(signature *lang.Signature) {
	elided := func(span text.Span) bool { return slices.ContainsFunc(s.elisions, span.Covers) }
	signature.Elided = elided(signature.Head)
	for _, part := range signature.Parts() {
		if elided(part.Span) {
			part.Type = ""
		}
	}
}
