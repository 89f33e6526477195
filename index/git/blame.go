package git

import (
	"context"
	"fmt"
	"strconv"
	"strings"
)

// Range is a run of lines, counted from 1, with both ends.
type Range struct{ First, Last int }

// Blamed says where a line was written.
type Blamed struct {
	Commit ID
	// Path and Line are its place in that commit. Path is empty outside the workspace.
	Path string
	Line int
}

// Blame finds who last wrote some lines of a file in a commit, passing over the ignored commits.
// Unless spaceMatters, a change of white space does not count.
func (r *Repository) Blame(ctx context.Context, commit ID, file string, ranges []Range, ignored []ID, spaceMatters bool) (map[int]Blamed, error) {
	// The settings may name an ignore file that is not there, which git takes as fatal.
	args := []string{"blame", "--incremental", "--no-textconv", "--no-ignore-revs-file"}
	if !spaceMatters {
		args = append(args, "-w")
	}
	args = append(args, arguments("--ignore-rev=", ignored)...)
	for _, lines := range ranges {
		args = append(args, fmt.Sprintf("-L%d,%d", lines.First, lines.Last))
	}
	out, err := r.run(ctx, append(args, string(commit), "--", file)...)
	blamed := map[int]Blamed{}
	var from Blamed
	var first, count int
	for line := range strings.SplitSeq(out, "\n") {
		name, last := strings.CutPrefix(line, "filename ")
		if from.Commit == "" {
			_, _ = fmt.Sscan(line, &from.Commit, &from.Line, &first, &count) // only the empty last line is no header
		} else if last {
			if unquoted, err := strconv.Unquote(name); err == nil {
				name = unquoted
			}
			if name, inside := strings.CutPrefix(name, r.prefix); inside {
				from.Path = name
			}
			for i := range count {
				blamed[first+i] = Blamed{from.Commit, from.Path, from.Line + i}
			}
			from = Blamed{}
		}
	}
	return blamed, err
}

// LineLog lists at most limit commits that changed some lines of a file, newest first.
func (r *Repository) LineLog(ctx context.Context, commit ID, file string, lines Range, limit int) ([]ID, error) {
	return r.ids(ctx, "log", "--no-patch", "--no-textconv", "--no-ext-diff", "--no-notes", "--no-color", "--format=%H", "--max-count="+strconv.Itoa(limit),
		fmt.Sprintf("-L%d,%d:%s", lines.First, lines.Last, file), string(commit), "--")
}

// FileLog lists at most limit commits that changed a file, newest first, without merges.
func (r *Repository) FileLog(ctx context.Context, commit ID, file string, limit int) ([]ID, error) {
	return r.ids(ctx, "rev-list", "--no-merges", "--max-count="+strconv.Itoa(limit), string(commit), "--", file)
}

// Patch returns what a commit did to some files, or with none, to all. That of a merge or a first commit is empty.
func (r *Repository) Patch(ctx context.Context, commit ID, files []string) (string, error) {
	return r.run(ctx, append([]string{"diff-tree", "-r", "-p", "-U0", "-M", "--no-commit-id", "--no-color", "--no-ext-diff", "--no-textconv", "--ignore-submodules",
		"--relative", "--src-prefix=a/", "--dst-prefix=b/", string(commit), "--"}, files...)...)
}
