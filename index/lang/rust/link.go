package rust

// A file has links only through its place in the module tree of its package, which is built once per linker.
// A path may lead through re-exports, so a file Reads the scopes of its own tree and of those it depends on.

import (
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/memo"
)

type linker struct {
	*resolver
	facts   func(string) *lang.Facts
	answers func(question) []target
	globs   func(question) []target
	trees   memo.Once[*cargoPackage, *moduleTree]
}

// Linker implements lang.Resolver.
func (r *resolver) Linker(facts func(string) *lang.Facts) lang.Linker { return r.newLinker(facts).link }

func (r *resolver) newLinker(facts func(string) *lang.Facts) *linker {
	l := &linker{resolver: r, facts: facts}
	const rememberedAnswers = 200_000 // bounds the memory; a forgotten answer is only computed again
	l.answers = memo.Of(rememberedAnswers, func(q question) []target { return search{l, map[question][]target{}, false}.ask(q) })
	l.globs = memo.Of(rememberedAnswers, func(q question) []target { return search{l, map[question][]target{}, true}.globbed(q) })
	return l
}

func (l *linker) treeOf(p *cargoPackage) *moduleTree {
	return l.trees.Get(p, func(p *cargoPackage) *moduleTree { return newModuleTree(l, p) })
}

// fileLinks collects the links of one file.
type fileLinks struct {
	lang.Links
	*sourceFile
	search
	path string
	// tests is set in a test file, where test code counts.
	tests bool
}

func (l *linker) link(file string) lang.Links {
	tree := l.treeOf(l.packageOf(file))
	if tree.loaded[file] == nil { // a file that is not in the workspace, at least not yet
		p := *tree.cargoPackage
		p.files = append(slices.Clone(p.files), file)
		tree = newModuleTree(l, &p)
	}
	f := fileLinks{sourceFile: tree.loaded[file], search: search{linker: l}, path: file, tests: Language{}.IsTest(file)}
	f.Scope, f.Reads = tree.scope(), slices.Clone(tree.reads)
	// A module for tests whose path does not tell would count as a dependent.
	if f.sourceFile == nil || (f.test && !f.tests) {
		return f.Links
	}
	for _, p := range tree.dependencies {
		f.Reads = append(f.Reads, l.treeOf(p).reads...)
	}
	slices.Sort(f.Reads)
	f.Reads = slices.Compact(f.Reads)
	reexports := map[int32]int32{}
	for i, use := range f.Uses {
		if use.Import != lang.None {
			reexports[use.Import] = int32(i) + 1
		}
	}
	for i := range int32(len(f.Imports)) {
		f.linkImport(i, reexports[i]-1)
	}
	for i, use := range f.Uses {
		if use.Import == lang.None {
			f.linkUse(int32(i))
		}
	}
	// Of links of one kind to one file, the first is the edge's cause.
	slices.SortStableFunc(f.Links.Links, func(a, b lang.Link) int { return int(a.Kind) - int(b.Kind) })
	return f.Links
}

func (f *fileLinks) linkImport(i, reexport int32) {
	b := bindingOf(f.Imports[i])
	m, link := f.scopes[b.scope], lang.Link{Import: i, Use: reexport}
	switch {
	case m == nil || (!f.tests && isTestScope(b.scope)):
	case b.form == formFile || b.form == formInclude:
		// Children use their parents all the time, so as a value `mod x;` would put most files in a cycle.
		link.To = f.mods[i]
		if b.form == formFile {
			link.Kind = lang.TypeOnly
		}
		if f.workspace.IsFile(link.To) {
			f.Links.Links = append(f.Links.Links, link)
		} else if !f.workspace.Ignored(link.To) && !slices.ContainsFunc(m.children[b.name], func(c *module) bool { return c != nil }) {
			f.Unresolved = append(f.Unresolved, i)
		}
	case b.form == formUse || b.form == formCrate:
		if reexport != lang.None {
			link.As = f.Uses[reexport].As
		}
		targets := f.imported(m, i, false, false)
		if len(targets) > 0 && !slices.ContainsFunc(targets, func(t target) bool { return !t.missing }) {
			f.Unresolved = append(f.Unresolved, i)
		}
		f.add(link, targets)
	}
}

func (f *fileLinks) linkUse(i int32) {
	scope, path := unscoped(f.Uses[i])
	m := f.scopes[scope]
	if m == nil || (!f.tests && isTestScope(scope)) {
		return
	}
	path, isMacro := strings.CutSuffix(path, "!")
	names := strings.Split(path, "::")
	link := lang.Link{Import: lang.None, Use: i}
	if imports := m.imports[names[0]]; imports != nil {
		link.Import = imports[0]
	}
	if isMacro && len(names) == 1 {
		f.add(link, f.macro(m, path))
	} else {
		f.add(link, slices.DeleteFunc(slices.Clone(f.walk(m, names, false, false)), func(t target) bool { return t.name == "" && len(names) == 1 }))
	}
}

func (f *fileLinks) add(link lang.Link, targets []target) {
	for _, t := range targets {
		if t.missing || t.file == f.path || (!f.tests && t.tree.loaded[t.file].test) {
			continue
		}
		link.To, link.Name = t.file, dotted(t.scope, t.name)
		if link.Name == "" && link.As != "" {
			link.Name = lang.All
		}
		f.Links.Links = append(f.Links.Links, link)
	}
}
