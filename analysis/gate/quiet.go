package gate

import (
	"slices"

	"github.com/archls/archls/index/finding"
)

// Shown returns the findings to put before a person. It leaves out `changed-code` in a doc that is
// not held, which seldom calls for an edit, unless the model gives that code a severity.
func (r *Result) Shown() []finding.Finding {
	if r.Snapshot.Model.SetsSeverity(finding.ChangedCode) {
		return r.Findings
	}
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f finding.Finding) bool {
		status := r.Docs[f.Path]
		return f.Code == finding.ChangedCode && status != nil && !status.Held
	})
}
