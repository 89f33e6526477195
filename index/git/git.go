// Package git asks the git program about a workspace. In the user's repository it runs
// only commands that read: plumbing, and `blame` and `log -L`. It runs nothing that the
// repository's settings name. Scratch alone writes: in a temporary clone it runs `init`,
// `checkout` and `clean`, and a shell with the command that the user typed. Paths are
// relative to the workspace, which may be a subfolder of the repository.
package git

import (
	"context"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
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
	// place holds the variables that lead git to a repository which has no .git.
	place []string

	// open ends with Close, and every process with it.
	open    context.Context
	close   context.CancelFunc
	failed  atomic.Pointer[Failure]
	objects objectReader
	trees   treeCache
}

// OldestVersion is the oldest git that archls works with.
const OldestVersion = "2.25"

// versionProbe came with OldestVersion. An older rev-parse prints it back, so the check costs no process.
const versionProbe = "--show-object-format"

var errNoRepository = errors.New("the workspace is not in a git repository")

// Open finds the repository around root. The error says why there is none; it
// is a Failure if there seems to be one that git cannot or will not read.
func Open(ctx context.Context, root string) (*Repository, error) {
	r := &Repository{root: root, objects: objectReader{unfetched: map[ID]bool{}}}
	r.open, r.close = context.WithCancel(context.Background())
	top := nearestTop(root)
	r.place = exportedPlace(root, top)
	out, err := r.run(ctx, "rev-parse", versionProbe, "--absolute-git-dir", "--git-common-dir", "--show-prefix")
	lines := strings.Split(out, "\n")
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil && top == "" && r.place == nil:
		return nil, errNoRepository
	case err != nil && top != root && strings.Contains(err.Error(), "not a git repository (or any"):
		return nil, errNoRepository // git was told not to look that far up
	case err != nil:
		return nil, &Failure{err.Error()}
	case lines[0] == versionProbe:
		version, _ := r.run(ctx, "version") // the message does without it
		return nil, &Failure{fmt.Sprintf("git is too old: archls needs %s or later, and found %q", OldestVersion, strings.TrimSpace(version))}
	case len(lines) < 5 && top == "":
		return nil, errors.New("the workspace is not in a git work tree")
	case len(lines) < 5:
		return nil, failure(ctx, "rev-parse", errCutShort, "")
	}
	r.Folder = filepath.Clean(lines[1])
	r.Common = filepath.Clean(lines[2])
	r.prefix = lines[3]
	if !filepath.IsAbs(r.Common) {
		r.Common = filepath.Join(root, r.Common)
	}
	return r, nil
}

// nearestTop returns the nearest folder at or above root that has a .git, or "". An empty folder of that name does not count.
func nearestTop(root string) string {
	for folder, below := root, ""; folder != below; folder, below = filepath.Dir(folder), folder {
		dotGit := filepath.Join(folder, ".git")
		if _, err := os.Lstat(dotGit); err != nil {
			continue
		}
		if entries, err := os.ReadDir(dotGit); err != nil || len(entries) > 0 {
			return folder
		}
	}
	return ""
}

// exportedPlace returns GIT_DIR and GIT_WORK_TREE, made absolute, if both are set
// and that work tree is the nearest around root. top is as from nearestTop.
func exportedPlace(root, top string) []string {
	folder := os.Getenv("GIT_DIR")
	tree := os.Getenv("GIT_WORK_TREE")
	if folder == "" || tree == "" {
		return nil
	}
	folder, folderErr := filepath.Abs(folder)
	tree, err := filepath.Abs(tree)
	if err == nil {
		tree, err = filepath.EvalSymlinks(tree)
	}
	if folderErr != nil || err != nil || len(top) >= len(tree) {
		return nil
	}
	if below, err := filepath.Rel(tree, root); err != nil || !filepath.IsLocal(below) {
		return nil
	}
	return []string{"GIT_DIR=" + folder, "GIT_WORK_TREE=" + tree}
}

// Resolve returns the commit that a ref names, or "" if it names none.
func (r *Repository) Resolve(ctx context.Context, ref string) (ID, error) {
	if strings.HasPrefix(ref, "-") { // rev-parse heeds --end-of-options only from 2.30
		return "", nil
	}
	out, err := r.run(ctx, "rev-parse", "--quiet", "--verify", ref+"^{commit}")
	if errors.Is(err, errNo) {
		return "", nil
	}
	if err == nil && out == "" {
		err = r.fail(failure(ctx, "rev-parse", errCutShort, ""))
	}
	return ID(strings.TrimSpace(out)), err
}

// Head returns the commit that is checked out. It is "" before the first commit, and after a Failure.
func (r *Repository) Head(ctx context.Context) ID {
	head, err := r.Resolve(ctx, "HEAD")
	if head != "" || err != nil {
		return head
	}
	// A branch with no commit yet has a sound name, and no object.
	if _, err := r.run(ctx, "rev-parse", "--quiet", "--verify", "HEAD"); err == nil {
		_ = r.fail(&Failure{"git cannot read the commit that HEAD names; `git fsck` may say why"})
	} else if _, err := r.run(ctx, "symbolic-ref", "--quiet", "HEAD"); errors.Is(err, errNo) {
		_ = r.fail(&Failure{"git cannot read HEAD; `git fsck` may say why"})
	}
	return ""
}

// Fetched changes whenever a partial clone gains objects. In any other it is empty.
func (r *Repository) Fetched() string {
	entries, _ := os.ReadDir(filepath.Join(r.Common, "objects", "pack")) // there may be no pack
	var packs strings.Builder
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".promisor") {
			packs.WriteString(entry.Name())
		}
	}
	return packs.String()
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
