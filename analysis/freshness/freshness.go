// Package freshness answers "which docs are no longer true?". It warns on
// evidence only: something was so when the words were vouched for, and is not now.
//
// A check has three steps, with plain values between them:
//  1. claims.go lists what a doc says: its references and snippets.
//  2. baselines.go gives each claim its baseline, a review or a commit, and what was there.
//  3. judge.go turns each into a judgement, and conclude.go these into findings and a verdict.
//
// Every reason not to report a suspicion is a row in suppressions.go.
package freshness

import (
	"context"
	"slices"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/history"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/parallel"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/text"
)

// History is what freshness asks of the past.
type History interface {
	Baselines(doc string, spans []text.Span) (whole history.Baseline, each []history.Baseline)
	BaselinesAndOrigins(doc string, spans, names []text.Span) (whole history.Baseline, each, origins []history.Baseline)
	Lookup(commit git.ID, path string) (git.Entry, error)
	Files(commit git.ID, below string) ([]source.Version, error)
	Text(blob git.ID) (string, error)
	Facts(source.Version) (*lang.Facts, error)
	Outline(source.Version) (*lang.Outline, error)
	Labels(source.Version) ([]string, error)
	DeclaringFiles(map[git.ID][]string) map[git.ID]history.Declarers
	Existed(path string) bool
	HasPathLiteral(path string) (bool, error)
	Parent(commit git.ID) git.ID
	RemovedPaths(name string) []string
	FormerPaths(name string) []string
	FormerFiles(folder string) []string
	WasRefilled(folder string) bool
	FollowRenames(files []string) map[string]history.RenameTarget
	Evidence(history.RenameTarget) history.Evidence
	FormerPlaces(doc string) []history.FormerPlace
	ChangedBy(file, symbol string, signature lang.Hash) (git.Commit, source.Version)
	Head() (git.Commit, error)
	Horizon() git.ID
	IsOld(commit git.ID) bool
	Log() (*history.Log, error)
	Failure() error
	IsIncomplete() bool
}

// Verdict is the state of a doc in a word.
type Verdict string

// The verdicts.
const (
	Missing    Verdict = "missing"
	Stale      Verdict = "stale"
	Unverified Verdict = "unverified"
	OK         Verdict = "ok"
	Exempt     Verdict = "exempt"
)

// Status is how one doc fares.
type Status struct {
	Verdict Verdict
	// Reason says in a few words why it is stale or unverified.
	Reason string
	// Unknown says why some part of it could not be judged, so that it may lack findings.
	Unknown error
	// Held is set if a node declares the doc or it has a review.
	Held     bool
	Findings []finding.Finding
	// Changes lists what happened to the code that a held doc answers for.
	Changes []lang.Change
	// References counts what resolved; Unresolved what looks like a reference and did not.
	References, Unresolved int
}

// Statuses maps docs to how they fare.
type Statuses map[string]*Status

// Stale picks the docs that are stale or missing.
func (s Statuses) Stale(docs []string) []string {
	return slices.DeleteFunc(slices.Clone(docs), func(doc string) bool {
		return s[doc] == nil || (s[doc].Verdict != Stale && s[doc].Verdict != Missing)
	})
}

// AllDocs lists the workspace's docs, and the declared ones that are missing.
func AllDocs(snapshot *index.Snapshot) []string {
	var docs []string
	for _, f := range snapshot.Docs() {
		docs = append(docs, f.Path)
	}
	for _, node := range snapshot.Model.Nodes {
		for _, doc := range node.Docs {
			docs = append(docs, doc.Value)
		}
	}
	slices.Sort(docs)
	return slices.Compact(docs)
}

// Check judges docs. A doc's status does not depend on which others are checked
// with it. mentions may be nil; it only saves resolving again. With no history,
// only links are checked, which is quick and needs no source files.
func Check(ctx context.Context, snapshot *index.Snapshot, past History, mentions *resolve.Mentions, docs []string) Statuses {
	statuses := Statuses{}
	for _, c := range check(ctx, snapshot, past, mentions, docs, false) {
		statuses[c.path] = &c.Status
	}
	return statuses
}

// check judges docs; with hold, each as it will be once it has a review. If git fails
// on the way, all that history said is in doubt, so they are judged again without it.
func check(ctx context.Context, snapshot *index.Snapshot, past History, mentions *resolve.Mentions, docs []string, hold bool) []*docCheck {
	sound := past != nil && past.Failure() == nil
	checks := checkOnce(ctx, snapshot, past, mentions, docs, hold)
	if sound && past.Failure() != nil {
		return checkOnce(ctx, snapshot, past, mentions, docs, hold)
	}
	return checks
}

func checkOnce(ctx context.Context, snapshot *index.Snapshot, past History, mentions *resolve.Mentions, docs []string, hold bool) []*docCheck {
	shared := newEvidence(snapshot, past)
	reviews := locateReviews(snapshot, past)
	checks := make([]*docCheck, len(docs))
	for i, doc := range docs {
		checks[i] = &docCheck{evidence: shared.watched(), claims: claims{path: doc, file: snapshot.File(doc), reviewFile: reviews[doc], held: hold}}
	}
	parallel.Each(ctx, len(checks), func(i int) {
		checks[i].collectClaims(mentions)
		checks[i].loadBaselines()
	})
	if past != nil {
		shared.fetch(checks)
	}
	parallel.Each(ctx, len(checks), func(i int) { checks[i].conclude() })
	return checks
}
