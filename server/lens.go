package server

import (
	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/analysis/navigate"
	"github.com/archls/archls/analysis/report/hover"
	"github.com/archls/archls/index/text"
)

// showDependents is the command of a lens. Each client implements it, with the
// arguments uri, position and locations.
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
		locations, foreign := v.dependents(radius, radius.Users())
		// A doc of several nodes has a lens for each on its title, and so has a heading with several paths.
		shared := (i > 0 && occurrences[i-1].Span == occurrence.Span) || (i+1 < len(occurrences) && occurrences[i+1].Span == occurrence.Span)
		title := render.Lens(radius) + hover.LensAcross(foreign)
		if shared {
			title = occurrence.Targets[0].ID() + ": " + title
		}
		lenses = append(lenses, protocol.CodeLens{Range: at, Command: &protocol.Command{
			Title: title, Command: showDependents, Arguments: []any{params.TextDocument.URI, at.Start, locations},
		}})
		if parts := each(radius.Parts(), v.dependent); len(parts) > 0 && len(parts) < len(radius.Direct) {
			lenses = append(lenses, protocol.CodeLens{Range: at, Command: &protocol.Command{
				Title: text.Count(len(parts), "part"), Command: showDependents, Arguments: []any{params.TextDocument.URI, at.Start, parts},
			}})
		}
	}
	return append(lenses, v.driftLenses()...), nil
}

func (s *session) refreshLenses() {
	if s.client.Capabilities.Workspace.CodeLens.RefreshSupport {
		go func() { _, _ = s.call(protocol.ServerWorkspaceCodeLensRefresh, nil) }() // a refusal leaves them as they are
	}
}
