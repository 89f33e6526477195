// Package fixes decides which edits are made with nobody to confirm them: by
// `check --fix`, and when an editor moves files. It writes nothing.
//
// Invariants:
//   - A fix is made whole or not at all.
//   - Each is tried on a snapshot first. One that adds a finding, hides another,
//     or changes how its doc is laid out is left to a person.
package fixes

import (
	"context"
	"slices"

	"github.com/archls/archls/analysis/gate"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/text"
)

// Plan is what one round of `check --fix` does.
type Plan struct {
	Edits []text.Edit
	Fixed []finding.Finding
	// Left holds the findings whose certain fix failed its trial.
	Left []Left
}

// Left is a finding that is left to a person, and why.
type Left struct {
	finding.Finding
	Reason string
}

// candidate is edits that are made together. It fixes a finding, unless it follows a move that is yet to come.
type candidate struct {
	finding *finding.Finding
	fix     finding.Fix
}

func editsOf(candidates []candidate) []text.Edit {
	var edits []text.Edit
	created := map[string]bool{}
	for _, c := range candidates {
		// Several nodes may lack one doc.
		if c.fix.Create == "" || !created[c.fix.Create] {
			edits = append(edits, c.fix.Edits...)
		}
		created[c.fix.Create] = true
	}
	return edits
}

// New plans the certain fixes of some findings. whole is the check of the entire workspace.
func New(ctx context.Context, whole *gate.Result, historyOf HistoryOf, findings []finding.Finding) Plan {
	var candidates []candidate
	taken := map[string][]text.Edit{}
	for i, f := range findings {
		fix, ok := f.CertainFix()
		if !ok || slices.ContainsFunc(fix.Edits, func(edit text.Edit) bool { return slices.ContainsFunc(taken[edit.Path], edit.Overlaps) }) {
			continue // if it still applies, the next round makes it
		}
		candidates = append(candidates, candidate{&findings[i], fix})
		for _, edit := range fix.Edits {
			taken[edit.Path] = append(taken[edit.Path], edit)
		}
	}
	t := &trial{ctx: ctx, historyOf: historyOf, before: whole}
	passed := t.sift(nil, candidates)
	plan := Plan{Edits: editsOf(passed), Left: t.left}
	for _, c := range passed {
		plan.Fixed = append(plan.Fixed, *c.finding)
	}
	return plan
}

// Vouched lists the stale docs that have no fix and that a later check lacks all the
// same, since without a review an edit to a doc vouches for the whole.
func Vouched(before, later *gate.Result) []finding.Finding {
	return slices.DeleteFunc(slices.Clone(before.Findings), func(f finding.Finding) bool {
		return f.Code != finding.StaleDoc || f.Severity < finding.Warning ||
			slices.ContainsFunc(later.Findings, func(other finding.Finding) bool { return keyOf(other) == keyOf(f) })
	})
}
