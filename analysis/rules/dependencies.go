package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/memo"
	"github.com/archls/archls/index/model"
)

// dependencies is the graph of a snapshot, in the forms that its rules share.
type dependencies struct {
	*index.Snapshot
	// importsOf undoes the graph's collapsing of a file's edges.
	importsOf func(file int32) []graph.Edge
	nodes     *index.NodeGraph
}

func newDependencies(snapshot *index.Snapshot) *dependencies {
	d := &dependencies{Snapshot: snapshot, nodes: snapshot.NodeGraph()}
	linker := snapshot.Linker(nil)
	d.importsOf = memo.Of(len(snapshot.Paths()), func(file int32) []graph.Edge {
		var edges []graph.Edge
		for _, link := range linker(d.Paths()[file]).Links {
			if to, ok := d.Vertex(link.To); ok && to != file {
				edges = append(edges, graph.Edge{From: file, To: to, Kind: link.Kind.String(),
					Cause: graph.CauseOf(file, link)})
			}
		}
		return edges
	})
	return d
}

func (d *dependencies) ownerOf(file int32) *model.Node { return d.Owner(d.Paths()[file]) }

// ends returns the nodes of an edge of the node graph.
func (d *dependencies) ends(e graph.Bundle) (from, to *model.Node) {
	return d.Model.Nodes[e.From], d.Model.Nodes[e.To]
}

// followed picks the edges between two different nodes that a policy follows.
func followed(edges []graph.Bundle, policy impact.Policy) []graph.Bundle {
	return slices.DeleteFunc(slices.Clone(edges), func(e graph.Bundle) bool { return e.From == e.To || !policy.Follows(&e.Edge) })
}

// declaredEdges lists the model's edges of the kinds that the rule counts.
func (j *judge) declaredEdges() []graph.Bundle {
	return followed(j.nodes.Declared, impact.Policy{Kinds: j.EdgeKinds})
}

// activePolicy follows the imports and the active declared edges, of the kinds that the rule counts.
func (j *judge) activePolicy() impact.Policy {
	return impact.Policy{Kinds: j.EdgeKinds, ActiveOnly: true}
}

// ofAllNodes joins what a function lists for each node.
func (d *dependencies) ofAllNodes(list func(*model.Node) []graph.Bundle) (all []graph.Bundle) {
	for _, node := range d.Model.Nodes {
		all = append(all, list(node)...)
	}
	return all
}

// counts reports whether the rule looks at an import's kind.
func (j *judge) counts(e *graph.Edge) bool {
	return len(j.ImportKinds) == 0 || slices.Contains(j.ImportKinds, e.Kind)
}

func (j *judge) countsKind(edgeKind string) bool {
	return len(j.EdgeKinds) == 0 || slices.Contains(j.EdgeKinds, edgeKind)
}

// imports starts a violation for each of a file's import statements that counts and is picked.
// The uses that need no import count as one per file used.
func (j *judge) imports(file int32, pick func(*graph.Edge) bool) []violation {
	var kept []graph.Edge
	var violations []violation
	for _, e := range j.importsOf(file) {
		repeats := func(k graph.Edge) bool {
			return k.Cause == e.Cause || (k.To == e.To && k.Cause.Kind != graph.Import && e.Cause.Kind != graph.Import)
		}
		if j.counts(&e) && pick(&e) && !slices.ContainsFunc(kept, repeats) {
			kept = append(kept, e)
			violations = append(violations, violation{
				cause: e.Cause,
				from:  append([]string{j.Paths()[e.From]}, j.namesOf(j.ownerOf(e.From))...),
				to:    append(j.spellings(e.Cause, j.Paths()[e.To]), j.namesOf(j.ownerOf(e.To))...),
			})
		}
	}
	return violations
}

// behind starts a violation for each thing that gives rise to an edge between nodes: its declaration, or its statements.
func (j *judge) behind(e graph.Bundle) []violation {
	from, to := j.ends(e)
	if e.Cause.Kind == graph.Declared {
		return []violation{{cause: e.Cause, from: j.namesOf(from), to: j.namesOf(to)}}
	}
	var violations []violation
	for i, pair := range e.Evidence {
		if i == 0 || pair.From != e.Evidence[i-1].From {
			violations = append(violations, j.imports(pair.From, func(e *graph.Edge) bool { return j.ownerOf(e.To) == to })...)
		}
	}
	return violations
}

// withWholes lists a node and those that it is part of, nearest first.
func withWholes(node *model.Node) []*model.Node {
	return append([]*model.Node{node}, node.Ancestors()...)
}

// namesOf lists a node's id, and those of the nodes that it is part of.
func (d *dependencies) namesOf(node *model.Node) []string {
	var ids []string
	if node != nil {
		for _, whole := range withWholes(node) {
			ids = append(ids, whole.ID.Value)
		}
	}
	return ids
}

var toSlashes = strings.NewReplacer("::", "/", ".", "/")

// spellings lists the ways in which a glob can mean an import: by the file that it leads to, if
// any, and as written. Where a language names modules, each module above that one is meant too,
// with slashes or without, and so is the file's path without its source root.
func (d *dependencies) spellings(cause graph.Cause, file string) []string {
	var names []string
	if file != "" {
		names = []string{file}
	}
	if cause.Kind != graph.Import {
		return names
	}
	importer := d.At(cause.File)
	spec := strings.Trim(importer.Facts.Imports[cause.Index].Spec, "<>")
	names = append(names, spec, spec+"/")
	if !slices.Contains([]string{".py", ".pyi", ".java", ".kt", ".rs"}, path.Ext(importer.Path)) {
		return names
	}
	modules := []string{spec}
	for _, use := range importer.Facts.Uses {
		if use.Import == cause.Index && file == "" && path.Ext(importer.Path) == ".py" { // from django import db
			modules = append(modules, spec+"."+use.Name)
		}
	}
	for _, module := range modules {
		slashed := toSlashes.Replace(module)
		names = append(names, module, slashed+"/", slashed)
		for at := range module {
			if module[at] == '.' || strings.HasPrefix(module[at:], "::") {
				names = append(names, module[:at])
			}
		}
	}
	return append(names, withoutRoots(file)...)
}

func withoutRoots(file string) (names []string) {
	for _, rest, _ := strings.Cut(file, "/"); strings.Contains(rest, "/"); _, rest, _ = strings.Cut(rest, "/") {
		names = append(names, rest)
	}
	return names
}

// needsEdges reports a rule whose kinds of edge the model does not have.
func (j *judge) needsEdges() {
	if !j.countsKind(model.DependsOn) && len(j.declaredEdges()) == 0 {
		j.matchesNothing(j.Name.Place, "no edge is of kind `%s`; imports are `%s`", strings.Join(j.EdgeKinds, "` or `"), model.DependsOn)
	}
}
