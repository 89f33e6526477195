package change

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/analysis/trace"
	"github.com/archls/archls/index/text"
)

// Reading is a doc or a requirement to read again.
type Reading struct {
	// ID is a requirement's.
	ID     string `json:"id,omitempty"`
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Reason string `json:"reason"`
	// Updated is set if the change edits it too.
	Updated bool `json:"updated"`

	rank int
}

// readings keeps the most telling reason for each file, which has the lowest rank.
type readings map[string]Reading

func (r readings) add(reading Reading) {
	if old, known := r[reading.Path]; !known || reading.rank < old.rank {
		r[reading.Path] = reading
	}
}

func (a *analysis) list(r readings) []Reading {
	all := slices.AppendSeq([]Reading{}, maps.Values(r))
	for i := range all {
		all[i].Updated = a.changed(all[i].Path)
	}
	slices.SortFunc(all, func(a, b Reading) int { return cmp.Or(a.rank-b.rank, strings.Compare(a.Path, b.Path)) })
	return all
}

func (a *analysis) findReadings(mentions *resolve.Mentions) {
	docs := readings{}
	lineOf := func(place text.Place) int { return text.NewLines(a.Text(place.Path)).Number(place.Span.Start) + 1 }
	for _, e := range a.edits {
		if e.file.Test || e.file.Cosmetic {
			continue
		}
		for _, m := range mentions.Of(resolve.Target{Path: e.Path}) {
			if m.Target.Kind == resolve.Symbol && (e.Whole || slices.ContainsFunc(e.symbols, func(s Symbol) bool { return s.Name == m.Target.Decl.Symbol() })) {
				docs.add(Reading{Path: m.Path, Line: lineOf(m.Place), Reason: "names `" + m.Target.Decl.Symbol() + "`", rank: 1})
			} else if m.Target.Kind == resolve.File {
				docs.add(Reading{Path: m.Path, Line: lineOf(m.Place), Reason: "names `" + e.Path + "`", rank: 3})
			}
		}
		if _, node := a.groupOf(e.Name()); node != nil && e.isCode() {
			for _, doc := range node.Docs {
				docs.add(Reading{Path: doc.Value, Line: 1, Reason: "describes `" + node.ID.Value + "`", rank: 2})
			}
		}
	}
	a.findDeadMentions(mentions, func(place text.Place, gone string) {
		docs.add(Reading{Path: place.Path, Line: lineOf(place), Reason: "names `" + gone + "`, which is gone"})
	})
	a.Impact.Docs, a.Impact.Requirements = a.list(docs), a.list(a.findRequirements())
}

// findDeadMentions finds the references to what the change removes, which no longer resolve.
func (a *analysis) findDeadMentions(mentions *resolve.Mentions, found func(text.Place, string)) {
	var paths []string
	names := map[string]bool{}
	for _, e := range a.edits {
		if e.OldPath != "" && e.OldPath != e.Path {
			paths = append(paths, e.OldPath)
		}
		for _, s := range e.symbols {
			if s.Change == Removed {
				names[s.decl.Name] = true
			}
		}
	}
	for _, doc := range a.Snapshot.Docs() {
		if len(paths)+len(names) == 0 || !a.Model.Describes(doc.Path, len(a.Model.Declaring(doc.Path)) > 0) {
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

func (a *analysis) findRequirements() readings {
	items := readings{}
	add := func(uid, reason string, rank int) {
		if it := a.Item(uid); it != nil && it.Active {
			items.add(Reading{ID: uid, Path: a.Snapshot.Requirements().Path(uid), Line: 1, Reason: reason, rank: rank})
		}
	}
	for _, e := range a.edits {
		if it := resolve.OfPath(a.Snapshot, e.Path).Item; it != nil {
			add(it.UID, "changed", 0)
			for _, child := range trace.Children(a.Snapshot, it) {
				add(child.UID, "its parent `"+it.UID+"` changed", 1)
			}
		}
	}
	for _, f := range a.Verifiers() {
		if _, selected := slices.BinarySearch(a.Tests, f.Path); selected {
			for _, v := range f.Verifications() {
				add(v.UID, "verified by `"+f.Path+"`, which reaches the change", 2)
			}
		}
	}
	return items
}
