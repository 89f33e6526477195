// Package starter drafts a first model from the packages and docs that a workspace has.
package starter

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/parts"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/text"
)

// Draft is a model that is not yet written.
type Draft struct {
	Nodes []*Node
	// Withheld holds the docs that would get a warning for being bound. They are bound only in comments.
	Withheld map[string]bool
	Layering Layering
	// Unknown says what could not be seen.
	Unknown []string

	snapshot *index.Snapshot
}

// Node is a node of a draft. The one for the architecture docs has no Sources.
type Node struct {
	ID, Kind, Summary       string
	Sources, Services, Docs []string
	parent                  *Node
	// part is nil for a node that gathers what is left.
	part *parts.Part
}

// Propose drafts a model that adds no warning. An error says why there is none to propose.
func Propose(ctx context.Context, mentions *resolve.Mentions, historyOf func(*index.Snapshot) freshness.History) (*Draft, error) {
	snapshot := mentions.Snapshot
	if _, exists := snapshot.Find(model.RootFile); exists {
		return nil, fmt.Errorf("%s exists, and is left as it is", filepath.Join(snapshot.Root(), model.RootFile))
	}
	if nodes := snapshot.Model.Nodes; len(nodes) > 0 {
		return nil, fmt.Errorf("this project has a model already, in %s, which archls reads as it is", nodes[0].ID.Path)
	}
	d := &Draft{Withheld: map[string]bool{}, snapshot: snapshot}
	d.chooseNodes(snapshot)
	if len(d.Nodes) == 0 {
		return nil, errors.New("found no source code outside tests to make nodes of")
	}
	d.joinServices(snapshot)
	d.bindDocs(mentions)
	d.name()

	trial := snapshot.Edited([]text.Edit{{Place: text.Place{Path: model.RootFile}, New: d.YAML()}})
	if len(trial.Model.Nodes) != len(d.Nodes) {
		return nil, errors.New("archls cannot read the model that it drafted; a folder's name may be beyond what a model can hold")
	}
	docs := freshness.HeldDocs(trial, nil)
	bound := freshness.Check(ctx, trial, historyOf(trial), nil, docs)
	unbound := freshness.Check(ctx, snapshot, historyOf(snapshot), mentions, docs)
	for _, doc := range docs {
		if warnings(bound[doc]) > warnings(unbound[doc]) {
			d.Withheld[doc] = true
		}
	}
	d.Layering, d.Unknown = layeringOf(trial), append(trial.UnseenCode(), bound.Unknown()...)
	if err := trial.GitFailure(); err != nil {
		return nil, fmt.Errorf("cannot tell which docs would be stale: %w", err)
	}
	return d, ctx.Err()
}

func warnings(status *freshness.Status) int {
	if status == nil {
		return 0
	}
	return len(slices.DeleteFunc(slices.Clone(status.Findings), func(f finding.Finding) bool { return f.Severity < finding.Warning }))
}

// shortName is what a node is called by the last of its source's names that tells something.
func (d *Draft) shortName(node *Node) string {
	if node.ID != "" {
		return node.ID
	}
	name := path.Base(node.Sources[0])
	if node.Kind == "module" {
		return strings.TrimSuffix(name, path.Ext(name))
	}
	if name == "src" && name != node.Sources[0] {
		return path.Base(path.Dir(node.Sources[0]))
	}
	if name == "src" || name == "." {
		return filepath.Base(d.snapshot.Root())
	}
	return name
}

var notInID = regexp.MustCompile(`[^\pL\pN_.]+`)

// name gives each node an id: its short name, after that of its folder if another has the same.
func (d *Draft) name() {
	namesakes, taken := map[string]int{}, map[string]bool{"": true}
	for _, node := range d.Nodes {
		namesakes[d.shortName(node)]++
	}
	for _, node := range d.Nodes {
		name := d.shortName(node)
		if node.ID == "" && namesakes[name] > 1 && path.Dir(node.Sources[0]) != "." {
			name = path.Base(strings.TrimSuffix(path.Dir(node.Sources[0]), "/src")) + "-" + name
		}
		base := strings.Trim(notInID.ReplaceAllString(name, "-"), "-.")
		node.ID = base
		for n := 2; taken[node.ID]; n++ {
			node.ID = fmt.Sprint(base, "_", n)
		}
		taken[node.ID] = true
	}
}

// owner is the node whose source is the most specific one that holds a path, or nil.
func (d *Draft) owner(name string) (owner *Node) {
	longest := -1
	for _, node := range d.Nodes {
		for _, source := range node.Sources {
			if length := len(strings.TrimPrefix(source, ".")); length > longest && text.Within(name, source) {
				owner, longest = node, length
			}
		}
	}
	return owner
}
