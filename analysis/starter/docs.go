package starter

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/parts"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
)

const (
	mostDocs = 3
	// A doc needs so many references to code to be taken for an overview by a vague name, and so many to one node to be about it.
	fewestInOverview, fewestToNode = 3, 5
)

var vagueOverview = regexp.MustCompile(`(?i)^(overview|context)$`)

func (d *Draft) bindDocs(mentions *resolve.Mentions) {
	overview := &Node{ID: "architecture", Kind: "overview", Summary: "How the parts of " + filepath.Base(d.snapshot.Root()) + " fit together"}
	architecture := parts.ArchitectureDocs(d.snapshot)
	for _, doc := range d.snapshot.Docs() {
		if !parts.TellsOfToday(d.snapshot, doc.Path) {
			continue
		}
		node, isOverview := d.subjectOf(doc, mentions.References(doc.Path), slices.Contains(architecture, doc))
		if isOverview {
			node = overview
		}
		if node != nil && len(node.Docs) < mostDocs {
			node.Docs = append(node.Docs, doc.Path)
		}
	}
	if len(overview.Docs) > 0 {
		d.Nodes = append(d.Nodes, overview)
	}
}

// subjectOf finds the node that a doc lies in or is named after, else the one that most of its references lead to.
func (d *Draft) subjectOf(doc *index.File, references []resolve.Reference, isArchitecture bool) (subject *Node, isOverview bool) {
	stem, isReadme := parts.NameOfDoc(doc.Path)
	folder := path.Dir(doc.Path)
	votes, total := map[*Node]int{}, 0
	for _, r := range references {
		if t, ok := r.Target(); ok && t.Kind != resolve.Doc && d.owner(t.Path) != nil {
			votes[d.owner(t.Path)]++
			total++
		}
	}
	isNamedAfter := func(node *Node) bool {
		hasName := strings.EqualFold(strings.ReplaceAll(stem, "_", "-"), strings.ReplaceAll(d.shortName(node), "_", "-"))
		mayDescribe := votes[node] > 0 || (total == 0 && !isReadme)
		return hasName && mayDescribe
	}
	candidates := slices.DeleteFunc(slices.Clone(d.Nodes), func(node *Node) bool { return folder == "." || node.Kind == toolingKind || node.Sources[0] == "." })
	if i := slices.IndexFunc(candidates, func(node *Node) bool { return node.Sources[0] == folder || isNamedAfter(node) }); i >= 0 {
		return candidates[i], false
	}
	if isArchitecture || (vagueOverview.MatchString(stem) && total >= fewestInOverview) {
		return nil, true
	}
	hasTwoThirds := func(node *Node) bool { return votes[node] >= fewestToNode && 3*votes[node] > 2*total }
	if i := slices.IndexFunc(candidates, hasTwoThirds); i >= 0 {
		return candidates[i], false
	}
	return nil, false
}
