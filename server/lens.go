package server

import (
	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/analysis/navigate"
	"github.com/archls/archls/analysis/report/hover"
	"github.com/archls/archls/index/text"
)

// showDependents is the command of a lens. Each client implements it, with the
// arguments uri, position and locations. A client that resolves lenses gets no
// locations, and a fourth argument to pass to archls.dependents.
const showDependents = "archls.showDependents"

func (s *session) codeLens(call *glsp.Context, params *protocol.CodeLensParams) ([]protocol.CodeLens, error) {
	lenses := []protocol.CodeLens{}
	v := s.view(call, params.TextDocument.URI, forever)
	if v == nil || !v.settings.CodeLens || (v.inSource() && !v.settings.Source.CodeLens) {
		return lenses, nil
	}
	render := v.renderer()
	occurrences := navigate.Lenses(v.Snapshot, v.path)
	for i, occurrence := range occurrences {
		if err := v.ctx.Err(); err != nil {
			return nil, err
		}
		at := v.mapper(v.path).rangeOf(occurrence.Span)
		if job := occurrence.Job; job != nil {
			lenses = append(lenses, protocol.CodeLens{Range: at, Command: &protocol.Command{
				Title: hover.JobLens(job), Command: showDependents, Arguments: []any{params.TextDocument.URI, at.Start, v.neededBy(job)},
			}})
			continue
		}
		radius := v.radius(occurrence.Targets[0])
		lens := func(title string, ofParts bool) protocol.CodeLens {
			arguments := []any{params.TextDocument.URI, at.Start, []protocol.Location{}, argument{URI: params.TextDocument.URI, Target: radius.Target.Query(), Parts: ofParts}}
			if !s.client.start.ResolveLenses {
				arguments = append(arguments[:2], v.placesOf(radius, ofParts))
			}
			return protocol.CodeLens{Range: at, Command: &protocol.Command{Title: title, Command: showDependents, Arguments: arguments}}
		}
		// A doc of several nodes has a lens for each on its title, and so has a heading with several paths.
		shared := (i > 0 && occurrences[i-1].Span == occurrence.Span) || (i+1 < len(occurrences) && occurrences[i+1].Span == occurrence.Span)
		_, foreign, _ := v.across(radius.Target)
		title := render.Lens(radius) + hover.LensAcross(foreign)
		if shared {
			title = occurrence.Targets[0].ID() + ": " + title
		}
		lenses = append(lenses, lens(title, false))
		if parts := len(radius.Parts()); parts > 0 && parts < len(radius.Direct) {
			lenses = append(lenses, lens(text.Count(parts, "part"), true))
		}
	}
	return append(lenses, v.driftLenses()...), nil
}

// placesOf returns what a lens opens: the users of a target, or its parts.
func (v *view) placesOf(radius *impact.Radius, ofParts bool) []protocol.Location {
	if ofParts {
		return each(radius.Parts(), v.dependent)
	}
	return v.dependents(radius, radius.Users())
}

func (v *view) lensPlaces(a argument) ([]protocol.Location, error) {
	t, err := v.target(a)
	if err != nil {
		return nil, err
	}
	return v.placesOf(v.radius(t), a.Parts), nil
}

func (s *session) refreshLenses() {
	if s.client.Capabilities.Workspace.CodeLens.RefreshSupport {
		go func() { _, _ = s.call(protocol.ServerWorkspaceCodeLensRefresh, nil) }() // a refusal leaves them as they are
	}
}
