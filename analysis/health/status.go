// Package health answers "how is this project doing?": its size, its docs, where
// work goes on, and how all that has changed. The past comes from git, never from
// a record of earlier runs.
package health

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/model"
)

// History is what health asks of the past.
type History interface {
	freshness.History
	Resolve(ref string) (git.Commit, error)
	DaysAgo(now time.Time, days int) (git.Commit, error)
	AtCommit(ref string) (*index.Snapshot, error)
	Recent(now time.Time) ([]git.Commit, error)
	LastRecent() (commits []git.Commit, known bool)
}

// Status is the answer of `archls status`. Its JSON is a contract.
type Status struct {
	// Level is what counts as a node: the model's Nodes, or without any, Folders.
	Level string `json:"level"`
	Counts
	Isolated []string `json:"isolated"`
	// Undocumented and UndocumentedFiles hold those with the most direct dependents.
	Undocumented      []Ranked `json:"undocumented"`
	UndocumentedFiles []Ranked `json:"undocumented_files"`
	Parts             []Part   `json:"parts"`
	UnplacedTests     int      `json:"unplaced_tests"`
	// ActivityUnknown and TrendUnknown say why git could not tell.
	ActivityUnknown string `json:"activity_unknown,omitempty"`
	Trend           *Trend `json:"trend"`
	TrendUnknown    string `json:"trend_unknown,omitempty"`
	// Unknown says what else archls could not see, and why.
	Unknown []string `json:"unknown,omitempty"`
}

// Counts is the figures of one state of the workspace.
type Counts struct {
	Nodes             int `json:"nodes"`
	Edges             int `json:"edges"`
	IsolatedNodes     int `json:"isolated_nodes"`
	DocumentedNodes   int `json:"documented_nodes"`
	Files             int `json:"files"`
	FileEdges         int `json:"file_edges"`
	DocumentedFiles   int `json:"documented_files"`
	UnparsedFiles     int `json:"unparsed_files"`
	UnresolvedImports int `json:"unresolved_imports"`
	// DocCoverage is the percentage of nodes that are documented, or 0 without any.
	DocCoverage float64                   `json:"doc_coverage"`
	Docs        map[freshness.Verdict]int `json:"docs"`
}

// Ranked is a target with its number of direct dependents.
type Ranked struct {
	RefID      string `json:"ref_id"`
	Dependents int    `json:"dependents"`
}

// Part is a node or a folder, with what is part of it.
type Part struct {
	RefID string `json:"ref_id"`
	// Activity is nil for a node that has no files.
	Activity *Activity `json:"activity"`
	Tests    Tests     `json:"tests"`
}

// Of reports on a snapshot. since names the commit to compare with; if it is empty and
// the default is not to be had, the trend is unknown instead of an error.
func Of(ctx context.Context, snapshot *index.Snapshot, historyOf func(*index.Snapshot) History, since string, now time.Time) (*Status, error) {
	s := &Status{Level: Nodes}
	if len(snapshot.Model.Nodes) == 0 {
		s.Level = Folders
	}
	past := historyOf(snapshot)
	present := measure(ctx, snapshot, past, s.Level)
	s.Counts = present.Counts
	s.Isolated = present.isolated
	s.Undocumented = most(present.undocumented)
	s.UndocumentedFiles = most(present.undocumentedFiles)
	var err error
	if s.Trend, err = present.trend(ctx, historyOf, since, now); err != nil && since != "" {
		return nil, err
	} else if err != nil {
		s.TrendUnknown = err.Error()
	}
	commits, err := past.Recent(now)
	if err != nil {
		s.ActivityUnknown = err.Error()
	}
	s.Parts, s.UnplacedTests = present.describe(present.activity(commits, err == nil, now))
	s.Unknown = append(snapshot.UnseenCode(), present.unverified...)
	return s, ctx.Err()
}

// OfNode describes a node without waiting for git: its activity is unknown until Prepare has run.
func OfNode(snapshot *index.Snapshot, past History, node *model.Node, now time.Time) Part {
	d := divide(snapshot, Nodes)
	commits, known := past.LastRecent()
	parts, _ := d.describe(d.activity(commits, known, now))
	return parts[node.Index]
}

// Prepare reads from git what OfNode needs. While HEAD stays, it costs next to nothing.
func Prepare(snapshot *index.Snapshot, past History, now time.Time) {
	if len(snapshot.Model.Nodes) > 0 {
		_, _ = past.Recent(now) // a hover leaves out what is unknown
	}
}

func (d *division) describe(activity []Activity) (parts []Part, unplacedTests int) {
	tests, unplacedTests := d.tests()
	parts = make([]Part, len(d.parts))
	for i, t := range d.parts {
		parts[i].RefID, parts[i].Tests = t.ID(), tests[i]
		if t.Node == nil || len(d.snapshot.Owned(t.Node)) > 0 || activity[i].Commits90 > 0 {
			for _, whole := range d.wholes[i] {
				parts[whole].Activity = &activity[whole]
			}
		}
	}
	return parts, unplacedTests
}

// state is what is measured alike of the present and of the past.
type state struct {
	*division
	Counts
	links                           map[Edge]bool
	isolated                        []string
	undocumented, undocumentedFiles []Ranked
	// unverified says which docs could not be judged, and why.
	unverified []string
}

func measure(ctx context.Context, snapshot *index.Snapshot, past History, level string) *state {
	s := &state{division: divide(snapshot, level), isolated: []string{}}
	s.links = s.edges()
	s.Nodes = len(s.parts)
	s.Edges = len(s.links)
	s.UnresolvedImports = snapshot.UnresolvedCount()
	mentions := resolve.ReadMentions(ctx, snapshot)
	s.measureParts(mentions, s.measureFiles(mentions))
	s.Docs = map[freshness.Verdict]int{freshness.OK: 0, freshness.Stale: 0, freshness.Missing: 0, freshness.Unverified: 0, freshness.Exempt: 0}
	statuses := freshness.Check(ctx, snapshot, past, mentions, freshness.AllDocs(snapshot))
	s.unverified = statuses.Unknown()
	for status := range maps.Values(statuses) {
		s.Docs[status.Verdict]++
	}
	return s
}

// measureFiles returns the parts with code that archls cannot read, and whose edges are therefore unknown.
func (s *state) measureFiles(mentions *resolve.Mentions) (unread map[int32]bool) {
	files, unread := s.snapshot.FileGraph(), map[int32]bool{}
	production := impact.Production(s.snapshot)
	code := make([]bool, len(files.Names))
	for v, f := range s.snapshot.All() {
		code[v] = isCode(f)
	}
	for v, f := range s.snapshot.All() {
		if !code[v] {
			continue
		}
		s.Files++
		if f.Facts == nil {
			s.UnparsedFiles++
			unread[s.owner(f.Path)] = true
		}
		dependents := 0
		for _, e := range files.In(int32(v)) {
			if production.Follows(e) {
				dependents++
			}
			if code[e.From] {
				s.FileEdges++
			}
		}
		if s.documented(resolve.OfPath(s.snapshot, f.Path), mentions) {
			s.DocumentedFiles++
		} else if dependents > 0 {
			s.undocumentedFiles = append(s.undocumentedFiles, Ranked{f.Path, dependents})
		}
	}
	return unread
}

func (s *state) measureParts(mentions *resolve.Mentions, unread map[int32]bool) {
	linked, pairs, dependents := map[string]bool{}, map[[2]string]bool{}, map[string]int{}
	for e := range s.links {
		linked[e.Src], linked[e.Dst] = true, true
		if !pairs[[2]string{e.Src, e.Dst}] {
			pairs[[2]string{e.Src, e.Dst}] = true
			dependents[e.Dst]++
		}
	}
	for _, e := range s.snapshot.Model.Edges { // the other end may be in another repository
		if s.level == Nodes && e.Src.Value != e.Dst.Value && e.Lifecycle != model.Dead {
			linked[e.Src.Value], linked[e.Dst.Value] = true, true
		}
	}
	for i, t := range s.parts {
		if !linked[t.ID()] && !unread[int32(i)] {
			s.isolated = append(s.isolated, t.ID())
		}
		if s.documented(t, mentions) {
			s.DocumentedNodes++
		} else if dependents[t.ID()] > 0 {
			s.undocumented = append(s.undocumented, Ranked{t.ID(), dependents[t.ID()]})
		}
	}
	slices.Sort(s.isolated)
	s.IsolatedNodes = len(s.isolated)
	s.DocCoverage = math.Round(1000*float64(s.DocumentedNodes)/float64(max(s.Nodes, 1))) / 10
}

// mostRanked is how many undocumented targets are worth a look at a time.
const mostRanked = 10

func most(all []Ranked) []Ranked {
	slices.SortFunc(all, func(a, b Ranked) int { return cmp.Or(b.Dependents-a.Dependents, cmp.Compare(a.RefID, b.RefID)) })
	return append([]Ranked{}, all[:min(len(all), mostRanked)]...)
}
