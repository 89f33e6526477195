package rules

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/memo"
	"github.com/archls/archls/index/model"
)

// dependencies is the graph of a snapshot, in the forms that its rules share.
type dependencies struct {
	*index.Snapshot
	// crossings lists the pairs of nodes that production code imports across, in the model's order.
	crossings func() []*crossing
	// importsOf undoes the graph's collapsing of a file's edges.
	importsOf func(file int32) []graph.Edge
	// chain holds each node with those that it is part of, nearest first.
	chain [][]*model.Node
}

// crossing is the edges from the files of one node to those of another.
type crossing struct {
	from, to *model.Node
	files    []int32
}

func newDependencies(snapshot *index.Snapshot) *dependencies {
	d := &dependencies{Snapshot: snapshot}
	d.crossings = sync.OnceValue(d.findCrossings)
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
	for _, node := range snapshot.Model.Nodes {
		d.chain = append(d.chain, append([]*model.Node{node}, node.Ancestors()...))
	}
	return d
}

func (d *dependencies) ownerOf(file int32) *model.Node { return d.Owner(d.Paths()[file]) }

func (d *dependencies) findCrossings() []*crossing {
	var all []*crossing
	for _, from := range d.Model.Nodes {
		byTarget := map[int32]*crossing{}
		for _, file := range d.Owned(from) {
			for _, e := range d.FileGraph().Out(file) {
				to := d.ownerOf(e.To)
				if to == nil || to == from || d.At(file).Test {
					continue
				}
				if byTarget[to.Index] == nil {
					byTarget[to.Index] = &crossing{from: from, to: to}
				}
				if c := byTarget[to.Index]; len(c.files) == 0 || c.files[len(c.files)-1] != file {
					c.files = append(c.files, file)
				}
			}
		}
		for _, to := range slices.Sorted(maps.Keys(byTarget)) {
			all = append(all, byTarget[to])
		}
	}
	return all
}

// toOwnPart reports whether a crossing goes from a node into itself, which gives no edge.
func (d *dependencies) toOwnPart(c *crossing) bool {
	return slices.Contains(d.chain[c.to.Index], c.from)
}

// counts reports whether the rule looks at an import's kind.
func (j *judge) counts(e *graph.Edge) bool {
	return len(j.ImportKinds) == 0 || slices.Contains(j.ImportKinds, e.Kind)
}

func (j *judge) countsKind(edgeKind string) bool {
	return len(j.EdgeKinds) == 0 || slices.Contains(j.EdgeKinds, edgeKind)
}

// statements keeps, of a file's imports that count and are picked, one edge per statement.
// The uses that need no import count as one per file used.
func (j *judge) statements(file int32, pick func(*graph.Edge) bool) []graph.Edge {
	var kept []graph.Edge
	for _, e := range j.importsOf(file) {
		if j.counts(&e) && pick(&e) && !slices.ContainsFunc(kept, func(k graph.Edge) bool {
			return k.Cause == e.Cause || (k.To == e.To && k.Cause.Kind != graph.Import && e.Cause.Kind != graph.Import)
		}) {
			kept = append(kept, e)
		}
	}
	return kept
}

// importsAcross lists the statements behind a crossing.
func (j *judge) importsAcross(c *crossing) []graph.Edge {
	var edges []graph.Edge
	for _, file := range c.files {
		edges = append(edges, j.statements(file, func(e *graph.Edge) bool { return j.ownerOf(e.To) == c.to })...)
	}
	return edges
}

// namesOf lists a node's id, and those of the nodes that it is part of.
func (d *dependencies) namesOf(node *model.Node) []string {
	var ids []string
	if node != nil {
		for _, whole := range d.chain[node.Index] {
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

// ofImport starts a violation by an edge of the file graph.
func (d *dependencies) ofImport(e graph.Edge) violation {
	return violation{
		cause: e.Cause,
		from:  append([]string{d.Paths()[e.From]}, d.namesOf(d.ownerOf(e.From))...),
		to:    append(d.spellings(e.Cause, d.Paths()[e.To]), d.namesOf(d.ownerOf(e.To))...),
	}
}

// declared is an edge of the model between two of its nodes.
type declared struct {
	model.Edge
	from, to *model.Node
	cause    graph.Cause
}

// declaredEdges lists the edges of the kinds that the rule counts.
func (j *judge) declaredEdges() []declared {
	var edges []declared
	for i, e := range j.Model.Edges {
		if from, to := j.Model.Node(e.Src.Value), j.Model.Node(e.Dst.Value); from != nil && to != nil && from != to && j.countsKind(e.Kind) {
			edges = append(edges, declared{e, from, to, graph.Cause{Kind: graph.Declared, Index: int32(i)}})
		}
	}
	return edges
}

func (d *dependencies) ofDeclared(e declared) violation {
	return violation{cause: e.cause, from: d.namesOf(e.from), to: d.namesOf(e.to)}
}

// needsEdges reports a rule whose kinds of edge the model does not have.
func (j *judge) needsEdges() {
	if !j.countsKind(model.DependsOn) && len(j.declaredEdges()) == 0 {
		j.matchesNothing(j.Name.Place, "no edge is of kind `%s`; imports are `%s`", strings.Join(j.EdgeKinds, "` or `"), model.DependsOn)
	}
}
