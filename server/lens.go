package server

import (
	"slices"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/analysis/navigate"
	"github.com/archls/archls/analysis/report/hover"
	"github.com/archls/archls/analysis/requirements"
	"github.com/archls/archls/analysis/resolve"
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
		lens := func(title string, question argument) protocol.CodeLens {
			question.URI, question.Target = params.TextDocument.URI, radius.Target.Query()
			arguments := []any{params.TextDocument.URI, at.Start, []protocol.Location{}, question}
			if !s.client.start.ResolveLenses {
				arguments = append(arguments[:2], v.placesOf(radius, question))
			}
			return protocol.CodeLens{Range: at, Command: &protocol.Command{Title: title, Command: showDependents, Arguments: arguments}}
		}
		// A doc of several nodes has a lens for each on its title, and so has a heading with several paths.
		shared := (i > 0 && occurrences[i-1].Span == occurrence.Span) || (i+1 < len(occurrences) && occurrences[i+1].Span == occurrence.Span)
		_, foreign, _ := v.across(radius.Target)
		title := render.Reach(radius) + hover.LensAcross(foreign)
		if shared {
			title = occurrence.Targets[0].ID() + ": " + title
		}
		lenses = append(lenses, lens(title, argument{}))
		if parts := len(radius.Parts()); parts > 0 && parts < len(radius.Direct) {
			lenses = append(lenses, lens(text.Count(parts, "part"), argument{Parts: true}))
		}
		if title := render.TestsLens(radius.Target); title != "" {
			lenses = append(lenses, lens(title, argument{Tests: true}))
		}
		if title := render.StaleLens(radius.Target); title != "" {
			lenses = append(lenses, lens(title, argument{StaleDocs: true}))
		}
	}
	return append(lenses, v.driftLenses()...), nil
}

// placesOf returns what a lens opens: a place for each thing that it counts.
func (v *view) placesOf(radius *impact.Radius, question argument) []protocol.Location {
	t := radius.Target
	switch {
	case question.Parts:
		return each(radius.Parts(), v.dependent)
	case question.StaleDocs:
		return each(v.renderer().StaleDocs(t), func(doc string) protocol.Location { return v.location(v.staleAt(doc)) })
	case t.Kind == resolve.Requirement && question.Tests:
		return each(requirements.TestsUnder(v.Snapshot, t.Item), func(test requirements.Test) protocol.Location { return v.location(test.Place()) })
	case t.Kind == resolve.Requirement:
		isTest := func(n impact.Neighbour) bool { return n.Target.Kind != resolve.Requirement }
		return v.dependents(radius, slices.DeleteFunc(slices.Clone(radius.Direct), isTest))
	}
	return v.dependents(radius, radius.Users())
}

func (v *view) lensPlaces(a argument) ([]protocol.Location, error) {
	t, err := v.target(a)
	if err != nil {
		return nil, err
	}
	return v.placesOf(v.radius(t), a), nil
}

func (s *session) refreshLenses() {
	if s.client.Capabilities.Workspace.CodeLens.RefreshSupport {
		go func() { _, _ = s.call(protocol.ServerWorkspaceCodeLensRefresh, nil) }() // a refusal leaves them as they are
	}
}
