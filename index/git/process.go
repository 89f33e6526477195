package git

// This file starts every git process. Its invariants:
//   - No process runs a program that the repository's settings name, or reaches a remote.
//   - No process is waited for without end: one that stays silent too long is killed.
//   - Each call ends in an answer, ErrMissing, the context's error, or a Failure that the
//     Repository keeps. So a caller that drops an error cannot hide that git failed.

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// overrides beat the settings that would run a program, or change what git prints.
var overrides = []string{
	"-c", "core.fsmonitor=", // before 2.36, "false" would be the name of a program
	"-c", "core.hooksPath=" + os.DevNull,
	"-c", "protocol.allow=never",
	"-c", "log.showSignature=false",
	"-c", "i18n.logOutputEncoding=UTF-8",
	"-c", "diff.orderFile=/dev/null", // git knows this name on Windows too
	"--literal-pathspecs",
}

// fixedVariables are set for every call. A repository's protocol.NAME.allow beats
// protocol.allow, so on a git that lacks GIT_NO_LAZY_FETCH only the empty
// GIT_ALLOW_PROTOCOL keeps a partial clone from running its remote's programs.
var fixedVariables = []string{"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_TERMINAL_PROMPT=0", "GIT_FLUSH=0", "LC_ALL=C"}

var (
	// placeVariables say where a repository is. A hook sets them for its own folder, which need not be ours.
	placeVariables = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"}
	// styleVariables change how git reads paths or writes diffs.
	styleVariables = []string{"GIT_EXTERNAL_DIFF", "GIT_DIFF_OPTS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"}
)

func without(environment []string, names ...string) []string {
	return slices.DeleteFunc(environment, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(names, name)
	})
}

// pipeGrace is how long a child of a git that has ended may keep its output open.
const pipeGrace = time.Second

func (r *Repository) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", slices.Concat(overrides, args)...)
	cmd.Dir, cmd.WaitDelay = r.root, pipeGrace
	inherited := without(os.Environ(), slices.Concat(placeVariables, styleVariables)...)
	cmd.Env = slices.Concat(inherited, r.place, fixedVariables)
	return cmd
}

// commandName finds the subcommand among git's arguments.
func commandName(args []string) string {
	for len(args) > 2 && args[0] == "-c" {
		args = args[2:]
	}
	return args[0]
}

// How long git may print nothing before it counts as hung. Output starts the
// time again, so the size of a repository alone does not reach these.
const (
	lookUpTimeout = 15 * time.Second // reads a ref or a setting
	objectTimeout = 30 * time.Second // reads one object, perhaps from a cold pack
	walkTimeout   = 2 * time.Minute  // may sort the whole history, or walk the disk, before it prints
	traceTimeout  = 10 * time.Minute // follows lines through every version of a file, or writes a whole tree
)

// timeoutVariable replaces all of those with a number of seconds.
const timeoutVariable = "ARCHLS_GIT_TIMEOUT"

func timeoutOf(command string) time.Duration {
	const mostSeconds = 1e9 // fits a Duration
	if seconds, err := strconv.ParseFloat(os.Getenv(timeoutVariable), 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, mostSeconds) * float64(time.Second))
	}
	switch command {
	case "rev-parse", "config", "symbolic-ref", "version":
		return lookUpTimeout
	case "cat-file":
		return objectTimeout
	case "blame", "log", "checkout", "clean":
		return traceTimeout
	}
	return walkTimeout
}

// watchedOutput passes a process's output on, and puts its timeout off while there is some.
type watchedOutput struct {
	to      io.Writer
	timer   *time.Timer
	timeout time.Duration
	// unended is set while the output stops within a line or a field.
	unended bool
}

func (w *watchedOutput) Write(chunk []byte) (int, error) {
	if len(chunk) > 0 {
		last := chunk[len(chunk)-1]
		w.unended = last != '\n' && last != 0
	}
	w.timer.Reset(w.timeout)
	return w.to.Write(chunk)
}

// stream runs git with an input, which may be nil, and copies what it prints to out.
func (r *Repository) stream(ctx context.Context, input io.Reader, out io.Writer, args ...string) error {
	if err := r.Failure(); err != nil {
		return err
	}
	name := commandName(args)
	running, kill := context.WithCancelCause(ctx)
	defer kill(nil)
	defer context.AfterFunc(r.open, func() { kill(nil) })()
	watched := &watchedOutput{to: out, timeout: timeoutOf(name)}
	watched.timer = time.AfterFunc(watched.timeout, func() { kill(errHung) })
	defer watched.timer.Stop()

	var complaint bytes.Buffer
	cmd := r.command(running, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = input, watched, &complaint
	err := cmd.Run()
	switch {
	case err == nil && watched.unended:
		return r.fail(failure(ctx, name, errCutShort, ""))
	case err == nil:
		return nil
	case errors.Is(context.Cause(running), errHung):
		return r.fail(hung(name))
	case saysNo(name, err, complaint.String()):
		return errNo
	case ctx.Value(tentativeKey{}) != nil:
		return failure(ctx, name, err, complaint.String())
	}
	return r.fail(failure(ctx, name, err, complaint.String()))
}

func (r *Repository) run(ctx context.Context, args ...string) (string, error) {
	var out strings.Builder
	if err := r.stream(ctx, nil, &out, args...); err != nil {
		return "", err
	}
	return out.String(), nil
}
