package suspects

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/archls/archls/index/git"
)

// Clone is a throwaway clone of the repository, in which a command may do what it likes.
type Clone interface {
	Try(ctx context.Context, commit git.ID, command string, output io.Writer) (status int, err error)
	Between(ctx context.Context, bad git.ID, good []git.ID) ([]git.ID, error)
}

// Bisection is what running a command on old commits showed.
type Bisection struct {
	Command string `json:"command"`
	// FirstBad is empty if the runs did not single out a commit at which the command begins to fail.
	FirstBad string `json:"first_bad"`
	Runs     []Run  `json:"runs"`
}

// The verdicts of a Run.
const (
	passed  = "good"
	failed  = "bad"
	skipped = "skipped"
)

// Exit statuses with a meaning: the first as for `git bisect run`, the others as for a shell.
const (
	cannotTell    = 125
	notExecutable = 126
	notFound      = 127
)

const (
	// mostRuns ends a search in which nearly every commit is skipped.
	mostRuns = 60
	// strideGrowth is how much further back each run goes while none has passed.
	strideGrowth = 4
)

// Run is the verdict on one commit: good, bad or skipped.
type Run struct {
	Commit  string `json:"commit"`
	Verdict string `json:"verdict"`
}

// Confirm runs a shell command on old commits in a clone, the suspects first, and puts the
// commit at which it begins to fail at their head. The command must be one that the user typed.
func (r *Result) Confirm(ctx context.Context, past History, clone Clone, command string, output io.Writer) error {
	likely := idsOf(r.Suspects)
	r.Bisect = &Bisection{Command: command}
	first, err := r.Bisect.run(ctx, past, clone, git.ID(r.Base), likely, output)
	if err != nil {
		return err
	}
	switch {
	case !slices.ContainsFunc(r.Bisect.Runs, func(run Run) bool { return run.Verdict == passed }):
		r.Unknown = append(r.Unknown, "The command passed at no commit: the bug is as old as the history, or the command fails for another reason")
		return nil
	case len(first) == 0:
		r.Unknown = append(r.Unknown, fmt.Sprintf("Bisecting gave up after %d runs", len(r.Bisect.Runs)))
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

// run finds the first commit at which the command fails, trying the likely ones first.
// It returns more than one if skipped commits hide which it is. The command must fail at bad.
func (b *Bisection) run(ctx context.Context, past History, clone Clone, bad git.ID, likely []git.ID, output io.Writer) ([]git.ID, error) {
	var good []git.ID
	tried := map[git.ID]bool{}
	for next, stride := bad, 1; len(b.Runs) < mostRuns; {
		fmt.Fprintf(output, "Trying %s\n", next.Short())
		status, err := clone.Try(ctx, next, b.Command, output)
		verdict := failed
		switch start := len(b.Runs) == 0; {
		case errors.Is(err, git.ErrNoWorkspace):
			verdict, good = passed, append(good, next)
		case err != nil:
			return nil, err
		case start && (status == 0 || status == cannotTell):
			return nil, fmt.Errorf("the command exits with %d at %s, which should have the bug; it must fail there", status, next.Short())
		case start && (status == notExecutable || status == notFound):
			return nil, fmt.Errorf("the command cannot be run at %s (status %d); reach a file that is not committed there through $ARCHLS_WORKSPACE", next.Short(), status)
		case status == 0:
			verdict, good = passed, append(good, next)
		case status >= cannotTell && status <= notFound:
			verdict = skipped
		default:
			bad = next
		}
		tried[next] = true
		b.Runs = append(b.Runs, Run{string(next), verdict})
		first, err := clone.Between(ctx, bad, good)
		open := slices.DeleteFunc(slices.Clone(first), func(id git.ID) bool { return tried[id] })
		if err != nil || len(open) == 0 {
			return first, err
		}
		hints := likely
		if slices.Contains(likely, bad) { // one more run may confirm it
			hints = append([]git.ID{past.Parent(bad)}, likely...)
		}
		switch i := slices.IndexFunc(hints, func(id git.ID) bool { return slices.Contains(open, id) }); {
		case i >= 0:
			next = hints[i]
		case len(good) > 0:
			next = open[0]
		default: // old commits are the least likely to build, so go back by degrees
			stride = min(strideGrowth*stride, len(open))
			next = open[stride-1]
		}
	}
	return nil, nil
}
