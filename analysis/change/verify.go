package change

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
)

// Verification judges a change as a fix.
type Verification struct {
	// Verdict is complete, partial or risky.
	Verdict string   `json:"verdict"`
	Reasons []string `json:"reasons"`
	// UntouchedUsers lists the files that use a changed symbol and are not part of the change.
	UntouchedUsers []Untouched `json:"untouched_users"`
	TestAdded      bool        `json:"test_added"`
	// Reverts lists the commits that the change undoes, as their messages or their content show.
	Reverts []string `json:"reverts"`
}

// Untouched is the users of one symbol.
type Untouched struct {
	Symbol string `json:"symbol"`
	Change string `json:"change"`
	// MayBreak is set if they may have to change. A fixed body serves them as they are.
	MayBreak bool     `json:"may_break"`
	Files    []string `json:"files"`
}

const (
	// riskyUsers is how many untouched users of changed signatures are more than an oversight.
	riskyUsers = 3
	// revertible is how many of a file's latest commits can be undone without a trace of later ones.
	revertible = 3
)

// verify is risky if users may be broken or no test would notice, and partial if something is left to do.
func (a *analyzer) verify() {
	v := &Verification{Verdict: "complete", Reasons: []string{}, UntouchedUsers: []Untouched{}, Reverts: a.reverts()}
	doubt := func(verdict, format string, args ...any) {
		v.Reasons = append(v.Reasons, fmt.Sprintf(format, args...))
		if v.Verdict != "risky" {
			v.Verdict = verdict
		}
	}
	var removed, changed []string
	users := 0
	for _, s := range a.Symbols {
		var broken []string
		for _, use := range s.MayBreak {
			broken = append(broken, use.Path)
		}
		files := sorted(append(slices.DeleteFunc(slices.Clone(s.Dependents), a.changed), broken...))
		if len(files) == 0 || s.How == lang.Added {
			continue
		}
		v.UntouchedUsers = append(v.UntouchedUsers, Untouched{s.Path + "#" + s.Name, s.Change, len(broken) > 0, files})
		if len(broken) > 0 && s.How == lang.Removed {
			removed = append(removed, s.Name)
		} else if len(broken) > 0 {
			changed, users = append(changed, s.Name), users+len(sorted(broken))
		}
	}
	code := slices.ContainsFunc(a.edits, (*edit).isCode)
	v.TestAdded = slices.ContainsFunc(a.edits, func(e *edit) bool {
		return (e.file.Test && !e.file.Cosmetic && e.file.Added > 0) || (strings.HasSuffix(e.Path, ".rs") && e.addsText("#[test]"))
	})
	if len(removed) > 0 {
		doubt("risky", "removed, but still used: %s", few(removed))
	}
	if len(a.stranded) > 0 {
		doubt("risky", strandedWords, few(sorted(a.stranded)))
	}
	if verdict := "partial"; len(changed) > 0 {
		if users >= riskyUsers {
			verdict = "risky"
		}
		doubt(verdict, "the signature changed, and users were not touched: %s", few(changed))
	}
	var naming []string
	for _, doc := range a.Analysis.Docs {
		if doc.rank == 0 {
			naming = append(naming, doc.Path)
		}
	}
	if len(naming) > 0 {
		doubt("partial", "these still name what the change removes: %s", few(naming))
	}
	if code && !v.TestAdded && len(a.Tests) == 0 {
		doubt("risky", "no test was added, and none reaches the change")
	} else if code && !v.TestAdded {
		doubt("partial", "no test was added, so nothing keeps the bug from coming back")
	}
	if c := a.Coverage; c != nil && c.Covered < c.Lines {
		doubt("partial", "changed lines not covered: %d", c.Lines-c.Covered)
	}
	if len(a.edits) == 0 {
		doubt("partial", "the change is empty")
	}
	a.Verification = v
}

func (e *edit) addsText(words string) bool {
	for _, h := range e.Hunks {
		if slices.ContainsFunc(h.Added, func(line string) bool { return strings.Contains(line, words) }) {
			return true
		}
	}
	return false
}

var revertNote = regexp.MustCompile(`This reverts commit ([0-9a-f]{7,64})`)

// findReverts takes git's own note in a message, and else finds the commit before which the changed code was as it is now.
func (a *analyzer) findReverts() []string {
	var commits []string
	for _, commit := range a.diff.Commits {
		for _, note := range revertNote.FindAllStringSubmatch(commit.Body, -1) {
			commits = append(commits, note[1])
		}
	}
	for _, e := range a.edits[:min(len(a.edits), sweep)] {
		if len(commits) > 0 || !e.isCode() || e.file.Status != "modified" {
			continue
		}
		tries := 0
		for _, commit := range a.recentCommits {
			if tries < revertible && slices.Contains(commit.Paths, e.Path) {
				tries++
				if a.past.WasBefore(commit.ID, e.Path, a.Text(e.Path)) {
					commits = append(commits, string(commit.ID))
					break
				}
			}
		}
	}
	return sorted(commits)
}
