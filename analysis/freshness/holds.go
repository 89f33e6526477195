package freshness

// A held doc always answers for the code that it names. Whether it also answers for
// the surface of a node, all its public symbols, is up to the model's `holds`.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/state/review"
	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/yamldoc"
)

// isSurfaceNode reports whether the doc answers for a node's surface, and its baseline can tell of that.
func (c *docCheck) isSurfaceNode(node *model.Node) bool {
	return slices.Contains(c.nodes, node) && c.snapshot.Model.HoldsSurface(node) && !c.reviewLacks(node)
}

func (c *docCheck) surfaceNodes() []*model.Node {
	return slices.DeleteFunc(slices.Clone(c.nodes), func(node *model.Node) bool { return !c.isSurfaceNode(node) })
}

func (c *docCheck) reviewLacks(node *model.Node) bool {
	return c.reviewed != nil && c.reviewed.stored.LacksSurface(node.ID.Value)
}

// noteUnreviewedSurface leaves a doc unverified if it has come to answer for a surface that its review left out.
func (c *docCheck) noteUnreviewedSurface() {
	for _, node := range c.nodes {
		if c.snapshot.Model.HoldsSurface(node) && c.reviewLacks(node) {
			c.gaps.doubt(fmt.Errorf("it was reviewed under `holds: named`, and now answers for all of `%s`; review it again", node.ID.Value))
		}
	}
}

// recordHolds says in a new review whose surface it has, unless that is every node's.
func (c *docCheck) recordHolds(recorded *review.Review) {
	surfaces := c.surfaceNodes()
	recorded.Named = c.snapshot.Model.Holds.Value == model.Named || len(surfaces) < len(c.nodes)
	for _, node := range surfaces {
		recorded.Surfaces = append(recorded.Surfaces, node.ID.Value)
	}
}

const holdsNamed = "holds: " + model.Named

// offerNamed adds to a finding about a node's surface how to hold the doc to less.
func (c *docCheck) offerNamed(f finding.Finding, node *model.Node) finding.Finding {
	holds := c.snapshot.Model.HoldsOf(node)
	where := "in " + model.RootFile
	if node.Holds.Value != "" {
		where = "on `" + node.ID.Value + "`"
	}
	f.Message += "; to check only what the doc names, set `" + holdsNamed + "` " + where
	fix := finding.Fix{Title: "Set " + holdsNamed + " " + strings.ReplaceAll(where, "`", "")}
	var edit text.Edit
	var ok bool
	switch {
	case holds.Value != "":
		edit, ok = yamldoc.InSyntax(c.snapshot.Text(holds.Path), text.Edit{Place: holds.Place, New: model.Named})
	case c.exists(model.RootFile):
		edit, ok = c.insertHolds()
	default:
		fix.Create = model.RootFile
		edit, ok = text.Edit{Place: text.Place{Path: model.RootFile}, New: holdsNamed + "\n"}, true
	}
	if ok {
		fix.Edits = []text.Edit{edit}
		f.Fixes = append(f.Fixes, fix)
	}
	return f
}

// insertHolds puts the setting above the first key of the root model, if that starts a line.
func (c *docCheck) insertHolds() (text.Edit, bool) {
	file := c.snapshot.File(model.RootFile)
	if file == nil || file.YAML == nil || len(file.YAML.Documents) == 0 {
		return text.Edit{}, false
	}
	entries := file.YAML.Documents[0].Pairs()
	hasKey := slices.ContainsFunc(entries, func(entry yamldoc.Entry) bool { return entry.Key.Text == "holds" })
	if len(entries) == 0 || hasKey {
		return text.Edit{}, false
	}
	content := c.snapshot.Text(model.RootFile)
	start := entries[0].Key.Span.Start
	if start > 0 && content[start-1] != '\n' {
		return text.Edit{}, false
	}
	lineEnd := "\n"
	if strings.Contains(content, "\r\n") {
		lineEnd = "\r\n"
	}
	return text.Edit{Place: text.Place{Path: model.RootFile, Span: text.Span{Start: start, End: start}}, New: holdsNamed + lineEnd}, true
}
