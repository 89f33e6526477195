package briefing

import (
	"context"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/analysis/resolve"
)

// Why is the answer of `archls why`. It judges the docs of the dependents, and says what it could not see.
func Why(ctx context.Context, radius *impact.Radius, mentions *resolve.Mentions, past freshness.History, depth, limit int) impact.Why {
	snapshot := mentions.Snapshot
	var statuses freshness.Statuses
	why := radius.Why(depth, limit, mentions, func(docs []string) []string {
		statuses = freshness.Check(ctx, snapshot, past, mentions, docs)
		return statuses.Stale(docs)
	})
	why.Unknown = append(why.Unknown, statuses.Unknown()...)
	return why
}
