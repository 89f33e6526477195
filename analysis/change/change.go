// Package change answers "what does this change touch?". One normalised change goes in and
// one Analysis comes out; every rendering is made from that. It reads, and runs nothing.
package change

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/github"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/input/coverage"
	"github.com/archls/archls/index/parallel"
	"github.com/archls/archls/index/source"
)

// Analysis is the answer of `archls affected`. Its JSON is a contract, and its lists are never null.
type Analysis struct {
	Change         Summary        `json:"change"`
	Classification Classification `json:"classification"`
	Risk           Risk           `json:"risk"`
	Symbols        []Symbol       `json:"symbols"`
	Dependents     Dependents     `json:"dependents"`
	EntryPoints    []EntryPoint   `json:"entry_points"`
	Docs           []DocToReview  `json:"docs"`
	Requirements   []DocToReview  `json:"requirements"`
	Tests          []string       `json:"tests"`
	// TestsReachingSymbols counts those at the start of Tests that changed, or use a changed symbol at any depth.
	TestsReachingSymbols int `json:"tests_reaching_symbols"`
	// TestReasons says why tests are selected that do not import the change.
	TestReasons []impact.Reason `json:"test_reasons"`
	Checks      []Check         `json:"checks"`
	// Services lists those to rebuild or restart, and then those that need them.
	Services  []impact.ReachedService `json:"services"`
	Workflows []Workflow              `json:"workflows"`
	// OutsideFilters lists the changed code that no workflow's filter covers, where filters cover other code.
	OutsideFilters []string `json:"outside_filters"`
	// Coverage is nil without a report, and Verification unless it is asked for.
	Coverage     *Coverage     `json:"coverage"`
	CoChanges    []CoChange    `json:"co_changes"`
	Reviewers    []Reviewer    `json:"reviewers"`
	Verification *Verification `json:"verification,omitempty"`
	// Unknown says what archls could not see, and so why the answer may be too small.
	Unknown []string `json:"unknown"`
}

// Summary says which change a result is about.
type Summary struct {
	Source  string   `json:"source"`
	Base    string   `json:"base"`
	Head    string   `json:"head"`
	Branch  string   `json:"branch"`
	Commits []Commit `json:"commits"`
	Files   []File   `json:"files"`
	// PullRequest is set under --pr.
	PullRequest *github.PullRequest `json:"pull_request,omitempty"`
	// IsCommitted reports whether a file is one that git has, and so the site may have.
	IsCommitted func(file string) bool `json:"-"`
	// Origin gives the links.
	Origin git.Origin `json:"-"`
	// Gaps says what is unknown of the change itself. A result repeats it among its own unknowns.
	Gaps []string `json:"-"`
}

// Commit is a commit in a result.
type Commit struct {
	Commit  string `json:"commit"`
	Subject string `json:"subject"`
	Author  string `json:"author"`
	Date    string `json:"date"`
	URL     string `json:"url,omitempty"`
}

// CommitOf describes a commit.
func CommitOf(c git.Commit, origin git.Origin) Commit {
	return Commit{string(c.ID), c.Subject, c.Author, c.Time.Format(time.DateOnly), origin.CommitURL(c.ID)}
}

// File is a changed file.
type File struct {
	Path    string `json:"path"`
	OldPath string `json:"old_path,omitempty"`
	// Status is added, modified, deleted, renamed, or named if only its name was given.
	Status  string `json:"status"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Test    bool   `json:"test"`
	// Cosmetic is set on source in which only comments or layout changed.
	Cosmetic bool `json:"cosmetic,omitempty"`
}

// Summarize describes a change.
func Summarize(d *index.Diff) Summary {
	s := Summary{Source: d.Source, Base: string(d.Base.ID), Head: string(d.Head.ID), Branch: d.Branch, Commits: []Commit{}, Files: []File{}, Origin: d.After.Origin(), Gaps: gapsOf(d)}
	s.IsCommitted = func(file string) bool { return d.After.IsFile(file) && (d.Head.ID != "" || d.After.IsTracked(file)) }
	if d.Pull != nil {
		s.PullRequest = &d.Pull.PullRequest
	}
	for _, c := range d.Commits {
		s.Commits = append(s.Commits, CommitOf(c, s.Origin))
	}
	for _, f := range d.Files {
		file := File{Path: f.Name(), Status: "modified", Test: d.After.ClassOf(f.Name()).IsForTests()}
		switch {
		case f.Whole:
			file.Status = "named"
		case f.OldPath == "":
			file.Status = "added"
		case f.Path == "":
			file.Status = "deleted"
		case f.OldPath != f.Path:
			file.Status, file.OldPath = "renamed", f.OldPath
		}
		for _, h := range f.Hunks {
			file.Added, file.Removed = file.Added+len(h.Added), file.Removed+len(h.Removed)
		}
		s.Files = append(s.Files, file)
	}
	return s
}

func gapsOf(d *index.Diff) []string {
	var gaps, untold, lineless []string
	for _, f := range d.Untold {
		untold = append(untold, f.Name())
	}
	for _, f := range d.Files {
		if f.Opaque && len(f.Hunks) == 0 && source.LanguageOf(f.Name()) != nil {
			lineless = append(lineless, f.Name())
		}
	}
	if len(untold) > 0 {
		gaps = append(gaps, "These files are taken as unchanged, since their size is the same and archls runs no git filter; "+
			"if `git status` lists one, `git add` it: "+abridged(untold))
	}
	if len(lineless) > 0 {
		gaps = append(gaps, "The changed lines of these files are unknown, since the diff has them as binary or copied: "+abridged(lineless))
	}
	return gaps
}

// mostNamed bounds the names in one sentence.
const mostNamed = 5

func abridged(names []string) string {
	if len(names) > mostNamed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:mostNamed], ", "), len(names)-mostNamed)
	}
	return strings.Join(names, ", ")
}

// History is what this package asks of the past.
type History interface {
	RecentCommits(from git.ID) ([]git.Commit, error)
	LastRecentCommits() []git.Commit
	WasBefore(commit git.ID, file, content string) bool
	Resolve(ref string) (git.Commit, error)
	Diff(index.DiffRequest) (*index.Diff, error)
}

// Options adds to an analysis.
type Options struct {
	// Coverage may be nil.
	Coverage coverage.Report
	// Verify adds a verdict on the change as a fix.
	Verify bool
}

// analyzer is the work on one change.
type analyzer struct {
	*index.Snapshot
	*Analysis
	diff  *index.Diff
	edits []*edit
	seeds impact.Seeds
	// before is the workspace as it was, if anything is to be asked of that, and else as it is.
	before *index.Snapshot
	// reached holds the changed files and all that import them. spread has only what leads to a changed symbol.
	reached graph.Reached
	spread  *impact.Spread
	// unread lists the files that may depend on the change, and could not be read.
	unread []string
	// stranded lists the files that imported one which moved or went, and have not followed.
	stranded      []string
	past          History
	recentCommits []git.Commit
	reverts       func() []string
}

// Of works out what a change touches.
func Of(ctx context.Context, d *index.Diff, past History, options Options) (*Analysis, error) {
	a := &analyzer{Snapshot: d.After, diff: d, past: past, Analysis: &Analysis{Change: Summarize(d), Unknown: []string{}}}
	sound := a.GitFailure() == nil
	a.reverts = sync.OnceValue(a.findReverts)
	var noRecentCommits error
	var mentions *resolve.Mentions
	steps := []func(){
		func() { a.recentCommits, noRecentCommits = past.RecentCommits(d.Base.ID) },
		func() { mentions = resolve.ReadMentions(ctx, a.Snapshot) },
		func() { a.readEdits(ctx) },
		func() { a.FileGraph() },
	}
	parallel.Each(ctx, len(steps), func(i int) { steps[i]() })
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if noRecentCommits != nil {
		a.Unknown = append(a.Unknown, "Files that usually change together, hotspots and authors are unknown: "+noRecentCommits.Error())
	}
	if err := a.findDependents(ctx); err != nil {
		return nil, err
	}
	a.classify()
	a.selectTests()
	a.findEntryPoints()
	a.findDocsToReview(mentions)
	a.findChecks()
	a.findServices()
	a.findWorkflows()
	a.findUncovered(options.Coverage)
	a.findCoChanges()
	a.findReviewers()
	if options.Verify {
		a.verify()
	}
	a.score()
	a.noteGaps()
	if err := a.GitFailure(); err != nil && sound { // old texts may have read as empty
		return nil, err
	}
	return a.Analysis, cmp.Or(ctx.Err(), a.Lacking())
}

// editOf returns the edit of a file, or nil.
func (a *analyzer) editOf(name string) *edit {
	if i, found := slices.BinarySearchFunc(a.Change.Files, name, func(f File, name string) int { return cmp.Compare(f.Path, name) }); found {
		return a.edits[i]
	}
	return nil
}

// changed reports whether the change does more to a file than tidy it.
func (a *analyzer) changed(name string) bool {
	e := a.editOf(name)
	return e != nil && !e.file.Cosmetic
}

// selectTests goes by file, and puts first the tests that changed or reach a changed symbol.
func (a *analyzer) selectTests() {
	var near, far []string
	selected := a.seeds.Tests(a.Snapshot)
	a.TestReasons = selected.Reasons
	for _, test := range selected.Tests {
		if a.spread.Reaches(test) || a.changed(test) {
			near = append(near, test)
		} else {
			far = append(far, test)
		}
	}
	a.Tests, a.TestsReachingSymbols = append(append([]string{}, near...), far...), len(near)
}

// sorted returns a list sorted, without repeats, and never nil.
func sorted(list []string) []string {
	return slices.Compact(append([]string{}, slices.Sorted(slices.Values(list))...))
}
