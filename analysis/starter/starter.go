// Package starter drafts a first model from the packages and docs that a workspace has.
package starter

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/gate"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/text"
)

// Draft is a model that is not yet written.
type Draft struct {
	Nodes []*Node
	// Withheld holds the docs that would be stale at once. They are bound only in comments.
	Withheld map[string]bool
}

// Node is a node of a draft. The project's own node may have no Source.
type Node struct {
	ID, Kind, Summary, Source string
	Docs                      []string
	parent                    *Node
}

var notInID = regexp.MustCompile(`[^\pL\pN_.]+`)

// New drafts a model. name is the project's.
func New(mentions *resolve.Mentions, name string) *Draft {
	snapshot, d := mentions.Snapshot, &Draft{Withheld: map[string]bool{}}
	folders := chooseFolders(snapshot)
	for _, f := range folders {
		node := &Node{ID: idOf(f.path, name, folders), Kind: "package", Summary: summaryOf(snapshot, f), Source: f.path, parent: d.owner(path.Dir(f.path))}
		if f.isCommand {
			node.Kind = "command"
		}
		d.add(node)
	}
	for _, doc := range snapshot.Docs() {
		if !resolve.IsExempt(snapshot, doc.Path) && snapshot.Model.Describes(doc.Path, false) && !strings.HasPrefix(doc.Path, ".") {
			d.bind(doc, mentions.References(doc.Path), name)
		}
	}
	return d
}

func (d *Draft) add(node *Node) {
	node.ID = strings.Trim(notInID.ReplaceAllString(node.ID, "-"), "-.")
	for base, n := node.ID, 2; node.ID == "" || slices.ContainsFunc(d.Nodes, func(other *Node) bool { return other.ID == node.ID }); n++ {
		node.ID = fmt.Sprint(base, "_", n)
	}
	d.Nodes = append(d.Nodes, node)
}

// idOf is a folder's name, with its parent's if another folder has the same.
func idOf(name, project string, all []*folder) string {
	base := path.Base(name)
	switch {
	case name == "." || name == "src":
		return project
	case base == "src" || (base == "lib" && name != base):
		return path.Base(path.Dir(name))
	case path.Dir(name) != "." && slices.ContainsFunc(all, func(other *folder) bool { return other.path != name && path.Base(other.path) == base }):
		return path.Base(path.Dir(name)) + "-" + base
	}
	return base
}

func (d *Draft) owner(name string) (owner *Node) {
	for _, node := range d.Nodes {
		if node.Source != "" && text.Within(name, node.Source) && (owner == nil || len(node.Source) > len(owner.Source)) {
			owner = node
		}
	}
	return owner
}

var overviewName = regexp.MustCompile(`(?i)^(architecture|design|internals|overview|context)$`)

// bind gives a doc to the node it lies in or is named after, else to the node that
// most of its references lead to. An overview goes to the project as a whole.
func (d *Draft) bind(doc *index.File, references []resolve.Reference, project string) {
	const mostDocs = 3
	stem := strings.TrimSuffix(path.Base(doc.Path), path.Ext(doc.Path))
	folder := path.Dir(doc.Path)
	if strings.EqualFold(stem, "readme") || stem == "index" {
		stem = path.Base(folder)
	}
	votes, total := map[*Node]int{}, 0
	for _, r := range references {
		if t, ok := r.Target(); ok && t.Kind != resolve.Doc && d.owner(t.Path) != nil {
			votes[d.owner(t.Path)]++
			total++
		}
	}
	same := func(a, b string) bool {
		return strings.EqualFold(strings.ReplaceAll(a, "_", "-"), strings.ReplaceAll(b, "_", "-"))
	}
	i := slices.IndexFunc(d.Nodes, func(node *Node) bool {
		return node.Source != "." && (node.Source == folder || (same(stem, node.ID) && (votes[node] > 0 || total == 0) && folder != "."))
	})
	if i < 0 && overviewName.MatchString(stem) && total >= 3 {
		i = slices.IndexFunc(d.Nodes, func(node *Node) bool { return node.Source == "" })
		if i < 0 {
			d.add(&Node{ID: "architecture", Kind: "overview", Summary: "How the parts of " + project + " fit together"})
			i = len(d.Nodes) - 1
		}
	}
	if i < 0 && folder != "." {
		i = slices.IndexFunc(d.Nodes, func(node *Node) bool { return votes[node] >= 5 && 3*votes[node] > 2*total })
	}
	if i >= 0 && len(d.Nodes[i].Docs) < mostDocs {
		d.Nodes[i].Docs = append(d.Nodes[i].Docs, doc.Path)
	}
}

var plainScalar = regexp.MustCompile(`^[\pL_][\pL\pN_./ ()'-]*$`)

func scalar(s string) string {
	if plainScalar.MatchString(s) && s != "null" && s == strings.TrimSpace(s) {
		return s
	}
	return strconv.Quote(s)
}

// YAML returns the draft as archls.yml.
func (d *Draft) YAML() string {
	var out, edges strings.Builder
	out.WriteString("# The parts of this project, and the docs that are held to each. Imports need no declaring.\n")
	if len(d.Withheld) > 0 {
		out.WriteString("# A doc in a comment is stale. Bring it up to date, take the # away, and run `archls review DOC`.\n")
	}
	out.WriteString("holds: named # a doc answers for the code that it names; with `surface`, for every public symbol of its nodes\n")
	out.WriteString("nodes:\n")
	for _, node := range d.Nodes {
		fmt.Fprintf(&out, "  - ref_id: %s\n    kind: %s\n", scalar(node.ID), node.Kind)
		if node.Summary != "" {
			fmt.Fprintf(&out, "    summary: %s\n", scalar(node.Summary))
		}
		if node.Source != "" {
			fmt.Fprintf(&out, "    source: %s\n", scalar(node.Source+"/"))
		}
		if len(node.Docs) > 0 {
			out.WriteString("    docs:\n")
		}
		for _, doc := range node.Docs {
			out.WriteString("      ")
			if d.Withheld[doc] {
				out.WriteString("# ")
			}
			fmt.Fprintf(&out, "- %s\n", scalar(doc))
		}
		if node.parent != nil && node.parent.Source != "." {
			fmt.Fprintf(&edges, "  - {src: %s, dst: %s, kind: %s}\n", scalar(node.ID), scalar(node.parent.ID), model.PartOf)
		}
	}
	if edges.Len() > 0 {
		out.WriteString("\nedges:\n" + edges.String())
	}
	return out.String()
}

// Withhold takes out the docs that a check of the draft finds stale.
func (d *Draft) Withhold(result *gate.Result) {
	for _, node := range d.Nodes {
		for _, doc := range node.Docs {
			if status := result.Docs[doc]; status != nil && status.Verdict == freshness.Stale {
				d.Withheld[doc] = true
			}
		}
	}
}
