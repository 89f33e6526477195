package change

import (
	"slices"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/text"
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
	files := filesOf(snapshot, t)
	if len(files) == 0 {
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

// filesOf lists a target's files in order. A node's are those it owns and all within its sources.
func filesOf(snapshot *index.Snapshot, t resolve.Target) (files []string) {
	paths := snapshot.Paths()
	within := func(folder string) []string {
		if folder == "." {
			return paths
		}
		from, _ := slices.BinarySearch(paths, folder+"/")
		to := from
		for to < len(paths) && text.Within(paths[to], folder) {
			to++
		}
		return paths[from:to]
	}
	switch t.Kind {
	case resolve.File, resolve.Doc:
		return []string{t.Path}
	case resolve.Folder:
		return within(t.Path)
	case resolve.Node:
		for _, v := range snapshot.Owned(t.Node) {
			files = append(files, paths[v])
		}
		for _, source := range t.Node.Sources {
			files = append(files, within(source.Value)...)
		}
	}
	return sorted(files)
}
