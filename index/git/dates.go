package git

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// LastBefore returns the newest commit on head's first-parent line that was made at or before a time, or "".
func (r *Repository) LastBefore(ctx context.Context, head ID, when time.Time) (ID, error) {
	out, err := r.run(ctx, "rev-list", "--first-parent", "--max-count=1", fmt.Sprint("--min-age=", when.Unix()), string(head), "--")
	return ID(strings.TrimSpace(out)), err
}

// Logged is a commit with its author, as .mailmap names them, and the author's date.
type Logged struct {
	ID     ID
	Author string
	Time   time.Time
	Merge  bool
}

// Since lists the commits made since a time, newest first.
func (r *Repository) Since(ctx context.Context, head ID, when time.Time) ([]Logged, error) {
	out, err := r.run(ctx, "rev-list", fmt.Sprint("--max-age=", when.Unix()), "--encoding=UTF-8", "--format=%H%x00%P%x00%at%x00%aN", string(head), "--")
	var commits []Logged
	for line := range strings.SplitSeq(out, "\n") {
		if fields := strings.Split(line, "\x00"); len(fields) == 4 {
			commits = append(commits, Logged{ID(fields[0]), fields[3], timeOf(fields[2]), strings.Contains(fields[1], " ")})
		}
	}
	return commits, err
}

func timeOf(written string) time.Time {
	seconds, _ := strconv.ParseInt(written, 10, 64) // an odd date reads as 1970
	return time.Unix(seconds, 0).UTC()
}
