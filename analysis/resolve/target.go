// Package resolve is the one place where words become targets: a command's
// argument, a code span, a link. Navigation and findings both use it, so a link
// that opens is never reported as broken. It knows no history.
package resolve

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/names"
	"github.com/archls/archls/index/requirement"
	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/wiring"
)

// Kind is the sort of thing a target is.
type Kind uint8

// The kinds of target.
const (
	File Kind = iota
	Folder
	Doc
	Symbol
	Node
	Requirement
	// Name is a name that a manifest or the code gives, and no language declares.
	Name
	Service
)

// Target is something that has dependents.
type Target struct {
	Kind Kind
	// Path is set for all but a Node and a Service.
	Path    string
	Decl    lang.Decl
	Node    *model.Node
	Item    *requirement.Item
	Given   names.Given
	Service *wiring.Service
}

// ID names the target so that Find finds it again.
func (t Target) ID() string {
	switch t.Kind {
	case Node:
		return t.Node.ID.Value
	case Requirement:
		return t.Item.UID
	case Symbol:
		return t.Path + "#" + t.Decl.Symbol()
	case Name:
		return t.Path + "#" + t.Given.Text
	case Service:
		return ServicePrefix + t.Service.Name
	}
	return t.Path
}

// KindName is the target's kind in a word.
func (t Target) KindName() string {
	switch t.Kind {
	case Node:
		return t.Node.Kind
	case Requirement:
		return t.Item.Type
	case Symbol:
		return t.Decl.Kind.String()
	case Name:
		return t.Given.Kind.String()
	case Service:
		return "service"
	}
	return [...]string{"file", "folder", "doc"}[t.Kind]
}

// Summary is what the model says of a node, or a requirement's header or text.
func (t Target) Summary() string {
	switch t.Kind {
	case Node:
		return t.Node.Summary
	case Requirement:
		return text.OneLine(cmp.Or(t.Item.Header, t.Item.Text))
	}
	return ""
}

// Files lists the files that make up the target, as sorted vertices of the file
// graph. Those of a node's parts are its own.
func (t Target) Files(snapshot *index.Snapshot) []int32 {
	var files []int32
	switch t.Kind {
	case Node:
		for _, node := range t.Node.WithParts() {
			files = append(files, snapshot.Owned(node)...)
		}
		slices.Sort(files)
	case Service:
		return filesOf(snapshot, t.Service)
	case Folder:
		whole := !IsPackage(snapshot, t.Path)
		for v, end := snapshot.Below(t.Path); v < end; v++ {
			if whole || path.Dir(snapshot.Paths()[v]) == t.Path {
				files = append(files, v)
			}
		}
	default:
		if v, ok := snapshot.Vertex(t.Path); ok {
			files = append(files, v)
		}
	}
	return files
}

// Paths lists the paths of Files.
func (t Target) Paths(snapshot *index.Snapshot) []string {
	var paths []string
	for _, v := range t.Files(snapshot) {
		paths = append(paths, snapshot.Paths()[v])
	}
	return paths
}

// IsPackage reports whether a folder is a package of its own, as in Go, to which
// the folders below it are strangers. Any other folder stands for all it holds.
func IsPackage(snapshot *index.Snapshot, folder string) bool {
	return slices.ContainsFunc(snapshot.Files(folder), func(name string) bool {
		f := snapshot.File(name)
		return f.Facts != nil && f.Facts.InPackage() && !f.Class.IsTest()
	})
}

// OfNode makes a node a target.
func OfNode(node *model.Node) Target { return Target{Kind: Node, Node: node} }

// ofID finds a node, a requirement or a service by its id.
func ofID(snapshot *index.Snapshot, id string) (Target, bool) {
	if node := snapshot.Model.Node(id); node != nil {
		return OfNode(node), true
	} else if file := snapshot.Requirements().Path(id); file != "" {
		return OfPath(snapshot, file), true
	}
	if strings.HasPrefix(id, ServicePrefix) {
		if services := ofService(snapshot, id); services != nil {
			return services[0], true
		}
	}
	return Target{}, false
}

// OfSymbol makes a declaration a target.
func OfSymbol(symbol index.Symbol) Target {
	return Target{Kind: Symbol, Path: symbol.File.Path, Decl: symbol.Decl}
}

// OfPath makes a file or folder a target.
func OfPath(snapshot *index.Snapshot, name string) Target {
	switch {
	case snapshot.IsFolder(name):
		return Target{Kind: Folder, Path: name}
	case format.IsDoc(name):
		return Target{Kind: Doc, Path: name}
	case snapshot.Requirements().DocumentOf(name) != nil && snapshot.File(name).Item != nil:
		return Target{Kind: Requirement, Path: name, Item: snapshot.File(name).Item}
	}
	return Target{Kind: File, Path: name}
}

// Find resolves what a user typed as a target. from is the folder it was typed in.
func Find(snapshot *index.Snapshot, from, query string) (Target, error) {
	r := &Resolver{snapshot: snapshot, folder: from, typed: true}
	if t, found := ofID(snapshot, query); found {
		return t, nil
	} else if d := snapshot.Requirements().Document(query); d != nil {
		return OfPath(snapshot, path.Dir(d.Prefix.Path)), nil
	}
	var targets []Target
	if name, found := r.exactPath(cleanPath(query)); found { // any name will do here, however odd
		targets = []Target{OfPath(snapshot, name)}
	} else {
		targets = r.resolveForm(parseForm(query), 0)
	}
	if len(targets) != 1 && ofService(snapshot, query) != nil {
		targets = append(targets, ofService(snapshot, query)...)
	}
	switch {
	case len(targets) == 1:
		return targets[0], nil
	case len(targets) > 1:
		var ids []string
		for _, t := range targets[:min(len(targets), 10)] {
			ids = append(ids, t.ID())
		}
		return Target{}, fmt.Errorf("%q names %d things; give one of them:\n  %s", query, len(targets), strings.Join(ids, "\n  "))
	}
	if near := nearTargets(snapshot, query); len(near) > 0 {
		return Target{}, fmt.Errorf("%q not found. Did you mean: %s?", query, strings.Join(near, ", "))
	}
	return Target{}, fmt.Errorf("%q not found. A target is a node id, a folder, a file, path#Symbol, a symbol's name, service:NAME or a requirement's id", query)
}

func nearTargets(snapshot *index.Snapshot, query string) []string {
	// Each candidate is compared in the form that the query has.
	ids := map[string]string{}
	file, symbol, inFile := strings.Cut(query, "#")
	for _, f := range snapshot.All() {
		for name := f.Path; name != "." && ids[name] == ""; name = path.Dir(name) {
			ids[name], ids[path.Base(name)] = name, name
		}
		if f.Item != nil {
			ids[f.Item.UID] = f.Item.UID
		}
		if f.Facts == nil || f.Class.IsTest() || (inFile && !strings.HasSuffix("/"+f.Path, "/"+file)) {
			continue
		}
		for _, decl := range f.Facts.Decls {
			if inFile {
				ids[file+"#"+decl.Symbol()] = f.Path + "#" + decl.Symbol()
			} else if decl.Kind != lang.Field {
				ids[decl.Name] = decl.Name
			}
		}
	}
	for _, id := range snapshot.Model.IDs() {
		ids[id] = id
	}
	for _, service := range snapshot.Services().All {
		id := OfService(service).ID()
		ids[id], ids[service.Name] = id, cmp.Or(ids[service.Name], id)
	}
	near := text.Nearest(query, maps.Keys(ids), 3)
	for i, name := range near {
		near[i] = ids[name]
	}
	if inFile && len(near) == 0 {
		for _, other := range snapshot.Declarations(symbol) {
			near = append(near, OfSymbol(other).ID())
		}
	}
	if len(near) == 0 {
		near = snapshot.Named(path.Base(query))
	}
	return slices.Compact(slices.Clone(near[:min(len(near), 3)]))
}
