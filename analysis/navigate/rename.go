package navigate

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/markdown"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/text"
)

// plainID is an id that needs no quotes in YAML, in Markdown or in an annotation.
var plainID = regexp.MustCompile(`^[\pL\pN_][\pL\pN_./-]*$`)

// NodeID returns the node whose id is written at the cursor, and where the id stands.
func NodeID(snapshot *index.Snapshot, file string, offset int) (*model.Node, text.Span) {
	spot, _ := At(snapshot, file, offset)
	if len(spot.Targets) != 1 || spot.Targets[0].Kind != resolve.Node {
		return nil, text.Span{}
	}
	node, written := spot.Targets[0].Node, spot.Span.In(snapshot.Text(file))
	switch written {
	case "`" + node.ID.Value + "`":
		return node, text.Span{Start: spot.Span.Start + 1, End: spot.Span.End - 1}
	case node.ID.Value:
		if snapshot.File(file).Doc == nil { // a heading is not renamed: links to its anchor would break
			return node, spot.Span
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
	for _, mention := range snapshot.Model.Mentions {
		if mention.IsNode && mention.Value == old {
			rename(mention.Path, mention.Span)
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
	return distinct(edits), nil
}

// distinct drops the repeats that come of YAML aliases and of links that share a definition.
func distinct(edits []text.Edit) []text.Edit {
	seen := map[text.Place]bool{}
	return slices.DeleteFunc(edits, func(edit text.Edit) bool {
		repeated := seen[edit.Place]
		seen[edit.Place] = true
		return repeated
	})
}

// Moves maps the old path of each file or folder to its new one.
type Moves map[string]string

func (m Moves) apply(name string) string {
	for folder := name; folder != "." && folder != "/"; folder = path.Dir(folder) {
		if to, moved := m[folder]; moved {
			return to + name[len(folder):]
		}
	}
	return name
}

// FollowMoves returns the edits that keep docs and models true across moves that
// are about to happen. They are in terms of the old paths.
func FollowMoves(mentions *resolve.Mentions, moves Moves) []text.Edit {
	snapshot := mentions.Snapshot
	var edits []text.Edit
	change := func(place text.Place, words string) {
		if words != "" && words != place.Span.In(snapshot.Text(place.Path)) {
			edits = append(edits, text.Edit{Place: place, New: words})
		}
	}
	for _, mention := range snapshot.Model.Mentions {
		file, to := moves.apply(mention.Path), moves.apply(mention.Value)
		if written := model.Written(text.Place{Path: file}, to); !mention.IsNode && written != model.Written(mention.Place, mention.Value) {
			if strings.HasSuffix(mention.Span.In(snapshot.Text(mention.Path)), "/") {
				written += "/"
			}
			change(mention.Place, written)
		}
	}
	for _, doc := range snapshot.Docs() {
		content, describes := snapshot.Text(doc.Path), snapshot.Model.Describes(doc.Path, len(snapshot.Model.Declaring(doc.Path)) > 0)
		for _, r := range mentions.References(doc.Path) {
			t, ok := r.Target()
			// A changelog's links should go on working, but its words tell of the past.
			if !ok || t.Path == "" || r.Form.PathSpan.End == 0 || r.Kind == markdown.TreeEntry || r.Words.In(content) != r.Text || !describes && r.Kind != markdown.Link {
				continue
			}
			change(text.Place{Path: doc.Path, Span: r.Form.PathSpan.Shift(int(r.Words.Start))}, respell(r, t.Path, path.Dir(doc.Path), path.Dir(moves.apply(doc.Path)), moves))
		}
	}
	return distinct(edits)
}

// respell returns a reference's new path, or "" if it can stay.
func respell(r resolve.Reference, target, folder, newFolder string, moves Moves) string {
	written, to := r.Form.PathSpan.In(r.Text), moves.apply(target)
	if r.Kind != markdown.Link {
		// Only a path is respelt, and only if it no longer leads there: not a name, nor an ending that still fits.
		if isPath := strings.HasSuffix("/"+target, "/"+strings.TrimPrefix(r.Form.Path, "/")) || path.Join(folder, r.Form.Path) == target; !isPath ||
			strings.HasSuffix("/"+to, "/"+strings.TrimPrefix(r.Form.Path, "/")) || path.Join(newFolder, r.Form.Path) == to || r.Form.IsPlainWord() {
			return ""
		}
		if !r.Form.Slash && path.Base(to) != r.Form.Path {
			return path.Base(to)
		}
		if r.Base != "." {
			r.Base = newFolder
		}
		return r.Respell(to)
	}
	relative := !strings.HasPrefix(written, "/") && !markdown.HasScheme(r.Text)
	if to == target && (!relative || folder == newFolder) {
		return ""
	}
	// A route leaves off the page's ending, and perhaps the site's folder.
	wanted := strings.TrimSuffix(r.Link.Wanted, ".html")
	at := strings.LastIndex("/"+target, "/"+wanted)
	if r.Link.Wanted == target {
		wanted, at = target, 0
	}
	if at < 0 || at > 0 && relative || !strings.HasPrefix(to, target[:at]) {
		return ""
	}
	if relative {
		r.Base = newFolder
	}
	return r.Respell(strings.TrimSuffix(to[at:], target[at+len(wanted):]) + r.Link.Wanted[len(wanted):])
}
