package rust

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
)

// module is a file, an inline module, or a block with imports of its own.
type module struct {
	tree         *moduleTree
	parent, root *module
	// file holds the module, under the dotted name scope; folder holds its child modules.
	file, scope, folder string
	block, macroUse     bool
	// open is set if macros may have declared names that are not known.
	open bool
	// A name has several children or imports when each platform has its own. A child without a file is nil.
	children map[string][]*module
	imports  map[string][]int32
	decls    map[string]lang.DeclKind
	// A crate's root knows its macros, and the imports of its #[macro_use] crates.
	macros      map[string][]macro
	macroCrates []int32
}

type macro struct {
	*module
	exported bool
}

// sourceFile is a file's place in a moduleTree.
type sourceFile struct {
	*lang.Facts
	scopes map[string]*module
	// mods holds the file that each `mod x;` or include! means, by import. It may not exist.
	mods map[int32]string
	// test is set if only #[cfg(test)] modules lead here.
	test bool
}

// moduleTree is the crates of one package. A file that several of them declare belongs to the first.
type moduleTree struct {
	*cargoPackage
	linker *linker
	loaded map[string]*sourceFile
	// byFolder finds the module whose children a folder holds.
	byFolder map[string]*module
	// reads lists the scopes of the loaded files.
	reads []string
	// tests loads the #[cfg(test)] modules, once the others have claimed their files.
	tests   []func()
	testing bool
}

func newModuleTree(l *linker, p *cargoPackage) *moduleTree {
	t := &moduleTree{cargoPackage: p, linker: l, loaded: map[string]*sourceFile{}, byFolder: map[string]*module{}, reads: []string{p.scope()}}
	for _, file := range append([]string{p.library}, p.roots...) {
		t.load(file, nil, path.Dir(file))
	}
	// What no manifest or `mod` leads to is placed by its path, parents first.
	key := func(file string) string {
		if slices.Contains([]string{"lib.rs", "main.rs", "mod.rs"}, path.Base(file)) {
			return file[:strings.LastIndexByte(file, '/')+1]
		}
		return file
	}
	t.loadTests()
	strays := slices.DeleteFunc(slices.Clone(p.files), func(file string) bool { return t.loaded[file] != nil })
	slices.SortStableFunc(strays, func(a, b string) int { return strings.Compare(key(a), key(b)) })
	for _, file := range strays {
		if t.loaded[file] != nil {
			continue
		}
		folder := strings.TrimSuffix(strings.TrimSuffix(file, ".rs"), "/mod")
		parent := t.byFolder[path.Dir(folder)]
		name := path.Base(folder)
		if name == "lib" || name == "main" || parent == nil {
			t.load(file, nil, path.Dir(file))
		} else if m := t.load(file, parent, folder); m != nil && parent.open && parent.children[name] == nil {
			parent.children[name] = []*module{m}
		}
		t.loadTests()
	}
	return t
}

func (t *moduleTree) loadTests() {
	for t.testing = true; len(t.tests) > 0; t.tests = t.tests[1:] {
		t.tests[0]()
	}
	t.testing = false
}

func (t *moduleTree) newModule(parent *module, file, scope, folder string) *module {
	m := &module{
		tree: t, parent: parent, file: file, scope: scope, folder: folder,
		children: map[string][]*module{}, imports: map[string][]int32{}, decls: map[string]lang.DeclKind{},
	}
	if parent == nil {
		m.root, m.macros = m, map[string][]macro{}
	} else {
		m.root = parent.root
	}
	t.byFolder[folder] = cmp.Or(t.byFolder[folder], m)
	return m
}

// load adds a file and the modules it declares. It returns nil if there is no such source file.
func (t *moduleTree) load(file string, parent *module, folder string) *module {
	if known := t.loaded[file]; known != nil {
		return known.scopes[""]
	}
	facts := t.linker.facts(file)
	if facts == nil || !strings.HasSuffix(file, ".rs") {
		return nil
	}
	if scope := t.linker.packageOf(file).scope(); !slices.Contains(t.reads, scope) {
		t.reads = append(t.reads, scope)
	}
	top := t.newModule(parent, file, "", folder)
	f := &sourceFile{Facts: facts, scopes: map[string]*module{"": top}, mods: map[int32]string{}, test: t.testing}
	t.loaded[file] = f
	for i := range facts.Imports {
		t.bind(f, int32(i))
	}
	for _, d := range facts.Decls {
		if m := f.scopes[d.Owner]; m != nil {
			if m.decls[d.Name] != lang.Type {
				m.decls[d.Name] = d.Kind
			}
		}
	}
	return top
}

func (t *moduleTree) bind(f *sourceFile, i int32) {
	b := bindingOf(f.Imports[i])
	m := f.scopes[b.scope]
	if m == nil {
		return
	}
	switch b.form {
	case formUse, formCrate:
		m.imports[b.name] = append(m.imports[b.name], i)
		if b.form == formCrate && b.shared && m == m.root {
			m.macroCrates = append(m.macroCrates, i)
		}
	case formMacro:
		m.root.macros[b.name] = append(m.root.macros[b.name], macro{m, b.shared})
	case formCall:
		m.open = true
	case formInclude:
		f.mods[i] = join(path.Dir(m.file), f.Imports[i].Spec)
	case formInline, formBlock:
		scope, folder := dotted(b.scope, b.name), m.folder
		if f.scopes[scope] != nil { // a variant for another platform
			return
		}
		if b.form == formInline {
			folder = cmp.Or(m.explicit(b), join(folder, b.name))
		}
		child := t.newModule(m, m.file, scope, folder)
		child.block, child.macroUse = b.form == formBlock, b.shared
		f.scopes[scope] = child
		m.children[b.name] = append(m.children[b.name], child)
	case formTest:
		t.tests = append(t.tests, func() {
			if _, child := t.loadChild(m, b); child != nil {
				m.children[b.name] = append(m.children[b.name], child)
			}
		})
	case formFile:
		file, child := t.loadChild(m, b)
		f.mods[i] = file
		m.children[b.name] = append(m.children[b.name], child)
	}
}

// explicit is what a #[path] in m means, if there is one.
func (m *module) explicit(b binding) string {
	switch {
	case b.file == "":
		return ""
	case m.named().scope == "":
		return join(path.Dir(m.file), b.file)
	}
	return join(m.folder, b.file)
}

func (t *moduleTree) loadChild(m *module, b binding) (string, *module) {
	folder := join(m.folder, b.name)
	file := folder + ".rs"
	if b.file != "" {
		file = m.explicit(b)
		folder = path.Dir(file)
	} else if t.linker.workspace.IsFile(folder + "/mod.rs") {
		file = folder + "/mod.rs"
	}
	child := t.load(file, m, folder)
	if child != nil && child.parent == m {
		child.macroUse = child.macroUse || b.shared
	}
	return file, child
}

// named is the module that `self` means in m.
func (m *module) named() *module {
	for m.block {
		m = m.parent
	}
	return m
}

func (m *module) isWithin(outer *module) bool {
	for m != nil && m != outer {
		m = m.parent
	}
	return m != nil
}

func (m *module) importAt(i int32) lang.Import { return m.tree.loaded[m.file].Imports[i] }
