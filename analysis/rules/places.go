package rules

import (
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/memo"
	"github.com/archls/archls/index/text"
)

// places finds where a cause stands in today's text.
type places struct {
	*index.Snapshot
	lines func(file string) *text.Lines
}

// rememberedFiles bounds the texts kept. Violations come file by file, so few are needed again.
const rememberedFiles = 100

func newPlaces(snapshot *index.Snapshot) *places {
	return &places{snapshot, memo.Of(rememberedFiles, func(file string) *text.Lines { return text.NewLines(snapshot.Text(file)) })}
}

func (p *places) pathOf(v violation) string {
	switch {
	case v.place.Path != "":
		return v.place.Path
	case v.cause.Kind == graph.Declared:
		return p.Model.Edges[v.cause.Index].Dst.Path
	}
	return p.Paths()[v.cause.File]
}

func (p *places) of(cause graph.Cause) text.Place {
	if cause.Kind == graph.Declared {
		return p.Model.Edges[cause.Index].Dst.Place
	}
	f := p.At(cause.File)
	place := text.Place{Path: f.Path}
	// A step of a remembered cycle may be one that its file no longer has.
	switch {
	case cause.Kind == graph.Name:
		place.Span = text.Span{Start: cause.Index, End: cause.Index}
	case f.Facts == nil:
	case cause.Kind == graph.Import && int(cause.Index) < len(f.Facts.Imports):
		place.Span = f.Facts.Imports[cause.Index].Span
	case cause.Kind == graph.Use && int(cause.Index) < len(f.Facts.Uses):
		use, lines := f.Facts.Uses[cause.Index], p.lines(f.Path)
		place.Span = lines.Span(int(use.Line))
		if at := strings.Index(place.Span.In(lines.Content), use.Name); at >= 0 {
			place.Span = text.At(at, at+len(use.Name)).Shift(int(place.Span.Start))
		}
	}
	return place
}
