package server

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/analysis/navigate"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/text"
)

type pinKey struct{}

// pin fixes every folder as it is when a message is taken from the queue.
func (s *session) pin(ctx context.Context) context.Context {
	pins := map[*folder]pinned{}
	for _, f := range s.state.Load().folders {
		pins[f] = f.pin()
	}
	return context.WithValue(ctx, pinKey{}, pins)
}

// view is one snapshot of a folder, as one request or one round of diagnostics
// sees it. It converts places for the editor, and is not safe for concurrent use.
type view struct {
	*index.Snapshot
	folder     *folder
	generation int
	open       map[string]*document
	ctx        context.Context
	session    *session
	settings   *settings
	// path is the file that a request is about.
	path    string
	mappers map[string]mapper
}

func (f *folder) view(ctx context.Context, p pinned) *view {
	return &view{
		Snapshot: p.snapshot(), folder: f, generation: p.generation, open: p.open,
		ctx: ctx, session: f.session, settings: f.session.settings.Load(), mappers: map[string]mapper{},
	}
}

// How long a request waits for a folder's code to be indexed.
const (
	// noWait is for an answer that the docs and the model give.
	noWait time.Duration = 0
	// briefly lets a warm start finish, so that the first answer is a complete one, while the user is waiting.
	briefly = 700 * time.Millisecond
	// forever is for an answer that is of no use before indexing ends.
	forever time.Duration = -1
)

// view returns the view of the folder that holds a file, or nil. While that folder
// is being indexed it waits, and after the timeout makes do with the docs and the model.
func (s *session) view(call *glsp.Context, uri protocol.DocumentUri, timeout time.Duration) *view {
	f, name := s.state.Load().locate(pathOf(uri))
	if f == nil {
		return nil
	}
	v := s.viewOf(call, f, timeout)
	if v != nil {
		v.path, _ = v.Spelling(name)
	}
	return v
}

func (s *session) viewOf(call *glsp.Context, f *folder, timeout time.Duration) *view {
	ctx := s.dispatcher.Context(call)
	p, ok := ctx.Value(pinKey{}).(map[*folder]pinned)[f]
	if !ok || !p.snapshot().Complete() {
		await(ctx, f.indexed, timeout)
		await(ctx, f.listed, forever)
		p = f.pin()
	}
	if ctx.Err() != nil || f.ctx.Err() != nil {
		return nil
	}
	return f.view(ctx, p)
}

// inSource reports whether the request is about a file in which archls is a guest.
func (v *view) inSource() bool {
	f := v.File(v.path)
	return f == nil || (f.Doc == nil && f.YAML == nil && f.Item == nil && f.JambSettings == nil && f.Config == nil)
}

// isGuest reports whether an occurrence is the language's own server's to answer for. An id of a requirement never is.
func (v *view) isGuest(occurrence navigate.Occurrence) bool {
	return v.inSource() && (len(occurrence.Targets) != 1 || occurrence.Targets[0].Kind != resolve.Requirement)
}

func (v *view) mapper(name string) mapper {
	if d := v.open[name]; d != nil {
		return d.mapper()
	}
	if _, known := v.mappers[name]; !known {
		v.mappers[name] = newMapper(v.Text(name))
	}
	return v.mappers[name]
}

func (v *view) uri(name string) protocol.DocumentUri {
	if d := v.open[name]; d != nil {
		return d.uri
	}
	return uriOf(filepath.Join(v.Root(), name))
}

func (v *view) location(place text.Place) protocol.Location {
	location := protocol.Location{URI: v.uri(place.Path)}
	if place.Span != (text.Span{}) {
		location.Range = v.mapper(place.Path).rangeOf(place.Span)
	}
	return location
}

// each converts a list. The result is never nil, which JSON would spell null.
func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// edge returns where a neighbour's edge is written. An import needs no file read.
func (v *view) edge(n impact.Neighbour) protocol.Location {
	at := impact.Locate(v.Snapshot, n.Cause)
	location := v.location(at.Place)
	if at.Span == (text.Span{}) {
		location.Range.Start.Line, location.Range.End.Line = uint32(at.Line), uint32(at.Line)
	}
	return location
}

// dependent is edge, but of a declared edge it gives the line that names the dependent, so that each row of a list tells which.
func (v *view) dependent(n impact.Neighbour) protocol.Location {
	if n.Cause.Kind == graph.Declared {
		return v.location(v.Model.Edges[n.Cause.Index].Src.Place)
	}
	return v.edge(n)
}

func (v *view) occurrence(at protocol.Position) (navigate.Occurrence, bool) {
	return navigate.At(v.Snapshot, v.path, v.mapper(v.path).offset(at))
}

// isOnLinkToDoc reports whether a position is on a doc's link to a doc, which needs no code to be followed.
func (v *view) isOnLinkToDoc(at protocol.Position) bool {
	f, offset := v.File(v.path), v.mapper(v.path).offset(at)
	isHere := func(r prose.Reference) bool { return r.Span.Touches(offset) }
	if f == nil || f.Doc == nil || slices.ContainsFunc(f.Doc.References, func(r prose.Reference) bool { return isHere(r) && r.Kind != prose.Link }) {
		return false
	}
	occurrence, _ := v.occurrence(at)
	return slices.ContainsFunc(f.Doc.References, isHere) && len(occurrence.Targets) == 1 && occurrence.Targets[0].Kind == resolve.Doc
}

func (v *view) history() *index.History { return v.folder.workspace.History(v.ctx, v.Snapshot) }

// verdicts are those of the latest checks, so they cost no wait for history.
func (v *view) verdicts() freshness.Statuses { return v.folder.store.State().Verdicts }

func (v *view) radius(t resolve.Target) *impact.Radius {
	return impact.Of(v.ctx, v.Snapshot, v.exactMentions, t, impact.Filter{})
}
