package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/archls/archls/analysis/fixes"
	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/gate"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/text"
)

// maxFixRounds bounds how often fixes are applied: one can overlap another, or have to wait for it.
const maxFixRounds = 5

// fix applies the certain fixes of a result, and returns the result after them.
// A file that cannot be written costs only its own fixes.
func (p *project) fix(cmd *cobra.Command, result *gate.Result, paths []string) (*gate.Result, error) {
	var plan fixes.Plan
	for range maxFixRounds {
		whole := result
		if len(paths) > 0 {
			whole = gate.Run(cmd.Context(), p.snapshot, p.history, gate.Options{})
		}
		historyOf := func(s *index.Snapshot) freshness.History { return p.History(cmd.Context(), s) }
		plan = fixes.New(cmd.Context(), whole, historyOf, result.Findings)
		trialCounts := p.snapshot.GitFailure() == nil
		if len(plan.Fixed) == 0 || !trialCounts {
			break
		}
		if err := p.apply(cmd, plan); err != nil {
			return nil, err
		}
		if err := p.scan(cmd); err != nil {
			return nil, err
		}
		before := result
		var err error
		if result, err = p.check(cmd, paths); err != nil {
			return nil, err
		}
		tell(cmd, before.Snapshot, "Read %s:%d before you commit, since the edit vouches for it: %s\n", fixes.Vouched(before, result))
	}
	var left []finding.Finding
	for _, l := range plan.Left {
		l.Message = l.Reason
		left = append(left, l.Finding)
	}
	finding.Sort(left)
	tell(cmd, p.snapshot, "Left %s:%d as it is, since %s\n", left)
	return result, cmd.Context().Err()
}

func (p *project) apply(cmd *cobra.Command, plan fixes.Plan) error {
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	failures := map[string]error{}
	edits := text.ByFile(plan.Edits)
	var all []error
	for _, name := range slices.Sorted(maps.Keys(edits)) {
		failures[name] = p.Edit(p.snapshot, name, edits[name])
		all = append(all, failures[name])
	}
	tell(cmd, p.snapshot, "Fixed %s:%d: %s\n", slices.DeleteFunc(plan.Fixed, func(f finding.Finding) bool {
		fix, _ := f.CertainFix()
		return failures[fix.Edits[0].Path] != nil
	}))
	return errors.Join(all...)
}

// tell prints the path, the line and the message of each finding to stderr.
func tell(cmd *cobra.Command, snapshot *index.Snapshot, format string, findings []finding.Finding) {
	for _, f := range finding.Locate(snapshot.Text, findings) {
		fmt.Fprintf(cmd.ErrOrStderr(), format, text.Plain(f.Path), f.Line, text.Plain(f.Message))
	}
}
