package change

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/git"
)

// CoChange is a file that usually changes with another.
type CoChange struct {
	Path string `json:"path"`
	With string `json:"with"`
	// Together counts the commits that changed both, out of the Of that changed With.
	Together int `json:"together"`
	Of       int `json:"of"`
}

const (
	// A commit with more files than this is a sweep, and says nothing of what belongs together.
	sweep = 50
	// Fewer commits together, or a smaller share of a file's commits, may be chance.
	leastTogether, leastShare = 3, 0.4
	// Longer lists are not read.
	mostCoChanges = 10
	mostAuthors   = 5
)

// coChanges lists the files that usually change with any of some, the surest first.
// Of those some, only the ones that leads accepts are asked about. recentCommits may be a part of all.
func coChanges(snapshot *index.Snapshot, recentCommits []git.Commit, files []string, leads func(file string) bool, all []git.Commit) []CoChange {
	commits, together, asked := map[string]int{}, map[[2]string]int{}, map[string]bool{}
	for _, file := range files {
		asked[file] = true
	}
	for _, commit := range recentCommits {
		for _, file := range commit.Paths {
			if !asked[file] || !leads(file) || len(commit.Paths) > sweep {
				continue
			}
			commits[file]++
			for _, other := range commit.Paths {
				if !asked[other] {
					together[[2]string{other, file}]++
				}
			}
		}
	}
	found := []CoChange{}
	for pair, n := range together {
		if n >= leastTogether && float64(n) >= leastShare*float64(commits[pair[1]]) && snapshot.IsFile(pair[0]) {
			found = append(found, CoChange{pair[0], pair[1], n, commits[pair[1]]})
		}
	}
	found = slices.DeleteFunc(found, func(c CoChange) bool { return isRoutine(c, all) })
	slices.SortFunc(found, func(a, b CoChange) int {
		return cmp.Or(b.Together*a.Of-a.Together*b.Of, b.Together-a.Together, cmp.Compare(a.Path, b.Path), cmp.Compare(a.With, b.With))
	})
	seen := map[string]bool{}
	found = slices.DeleteFunc(found, func(c CoChange) bool {
		repeated := seen[c.Path]
		seen[c.Path] = true
		return repeated
	})
	return found[:min(len(found), mostCoChanges)]
}

// isRoutine reports whether a file, such as a changelog, changes half as often or more in the commits without its partner.
func isRoutine(c CoChange, all []git.Commit) bool {
	apart := -c.Together
	for _, commit := range all {
		if len(commit.Paths) <= sweep && slices.Contains(commit.Paths, c.Path) {
			apart++
		}
	}
	return apart >= leastTogether && 2*apart*c.Of >= c.Together*(len(all)-c.Of)
}

func (a *analyzer) findCoChanges() {
	var files []string
	for _, e := range a.edits {
		files = append(files, e.Name(), e.OldPath)
	}
	// What goes with a test says little about what goes with the code.
	anyCode := slices.ContainsFunc(a.edits, (*edit).isCode)
	a.CoChanges = coChanges(a.Snapshot, a.recentCommits, files, func(file string) bool { return !anyCode || !a.ClassOf(file).IsForTests() }, a.recentCommits)
}

// Reviewer is someone who knows the changed files.
type Reviewer struct {
	Name string `json:"name"`
	// Source is codeowners or history.
	Source string `json:"source"`
	// Files counts the changed files that they own or have changed; Commits their commits to those.
	Files   int `json:"files"`
	Commits int `json:"commits,omitempty"`
}

func (a *analyzer) findReviewers() {
	var files []string
	for _, e := range a.edits {
		files = append(files, e.Name())
	}
	o := ownershipOf(a.Snapshot, files)
	a.Reviewers = []Reviewer{}
	for _, owner := range o.owners {
		a.Reviewers = append(a.Reviewers, Reviewer{Name: owner, Source: "codeowners", Files: o.owned[owner]})
	}
	for _, d := range o.doubts {
		a.Unknown = append(a.Unknown, "The owners may not be those meant, since "+d.place+" cannot be read: "+d.problem)
	}
	a.Reviewers = append(a.Reviewers, a.authors()...)
}

// authors ranks those who changed the files before, a recent commit counting up to twice
// as much as an old one. The change's own authors cannot review it.
func (a *analyzer) authors() []Reviewer {
	wanted := map[string]bool{}
	for _, e := range a.edits {
		wanted[e.OldPath] = true
	}
	weight, commits, files := map[string]int{}, map[string]int{}, map[string][]string{}
	for i, commit := range a.recentCommits {
		touched := slices.DeleteFunc(slices.Clone(commit.Paths), func(name string) bool { return !wanted[name] })
		if who := commit.Author; len(touched) > 0 && len(commit.Paths) <= sweep && !strings.HasSuffix(who, "[bot]") {
			weight[who] += 2*len(a.recentCommits) - i
			commits[who]++
			files[who] = append(files[who], touched...)
		}
	}
	for _, commit := range a.diff.Commits {
		delete(weight, commit.Author)
	}
	var authors []Reviewer
	for _, who := range slices.SortedFunc(maps.Keys(weight), func(a, b string) int { return cmp.Or(weight[b]-weight[a], cmp.Compare(a, b)) }) {
		authors = append(authors, Reviewer{who, "history", len(sorted(files[who])), commits[who]})
	}
	return authors[:min(len(authors), mostAuthors)]
}
