package fixes

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/gate"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format/config"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/yamldoc"
)

// FollowMoves returns the edits that keep docs, models and other YAML true across moves that
// are about to happen. They are in terms of the old paths.
func FollowMoves(ctx context.Context, mentions *resolve.Mentions, historyOf HistoryOf, moves resolve.Moves) []text.Edit {
	snapshot := mentions.Snapshot
	var candidates []candidate
	docs := map[string]bool{}
	for _, doc := range snapshot.Docs() {
		for _, edits := range followInDoc(mentions, doc.Path, moves) {
			candidates = append(candidates, candidate{fix: finding.Fix{Edits: edits}})
			docs[doc.Path] = true
		}
	}
	if len(candidates) > 0 {
		options := gate.Options{Docs: slices.Sorted(maps.Keys(docs))}
		options.Open = options.Docs
		t := &trial{ctx: ctx, historyOf: historyOf, before: gate.Run(ctx, snapshot, historyOf(snapshot), options), options: options, beforeMove: true}
		candidates = t.sift(nil, candidates)
	}
	return text.Distinct(slices.Concat(followInModels(snapshot, moves), followInConfigs(snapshot, moves), editsOf(candidates)))
}

func followInModels(snapshot *index.Snapshot, moves resolve.Moves) []text.Edit {
	var edits []text.Edit
	for _, mention := range snapshot.Model.References {
		file := moves.Apply(mention.Path)
		to := moves.Apply(mention.Value)
		if mention.IsNode || (file == mention.Path && to == mention.Value) {
			continue
		}
		content := snapshot.Text(mention.Path)
		if edit, differs := snapshot.Model.Respell(snapshot, content, mention.LocatedString, file, to); differs {
			if edit, ok := yamldoc.InSyntax(content, edit); ok {
				edits = append(edits, edit)
			}
		}
	}
	return edits
}

func followInConfigs(snapshot *index.Snapshot, moves resolve.Moves) (edits []text.Edit) {
	for file := range snapshot.Wiring().Configs {
		for _, r := range snapshot.Wiring().References(file) {
			base, to := moves.Apply(r.Base), moves.Apply(r.Target)
			// A Compose file under any name is read from its own folder, if its paths lead from there.
			if r.Anchor == config.Beside || (r.Anchor == config.Upward && r.Required && r.Base == path.Dir(file)) {
				base = path.Dir(moves.Apply(file))
			}
			if r.Target == "" || path.Join(base, r.Stem) == to || (r.IsUnanchored() && path.Base(to) == r.Stem) {
				continue
			}
			if edit, ok := r.Respell(snapshot.Text(file), base, to); ok {
				edits = append(edits, edit)
			}
		}
	}
	return edits
}

// followInDoc returns the edits of each reference that needs some.
func followInDoc(mentions *resolve.Mentions, doc string, moves resolve.Moves) (each [][]text.Edit) {
	snapshot := mentions.Snapshot
	before := resolve.NewSpeller(snapshot, doc, nil)
	after := resolve.NewSpeller(snapshot, doc, moves)
	// A changelog's links should go on working, but its words tell of the past.
	describes := snapshot.Model.Describes(doc, len(snapshot.Model.NodesOfDoc(doc)) > 0)
	changesFolder := path.Dir(moves.Apply(doc)) != path.Dir(doc)
	// stuck holds the entries of a tree that cannot follow, below which nothing is drawn in its true place.
	var stuck []string
	for _, r := range mentions.References(doc) {
		t, ok := r.Target()
		// A link may lead out of the workspace, or to what a build makes.
		if wanted := r.Link.Wanted; !ok && wanted != "" && (text.Within(wanted, "..") || snapshot.Ignored(wanted)) {
			t, ok = resolve.Target{Path: wanted}, true
		}
		if !ok || t.Path == "" {
			continue
		}
		to := moves.Apply(t.Path)
		var follows bool
		switch {
		case r.Kind == prose.Link:
			follows = to != t.Path || changesFolder
		case !describes:
		case r.Kind == prose.TreeEntry:
			follows = to != t.Path && !slices.ContainsFunc(stuck, func(above string) bool { return text.Within(r.Form.Path, above) })
		default:
			isPath := r.Form.Path != "" && !r.Form.IsPlainWord() && path.Base(r.Form.Path) == path.Base(t.Path)
			follows = isPath && before.SoleMeaning(r.Form.Path, r.IsDotted()) == t.Path && after.SoleMeaning(r.Form.Path, r.IsDotted()) != to
		}
		if !follows {
			continue
		}
		edits := after.Respell(r, t.Path, to)
		if len(edits) > 0 {
			each = append(each, edits)
		} else if r.Kind == prose.TreeEntry && !strings.HasSuffix("/"+to, "/"+path.Clean(r.Words.In(snapshot.Text(doc)))) {
			stuck = append(stuck, r.Form.Path)
		}
	}
	return each
}
