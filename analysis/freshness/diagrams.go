package freshness

import (
	"cmp"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/graph"
)

// box is a box of a diagram that stands for code.
type box struct {
	resolve.Target
	files []int32
}

// minFounded is how many arrows must be real dependencies before a flowchart is taken for a map of them.
const minFounded = 2

// judgeDiagram reports arrows only in a flowchart that is plainly one of
// dependencies. Most show data or control flow, and say nothing that can be checked.
func (c *docCheck) judgeDiagram(diagram prose.Diagram) (drifts []judgement) {
	boxes := map[string]*box{}
	drawn := map[int32]bool{}
	for _, arrow := range diagram.Arrows {
		for _, id := range []string{arrow.From, arrow.To} {
			if _, seen := boxes[id]; !seen {
				boxes[id] = c.boxOf(cmp.Or(diagram.Labels[id], id), arrow.Span.Start)
			}
			if boxes[id] != nil {
				for _, v := range boxes[id].files {
					drawn[v] = true
				}
			}
		}
	}
	var unfounded []prose.Arrow
	founded := 0
	for _, arrow := range diagram.Arrows {
		from, to := boxes[arrow.From], boxes[arrow.To]
		switch {
		case from == nil || to == nil || slices.Contains(from.files, to.files[0]) || slices.Contains(to.files, from.files[0]):
		case c.depends(from, to, drawn):
			founded++
		default:
			unfounded = append(unfounded, arrow)
		}
	}
	mostAreFounded := 2*founded > len(diagram.Arrows) && founded >= 2*len(unfounded)
	if founded < minFounded || !mostAreFounded {
		return nil
	}
	for _, arrow := range unfounded {
		from, to := boxes[arrow.From].ID(), boxes[arrow.To].ID()
		f := finding.New(finding.DiagramDrift, c.at(arrow.Span), arrow.From+" -> "+arrow.To,
			"the arrow from %s to %s has no dependency behind it: nothing in `%s` imports `%s`", arrow.From, arrow.To, from, to)
		drifts = append(drifts, judgement{at: arrow.Span, finding: f})
	}
	return drifts
}

func (c *docCheck) boxOf(label string, at int32) *box {
	targets := c.resolver.Words(label, at)
	if len(targets) != 1 || targets[0].Kind == resolve.Symbol {
		targets = c.resolver.Words(strings.ToLower(label), at)
	}
	if len(targets) != 1 || targets[0].Kind == resolve.Symbol {
		return nil
	}
	b := &box{Target: targets[0]}
	b.files = slices.DeleteFunc(b.Files(c.snapshot), func(v int32) bool { return c.snapshot.At(v).Facts == nil || c.snapshot.At(v).Class.IsTest() })
	if len(b.files) == 0 {
		return nil
	}
	return b
}

// depends reports whether one box reaches another by a declared edge, or by
// imports that pass only through files that the diagram leaves out.
func (c *docCheck) depends(from, to *box, drawn map[int32]bool) bool {
	if from.Kind == resolve.Node && to.Kind == resolve.Node && slices.ContainsFunc(c.snapshot.NodeGraph().Out(from.Node.Index), func(e graph.Edge) bool {
		return e.To == to.Node.Index && e.Cause.Kind == graph.Declared
	}) {
		return true
	}
	reached := false
	c.snapshot.FileGraph().Walk(graph.Dependents, func(e *graph.Edge) bool {
		_, inFrom := slices.BinarySearch(from.files, e.From)
		reached = reached || inFrom
		return !reached && !drawn[e.From] && !c.snapshot.At(e.From).Class.IsTest()
	}, to.files)
	return reached
}
