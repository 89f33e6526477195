package suspects

import (
	"fmt"
	"io"
	"slices"

	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/history"
)

// Bisection is what running a command on old commits showed.
type Bisection struct {
	Command string `json:"command"`
	// FirstBad is empty if the runs did not single out a commit at which the command begins to fail.
	FirstBad string `json:"first_bad"`
	Runs     []Run  `json:"runs"`
}

// Run is the verdict on one commit: good, bad or skipped.
type Run struct {
	Commit  string `json:"commit"`
	Verdict string `json:"verdict"`
}

// Confirm runs a shell command on old commits in a throwaway clone, the suspects first, and puts
// the commit at which it begins to fail at their head. The command must be one that the user typed.
func (r *Result) Confirm(past History, command string, output io.Writer) error {
	likely := idsOf(r.Suspects)
	first, trials, err := past.Bisect(git.ID(r.Base), likely, command, output)
	if err != nil {
		return err
	}
	r.Bisect = &Bisection{Command: command}
	for _, t := range trials {
		r.Bisect.Runs = append(r.Bisect.Runs, Run{string(t.Commit), t.Verdict})
	}
	switch {
	case !slices.ContainsFunc(trials, func(t history.Trial) bool { return t.Verdict == history.Good }):
		r.Unknown = append(r.Unknown, "The command passed at no commit: the bug is as old as the history, or the command fails for another reason")
		return nil
	case len(first) == 0:
		r.Unknown = append(r.Unknown, fmt.Sprintf("Bisecting gave up after %d runs", len(trials)))
		return nil
	case len(first) > 1:
		r.Unknown = append(r.Unknown, fmt.Sprintf("Skipped commits hide which of %d is the first bad one", len(first)))
		return nil
	}
	var found []Suspect
	if i := slices.Index(likely, first[0]); i >= 0 {
		found = append(found, r.Suspects[i])
		r.Suspects = slices.Delete(r.Suspects, i, i+1)
	} else {
		messages, err := past.Messages(first)
		if err != nil {
			return err
		}
		found = append(found, r.describe(messages[0]))
		if err := r.findReleases(past, found); err != nil {
			return err
		}
	}
	found[0].Evidence = slices.Insert(found[0].Evidence, 0, Evidence{Kind: confirmed, Detail: "the command fails here, and passes just before"})
	r.Bisect.FirstBad = string(first[0])
	r.Suspects = append(found, r.Suspects...)
	return nil
}
