package rules

import (
	"fmt"
	"slices"

	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/model"
)

// side returns the node by which a matcher picks one end of an import: the file's owner,
// or a node that it is part of and the other end is not.
func (j *judge) side(m *model.Matcher, own, other *model.Node) *model.Node {
	for _, node := range j.chain[own.Index] {
		switch {
		case slices.Contains(m.Exclude, node.ID.Value):
			return nil
		case m.Match(node) && (node == own || !slices.Contains(j.chain[other.Index], node)):
			return node
		}
	}
	return nil
}

// forbidCrossings reports the imports from the rule's From to its To that are not allowed.
func (j *judge) forbidCrossings(allowed func(c *crossing, from, to *model.Node) bool) {
	for _, c := range j.crossings() {
		if from, to := j.side(&j.From, c.from, c.to), j.side(&j.To, c.to, c.from); from != nil && to != nil && from != to && !allowed(c, from, to) {
			for _, e := range j.importsAcross(c) {
				j.add(j.ofImport(e), "`%s` must not import `%s`", from.ID.Value, to.ID.Value)
			}
		}
	}
}

func (j *judge) deny() {
	if len(j.picks(&j.From)) == 0 || len(j.picks(&j.To)) == 0 {
		return
	}
	joined := map[[2]*model.Node]bool{}
	for _, e := range j.declaredEdges() {
		if slices.Contains(j.UnlessEdge, e.Kind) {
			joined[[2]*model.Node{e.from, e.to}] = true
		}
	}
	j.forbidCrossings(func(c *crossing, from, to *model.Node) bool {
		return (slices.Contains(j.UnlessEdge, model.PartOf) && from.IsPartOf(to)) || slices.ContainsFunc([][2]*model.Node{{from, to}, {c.from, c.to}, {from, c.to}, {c.from, to}},
			func(pair [2]*model.Node) bool { return joined[pair] })
	})
}

func (j *judge) forbid() {
	if len(j.picks(&j.From)) == 0 || len(j.picks(&j.To)) == 0 {
		return
	}
	j.needsEdges()
	for _, e := range j.declaredEdges() {
		if j.From.Match(e.from) && j.To.Match(e.to) {
			j.add(j.ofDeclared(e), "`%s` must have no `%s` edge to `%s`", e.Src.Value, e.Kind, e.Dst.Value)
		}
	}
	if j.countsKind(model.DependsOn) {
		j.forbidCrossings(func(c *crossing, _, _ *model.Node) bool { return j.toOwnPart(c) })
	}
}

func (j *judge) layers() {
	j.needsEdges()
	j.needsLayers()
	judge := func(from, to *model.Node, violations func() []violation) {
		upper, a := j.LayerOf(from)
		lower, b := j.LayerOf(to)
		if a == nil || b == nil || a == b || (upper < lower && (j.AllowSkip || lower == upper+1)) {
			return
		}
		ends := fmt.Sprintf("`%s` (layer %s) must not depend on `%s` (layer %s)", from.ID.Value, j.Layers[upper].Name, to.ID.Value, j.Layers[lower].Name)
		if upper == lower && (a.IsPartOf(b) || b.IsPartOf(a) || (j.AllowSameLayer && len(j.Exemptions) == 0)) {
			return
		}
		for _, v := range violations() {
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
	for _, e := range j.declaredEdges() {
		if e.Lifecycle == model.Active {
			judge(e.from, e.to, func() []violation { return []violation{j.ofDeclared(e)} })
		}
	}
	for _, c := range j.crossings() {
		if j.countsKind(model.DependsOn) && !j.toOwnPart(c) {
			judge(c.from, c.to, func() (violations []violation) {
				for _, e := range j.importsAcross(c) {
					violations = append(violations, j.ofImport(e))
				}
				return violations
			})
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
		case f.Test:
			tests = append(tests, int32(v))
		default:
			code = append(code, int32(v))
		}
	}
	if len(code) == 0 {
		code = tests
	}
	if len(code) == 0 && len(j.FromFiles) > 0 {
		j.matchesNothing(j.FromFiles[0].Place, "no source file fits `%s`", j.FromFiles[0].Value)
	}
	forbidden := func(cause graph.Cause, file string) bool {
		return slices.ContainsFunc(j.spellings(cause, file), j.ToFiles.Match)
	}
	for _, file := range code {
		name, reported := j.Paths()[file], map[graph.Cause]bool{}
		for _, e := range j.statements(file, func(e *graph.Edge) bool { return forbidden(e.Cause, j.Paths()[e.To]) }) {
			reported[e.Cause] = true
			j.add(j.ofImport(e), "`%s` must not import `%s`", name, j.Paths()[e.To])
		}
		for i, imported := range j.At(file).Facts.Imports {
			cause := graph.Cause{Kind: graph.Import, File: file, Index: int32(i)}
			if !reported[cause] && j.counts(&graph.Edge{Kind: imported.Kind.String()}) && forbidden(cause, "") {
				j.add(violation{cause: cause, from: append([]string{name}, j.namesOf(j.ownerOf(file))...), to: j.spellings(cause, "")},
					"`%s` must not import `%s`", name, imported.Spec)
			}
		}
	}
}
