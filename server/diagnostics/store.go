// Package diagnostics keeps the latest findings of one folder, and tells the editor of them.
//
// Checks run side by side and end in any order, so:
//   - One goroutine, Run, merges each result and publishes. The editor never gets an older list after a newer one.
//   - A result replaces what is known of a file only if it supersedes that.
//   - A State is never changed. Readers take no lock, so a hover waits for no check.
//   - Nothing is sent that the editor has already, and all that was sent is taken back when Run ends.
package diagnostics

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
)

// Scope says what a check looked at.
type Scope struct {
	// Generation counts the changes to the folder that came before the check.
	Generation int
	// Whole is set if it checked every file. A check of some docs lacks what the others add to the model's findings.
	Whole bool
	// Quick is set if it did without history and source files, and so reached no verdicts.
	Quick bool
	// Preview is set if only the diagnostics are new. The rest of each entry is as of its Snapshot.
	Preview bool
}

// Entry is what one check found in one file.
type Entry struct {
	Scope
	// Status is the verdict on a doc, if there is one yet.
	Status      *freshness.Status
	Findings    []finding.Finding
	Diagnostics []protocol.Diagnostic
	Notes       []Note
	// Snapshot is where the findings of an open doc were made.
	Snapshot *index.Snapshot
}

// Note is a diagnostic in a source file, that points back at the doc whose entry has it.
type Note struct {
	Path string
	protocol.Diagnostic
}

// supersedes reports whether the result of a check takes the place of what is known of a file.
func supersedes(check Scope, known Entry) bool {
	switch {
	case check.Quick && known.Status != nil:
		return false // the findings that need history would vanish, and then come back
	case check.Generation != known.Generation:
		return check.Generation > known.Generation
	}
	return (check.Whole || !known.Whole) && (known.Preview || !check.Preview)
}

// Check is the result of a check.
type Check struct {
	Scope
	// Files has an entry for each doc that was checked, and for each other file with findings.
	Files map[string]Entry
	// Others lists the files besides docs that a check of some docs covers.
	Others []string
}

// State is all that is known at one moment.
type State struct {
	// settled holds the entries as of the last whole check, and recent those since. So a keystroke copies only the few.
	settled, recent map[string]Entry
	// noting lists the files whose settled entry has notes.
	noting   []string
	Verdicts freshness.Statuses
}

// Entry returns what is known of a file, or the zero Entry.
func (s *State) Entry(name string) Entry {
	if entry, found := s.recent[name]; found {
		return entry
	}
	return s.settled[name]
}

// merge returns the state after a check, and the files whose entries that replaced.
func (s *State) merge(check Check) (next *State, replaced []string) {
	entries := map[string]Entry{}
	maps.Copy(entries, check.Files)
	// A file that the check covers and does not name is clean. Its entry stays, to hold off older results.
	covered := slices.DeleteFunc(slices.Clone(check.Others), func(name string) bool { return s.Entry(name).Status != nil })
	if check.Whole {
		covered = slices.AppendSeq(slices.Collect(maps.Keys(s.settled)), maps.Keys(s.recent))
	}
	for _, name := range covered {
		entries[name] = check.Files[name]
	}
	next = &State{s.settled, map[string]Entry{}, s.noting, s.Verdicts}
	maps.Copy(next.recent, s.recent)
	ownVerdicts := sync.OnceFunc(func() { next.Verdicts = maps.Clone(s.Verdicts) })
	for name, entry := range entries {
		if !supersedes(check.Scope, s.Entry(name)) {
			continue
		}
		entry.Scope = check.Scope
		next.recent[name] = entry
		replaced = append(replaced, name)
		if entry.Status == s.Verdicts[name] {
			continue
		}
		ownVerdicts()
		next.Verdicts[name] = entry.Status
		if entry.Status == nil {
			delete(next.Verdicts, name)
		}
	}
	if check.Whole {
		next.settle()
	}
	return next, replaced
}

func (s *State) settle() {
	all := maps.Clone(s.settled)
	maps.Copy(all, s.recent)
	s.settled, s.recent, s.noting = all, nil, nil
	for name, entry := range all {
		if len(entry.Notes) > 0 {
			s.noting = append(s.noting, name)
		}
	}
}

// Store holds a folder's State.
type Store struct {
	editor Editor
	state  atomic.Pointer[State]
	// Run takes a check from checks, and answers on published before it takes another.
	checks             chan Check
	published, stopped chan struct{}
	// sent holds what each file has in the editor, if that is anything. Only Run touches it.
	sent map[string]protocol.PublishDiagnosticsParams
}

// NewStore returns an empty store, which takes checks once Run is called.
func NewStore(editor Editor) *Store {
	s := &Store{
		editor: editor, sent: map[string]protocol.PublishDiagnosticsParams{},
		checks: make(chan Check), published: make(chan struct{}), stopped: make(chan struct{}),
	}
	s.state.Store(&State{settled: map[string]Entry{}, Verdicts: freshness.Statuses{}})
	return s
}

// Run owns the store until ctx ends, and then takes the folder's diagnostics out of the editor.
func (s *Store) Run(ctx context.Context) {
	defer close(s.stopped)
	defer close(s.published) // or a panic would leave Post waiting
	for {
		select {
		case check := <-s.checks:
			next, replaced := s.State().merge(check)
			s.state.Store(next)
			s.publish(replaced, check.Whole)
			s.published <- struct{}{}
		case <-ctx.Done():
			for name, was := range s.sent {
				s.send(name, was.URI, nil)
			}
			return
		}
	}
}

// Post hands over the result of a check, and returns once that is published or Run has ended.
func (s *Store) Post(check Check) {
	select {
	case s.checks <- check:
		<-s.published
	case <-s.stopped:
	}
}

// State returns what is known now.
func (s *Store) State() *State { return s.state.Load() }

// Wait returns once Run has ended.
func (s *Store) Wait() { <-s.stopped }
