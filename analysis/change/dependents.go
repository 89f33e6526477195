package change

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/parallel"
	"github.com/archls/archls/index/source"
)

// Dependents is the files that reach the change, without tests and the changed files themselves.
type Dependents struct {
	Direct     int `json:"direct"`
	Transitive int `json:"transitive"`
	// ByNode has the most affected first.
	ByNode []Group `json:"by_node"`
	// Arrows join the groups, from a dependent to what it reaches the change through.
	Arrows []Arrow `json:"arrows"`
}

// Group is the affected files of a node, or where no node owns them, of a folder.
type Group struct {
	Node string `json:"node"`
	// Distance is the fewest imports between one of its files and the change.
	Distance   int      `json:"distance"`
	Changed    []string `json:"changed"`
	Direct     []string `json:"direct"`
	Transitive []string `json:"transitive"`

	node *model.Node
}

// Arrow counts the imports from one group to another.
type Arrow struct {
	From    string `json:"from"`
	To      string `json:"to"`
	Imports int    `json:"imports"`
}

// mostSymbols bounds the look-ups of users, each of which links its importers again.
const mostSymbols = 2000

// findDependents walks the graph as it is after the change. What is gone has no edges
// there, so its users come from the graph as it was.
func (a *analyzer) findDependents(ctx context.Context) (err error) {
	before := a.Snapshot
	if slices.ContainsFunc(a.edits, func(e *edit) bool {
		return (e.OldPath != "" && e.OldPath != e.Path) || slices.ContainsFunc(e.symbols, func(s Symbol) bool { return s.How == lang.Removed })
	}) {
		if before, err = a.diff.Before(); err != nil {
			return err
		}
	}
	a.findUsers(ctx, before)
	a.distance = map[int32]int{}
	var queue []int32
	reach := func(name string, distance int) {
		if v, ok := a.Vertex(name); ok {
			if _, seen := a.distance[v]; !seen {
				a.distance[v], queue = distance, append(queue, v)
			}
		}
	}
	for _, e := range a.edits {
		if !e.file.Test && !e.file.Cosmetic {
			reach(e.Path, 0)
		}
	}
	for _, e := range a.edits {
		if v, ok := before.Vertex(e.OldPath); ok && before != a.Snapshot && (e.OldPath != e.Path || len(e.symbols) > 0) {
			for _, edge := range before.FileGraph().In(v) {
				importer := before.Paths()[edge.From]
				a.former = append(a.former, importer)
				if e.file.Status == "renamed" && edge.Cause.Kind != graph.Trace && a.IsFile(importer) && !a.changed(importer) && !a.imports(importer, e.Path) {
					a.stranded = append(a.stranded, importer)
				}
			}
		}
	}
	for _, s := range a.Symbols { // in C, a definition's users include only its header
		a.former = append(a.former, s.Dependents...)
	}
	for _, name := range a.former {
		if !IsTest(name) {
			reach(name, 1)
		}
	}
	for i := 0; i < len(queue); i++ {
		for _, e := range a.FileGraph().In(queue[i]) {
			if f := a.At(e.From); !f.Test && e.Cause.Kind != graph.Trace {
				reach(f.Path, a.distance[queue[i]]+1)
			}
		}
	}
	a.group(queue)
	return before.Lacking()
}

func (a *analyzer) imports(importer, file string) bool {
	v, _ := a.Vertex(importer)
	return slices.ContainsFunc(a.FileGraph().Out(v), func(e graph.Edge) bool { return a.Paths()[e.To] == file })
}

func (a *analyzer) findUsers(ctx context.Context, before *index.Snapshot) {
	a.Symbols = []Symbol{}
	oldPaths := map[string]string{}
	for _, e := range a.edits {
		a.Symbols = append(a.Symbols, e.symbols...)
		oldPaths[e.Name()] = e.OldPath
	}
	if len(a.Symbols) > mostSymbols {
		a.Unknown = append(a.Unknown, fmt.Sprintf("Users were looked up for only the first %d of %d changed symbols", mostSymbols, len(a.Symbols)))
	}
	parallel.Each(ctx, min(len(a.Symbols), mostSymbols), func(i int) {
		s := &a.Symbols[i]
		in, t := a.Snapshot, resolve.Target{Kind: resolve.Symbol, Path: s.Path, Decl: s.decl}
		if s.How == lang.Removed {
			in, t.Path = before, oldPaths[s.Path]
		}
		if f := in.File(t.Path); f != nil && f.Facts != nil {
			for _, name := range impact.Users(in, t) {
				if !IsTest(name) && a.IsFile(name) {
					s.Dependents = append(s.Dependents, name)
				}
			}
		}
	})
}

func (a *analyzer) groupOf(name string) (string, *model.Node) {
	if node := a.Owner(name); node != nil {
		return node.ID.Value, node
	}
	return path.Dir(name) + "/", nil
}

func (a *analyzer) group(reached []int32) {
	groups, arrows := map[string]*Group{}, map[[2]string]int{}
	at := func(name string, distance int) *Group {
		id, node := a.groupOf(name)
		if groups[id] == nil {
			groups[id] = &Group{id, distance, []string{}, []string{}, []string{}, node}
		}
		groups[id].Distance = min(groups[id].Distance, distance)
		return groups[id]
	}
	for _, e := range a.edits {
		if v, ok := a.Vertex(e.Path); e.isCode() || (!e.file.Cosmetic && !e.file.Test && (a.Owner(e.Name()) != nil || (ok && len(a.FileGraph().In(v)) > 0 && a.At(v).Item == nil))) {
			g := at(e.Name(), 0)
			g.Changed = append(g.Changed, e.Name())
		}
	}
	for _, v := range slices.Sorted(slices.Values(reached)) {
		name, distance := a.Paths()[v], a.distance[v]
		if distance == 0 {
			continue
		}
		g := at(name, distance)
		if distance == 1 {
			g.Direct = append(g.Direct, name)
			a.Dependents.Direct = a.Dependents.Direct + 1
		} else {
			g.Transitive = append(g.Transitive, name)
			a.Dependents.Transitive = a.Dependents.Transitive + 1
		}
		for _, e := range a.FileGraph().Out(v) {
			if nearer, ok := a.distance[e.To]; ok && nearer < distance {
				if to, _ := a.groupOf(a.Paths()[e.To]); to != g.Node {
					arrows[[2]string{g.Node, to}]++
				}
			}
		}
	}
	a.Dependents.ByNode, a.Dependents.Arrows = []Group{}, []Arrow{}
	for _, id := range slices.Sorted(maps.Keys(groups)) {
		a.Dependents.ByNode = append(a.Dependents.ByNode, *groups[id])
	}
	slices.SortStableFunc(a.Dependents.ByNode, func(a, b Group) int {
		return cmp.Or(a.Distance-b.Distance, len(b.Direct)-len(a.Direct), len(b.Transitive)-len(a.Transitive))
	})
	for ends, imports := range arrows {
		a.Dependents.Arrows = append(a.Dependents.Arrows, Arrow{ends[0], ends[1], imports})
	}
	slices.SortFunc(a.Dependents.Arrows, func(a, b Arrow) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To)) })
}

// Check is a CI check, with the affected nodes that name it.
type Check struct {
	Name  string   `json:"name"`
	Nodes []string `json:"nodes"`
}

// findChecks takes those of each affected node, of what it is part of, and of the nodes declared to depend on it.
func (a *analyzer) findChecks() {
	var nodes []*model.Node
	add := func(node *model.Node) {
		if node != nil && !slices.Contains(nodes, node) {
			nodes = append(nodes, node)
		}
	}
	for _, g := range a.Dependents.ByNode {
		add(g.node)
	}
	for i := 0; i < len(nodes); i++ {
		for _, e := range a.NodeGraph().In(nodes[i].Index) {
			if e.Cause.Kind == graph.Declared && e.Kind != model.PartOf && a.Model.Edges[e.Cause.Index].Lifecycle != "dead" {
				add(a.Model.Nodes[e.From])
			}
		}
	}
	for _, e := range a.edits {
		add(a.Owner(e.Name()))
	}
	naming := map[string][]string{}
	for _, node := range nodes {
		for _, whole := range append(node.Ancestors(), node) {
			for _, check := range whole.Checks {
				naming[check] = append(naming[check], whole.ID.Value)
			}
		}
	}
	a.Checks = []Check{}
	for _, name := range slices.Sorted(maps.Keys(naming)) {
		a.Checks = append(a.Checks, Check{name, sorted(naming[name])})
	}
}

func (a *analyzer) noteGaps() {
	a.Unknown = append(a.Unknown, a.Change.Gaps...)
	var extensions []string
	for _, e := range a.edits {
		if e.Submodule {
			a.Unknown = append(a.Unknown, "What changed in the submodule `"+e.Name()+"` is unknown")
		} else if source.LacksParser(e.Name()) && !e.file.Test {
			extensions = append(extensions, path.Ext(e.Name()))
		}
	}
	if len(extensions) > 0 {
		a.Unknown = append(a.Unknown, "There is no parser for "+strings.Join(sorted(extensions), ", ")+", so their dependents and tests are unknown")
	}
	a.Unknown = append(a.Unknown, a.UnseenCode()...)
	if n := a.UnresolvedCount(); n > 0 {
		a.Unknown = append(a.Unknown, fmt.Sprintf("Unresolved imports in the workspace: %d", n))
	}
}
