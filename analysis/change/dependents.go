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
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/model"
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

// findDependents walks the graphs as they are after the change. What is gone has no edges
// there, so its users come from the graphs as they were.
func (a *analyzer) findDependents(ctx context.Context) (err error) {
	a.Symbols, a.before = []Symbol{}, a.Snapshot
	for _, e := range a.edits {
		a.Symbols = append(a.Symbols, e.symbols...)
	}
	needsPast := slices.ContainsFunc(a.Symbols, func(s Symbol) bool { return s.needsPast() })
	if needsPast || slices.ContainsFunc(a.edits, (*edit).leavesItsPath) {
		if a.before, err = a.diff.Before(); err != nil {
			return err
		}
	}
	a.findMoves()
	a.findUsers(ctx)
	a.findBreaks()
	var formerImporters []string
	for _, e := range a.edits {
		if e.file.Test || e.file.Cosmetic {
			a.seeds.Tidied = append(a.seeds.Tidied, e.Name())
		} else {
			a.seeds.Changed = append(a.seeds.Changed, e.Name())
		}
		importers := a.formerImporters(e)
		a.seeds.Users = append(a.seeds.Users, importers...)
		if e.leavesItsPath() {
			formerImporters = append(formerImporters, importers...)
			a.stranded = append(a.stranded, slices.DeleteFunc(importers, func(importer string) bool { return !a.isStranded(importer, e) })...)
		}
	}
	for _, s := range a.Symbols { // in C, a definition's users include only its header
		a.seeds.Users = append(a.seeds.Users, s.Dependents...)
	}
	a.reached = a.seeds.Dependents(a.Snapshot)
	a.spread = a.spreadFromSymbols(ctx)
	walked := a.spread.Graph()
	a.group(walked, impact.Seeds{Changed: a.seeds.Changed, Users: formerImporters}.DependentsIn(a.Snapshot, walked))
	return a.before.Lacking()
}

// leavesItsPath reports whether the file was moved or deleted.
func (e *edit) leavesItsPath() bool { return e.OldPath != "" && e.OldPath != e.Path }

func (a *analyzer) formerImporters(e *edit) (importers []string) {
	if v, ok := a.before.Vertex(e.OldPath); ok && a.before != a.Snapshot && (e.leavesItsPath() || len(e.symbols) > 0) {
		for _, edge := range a.before.FileGraph().In(v) {
			if edge.Cause.Kind != graph.Trace {
				importers = append(importers, a.before.Paths()[edge.From])
			}
		}
	}
	return importers
}

// isStranded reports whether a file that imported one which moved or went has not followed.
func (a *analyzer) isStranded(importer string, e *edit) bool {
	v, exists := a.Vertex(importer)
	if !exists {
		return false
	}
	was, _ := a.before.Vertex(importer)
	if len(a.Unresolved(v)) > len(a.before.Unresolved(was)) {
		return true
	}
	return e.file.Status == "renamed" && !a.changed(importer) && !a.imports(importer, e.Path)
}

func (a *analyzer) imports(importer, file string) bool {
	v, _ := a.Vertex(importer)
	return slices.ContainsFunc(a.FileGraph().Out(v), func(e graph.Edge) bool { return a.Paths()[e.To] == file })
}

func (a *analyzer) groupOf(name string) (string, *model.Node) {
	if node := a.Owner(name); node != nil {
		return node.ID.Value, node
	}
	return path.Dir(name) + "/", nil
}

// isGrouped reports whether a changed file is listed under its node: code is, and so is what a node owns or code imports.
func (a *analyzer) isGrouped(e *edit) bool {
	if e.file.Cosmetic || e.file.Test {
		return false
	}
	v, exists := a.Vertex(e.Path)
	imported := exists && len(a.FileGraph().In(v)) > 0 && a.At(v).Item == nil
	return e.isCode() || imported || a.Owner(e.Name()) != nil
}

func (a *analyzer) group(walked *graph.Graph, affected graph.Reached) {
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
		if a.isGrouped(e) {
			g := at(e.Name(), 0)
			g.Changed = append(g.Changed, e.Name())
		}
	}
	for _, v := range slices.Sorted(slices.Values(affected.Order)) {
		name, distance := a.Paths()[v], affected.Distance[v]
		if distance == 0 {
			continue
		}
		g := at(name, distance)
		if distance == 1 {
			g.Direct = append(g.Direct, name)
			a.Dependents.Direct++
		} else {
			g.Transitive = append(g.Transitive, name)
			a.Dependents.Transitive++
		}
		for _, e := range walked.Out(v) {
			if affected.Within(e.To, distance-1) {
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
	var affected []int32
	for _, v := range a.reached.Order {
		if owner := a.Owner(a.Paths()[v]); owner != nil {
			affected = append(affected, owner.Index)
		}
	}
	for _, g := range a.Dependents.ByNode {
		if g.node != nil {
			affected = append(affected, g.node.Index)
		}
	}
	declared := impact.Policy{Causes: []graph.CauseKind{graph.Declared}, Except: model.PartOf}
	nodes := impact.Walk(a.NodeGraph().Graph, declared, affected).Order
	for _, e := range a.edits {
		if owner := a.Owner(e.Name()); owner != nil {
			nodes = append(nodes, owner.Index)
		}
	}
	naming := map[string][]string{}
	for _, v := range nodes {
		node := a.Model.Nodes[v]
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
	for _, name := range a.seeds.Changed[:min(len(a.seeds.Changed), sweep)] {
		a.unread = append(a.unread, impact.Hiding(a.Snapshot, resolve.Target{Path: name})...)
		if framework := a.ImportsUnseen(name); framework != "" {
			a.Unknown = append(a.Unknown, framework+" imports `"+name+"` with no statement, so those dependents are unknown")
		}
	}
	if len(a.unread) > 0 {
		a.Unknown = append(a.Unknown, "These files were not read, and may depend on the change: "+abridged(sorted(a.unread)))
	}
	if n := a.UnresolvedCount(); n > 0 {
		a.Unknown = append(a.Unknown, fmt.Sprintf("Unresolved imports in the workspace: %d", n))
	}
}
