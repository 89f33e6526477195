package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Prefix is the workspace's path in the repository, with a final slash, or empty.
func (r *Repository) Prefix() string { return r.prefix }

// top is the repository's top as seen from the workspace.
func (r *Repository) top() string {
	return filepath.Clean(strings.Repeat("../", strings.Count(r.prefix, "/")))
}

// ExcludeFiles names the ignore files that hold for the whole repository, the weakest first. They need not exist.
func (r *Repository) ExcludeFiles(ctx context.Context) []string {
	out, _ := r.run(ctx, "config", "--null", "--path", "--get", "core.excludesFile") // most users set none
	personal, isSet := strings.CutSuffix(out, "\x00")
	if !isSet {
		personal = defaultExcludeFile()
	}
	if !filepath.IsAbs(personal) {
		personal = filepath.Join(r.root, r.top(), personal)
	}
	return []string{personal, filepath.Join(r.Common, "info", "exclude")}
}

func defaultExcludeFile() string {
	settings := os.Getenv("XDG_CONFIG_HOME")
	if settings == "" {
		home, _ := os.UserHomeDir() // without a home there is no such file
		settings = filepath.Join(home, ".config")
	}
	return filepath.Join(settings, "git", "ignore")
}

// LeftOut lists the files of the whole repository that a sparse checkout leaves out, from its top.
func (r *Repository) LeftOut(ctx context.Context) ([]string, error) {
	if _, err := os.Lstat(filepath.Join(r.Folder, "info", "sparse-checkout")); os.IsNotExist(err) {
		return nil, nil
	}
	out, err := r.run(ctx, "ls-files", "-z", "-t", "--full-name", "--", r.top())
	var files []string
	for entry := range strings.SplitSeq(out, "\x00") {
		if name, ok := strings.CutPrefix(entry, "S "); ok {
			files = append(files, name)
		}
	}
	return files, err
}

// OutsideWith lists the tracked files outside the workspace that have a word, from the repository's top.
func (r *Repository) OutsideWith(ctx context.Context, word string) ([]string, error) {
	out, err := r.run(ctx, "grep", "-z", "--files-with-matches", "--full-name", "--no-color", "--no-textconv", "--no-recurse-submodules",
		"-I", "--word-regexp", "--fixed-strings", "-e", word, "--", r.top())
	if errors.Is(err, errNo) {
		return nil, nil
	}
	inside := func(name string) bool { return name == "" || strings.HasPrefix(name, r.prefix) }
	return slices.DeleteFunc(strings.Split(out, "\x00"), inside), err
}
