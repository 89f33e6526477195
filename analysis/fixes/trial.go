package fixes

import (
	"context"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/gate"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/text"
)

// HistoryOf looks back from a snapshot. Fixes are tried on edited snapshots, and each has a history of its own.
type HistoryOf func(*index.Snapshot) freshness.History

// trial checks the workspace as it would be after some edits.
type trial struct {
	ctx       context.Context
	historyOf HistoryOf
	before    *gate.Result
	// options are those that before was checked with.
	options gate.Options
	// beforeMove is set if the edits lead to paths that do not exist yet, so that what they add cannot be judged.
	beforeMove bool
	left       []Left
}

// harm is something that edits would break. Its place is in the text before them.
type harm struct {
	text.Place
	reason string
}

// sift returns the candidates that do no harm, after those that have passed already. One
// check usually settles all: the candidates are halved only if a harm stands on none of their lines.
func (t *trial) sift(passed, candidates []candidate) []candidate {
	for len(candidates) > 0 && t.ctx.Err() == nil {
		all := slices.Concat(passed, candidates)
		harms := t.harms(all)
		if len(harms) == 0 {
			return all
		}
		tried := len(candidates)
		candidates = t.dropBlamed(candidates, harms)
		if len(candidates) < tried {
			continue
		}
		byLine := t.groupByLine(candidates)
		if len(byLine) == 1 {
			for _, c := range candidates {
				t.leave(c, harms[0])
			}
			return passed
		}
		half := len(byLine) / 2
		return t.sift(t.sift(passed, slices.Concat(byLine[:half]...)), slices.Concat(byLine[half:]...))
	}
	return passed
}

// groupByLine keeps the candidates of one line together, since each alone would vouch for the others' words.
func (t *trial) groupByLine(candidates []candidate) (groups [][]candidate) {
	var last text.Edit
	for _, c := range candidates {
		edit := c.fix.Edits[0]
		between := text.Span{Start: last.Span.End, End: edit.Span.Start}.In(t.before.Snapshot.Text(edit.Path))
		if edit.Path != last.Path || edit.Span.Start < last.Span.End || strings.ContainsAny(between, "\r\n") {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], c)
		last = edit
	}
	return groups
}

func (t *trial) leave(c candidate, h harm) {
	if c.finding != nil {
		t.left = append(t.left, Left{*c.finding, h.reason})
	}
}

// dropBlamed leaves out the candidates that edit the line of a harm.
func (t *trial) dropBlamed(candidates []candidate, harms []harm) []candidate {
	onLine := map[string][]harm{}
	lines := map[string]*text.Lines{}
	for _, h := range harms {
		if h.Span == (text.Span{}) {
			continue
		}
		if lines[h.Path] == nil {
			lines[h.Path] = text.NewLines(t.before.Snapshot.Text(h.Path))
		}
		h.Span = lines[h.Path].Span(lines[h.Path].Number(h.Span.Start))
		onLine[h.Path] = append(onLine[h.Path], h)
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool {
		for _, edit := range c.fix.Edits {
			if i := slices.IndexFunc(onLine[edit.Path], func(h harm) bool { return h.Span.Touches(int(edit.Span.Start)) }); i >= 0 {
				t.leave(c, onLine[edit.Path][i])
				return true
			}
		}
		return false
	})
}

// key tells a finding from others, wherever in its file it stands.
type key struct {
	path, subject string
	code          finding.Code
}

func keyOf(f finding.Finding) key { return key{f.Path, f.Subject, f.Code} }

func (t *trial) harms(candidates []candidate) []harm {
	all := editsOf(candidates)
	edits := text.ByFile(all)
	edited := t.before.Snapshot.Edited(all)
	after := gate.Run(t.ctx, edited, t.historyOf(edited), t.options)
	fixed := map[text.Place]bool{}
	// restated holds the symbols of fixed snippets. A stale doc about one of them has the same cause.
	restated := map[string]bool{}
	for _, c := range candidates {
		if c.finding != nil {
			fixed[c.finding.Place] = true
			restated[c.finding.Subject] = restated[c.finding.Subject] || c.finding.Code == finding.StaleSnippet
		}
	}
	isRestated := func(f finding.Finding) bool { return f.Code == finding.StaleDoc && restated[f.Details[0]] }
	// expected holds the findings that should still be there.
	expected := map[key][]finding.Finding{}
	for _, f := range slices.Concat(t.before.Findings, t.before.Accepted) {
		if !fixed[f.Place] {
			expected[keyOf(f)] = append(expected[keyOf(f)], f)
		}
	}
	offsets := map[string]func(int32) int32{}
	for name := range edits {
		offsets[name] = text.Before(edits[name])
	}
	var harms []harm
	for _, f := range slices.Concat(after.Findings, after.Accepted) {
		if before := offsets[f.Path]; before != nil {
			f.Span = text.Span{Start: before(f.Span.Start), End: before(f.Span.End)}
		}
		same := expected[keyOf(f)]
		if i := slices.IndexFunc(same, func(was finding.Finding) bool { return was.Span.Touches(int(f.Span.Start)) }); i >= 0 {
			expected[keyOf(f)] = slices.Delete(same, i, i+1)
		} else if len(same) > 0 && (!fixed[f.Place] || f.Code == finding.StaleDoc) { // it stands at a symbol's first free mention
			expected[keyOf(f)] = same[1:]
		} else if !t.beforeMove && isFault(f) && !isRestated(f) {
			harms = append(harms, harm{f.Place, "it would add a finding: " + f.Message})
		}
	}
	for _, f := range slices.Concat(t.before.Findings, t.before.Accepted) {
		vanished := slices.ContainsFunc(expected[keyOf(f)], func(other finding.Finding) bool { return other.Place == f.Place })
		if vanished && !isRestated(f) && t.restsOnItsLine(f, edits[f.Path]) {
			harms = append(harms, harm{f.Place, "an edit there would hide another finding: " + f.Message})
		}
	}
	for name := range edits {
		if old := t.before.Snapshot.File(name); old != nil && layoutOf(old) != layoutOf(after.Snapshot.File(name)) {
			harms = append(harms, harm{text.Place{Path: name}, "it would break the markup around it"})
		}
	}
	return harms
}

// isFault reports whether a new finding speaks against an edit. The other infos only ask that a doc be read.
func isFault(f finding.Finding) bool {
	return f.Severity >= finding.Warning || f.Code == finding.UnresolvedReference || f.Code == finding.SkippedFile
}

// restsOnItsLine reports whether a finding would go only because an edit near it vouches for its words.
func (t *trial) restsOnItsLine(f finding.Finding, edits []text.Edit) bool {
	if len(edits) == 0 || slices.ContainsFunc(edits, func(edit text.Edit) bool { return f.Span.Covers(edit.Span) }) {
		return false
	}
	if doc := t.before.Snapshot.File(f.Path).Doc; f.Code == finding.StaleDoc {
		return doc != nil && f.Span != doc.Title().Span
	}
	return f.Code == finding.DeadReference || f.Code == finding.StaleSnippet
}

// layout counts the parts of a doc that no fix may add or lose.
type layout struct{ headings, fences, links, codeSpans int }

func layoutOf(f *index.File) (l layout) {
	if f == nil || f.Doc == nil {
		return l
	}
	l.headings, l.fences = len(f.Doc.Headings), len(f.Doc.Fences)
	for _, r := range f.Doc.References {
		switch r.Kind {
		case prose.Link:
			l.links++
		case prose.Code:
			l.codeSpans++
		}
	}
	return l
}
