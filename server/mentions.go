package server

import (
	"sync"
	"sync/atomic"

	"github.com/archls/archls/analysis/resolve"
)

// mentionCache keeps which docs name what, for the last complete snapshot of which that was asked.
type mentionCache struct {
	// reading lets requests share one reading. A hover looks at latest alone, so it never waits for one.
	reading sync.Mutex
	latest  atomic.Pointer[resolve.Mentions]
}

// mentions may be as old as the last check: reading them anew would make each hover cost as much as all the docs.
func (v *view) mentions() *resolve.Mentions {
	if m := v.folder.mentions.latest.Load(); m != nil {
		return m
	}
	return v.exactMentions()
}

// exactMentions are those of the view's own snapshot.
func (v *view) exactMentions() *resolve.Mentions {
	cache := &v.folder.mentions
	cache.reading.Lock()
	defer cache.reading.Unlock()
	if m := cache.latest.Load(); m != nil && m.Snapshot == v.Snapshot {
		return m
	}
	m := resolve.ReadMentions(v.folder.ctx, v.Snapshot)
	if v.Complete() {
		cache.latest.Store(m)
	}
	return m
}
