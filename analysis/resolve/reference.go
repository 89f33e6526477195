package resolve

import (
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/names"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/text"
)

// Reference is words in a doc, with what they name.
type Reference struct {
	prose.Reference
	Form Form
	// Targets has one entry, or the candidates of an ambiguous reference, or none.
	Targets []Target
	// Base is the folder that its path is written relative to.
	Base string
	// Prefix is the workspace's path in its repository, if the path is written from the top of that.
	Prefix string
	// Link is set for a link.
	Link Link
}

// Target returns the one thing that the reference names.
func (r Reference) Target() (Target, bool) {
	if len(r.Targets) != 1 {
		return Target{}, false
	}
	return r.Targets[0], true
}

// Resolver resolves the words of one doc. It is not safe for concurrent use.
type Resolver struct {
	snapshot *index.Snapshot
	doc      *index.File
	folder   string
	// typed is set for a command's argument, which is meant to name something.
	typed bool
	// named maps each file or folder that the doc names to the offsets where it does, sorted.
	named   map[string][]int32
	site    *site
	project *project
	// spelt holds the names in each section's code spans and heading. It is nil until asked.
	spelt map[sectionWord]bool
	// links holds what each destination came to, which does not depend on where it stands.
	links map[string]Reference
	// hosts resolve within the docs that include this one. It is nil until a link fails.
	hosts []*Resolver
	// addresses is nil until a URL is met.
	addresses []publication
}

// In resolves within a doc.
func In(snapshot *index.Snapshot, doc *index.File) *Resolver {
	return &Resolver{snapshot: snapshot, doc: doc, folder: path.Dir(doc.Path), links: map[string]Reference{}}
}

// All resolves every reference of the doc.
func (r *Resolver) All() []Reference {
	references := make([]Reference, len(r.doc.Doc.References))
	for i, written := range r.doc.Doc.References {
		references[i] = r.Resolve(written)
	}
	return references
}

// Resolve resolves one reference.
func (r *Resolver) Resolve(written prose.Reference) Reference {
	reference := Reference{Reference: written, Base: "."}
	switch written.Kind {
	case prose.Link:
		if written.Address != prose.URL {
			r.resolveAddress(&reference)
			break
		}
		if known, ok := r.links[written.Text]; ok {
			known.Reference = written
			return known
		}
		r.resolveLink(&reference)
		r.links[written.Text] = reference
	case prose.TreeEntry:
		reference.Form = Form{Path: cleanPath(written.Text), Slash: strings.Contains(written.Text, "/")}
		for _, name := range TreePaths(reference.Form.Path) {
			reference.Targets = r.resolveForm(Form{Path: name, Slash: true}, written.Span.Start)
			if len(reference.Targets) > 0 {
				break
			}
		}
	case prose.BarePath:
		reference.Form = r.withoutPrefix(parseForm(written.Text), written.Text)
		reference.Form.Names = nil
		// With no markup to say that it is a path, only the whole of one counts.
		if name, found := r.exactPath(reference.Form.Path); found {
			reference.Targets = []Target{OfPath(r.snapshot, name)}
		}
	default:
		reference.Form = r.withoutPrefix(parseForm(written.Text), written.Text)
		if t, found := ofID(r.snapshot, written.Text); found {
			reference.Targets = []Target{t}
			break
		}
		reference.Targets = r.resolveForm(reference.Form, written.Span.Start)
		if written.Kind == prose.Code && reference.Form.IsPlainWord() && len(reference.Targets) > 0 {
			reference.Targets = r.withoutFarFiles(reference.Targets, written.Text, written.Span.Start)
		}
		if written.Kind == prose.Code && len(reference.Targets) == 0 && serviceName.MatchString(written.Text) {
			reference.Targets = ofService(r.snapshot, written.Text)
		}
		if t, ok := reference.Target(); ok && t.Path == path.Join(r.folder, reference.Form.Path) {
			reference.Base = r.folder
		}
	}
	return reference
}

// withoutPrefix reads a path that is written from the top of the repository, and leads into the workspace, as one from its root.
func (r *Resolver) withoutPrefix(form Form, words string) Form {
	prefix := r.snapshot.Prefix()
	top, _, _ := strings.Cut(prefix, "/")
	if prefix == "" || !strings.HasPrefix(form.Path, prefix) || !strings.HasPrefix(words, prefix) || len(r.snapshot.Named(top)) > 0 {
		return form
	}
	slash := len(prefix) - 1
	form.Path, form.PathSpan.Start = form.Path[slash:], int32(slash)
	return form
}

// TreePaths lists what an entry of a folder tree may mean. Its top is often the project's name.
func TreePaths(entry string) []string {
	if _, below, nested := strings.Cut(entry, "/"); nested {
		return []string{entry, "/" + below}
	}
	return []string{entry}
}

// Words resolves any words as if they stood in a code span at an offset.
func (r *Resolver) Words(words string, at int32) []Target {
	if t, found := ofID(r.snapshot, words); found {
		return []Target{t}
	}
	return r.resolveForm(parseForm(words), at)
}

func (r *Resolver) resolveForm(form Form, at int32) []Target {
	var targets []Target
	if form.Path != "" {
		targets = r.paths(form, at)
	}
	switch {
	case form.InPath && len(targets) == 0 && !form.Slash: // `pkg.module:name`
		qualifiers := strings.Split(form.Path, ".")
		if symbols := r.symbolsIn(r.modules(qualifiers), form); len(symbols) > 0 {
			return symbols
		}
		return r.prefer(r.Declared(append(qualifiers, form.Names...)), at) // `Outer.Inner#member`
	case form.InPath:
		return r.symbolsIn(targets, form)
	case len(targets) == 0 && len(form.Names) == 0 && form.Slash && path.Ext(form.Path) != "": // `pkg/module.name`
		return r.prefer(r.Declared(strings.FieldsFunc(r.withoutModule(form.Path), func(c rune) bool { return c == '/' || c == '.' })), at)
	case len(form.Names) == 0 || (len(targets) > 0 && (len(form.Names) > 1 || form.IsPlainWord())):
		return targets
	}
	if symbols := r.symbols(form, at); len(symbols) > 0 {
		return symbols
	}
	if len(targets) > 0 || form.Call {
		return targets
	}
	return r.prefer(r.modules(form.Names), at)
}

// withoutFarFiles drops the files that a word only happens to name, as `pnpm` may an icon.
func (r *Resolver) withoutFarFiles(targets []Target, word string, at int32) []Target {
	near := r.nearness(at)
	return slices.DeleteFunc(targets, func(t Target) bool {
		return t.Kind == File && path.Base(t.Path) != word && !slices.ContainsFunc(near, func(isNear func(Target) bool) bool { return isNear(t) })
	})
}

// withoutModule drops from an import path the name that a manifest of the workspace gives to its module.
func (r *Resolver) withoutModule(written string) string {
	for module := path.Dir(written); strings.Contains(module, "/") && strings.Contains(module, "."); module = path.Dir(module) {
		if len(r.Givers(names.Name{Kind: names.Package, Text: module})) > 0 {
			return written[len(module)+1:]
		}
	}
	return written
}

// Bases lists the folders that a path is looked for in, the likeliest first: the
// doc's own, the root, those between, and then those above the workspace in its repository.
func (r *Resolver) Bases(written string) []string {
	if strings.HasPrefix(written, "/") {
		return slices.Compact([]string{".", r.snapshot.FromTop(".")})
	}
	bases := basesWithin(r.folder, written)
	for folder := ".."; r.snapshot.IsAbove(folder) && !strings.HasPrefix(written, ".."); folder += "/.." {
		bases = append(bases, folder)
	}
	return slices.Compact(bases)
}

// join returns where a path leads from a folder, also if it leaves the workspace and comes back.
func (r *Resolver) join(folder, written string) string {
	name := path.Join(folder, written)
	if r.snapshot.IsAbove(name) {
		return r.snapshot.FromTop(path.Join(r.snapshot.Prefix(), name))
	}
	return name
}

// basesWithin lists the bases in the workspace, for a doc in any folder.
func basesWithin(own, written string) []string {
	if strings.HasPrefix(written, "/") {
		return []string{"."}
	}
	bases := []string{own, "."}
	for folder := path.Dir(own); folder != "." && !strings.HasPrefix(written, ".."); folder = path.Dir(folder) {
		bases = append(bases, folder)
	}
	return bases
}

func (r *Resolver) exactPath(written string) (string, bool) {
	for _, base := range r.Bases(written) {
		if name, found := r.snapshot.Spelling(r.join(base, written)); found {
			name, _ = r.snapshot.Find(name)
			return name, true
		}
	}
	return "", false
}

func (r *Resolver) paths(form Form, at int32) []Target {
	if name, found := r.exactPath(form.Path); found {
		return []Target{OfPath(r.snapshot, name)}
	}
	var targets []Target
	for _, name := range r.snapshot.Named(path.Base(form.Path)) {
		if strings.HasSuffix(name, "/"+form.Path) {
			targets = append(targets, OfPath(r.snapshot, name))
		}
	}
	return r.prefer(targets, at)
}

// asImported spells a path as imports do: crates/base-db/src/input.rs is base_db::input.
var asImported = strings.NewReplacer("/src/", "/", "-", "_")

// modules reads a dotted name as a module or a package.
func (r *Resolver) modules(parts []string) []Target {
	suffix := "/" + strings.Join(parts, "/")
	last := parts[len(parts)-1]
	var targets []Target
	add := func(extension string) {
		for _, name := range r.snapshot.Named(last + extension) {
			isModule := strings.HasSuffix("/"+name, suffix+extension) || strings.HasSuffix(asImported.Replace("/"+name), suffix+extension)
			if isModule && (extension != "" || r.snapshot.IsFolder(name)) {
				targets = append(targets, OfPath(r.snapshot, name))
			}
		}
	}
	add("")
	if dashed := strings.ReplaceAll(last, "_", "-"); dashed != last && len(targets) == 0 { // a crate, as code spells it
		for _, name := range r.snapshot.Named(dashed) {
			if len(parts) == 1 && r.snapshot.ProjectOf(name) == name {
				targets = append(targets, OfPath(r.snapshot, name))
			}
		}
	}
	for _, language := range source.Languages {
		for _, extension := range language.Extensions() {
			add(extension)
		}
	}
	if len(parts) == 1 {
		return targets
	}
	// A module's file stands for the folder of its submodules.
	stems := map[string]bool{}
	for _, t := range targets {
		if t.Kind == File {
			stems[strings.TrimSuffix(t.Path, path.Ext(t.Path))] = true
		}
	}
	return slices.DeleteFunc(targets, func(t Target) bool { return t.Kind == Folder && stems[t.Path] })
}

// namedPaths returns the paths that the doc names beyond doubt.
func (r *Resolver) namedPaths() map[string][]int32 {
	if r.named != nil || r.doc == nil {
		return r.named
	}
	r.named = map[string][]int32{} // while this is being filled, it gives no preference
	named := map[string][]int32{}
	add := func(targets []Target, at int32) {
		if len(targets) == 1 && targets[0].Kind != Doc && targets[0].Path != "." {
			named[targets[0].Path] = append(named[targets[0].Path], at)
		}
	}
	for _, written := range r.doc.Doc.References {
		if written.Kind == prose.Link {
			add(r.Resolve(written).Targets, written.Span.Start)
		} else if strings.ContainsAny(written.Text, "./") {
			if form := parseForm(written.Text); form.Path != "" {
				add(r.paths(form, 0), written.Span.Start)
			}
		}
	}
	for _, heading := range r.doc.Doc.Headings {
		if form := parseForm(heading.Text); form.Path != "" && strings.ContainsAny(form.Path, "./") {
			add(r.paths(form, 0), heading.Span.Start)
		}
	}
	for _, offsets := range named {
		slices.Sort(offsets)
	}
	r.named = named
	return named
}

func (r *Resolver) isNamedIn(span text.Span, name string) bool {
	offsets := r.namedPaths()[name]
	first, _ := slices.BinarySearch(offsets, span.Start)
	return first < len(offsets) && offsets[first] <= span.End
}

const fewNamesakes = 5

// nearness lists tests of how close a target is to the words at an offset, closest first.
func (r *Resolver) nearness(at int32) []func(Target) bool {
	if r.doc == nil {
		return nil
	}
	namedIn := func(span text.Span, whole bool) func(Target) bool {
		return func(t Target) bool {
			named := r.isNamedIn(span, t.Path)
			for folder := path.Dir(t.Path); whole && !named && folder != "."; folder = path.Dir(folder) {
				named = r.isNamedIn(span, folder)
			}
			return named
		}
	}
	section := r.doc.Doc.Section(at)
	described := r.snapshot.Model.NodesOfDoc(r.doc.Path)
	return []func(Target) bool{
		namedIn(section, false),
		func(t Target) bool {
			return len(described) > 0 && t.Kind != Folder && slices.Contains(described, r.snapshot.Owner(t.Path))
		},
		namedIn(section, true),
		// A method that many types have is not one type's because its file is named far away.
		func(t Target) bool {
			isCommon := t.Kind == Symbol && t.Decl.Owner != "" && len(r.snapshot.Declarations(t.Decl.Name)) > fewNamesakes
			return !isCommon && namedIn(text.Span{End: 1<<31 - 1}, false)(t)
		},
		func(t Target) bool { return r.folder != "." && text.Within(t.Path, r.folder) },
	}
}

// prefer narrows candidates by each test that some of them pass.
func (r *Resolver) prefer(targets []Target, at int32) []Target {
	if len(targets) < 2 {
		return targets
	}
	tests := slices.Concat([]func(Target) bool{
		func(t Target) bool { return !r.isForTests(t) },
		func(t Target) bool { return t.Kind != Symbol || t.Decl.Kind != lang.Field },
	}, r.nearness(at), []func(Target) bool{
		func(t Target) bool { return t.Kind != Symbol || t.Decl.Public },
		func(t Target) bool { return t.Kind == Symbol && isPrototype(t, targets) },
	})
	for _, test := range tests {
		if passed := slices.DeleteFunc(slices.Clone(targets), func(t Target) bool { return !test(t) }); len(passed) > 0 {
			targets = passed
		}
		targets = slices.CompactFunc(targets, r.sameSymbol)
		if len(targets) == 1 {
			break
		}
	}
	return targets
}

func (r *Resolver) isForTests(t Target) bool {
	if f := r.snapshot.File(t.Path); f != nil {
		return f.Class.IsForTests() || f.Class.IsFixture()
	}
	return r.snapshot.ClassOf(t.Path + "/").IsForTests()
}
