package resolve

import (
	"path"
	"slices"
	"strings"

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
	var targets []Target
	for _, symbol := range r.snapshot.Declarations(names[len(names)-1]) {
		if Matches(names, symbol.File.Path, symbol.File.Facts, symbol.Decl) {
			targets = append(targets, OfSymbol(symbol))
		}
	}
	return targets
}

func (r *Resolver) symbols(form Form, at int32) []Target {
	targets := r.Declared(form.Names)
	if !r.typed && len(form.Names) == 1 {
		// A word that merely is the name of something, in a test, or of a field or a
		// private helper, means it only if the doc is about that code.
		near := r.nearness(at)
		targets = slices.DeleteFunc(targets, func(t Target) bool {
			doubtful := form.IsPlainWord() || r.isForTests(t) || t.Decl.Kind == lang.Field || len(t.Decl.Name) < 3
			return doubtful && !slices.ContainsFunc(near, func(test func(Target) bool) bool { return test(t) })
		})
	}
	return r.prefer(targets, at)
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
