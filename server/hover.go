package server

import (
	"time"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/analysis/resolve"
)

// hoverPatience lets a warm start finish, so that the first hover is a complete one.
const hoverPatience = 700 * time.Millisecond

func (s *session) hover(call *glsp.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	v := s.view(call, params.TextDocument.URI, hoverPatience)
	if v == nil || !v.settings.Hover || v.inSource() && !v.settings.Source.Hover {
		return nil, nil
	}
	spot, found := v.spot(params.Position)
	if !found {
		return nil, nil
	}
	at := v.mapper(v.path).rangeOf(spot.Span)
	home, followed := v.follow(spot)
	if home != nil {
		v, spot = home, followed
	}
	card := v.card()
	content := protocol.MarkupContent{Kind: protocol.MarkupKindPlainText}
	if card.Markdown {
		content.Kind = protocol.MarkupKindMarkdown
	}
	switch targets := spot.Targets; {
	case spot.Foreign != "" && len(targets) == 0:
		content.Value = card.Unfound(spot.Foreign, home != nil)
	case !v.Complete():
		content.Value = card.Indexing(targets)
	case len(targets) == 0:
		content.Value = "archls finds nothing in the workspace for this import."
	case len(targets) > 1:
		content.Value = card.Ambiguous(targets)
	case targets[0].Kind == resolve.Symbol && v.inSource() && len(card.Mentions.Of(targets[0])) == 0:
		return nil, nil
	default:
		content.Value = card.Hover(v.radius(targets[0])) + v.hoverAbroad(targets[0])
	}
	return &protocol.Hover{Contents: content, Range: &at}, nil
}
