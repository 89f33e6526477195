package freshness

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/text"
)

// StaleAbout says why a doc is stale in what it tells of one target. It is empty if the doc's findings are about other things.
// A node answers for all that the docs which it declares say.
func (s *Status) StaleAbout(snapshot *index.Snapshot, t resolve.Target) string {
	if s == nil || s.Verdict != Stale {
		return ""
	}
	if t.Kind == resolve.Node || t.Kind == resolve.Doc {
		return s.Reason
	}
	for _, f := range s.Findings {
		if reason := staleness(snapshot, f); reason != "" && concerns(f, t) {
			return reason
		}
	}
	return ""
}

// staleness says in a few words why a finding makes its doc stale. It is empty for one that does not.
func staleness(snapshot *index.Snapshot, f finding.Finding) string {
	if f.Severity == finding.Info && !snapshot.Model.SetsSeverity(f.Code) {
		return ""
	}
	switch f.Code {
	case finding.DeadReference:
		return fmt.Sprintf("`%s` is gone", path.Base(f.Subject))
	case finding.StaleSnippet, finding.StaleDoc:
		return fmt.Sprintf("`%s` changed", f.Details[0])
	}
	return ""
}

// concerns reports whether a finding is about a symbol, a file or a folder, or about something in it.
func concerns(f finding.Finding, t resolve.Target) bool {
	if t.Kind != resolve.Symbol {
		isWithin := func(note finding.Note) bool { return text.Within(note.Path, t.Path) }
		return text.Within(f.Subject, t.Path) || slices.ContainsFunc(f.Related, isWithin)
	}
	isWithin := func(note finding.Note) bool {
		return note.Path == t.Path && note.Span != (text.Span{}) && t.Decl.Span.Covers(note.Span)
	}
	return strings.HasPrefix(f.Subject, t.Decl.Symbol()+".") || slices.ContainsFunc(f.Related, isWithin)
}

// StaleAbout picks the docs that are missing, or stale in what they tell of a target.
func (s Statuses) StaleAbout(snapshot *index.Snapshot, t resolve.Target, docs []string) []string {
	return slices.DeleteFunc(s.Stale(docs), func(doc string) bool { return s[doc].Verdict == Stale && s[doc].StaleAbout(snapshot, t) == "" })
}
