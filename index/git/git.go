// Package git asks the git program about a workspace. It uses plumbing commands
// only, writes nothing, and runs nothing that a repository's settings name. Paths
// are relative to the workspace, which may be a subfolder of the repository.
package git

import (
	"bytes"
	"context"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// ID is an object's id, in hex.
type ID string

// Short is the id as people quote it.
func (id ID) Short() string { return string(id[:min(7, len(id))]) }

// BlobID is the id that git gives content. archls keys facts by it, so a version
// in history and the same bytes on disk share one entry.
func BlobID(content []byte) ID {
	hash := sha1.New()
	fmt.Fprintf(hash, "blob %d\x00", len(content))
	hash.Write(content)
	return ID(hex.EncodeToString(hash.Sum(nil)))
}

// Repository is the repository around a workspace.
type Repository struct {
	root string
	// prefix is the workspace's path in the repository, with a final slash, or empty.
	prefix string
	// Folder holds HEAD; Common holds the refs. They differ in a linked worktree.
	Folder, Common string
	objects        objectReader
}

// Open finds the repository around root. The error says why there is none.
func Open(root string) (*Repository, error) {
	if _, err := exec.LookPath("git"); err != nil {
		return nil, errors.New("git is not on the PATH")
	}
	r := &Repository{root: root}
	out, err := r.run(context.Background(), "rev-parse", "--absolute-git-dir", "--git-common-dir", "--show-prefix")
	if err != nil {
		if strings.Contains(err.Error(), "not a git repository") {
			err = errors.New("the workspace is not in a git repository")
		}
		return nil, err
	}
	lines := strings.Split(out, "\n")
	if len(lines) < 3 {
		return nil, errors.New("the workspace is not in a git work tree")
	}
	r.Folder, r.Common, r.prefix = filepath.Clean(lines[0]), filepath.Clean(lines[1]), lines[2]
	if !filepath.IsAbs(r.Common) {
		r.Common = filepath.Join(root, r.Common)
	}
	return r, nil
}

func (r *Repository) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{
		"-c", "core.fsmonitor=false", "-c", "protocol.allow=never", "-c", "log.showSignature=false", "--literal-pathspecs",
	}, args...)...)
	cmd.Dir = r.root
	// A hook sets these for its own folder, which need not be ours.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_EXTERNAL_DIFF"}, name)
	})
	cmd.Env = append(cmd.Env, "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
	return cmd
}

func (r *Repository) run(ctx context.Context, args ...string) (string, error) {
	cmd := r.command(ctx, args...)
	var out strings.Builder
	var complaint bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &complaint
	if err := cmd.Run(); err != nil {
		return "", failure(ctx, args[0], err, complaint.String())
	}
	return out.String(), nil
}

func failure(ctx context.Context, command string, err error, complaint string) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if line, _, _ := strings.Cut(strings.TrimSpace(complaint), "\n"); line != "" {
		return fmt.Errorf("git %s: %s", command, strings.TrimPrefix(line, "fatal: "))
	}
	return fmt.Errorf("git %s: %w", command, err)
}

// Resolve returns the commit that a ref names, or "" if it names none.
func (r *Repository) Resolve(ctx context.Context, ref string) ID {
	out, _ := r.run(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", ref+"^{commit}")
	return ID(strings.TrimSpace(out))
}

// Boundary lists the commits at which a shallow clone's history is cut.
func (r *Repository) Boundary() []ID {
	content, _ := os.ReadFile(filepath.Join(r.Common, "shallow")) // absent in a full clone
	var commits []ID
	for id := range strings.FieldsSeq(string(content)) {
		commits = append(commits, ID(id))
	}
	return commits
}

// Listed is a file that git tracks, or would if it were added.
type Listed struct {
	Path    string
	Tracked bool
	// Sparse is set on a file that a sparse checkout may have left out.
	Sparse bool
}

// List returns the files that git does not ignore. A nested repository is one entry.
func (r *Repository) List(ctx context.Context) ([]Listed, error) {
	out, err := r.run(ctx, "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
	var files []Listed
	for entry := range strings.SplitSeq(out, "\x00") {
		if len(entry) > 2 {
			files = append(files, Listed{Path: strings.TrimSuffix(entry[2:], "/"), Tracked: entry[0] != '?', Sparse: entry[0] == 'S'})
		}
	}
	return files, err
}
