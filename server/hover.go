package server

import (
	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/analysis/resolve"
)

func (s *session) hover(call *glsp.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	v := s.view(call, params.TextDocument.URI, briefly)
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
	hover := v.hover()
	content := protocol.MarkupContent{Kind: protocol.MarkupKindPlainText}
	if hover.Markdown {
		content.Kind = protocol.MarkupKindMarkdown
	}
	switch targets := occurrence.Targets; {
	case occurrence.Foreign != "" && len(targets) == 0:
		content.Value = hover.Unfound(occurrence.Foreign, home != nil)
	case !v.Complete():
		content.Value = hover.Indexing(targets)
	case len(targets) == 0:
		content.Value = "archls finds nothing in the workspace for this import."
	case len(targets) > 1:
		content.Value = hover.Ambiguous(targets)
	case targets[0].Kind == resolve.Symbol && v.inSource() && len(hover.Mentions.Of(targets[0])) == 0:
		return nil, nil
	default:
		content.Value = hover.Hover(v.radius(targets[0])) + v.foreignHover(targets[0])
	}
	return &protocol.Hover{Contents: content, Range: &at}, nil
}
