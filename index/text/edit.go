package text

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Edit replaces the text at a place.
type Edit struct {
	Place
	New string
}

// Overlaps reports whether two edits change the same text, and so cannot both be made.
func (e Edit) Overlaps(other Edit) bool {
	return e != other && e.Path == other.Path && e.Span.Start < other.Span.End && other.Span.Start < e.Span.End
}

// ByFile groups edits by their path.
func ByFile(edits []Edit) map[string][]Edit {
	grouped := map[string][]Edit{}
	for _, edit := range edits {
		grouped[edit.Path] = append(grouped[edit.Path], edit)
	}
	return grouped
}

// Distinct drops the repeats that come of YAML aliases and of links that share a definition.
func Distinct(edits []Edit) []Edit {
	seen := map[Place]bool{}
	return slices.DeleteFunc(edits, func(edit Edit) bool {
		repeated := seen[edit.Place]
		seen[edit.Place] = true
		return repeated
	})
}

// inOrder returns the edits that can be made to a text of some size. Of two that overlap, the earlier one is.
func inOrder(edits []Edit, size int) []Edit {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	var kept []Edit
	var done int32
	for _, edit := range slices.Compact(edits) {
		if edit.Span.Start >= done && int(edit.Span.End) <= size {
			kept = append(kept, edit)
			done = edit.Span.End
		}
	}
	return kept
}

// Apply makes edits to content.
func Apply(content string, edits []Edit) string {
	var out strings.Builder
	var done int32
	for _, edit := range inOrder(edits, len(content)) {
		out.WriteString(content[done:edit.Span.Start])
		out.WriteString(edit.New)
		done = edit.Span.End
	}
	out.WriteString(content[done:])
	return out.String()
}

// Difference returns the part of a text that a later one replaces, and the part of that which stands in its place.
func Difference(before, after string) (was, now Span) {
	const block = 1024 // strings compare far quicker than bytes one by one
	start, shorter := 0, min(len(before), len(after))
	for start+block <= shorter && before[start:start+block] == after[start:start+block] {
		start += block
	}
	for start < shorter && before[start] == after[start] {
		start++
	}
	before, after = before[start:], after[start:]
	for _, step := range []int{block, 1} {
		for min(len(before), len(after)) >= step && before[len(before)-step:] == after[len(after)-step:] {
			before, after = before[:len(before)-step], after[:len(after)-step]
		}
	}
	return At(start, start+len(before)), At(start, start+len(after))
}

// Before returns a map from offsets in an edited text to the text before the edits. New text maps to the start of its edit.
func Before(edits []Edit) func(offset int32) int32 {
	edits = inOrder(edits, math.MaxInt32)
	// starts holds where each edit's new text begins.
	starts := make([]int32, len(edits))
	var growth int32
	for i, edit := range edits {
		starts[i] = edit.Span.Start + growth
		growth += int32(len(edit.New)) - (edit.Span.End - edit.Span.Start)
	}
	return func(offset int32) int32 {
		next, _ := slices.BinarySearch(starts, offset+1)
		if next == 0 {
			return offset
		}
		edit := edits[next-1]
		if beyond := offset - starts[next-1] - int32(len(edit.New)); beyond >= 0 {
			return edit.Span.End + beyond
		}
		return edit.Span.Start
	}
}

// Splice makes edits, whose spans are in the decoded text, to a file's bytes. All other
// bytes stay, even those that are invalid in the file's encoding.
func Splice(raw []byte, edits []Edit) ([]byte, error) {
	content, err := Decode(raw)
	if err != nil {
		return nil, err
	}
	mark, _ := EncodeLike(raw, "") // no text, no failure
	decoder, rest := unicode.BOMOverride(transform.Nop), raw
	// take returns the next bytes: those that decode to a text of some size.
	take := func(size int32) []byte {
		_, used, _ := decoder.Transform(make([]byte, size), rest, true) // it stops, with an error, where the room ends
		taken := rest[:used]
		rest = rest[used:]
		return taken
	}
	var out []byte
	var done int32
	for _, edit := range inOrder(edits, len(content)) {
		words, err := EncodeLike(raw, edit.New)
		if err != nil {
			return nil, err
		}
		out = append(out, take(edit.Span.Start-done)...)
		out = append(out, bytes.TrimPrefix(words, mark)...)
		take(edit.Span.End - edit.Span.Start)
		done = edit.Span.End
	}
	out = append(out, rest...)
	if edited, _ := Decode(out); edited != Apply(content, edits) {
		return nil, errors.New("the edit cannot be written in its encoding")
	}
	return out, nil
}
