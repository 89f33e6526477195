package diagram

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/archls/archls/analysis/structure"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/model"
)

// OfStructure draws every vertex and edge of a graph. A node's parts are nested in it.
func OfStructure(s *structure.Structure, withCounts bool) *Diagram {
	d := &Diagram{Title: graphScope(s)}
	zones := map[string]*structure.Zone{}
	for _, z := range s.Zones {
		zones[z.ID] = z
	}
	rank := func(v *structure.Vertex) int { return *cmp.Or(zones[v.Zone].Rank, new(int)) }
	vertices := slices.Clone(s.Vertices)
	slices.SortStableFunc(vertices, func(a, b *structure.Vertex) int { return cmp.Compare(rank(b), rank(a)) })
	boxOf := map[string]int{}
	for i, v := range vertices {
		box := Box{Label: v.ID}
		if v.Target {
			box.Look = Subject
		}
		boxOf[v.ID], d.Boxes = i, append(d.Boxes, box)
	}
	d.frame(s, vertices, zones, boxOf)
	closing := closingEdges(s, boxOf)
	for _, e := range s.Edges {
		if e.From != e.To && (!e.Declared || e.Kind != model.PartOf) {
			arrow := arrowOf(e, withCounts)
			arrow.From, arrow.To, arrow.IsAgainst = boxOf[e.From], boxOf[e.To], arrow.IsAgainst || closing[e]
			d.Arrows = append(d.Arrows, arrow)
		}
	}
	d.Legend = []string{pointsAt}
	if withCounts && slices.ContainsFunc(s.Edges, func(e *structure.Edge) bool { return e.Imports > 1 }) {
		d.Legend[0] += " A number counts pairs of files."
	}
	if slices.ContainsFunc(d.Arrows, func(a Arrow) bool { return a.IsAgainst }) {
		d.Legend = append(d.Legend, againstWords)
	}
	return d
}

func arrowOf(e *structure.Edge, withCounts bool) Arrow {
	a := Arrow{IsWeak: e.Declared || e.Kind != structure.Value, IsAgainst: e.BackEdge || e.TypeInversion}
	var words []string
	if a.IsWeak {
		words = append(words, strings.TrimSpace(e.Kind+" "+e.Contract))
	}
	if e.Imports > 1 && withCounts {
		words = append(words, strconv.Itoa(e.Imports))
	}
	if e.BackEdge {
		words = append(words, "back-edge")
	} else if e.TypeInversion {
		words = append(words, "inversion")
	}
	a.Label = strings.Join(words, ", ")
	return a
}

// frame puts each box in the frames of its zone or layer, and of the nodes that it is part of. A frame needs two boxes.
func (d *Diagram) frame(s *structure.Structure, vertices []*structure.Vertex, zones map[string]*structure.Zone, boxOf map[string]int) {
	wholeOf, isWhole := map[string]string{}, map[string]bool{}
	nesting := graph.NewOrder(0)
	if s.Level == structure.NodeLevel {
		nesting = graph.NewOrder(len(vertices))
	}
	for _, e := range s.Edges {
		if e.Declared && e.Kind == model.PartOf && wholeOf[e.From] == "" && nesting.Add(boxOf[e.From], boxOf[e.To]) {
			wholeOf[e.From], isWhole[e.To] = e.To, true
		}
	}
	// A frame's key has the titles from the outermost in, each after a line end.
	keys, sizes := make([][]string, len(vertices)), map[string]int{}
	for i, v := range vertices {
		var titles []string
		top := v.ID
		for id := v.ID; id != ""; id = wholeOf[id] {
			if isWhole[id] {
				titles = append(titles, id)
			}
			top = id
		}
		if title := zoneTitle(s, zones[vertices[boxOf[top]].Zone]); title != "" {
			titles = append(titles, title)
		}
		key := ""
		for _, title := range slices.Backward(titles) {
			key += "\n" + title
			keys[i] = append(keys[i], key)
			sizes[key]++
		}
	}
	frames := map[string]int{}
	for i, v := range vertices {
		box, outer := &d.Boxes[i], ""
		for _, key := range keys[i] {
			title := key[len(outer)+1:]
			if sizes[key] > 1 && frames[key] == 0 {
				d.Frames = append(d.Frames, Frame{Title: title, Frame: box.Frame})
				frames[key] = len(d.Frames)
			}
			box.Frame, outer = cmp.Or(frames[key], box.Frame), key
		}
		switch zone := zones[v.Zone]; {
		case box.Frame == 0 && zone.Layer != nil:
			box.Note = "(" + *zone.Layer + ")"
		case box.Frame != 0 && zone.Kind == "folder":
			box.Label = strings.TrimPrefix(box.Label, zone.ID)
		}
	}
}

func zoneTitle(s *structure.Structure, zone *structure.Zone) string {
	switch {
	case s.Level == structure.NodeLevel || s.Level == structure.ServiceLevel: // its zone tells nothing
		return *cmp.Or(zone.Layer, new(string))
	case zone.Layer != nil:
		return zone.ID + " (" + *zone.Layer + ")"
	}
	return zone.ID
}

// mostInCycles bounds the search for the edges that close cycles. No picture of more can be read.
const mostInCycles = 2000

// closingEdges picks the lightest edges without which no cycle would be left.
func closingEdges(s *structure.Structure, boxOf map[string]int) map[*structure.Edge]bool {
	edges := slices.DeleteFunc(slices.Clone(s.Edges), func(e *structure.Edge) bool {
		return e.Cycle == nil || s.Cycles[*e.Cycle].OnePackage || e.BackEdge || e.TypeInversion
	})
	closing := map[*structure.Edge]bool{}
	if len(edges) == 0 || len(edges) > mostInCycles {
		return closing
	}
	weight := func(e *structure.Edge) int {
		if e.Kind == structure.Value {
			return e.Imports
		}
		return 0
	}
	slices.SortStableFunc(edges, func(a, b *structure.Edge) int { return weight(b) - weight(a) })
	order := graph.NewOrder(len(boxOf))
	for _, e := range edges {
		closing[e] = !order.Add(boxOf[e.From], boxOf[e.To])
	}
	return closing
}
