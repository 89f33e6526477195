package index

import (
	"context"

	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/history"
	"github.com/archls/archls/index/lang"
)

// History is what git knows, looking back from one snapshot. A front end makes it and hands
// it to an analysis, which names the part that it needs in an interface of its own.
type History struct {
	*history.History
	ctx       context.Context
	workspace *Workspace
	from      *Snapshot
}

// History looks back from one of the workspace's snapshots. Its look-ups block, and give up once ctx is done.
func (w *Workspace) History(ctx context.Context, from *Snapshot) *History {
	d := from.disk
	return &History{d.repository.history.At(ctx, d.head, d.boundary, present{from}), ctx, w, from}
}

// present shows a snapshot to history.
type present struct{ *Snapshot }

func (p present) Content(name string) (git.ID, *lang.Facts) {
	if f := p.File(name); f != nil {
		return f.ID, f.Facts
	}
	return "", nil
}

func (p present) Tracked(name string) bool {
	v, ok := p.disk.number[name]
	return ok && p.disk.tracked[v]
}

// IsTracked reports whether git knows a file.
func (s *Snapshot) IsTracked(name string) bool { return present{s}.Tracked(name) }

// Refs lists the branches and tags with the latest commits, or none without git.
func (h *History) Refs() ([]string, error) {
	if h.from.disk.head == "" {
		return nil, nil
	}
	return h.from.disk.repository.git.Refs(h.ctx)
}
