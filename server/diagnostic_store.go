package server

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	protocol "github.com/tliron/glsp/protocol_3_16"
	"github.com/zeebo/xxh3"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/analysis/rules"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format"
)

// diagnosticStore holds the latest findings of a folder, and what the editor has been told of them.
type diagnosticStore struct {
	mu      sync.Mutex
	entries map[string]*entry
	// sent holds a hash of the diagnostics that each file has in the editor, if it has any.
	sent map[string]sent
	docs atomic.Pointer[freshness.Statuses]
	// settled is the last edition that was checked whole; waiting is told when it grows.
	settled int
	waiting []chan struct{}

	rules rules.Memory

	resolving sync.Mutex
	mentions  atomic.Pointer[resolve.Mentions]
}

// entry is the findings of one file, at one edition.
type entry struct {
	generation  int
	quick       bool
	whole       bool // a check of some docs lacks what the others add to the model's findings
	status      *freshness.Status
	findings    []finding.Finding
	diagnostics []protocol.Diagnostic
	notes       []note
}

type sent struct {
	uri  protocol.DocumentUri
	hash uint64
}

// post takes the result of a check and publishes what it changes. A check of some
// docs also covers the other open files.
func (b *diagnosticStore) post(v *view, entries map[string]*entry, whole bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.entries == nil {
		b.entries, b.sent = map[string]*entry{}, map[string]sent{}
	}
	for name, old := range b.entries {
		if entries[name] == nil && (whole || (v.pinned.open[name] != nil && !format.IsDoc(name) && old.status == nil)) {
			entries[name] = &entry{generation: v.pinned.generation}
		}
	}
	touched := slices.Collect(maps.Keys(v.pinned.pin().open))
	docs, verdictsDiffer := b.statuses(), b.docs.Load() == nil
	for name, e := range entries {
		old := b.entries[name]
		if old != nil && (old.generation > e.generation || (old.generation == e.generation && old.whole && !whole) || (e.quick && old.status != nil)) {
			continue
		}
		e.whole = whole
		b.entries[name], touched = e, append(touched, name)
		if was := docs[name]; (was == nil) != (e.status == nil) || (was != nil && (was.Verdict != e.status.Verdict || was.Reason != e.status.Reason || was.Held != e.status.Held)) {
			verdictsDiffer = true
		}
	}
	if verdictsDiffer {
		docs = freshness.Statuses{}
		for name, e := range b.entries {
			if e.status != nil {
				docs[name] = e.status
			}
		}
		b.docs.Store(&docs)
	}
	if whole {
		touched = slices.AppendSeq(touched, maps.Keys(b.sent))
	}
	slices.Sort(touched)
	b.publish(v.pinned.pin(), slices.Compact(touched))
}

func (b *diagnosticStore) publish(now pinned, names []string) {
	s := now.session
	settings := s.settings.Load()
	notes := map[string][]protocol.Diagnostic{}
	for _, e := range b.entries {
		for _, n := range e.notes {
			if now.open[n.path] != nil && settings.Source.Diagnostics {
				notes[n.path] = append(notes[n.path], n.Diagnostic)
			}
		}
	}
	for _, name := range names {
		file := filepath.Join(now.Root, name)
		params := protocol.PublishDiagnosticsParams{URI: uriOf(file), Diagnostics: []protocol.Diagnostic{}}
		if d := now.open[name]; d != nil {
			params.URI = d.uri
		}
		if owner, _ := s.state.Load().locate(file); owner == now.folder && settings.Diagnostics {
			if e := b.entries[name]; e != nil {
				params.Diagnostics = append(params.Diagnostics, e.diagnostics...)
			}
			params.Diagnostics = append(params.Diagnostics, sortedNotes(notes[name])...)
		}
		var is sent
		if len(params.Diagnostics) > 0 {
			encoded, _ := json.Marshal(params) // Notify encodes the same value
			is = sent{params.URI, xxh3.Hash(encoded)}
		}
		if is != b.sent[name] {
			s.notify(protocol.ServerTextDocumentPublishDiagnostics, params)
		}
		b.sent[name] = is
		if is == (sent{}) {
			delete(b.sent, name)
		}
	}
}

func sortedNotes(notes []protocol.Diagnostic) []protocol.Diagnostic {
	slices.SortStableFunc(notes, func(a, b protocol.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Range.Start.Line, b.Range.Start.Line), cmp.Compare(a.Message, b.Message))
	})
	return slices.CompactFunc(notes, func(a, b protocol.Diagnostic) bool { return a.Range == b.Range && a.Message == b.Message })
}

// clear takes the folder's diagnostics out of the editor.
func (b *diagnosticStore) clear(s *session) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, was := range b.sent {
		s.notify(protocol.ServerTextDocumentPublishDiagnostics, protocol.PublishDiagnosticsParams{URI: was.uri, Diagnostics: []protocol.Diagnostic{}})
	}
	clear(b.sent)
}

// statuses returns the latest verdicts. Only Verdict, Reason and Held are kept current.
func (b *diagnosticStore) statuses() freshness.Statuses {
	if docs := b.docs.Load(); docs != nil {
		return *docs
	}
	return nil
}

func (b *diagnosticStore) entry(name string) *entry {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.entries[name]
}

func (b *diagnosticStore) settle(generation int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, waiter := range b.waiting {
		close(waiter)
	}
	b.settled, b.waiting = generation, nil
}

func (b *diagnosticStore) awaited() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.waiting) > 0
}

// awaitCheck waits until the whole folder has been checked at a view's edition or later.
func (v *view) awaitCheck() {
	ctx, cancel := context.WithCancel(v.ctx)
	defer cancel()
	defer context.AfterFunc(v.pinned.ctx, cancel)()
	for b := &v.pinned.diagnostics; ctx.Err() == nil; {
		b.mu.Lock()
		if b.settled >= v.pinned.generation {
			b.mu.Unlock()
			return
		}
		waiter := make(chan struct{})
		b.waiting = append(b.waiting, waiter)
		b.mu.Unlock()
		wake(v.pinned.wakeAll)
		await(ctx, waiter, forever)
	}
}

// mentionsOf returns the mentions of exactly a view's snapshot.
func (b *diagnosticStore) mentionsOf(v *view) *resolve.Mentions {
	b.resolving.Lock()
	defer b.resolving.Unlock()
	if m := b.mentions.Load(); m != nil && m.Snapshot == v.Snapshot {
		return m
	}
	m := resolve.ReadMentions(v.pinned.ctx, v.Snapshot)
	if v.Complete() {
		b.mentions.Store(m)
	}
	return m
}

func (b *diagnosticStore) latestMentions(v *view) *resolve.Mentions {
	if m := b.mentions.Load(); m != nil {
		return m
	}
	return b.mentionsOf(v)
}
