package impact

import (
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/lang"
)

// importKinds tells how each file imports a symbol, or the type that holds it, through any re-exports.
func importKinds(snapshot *index.Snapshot, symbol resolve.Target) map[int32]string {
	kinds := map[int32]string{}
	top, _, _ := strings.Cut(symbol.Decl.Symbol(), ".")
	if file, ok := snapshot.Vertex(symbol.Path); ok && !snapshot.At(file).Facts.InPackage() {
		for v, e := range followReexports(snapshot, file, top) {
			kinds[v] = e.Kind
		}
	}
	return kinds
}

// deepestNamespace ends the search where a namespace holds itself, and would re-export ever longer names.
const deepestNamespace = 4

// reexport is a name under which a file lets importers reach the symbol.
type reexport struct {
	file int32
	name string
}

// followReexports finds the files that take a name from a file, directly or from one that re-exports it.
func followReexports(snapshot *index.Snapshot, file int32, name string) map[int32]*graph.Edge {
	reexports := []reexport{{file, name}}
	for _, alias := range snapshot.At(file).Facts.Aliases {
		if alias.Name == name {
			reexports = append(reexports, reexport{file, alias.As})
		}
	}
	users := map[int32]*graph.Edge{}
	linker := snapshot.Linker(nil)
	for i := 0; i < len(reexports); i++ {
		from := reexports[i]
		for _, in := range snapshot.FileGraph().In(from.file) {
			importer := snapshot.Paths()[in.From]
			for _, link := range linker(importer).Links {
				if link.To != snapshot.Paths()[from.file] {
					continue
				}
				if next := (reexport{in.From, reexportedAs(link, from.name)}); next.name != "" && strings.Count(next.name, ".") < deepestNamespace && !slices.Contains(reexports, next) {
					reexports = append(reexports, next)
				}
				uses := link.Name == from.name || strings.HasPrefix(link.Name, from.name+".") ||
					(link.Name == lang.All && link.As == lang.All && mentions(snapshot.Text(importer), from.name))
				if known := users[in.From]; uses && (known == nil || graph.Strength(link.Kind.String()) < graph.Strength(known.Kind)) {
					users[in.From] = &graph.Edge{From: in.From, To: file, Kind: link.Kind.String(),
						Cause: graph.CauseOf(in.From, link)}
				}
			}
		}
	}
	return users
}

// reexportedAs returns the name under which a link passes on name, if it does.
func reexportedAs(link lang.Link, name string) string {
	switch {
	case link.As == "":
		return ""
	case link.Name == lang.All && link.As == lang.All:
		if name == "default" {
			return ""
		}
		return name
	case link.Name == lang.All:
		return link.As + "." + name
	case link.Name == name || strings.HasPrefix(name, link.Name+"."):
		return link.As + name[len(link.Name):]
	}
	return ""
}

func mentions(content, name string) bool {
	return strings.Contains(content, name) && regexp.MustCompile(`\b`+regexp.QuoteMeta(name)+`\b`).MatchString(content)
}
