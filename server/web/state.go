package web

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/gate"
	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/analysis/report/page"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
)

// site follows a workspace. A page is of the latest snapshot and the latest check, so it never waits for history.
type site struct {
	ctx       context.Context
	workspace *index.Workspace
	changes   chan struct{}
	checked   atomic.Pointer[check]

	mu     sync.Mutex
	latest page.Atlas
}

// check is the verdicts on the docs. Its version counts the checks, and tells an open page to load again.
type check struct {
	verdicts freshness.Statuses
	version  int
}

func newSite(ctx context.Context, workspace *index.Workspace) *site {
	s := &site{ctx: ctx, workspace: workspace, changes: make(chan struct{}, 1)}
	s.checked.Store(&check{})
	s.noteChange()
	return s
}

func (s *site) noteChange() {
	select {
	case s.changes <- struct{}{}:
	default: // a check is due already
	}
}

func atlasOf(ctx context.Context, snapshot *index.Snapshot) page.Atlas {
	mentions := sync.OnceValue(func() *resolve.Mentions { return resolve.ReadMentions(ctx, snapshot) })
	radius := func(t resolve.Target) *impact.Radius { return impact.Of(ctx, snapshot, mentions, t, impact.Filter{}) }
	return page.Atlas{Snapshot: snapshot, Mentions: mentions, Radius: radius}
}

// atlas has no verdicts.
func (s *site) atlas() page.Atlas {
	s.mu.Lock()
	defer s.mu.Unlock()
	if snapshot := s.workspace.Snapshot(); snapshot != s.latest.Snapshot {
		s.latest = atlasOf(s.ctx, snapshot)
	}
	return s.latest
}

func verdictsOf(ctx context.Context, workspace *index.Workspace, a page.Atlas) freshness.Statuses {
	return gate.Run(ctx, a.Snapshot, workspace.History(ctx, a.Snapshot), gate.Options{Mentions: a.Mentions()}).Docs
}

// retryPause is how often git is tried again once it has failed, since no event tells when it would work.
const retryPause = 10 * time.Second

func (s *site) checkDocs() {
	for {
		select {
		case <-s.ctx.Done():
			return
		case <-time.After(retryPause):
			if s.workspace.NeedsRetry() {
				_, _ = s.workspace.Scan(s.ctx, nil) // each page says what has failed
				s.noteChange()
			}
		case <-s.changes:
			s.checked.Store(&check{verdictsOf(s.ctx, s.workspace, s.atlas()), s.checked.Load().version + 1})
			s.workspace.Flush()
		}
	}
}

// File renders the map of a scanned workspace as one file.
func File(ctx context.Context, workspace *index.Workspace) (string, error) {
	a := atlasOf(ctx, workspace.Snapshot())
	a.Verdicts = verdictsOf(ctx, workspace, a)
	if err := ctx.Err(); err != nil {
		return "", err
	}
	return a.Bound()
}
