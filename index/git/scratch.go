package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Scratch is a throwaway clone that borrows a repository's objects. It has no remote, no hooks and
// none of the user's settings. It is the one place where archls runs a command that is not git.
type Scratch struct {
	of     *Repository
	folder string
}

// Scratch makes an empty clone outside the repository. The caller removes it.
func (r *Repository) Scratch(ctx context.Context) (*Scratch, error) {
	out, err := r.run(ctx, "rev-parse", "--show-object-format", "--show-toplevel", "--path-format=absolute", "--git-path", "objects")
	facts := strings.Split(out, "\n")
	if err != nil || len(facts) < 3 {
		return nil, fmt.Errorf("cannot find the repository's objects: %w", err)
	}
	temporary, err := filepath.Abs(os.TempDir())
	if err == nil {
		temporary, err = filepath.EvalSymlinks(temporary)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the temporary folder: %w", err)
	}
	if below, err := filepath.Rel(facts[1], temporary); err == nil && filepath.IsLocal(below) {
		return nil, fmt.Errorf("the temporary folder %s is inside the repository; set TMPDIR to another", temporary)
	}
	s := &Scratch{of: r}
	if s.folder, err = os.MkdirTemp(temporary, "archls-bisect-"); err != nil {
		return nil, err
	}
	if err = s.git(ctx, "init", "--quiet", "--template=", "--object-format="+facts[0]); err == nil {
		err = os.WriteFile(filepath.Join(s.folder, ".git", "objects", "info", "alternates"), []byte(facts[2]+"\n"), 0o600)
	}
	if err != nil {
		return nil, errors.Join(err, s.Remove())
	}
	return s, nil
}

// environment leaves out what would point git back at the user's repository.
func (s *Scratch) environment() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "PWD"}, name)
	})
}

func (s *Scratch) git(ctx context.Context, args ...string) error {
	// With its folder named, git cannot fall back on a repository further up.
	cmd := s.of.command(ctx, append([]string{"-c", "core.hooksPath=" + os.DevNull, "--git-dir=.git", "--work-tree=."}, args...)...)
	cmd.Dir, cmd.Env = s.folder, append(s.environment(), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull, "LC_ALL=C")
	if out, err := cmd.CombinedOutput(); err != nil {
		return failure(ctx, args[0], err, string(out))
	}
	return nil
}

// ErrNoWorkspace is a commit from before the workspace's folder existed.
var ErrNoWorkspace = errors.New("the commit lacks the workspace's folder")

// Try runs a shell command in a clean checkout of a commit, and returns its exit status: -1 if a signal ended it.
func (s *Scratch) Try(ctx context.Context, commit ID, command string, output io.Writer) (int, error) {
	for _, args := range [][]string{{"checkout", "--quiet", "--force", "--detach", string(commit), "--"}, {"clean", "-ffdxq"}} {
		if err := s.git(ctx, args...); err != nil {
			return 0, err
		}
	}
	cmd := shell(ctx, command)
	cmd.Dir, cmd.Env = filepath.Join(s.folder, s.of.prefix), append(s.environment(), "ARCHLS_WORKSPACE="+s.of.root)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = output, output, time.Second
	if info, err := os.Lstat(cmd.Dir); err != nil || !info.IsDir() {
		return 0, ErrNoWorkspace
	}
	err := cmd.Run()
	if exit := (*exec.ExitError)(nil); ctx.Err() != nil {
		return 0, ctx.Err()
	} else if err != nil && !errors.As(err, &exit) && !errors.Is(err, exec.ErrWaitDelay) {
		return 0, err
	}
	return cmd.ProcessState.ExitCode(), nil
}

// Remove deletes the clone, with any folders that a command made read-only.
func (s *Scratch) Remove() error {
	_ = filepath.WalkDir(s.folder, func(name string, entry fs.DirEntry, err error) error { // RemoveAll reports what is left
		if err == nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700)
		}
		return nil
	})
	return os.RemoveAll(s.folder)
}

// Halving lists what is reachable from bad and from none of good, those first that best split it in two.
func (r *Repository) Halving(ctx context.Context, bad ID, good []ID) ([]ID, error) {
	args := []string{"rev-list", "--bisect-all", string(bad)}
	for _, id := range good {
		args = append(args, "^"+string(id))
	}
	out, err := r.run(ctx, append(args, "--")...)
	var ids []ID
	for line := range strings.Lines(out) {
		ids = append(ids, ID(strings.Fields(line)[0]))
	}
	return ids, err
}
