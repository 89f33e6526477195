package impact

import (
	"slices"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/text"
)

// Why is the answer of `archls why`. Its JSON is a contract.
type Why struct {
	Node       Subject   `json:"node"`
	Upstream   []*Branch `json:"upstream"`
	Downstream []*Branch `json:"downstream"`
	// Impact describes the tree as cut; Reach is never cut.
	Impact    TreeCounts `json:"impact"`
	Truncated bool       `json:"truncated"`
	Reach     Reach      `json:"reach"`
	// Uses is there for a symbol, and is never cut.
	Uses []Use `json:"uses,omitzero"`
	// NamedBy and Services are apart from the counts. Code is there for a service.
	NamedBy  []Naming         `json:"named_by,omitempty"`
	Services []ReachedService `json:"services,omitempty"`
	Code     []string         `json:"code,omitempty"`
	// UnresolvedImports and NoParser say why the answer may be too small.
	UnresolvedImports int      `json:"unresolved_imports"`
	NoParser          []string `json:"no_parser,omitempty"`
	// Unknown says what else archls could not see, and why.
	Unknown []string `json:"unknown,omitempty"`
}

// Subject names a target.
type Subject struct {
	RefID   string `json:"ref_id"`
	Kind    string `json:"kind"`
	Summary string `json:"summary"`
	// Declaration is set for the symbol that was asked about.
	resolve.Declaration
}

// Branch is a target in a tree, with the kind of the edge that reached it.
type Branch struct {
	Subject
	EdgeKind string `json:"edge_kind"`
	// Uncertain is set if only a name ties it to a symbol.
	Uncertain bool      `json:"uncertain,omitempty"`
	Children  []*Branch `json:"children"`
}

// TreeCounts sums up the dependents in the tree.
type TreeCounts struct {
	Direct      int     `json:"downstream_direct"`
	Transitive  int     `json:"downstream_transitive"`
	DocCoverage float64 `json:"doc_coverage"`
	StaleCount  int     `json:"stale_count"`
}

// Reach counts all dependents. Transitive excludes direct; ByKind is of the direct ones.
type Reach struct {
	Direct     int            `json:"direct"`
	Transitive int            `json:"transitive"`
	Tests      int            `json:"tests"`
	ByKind     map[string]int `json:"by_kind"`
}

func subjectOf(t resolve.Target) Subject {
	return Subject{RefID: t.ID(), Kind: t.KindName(), Summary: t.Summary()}
}

// Subject names the radius's own target.
func (r *Radius) Subject() Subject {
	subject := subjectOf(r.Target)
	subject.Declaration = r.Target.Declaration(r.snapshot)
	return subject
}

// Reach counts the radius. A requirement's tests are listed with its dependents, but counted apart.
func (r *Radius) Reach() Reach {
	reach := Reach{Tests: r.Tests(), ByKind: map[string]int{}}
	counts := func(v int32) bool { return r.Target.Kind != resolve.Requirement || !r.snapshot.At(v).Class.IsTest() }
	for _, n := range r.Direct {
		if counts(n.vertex) {
			reach.Direct++
			reach.ByKind[n.Kind]++
		}
	}
	for _, v := range r.Transitive {
		if counts(v) {
			reach.Transitive++
		}
	}
	return reach
}

// Dependents lists the direct dependents, then the others.
func (r *Radius) Dependents() []resolve.Target {
	all := make([]resolve.Target, 0, len(r.Direct)+len(r.Transitive))
	for _, n := range r.Direct {
		all = append(all, n.Target)
	}
	for _, v := range r.Transitive {
		all = append(all, r.At(v))
	}
	return all
}

// Why walks both ways, breadth first, to at most depth steps and limit targets
// each way. stale is told of the docs whose verdicts are needed, and picks those
// that are stale or missing.
func (r *Radius) Why(depth, limit int, mentions *resolve.Mentions, stale func(docs []string) []string) Why {
	gaps := r.Gaps()
	why := Why{Node: r.Subject(), Reach: r.Reach(), UnresolvedImports: gaps.Unresolved, NoParser: gaps.NoParser}
	var listed []resolve.Target
	var cutUp, cutDown bool
	why.Upstream, _, cutUp = r.tree(r.up, depth, limit)
	why.Downstream, listed, cutDown = r.tree(r.down, depth, limit)
	why.Truncated = cutUp || cutDown
	why.Impact = TreeCounts{Direct: len(why.Downstream), Transitive: len(listed) - len(why.Downstream)}
	why.Impact.DocCoverage, why.Impact.StaleCount = Coverage(listed, mentions, stale)
	why.Unknown = append(r.snapshot.UnseenCode(), gaps.Doubts()...)
	why.NamedBy, why.Services = locateNamings(r.snapshot, r.NamedBy()), r.Services()
	if r.Target.Kind == resolve.Service {
		why.Code = resolve.CodeOf(r.snapshot, r.Target.Service)
	}
	if r.Target.Kind == resolve.Symbol {
		why.Uses = LocateUses(r.snapshot, r.Uses)
	}
	return why
}

func (r *Radius) tree(p Policy, depth, limit int) (top []*Branch, listed []resolve.Target, cut bool) {
	type step struct {
		branch   *Branch
		vertices []int32
		depth    int
	}
	root, seen := &Branch{Children: []*Branch{}}, r.seen()
	for queue := []step{{root, r.start, 0}}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		for _, n := range r.neighbours(at.vertices, p, seen) {
			if at.depth == depth || len(listed) == limit {
				return root.Children, listed, true
			}
			branch := &Branch{Subject: subjectOf(n.Target), EdgeKind: n.Kind, Uncertain: n.Uncertain, Children: []*Branch{}}
			at.branch.Children = append(at.branch.Children, branch)
			listed = append(listed, n.Target)
			queue = append(queue, step{branch, []int32{n.vertex}, at.depth + 1})
		}
	}
	return root.Children, listed, false
}

// Coverage returns the percentage of targets that have a doc, and the number of
// (target, doc) pairs whose doc is stale or missing.
func Coverage(targets []resolve.Target, mentions *resolve.Mentions, stale func(docs []string) []string) (percent float64, stalePairs int) {
	if len(targets) == 0 {
		return 100, 0
	}
	documented, pairs := 0, map[string]int{}
	var docs []string
	for _, t := range targets {
		own := mentions.Docs(t)
		if slices.ContainsFunc(own, mentions.Snapshot.IsFile) {
			documented++
		}
		for _, doc := range own {
			pairs[doc]++
			if pairs[doc] == 1 {
				docs = append(docs, doc)
			}
		}
	}
	for _, doc := range stale(docs) {
		stalePairs += pairs[doc]
	}
	return float64(documented) / float64(len(targets)) * 100, stalePairs
}

// Location is where an edge is written: at a place, or if that has no span, on a line (from 0).
type Location struct {
	text.Place
	Line int32
}

// Locate finds the import line, the first use or the declared edge that is a cause.
func Locate(snapshot *index.Snapshot, cause graph.Cause) Location {
	if cause.Kind == graph.Declared {
		return Location{Place: snapshot.Model.Edges[cause.Index].Dst.Place}
	}
	f := snapshot.At(cause.File)
	location := Location{Place: text.Place{Path: f.Path}}
	switch {
	case cause.Kind == graph.Trace && f.Item != nil:
		location.Span = f.Item.Links[cause.Index].Span
	case cause.Kind == graph.Trace:
		location.Span = f.TestLinks()[cause.Index].Span
	case cause.Kind == graph.Reference:
		location.Span = f.Doc.References[cause.Index].Span
	case cause.Kind == graph.Name:
		location.Span = text.Span{Start: cause.Index, End: cause.Index}
	case cause.Kind == graph.Import:
		location.Line = f.Facts.Imports[cause.Index].Line
	case cause.Kind == graph.Use:
		location.Line = f.Facts.Uses[cause.Index].Line
	}
	return location
}
