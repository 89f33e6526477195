// Package finding is the one type in which archls reports a problem, to an
// editor, a terminal or CI. Bad input is a finding, not an error.
package finding

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/archls/archls/index/text"
)

// Finding is a problem at a place.
type Finding struct {
	text.Place
	Code     Code
	Severity Severity
	// Subject is what the finding is about: a node id, a path or a symbol.
	Subject string
	Message string
	// Details tell this finding from others with its code and subject, without
	// positions or commit ids, so that a baseline file can hold it.
	Details []string
	Related []Note
	Fixes   []Fix
}

// Note points at another place that bears on a finding.
type Note struct {
	text.Place
	Message string
}

// Fix is a way to mend a finding. A front end applies it.
type Fix struct {
	Title string
	// Certain is set if the fix rests on a record, so that `check --fix` may apply it: git's rename
	// of a file with substance, one commit that replaced a name, or the declaration that a snippet
	// restated. A near name, however near, makes a suggestion.
	Certain bool
	// Create names a file to make before the edits.
	Create string
	Edits  []text.Edit
}

// New makes a finding with its code's default severity.
func New(code Code, place text.Place, subject, format string, args ...any) Finding {
	return Finding{Place: place, Code: code, Severity: kinds[code].severity, Subject: subject, Message: fmt.Sprintf(format, args...)}
}

// Replace makes a fix that puts other words at a place.
func Replace(place text.Place, words string, certain bool) Fix {
	return Fix{Title: "Change to " + words, Certain: certain, Edits: []text.Edit{{Place: place, New: words}}}
}

// Suggest adds "did you mean" to the message, and for each candidate a fix that is not certain.
func (f Finding) Suggest(place text.Place, candidates []string) Finding {
	if len(candidates) > 0 {
		f.Message += fmt.Sprintf("; did you mean `%s`?", candidates[0])
	}
	for _, candidate := range candidates {
		f.Fixes = append(f.Fixes, Replace(place, candidate, false))
	}
	return f
}

// CertainFix returns the fix that may be applied unasked, if there is one.
func (f Finding) CertainFix() (Fix, bool) {
	i := slices.IndexFunc(f.Fixes, func(fix Fix) bool { return fix.Certain })
	if i < 0 {
		return Fix{}, false
	}
	return f.Fixes[i], true
}

// Sort puts findings in the one order in which they are ever shown.
func Sort(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Span.Start, b.Span.Start),
			cmp.Compare(b.Severity, a.Severity), cmp.Compare(a.Code, b.Code), cmp.Compare(a.Message, b.Message))
	})
}
