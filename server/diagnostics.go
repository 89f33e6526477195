package server

import (
	"maps"
	"slices"
	"time"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/analysis/change"
	"github.com/archls/archls/analysis/gate"
	"github.com/archls/archls/analysis/health"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index/finding"
)

// Open docs are diagnosed at once, the docs of edited source between two keystrokes, and
// the whole workspace after a pause. No check is cancelled by typing: it would lose its
// work on history, again and again.
const (
	betweenKeys = 20 * time.Millisecond
	minPause    = 200 * time.Millisecond
	maxPause    = 5 * time.Second
)

func (f *folder) diagnoseOpen() {
	await(f.ctx, f.listed, forever)
	for await(f.ctx, f.wakeOpen, forever) {
		f.guard(func() {
			v, quick := f.pin().view(f.ctx), !f.historyRead.Load()
			open := v.openDocs()
			v.diagnose(gate.Options{Docs: open, Quick: quick})
			if await(f.ctx, f.wakeOpen, betweenKeys) {
				wake(f.wakeOpen)
			} else if others := slices.DeleteFunc(v.docsOfEdits(), func(doc string) bool { return slices.Contains(open, doc) }); len(others) > 0 {
				v.diagnose(gate.Options{Docs: others, Quick: quick})
			}
		})
	}
}

func (f *folder) diagnoseAll() {
	f.session.sendStatus(f, status{State: "checking"})
	bar := f.session.startProgress("Checking docs against history")
	f.guard(func() {
		v := f.pin().view(f.ctx)
		v.diagnose(gate.Options{Docs: v.openDocs()})
	})
	f.historyRead.Store(true)
	for first := true; f.ctx.Err() == nil; first = false {
		start := time.Now()
		select {
		case <-f.wakeAll:
		default:
		}
		p := f.pin()
		f.guard(func() {
			v := p.view(f.ctx)
			v.diagnose(gate.Options{Mentions: f.diagnostics.mentionsOf(v)})
			f.session.refreshLenses()
			v.tellChecked()
			health.Prepare(v.Snapshot, v.history(), time.Now())
			change.Prepare(v.history())
			if v.GitFailure() != nil && f.shownFailure == "" {
				v.tellChecked()
			}
		})
		f.diagnostics.settle(p.generation)
		pause := min(max(minPause, 2*time.Since(start)), maxPause)
		f.Flush()
		if first {
			bar.end()
			f.session.afterIndexing()
			pause = minPause
		}
		// Typing puts the next check off, but not for ever.
		await(f.ctx, f.wakeAll, forever)
		for begun := time.Now(); time.Since(begun) < maxPause && !f.diagnostics.awaited(); {
			if !await(f.ctx, f.wakeAll, pause) {
				break
			}
		}
	}
}

func (v *view) openDocs() []string {
	docs := []string{}
	for name := range v.pinned.open {
		if f := v.File(name); f != nil && f.Doc != nil {
			docs = append(docs, name)
		}
	}
	return docs
}

// docsOfEdits lists the docs that answer for source being edited.
func (v *view) docsOfEdits() []string {
	var docs []string
	for name, d := range v.pinned.open {
		if f := v.File(name); f != nil && f.Facts != nil && d.edited {
			docs = append(docs, v.mentions().Docs(resolve.OfPath(v.Snapshot, name))...)
		}
	}
	slices.Sort(docs)
	return slices.Compact(docs)
}

// diagnose checks and publishes.
func (v *view) diagnose(options gate.Options) {
	options.Quick = options.Quick || !v.Complete()
	options.Rules = &v.pinned.diagnostics.rules
	if options.Docs != nil {
		options.Known = v.pinned.diagnostics.statuses()
		options.Open = slices.AppendSeq([]string{}, maps.Keys(v.pinned.open))
	}
	result := gate.Run(v.ctx, v.Snapshot, v.history(), options)
	if v.ctx.Err() != nil {
		return
	}
	entries := map[string]*entry{}
	at := func(name string) *entry {
		if entries[name] == nil {
			entries[name] = &entry{generation: v.pinned.generation, quick: options.Quick}
		}
		return entries[name]
	}
	for doc, status := range result.Docs {
		if !options.Quick {
			at(doc).status = status
		}
		at(doc)
	}
	for _, f := range result.Findings {
		if options.Open != nil && v.pinned.open[f.Path] == nil && entries[f.Path] == nil {
			continue
		}
		e := at(f.Path)
		e.findings = append(e.findings, f)
		e.diagnostics = append(e.diagnostics, v.diagnostic(f))
		e.notes = append(e.notes, v.notes(f)...)
	}
	v.pinned.diagnostics.post(v, entries, options.Docs == nil)
}

var severities = map[finding.Severity]protocol.DiagnosticSeverity{
	finding.Error: protocol.DiagnosticSeverityError, finding.Warning: protocol.DiagnosticSeverityWarning, finding.Info: protocol.DiagnosticSeverityInformation,
}

func (v *view) diagnostic(f finding.Finding) protocol.Diagnostic {
	d := protocol.Diagnostic{
		Range: v.location(f.Place).Range, Severity: new(severities[f.Severity]), Source: new("archls"),
		Code: &protocol.IntegerOrString{Value: string(f.Code)}, Message: f.Message,
	}
	for _, note := range f.Related {
		d.RelatedInformation = append(d.RelatedInformation, protocol.DiagnosticRelatedInformation{Location: v.location(note.Place), Message: note.Message})
	}
	return d
}

// note is a diagnostic on a declaration, that points at a doc which its change made stale.
type note struct {
	path string
	protocol.Diagnostic
}

func (v *view) notes(f finding.Finding) []note {
	if f.Code != finding.StaleDoc && f.Code != finding.StaleSnippet {
		return nil
	}
	var notes []note
	for _, related := range f.Related {
		if related.Path != f.Path && related.Span.End > 0 {
			notes = append(notes, note{related.Path, v.diagnostic(finding.Finding{
				Place: related.Place, Code: f.Code, Severity: finding.Info,
				Message: f.Path + " was written for an earlier version of this code",
				Related: []finding.Note{{Place: f.Place, Message: f.Message}},
			})})
		}
	}
	return notes
}

func (b *diagnosticStore) staleDocs() []string {
	docs := b.statuses()
	return docs.Stale(slices.Sorted(maps.Keys(docs)))
}
