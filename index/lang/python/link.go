package python

// Links depend on a file's own facts, on paths and on manifests, so an edit never relinks another file.

import (
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
)

// Linker implements lang.Resolver.
func (r *resolver) Linker(facts func(string) *lang.Facts) lang.Linker {
	return func(file string) lang.Links {
		l := linker{resolver: r, file: file, facts: facts(file)}
		if l.facts != nil {
			l.link()
		}
		return l.out
	}
}

// linker links one file.
type linker struct {
	*resolver
	file  string
	facts *lang.Facts
	from  importer
	out   lang.Links
}

func importerOf(file string, facts *lang.Facts) importer {
	// A file with a relative import cannot be run as a script.
	relative := slices.ContainsFunc(facts.Imports, func(i lang.Import) bool { return strings.HasPrefix(i.Spec, ".") })
	return importer{folder: path.Dir(file), test: Language{}.IsTest(file), script: !relative}
}

func (l *linker) link() {
	l.from = importerOf(l.file, l.facts)
	uses := make([][]int32, len(l.facts.Imports))
	for i, use := range l.facts.Uses {
		uses[use.Import] = append(uses[use.Import], int32(i))
	}
	for i, spec := range l.facts.Imports {
		if spec.Form == lang.Possible {
			file, name := l.moduleInString(l.from, spec.Spec)
			l.add(lang.Link{To: file, Import: int32(i), Use: lang.None, Name: name})
			continue
		}
		m := l.resolve(l.from, spec.Spec)
		missing := m.missing
		if len(uses[i]) == 0 {
			l.add(lang.Link{To: m.file, Import: int32(i), Use: lang.None})
		}
		for _, use := range uses[i] {
			if m.found() && !l.take(m, use) {
				missing = true
			}
		}
		if missing {
			l.out.Unresolved = append(l.out.Unresolved, int32(i))
		}
	}
}

// take links one use of a module. It reports false if that should find something and does not.
func (l *linker) take(m module, index int32) bool {
	use := l.facts.Uses[index]
	spec := l.facts.Imports[use.Import]
	link := lang.Link{To: m.file, Import: use.Import, Use: index, Name: use.Name, As: use.As}
	// What follows `import pkg` is pkg's to export, unless it is only a folder.
	if m.folder == "" || use.Name == lang.All || (spec.Local != "" && m.file != "") {
		l.add(link)
		return true
	}
	name := spec.Spec
	for rest := use.Name; rest != ""; {
		var head string
		head, rest, _ = strings.Cut(rest, ".")
		if !strings.HasSuffix(name, ".") {
			name += "."
		}
		name += head
		sub := l.resolve(l.from, name)
		if sub.file != "" {
			link.To, link.Name = sub.file, rest
			break
		}
		if !sub.found() && (link.To != "" || sub.missing) {
			l.add(link)
			return link.To != "" || spec.Local != "" || strings.Contains(use.Name, ".")
		}
		link.To = ""
	}
	switch {
	case link.Name != "":
	case link.As != "" && l.exports(link.As):
		link.Name = lang.All
	default:
		link.As = ""
	}
	l.add(link)
	return true
}

// exports reports whether the file means to pass on a module that it imports under a name.
func (l *linker) exports(name string) bool {
	return strings.HasPrefix(path.Base(l.file), "__init__.") && !isPrivate(name)
}

func (l *linker) add(link lang.Link) {
	if link.To == "" || link.To == l.file {
		return
	}
	link.Kind = l.facts.Imports[link.Import].Kind
	if strings.HasSuffix(l.file, ".pyi") { // a stub is never run
		link.Kind = lang.TypeOnly
	}
	l.out.Links = append(l.out.Links, link)
}
