package gate

import (
	"context"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/text"
)

// A preview checks a long doc where it changed, so that a keystroke costs the same in any doc.
//   - It is no verdict. A check of the whole doc follows, and replaces it.
//   - It adds only broken links that the change touches. They need neither history nor the rest of the doc.
//   - It drops the findings that the change touches, and moves the others along with their text.

const (
	// largestPreviewed is the largest change, in bytes, that gets a preview.
	largestPreviewed = 4 << 10
	// previewMargin is how many bytes on each side of a change are read with it.
	previewMargin = 256
)

// Preview takes the findings that a doc has in a snapshot to a later text of it. It reports whether it could.
func Preview(ctx context.Context, snapshot *index.Snapshot, doc string, known []finding.Finding, content string) ([]finding.Finding, bool) {
	before := snapshot.Text(doc)
	was, now := text.Difference(before, content)
	if max(was.End, now.End)-was.Start > largestPreviewed {
		return nil, false
	}
	findings := moved(known, text.Place{Path: doc, Span: was}, int(now.End-was.End))
	whole := snapshot.File(doc).Doc
	if slices.ContainsFunc(whole.Fences, func(fence prose.Fence) bool { return fence.Span.Covers(was) }) {
		return findings, true
	}
	window := windowAround(whole, before, was)
	if !readsAlone(snapshot, doc, window) {
		return nil, false
	}
	window.End += now.End - was.End
	excerpt := snapshot.Excerpt(doc, window.In(content))
	if excerpt == nil {
		return nil, false
	}
	found, _ := splitAccepted(snapshot, freshness.Check(ctx, excerpt, nil, nil, []string{doc})[doc].Findings)
	for _, f := range found {
		f.Span, f.Fixes = f.Span.Shift(int(window.Start)), nil
		if f.Code == finding.BrokenLink && touches(f.Span, now) {
			findings = append(findings, f)
		}
	}
	finding.Sort(findings)
	return findings, true
}

// touches reports whether two spans overlap. An empty one must lie inside the other.
func touches(a, b text.Span) bool { return a.Start < b.End && b.Start < a.End }

// moved returns the findings that a change does not touch, at their places after it. Their fixes are dropped.
func moved(findings []finding.Finding, change text.Place, growth int) (kept []finding.Finding) {
	move := func(place *text.Place) {
		if place.Path == change.Path && place.Span.Start >= change.Span.End {
			place.Span = place.Span.Shift(growth)
		}
	}
	for _, f := range findings {
		if touches(f.Span, change.Span) {
			continue
		}
		f.Related, f.Fixes = slices.Clone(f.Related), nil
		move(&f.Place)
		for i := range f.Related {
			move(&f.Related[i].Place)
		}
		kept = append(kept, f)
	}
	return kept
}

// windowAround widens a span by the margin, then to whole lines, and out of any fence in which it would start or end.
func windowAround(doc *prose.Doc, content string, span text.Span) text.Span {
	start, end := max(int(span.Start)-previewMargin, 0), min(int(span.End)+previewMargin, len(content))
	for _, fence := range doc.Fences {
		if fence.Span.Touches(start) {
			start = max(int(fence.Span.Start)-1, 0)
		}
		if fence.Span.Touches(end) {
			end = int(fence.Span.End)
		}
	}
	start = strings.LastIndexByte(content[:start], '\n') + 1
	rest, _, _ := strings.Cut(content[end:], "\n")
	return text.At(start, end+len(rest))
}

// readsAlone reports whether a part of a doc has the same links by itself as in its place. One within a comment has not.
func readsAlone(snapshot *index.Snapshot, doc string, window text.Span) bool {
	excerpt := snapshot.Excerpt(doc, window.In(snapshot.Text(doc)))
	if excerpt == nil {
		return false
	}
	whole := snapshot.File(doc).Doc.References
	return !slices.ContainsFunc(excerpt.File(doc).Doc.References, func(r prose.Reference) bool {
		_, found := slices.BinarySearchFunc(whole, r.Span.Start+window.Start, func(other prose.Reference, start int32) int { return int(other.Span.Start - start) })
		return r.Kind == prose.Link && !found
	})
}
