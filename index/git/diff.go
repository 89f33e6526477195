package git

import (
	"context"
	"strings"
)

// Diff returns the patch from one commit to another, or with no head, to the tracked files on disk.
func (r *Repository) Diff(ctx context.Context, base, head ID) (string, error) {
	options := []string{"-p", "-U0", "-M", "--indent-heuristic", "--no-color", "--no-ext-diff", "--no-textconv",
		"--ignore-submodules=dirty", "--submodule=short", "--relative", "--src-prefix=a/", "--dst-prefix=b/", string(base)}
	if head != "" {
		return r.run(ctx, append(append([]string{"diff-tree", "-r"}, options...), string(head), "--")...)
	}
	// Reading the disk would run the filters that the repository's settings name.
	var args []string
	for _, key := range r.filterSettings(ctx) {
		if strings.Contains(key, "=") {
			return "", failure(ctx, "diff-index", nil, "a filter has the odd name "+key)
		}
		args = append(args, "-c", key+"=")
	}
	return r.run(ctx, append(append(append(args, "diff-index"), options...), "--")...)
}

// MergeBase returns the commit at which two lines of history part, or "" if the clone has none.
func (r *Repository) MergeBase(ctx context.Context, a, b ID) ID {
	out, _ := r.run(ctx, "merge-base", string(a), string(b))
	return ID(strings.TrimSpace(out))
}

// Branch returns the branch that a ref names, or "".
func (r *Repository) Branch(ctx context.Context, ref string) string {
	out, _ := r.run(ctx, "rev-parse", "--quiet", "--verify", "--symbolic-full-name", "--end-of-options", ref)
	if name, ok := strings.CutPrefix(strings.TrimSpace(out), "refs/heads/"); ok {
		return name
	}
	remote, _ := strings.CutPrefix(strings.TrimSpace(out), "refs/remotes/")
	if _, name, ok := strings.Cut(remote, "/"); ok && !strings.HasPrefix(remote, "refs/") {
		return name
	}
	return ""
}
