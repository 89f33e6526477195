package model

import (
	"cmp"
	"slices"

	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/yamldoc"
)

// The keys of a model file, of a node and of an edge.
var (
	TopKeys  = []string{"nodes", "edges", "rules", "tags", "authorities", "repo", "holds", "exclude", "files", "severity", "doc_roots", "selects_all_tests", "version"}
	NodeKeys = []string{"ref_id", "kind", "summary", "source", "docs", "holds", "tags", "tests", "checks", "service", "lifecycle", "c4_level", "links"}
	EdgeKeys = []string{"src", "dst", "kind", "lifecycle", "contract"}
)

func (r *reader) readNodes(list *yamldoc.Value) {
	for _, v := range list.All() {
		if !r.mapping(v, "a node", NodeKeys) {
			continue
		}
		id, ok := r.required(v, "a node", "ref_id")
		if !ok {
			continue
		}
		node := &Node{
			ID: id, Kind: r.scalar(v, "kind").Value, Summary: r.scalar(v, "summary").Value,
			Sources: r.paths(v, "source"), Docs: r.paths(v, "docs"), Tests: r.paths(v, "tests"),
			Tags: values(r.words(v, "tags")), Checks: values(r.words(v, "checks")), Lifecycle: r.choice(v, "lifecycle", Lifecycles),
			Holds: r.readHolds(v),
		}
		if r.native {
			node.Services = r.words(v, "service")
		} else {
			r.adoptBeadloom(node)
		}
		r.add(node)
	}
}

func (r *reader) add(node *Node) {
	id := node.ID
	if first := r.byID[id.Value]; first != nil {
		f := finding.New(finding.DuplicateNode, id.Place, id.Value, "node `%s` is already declared in %s; rename or remove this one", id.Value, first.ID.Path)
		f.Related = []finding.Note{{Place: first.ID.Place, Message: "first declared here"}}
		r.report(f)
		return
	}
	node.Index = int32(len(r.Nodes))
	r.Nodes, r.byID[id.Value] = append(r.Nodes, node), node
	r.References = append(r.References, Reference{LocatedString: id, IsNode: true})
	for _, word := range slices.Concat(node.Sources, node.Docs, node.Tests) {
		if word.Place != id.Place { // a catalog implies its source
			r.References = append(r.References, Reference{LocatedString: word, Base: r.base})
		}
	}
	for _, source := range node.Sources {
		if r.bySource[source.Value] == nil {
			r.bySource[source.Value] = node
		}
	}
	node.Docs = r.expandFolders(node.Docs)
	for _, doc := range node.Docs {
		if !slices.Contains(r.byDoc[doc.Value], node) {
			r.byDoc[doc.Value] = append(r.byDoc[doc.Value], node)
		}
	}
}

// expandFolders lets a folder stand for the docs directly in it.
func (r *reader) expandFolders(docs []LocatedString) []LocatedString {
	var expanded []LocatedString
	for _, doc := range docs {
		files := r.workspace.DocsIn(doc.Value)
		for _, file := range files {
			expanded = append(expanded, LocatedString{file, doc.Place})
		}
		if len(files) == 0 {
			expanded = append(expanded, doc)
		}
	}
	return expanded
}

func (r *reader) readEdges(list *yamldoc.Value) {
	for _, v := range list.All() {
		if !r.mapping(v, "an edge", EdgeKeys) {
			continue
		}
		src, hasSrc := r.required(v, "an edge", "src")
		if !hasSrc {
			continue
		}
		dst, hasDst := r.required(v, "an edge", "dst")
		edge := Edge{
			Src: src, Dst: dst, Kind: r.scalar(v, "kind").Value,
			Lifecycle: r.choice(v, "lifecycle", Lifecycles), Contract: contractKey(v.Get("contract")),
		}
		if r.native {
			edge.Kind = cmp.Or(edge.Kind, DependsOn)
		}
		if knownSrc, knownDst := r.referToNode(src), hasDst && r.referToNode(dst); knownSrc && knownDst {
			r.addEdge(edge)
		}
	}
}

func (l *loader) addEdge(edge Edge) {
	identity := [4]string{edge.Src.Value, edge.Dst.Value, edge.Kind, edge.Contract}
	if l.edges[identity] {
		return
	}
	l.edges[identity], l.Edges = true, append(l.Edges, edge)
	if part, whole := l.byID[edge.Src.Value], l.byID[edge.Dst.Value]; edge.Kind == PartOf && edge.Lifecycle != Dead && part != nil && whole != nil {
		part.parents = append(part.parents, whole)
		whole.parts = append(whole.parts, part)
	}
}

// referToNode records a use of a node id, and reports whether it can be followed.
func (r *reader) referToNode(id LocatedString) bool {
	r.References = append(r.References, Reference{LocatedString: id, IsNode: true})
	if r.byID[id.Value] != nil {
		return true
	}
	if IsForeign(id.Value) {
		repo, node := SplitForeign(id.Value)
		if repo == "" || node == "" {
			r.report(finding.New(finding.InvalidModel, id.Place, id.Value, "a node of another repository is written `@repo:ref_id`, not `%s`", id.Value))
		}
		return repo != "" && node != ""
	}
	if !r.damaged {
		f := finding.New(finding.UnknownNode, id.Place, id.Value, "no node has the id `%s`", id.Value)
		r.report(f.Suggest(id.Place, text.Nearest(id.Value, slices.Values(r.IDs()), 3)))
	}
	return false
}

// readTags gives nodes the tags that a top-level map lists them under.
func (r *reader) readTags(v *yamldoc.Value) {
	if !v.Is(yamldoc.Mapping) && !v.Is(yamldoc.Null) {
		r.report(r.invalid(v, "`tags` maps each tag to the ids of its nodes, but this is %s", v.Kind))
	}
	for _, entry := range v.Pairs() {
		for _, id := range r.words(v, entry.Key.Text) {
			if node := r.byID[id.Value]; r.referToNode(id) && node != nil && !slices.Contains(node.Tags, entry.Key.Text) {
				node.Tags = append(node.Tags, entry.Key.Text)
			}
		}
	}
}
