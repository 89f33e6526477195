// Package diagram renders a graph: as Mermaid, DOT, rows or a summary.
package diagram

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/archls/archls/analysis/structure"
)

const (
	backEdgeColour = "#d62728"
	cycleColour    = "#e67e00"
)

// diagram is what Mermaid and DOT both draw. Keys are made up, so no name can be taken for syntax.
type diagram struct {
	groups []boxGroup
	lines  []connector
}

// boxGroup has no title if its boxes stand alone.
type boxGroup struct {
	title string
	boxes []box
}

type box struct {
	key, label      string
	target, inCycle bool
}

type connector struct {
	from, to, label, colour string
	// weak is set on all but a value import.
	weak bool
}

func diagramOf(s *structure.Structure) diagram {
	var d diagram
	inCycle := func(cycle *int) bool { return cycle != nil && !s.Cycles[*cycle].OnePackage }
	zones, keys, groups := map[string]*structure.Zone{}, map[string]string{}, map[string]int{}
	for _, z := range s.Zones {
		zones[z.ID] = z
	}
	rank := func(v *structure.Vertex) int { return *cmp.Or(zones[v.Zone].Rank, new(int)) }
	vertices := slices.Clone(s.Vertices)
	slices.SortStableFunc(vertices, func(a, b *structure.Vertex) int { return cmp.Compare(rank(b), rank(a)) })
	for i, v := range vertices {
		zone, title, label := zones[v.Zone], v.Zone, v.ID
		switch {
		case s.Level == structure.NodeLevel || s.Level == structure.ServiceLevel: // its zone tells nothing
			title = *cmp.Or(zone.Layer, new(string))
		case zone.Layer != nil:
			title += " (" + *zone.Layer + ")"
		case zone.Kind == "folder":
			label = strings.TrimPrefix(label, zone.ID)
		}
		if _, ok := groups[title]; !ok {
			groups[title] = len(d.groups)
			d.groups = append(d.groups, boxGroup{title: title})
		}
		keys[v.ID] = "n" + strconv.Itoa(i)
		g := &d.groups[groups[title]]
		g.boxes = append(g.boxes, box{keys[v.ID], label, v.Target, inCycle(v.Cycle)})
	}
	for _, e := range s.Edges {
		c := connector{from: keys[e.From], to: keys[e.To], weak: e.Declared || e.Kind != structure.Value}
		var words []string
		if c.weak {
			words = append(words, strings.TrimSpace(e.Kind+" "+e.Contract))
		}
		if e.Imports > 1 {
			words = append(words, strconv.Itoa(e.Imports))
		}
		if inCycle(e.Cycle) {
			c.colour = cycleColour
		}
		if e.BackEdge {
			words, c.colour = append(words, "back-edge"), backEdgeColour
		} else if e.TypeInversion {
			words, c.colour = append(words, "inversion"), backEdgeColour
		}
		c.label = strings.Join(words, ", ")
		d.lines = append(d.lines, c)
	}
	return d
}
