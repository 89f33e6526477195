package server

import (
	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/analysis/navigate"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index/symbolgraph"
)

// guestView returns nil for a source file that is still being indexed, since
// editors wait for every server before they show the language's own answer.
func (s *session) guestView(call *glsp.Context, uri protocol.DocumentUri) *view {
	v := s.view(call, uri, noWait)
	if v == nil || v.Complete() {
		return v
	} else if v.inSource() {
		return nil
	}
	return s.view(call, uri, forever)
}

// references goes to the dependents. In source it gives only the docs, as the
// language's own server gives the code.
func (s *session) references(call *glsp.Context, params *protocol.ReferenceParams) ([]protocol.Location, error) {
	v := s.guestView(call, params.TextDocument.URI)
	if v == nil || !v.settings.References || (v.inSource() && !v.settings.Source.References) {
		return nil, nil
	}
	occurrence, _ := v.occurrence(params.Position)
	home, occurrence := v.follow(occurrence)
	if occurrence.Job != nil {
		return v.neededBy(occurrence.Job), nil
	}
	if occurrence.IsName() {
		return each(navigate.Destinations(v.Snapshot, occurrence), v.location), nil
	}
	if len(occurrence.Targets) != 1 {
		return nil, nil
	}
	if t := occurrence.Targets[0]; !v.isGuest(occurrence) && t.Kind == resolve.Symbol {
		uses := impact.UsesOf(v.ctx, v.Snapshot, impact.SymbolOf(t)).Uses
		return each(uses, func(use symbolgraph.Use) protocol.Location { return v.location(use.Place) }), v.ctx.Err()
	}
	if !v.isGuest(occurrence) {
		radius := home.radius(occurrence.Targets[0])
		return append(home.dependents(radius, radius.Direct), each(radius.NamedBy(), home.location)...), nil
	}
	var locations []protocol.Location
	for _, mention := range v.exactMentions().Of(occurrence.Targets[0]) {
		locations = append(locations, v.location(mention.Place))
	}
	return locations, nil
}

func (v *view) neededBy(job *navigate.Job) []protocol.Location {
	return each(job.NeededBy, func(other navigate.Job) protocol.Location { return v.location(other.Place) })
}

func (s *session) definition(call *glsp.Context, params *protocol.DefinitionParams) (any, error) {
	v := s.view(call, params.TextDocument.URI, noWait)
	if v != nil && !v.Complete() && !v.isOnLinkToDoc(params.Position) {
		v = s.guestView(call, params.TextDocument.URI)
	}
	if v == nil || !v.settings.Definition {
		return nil, nil
	}
	occurrence, _ := v.occurrence(params.Position)
	v, occurrence = v.follow(occurrence)
	if v == nil || (occurrence.Foreign == "" && v.isGuest(occurrence)) {
		return nil, nil
	}
	var locations []protocol.Location
	for _, place := range navigate.Destinations(v.Snapshot, occurrence) {
		locations = append(locations, v.location(place))
	}
	return locations, nil
}
