package diagnostics

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/analysis/freshness"
)

func some(generation int) Scope  { return Scope{Generation: generation} }
func whole(generation int) Scope { return Scope{Generation: generation, Whole: true} }
func quick(generation int) Scope { return Scope{Generation: generation, Quick: true} }

var stale = &freshness.Status{Verdict: freshness.Stale}

func TestSupersedes(t *testing.T) {
	for _, c := range []struct {
		name  string
		check Scope
		known Entry
		want  bool
	}{
		{"nothing known", quick(1), Entry{}, true},
		{"newer", some(2), Entry{Scope: some(1)}, true},
		{"older", some(1), Entry{Scope: some(2)}, false},
		{"the same again", some(1), Entry{Scope: some(1)}, true},
		{"whole after some", whole(1), Entry{Scope: some(1)}, true},
		{"whole after whole", whole(1), Entry{Scope: whole(1)}, true},
		{"some after whole", some(1), Entry{Scope: whole(1)}, false},
		{"newer some after whole", some(2), Entry{Scope: whole(1)}, true},
		{"older whole after some", whole(1), Entry{Scope: some(2)}, false},
		{"newer quick after a verdict", quick(2), Entry{Scope: some(1), Status: stale}, false},
		{"newer quick after no verdict", quick(2), Entry{Scope: some(1)}, true},
		{"whole after its preview", whole(1), Entry{Scope: Scope{Generation: 1, Preview: true}}, true},
		{"a preview after its check", Scope{Generation: 1, Preview: true}, Entry{Scope: some(1)}, false},
		{"history after quick", some(1), Entry{Scope: quick(1)}, true},
	} {
		if got := supersedes(c.check, c.known); got != c.want {
			t.Errorf("%s: supersedes = %v", c.name, got)
		}
	}
}

// editor records each list that it gets, as "file: message message".
type editor struct {
	open   []string
	hidden string
	got    []string
}

func (e *editor) OpenFiles() []string { return e.open }

func (e *editor) Shows(name string) (uri protocol.DocumentUri, diagnostics, notes bool) {
	return name, name != e.hidden, slices.Contains(e.open, name)
}

func (e *editor) Publish(params protocol.PublishDiagnosticsParams) {
	words := []string{params.URI + ":"}
	if params.Diagnostics == nil {
		words = append(words, "null")
	}
	for _, d := range params.Diagnostics {
		words = append(words, d.Message)
	}
	e.got = append(e.got, strings.Join(words, " "))
}

type files = map[string]Entry

func found(message string, status *freshness.Status, notesIn ...string) Entry {
	entry := Entry{Status: status, Diagnostics: []protocol.Diagnostic{{Message: message}}}
	for _, name := range notesIn {
		entry.Notes = append(entry.Notes, Note{name, protocol.Diagnostic{Message: "note-" + message}})
	}
	return entry
}

func TestPublishedAndCleared(t *testing.T) {
	type step struct {
		check  Check
		open   []string
		hidden string
		want   string
	}
	first := step{check: Check{Scope: whole(2), Files: files{"a.md": found("x", stale), "m.yml": found("y", nil)}}, want: "a.md: x; m.yml: y"}
	for _, c := range []struct {
		name              string
		steps             []step
		verdicts, cleared string
	}{
		{"nothing is sent twice", []step{
			first,
			{check: Check{Scope: whole(3), Files: first.check.Files}},
		}, "a.md", "a.md:; m.yml:"},
		{"a clean file is never sent", []step{
			{check: Check{Scope: whole(1), Files: files{"a.md": {Status: stale}}}, open: []string{"a.md"}},
		}, "a.md", ""},
		{"a whole check clears what it does not name, and an older one does not bring that back", []step{
			first,
			{check: Check{Scope: whole(4)}, want: "a.md:; m.yml:"},
			{check: Check{Scope: some(3), Files: first.check.Files}},
		}, "", ""},
		{"a check of some docs clears only the other files it covers", []step{
			first,
			{check: Check{Scope: some(3)}},
			{check: Check{Scope: some(3), Others: []string{"a.md", "m.yml"}}, want: "m.yml:"},
		}, "a.md", "a.md:"},
		{"a slow whole check leaves a newer result", []step{
			{check: Check{Scope: some(3), Files: files{"a.md": found("new", stale)}}, want: "a.md: new"},
			{check: first.check, want: "m.yml: y"},
		}, "a.md", "a.md:; m.yml:"},
		{"a quick check leaves a verdict", []step{
			first,
			{check: Check{Scope: quick(3), Files: files{"a.md": {}}}},
		}, "a.md", "a.md:; m.yml:"},
		{"a file that is no longer the folder's is cleared", []step{
			first,
			{check: Check{Scope: whole(1)}, hidden: "a.md", want: "a.md:"},
		}, "a.md", "m.yml:"},
		{"notes stand in a file while it is open, sorted and once", []step{
			{check: Check{Scope: whole(1), Files: files{"a.md": found("y", stale, "s.go", "s.go"), "b.md": found("x", stale, "s.go")}}, want: "a.md: y; b.md: x"},
			{check: Check{Scope: some(2)}, open: []string{"s.go"}, want: "s.go: note-x note-y"},
			{check: Check{Scope: some(3), Files: files{"b.md": {}}}, open: []string{"s.go"}, want: "b.md:; s.go: note-y"},
			{check: Check{Scope: whole(2)}, want: "a.md:; s.go:"},
		}, "", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			e := &editor{}
			store := NewStore(e)
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			go store.Run(ctx)
			before := store.State()
			for i, step := range c.steps {
				*e = editor{open: step.open, hidden: step.hidden}
				store.Post(step.check)
				if got := strings.Join(e.got, "; "); got != step.want {
					t.Errorf("step %d published %q, want %q", i+1, got, step.want)
				}
			}
			if len(before.settled)+len(before.recent)+len(before.Verdicts) > 0 {
				t.Error("an earlier state was changed")
			}
			if got := strings.Join(slices.Sorted(maps.Keys(store.State().Verdicts)), " "); got != c.verdicts {
				t.Errorf("verdicts are on %q, want %q", got, c.verdicts)
			}
			e.got = nil
			stop()
			store.Wait()
			store.Post(Check{Scope: whole(9), Files: first.check.Files})
			if got := strings.Join(slices.Sorted(slices.Values(e.got)), "; "); got != c.cleared {
				t.Errorf("stopping published %q, want %q", got, c.cleared)
			}
		})
	}
}
