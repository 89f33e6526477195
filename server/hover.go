package server

import (
	"fmt"
	"strings"
	"time"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/analysis/change"
	"github.com/archls/archls/analysis/health"
	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/analysis/navigate"
	"github.com/archls/archls/analysis/report/hover"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/text"
)

func (s *session) hover(call *glsp.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	v := s.view(call, params.TextDocument.URI, noWait)
	if v != nil && !v.Complete() && !v.isOnLinkToDoc(params.Position) {
		v = s.view(call, params.TextDocument.URI, briefly)
	}
	if v == nil || !v.settings.Hover || (v.inSource() && !v.settings.Source.Hover) {
		return nil, nil
	}
	occurrence, found := v.occurrence(params.Position)
	if !found {
		return nil, nil
	}
	at := v.mapper(v.path).rangeOf(occurrence.Span)
	home, followed := v.follow(occurrence)
	if home != nil {
		v, occurrence = home, followed
	}
	render := v.renderer()
	content := protocol.MarkupContent{Kind: protocol.MarkupKindPlainText}
	if render.Markdown {
		content.Kind = protocol.MarkupKindMarkdown
	}
	switch targets := occurrence.Targets; {
	case occurrence.Foreign != "" && len(targets) == 0:
		content.Value = render.Unfound(occurrence.Foreign, home != nil)
	case occurrence.Job != nil:
		content.Value = render.Job(occurrence.Job)
	case occurrence.IsName():
		content.Value = render.Name(targets)
		if folder, isPackage := occurrence.Package(v.Snapshot); isPackage && v.Complete() {
			content.Value += "\n\n" + v.hoverOf(folder)
		}
	case !v.Complete():
		content.Value = render.Indexing(targets)
	case len(targets) == 0:
		content.Value = "archls finds nothing in the workspace for this import."
	case len(targets) > 1:
		content.Value = render.Ambiguous(targets)
	case targets[0].Kind == resolve.Symbol && v.inSource() && !targets[0].Decl.Public && len(render.Mentions.Of(targets[0])) == 0:
		return nil, nil
	default:
		all, dependents, dependencies := v.across(targets[0])
		content.Value = v.hoverOf(targets[0]) + render.Across(dependents, dependencies, all.link)
	}
	return &protocol.Hover{Contents: content, Range: &at}, nil
}

func (v *view) renderer() hover.Renderer {
	render := hover.Renderer{Snapshot: v.Snapshot, Docs: v.verdicts(), Markdown: v.session.client.showsMarkdown()}
	if v.Complete() {
		render.Mentions = v.mentions()
	}
	if v.settings.HoverLinks {
		render.Link, render.LinkEdge, render.LinkPlace = v.link, v.linkEdge, v.linkPlace
		if v.session.client.start.CommandLinks {
			render.LinkAll = v.linkRadius
		}
	}
	return render
}

// inLink makes an address fit to stand in a Markdown link.
var inLink = strings.NewReplacer("(", "%28", ")", "%29")

// link is the address of a target.
func (v *view) link(t resolve.Target) string {
	return v.linkPlace(navigate.Home(v.Snapshot, t))
}

func (v *view) linkPlace(place text.Place) string { return inLink.Replace(v.address(place)) }

// linkEdge is the address of the line on which a dependency is written.
func (v *view) linkEdge(cause graph.Cause) string {
	at := v.edge(impact.Neighbour{Cause: cause})
	return inLink.Replace(fmt.Sprint(at.URI, "#L", at.Range.Start.Line+1))
}

// subject gathers what a hover tells. Of history it takes only what checkAll has prepared.
func (v *view) subject(t resolve.Target) hover.Subject {
	subject := hover.Subject{Radius: v.radius(t)}
	if t.Kind == resolve.Node {
		subject.Health = health.OfNode(v.Snapshot, v.history(), t.Node, time.Now())
	}
	if t.Kind != resolve.Requirement && t.Kind != resolve.Service {
		subject.People = change.OwnersAndCoChangesOf(v.Snapshot, v.history(), t)
	}
	return subject
}
