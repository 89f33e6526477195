package structure

import (
	"slices"
	"strings"

	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/text"
)

// A pair is an edge of the file graph. What collapsing its imports lost is linked again on demand, as few pairs need it.

// describe makes one edge of the pairs between two vertices.
func (z zoning) describe(b graph.Bundle) *Edge {
	e := &Edge{Kind: b.Kind, Imports: len(b.Evidence), File: z.snapshot.Paths()[b.Cause.File], Authorities: []string{}, from: b.From, to: b.To, pairs: b.Evidence}
	if b.Cause.Kind == graph.Import || b.Cause.Kind == graph.Use {
		e.Line = int(impact.Locate(z.snapshot, b.Cause).Line) + 1
	}
	for _, pair := range b.Evidence {
		e.BackEdge = e.BackEdge || (z.leadsUp(pair) && pair.Kind == Value)
		e.TypeInversion = e.TypeInversion || (z.leadsUp(pair) && pair.Kind == Type)
	}
	for _, label := range labelsOf(z.snapshot.Model) {
		if slices.ContainsFunc(b.Evidence, func(pair *graph.Edge) bool { return z.carries(pair, label) }) {
			e.Authorities = append(e.Authorities, label)
		}
	}
	return e
}

// leadsUp reports whether a pair leads to a higher layer.
func (z zoning) leadsUp(pair *graph.Edge) bool {
	return inverted(z.ofFile[pair.From], z.ofFile[pair.To])
}

// hasLink reports whether any of the links behind a pair fits.
func (z zoning) hasLink(pair *graph.Edge, fits func(lang.Link) bool) bool {
	return slices.ContainsFunc(z.links(pair.From), func(l lang.Link) bool { return l.To == z.snapshot.Paths()[pair.To] && fits(l) })
}

// carries reports whether a pair falls under an authority with a label.
func (z zoning) carries(pair *graph.Edge, label string) bool {
	paths := z.snapshot.Paths()
	return slices.ContainsFunc(z.snapshot.Model.Authorities, func(a model.Authority) bool {
		takesExport := func(l lang.Link) bool {
			return slices.ContainsFunc(a.Exports, func(name string) bool { return l.Name == name || strings.HasPrefix(l.Name, name+".") })
		}
		return a.Label == label && underRoot(a, paths[pair.From], paths[pair.To]) && (len(a.Exports) == 0 || z.hasLink(pair, takesExport))
	})
}

func underRoot(a model.Authority, importer, target string) bool {
	if a.Importer {
		target = importer
	}
	return slices.ContainsFunc(a.Roots, func(root model.LocatedString) bool { return text.Within(target, root.Value) })
}

// labelsOf lists each authority's label once, as declared.
func labelsOf(m *model.Model) []string {
	var labels []string
	for _, a := range m.Authorities {
		if !slices.Contains(labels, a.Label) {
			labels = append(labels, a.Label)
		}
	}
	return labels
}
