package navigate

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/yamldoc"
)

// plainID is an id that can stand as it is in Markdown and in an annotation.
var plainID = regexp.MustCompile(`^[\pL\pN_][\pL\pN_./-]*$`)

// NodeID returns the node whose id is written at the cursor, and where the id stands.
func NodeID(snapshot *index.Snapshot, file string, offset int) (*model.Node, text.Span) {
	occurrence, _ := At(snapshot, file, offset)
	if len(occurrence.Targets) != 1 || occurrence.Targets[0].Kind != resolve.Node {
		return nil, text.Span{}
	}
	node := occurrence.Targets[0].Node
	written := occurrence.Span.In(snapshot.Text(file))
	switch written {
	case "`" + node.ID.Value + "`":
		return node, text.Span{Start: occurrence.Span.Start + 1, End: occurrence.Span.End - 1}
	case node.ID.Value:
		if snapshot.File(file).Doc == nil { // a heading is not renamed: links to its anchor would break
			return node, occurrence.Span
		}
	}
	return nil, text.Span{}
}

// RenameNode returns the edits that give a node another id in models, docs and annotations.
func RenameNode(mentions *resolve.Mentions, node *model.Node, id string) ([]text.Edit, error) {
	snapshot, old := mentions.Snapshot, node.ID.Value
	if other := snapshot.Model.Node(id); other != nil && other != node {
		return nil, fmt.Errorf("node %q is already declared in %s", id, other.ID.Path)
	} else if node.Entity.Name != "" {
		return nil, fmt.Errorf("%q is a Backstage entity, which other repositories may name; archls does not rename it", old)
	} else if !plainID.MatchString(id) {
		return nil, fmt.Errorf("%q will not do as an id; use letters, digits and . _ - /", id)
	}
	var edits []text.Edit
	rename := func(file string, span text.Span) {
		edits = append(edits, text.Edit{Place: text.Place{Path: file, Span: span}, New: id})
	}
	for _, mention := range snapshot.Model.References {
		if mention.IsNode && mention.Value == old {
			edit, ok := yamldoc.InSyntax(snapshot.Text(mention.Path), text.Edit{Place: mention.Place, New: id})
			if !ok {
				return nil, fmt.Errorf("%s has %q in a block or over several lines; put it on one line first", mention.Path, old)
			}
			edits = append(edits, edit)
		}
	}
	annotation := regexp.MustCompile(`(?m)beadloom:(?:.*\s)?\w+=(` + regexp.QuoteMeta(old) + `)(?:\s|$)`)
	for _, f := range snapshot.All() {
		for _, r := range mentions.References(f.Path) {
			if t, _ := r.Target(); t.Node == node && r.Text == old {
				rename(f.Path, r.Words)
			}
		}
		if f.Facts != nil && slices.ContainsFunc(f.Facts.Annotations, func(a lang.Annotation) bool { return a.Value == old }) {
			for _, at := range annotation.FindAllStringSubmatchIndex(snapshot.Text(f.Path), -1) {
				rename(f.Path, text.At(at[2], at[3]))
			}
		}
	}
	return text.Distinct(edits), nil
}
