package suspects

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"github.com/archls/archls/analysis/change"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/github"
)

// Issue is an issue or a pull request that a message names.
type Issue struct {
	ID  string `json:"id"`
	URL string `json:"url,omitempty"`
}

// Timeline lists the commits that changed some lines, newest first.
type Timeline struct {
	Path    string          `json:"path"`
	First   int             `json:"first_line"`
	Last    int             `json:"last_line"`
	Commits []change.Commit `json:"commits"`
	// Truncated is set if there are older ones.
	Truncated bool `json:"truncated"`
}

// Hotspot is a file that has been fixed often of late.
type Hotspot struct {
	Path    string `json:"path"`
	Fixes   int    `json:"fixes"`
	Commits int    `json:"commits"`
}

const (
	// mostTimelines and mostSteps keep the timelines short, since each takes a `git log -L`.
	mostTimelines = 3
	mostSteps     = 10
	// hotFixes is how many recent fixes are more than chance.
	hotFixes = 3
)

var issueName = regexp.MustCompile(`(?:^|[\s(\[,])(([\w.-]+/[\w.-]+)?(#|!|GH-)([1-9]\d*))\b|` +
	`(https://[^\s<>()]+/(?:issues|pull|pull-requests|merge_requests|browse)/(?:[A-Z]+-)?\d+)`)

func (r *Result) describe(m git.Commit) Suspect {
	s := Suspect{Commit: change.CommitOf(m, r.Origin), Message: m.Body, Evidence: []Evidence{}, Issues: []Issue{}, Releases: []string{}}
	for _, match := range issueName.FindAllStringSubmatch(m.Subject+"\n"+m.Body, -1) {
		issue := Issue{match[5], match[5]}
		if issue.ID == "" {
			issue = Issue{match[1], r.Origin.IssueURL(match[2], match[4], match[3] == "!")}
		}
		isSame := func(known Issue) bool { return cmp.Or(known.URL, known.ID) == cmp.Or(issue.URL, issue.ID) }
		isIssue := match[3] != "!" || issue.URL != "" // only GitLab gives "!" a meaning
		if isIssue && !slices.ContainsFunc(s.Issues, isSame) {
			s.Issues = append(s.Issues, issue)
		}
	}
	return s
}

func idsOf(suspects []Suspect) (ids []git.ID) {
	for _, s := range suspects {
		ids = append(ids, git.ID(s.Commit.Commit))
	}
	return ids
}

func (r *Result) findReleases(past History, suspects []Suspect) error {
	ids := idsOf(suspects)
	if r.fix != "" {
		ids = append(ids, r.fix)
	}
	tags, err := past.Releases(ids)
	if err != nil {
		return err
	}
	for i := range suspects {
		for _, tag := range tags[i] {
			if r.fix == "" || !slices.Contains(tags[len(suspects)], tag) {
				suspects[i].Releases = append(suspects[i].Releases, tag)
			}
		}
	}
	return nil
}

func (r *ranker) findTimeline() error {
	type located struct {
		weightedRange
		path string
	}
	var ranges []located
	for _, s := range r.baseFiles {
		for _, at := range s.ranges {
			if at.weight > 0 {
				ranges = append(ranges, located{at, s.path})
			}
		}
	}
	ranges = heaviest(ranges, mostTimelines, func(l located) float64 { return l.weight })
	r.Timeline = make([]Timeline, len(ranges))
	return r.each(len(ranges), func(i int) error {
		at := ranges[i]
		ids, err := r.past.LineLog(r.base.ID, at.path, at.Range, mostSteps+1)
		if err != nil {
			r.cannot("The timeline of `%s` is unknown: %v", at.path, err)
		}
		messages, err := r.past.Messages(ids[:min(len(ids), mostSteps)])
		r.Timeline[i] = Timeline{at.path, at.First, at.Last, []change.Commit{}, len(ids) > mostSteps}
		for _, m := range messages {
			r.Timeline[i].Commits = append(r.Timeline[i].Commits, change.CommitOf(m, r.Origin))
		}
		return err
	})
}

func (r *ranker) findHotspots() {
	for _, s := range r.baseFiles {
		hot := Hotspot{Path: s.path}
		for _, h := range r.recentCommits {
			if len(h.Paths) <= wideCommit && slices.Contains(h.Paths, s.path) {
				hot.Commits++
				if change.IsFix(h.Subject) {
					hot.Fixes++
				}
			}
		}
		if hot.Fixes >= hotFixes && !s.aside {
			r.Hotspots = append(r.Hotspots, hot)
		}
	}
	slices.SortStableFunc(r.Hotspots, func(a, b Hotspot) int { return b.Fixes - a.Fixes })
}

// FindPullRequests gives each suspect its own. After a failure it asks no more, and notes what is unknown.
func (r *Result) FindPullRequests(ctx context.Context, of func(context.Context, git.ID) (*github.PullRequest, error)) {
	for i, id := range idsOf(r.Suspects) {
		pull, err := of(ctx, id)
		if err != nil {
			r.Unknown = append(r.Unknown, "The suspects' pull requests are unknown: "+err.Error())
			return
		}
		r.Suspects[i].PullRequest = pull
	}
}
