package history

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/archls/archls/index/git"
)

// What a command says of a commit.
const (
	Good    = "good"
	Bad     = "bad"
	Skipped = "skipped"
)

const (
	// skipStatus is the exit status with which a command says that it cannot tell, as for `git bisect run`.
	skipStatus = 125
	mostTrials = 60
)

// Trial is one run of a command.
type Trial struct {
	Commit  git.ID
	Verdict string
}

// Bisect finds the first commit at which a shell command fails, trying the likely ones first.
// It returns more than one if skipped commits hide which it is. The command must fail at bad.
func (h *History) Bisect(bad git.ID, likely []git.ID, command string, output io.Writer) (first []git.ID, trials []Trial, err error) {
	scratch, err := h.repository.Scratch(h.ctx)
	if err != nil {
		return nil, nil, err
	}
	defer func() { err = errors.Join(err, scratch.Remove()) }()
	var good []git.ID
	tried := map[git.ID]bool{}
	for next, stride := bad, 1; len(trials) < mostTrials; {
		fmt.Fprintf(output, "Trying %s\n", next.Short())
		status, err := scratch.Try(h.ctx, next, command, output)
		verdict := Bad
		switch start := len(trials) == 0; {
		case errors.Is(err, git.ErrNoWorkspace):
			verdict, good = Good, append(good, next)
		case err != nil:
			return nil, nil, err
		case start && (status == 0 || status == skipStatus):
			return nil, nil, fmt.Errorf("the command exits with %d at %s, which should have the bug; it must fail there", status, next.Short())
		case start && (status == 126 || status == 127):
			return nil, nil, fmt.Errorf("the command cannot be run at %s (status %d); reach a file that is not committed there through $ARCHLS_WORKSPACE", next.Short(), status)
		case status == 0:
			verdict, good = Good, append(good, next)
		case status >= skipStatus && status <= 127:
			verdict = Skipped
		default:
			bad = next
		}
		tried[next] = true
		trials = append(trials, Trial{next, verdict})
		if len(good) > 0 {
			first, err = h.repository.Halving(h.ctx, bad, good)
		} else {
			first, err = h.repository.Commits(h.ctx, bad)
		}
		open := slices.DeleteFunc(slices.Clone(first), func(id git.ID) bool { return tried[id] })
		if err != nil || len(open) == 0 {
			return first, trials, err
		}
		hints := likely
		if slices.Contains(likely, bad) { // one more run may confirm it
			hints = append([]git.ID{h.commit(bad).Parent}, likely...)
		}
		if i := slices.IndexFunc(hints, func(id git.ID) bool { return slices.Contains(open, id) }); i >= 0 {
			next = hints[i]
		} else if next = open[0]; len(good) == 0 { // old commits are the least likely to build, so go back by degrees
			stride = min(4*stride, len(open))
			next = open[stride-1]
		}
	}
	return nil, trials, nil
}
