// Package suspects answers "which commit brought this bug in?". A fix or a stack trace points at
// lines, history says who wrote them, and a few rules rank those commits. Only Confirm runs anything.
package suspects

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/archls/archls/analysis/change"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/class"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/github"
	"github.com/archls/archls/index/input/patch"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/parallel"
	"github.com/archls/archls/index/source"
)

// Result is the answer of `archls suspects`. Its JSON is a contract, and its lists are never null.
type Result struct {
	// Change is nil for a trace, and Frames is empty for a fix.
	Change *change.Summary `json:"change,omitempty"`
	Frames []Frame         `json:"frames"`
	// Base is the commit that has the bug. Line numbers are its own.
	Base     string     `json:"base"`
	Suspects []Suspect  `json:"suspects"`
	Timeline []Timeline `json:"timeline"`
	Hotspots []Hotspot  `json:"hotspots"`
	Bisect   *Bisection `json:"bisect,omitempty"`
	// Unknown says what archls could not see.
	Unknown []string `json:"unknown"`
	// Origin gives the links.
	Origin git.Origin `json:"-"`

	// fix is the commit that ends the bug, if it is committed.
	fix git.ID
}

// Suspect is a commit that may have brought the bug in.
type Suspect struct {
	change.Commit
	// Score is its percentage of all the points given. It is no probability.
	Score    int        `json:"score"`
	Evidence []Evidence `json:"evidence"`
	// Message is what follows the subject.
	Message string  `json:"message"`
	Issues  []Issue `json:"issues"`
	// Releases lists the tags that hold it and not the fix, oldest first.
	Releases []string `json:"releases"`
	// PullRequest is the one that brought it in. It is looked for only under --pr.
	PullRequest *github.PullRequest `json:"pull_request,omitempty"`
}

// Evidence is one reason for a suspect's place.
type Evidence struct {
	Kind   string `json:"kind"`
	Detail string `json:"detail"`
	// Path and Line are the weightiest line that it speaks of, if any.
	Path string `json:"path,omitempty"`
	Line int    `json:"line,omitempty"`
	// Code is the text of that line.
	Code string `json:"code,omitempty"`
}

// History is what this package asks of the past.
type History interface {
	Head() (git.Commit, error)
	Failure() error
	Classes() class.Rules
	Resolve(ref string) (git.Commit, error)
	Lookup(commit git.ID, name string) (git.Entry, error)
	Text(blob git.ID) (string, error)
	Facts(v source.Version) (*lang.Facts, error)
	RecentCommits(from git.ID) ([]git.Commit, error)
	IgnoredCommits() []git.ID
	Blame(commit git.ID, file string, lines []int, ignored []git.ID) (map[int]git.Blamed, error)
	LineLog(commit git.ID, file string, lines git.Range, limit int) ([]git.ID, error)
	FileLog(commit git.ID, file string, limit int) ([]git.ID, error)
	Messages(commits []git.ID) ([]git.Commit, error)
	WithPaths(commits []git.ID) ([]git.Commit, error)
	Patch(commit git.ID, files []string) ([]*patch.File, error)
	Releases(commits []git.ID) ([][]string, error)
	Parent(commit git.ID) git.ID
}

// Options adjusts a search.
type Options struct {
	// Most is how many suspects to list; 0 means five.
	Most int
}

// ranker is the work on one bug.
type ranker struct {
	*Result
	mu            sync.Mutex
	ctx           context.Context
	past          History
	base          git.Commit
	ignored       []git.ID
	recentCommits []git.Commit
	baseFiles     []*baseFile
	// inCode is set if a base file is no test or doc, and codeless if a fix has no such file.
	inCode, codeless bool
	// wording holds the terms that the fix adds or removes; added holds the lines that it adds, as tokens.
	wording    wording
	added      map[string]bool
	candidates map[git.ID]*candidate
	// likeliest holds the candidates that are ranked.
	likeliest []*candidate
}

// begin looks back from base, or if that is empty, from the history's head.
func begin(ctx context.Context, past History, base git.Commit, origin git.Origin) (*ranker, error) {
	head, err := past.Head()
	if err != nil {
		return nil, err
	} else if base.ID == "" {
		base = head
	}
	records, err := past.Messages([]git.ID{base.ID})
	if err != nil {
		return nil, err
	}
	result := &Result{Base: string(base.ID), Origin: origin, Frames: []Frame{}, Suspects: []Suspect{}, Timeline: []Timeline{}, Hotspots: []Hotspot{}, Unknown: []string{}}
	return &ranker{Result: result, ctx: ctx, past: past, base: records[0], ignored: past.IgnoredCommits(),
		wording: newWording(), added: map[string]bool{}, candidates: map[git.ID]*candidate{}}, nil
}

// OfFix ranks the commits that may have brought in the bug that a change fixes.
func OfFix(ctx context.Context, d *index.Diff, past History, options Options) (*Result, error) {
	summary := change.Summarize(d)
	r, err := begin(ctx, past, d.Base, summary.Origin)
	if err != nil {
		return nil, err
	}
	r.Change, r.fix = &summary, d.Head.ID
	if err := r.readFix(d); err != nil {
		return nil, err
	}
	r.readTrailers(d.Commits)
	if d.Pull != nil {
		r.readTrailers([]git.Commit{{Body: d.Pull.Body}})
		r.wording.read(false, d.Pull.Title)
	}
	return r.conclude(options)
}

// OfTrace ranks the commits that may have brought in the bug behind a stack trace, whose line numbers are the snapshot's.
func OfTrace(ctx context.Context, s *index.Snapshot, past History, trace string, options Options) (*Result, error) {
	r, err := begin(ctx, past, git.Commit{}, s.Origin())
	if err == nil {
		err = r.readTrace(s, trace)
	}
	if err != nil {
		return nil, err
	}
	return r.conclude(options)
}

func (r *ranker) conclude(options Options) (*Result, error) {
	if err := r.findCandidates(); err != nil {
		return nil, err
	}
	r.Suspects = r.rank(cmp.Or(options.Most, 5))
	if err := r.findReleases(r.past, r.Suspects); err != nil {
		return nil, err
	}
	r.findHotspots()
	if err := r.past.Failure(); err != nil {
		return nil, err
	}
	slices.Sort(r.Unknown)
	r.Unknown = slices.Compact(r.Unknown)
	return r.Result, nil
}

// cannot records what is unknown. It is safe for concurrent use.
func (r *ranker) cannot(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.Unknown = append(r.Unknown, fmt.Sprintf(format, args...))
}

// each runs a loop on all cores, and returns its first error.
func (r *ranker) each(n int, do func(i int) error) error {
	failures := make([]error, n)
	parallel.Each(r.ctx, n, func(i int) { failures[i] = do(i) })
	return cmp.Or(r.ctx.Err(), cmp.Or(failures...))
}
