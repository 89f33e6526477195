package health

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/git"
)

const trendDays = 30

// Trend is the difference between a commit and the present.
type Trend struct {
	Commit string `json:"commit"`
	// Date is the day on which the commit was written, in UTC.
	Date        string   `json:"date"`
	Before      Counts   `json:"before"`
	NodesGained []string `json:"nodes_gained"`
	NodesLost   []string `json:"nodes_lost"`
	EdgesGained []Edge   `json:"edges_gained"`
	EdgesLost   []Edge   `json:"edges_lost"`
}

func (s *state) trend(ctx context.Context, historyOf func(*index.Snapshot) History, since string, now time.Time) (*Trend, error) {
	if len(s.snapshot.Sparse()) > 0 {
		return nil, errors.New("this sparse checkout holds only a part of what a commit does")
	}
	var commit git.Commit
	var err error
	past := historyOf(s.snapshot)
	if since == "" {
		commit, err = past.DaysAgo(now, trendDays)
	} else {
		commit, err = past.Resolve(since)
	}
	if err != nil {
		return nil, err
	}
	snapshot, err := past.AtCommit(string(commit.ID))
	if err == nil {
		err = snapshot.Lacking()
	}
	if err != nil {
		return nil, err
	}
	old := measure(ctx, snapshot, historyOf(snapshot), s.level)
	if err := cmp.Or(snapshot.GitFailure(), snapshot.Lacking()); err != nil { // now of manifests too, without which edges would seem to have been gained
		return nil, err
	}
	byEnds := func(a, b Edge) int {
		return cmp.Or(cmp.Compare(a.Src, b.Src), cmp.Compare(a.Dst, b.Dst), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Contract, b.Contract))
	}
	return &Trend{
		Commit: string(commit.ID), Date: commit.Time.Format(time.DateOnly), Before: old.Counts,
		NodesGained: without(s.ids(), old.ids(), cmp.Compare), NodesLost: without(old.ids(), s.ids(), cmp.Compare),
		EdgesGained: without(s.links, old.links, byEnds), EdgesLost: without(old.links, s.links, byEnds),
	}, nil
}

func (d *division) ids() map[string]bool {
	ids := make(map[string]bool, len(d.parts))
	for _, t := range d.parts {
		ids[t.ID()] = true
	}
	return ids
}

func without[T comparable](these, those map[T]bool, order func(a, b T) int) []T {
	rest := []T{}
	for item := range these {
		if !those[item] {
			rest = append(rest, item)
		}
	}
	slices.SortFunc(rest, order)
	return rest
}
