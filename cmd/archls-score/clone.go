package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
)

// hashLength is how much of a commit's hash the labels keep.
const hashLength = 12

// A clone is the folder of a temporary clone. It borrows the objects of the user's clone, which is only read.
type clone string

// open returns the temporary clone of a repository, and makes it on first use.
func (s *scorer) open(repository string) (clone, error) {
	c := clone(filepath.Join(s.scratch, "clones", repository))
	if _, err := os.Stat(string(c)); err == nil {
		return c, nil
	}
	source := filepath.Join(s.clones, path.Base(repository))
	if _, err := clone(".").git("", "clone", "--quiet", "--shared", "--no-checkout", source, string(c)); err != nil {
		return "", err
	}
	// archls knows links to the repository itself by its origin.
	_, err := c.git("", "remote", "set-url", "origin", "https://github.com/"+repository)
	return c, err
}

// openAt returns the temporary clone of a repository, with a commit checked out.
func (s *scorer) openAt(repository, commit string) (clone, error) {
	c, err := s.open(repository)
	if err != nil {
		return "", err
	}
	return c, c.checkout(commit)
}

// remove deletes the clone. What is left of it goes with the scratch folder.
func (c clone) remove() { _ = os.RemoveAll(string(c)) }

func (c clone) git(input string, args ...string) (string, error) {
	command := exec.Command("git", append([]string{"-C", string(c), "-c", "core.quotePath=false"}, args...)...)
	command.Stdin = strings.NewReader(input)
	var stderr bytes.Buffer
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", strings.Join(args, " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return string(out), nil
}

// checkout moves to a commit, keeping untracked files. It leaves out the files whose
// content the clone lacks, as one made with a limit on the size of blobs does.
func (c clone) checkout(commit string) error {
	tree, err := c.git("", "ls-tree", "-r", "--format=%(objectname) %(objecttype) %(path)", commit)
	if err != nil {
		return err
	}
	// cat-file repeats the rest of a line only for an object that it has.
	answers, err := c.git(tree, "cat-file", "--batch-check=%(rest)")
	if err != nil {
		return err
	}
	entries := lines(tree)
	escape := strings.NewReplacer("[", `\[`, "]", `\]`, "*", `\*`, "?", `\?`)
	patterns := []string{"/*"}
	for i, answer := range lines(answers) {
		hash, rest, _ := strings.Cut(entries[i], " ")
		file, isBlob := strings.CutPrefix(rest, "blob ")
		if isBlob && answer == hash+" missing" {
			patterns = append(patterns, "!/"+escape.Replace(file))
		}
	}
	info := c.file(".git/info")
	if err := os.MkdirAll(info, 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(info, "sparse-checkout"), []byte(strings.Join(patterns, "\n")+"\n"), 0o644); err != nil {
		return err
	}
	_, err = c.git("", "-c", "core.sparseCheckout=true", "-c", "core.sparseCheckoutCone=false", "checkout", "--quiet", "--force", "--detach", commit)
	return err
}

func (c clone) file(name string) string {
	return filepath.Join(string(c), filepath.FromSlash(name))
}
