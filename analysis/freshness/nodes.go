package freshness

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/yamldoc"
)

// CheckNodes reports the sources and docs that nodes lack, in some files of the model or with nil in all. past may be nil.
func CheckNodes(snapshot *index.Snapshot, past History, files []string) []finding.Finding {
	e := newEvidence(snapshot, past)
	var findings []finding.Finding
	for _, node := range snapshot.Model.Nodes {
		if files != nil && !slices.Contains(files, node.ID.Path) {
			continue
		}
		id := node.ID.Value
		for _, word := range node.Sources {
			if !e.exists(word.Value) && (node.Lifecycle == model.Active || node.Lifecycle == "deprecated") {
				f, _ := e.absent(finding.MissingSource, word, id, "the source")
				findings = append(findings, f)
			}
		}
		for _, word := range node.Tests {
			if !e.exists(word.Value) && past != nil && (past.Existed(word.Value) || e.ledToBeforeModelMoved(word) != "") { // it may be a pattern
				f, _ := e.absent(finding.MissingSource, word, id, "the test")
				findings = append(findings, f)
			}
		}
		for _, word := range node.Services {
			if past != nil && snapshot.Services().Named(word.Value) == nil {
				f := finding.New(finding.MissingSource, word.Place, id, "no Compose file or Kubernetes manifest declares the service `%s` of `%s`", word.Value, id)
				findings = append(findings, f.Suggest(word.Place, text.Nearest(word.Value, slices.Values(snapshot.Services().Names), 1)))
			}
		}
		for _, word := range node.Docs {
			if _, found := snapshot.Find(word.Value); !found {
				f, neverWas := e.absent(finding.MissingDoc, word, id, "the doc")
				if format.IsMarkdown(word.Value) && past != nil && !index.InGitFolder(word.Value) {
					// A doc that was deleted, or is misspelt, is not fixed by an empty one.
					f.Fixes = append(f.Fixes, finding.Fix{Title: "Create " + word.Value, Certain: neverWas, Create: word.Value,
						Edits: []text.Edit{{Place: text.Place{Path: word.Value}, New: skeleton(snapshot, node)}}})
				}
				findings = append(findings, f)
			}
		}
		if len(node.Docs) == 0 && len(node.Sources) > 0 && node.Lifecycle == model.Active && !model.IsCatalog(node.ID.Path) {
			findings = append(findings, finding.New(finding.Undocumented, node.ID.Place, id, "`%s` has no doc; list one under `docs`", id))
		}
	}
	return findings
}

// absent reports a path of the model that leads nowhere, and whether there is no sign that it ever did.
func (e *evidence) absent(code finding.Code, word model.LocatedString, node, what string) (f finding.Finding, neverWas bool) {
	f = finding.New(code, word.Place, node, "%s `%s` of `%s` does not exist", what, word.Value, node)
	f.Details = []string{node + " " + word.Value}
	var where destination
	if former := e.ledToBeforeModelMoved(word); former != "" {
		where = e.whereIsNow(former)
		f.Message += "; before this model moved, it led to `" + former + "`"
	} else if e.past != nil && e.past.Existed(word.Value) {
		where = e.whereIsNow(word.Value)
		f.Message = fmt.Sprintf("%s `%s` of `%s` %s", what, word.Value, node, where)
	} else if near := text.Nearest(word.Value, slices.Values(e.siblings(word.Value)), 1); len(near) > 0 {
		where.to = near[0]
		f.Message += "; did you mean `" + where.to + "`?"
	} else {
		// A build may make what git ignores.
		neverWas = !e.snapshot.Ignored(word.Value) && e.past != nil && !e.past.IsIncomplete()
	}
	if where.to != "" {
		if edit, ok := e.snapshot.Model.Respell(e.snapshot, e.snapshot.Text(word.Path), word, word.Path, where.to); ok {
			f.Fixes = []finding.Fix{finding.Replace(edit.Place, edit.New, where.certain)}
		}
	}
	return f, neverWas
}

// ledToBeforeModelMoved returns the file or folder that a path led to from the folder that its model left, if any.
func (e *evidence) ledToBeforeModelMoved(word model.LocatedString) string {
	if e.past == nil || !model.IsNative(word.Path) {
		return ""
	}
	written := yamldoc.ScalarAt(e.snapshot.Text(word.Path), word.Span)
	places := e.past.FormerPaths(path.Base(word.Path))
	renames := e.past.FollowRenames(places)
	for _, old := range places {
		name := path.Join(path.Dir(old), strings.TrimSuffix(written, "/**"))
		if renames[old].To != word.Path || (!e.exists(name) && !e.past.Existed(name)) {
			continue
		}
		if content, _ := e.past.Text(renames[old].First().ID); strings.Contains(content, written) {
			return name
		}
	}
	return ""
}

// siblings lists what stands beside a path and that no node claims yet.
func (e *evidence) siblings(name string) []string {
	var found []string
	folder := path.Dir(name)
	for v, end := e.snapshot.Below(folder); v < end; v++ {
		sibling := e.snapshot.Paths()[v]
		for path.Dir(sibling) != folder {
			sibling = path.Dir(sibling)
		}
		if len(e.snapshot.Model.NodesOfDoc(sibling)) == 0 && len(text.Nearest(path.Base(name), slices.Values([]string{path.Base(sibling)}), 1)) > 0 {
			found = append(found, sibling)
		}
	}
	return found
}

// skeleton is a first doc for a node, from what is known of it.
func skeleton(snapshot *index.Snapshot, node *model.Node) string {
	const most = 100
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n", text.EscapeMarkdown(node.ID.Value))
	if node.Summary != "" {
		fmt.Fprintf(&out, "\n%s\n", text.EscapeMarkdown(node.Summary))
	}
	section := func(title string, items []string) {
		if len(items) > 0 {
			fmt.Fprintf(&out, "\n## %s\n\n- %s\n", title, strings.Join(items[:min(len(items), most)], "\n- "))
		}
	}
	var symbols, dependencies []string
	for _, v := range snapshot.Owned(node) {
		if f := snapshot.At(v); f.Facts != nil && !f.Class.IsTest() {
			for _, decl := range f.Facts.Decls {
				if decl.Public && decl.Owner == "" {
					symbols = append(symbols, fmt.Sprintf("%s (%s in %s)", text.CodeSpan(decl.Name), decl.Kind, text.CodeSpan(f.Path)))
				}
			}
		}
	}
	for _, edge := range snapshot.NodeGraph().Out(node.Index) {
		if edge.To != node.Index && (edge.Kind != model.PartOf || edge.Cause.Kind != graph.Declared) {
			dependencies = append(dependencies, text.CodeSpan(snapshot.Model.Nodes[edge.To].ID.Value))
		}
	}
	section("Public symbols", slices.Compact(symbols))
	section("Depends on", slices.Compact(dependencies))
	return out.String()
}
