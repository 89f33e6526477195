package freshness

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/state/review"
)

// locateReviews maps docs to their review files. A review whose doc is gone goes
// to the one unreviewed doc with its title and subject, else to where git saw the doc move.
func locateReviews(snapshot *index.Snapshot, past History) map[string]*index.File {
	located, orphans := map[string]*index.File{}, map[string]*index.File{}
	for _, f := range snapshot.Reviews() {
		if doc, _ := review.DocOf(f.Path); snapshot.IsFile(doc) {
			located[doc] = f
		} else if f.Review != nil {
			orphans[doc] = f
		}
	}
	for _, old := range slices.Sorted(maps.Keys(orphans)) {
		titled := slices.DeleteFunc(snapshot.Docs(), func(f *index.File) bool {
			return located[f.Path] != nil || f.Doc.Title().Text != orphans[old].Review.Title || !isAbout(snapshot, f.Path, orphans[old].Review)
		})
		if len(titled) > 1 || orphans[old].Review.Title == "" {
			titled = slices.DeleteFunc(titled, func(f *index.File) bool { return path.Base(f.Path) != path.Base(old) })
		}
		moved := ""
		if len(titled) == 1 {
			moved = titled[0].Path
		} else if past != nil {
			moved = past.FollowRenames([]string{old})[old].To
		}
		if moved != "" && located[moved] == nil {
			located[moved] = orphans[old]
		}
	}
	return located
}

// isAbout reports whether a doc is about the code of a review: its nodes own some of
// that, or it has most of the references. A title alone is too often "Overview".
func isAbout(snapshot *index.Snapshot, doc string, r *review.Review) bool {
	nodes := snapshot.Model.NodesOfDoc(doc)
	content := snapshot.Text(doc)
	hasSurface, all, kept := false, 0, 0
	for _, file := range r.Files {
		if file.Code != "" && snapshot.IsFile(file.Path) && slices.Contains(nodes, snapshot.Owner(file.Path)) {
			return true
		}
		for _, symbol := range file.Symbols {
			// The code may have moved along with the doc.
			if symbol.Surface && !snapshot.IsFile(file.Path) && slices.ContainsFunc(snapshot.Declarations(symbol.Name), func(s index.Symbol) bool {
				return path.Base(s.File.Path) == path.Base(file.Path) && slices.Contains(nodes, snapshot.Owner(s.File.Path))
			}) {
				return true
			}
		}
		hasSurface = hasSurface || file.Code != ""
		for _, reference := range file.References {
			name := path.Base(file.Path)
			if reference.Symbol != "" {
				name = reference.Symbol[strings.LastIndexByte(reference.Symbol, '.')+1:]
			}
			all++
			if strings.Contains(content, name) {
				kept++
			}
		}
	}
	keptMost := 2*kept > all
	return (keptMost && (!hasSurface || len(nodes) == 0)) || len(r.Files) == 0
}
