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
func Difference(c lang.Change) string {
	if !IsLong(c) {
		return inQuotes(c.Before.Text) + " is now " + inQuotes(c.After.Text)
	}
	before := piecesOf(c.Before.Text)
	after := piecesOf(c.After.Text)
	cut := isCut(c.Before.Text) || isCut(c.After.Text)
	lost, gained := differing(c.Before.Text, c.After.Text)
	if cut && len(c.Before.Members)+len(c.Before.Params) > 0 && len(lost)+len(gained) == 0 {
		before, after = namesOf(c.Before), namesOf(c.After)
		lost = lacking(before, after, false)
		gained = lacking(after, before, false)
	}
	switch {
	case len(lost) > 0 && len(gained) > 0:
		return "it had " + some(lost) + " and now has " + some(gained)
	case len(gained) > 0:
		return "it gained " + some(gained)
	case len(lost) > 0:
		return "it lost " + some(lost)
	case !cut && !slices.Equal(before, after):
		return "its parts are in another order"
	case c.After.Kind == lang.Constant:
		return "it has another value"
	}
	return "its declaration differs"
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
