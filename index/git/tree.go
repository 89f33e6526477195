package git

import (
	"context"
	"strings"
)

// TreeFile is a file, a symbolic link or a submodule in a commit.
type TreeFile struct {
	Path            string
	ID              ID
	Link, Submodule bool
}

// ListCommit returns what a commit holds of the workspace. It reads no blob.
func (r *Repository) ListCommit(ctx context.Context, commit ID) ([]TreeFile, error) {
	out, err := r.run(ctx, "ls-tree", "-r", "-z", string(commit))
	var files []TreeFile
	for entry := range strings.SplitSeq(out, "\x00") {
		head, name, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(head); len(fields) == 3 && !strings.HasSuffix(name, "/") { // "./" is a submodule where the workspace is now
			files = append(files, TreeFile{name, ID(fields[2]), fields[0] == "120000", fields[1] == "commit"})
		}
	}
	return files, err
}

// Absent returns the objects of a commit that the clone lacks.
func (r *Repository) Absent(ctx context.Context, commit ID) (map[ID]bool, error) {
	out, err := r.run(ctx, "rev-list", "--objects", "--no-object-names", "--missing=print", string(commit)+"^{tree}", "--")
	absent := map[ID]bool{}
	for line := range strings.FieldsSeq(out) {
		if id, ok := strings.CutPrefix(line, "?"); ok {
			absent[ID(id)] = true
		}
	}
	return absent, err
}
