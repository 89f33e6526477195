package markdown

// This file finds the links in reference style whose label is a slip. Brackets with an undefined
// label are mostly meant as text, or are left to a generator. The evidence of a slip is a
// definition with nearly that label, which no link uses.

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/text"
)

const (
	// longestLinkText is how far before a label the bracket that opens its link is looked for.
	longestLinkText = 200
	// shortestSlip is the length below which any two labels are alike.
	shortestSlip = 4
	// mostUndefinedLabels bounds the labels of a doc that are compared with its definitions.
	mostUndefinedLabels = 100
)

var secondBrackets = regexp.MustCompile(`^\]\[([^\[\]\n]{0,100})\]`)

// undefinedLabels notes each [words][label] and [label][] whose first brackets close in some plain text.
func (r *reader) undefinedLabels(words text.Span) {
	for at := int(words.Start); len(r.undefined) < mostUndefinedLabels; at++ {
		next := strings.IndexByte(r.content[at:words.End], ']')
		if next < 0 {
			return
		}
		at += next
		if label, found := r.labelAfter(at); found {
			r.undefined = append(r.undefined, label)
		}
	}
}

// labelAfter returns the label of the link whose text ends at a closing bracket.
func (r *reader) labelAfter(closing int) (text.Span, bool) {
	second := secondBrackets.FindStringSubmatchIndex(r.content[closing:])
	if second == nil {
		return text.Span{}, false
	}
	from := max(0, closing-longestLinkText)
	opening := from + strings.LastIndexByte(r.content[from:closing], '[')
	if opening < from || r.isIndexOrEscaped(opening) {
		return text.Span{}, false
	}
	if second[2] == second[3] {
		return text.At(opening+1, closing), true
	}
	return text.At(second[2], second[3]).Shift(closing), true
}

// isIndexOrEscaped reports whether a bracket follows a name, as in seats[row][column], or a backslash.
func (r *reader) isIndexOrEscaped(opening int) bool {
	return opening > 0 && (lang.IsWordByte(r.content[opening-1]) || strings.IndexByte(`\])`, r.content[opening-1]) >= 0)
}

// slips makes a link of each undefined label that is near one of the unused ones.
func (r *reader) slips(unused []string) {
	if len(unused) == 0 || r.Generated { // what is included may define more
		return
	}
	r.Slips = map[string]string{}
	for _, words := range r.undefined {
		r.tick()
		label := words.In(r.content)
		near := text.Nearest(label, slices.Values(unused), 1)
		if len(label) >= shortestSlip && len(near) > 0 && isSlipFor(label, near[0]) {
			r.Slips[label] = near[0]
			r.References = append(r.References, prose.Reference{Kind: prose.Link, Address: prose.UndefinedLabel, Text: label, Span: words, Words: words})
		}
	}
}

// isSlipFor reports whether two near labels mean one thing, as those of two issues or versions do not.
func isSlipFor(label, defined string) bool {
	isNoDigit := func(c rune) bool { return !unicode.IsDigit(c) }
	return !strings.EqualFold(label, defined) && slices.Equal(strings.FieldsFunc(label, isNoDigit), strings.FieldsFunc(defined, isNoDigit))
}
