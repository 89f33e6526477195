package parts

import (
	"path"
	"regexp"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
)

var architectureName = regexp.MustCompile(`(?i)(^|[-_ ])architecture($|[-_ ])|^(design|internals)$`)

// ArchitectureDocs lists the docs whose names say that they tell how the code is divided.
func ArchitectureDocs(snapshot *index.Snapshot) (docs []*index.File) {
	for _, doc := range snapshot.Docs() {
		name, _ := NameOfDoc(doc.Path)
		if architectureName.MatchString(name) && TellsOfToday(snapshot, doc.Path) {
			docs = append(docs, doc)
		}
	}
	return docs
}

// NameOfDoc is a doc's file name without its extension. A README or an index has the name of its folder.
func NameOfDoc(doc string) (name string, isReadme bool) {
	name = strings.TrimSuffix(path.Base(doc), path.Ext(doc))
	isReadme = strings.EqualFold(name, "readme")
	if isReadme || name == "index" {
		name = path.Base(path.Dir(doc))
	}
	return name, isReadme
}

// TellsOfToday reports whether a doc describes the code as it is: it is no plan, log, fixture or tool's file.
func TellsOfToday(snapshot *index.Snapshot, doc string) bool {
	return !resolve.IsExempt(snapshot, doc) && snapshot.Model.Describes(doc, false) && !strings.HasPrefix(doc, ".")
}

// Named returns the test of whether an architecture doc names a part, or something in it.
func Named(snapshot *index.Snapshot) func(*Part) bool {
	named := map[string]bool{}
	for _, doc := range ArchitectureDocs(snapshot) {
		for _, r := range resolve.In(snapshot, doc).All() {
			t, found := r.Target()
			if !found || t.Kind == resolve.Doc {
				continue
			}
			named[t.Query()] = true
			for name := t.Path; name != "" && name != "."; name = path.Dir(name) {
				named["/"+name] = true
			}
			if owner := snapshot.Owner(t.Path); owner != nil {
				named[owner.ID.Value] = true
			}
		}
	}
	return func(p *Part) bool { return named[p.Target.Query()] && !p.IsRest }
}
