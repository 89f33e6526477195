package freshness

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/text"
)

// room is how much code a message quotes in one piece.
const room = 70

// IsLong reports whether the signatures are too long, or too alike, to compare by eye.
func IsLong(c lang.Change) bool {
	return len(c.Before.Text) > room || len(c.After.Text) > room || c.Before.Text == c.After.Text
}

// Difference shows two signatures, or if they are long the parts in which they differ.
func Difference(c Explained) string {
	if told := differenceOfTexts(c.Change); told != "" {
		return told
	}
	if len(c.oldLines) > 0 {
		if told := contrast(lacking(c.oldLines, c.newLines, false), lacking(c.newLines, c.oldLines, false)); told != "" {
			return told
		}
	}
	switch {
	case c.After.Kind == lang.Constant:
		return "it has another value"
	case c.Before.Overloaded || c.After.Overloaded:
		return "its first declaration is as before, and its overloads changed"
	case isCut(c.Before.Text) || isCut(c.After.Text):
		return "it starts as before, and differs further down"
	}
	return "its signature reads as before, so an attribute, a modifier or an overload changed"
}

// differenceOfTexts is empty if the signatures alone do not show what changed.
func differenceOfTexts(c lang.Change) string {
	if !IsLong(c) {
		return inQuotes(c.Before.Text) + " is now " + inQuotes(c.After.Text)
	}
	if told := contrast(differing(c.Before.Text, c.After.Text)); told != "" {
		return told
	}
	cut := isCut(c.Before.Text) || isCut(c.After.Text)
	if !cut && !slices.Equal(piecesOf(c.Before.Text), piecesOf(c.After.Text)) {
		return "its parts are in another order"
	}
	if len(c.Before.Members)+len(c.Before.Params) == 0 { // a review keeps none
		return ""
	}
	before, after := namesOf(c.Before), namesOf(c.After)
	return contrast(lacking(before, after, false), lacking(after, before, false))
}

// contrast is empty if nothing was lost or gained.
func contrast(lost, gained []string) string {
	switch {
	case len(lost) > 0 && len(gained) > 0:
		lost, gained = slices.Clone(lost), slices.Clone(gained)
		for i := range min(len(lost), len(gained)) {
			lost[i], gained[i] = fromDifference(lost[i], gained[i])
		}
		return "it had " + some(lost) + " and now has " + some(gained)
	case len(gained) > 0:
		return "it gained " + some(gained)
	case len(lost) > 0:
		return "it lost " + some(lost)
	}
	return ""
}

// lead is how many characters are quoted before the first that differs.
const lead = 20

// fromDifference drops the start of two pieces that would read alike once they are cut.
func fromDifference(a, b string) (string, string) {
	if inQuotes(a) != inQuotes(b) {
		return a, b
	}
	old, now := []rune(a), []rune(b)
	same := 0
	for same < min(len(old), len(now)) && old[same] == now[same] {
		same++
	}
	start := max(0, same-lead)
	return "…" + string(old[start:]), "…" + string(now[start:])
}

var (
	attributeLine = regexp.MustCompile(`^\s*(?:#\[|@\w)`)
	commentLine   = regexp.MustCompile(`^\s*(?://|/\*|\*[ /]|\*$|# )`)
)

// promisingLines lists the lines of source on which users of a declaration rely: its attributes,
// that of its name, and those of its parameters, result and visible members.
func promisingLines(signature lang.Signature, content string) (found []string) {
	lines := text.NewLines(content)
	first := lines.Number(signature.Span.Start)
	for first > 0 && (attributeLine.MatchString(lines.Text(first-1)) || commentLine.MatchString(lines.Text(first-1))) {
		first--
	}
	spans := []text.Span{{Start: lines.Span(first).Start, End: signature.NameSpan.End}, signature.ParamsSpan}
	if isLongAlias := isCut(signature.Text) && signature.Kind == lang.Type && !signature.Callable && len(signature.Members) == 0; isLongAlias {
		spans = append(spans, signature.Head)
	}
	for _, part := range signature.Parts() {
		if !part.Hidden {
			spans = append(spans, part.Span)
		}
	}
	seen := map[int]bool{}
	for _, span := range spans {
		for n := lines.Number(span.Start); span.End > 0 && n <= lines.Number(span.End); n++ {
			if line := strings.Trim(lines.Text(n), " \t\r,;{"); line != "" && !seen[n] && !commentLine.MatchString(line) {
				found = append(found, line)
			}
			seen[n] = true
		}
	}
	return found
}

// differing lists the pieces that only one of two signatures has. Where one long
// piece became another, such as a parameter of an object type, it looks inside them.
func differing(before, after string) (lost, gained []string) {
	old, now := piecesOf(before), piecesOf(after)
	lost = lacking(old, now, isCut(after))
	gained = lacking(now, old, isCut(before))
	if len(lost) == 1 && len(gained) == 1 && len(lost[0]) > room && len(lost[0]) < len(before) {
		if inLost, inGained := differing(lost[0], gained[0]); len(inLost)+len(inGained) > 0 {
			return inLost, inGained
		}
	}
	return lost, gained
}

func isCut(signature string) bool { return strings.HasSuffix(signature, "…") }

// piecesOf splits a signature into its head, its parameters or members, and its result.
func piecesOf(signature string) []string {
	var pieces []string
	depth, start := 0, 0
	// opened is set inside a list whose items are the pieces. A member is kept whole.
	opened, inMembers := false, false
	split := func(end int) {
		if piece := strings.Trim(signature[start:end], " :"); piece != "" && piece != "*" && piece != "/" {
			pieces = append(pieces, piece)
		}
		start = end + 1
	}
	for i := range len(signature) {
		switch r := signature[i]; {
		case r == '(' && signature[:i] == "pub": // pub(crate) opens no list
			depth++
		case depth == 0 && !opened && !inMembers && (r == '(' || r == '{' || (r == '[' && i > 0 && signature[i-1] == ' ')):
			split(i)
			opened = true
		case depth == 0 && opened && r == '{' && i == start: // frozenset({…})
			split(i)
		case r == '(' || r == '[' || r == '{' || (r == '<' && i > 0 && signature[i-1] != ' ' && !strings.HasPrefix(signature[i:], "<-")):
			depth++
		case depth > 0 && (r == ')' || r == ']' || r == '}' || (r == '>' && signature[i-1] != '=' && signature[i-1] != '-')):
			depth--
		case depth > 0:
		case r == ')' || r == ']' || r == '}':
			split(i)
			opened = false
		case r == ',' || r == ';':
			split(i)
		case r == ':' && !opened && strings.Contains(signature[:i], "class "):
			if !inMembers {
				split(i)
			}
			inMembers = true
		}
	}
	if !isCut(signature) {
		split(len(signature))
	}
	return pieces
}

func namesOf(signature lang.Signature) []string {
	var names []string
	for _, part := range visible(slices.Concat(signature.Params, signature.Members)) {
		names = append(names, part.Name)
	}
	return names
}

var layout = regexp.MustCompile(`[\s'",;]`)

// lacking lists the pieces that others lacks. If others is cut, it stops at the last
// one they share, since what lies beyond is not known to be missing.
func lacking(pieces, others []string, cut bool) []string {
	known := map[string]bool{}
	for _, other := range others {
		known[layout.ReplaceAllString(other, "")] = true
	}
	var found []string
	certain := 0
	for _, piece := range pieces {
		if known[layout.ReplaceAllString(piece, "")] {
			certain = len(found)
		} else {
			found = append(found, piece)
			if slices.ContainsFunc(others, func(other string) bool { return identifier.FindString(other) == identifier.FindString(piece) }) {
				certain = len(found)
			}
		}
	}
	if cut {
		return found[:certain]
	}
	return found
}

func some(pieces []string) string {
	const most = 3
	var shown []string
	for _, piece := range pieces[:min(len(pieces), most)] {
		shown = append(shown, inQuotes(piece))
	}
	if len(pieces) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(pieces)-most)
	}
	return strings.Join(shown, ", ")
}

// inQuotes puts code in a message.
func inQuotes(code string) string {
	code = strings.ReplaceAll(text.OneLine(code), "`", "'")
	if runes := []rune(code); len(runes) > room {
		code = string(runes[:room]) + "…"
	}
	return "`" + code + "`"
}
