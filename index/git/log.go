package git

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"slices"
	"strings"
)

// Commits lists what is reachable from head and not from any of but, children before parents.
func (r *Repository) Commits(ctx context.Context, head ID, but ...ID) ([]ID, error) {
	return r.ids(ctx, slices.Concat([]string{"rev-list", "--topo-order", string(head)}, arguments("^", but), []string{"--"})...)
}

// arguments writes each id for a command line, after a prefix.
func arguments(prefix string, ids []ID) []string {
	args := make([]string, len(ids))
	for i, id := range ids {
		args[i] = prefix + string(id)
	}
	return args
}

func (r *Repository) ids(ctx context.Context, args ...string) ([]ID, error) {
	out, err := r.run(ctx, args...)
	var ids []ID
	for id := range strings.FieldsSeq(out) {
		ids = append(ids, ID(id))
	}
	return ids, err
}

// Change is what a commit did to a path.
type Change struct {
	Commit ID
	Path   string
	// From is the path before a rename.
	From string
	// Blob is empty if the path was removed. Before holds the blob in each parent that has one.
	Blob   ID
	Before []ID
}

// Changes reports what each commit changed; of a merge, what differs from all its
// parents. It reads no file contents, so it also works in a partial clone.
func (r *Repository) Changes(ctx context.Context, commits []ID, each func(Change)) error {
	return r.diffTree(ctx, commits, each, "-c", "--root", "--no-renames")
}

// Renames reports the files that each commit renamed. With exact it compares no contents.
func (r *Repository) Renames(ctx context.Context, commits []ID, exact bool, each func(Change)) error {
	similarity := "-M"
	if exact {
		similarity = "-M100%"
	}
	return r.diffTree(ctx, commits, each, similarity, "-l3000", "--diff-filter=R", "-m")
}

func (r *Repository) diffTree(ctx context.Context, commits []ID, each func(Change), options ...string) error {
	// git prints back a line that names no commit, which shows that the output is whole.
	const lastLine = "end\n"
	var input bytes.Buffer
	for _, commit := range commits {
		input.WriteString(string(commit) + "\n")
	}
	input.WriteString(lastLine)
	args := append([]string{"diff-tree", "--stdin", "--always", "-r", "-z", "--raw", "--no-abbrev", "--no-ext-diff", "--no-textconv"}, options...)
	pipe, printed := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		defer printed.Close()
		ended <- r.stream(ctx, &input, printed, args...)
	}()
	out := bufio.NewReaderSize(pipe, 64<<10)
	whole := false
	next := func() string {
		field, err := out.ReadString(0)
		if err != nil {
			whole = field == lastLine
			return ""
		}
		return strings.TrimSuffix(field, "\x00")
	}
	var commit ID
	// git passes over a commit that it lacks in silence, as when the repository is replaced under it.
	named := map[ID]bool{}
	for field := next(); field != ""; field = next() {
		if field[0] != ':' {
			commit = ID(strings.TrimSpace(field))
			named[commit] = true
		} else if change, ok := r.readChange(field, next); ok {
			change.Commit = commit
			each(change)
		}
	}
	_ = pipe.Close() // so that git does not wait to print more
	whole = whole && !slices.ContainsFunc(commits, func(asked ID) bool { return !named[asked] })
	if err := <-ended; err != nil || whole {
		return err
	}
	return r.fail(failure(ctx, "diff-tree", errCutShort, ""))
}

// readChange reads ":mode mode blob blob status", with one more colon, mode and
// blob for each further parent, and then the paths.
func (r *Repository) readChange(header string, next func() string) (Change, bool) {
	fields := strings.Fields(header)
	sides := len(fields) / 2
	var change Change
	for i, blob := range fields[sides : 2*sides] {
		switch {
		case strings.Trim(blob, "0") == "":
		case i == sides-1:
			change.Blob = ID(blob)
		default:
			change.Before = append(change.Before, ID(blob))
		}
	}
	fromInside := true
	if strings.HasPrefix(fields[len(fields)-1], "R") {
		change.From, fromInside = strings.CutPrefix(next(), r.prefix)
	}
	path, inside := strings.CutPrefix(next(), r.prefix)
	change.Path = path
	return change, inside && fromInside
}
