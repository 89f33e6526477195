package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/text"
)

func ofNode(node *model.Node) violation {
	return violation{place: node.ID.Place, from: []string{node.ID.Value}}
}

func (j *judge) require() {
	for _, node := range j.picks(&j.From) {
		if !node.Implied && !slices.ContainsFunc(j.nodes.Out(node.Index), func(e graph.Edge) bool { return j.countsKind(e.Kind) && j.To.Match(j.Model.Nodes[e.To]) }) {
			edge := "an edge"
			if len(j.EdgeKinds) > 0 {
				edge = "a `" + strings.Join(j.EdgeKinds, "` or `") + "` edge"
			}
			j.add(ofNode(node), "`%s` needs %s to %s", node.ID.Value, edge, &j.To)
		}
	}
}

// symbolsIn counts the functions and types at the top of a production file.
func symbolsIn(f *index.File) (count int) {
	if f.Facts == nil || f.Class.IsTest() {
		return 0
	}
	for _, decl := range f.Facts.Decls {
		if decl.Owner == "" && decl.Kind <= lang.Interface {
			count++
		}
	}
	return count
}

func (j *judge) checkSize() {
	for _, node := range j.picks(&j.From) {
		files, symbols := 0, 0
		for _, v := range resolve.OfNode(node).Files(j.Snapshot) {
			if f := j.At(v); f.Facts != nil && !f.Class.IsTest() {
				files, symbols = files+1, symbols+symbolsIn(f)
			}
		}
		over := func(what string, count, limit int) {
			if v := ofNode(node); limit >= 0 && count > limit {
				v.to = []string{what}
				j.add(v, "`%s` has %d %s, more than %d", node.ID.Value, count, what, limit)
			}
		}
		over("symbols", symbols, j.MaxSymbols)
		over("files", files, j.MaxFiles)
	}
}

// withDocCoverage adds what depends on the verdicts of docs, which change without the graph.
func (o *outcome) withDocCoverage(snapshot *index.Snapshot, docs freshness.Statuses) *outcome {
	if o.Type != model.Check || o.MinDocCoverage <= 0 {
		return o
	}
	o = &outcome{Rule: o.Rule, violations: slices.Clone(o.violations), used: slices.Clone(o.used), idle: o.idle}
	for _, node := range snapshot.Model.Nodes {
		if !o.From.Match(node) || node.Implied {
			continue
		}
		var names []string
		for _, doc := range node.Docs {
			names = append(names, doc.Value)
		}
		v, sound := ofNode(node), len(names)-len(docs.Stale(names))
		v.to = []string{"docs"}
		if len(names) == 0 {
			o.add(v, "`%s` has no doc", node.ID.Value)
		} else if float64(sound)/float64(len(names)) < o.MinDocCoverage {
			o.add(v, "%d of the %d docs of `%s` are stale or missing, and %.0f%% must not be", len(names)-sound, len(names), node.ID.Value, 100*o.MinDocCoverage)
		}
	}
	return o
}

func annotated(f *index.File, keys ...string) bool {
	return slices.ContainsFunc(f.Facts.Annotations, func(a lang.Annotation) bool { return slices.Contains(keys, a.Key) })
}

// isSource reports whether a node names the file itself.
func isSource(node *model.Node, file string) bool {
	return node != nil && slices.ContainsFunc(node.Sources, func(source model.LocatedString) bool { return source.Value == file })
}

func (j *judge) ofFile(v int32) violation {
	return violation{cause: graph.Cause{File: v}, from: append([]string{j.Paths()[v]}, j.namesOf(j.ownerOf(v))...)}
}

// moduleCoverage wants each module in a node of its own. A domain, or a node for the whole root, is too wide for that.
func (j *judge) moduleCoverage() {
	root, modules := j.SourceRoot.Value, 0
	for v, end := j.Below(root); v < end; v++ {
		f, owner := j.At(v), j.ownerOf(v)
		if f.Facts == nil || f.Class.IsTest() {
			continue
		}
		modules++
		// As in Beadloom, a Python module counts even if it declares nothing.
		count := symbolsIn(f)
		small := count < j.MinSymbols && (count > 0 || path.Ext(f.Path) != ".py")
		if small || j.Skip.Match(f.Path) || annotated(f, "feature", "component") || isSource(owner, f.Path) {
			continue
		}
		if owner == nil {
			j.add(j.ofFile(v), "`%s` belongs to no node", f.Path)
		} else if owner.Kind == "domain" || slices.ContainsFunc(owner.Sources, func(source model.LocatedString) bool { return text.Within(root, source.Value) }) {
			j.add(j.ofFile(v), "`%s` belongs to no node more specific than `%s`", f.Path, owner.ID.Value)
		}
	}
	if modules == 0 {
		j.matchesNothing(j.SourceRoot.Place, "there is no source file in `%s`", root)
	}
}

// featureCandidates finds the large files that a node keeps for itself. Where a project
// annotates its code, only those count that say they are the domain's.
func (j *judge) featureCandidates() {
	annotates := slices.ContainsFunc(j.All(), func(f *index.File) bool { return f.Facts != nil && annotated(f, "domain") })
	for _, node := range j.picks(&j.From) {
		for _, v := range j.Owned(node) {
			f := j.At(v)
			count := symbolsIn(f)
			if count == 0 || count < j.MinSymbols || j.Skip.Match(f.Path) || annotated(f, "feature") || isSource(node, f.Path) {
				continue
			}
			if !annotates || slices.ContainsFunc(f.Facts.Annotations, func(a lang.Annotation) bool { return a.Key == "domain" && a.Value == node.ID.Value }) {
				j.add(j.ofFile(v), "`%s` has %d symbols, and is in no feature of `%s`", f.Path, count, node.ID.Value)
			}
		}
	}
}
