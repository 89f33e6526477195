package change

import (
	"slices"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/git"
)

// OwnersAndCoChanges is who owns a file, a folder or a node, and the other files that usually change with it.
type OwnersAndCoChanges struct {
	// Owners has those of the most files first, and CoChanges the surest first.
	Owners, CoChanges []string
	// Unread has the places in CODEOWNERS that cannot be read, and may have been meant for it.
	Unread []string
}

// mostOwned bounds the files whose owners are looked up, as each may be tried against every rule.
const mostOwned = 32

// Prepare reads from git what OwnersAndCoChangesOf needs. While HEAD stays, it costs next to nothing.
func Prepare(past History) {
	_, _ = past.RecentCommits("") // a hover leaves out what is unknown
}

// OwnersAndCoChangesOf never waits for git: it knows no co-changes until Prepare has run.
func OwnersAndCoChangesOf(snapshot *index.Snapshot, past History, t resolve.Target) OwnersAndCoChanges {
	files := t.Paths(snapshot)
	if len(files) == 0 || t.Kind == resolve.Symbol || t.Kind == resolve.Requirement {
		return OwnersAndCoChanges{}
	}
	sample := make([]string, min(len(files), mostOwned))
	for i := range sample {
		sample[i] = files[i*len(files)/len(sample)]
	}
	o := ownershipOf(snapshot, sample)
	people := OwnersAndCoChanges{Owners: o.owners}
	for _, d := range o.doubts {
		people.Unread = append(people.Unread, d.place)
	}

	// The first file stands for them all, so that a share is of the commits to any of them.
	inside := func(name string) bool {
		_, found := slices.BinarySearch(files, name)
		return found
	}
	var recentCommits []git.Commit
	all := past.LastRecentCommits()
	for _, commit := range all {
		if len(commit.Paths) <= sweep && slices.ContainsFunc(commit.Paths, inside) {
			recentCommits = append(recentCommits, git.Commit{Paths: append(slices.DeleteFunc(slices.Clone(commit.Paths), inside), files[0])})
		}
	}
	for _, co := range coChanges(snapshot, recentCommits, files[:1], inside, all) {
		people.CoChanges = append(people.CoChanges, co.Path)
	}
	return people
}
