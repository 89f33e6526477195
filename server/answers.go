package server

import (
	"sync"
	"sync/atomic"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/server/diagnostics"
)

// answerCache keeps the hovers that were made from one state of a folder.
// A blast radius costs as much as it reaches, and editors ask for the same one again and again.
type answerCache struct{ latest atomic.Pointer[answers] }

// sources is all that the words about a target are made from.
type sources struct {
	snapshot *index.Snapshot
	checks   *diagnostics.State
	mentions *resolve.Mentions
	settings *settings
	prepared int64
}

type answers struct {
	sources
	byQuestion sync.Map // question to string
}

type question struct {
	kind   resolve.Kind
	target string
	offset int32
}

// hoverOf renders the blast radius of a target, or recalls it.
func (v *view) hoverOf(t resolve.Target) string {
	cache := &v.folder.answers
	now := sources{v.Snapshot, v.folder.store.State(), v.mentions(), v.settings, v.folder.prepared.Load()}
	known := cache.latest.Load()
	if known == nil || known.sources != now {
		known = &answers{sources: now}
		cache.latest.Store(known)
	}
	asked := question{t.Kind, t.Query(), t.Decl.NameSpan.Start}
	if words, found := known.byQuestion.Load(asked); found {
		return words.(string)
	}
	words := v.renderer().Hover(v.subject(t))
	if v.ctx.Err() == nil {
		known.byQuestion.Store(asked, words)
	}
	return words
}
