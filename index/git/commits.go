package git

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// LastBefore returns the newest commit on head's first-parent line that was made at or before a time, or "".
func (r *Repository) LastBefore(ctx context.Context, head ID, when time.Time) (ID, error) {
	out, err := r.run(ctx, "rev-list", "--first-parent", "--max-count=1", fmt.Sprint("--min-age=", when.Unix()), string(head), "--")
	return ID(strings.TrimSpace(out)), err
}

// Since lists the commits made since a time, newest first.
func (r *Repository) Since(ctx context.Context, head ID, when time.Time) ([]Commit, error) {
	return r.log(ctx, fmt.Sprint("--max-age=", when.Unix()), string(head))
}

// Latest lists at most limit commits that are no merges, newest first: those from head
// back to, and without, the history of base, which may be empty.
func (r *Repository) Latest(ctx context.Context, head, base ID, limit int) ([]Commit, error) {
	args := []string{"--no-merges", "--max-count=" + strconv.Itoa(limit), string(head)}
	if base != "" {
		args = append(args, "^"+string(base))
	}
	return r.log(ctx, args...)
}

// Lineage lists at most limit commits from head back, children before parents.
func (r *Repository) Lineage(ctx context.Context, head ID, limit int) ([]Commit, error) {
	return r.log(ctx, "--date-order", "--max-count="+strconv.Itoa(limit), string(head))
}

// Messages reads some commits, in the order given.
func (r *Repository) Messages(ctx context.Context, commits []ID) ([]Commit, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	return r.log(ctx, append([]string{"--no-walk=unsorted"}, arguments("", commits)...)...)
}

// log reads the commits that rev-list picks with some arguments.
func (r *Repository) log(ctx context.Context, args ...string) ([]Commit, error) {
	const format = "--format=%x00%H%x00%P%x00%at%x00%aN%x00%aE%x00%s%x00%b%x00%ct%x00"
	const fields = 9 // those of format, after the line that rev-list puts before each commit
	out, err := r.run(ctx, slices.Concat([]string{"rev-list", "--encoding=UTF-8", format}, args, []string{"--"})...)
	var commits []Commit
	for f := strings.Split(out, "\x00"); len(f) > fields; f = f[fields:] {
		parent, _, merge := strings.Cut(f[2], " ")
		var parents []ID
		for id := range strings.FieldsSeq(f[2]) {
			parents = append(parents, ID(id))
		}
		commits = append(commits, Commit{
			ID: ID(f[1]), Parent: ID(parent), Parents: parents, Merge: merge, Time: timeOf(f[3]), Applied: timeOf(f[8]),
			Author: f[4], Email: f[5], Subject: f[6], Body: strings.TrimSpace(f[7]),
		})
	}
	return commits, err
}

func timeOf(written string) time.Time {
	seconds, _ := strconv.ParseInt(written, 10, 64) // an odd date reads as 1970
	return time.Unix(seconds, 0).UTC()
}
