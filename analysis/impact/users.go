package impact

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/symbolgraph"
	"github.com/archls/archls/index/text"
)

// usesByImports finds a use of a symbol in each other file, for a language that does not feed the graph of declarations.
func usesByImports(snapshot *index.Snapshot, symbol symbolgraph.Symbol) []symbolgraph.Use {
	t := TargetOf(snapshot, symbol)
	if t.Kind != resolve.Symbol {
		return nil
	}
	var uses []symbolgraph.Use
	for _, e := range usersOf(snapshot, t.Files(snapshot)[0], t.Decl) {
		user := snapshot.Paths()[e.From]
		start := max(0, strings.Index(snapshot.Text(user), t.Decl.Name))
		place := text.Place{Path: user, Span: text.At(start, start)}
		uses = append(uses, symbolgraph.Use{Place: place, Of: symbol, From: symbolgraph.Symbol{Path: user}, Certain: t.Decl.Owner == ""})
	}
	return uses
}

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

// usersOf returns an edge from each file that uses a declaration, tests too.
//
// Without types, a member's users are a guess: the files that mention its name
// after a dot, among those that depend on its type or its file. If no other
// declaration has the name, all files that depend on it at any depth are looked at.
func usersOf(snapshot *index.Snapshot, file int32, decl lang.Decl) []*graph.Edge {
	top, _, _ := strings.Cut(decl.Symbol(), ".")
	users := followReexports(snapshot, file, top)
	if decl.Owner != "" {
		files := snapshot.FileGraph()
		for _, e := range files.In(file) {
			users[e.From] = cmp.Or(users[e.From], e)
		}
		if len(snapshot.Declarations(decl.Name)) == 1 {
			files.Walk(graph.Dependents, func(e *graph.Edge) bool {
				users[e.From] = cmp.Or(users[e.From], e)
				return true
			}, []int32{file})
		}
		maps.DeleteFunc(users, func(v int32, _ *graph.Edge) bool { return !snapshot.At(v).Facts.UsesMember(decl.Name) })
	}
	if (decl.Public || decl.Kind == lang.Method) && !source.IsHeader(snapshot.Paths()[file]) {
		addUsersOfPrototypes(snapshot, file, decl, users)
	}
	delete(users, file)
	return slices.SortedFunc(maps.Values(users), func(a, b *graph.Edge) int { return cmp.Compare(a.From, b.From) })
}

// addUsersOfPrototypes adds those who reach a definition through a header that its file includes, at any depth.
func addUsersOfPrototypes(snapshot *index.Snapshot, file int32, decl lang.Decl, users map[int32]*graph.Edge) {
	for _, other := range snapshot.Declarations(decl.Name) {
		if other.Symbol() != decl.Symbol() || !source.IsHeader(other.File.Path) {
			continue
		}
		header, _ := slices.BinarySearch(snapshot.Paths(), other.File.Path)
		edges := usersOf(snapshot, int32(header), other.Decl)
		if slices.ContainsFunc(edges, func(e *graph.Edge) bool { return e.From == file }) {
			for _, e := range edges {
				users[e.From] = cmp.Or(users[e.From], e)
			}
		}
	}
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
