package structure

import (
	"context"
	"slices"
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/parallel"
	"github.com/archls/archls/index/text"
)

// pair is an edge of the file graph, with what collapsing its imports lost.
type pair struct {
	*graph.Edge
	// inverted says that it leads to a higher layer; typeOnly, that such a pair has a type-only import.
	inverted, typeOnly bool
	labels             []string
}

// pairsOf lists the edges from each of files to the others.
func pairsOf(snapshot *index.Snapshot, files []int32, z zoning) [][]*pair {
	g := snapshot.FileGraph()
	linker := snapshot.Linker(nil)
	pairs := make([][]*pair, len(files))
	parallel.Each(context.Background(), len(files), func(i int) {
		from, out := g.Names[files[i]], g.Out(files[i])
		// Few files need their uncollapsed links, so they are made on demand.
		var links map[string][]lang.Link
		linksTo := func(to string) []lang.Link {
			if links == nil {
				links = map[string][]lang.Link{}
				for _, link := range linker(from).Links {
					links[link.To] = append(links[link.To], link)
				}
			}
			return links[to]
		}
		for j, e := range out {
			if z.ofFile[e.To] == nil {
				continue
			}
			to := g.Names[e.To]
			p := &pair{Edge: &out[j], inverted: inverted(z.ofFile[e.From], z.ofFile[e.To])}
			p.typeOnly = p.inverted && slices.ContainsFunc(linksTo(to), func(l lang.Link) bool { return l.Kind == lang.TypeOnly })
			for _, a := range snapshot.Model.Authorities {
				if underRoot(a, from, to) && (len(a.Exports) == 0 || takesAny(linksTo(to), a.Exports)) {
					p.labels = append(p.labels, a.Label)
				}
			}
			pairs[i] = append(pairs[i], p)
		}
	})
	return pairs
}

func underRoot(a model.Authority, importer, target string) bool {
	if a.Importer {
		target = importer
	}
	return slices.ContainsFunc(a.Roots, func(root model.LocatedString) bool { return text.Within(target, root.Value) })
}

func takesAny(links []lang.Link, exports []string) bool {
	return slices.ContainsFunc(links, func(l lang.Link) bool {
		return slices.ContainsFunc(exports, func(name string) bool { return l.Name == name || strings.HasPrefix(l.Name, name+".") })
	})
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

// line counts from 1, and is 0 if no line gives rise to the pair.
func (p *pair) line(snapshot *index.Snapshot) int {
	switch facts := snapshot.At(p.From).Facts; {
	case p.Cause.Kind == graph.Import:
		return int(facts.Imports[p.Cause.Index].Line) + 1
	case p.Cause.Kind == graph.Use:
		return int(facts.Uses[p.Cause.Index].Line) + 1
	}
	return 0
}
