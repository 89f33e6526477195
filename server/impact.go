package server

import (
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/analysis/change"
	"github.com/archls/archls/analysis/report/page"
)

// myImpact is the answer of archls.impact: the command line's JSON, and its renderings.
type myImpact struct {
	*change.Analysis
	// Since is the base that was given or taken, or empty for all that is not committed.
	Since  string  `json:"since"`
	Text   string  `json:"text"`
	HTML   string  `json:"html"`
	Places []place `json:"places"`
}

type place struct {
	protocol.Location
	Kind string `json:"kind"`
	Text string `json:"text"`
}

func (v *view) impact(a argument) (*myImpact, error) {
	diff, since, err := change.Mine(v.history(), a.Base)
	if err != nil {
		return nil, err
	}
	found, err := change.Of(v.ctx, diff, v.history(), change.Options{})
	if err != nil {
		return nil, err
	}
	local, err := page.Local(found, diff, since, v.lineAddress)
	places := each(local.Stops, func(stop page.Stop) place {
		at := protocol.Position{Line: uint32(max(stop.Line-1, 0))}
		return place{protocol.Location{URI: v.uri(stop.Path), Range: protocol.Range{Start: at, End: at}}, stop.Kind, stop.Text}
	})
	return &myImpact{found, since, local.Text, local.HTML, places}, err
}
