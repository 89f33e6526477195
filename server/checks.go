package server

// Two loops check a folder and post to its store. One checks what is typed at once, and between two keystrokes the open
// docs and the docs of edited source. The other checks the whole workspace after a pause.
//   - No check is cancelled by typing: it would lose its work on history, again and again.
//   - The first loop never waits for the second. Until that has read git's history, its checks are quick ones.
//   - Each check works on one view, and the store decides which result stands.

import (
	"maps"
	"path/filepath"
	"slices"
	"time"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/analysis/change"
	"github.com/archls/archls/analysis/gate"
	"github.com/archls/archls/analysis/health"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format"
	"github.com/archls/archls/server/diagnostics"
)

const (
	// betweenKeys is shorter than anyone types, and longer than the gaps in a burst of changes.
	betweenKeys = 20 * time.Millisecond
	// longDoc is the size, in bytes, from which typing has a doc checked only where it changed. The whole check does the rest.
	longDoc = 16 << 10
	// The pause before a whole check is twice as long as the last one took, within these bounds.
	// Typing puts the check off, but by no more than maxPause.
	minPause, maxPause = 200 * time.Millisecond, 5 * time.Second
)

func (f *folder) checkOpenLoop() {
	await(f.ctx, f.listed, forever)
	var last pinned
	for await(f.ctx, f.wakeOpen, forever) {
		now := f.pin()
		f.guard(func() { f.checkOpen(now, last) })
		last = now
	}
}

// checkOpen checks what has been typed since the last call, and if no key follows, the other docs that may be concerned.
func (f *folder) checkOpen(now, last pinned) {
	typed, onlyTyping := now.typedSince(last)
	if onlyTyping && len(typed) == 1 && f.preview(now, typed[0]) {
		return
	}
	v, quick := f.view(f.ctx, now), !f.historyRead.Load()
	first := slices.DeleteFunc(v.openDocs(), func(doc string) bool { return onlyTyping && !slices.Contains(typed, doc) })
	v.diagnose(gate.Options{Docs: first, Quick: quick})
	if await(f.ctx, f.wakeOpen, betweenKeys) {
		trySend(f.wakeOpen, struct{}{})
		return
	}
	others := slices.Concat(v.openDocs(), v.docsOfEdits())
	slices.Sort(others)
	others = slices.DeleteFunc(slices.Compact(others), func(doc string) bool { return slices.Contains(first, doc) || len(v.Text(doc)) > longDoc })
	if len(others) > 0 {
		v.diagnose(gate.Options{Docs: others, Quick: quick})
	}
}

// preview publishes what a keystroke changes in a long doc, without reading all of it. It reports whether it could.
func (f *folder) preview(now pinned, doc string) bool {
	entry, content := f.store.State().Entry(doc), now.open[doc].content
	if entry.Snapshot == nil || len(content) <= longDoc {
		return false
	}
	findings, ok := gate.Preview(f.ctx, entry.Snapshot, doc, entry.Findings, content)
	if !ok {
		return false
	}
	now.snapshot = func() *index.Snapshot { return entry.Snapshot }
	entry.Diagnostics = each(findings, f.view(f.ctx, now).diagnostic)
	scope := diagnostics.Scope{Generation: now.generation, Quick: entry.Quick, Preview: true}
	f.store.Post(diagnostics.Check{Scope: scope, Files: map[string]diagnostics.Entry{doc: entry}})
	return true
}

func (f *folder) checkAllLoop() {
	f.sendStatus(status{State: "checking"})
	bar := f.session.startProgress("Checking docs against history")
	f.withView(func(v *view) { v.diagnose(gate.Options{Docs: v.openDocs()}) })
	f.historyRead.Store(true)
	checked, _ := f.checkAll()
	bar.end()
	f.session.afterIndexing()
	// The first check reads history, so its length says nothing of the next.
	for took := time.Duration(0); f.rest(checked, min(max(minPause, 2*took), maxPause)); {
		checked, took = f.checkAll()
	}
}

// checkAll checks the whole folder, and prepares what hovers show of history.
func (f *folder) checkAll() (generation int, took time.Duration) {
	start := time.Now()
	select {
	case <-f.wakeAll: // this check sees the change
	default:
	}
	pin := f.pin()
	f.guard(func() {
		v := f.view(f.ctx, pin)
		v.diagnose(gate.Options{Mentions: v.exactMentions()})
		f.session.refreshLenses()
		v.tellChecked()
		health.Prepare(v.Snapshot, v.history(), time.Now())
		change.Prepare(v.history())
		f.prepared.Add(1)
		v.measureDrift()
		if v.GitFailure() != nil && f.shownFailure == "" {
			v.tellChecked()
		}
	})
	took = time.Since(start)
	trySend(f.checked, pin.generation) // a request need not wait for the cache
	f.workspace.Flush()
	return pin.generation, took
}

// rest waits for a change and then for a pause, and reports whether the folder is still open.
// Meanwhile it answers awaitCheck, for whose sake it cuts the pause short.
func (f *folder) rest(checked int, pause time.Duration) bool {
	var paused, overdue <-chan time.Time
	for {
		select {
		case <-f.wakeAll:
			paused = time.After(pause)
			if overdue == nil {
				overdue = time.After(maxPause)
			}
			continue
		case f.checked <- checked:
			if f.pin().generation == checked {
				continue
			}
		case <-paused:
		case <-overdue:
		case <-f.ctx.Done():
		}
		return f.ctx.Err() == nil
	}
}

// awaitCheck waits until the whole folder has been checked at a view's generation or later.
func (v *view) awaitCheck() {
	for checked := -1; checked < v.generation; {
		select {
		case checked = <-v.folder.checked:
		case <-v.ctx.Done():
			return
		case <-v.folder.ctx.Done():
			return
		}
	}
}

func (v *view) openDocs() []string {
	docs := []string{}
	for name := range v.open {
		if f := v.File(name); f != nil && f.Doc != nil {
			docs = append(docs, name)
		}
	}
	return docs
}

// docsOfEdits lists the docs that answer for source being edited.
func (v *view) docsOfEdits() []string {
	var docs []string
	for name, d := range v.open {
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
	options.Rules = &v.folder.rules
	if options.Docs != nil {
		options.Known = v.verdicts()
		options.Open = slices.DeleteFunc(slices.AppendSeq([]string{}, maps.Keys(v.open)), func(name string) bool {
			f := v.File(name)
			return f != nil && f.Doc != nil && !slices.Contains(options.Docs, name)
		})
	}
	result := gate.Run(v.ctx, v.Snapshot, v.history(), options)
	if v.ctx.Err() != nil {
		return
	}
	check := diagnostics.Check{
		Scope:  diagnostics.Scope{Generation: v.generation, Whole: options.Docs == nil, Quick: options.Quick},
		Files:  map[string]diagnostics.Entry{},
		Others: slices.DeleteFunc(slices.Clone(options.Open), format.IsDoc),
	}
	for doc, status := range result.Docs {
		if check.Quick {
			status = nil
		}
		entry := diagnostics.Entry{Status: status}
		if f := v.File(doc); v.open[doc] != nil && f != nil && f.Doc != nil {
			entry.Snapshot = v.Snapshot
		}
		check.Files[doc] = entry
	}
	for _, f := range result.Shown() {
		entry, named := check.Files[f.Path]
		if check.Whole || named || slices.Contains(options.Open, f.Path) {
			entry.Findings = append(entry.Findings, f)
			entry.Diagnostics = append(entry.Diagnostics, v.diagnostic(f))
			entry.Notes = append(entry.Notes, v.notes(f)...)
			check.Files[f.Path] = entry
		}
	}
	v.folder.store.Post(check)
}

var severities = map[finding.Severity]protocol.DiagnosticSeverity{
	finding.Error: protocol.DiagnosticSeverityError, finding.Warning: protocol.DiagnosticSeverityWarning, finding.Info: protocol.DiagnosticSeverityInformation,
}

func (v *view) diagnostic(f finding.Finding) protocol.Diagnostic {
	d := protocol.Diagnostic{
		Range: v.location(f.Place).Range, Severity: new(severities[f.Severity]), Source: new("archls"),
		Code: &protocol.IntegerOrString{Value: string(f.Code)}, Message: f.Message,
	}
	if !v.session.client.Capabilities.TextDocument.PublishDiagnostics.RelatedInformation {
		return d
	}
	for _, note := range f.Related {
		d.RelatedInformation = append(d.RelatedInformation, protocol.DiagnosticRelatedInformation{Location: v.location(note.Place), Message: note.Message})
	}
	return d
}

// notes puts a diagnostic on each declaration whose change made a doc stale.
func (v *view) notes(f finding.Finding) (notes []diagnostics.Note) {
	if f.Code != finding.StaleDoc && f.Code != finding.StaleSnippet {
		return nil
	}
	for _, related := range f.Related {
		if related.Path != f.Path && related.Span.End > 0 {
			notes = append(notes, diagnostics.Note{Path: related.Path, Diagnostic: v.diagnostic(finding.Finding{
				Place: related.Place, Code: f.Code, Severity: finding.Info,
				Message: f.Path + " was written for an earlier version of this code",
				Related: []finding.Note{{Place: f.Place, Message: f.Message}},
			})})
		}
	}
	return notes
}

// OpenFiles, Shows and Publish make a folder the Editor of its store.
func (f *folder) OpenFiles() []string { return slices.Collect(maps.Keys(f.pin().open)) }

func (f *folder) Shows(name string) (uri protocol.DocumentUri, findings, notes bool) {
	file := filepath.Join(f.workspace.Root, name)
	owner, _ := f.session.state.Load().holder(file)
	settings := f.session.settings.Load()
	findings = owner == f && settings.Diagnostics
	if d := f.pin().open[name]; d != nil {
		return d.uri, findings, settings.Source.Diagnostics
	}
	return uriOf(file), findings, false
}

func (f *folder) Publish(params protocol.PublishDiagnosticsParams) {
	if f.session.ctx.Err() == nil { // a server that exits takes nothing back
		f.session.notify(protocol.ServerTextDocumentPublishDiagnostics, params)
	}
}
