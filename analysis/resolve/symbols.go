package resolve

import (
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
)

// Matches reports whether a dotted name can mean a declaration in a file. The
// parts before the last must spell the declaration's owner, its module, or both.
func Matches(names []string, file string, facts *lang.Facts, decl lang.Decl) bool {
	qualifiers := names[:len(names)-1]
	if decl.Name != names[len(names)-1] {
		return false
	}
	for owner := decl.Owner; owner != "" && len(qualifiers) > 0; qualifiers = qualifiers[:len(qualifiers)-1] {
		dot := strings.LastIndexByte(owner, '.')
		if !strings.EqualFold(owner[dot+1:], qualifiers[len(qualifiers)-1]) { // `client.open` for Client.open
			return false
		}
		owner = owner[:max(dot, 0)]
	}
	return facts.IsQualifiedBy(qualifiers, file)
}

// Declared lists every declaration that a dotted name can mean.
func (r *Resolver) Declared(names []string) []Target {
	if len(names) == 0 {
		return nil
	}
	var targets []Target
	for _, symbol := range r.snapshot.Declarations(names[len(names)-1]) {
		if Matches(names, symbol.File.Path, symbol.File.Facts, symbol.Decl) {
			targets = append(targets, OfSymbol(symbol))
		}
	}
	return targets
}

// shortestName is the length below which a name is as likely a variable of the doc's own.
const shortestName = 3

func (r *Resolver) symbols(form Form, at int32) []Target {
	targets := r.Declared(form.Names)
	isProduct := func(t Target) bool { return !r.isForTests(t) }
	if len(form.Names) > 1 && !form.Call && !slices.ContainsFunc(targets, isProduct) && slices.ContainsFunc(r.modules(form.Names), isProduct) {
		return nil // the product's module comes before a namesake in tests
	}
	// `config.Config` is what the package config declares, before a namesake in a folder or a type of that name.
	isInPackage := func(t Target) bool {
		return len(form.Names) == 2 && t.Decl.Owner == "" && isProduct(t) && r.snapshot.File(t.Path).Facts.Package == form.Names[0]
	}
	if slices.ContainsFunc(targets, isInPackage) {
		targets = slices.DeleteFunc(targets, func(t Target) bool { return !isInPackage(t) })
	}
	if !r.typed && len(targets) > 0 {
		near := r.nearness(at)
		targets = slices.DeleteFunc(targets, func(t Target) bool { return !r.mayMean(form, t, at, near) })
	}
	return r.prefer(targets, at)
}

// mayMean reports whether words in a doc mean a symbol that has their name. Their form must say so, or else the
// place where they stand: the likelier they are to be English or a value, the closer the doc must be to the code.
func (r *Resolver) mayMean(form Form, t Target, at int32, near []func(Target) bool) bool {
	switch {
	case r.snapshot.ClassOf(t.Path).IsFixture():
		return r.sectionNames(at, t.Path)
	case len(form.Names) > 1:
		return true
	case form.IsPlainWord() || (form.isOneWord() && t.Decl.Owner != ""):
		return r.isAbout(t, at)
	case r.isForTests(t) || t.Decl.Kind == lang.Field || len(t.Decl.Name) < shortestName:
		return slices.ContainsFunc(near, func(test func(Target) bool) bool { return test(t) })
	}
	return true
}

// isAbout reports whether the text at an offset is about a symbol's code: its section names the
// file, the file's own folder or the symbol's owner, or the doc describes its node or lies beside it.
func (r *Resolver) isAbout(t Target, at int32) bool {
	folder := path.Dir(t.Path)
	describesNode := slices.Contains(r.snapshot.Model.NodesOfDoc(r.doc.Path), r.snapshot.Owner(t.Path))
	isBeside := folder == r.folder && folder != "."
	return describesNode || isBeside || r.sectionNames(at, t.Path) || r.sectionNames(at, folder) || r.sectionSpells(at, t.Decl.Owner)
}

func (r *Resolver) sectionNames(at int32, name string) bool {
	return r.isNamedIn(r.doc.Doc.Section(at), name)
}

// sectionSpells reports whether a name is part of a code span in the section at an offset, or of its heading.
func (r *Resolver) sectionSpells(at int32, name string) bool {
	if r.spelt == nil {
		r.spelt = map[sectionWord]bool{}
		add := func(words string, at int32) {
			section := r.doc.Doc.Section(at).Start
			for _, word := range parseForm(words).Names {
				r.spelt[sectionWord{section, word}] = true
			}
		}
		for _, written := range r.doc.Doc.References {
			if written.Kind == prose.Code {
				add(written.Text, written.Span.Start)
			}
		}
		for _, heading := range r.doc.Doc.Headings {
			add(heading.Text, heading.Span.Start)
		}
	}
	return r.spelt[sectionWord{r.doc.Doc.Section(at).Start, name}]
}

// sectionWord is a name in the section that starts at an offset.
type sectionWord struct {
	section int32
	name    string
}

// Symbol resolves the name of a declaration that a snippet at an offset restates.
func (r *Resolver) Symbol(decl lang.Decl, at int32, extension string) (Target, bool) {
	language := source.LanguageOf("snippet" + extension)
	targets := slices.DeleteFunc(r.Declared(strings.Split(decl.Symbol(), ".")), func(t Target) bool {
		isType := decl.Kind == lang.Type || decl.Kind == lang.Interface
		return t.Decl.Kind == lang.Field || (isType && t.Decl.Kind == lang.Method) || r.isForTests(t) || (extension != "" && source.LanguageOf(t.Path) != language)
	})
	targets = r.prefer(targets, at)
	if len(targets) != 1 {
		return Target{}, false
	}
	return targets[0], true
}

// symbolsIn looks for a name in files that a reference gives.
func (r *Resolver) symbolsIn(files []Target, form Form) []Target {
	var targets []Target
	for _, file := range files {
		f := r.snapshot.File(file.Path)
		if f == nil || f.Facts == nil {
			return files // there is no telling what it declares
		}
		for _, decl := range f.Facts.Decls {
			if Matches(form.Names, f.Path, f.Facts, decl) {
				targets = append(targets, Target{Kind: Symbol, Path: f.Path, Decl: decl})
			}
		}
	}
	if exact := slices.DeleteFunc(slices.Clone(targets), func(t Target) bool { return t.Decl.Symbol() != strings.Join(form.Names, ".") }); len(exact) > 0 {
		targets = exact
	}
	return slices.CompactFunc(targets, r.sameSymbol)
}

// sameSymbol reports whether two targets are overloads, build variants, or a stub and its code.
func (r *Resolver) sameSymbol(a, b Target) bool {
	if a.Kind != Symbol || b.Kind != Symbol || a.Decl.Symbol() != b.Decl.Symbol() || path.Dir(a.Path) != path.Dir(b.Path) {
		return false
	}
	stem := func(t Target) string {
		name, _, _ := strings.Cut(path.Base(t.Path), ".")
		return name
	}
	return stem(a) == stem(b) || r.snapshot.File(a.Path).Facts.SharesPackage(r.snapshot.File(b.Path).Facts)
}

// isPrototype reports whether t is a header's declaration of the symbol that all the others define.
func isPrototype(t Target, all []Target) bool {
	return source.IsHeader(t.Path) && !slices.ContainsFunc(all, func(other Target) bool {
		return other.Decl.Symbol() != t.Decl.Symbol() || source.LanguageOf(other.Path) != source.LanguageOf(t.Path)
	})
}
