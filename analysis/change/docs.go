package change

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/requirements"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/text"
)

// DocToReview is a doc or a requirement to read again.
type DocToReview struct {
	// ID is a requirement's.
	ID     string `json:"id,omitempty"`
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Reason string `json:"reason"`
	// Updated is set if the change edits it too.
	Updated bool `json:"updated"`

	// rank is 0 for a doc that names what is gone.
	rank int
}

// docsToReview keeps the most telling reason for each file, which has the lowest rank.
type docsToReview map[string]DocToReview

func (r docsToReview) add(doc DocToReview) {
	if old, known := r[doc.Path]; !known || doc.rank < old.rank {
		r[doc.Path] = doc
	}
}

func (a *analyzer) list(r docsToReview) []DocToReview {
	all := slices.AppendSeq([]DocToReview{}, maps.Values(r))
	for i := range all {
		all[i].Updated = a.changed(all[i].Path)
	}
	slices.SortFunc(all, func(a, b DocToReview) int { return cmp.Or(a.rank-b.rank, strings.Compare(a.Path, b.Path)) })
	return all
}

func (a *analyzer) findDocsToReview(mentions *resolve.Mentions) {
	docs := docsToReview{}
	lineOf := func(place text.Place) int { return text.NewLines(a.Text(place.Path)).Number(place.Span.Start) + 1 }
	for _, e := range a.edits {
		if e.file.Test || e.file.Cosmetic {
			continue
		}
		for _, m := range mentions.Of(resolve.Target{Path: e.Path}) {
			if isPlainWord(mentions, m) {
				continue
			}
			if m.Target.Kind == resolve.Symbol && (e.Whole || slices.ContainsFunc(e.symbols, func(s Symbol) bool { return s.Name == m.Target.Decl.Symbol() })) {
				docs.add(DocToReview{Path: m.Path, Line: lineOf(m.Place), Reason: "names `" + m.Target.Decl.Symbol() + "`", rank: 1})
			} else if m.Target.Kind == resolve.File {
				docs.add(DocToReview{Path: m.Path, Line: lineOf(m.Place), Reason: "names `" + e.Path + "`", rank: 3})
			}
		}
		if node := a.Owner(e.Name()); node != nil && e.isCode() {
			for _, doc := range node.Docs {
				docs.add(DocToReview{Path: doc.Value, Line: 1, Reason: "describes `" + node.ID.Value + "`", rank: 2})
			}
		}
	}
	addDead := func(place text.Place, gone string) {
		docs.add(DocToReview{Path: place.Path, Line: lineOf(place), Reason: "names `" + gone + "`, which is gone"})
	}
	a.findDeadMentions(mentions, addDead)
	a.findDeadPaths(addDead)
	a.Analysis.Docs, a.Analysis.Requirements = a.list(docs), a.list(a.findRequirements())
}

// isPlainWord reports whether a mention is a word such as `find`, which a doc may mean in any sense.
func isPlainWord(mentions *resolve.Mentions, m resolve.Mention) bool {
	references := mentions.References(m.Path)
	i := slices.IndexFunc(references, func(r resolve.Reference) bool { return r.Span == m.Span })
	return m.Target.Kind == resolve.Symbol && i >= 0 && references[i].Form.IsPlainWord()
}

// findDeadMentions finds the references to what the change removes, which no longer resolve.
func (a *analyzer) findDeadMentions(mentions *resolve.Mentions, found func(text.Place, string)) {
	var paths []string
	names := map[string]bool{}
	for _, e := range a.edits {
		if e.OldPath != "" && e.OldPath != e.Path {
			paths = append(paths, e.OldPath)
		}
		for _, s := range e.symbols {
			if s.How == lang.Removed {
				names[s.decl.Name] = true
			}
		}
	}
	for _, doc := range a.Snapshot.Docs() {
		if len(paths)+len(names) == 0 || !a.Model.Describes(doc.Path, len(a.Model.NodesOfDoc(doc.Path)) > 0) {
			continue
		}
		for _, r := range mentions.References(doc.Path) {
			place := text.Place{Path: doc.Path, Span: r.Span}
			if len(r.Targets) > 0 {
				continue
			} else if i := slices.IndexFunc(paths, func(p string) bool { return p == r.Link.Wanted || strings.HasSuffix("/"+p, "/"+r.Form.Path) }); i >= 0 {
				found(place, paths[i])
			} else if names[r.Form.Name()] && !r.Form.IsPlainWord() {
				found(place, r.Form.Name())
			}
		}
	}
}

func (a *analyzer) findRequirements() docsToReview {
	items := docsToReview{}
	add := func(uid, reason string, rank int) {
		if it := a.Item(uid); it != nil && it.Active {
			items.add(DocToReview{ID: uid, Path: a.Snapshot.Requirements().Path(uid), Line: 1, Reason: reason, rank: rank})
		}
	}
	for _, e := range a.edits {
		if it := resolve.OfPath(a.Snapshot, e.Path).Item; it != nil {
			add(it.UID, "changed", 0)
			for _, child := range requirements.Children(a.Snapshot, it) {
				add(child.UID, "its parent `"+it.UID+"` changed", 1)
			}
		}
	}
	for _, f := range a.Verifiers() {
		if slices.Contains(a.Tests, f.Path) {
			for _, v := range f.TestLinks() {
				add(v.UID, "verified by `"+f.Path+"`, which reaches the change", 2)
			}
		}
	}
	return items
}
