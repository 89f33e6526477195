package health

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/archls/archls/index/git"
)

// Level is how much a part is worked on.
type Level string

// The levels of activity.
const (
	Hot     Level = "hot"
	Warm    Level = "warm"
	Cold    Level = "cold"
	Dormant Level = "dormant"
	Unknown Level = "unknown"
)

// Activity is the commits to a part's files, and to those of its own parts.
type Activity struct {
	Level     Level `json:"level"`
	Commits30 int   `json:"commits_30d"`
	Commits90 int   `json:"commits_90d"`
	// LastCommit, a day in UTC, and Contributors are of the last 90 days.
	LastCommit   string        `json:"last_commit,omitempty"`
	Contributors []Contributor `json:"top_contributors"`
}

// Contributor is an author.
type Contributor struct {
	Name    string `json:"name"`
	Commits int    `json:"commits"`
}

// activity sums commits up by part. A commit counts once for a part, however many files it changed.
func (d *division) activity(commits []git.Commit, known bool, now time.Time) []Activity {
	all, authors := make([]Activity, len(d.parts)), make([]map[string]int, len(d.parts))
	counted := make([]int, len(d.parts))
	month := now.AddDate(0, 0, -30)
	for i, commit := range commits {
		day := commit.Time.Format(time.DateOnly)
		for _, name := range commit.Paths {
			for _, part := range d.holders(name) {
				if counted[part] == i+1 {
					continue
				}
				counted[part] = i + 1
				if authors[part] == nil {
					authors[part] = map[string]int{}
				}
				authors[part][commit.Author]++
				a := &all[part]
				a.Commits90, a.LastCommit = a.Commits90+1, max(a.LastCommit, day)
				if commit.Time.After(month) {
					a.Commits30++
				}
			}
		}
	}
	for part := range all {
		a, by := &all[part], authors[part]
		names := slices.SortedFunc(maps.Keys(by), func(a, b string) int { return cmp.Or(by[b]-by[a], cmp.Compare(a, b)) })
		a.Contributors = []Contributor{}
		for _, name := range names[:min(len(names), 3)] {
			a.Contributors = append(a.Contributors, Contributor{name, by[name]})
		}
		switch {
		case !known:
			a.Level = Unknown
		case a.Commits30 > 20:
			a.Level = Hot
		case a.Commits30 >= 5:
			a.Level = Warm
		case a.Commits90 > 0:
			a.Level = Cold
		default:
			a.Level = Dormant
		}
	}
	return all
}
