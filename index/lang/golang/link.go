package golang

// An import means a folder, but a link goes to the files that declare the names used. So links depend on
// what other files declare. A folder is read once per linker, and not changed after that.

import (
	"path"
	"strings"
	"sync"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/memo"
)

// goPackage is the files of one folder that share a package clause.
type goPackage struct {
	name  string
	files []string // without tests
	// declares maps a package-level name to the files that declare it; methods
	// maps a type's name to the files that declare its methods.
	declares, methods map[string][]string
}

// goFolder is the packages in one folder; imported is the one that an import means.
type goFolder struct {
	packages map[string]*goPackage
	imported *goPackage
}

type linker struct {
	*resolver
	facts   func(string) *lang.Facts
	folders memo.Once[string, *goFolder]
}

// Linker implements lang.Resolver.
func (r *resolver) Linker(facts func(string) *lang.Facts) lang.Linker {
	return (&linker{resolver: r, facts: facts}).link
}

// packageKey tells apart the packages of a folder. A file that the build ignores is a program of its own.
func packageKey(file string, facts *lang.Facts) string {
	if facts.Standalone {
		return file
	}
	return facts.Package
}

func isTestFile(file string) bool { return strings.HasSuffix(file, "_test.go") }

func (l *linker) folder(name string) *goFolder {
	return l.folders.Get(name, l.readFolder)
}

func (l *linker) readFolder(name string) *goFolder {
	folder := &goFolder{packages: map[string]*goPackage{}}
	sizes := map[string]int{} // growing the tables would cost more than filling them
	for _, file := range l.workspace.Files(name) {
		if facts := l.facts(file); facts != nil {
			key := packageKey(file, facts)
			for i := range facts.Decls {
				if facts.Decls[i].Owner == "" {
					sizes[key]++
				}
			}
		}
	}
	for _, file := range l.workspace.Files(name) {
		facts := l.facts(file)
		if facts == nil || !strings.HasSuffix(file, ".go") {
			continue
		}
		key := packageKey(file, facts)
		p := folder.packages[key]
		if p == nil {
			p = &goPackage{name: facts.Package, declares: make(map[string][]string, sizes[key]), methods: map[string][]string{}}
			folder.packages[key] = p
		}
		p.add(file, facts)
		// A generator marked `package main` often lies beside the real package.
		if best := folder.imported; len(p.files) > 0 && !facts.Standalone &&
			(best == nil || best.name == "main" || (p.name != "main" && len(p.files) > len(best.files))) {
			folder.imported = p
		}
	}
	return folder
}

func (p *goPackage) add(file string, facts *lang.Facts) {
	if !isTestFile(file) {
		p.files = append(p.files, file)
	}
	alone := []string{file} // shared by the many names that only this file declares
	list := func(table map[string][]string, name string) {
		if files := table[name]; len(files) == 0 {
			table[name] = alone
		} else if files[len(files)-1] != file {
			table[name] = append(files, file)
		}
	}
	for _, decl := range facts.Decls {
		if decl.Kind == lang.Method {
			list(p.methods, decl.Owner)
		} else if decl.Owner == "" {
			list(p.declares, decl.Name)
		}
	}
}

// source is a package that a file can take names from.
type source struct {
	*goPackage
	index int32 // of the import, or lang.None for the file's own package
	// tests is set if the package's test files are visible.
	tests, named bool
}

// spare holds released lists. A file has a link for each use, and they would be most of a warm start's garbage.
var spare = sync.Pool{New: func() any { return new([]lang.Link) }}

func (l *linker) link(file string) lang.Links {
	facts, folder := l.facts(file), path.Dir(file)
	list := spare.Get().(*[]lang.Link)
	out := lang.Links{Links: (*list)[:0], Scope: folder, Reads: []string{folder}, Release: func() { spare.Put(list) }}
	from := l.moduleOf(folder)
	unqualified := []*source{{goPackage: l.folder(folder).packages[packageKey(file, facts)], index: lang.None, tests: isTestFile(file)}}
	qualified := map[string]*source{}
	var imported []*source
	for i, spec := range facts.Imports {
		target := l.target(from, folder, spec.Spec)
		if target == "" {
			continue
		}
		out.Reads = append(out.Reads, target)
		s := &source{goPackage: l.folder(target).imported, index: int32(i), tests: isTestFile(file) && target == folder}
		switch {
		case s.goPackage == nil:
			if !l.workspace.Ignored(target) {
				out.Unresolved = append(out.Unresolved, s.index)
			}
			continue
		case spec.Local == ".":
			unqualified = append(unqualified, s)
		case spec.Local == "":
			qualified[s.name] = s
		default:
			qualified[spec.Local] = s
		}
		imported = append(imported, s)
	}
	for i, use := range facts.Uses {
		head, member, dotted := strings.Cut(use.Name, ".")
		if s := qualified[head]; s != nil && dotted {
			s.take(&out, file, member, int32(i))
			continue
		}
		for _, s := range unqualified {
			s.take(&out, file, head, int32(i))
		}
	}
	for _, s := range imported {
		for _, to := range s.files {
			if !s.named {
				out.Links = append(out.Links, lang.Link{To: to, Import: s.index, Use: lang.None})
			}
		}
	}
	*list = out.Links
	return out
}

// take links file to the files that declare name, and to those that declare its methods.
func (s *source) take(out *lang.Links, file, name string, use int32) {
	if s.goPackage == nil { // a file of the past may be of a package that is gone
		return
	}
	declarers := s.declares[name]
	if len(declarers) == 0 {
		return
	}
	for _, to := range declarers {
		if to == file { // the others are variants for other platforms
			declarers = nil
		}
	}
	add := func(files []string, name string) {
		for _, to := range files {
			if to != file && (s.tests || !isTestFile(to)) {
				out.Links = append(out.Links, lang.Link{To: to, Import: s.index, Use: use, Name: name})
				s.named = true
			}
		}
	}
	add(declarers, name)
	add(s.methods[name], "")
}
