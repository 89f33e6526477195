package gate

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/state/accepted"
)

// Unknown says, a sentence each, what the check could not see and no finding tells of.
func (r *Result) Unknown() []string {
	untold := maps.Clone(r.Docs)
	for _, f := range r.Findings {
		if f.Code == finding.UnverifiedDoc {
			delete(untold, f.Path)
		}
	}
	notes := append(r.Snapshot.Unseen(), untold.Unknown()...)
	if unread := r.unreadDocs(); len(unread) > 0 {
		notes = append(notes, "These docs are in a format that archls does not read: "+index.Some(unread))
	}
	return notes
}

// unreadDocs lists the docs in a format that has no reader, so that they do not pass for sound.
func (r *Result) unreadDocs() (unread []string) {
	for _, name := range r.Snapshot.Paths() {
		if format.IsUnreadDoc(name) && r.Docs[name] == nil && !resolve.IsExempt(r.Snapshot, name) {
			unread = append(unread, name)
		}
	}
	return unread
}

// Unjudged returns the part of the baseline file that this check could neither confirm
// nor rule out, and that a new baseline must therefore keep. It is nil without a baseline.
func (r *Result) Unjudged() (*accepted.File, error) {
	f := r.Snapshot.File(accepted.Path)
	switch {
	case f == nil:
		return nil, nil
	case errors.Is(r.Snapshot.Unread(accepted.Path), index.ErrSparse):
		return nil, fmt.Errorf("%s is left as it is: %w; run `git sparse-checkout add .archls`", accepted.Path, index.ErrSparse)
	case f.Accepted == nil:
		return nil, nil
	}
	// Any file may be the other end of a link, an import or a requirement's trace.
	someUnread := slices.ContainsFunc(r.Snapshot.Paths(), func(name string) bool { return r.Snapshot.Unread(name) != nil })
	someUnknown := !r.IsSure()
	countsDocs := countsSoundDocs(r.Snapshot.Model)
	return f.Accepted.Only(func(path string, code finding.Code) bool {
		status := r.Docs[path]
		switch {
		case !r.Snapshot.IsFile(path):
			return false
		case r.Snapshot.Unread(path) != nil:
			return true
		case code == finding.SkippedFile:
			return false
		case code == finding.BrokenLink, code == finding.DiagramDrift: // these need no history
			return someUnread
		case status != nil:
			return status.Unknown != nil
		case code == finding.RuleViolation && countsDocs && someUnknown:
			return true
		}
		return someUnread
	}), nil
}

// IsSure reports whether each doc could be judged in full.
func (r *Result) IsSure() bool {
	return !slices.ContainsFunc(slices.Collect(maps.Values(r.Docs)), func(s *freshness.Status) bool { return s.Unknown != nil })
}
