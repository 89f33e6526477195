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
	out, err := r.run(ctx, "rev-parse", "--show-object-format", "--show-toplevel", "--git-path", "objects")
	facts := strings.Split(out, "\n")
	if err != nil || len(facts) < 3 {
		return nil, fmt.Errorf("cannot find the repository's objects: %w", err)
	}
	objects := facts[2]
	if !filepath.IsAbs(objects) {
		objects = filepath.Join(r.root, objects)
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
	create := []string{"init", "--quiet", "--template="}
	if facts[0] != "sha1" { // the oldest git knows no other, and lacks the option
		create = append(create, "--object-format="+facts[0])
	}
	if err = s.git(ctx, create...); err == nil {
		err = os.WriteFile(filepath.Join(s.folder, ".git", "objects", "info", "alternates"), []byte(objects+"\n"), 0o600)
	}
	if err != nil {
		return nil, errors.Join(err, s.Remove())
	}
	return s, nil
}

// environment leaves out what would point git back at the user's repository.
func (s *Scratch) environment() []string {
	return without(without(os.Environ(), placeVariables...), "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "PWD")
}

func (s *Scratch) git(ctx context.Context, args ...string) error {
	running, stop := context.WithTimeout(ctx, timeoutOf(args[0]))
	defer stop()
	// With its folder named, git cannot fall back on a repository further up.
	cmd := s.of.command(running, append([]string{"--git-dir=.git", "--work-tree=."}, args...)...)
	// Before 2.32 git lacks GIT_CONFIG_GLOBAL, so it also gets a home that holds nothing.
	home := filepath.Join(s.folder, ".git", "no-home")
	settings := []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull, "HOME=" + home, "XDG_CONFIG_HOME=" + home}
	cmd.Dir = s.folder
	cmd.Env = slices.Concat(without(s.environment(), slices.Concat(styleVariables, []string{"GIT_DEFAULT_HASH"})...), fixedVariables, settings)
	out, err := cmd.CombinedOutput()
	switch {
	case err == nil:
		return nil
	case ctx.Err() == nil && running.Err() != nil:
		return hung(args[0])
	}
	return failure(ctx, args[0], err, string(out))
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
	cmd.Dir = filepath.Join(s.folder, s.of.prefix)
	cmd.Env = append(s.environment(), "ARCHLS_WORKSPACE="+s.of.root)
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

// Between lists what is reachable from bad and from none of good, those first that
// best split it in two. With no good commit it lists the newest first.
func (s *Scratch) Between(ctx context.Context, bad ID, good []ID) ([]ID, error) {
	if len(good) == 0 {
		return s.of.Commits(ctx, bad)
	}
	out, err := s.of.run(ctx, slices.Concat([]string{"rev-list", "--bisect-all", string(bad)}, arguments("^", good), []string{"--"})...)
	var ids []ID
	for line := range strings.Lines(out) {
		ids = append(ids, ID(strings.Fields(line)[0]))
	}
	return ids, err
}
