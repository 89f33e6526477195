package git

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

// Failure says that git is missing, too old, hung or broken, or refuses the repository.
// Nothing that was worked out from history can then be trusted.
type Failure struct{ reason string }

func (f *Failure) Error() string { return f.reason }

// IsFailure reports whether an error comes from a Failure.
func IsFailure(err error) bool {
	_, ok := errors.AsType[*Failure](err)
	return ok
}

// ErrMissing is an object that the clone lacks. That is no Failure: the rest can be read.
var ErrMissing = errors.New("the clone lacks an object, as a partial clone does")

var (
	errNo       = errors.New("git found none")
	errHung     = errors.New("git hangs")
	errCutShort = errors.New("its output is cut short")
)

// Failure returns the first Failure of any call, or nil. From then on every call
// gives it at once. To try again, open the repository again.
func (r *Repository) Failure() error {
	if first := r.failed.Load(); first != nil {
		return first
	}
	return nil
}

// fail keeps an error if it is a Failure, and returns it.
func (r *Repository) fail(err error) error {
	if f, ok := errors.AsType[*Failure](err); ok {
		r.failed.CompareAndSwap(nil, f)
	}
	return err
}

type tentativeKey struct{}

// Tentatively marks calls that a sound git may reject, since they hold a ref or lines
// that need not exist. The Repository does not keep their errors, unless git hangs.
func Tentatively(ctx context.Context) context.Context {
	return context.WithValue(ctx, tentativeKey{}, true)
}

// lacksObject is what git says, from version to version, when it may not fetch what a partial clone
// lacks, or when a file's content is not there at all, as in a mirror that leaves large files out.
var lacksObject = regexp.MustCompile(`from promisor remote|lazy fetching disabled|transport '[^']*' not allowed|fatal: unable to read [0-9a-f]{40,}\s*$`)

// failure says why a process ended badly, in git's own words if it had any.
func failure(ctx context.Context, command string, err error, complaint string) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case lacksObject.MatchString(complaint):
		return ErrMissing
	case errors.Is(err, exec.ErrNotFound):
		return &Failure{"git is not on the PATH"}
	case strings.TrimSpace(complaint) == "":
		return &Failure{fmt.Sprintf("git %s: %v", command, err)}
	}
	if _, fatal, ok := strings.Cut(complaint, "fatal: "); ok {
		complaint = fatal
	}
	reason, advice, _ := strings.Cut(strings.TrimSpace(complaint), "\n")
	if i := strings.Index(advice, "git config "); i >= 0 { // how to trust a repository of another owner
		remedy, _, _ := strings.Cut(advice[i:], "\n")
		reason += "; to trust it, run `" + remedy + "`"
	}
	return &Failure{fmt.Sprintf("git %s: %s", command, reason)}
}

func hung(command string) error {
	return &Failure{fmt.Sprintf("git %s gave no answer for %v and was stopped; if it is only slow, set %s to more seconds", command, timeoutOf(command), timeoutVariable)}
}

// asking lists the commands whose exit status 1 means "there is none".
var asking = []string{"rev-parse", "config", "symbolic-ref", "merge-base", "check-ignore", "grep"}

func saysNo(command string, err error, complaint string) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok || exit.ExitCode() != 1 || !slices.Contains(asking, command) {
		return false
	}
	for line := range strings.Lines(complaint) {
		if !strings.HasPrefix(line, "warning: ") {
			return false
		}
	}
	return true
}
