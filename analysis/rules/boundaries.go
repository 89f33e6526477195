package rules

import (
	"fmt"
	"slices"

	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/model"
)

// side returns the node by which a matcher picks one end of an import: the file's owner,
// or a node that it is part of and the other end is not.
func (j *judge) side(m *model.Matcher, own, other *model.Node) *model.Node {
	for _, node := range withWholes(own) {
		switch {
		case slices.Contains(m.Exclude, node.ID.Value):
			return nil
		case m.Match(node) && (node == own || (node != other && !other.IsPartOf(node))):
			return node
		}
	}
	return nil
}

// forbidCrossings reports the imports from the rule's From to its To that are not allowed.
func (j *judge) forbidCrossings(crossings []graph.Bundle, allowed func(c graph.Bundle, from, to *model.Node) bool) {
	for _, c := range crossings {
		importer, imported := j.ends(c)
		if from, to := j.side(&j.From, importer, imported), j.side(&j.To, imported, importer); from != nil && to != nil && from != to && !allowed(c, from, to) {
			for _, v := range j.behind(c) {
				j.add(v, "`%s` must not import `%s`", from.ID.Value, to.ID.Value)
			}
		}
	}
}

func (j *judge) deny() {
	if len(j.picks(&j.From)) > 0 && len(j.picks(&j.To)) > 0 {
		j.denyCrossings(j.ofAllNodes(j.nodes.Crossings))
	}
}

func (j *judge) denyCrossings(crossings []graph.Bundle) {
	j.forbidCrossings(crossings, func(c graph.Bundle, from, to *model.Node) bool {
		joins := func(e graph.Edge) bool {
			isDeclared := e.Cause.Kind == graph.Declared && e.From != e.To && j.countsKind(e.Kind)
			return isDeclared && slices.Contains(j.UnlessEdge, e.Kind) && (e.To == to.Index || e.To == c.To)
		}
		isJoined := slices.ContainsFunc(j.nodes.Out(from.Index), joins) || slices.ContainsFunc(j.nodes.Out(c.From), joins)
		return isJoined || (slices.Contains(j.UnlessEdge, model.PartOf) && from.IsPartOf(to))
	})
}

func (j *judge) forbid() {
	if len(j.picks(&j.From)) == 0 || len(j.picks(&j.To)) == 0 {
		return
	}
	j.needsEdges()
	for _, e := range j.declaredEdges() {
		if from, to := j.ends(e); j.From.Match(from) && j.To.Match(to) {
			j.add(j.behind(e)[0], "`%s` must have no `%s` edge to `%s`", from.ID.Value, e.Kind, to.ID.Value)
		}
	}
	j.forbidDependencies(j.ofAllNodes(j.nodes.Crossings))
}

func (j *judge) forbidDependencies(crossings []graph.Bundle) {
	if j.countsKind(model.DependsOn) {
		j.forbidCrossings(crossings, func(c graph.Bundle, _, _ *model.Node) bool {
			return j.Model.Nodes[c.To].IsPartOf(j.Model.Nodes[c.From])
		})
	}
}

func (j *judge) layers() {
	j.needsEdges()
	j.needsLayers()
	j.holdToLayers(followed(append(j.ofAllNodes(j.nodes.Imports), j.nodes.Declared...), j.activePolicy()))
}

func (j *judge) holdToLayers(edges []graph.Bundle) {
	for _, e := range edges {
		from, to := j.ends(e)
		upper, a := j.LayerOf(from)
		lower, b := j.LayerOf(to)
		if a == nil || b == nil || a == b || (upper < lower && (j.AllowSkip || lower == upper+1)) {
			continue
		}
		ends := fmt.Sprintf("`%s` (layer %s) must not depend on `%s` (layer %s)", from.ID.Value, j.Layers[upper].Name, to.ID.Value, j.Layers[lower].Name)
		if upper == lower && (a.IsPartOf(b) || b.IsPartOf(a) || (j.AllowSameLayer && len(j.Exemptions) == 0)) {
			continue
		}
		for _, v := range j.behind(e) {
			switch {
			case upper > lower:
				j.add(v, "%s, which is above it", ends)
			case upper < lower:
				j.add(v, "%s, which skips %s", ends, j.Layers[upper+1].Name)
			case !j.AllowSameLayer:
				j.add(v, "%s, which is beside it", ends)
			default:
				j.excuses(v) // Beadloom needs this exemption, so it is not unused
			}
		}
	}
}

// needsLayers reports empty layers. While two others have nodes, one may just be kept for later.
func (j *judge) needsLayers() {
	empty := slices.DeleteFunc(slices.Clone(j.Layers), func(l model.Layer) bool { return slices.ContainsFunc(j.Model.Nodes, l.Match) })
	for _, layer := range empty {
		if len(j.Layers)-len(empty) < 2 {
			j.matchesNothing(layer.Place, "the model lacks %s", &layer.Matcher)
			continue
		}
		f := finding.New(finding.UnmatchedRule, layer.Place, j.Name.Value, "layer %s of rule `%s` is empty: the model lacks %s", layer.Name, j.Name.Value, &layer.Matcher)
		f.Severity = finding.Info
		j.idle = append(j.idle, f)
	}
}

// forbidImport leaves tests alone, unless the rule is about nothing else.
func (j *judge) forbidImport() {
	var code, tests []int32
	for v, f := range j.All() {
		switch {
		case f.Facts == nil || !j.FromFiles.Match(f.Path):
		case f.Class.IsTest():
			tests = append(tests, int32(v))
		default:
			code = append(code, int32(v))
		}
	}
	if len(code) == 0 {
		code, j.isAboutTests = tests, true
	}
	if len(code) == 0 && len(j.FromFiles) > 0 {
		j.matchesNothing(j.FromFiles[0].Place, "no source file fits `%s`", j.FromFiles[0].Value)
	}
	for _, file := range code {
		j.forbidImportsOf(file)
	}
}

func (j *judge) forbidImportsOf(file int32) {
	forbidden := func(cause graph.Cause, file string) bool {
		return slices.ContainsFunc(j.spellings(cause, file), j.ToFiles.Match)
	}
	name, reported := j.Paths()[file], map[graph.Cause]bool{}
	for _, v := range j.imports(file, func(e *graph.Edge) bool { return forbidden(e.Cause, j.Paths()[e.To]) }) {
		reported[v.cause] = true
		j.add(v, "`%s` must not import `%s`", name, v.to[0])
	}
	for i, imported := range j.At(file).Facts.Imports {
		cause := graph.Cause{Kind: graph.Import, File: file, Index: int32(i)}
		if !reported[cause] && imported.Form == lang.Stated && j.counts(&graph.Edge{Kind: imported.Kind.String()}) && forbidden(cause, "") {
			j.add(violation{cause: cause, from: append([]string{name}, j.namesOf(j.ownerOf(file))...), to: j.spellings(cause, "")},
				"`%s` must not import `%s`", name, imported.Spec)
		}
	}
}
