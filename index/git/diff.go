package git

import (
	"context"
	"strconv"
	"strings"
)

// Diff returns the patch from one commit to another, or with no head, to the tracked files on disk.
func (r *Repository) Diff(ctx context.Context, base, head ID) (string, error) {
	options := []string{"-p", "-U0", "-M", "--indent-heuristic", "--no-color", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty", "--submodule=short", "--relative", "--src-prefix=a/", "--dst-prefix=b/", string(base)}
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

// Message is a commit with all that its author wrote, and the author as .mailmap names them.
type Message struct {
	Commit
	Email, Body string
}

// Latest lists at most limit commits that are no merges, newest first: those from head
// back to, and without, the history of base, which may be empty.
func (r *Repository) Latest(ctx context.Context, head, base ID, limit int) ([]Message, error) {
	args := []string{"rev-list", "--no-merges", "--max-count=" + strconv.Itoa(limit), "--encoding=UTF-8", "--format=%x00%H%x00%at%x00%aN%x00%aE%x00%s%x00%b%x00", string(head)}
	if base != "" {
		args = append(args, "^"+string(base))
	}
	out, err := r.run(ctx, append(args, "--")...)
	var commits []Message
	for fields := strings.Split(out, "\x00"); len(fields) > 7; fields = fields[7:] {
		commits = append(commits, Message{Commit{ID: ID(fields[1]), Time: timeOf(fields[2]), Author: fields[3], Subject: fields[5]}, fields[4], strings.TrimSpace(fields[6])})
	}
	return commits, err
}
