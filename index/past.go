package index

import (
	"context"

	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/history"
	"github.com/archls/archls/index/lang"
)

// History looks back from the snapshot. Its look-ups block, and give up once ctx is done.
func (s *Snapshot) History(ctx context.Context) *history.History {
	return s.disk.repository.history.At(ctx, s.disk.head, s.disk.boundary, present{s})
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
