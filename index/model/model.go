// Package model reads the optional description of a workspace: nodes, edges and
// settings. One bad entry gives a finding and costs only that entry.
package model

import (
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/text"
)

// RootFile is the model at the root, and the only place for settings.
const RootFile = "archls.yml"

// The edge kinds that archls gives a meaning to.
const (
	PartOf    = "part_of"
	DependsOn = "depends_on"
)

// Model is every model file of a workspace, merged. It is immutable.
type Model struct {
	Nodes       []*Node
	Edges       []Edge
	Rules       []*Rule
	Authorities []Authority
	Settings
	// References lists each value in a model file that names a node or a path.
	References []Reference
	Findings   []finding.Finding

	// docsDir is the folder in which Beadloom looks for a node's docs.
	docsDir  string
	byID     map[string]*Node
	bySource map[string]*Node
	byEntity map[string]*Node
	byDoc    map[string][]*Node
}

// LocatedString is a value in a model file.
type LocatedString struct {
	Value string
	text.Place
}

// Reference is a value that names a node, or else a path from the root.
type Reference struct {
	LocatedString
	IsNode bool
	// Base is the folder that a path is written relative to.
	Base string
}

// Node is a named part of the system.
type Node struct {
	// Index is the node's place in Model.Nodes.
	Index         int32
	ID            LocatedString
	Kind, Summary string
	// Sources, Docs and Tests hold paths from the root.
	Sources, Docs, Tests []LocatedString
	// Checks names the CI checks that cover the node.
	Tags, Checks []string
	// Services names those of Compose or Kubernetes that its code goes into.
	Services  []LocatedString
	Lifecycle string
	// Holds is the node's own setting; see Model.HoldsOf.
	Holds LocatedString
	// Entity is set if a Backstage catalog names the node, and Implied if it only refers to it.
	Entity  Entity
	Implied bool

	parents, parts []*Node
	// ancestors is kept from when it is first asked for, which is after loading.
	ancestors atomic.Pointer[[]*Node]
}

// Edge says that Src depends on Dst, or is part of it.
type Edge struct {
	Src, Dst        LocatedString
	Kind, Lifecycle string
	// Contract tells parallel edges apart.
	Contract string
}

// The lifecycles of what is in use, of what is gone, and of what is defined elsewhere.
const (
	Active   = "active"
	Dead     = "dead"
	External = "external"
)

// Lifecycles lists the values that lifecycle takes.
var Lifecycles = []string{Active, "planned", "deprecated", Dead, External}

// IsForeign reports whether an id has the form @repo:ref_id.
func IsForeign(id string) bool { return strings.HasPrefix(id, "@") }

// SplitForeign takes a foreign id apart.
func SplitForeign(id string) (repo, node string) {
	repo, node, _ = strings.Cut(strings.TrimPrefix(id, "@"), ":")
	return repo, node
}

// Node finds a node by id, or by its entity reference.
func (m *Model) Node(id string) *Node {
	if node := m.byID[id]; node != nil || !strings.Contains(id, ":") {
		return node
	}
	return m.byID[strings.ToLower(id)] // a Backstage reference has no case
}

// IDs lists the node ids in model order.
func (m *Model) IDs() []string {
	ids := make([]string, len(m.Nodes))
	for i, node := range m.Nodes {
		ids[i] = node.ID.Value
	}
	return ids
}

// NodesOfDoc lists the nodes that declare a doc.
func (m *Model) NodesOfDoc(doc string) []*Node { return m.byDoc[doc] }

// Owner is the one function that decides who owns a file. The most specific
// source wins, by whole path components. A file-wide annotation can hand the
// file on to another node, but not to one that the owner is part of. facts may be nil.
func (m *Model) Owner(file string, facts *lang.Facts) *Node {
	if owner := m.bySource[file]; owner != nil {
		return owner
	}
	var owner *Node
	for folder := file; owner == nil && folder != "."; {
		folder = path.Dir(folder)
		owner = m.bySource[folder]
	}
	if facts == nil {
		return owner
	}
	for _, annotation := range facts.Annotations {
		named := m.byID[annotation.Value]
		if named != nil && annotation.Symbol == "" && (owner == nil || (len(named.Sources) == 0 && !owner.IsPartOf(named)) || named.IsPartOf(owner)) {
			owner = named
		}
	}
	return owner
}

// Ancestors lists the nodes that n is part of, nearest first. The result is shared.
func (n *Node) Ancestors() []*Node {
	if known := n.ancestors.Load(); known != nil {
		return *known
	}
	found := slices.Clip(n.closure(func(part *Node) []*Node { return part.parents })[1:])
	n.ancestors.Store(&found)
	return found
}

// WithParts lists n and the nodes that lie within it, at any depth.
func (n *Node) WithParts() []*Node {
	return n.closure(func(whole *Node) []*Node { return whole.parts })
}

func (n *Node) closure(next func(*Node) []*Node) []*Node {
	found := []*Node{n}
	if len(next(n)) == 0 {
		return found
	}
	seen := map[*Node]bool{n: true}
	for i := 0; i < len(found); i++ {
		for _, other := range next(found[i]) {
			if !seen[other] {
				seen[other] = true
				found = append(found, other)
			}
		}
	}
	return found
}

// IsPartOf reports whether n lies within whole, at any depth.
func (n *Node) IsPartOf(whole *Node) bool {
	return len(whole.parts) > 0 && slices.Contains(n.Ancestors(), whole)
}
