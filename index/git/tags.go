package git

import (
	"context"
	"slices"
	"strings"
)

// Tag is a name for a commit.
type Tag struct {
	Name   string
	Commit ID
}

// Tags lists the tags of commits, oldest first.
func (r *Repository) Tags(ctx context.Context) ([]Tag, error) {
	out, err := r.run(ctx, "for-each-ref", "--sort=version:refname", "--sort=creatordate",
		"--format=%(refname:strip=2) %(objecttype) %(objectname) %(*objecttype) %(*objectname)", "refs/tags")
	var tags []Tag
	for line := range strings.Lines(out) {
		if f := strings.Fields(line); len(f) >= 3 && f[len(f)-2] == "commit" {
			tags = append(tags, Tag{f[0], ID(f[len(f)-1])})
		}
	}
	return tags, err
}

// Holding returns for each commit the names of the tags that hold it, from one walk of the history.
func (r *Repository) Holding(ctx context.Context, tags []Tag, commits []ID) ([][]string, error) {
	common := append([]string{"merge-base", "--octopus"}, arguments("", commits)...)
	walk := []string{"rev-list", "--topo-order", "--reverse", "--parents", "--tags"}
	if oldest, _ := r.ids(ctx, common...); len(oldest) > 0 { // unrelated histories have none
		walk = append(walk, "--not", string(oldest[0])+"^@")
	}
	out, err := r.run(ctx, append(walk, "--")...)
	names := make([][]string, len(commits))
	for i, commit := range commits {
		holds := map[string]bool{string(commit): true}
		for line := range strings.Lines(out) {
			if ids := strings.Fields(line); slices.ContainsFunc(ids[1:], func(parent string) bool { return holds[parent] }) {
				holds[ids[0]] = true
			}
		}
		for _, tag := range tags {
			if holds[string(tag.Commit)] {
				names[i] = append(names[i], tag.Name)
			}
		}
	}
	return names, err
}

// Refs lists the 50 newest branches and tags.
func (r *Repository) Refs(ctx context.Context) ([]string, error) {
	out, err := r.run(ctx, "for-each-ref", "--sort=-creatordate", "--count=50", "--format=%(refname:short)", "refs/heads", "refs/remotes", "refs/tags")
	return strings.Fields(out), err
}
