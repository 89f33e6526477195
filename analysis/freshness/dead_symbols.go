package freshness

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
)

// previousDeclaration is a declaration as it was at a baseline. Under a review the version has no ID.
type previousDeclaration struct {
	source.Version
	symbol string
	// hasNamesake is set if the doc's words fitted another declaration too.
	hasNamesake bool
}

// checkDeadSymbol reports a name that was declared at its baseline and is not now.
func (c *docCheck) checkDeadSymbol(r *reference) {
	lookUp := c.askPrevious(r)
	c.wantUnread(r.Form.Name())
	c.later = append(c.later, func() {
		was := lookUp()
		if len(was) == 0 {
			c.checkNeverResolved(r)
		} else if !c.livesOn(r, was) && !c.mayBeUnread(r.Form.Name(), was[0].Path) && !c.snapshot.CodeAboveHas(r.Form.Name(), was[0].Path) {
			was[0].hasNamesake = slices.ContainsFunc(was, func(other previousDeclaration) bool { return other != was[0] })
			c.deadSymbol(r, was[0])
		}
	})
}

// askPrevious asks for as few names as can settle it: each one that is common in
// the code makes history parse many old files.
func (c *docCheck) askPrevious(r *reference) func() []previousDeclaration {
	names := r.Form.Names
	var files func() []source.Version
	switch {
	case r.entry != nil && r.entry.Symbol != "":
		return func() []previousDeclaration {
			return []previousDeclaration{{Version: source.Version{Path: r.entry.path}, symbol: r.entry.Symbol}}
		}
	case r.commit == "":
	case r.Form.InPath:
		if in := c.resolver.Words(r.Form.Path, r.Span.Start); len(in) == 1 {
			files = func() []source.Version { return []source.Version{c.versionAt(r.commit, in[0].Path)} }
		}
	case len(names) == 1 && len(c.snapshot.Declarations(names[0])) > 0:
	default:
		wanted := c.worthAsking(names)
		for _, name := range wanted {
			c.wantName(r.commit, name)
		}
		files = func() (versions []source.Version) {
			for _, name := range wanted {
				versions = append(versions, c.declaring(r.commit, name)...)
			}
			return versions
		}
	}
	return func() (was []previousDeclaration) {
		if files == nil {
			return nil
		}
		for _, v := range files() {
			was = append(was, c.declaredIn(v, r.Form)...)
		}
		return was
	}
}

func (c *docCheck) worthAsking(names []string) []string {
	if len(names) == 1 {
		return names
	}
	name, qualifier := names[len(names)-1], names[len(names)-2]
	switch {
	case slices.ContainsFunc(c.snapshot.Declarations(qualifier), func(s index.Symbol) bool { return s.Kind == lang.Type || s.Kind == lang.Interface }):
		return []string{qualifier, name}
	case unicode.IsUpper(rune(qualifier[0])):
		return []string{qualifier}
	case name == strings.ToLower(name) && len(name) <= 4 && len(names) == 2: // a file name
		return nil
	case len(c.resolver.Words(strings.Join(names[:len(names)-1], "."), 0)) > 0 || len(c.past.FormerPaths(qualifier)) > 0:
		return []string{name}
	}
	return nil
}

func (c *docCheck) declaredIn(v source.Version, form resolve.Form) []previousDeclaration {
	if v.ID == "" || source.LanguageOf(v.Path) == nil || c.snapshot.Ignored(v.Path) {
		return nil
	}
	// The file of a type is asked about each member that a doc gives it, and reading is cheaper than parsing.
	if content, err := c.past.Text(v.ID); err != nil || !strings.Contains(content, form.Name()) {
		return nil
	}
	facts, err := c.past.Facts(v)
	if err != nil {
		return nil
	}
	var was []previousDeclaration
	for _, decl := range facts.Decls {
		bare := len(form.Names) == 1 && !form.InPath
		if resolve.Matches(form.Names, v.Path, facts, decl) && (!bare || !c.isCoincidence(v, decl, form)) {
			was = append(was, previousDeclaration{Version: v, symbol: decl.Symbol()})
		}
	}
	return was
}

var acronym = regexp.MustCompile(`^[A-Z0-9]{2,5}$`)

// namesFile reports whether the doc names a file, or answers for it.
func (c *docCheck) namesFile(file string) bool {
	return c.owns(file) || strings.Contains(c.snapshot.Text(c.path), path.Base(file))
}

// isCoincidence reports whether a bare word more likely meant something else of
// the same name: a key, an environment variable, a value.
func (c *docCheck) isCoincidence(v source.Version, decl lang.Decl, form resolve.Form) bool {
	if decl.Kind == lang.Field || len(decl.Name) < 3 {
		return true
	}
	if form.Call {
		return false
	}
	if acronym.MatchString(decl.Name) && (decl.Kind == lang.Constant || decl.Kind == lang.Variable) && !c.namesFile(v.Path) {
		return true
	}
	content, _ := c.past.Text(v.ID)
	quoted := func(in string) bool {
		return strings.Contains(in, `"`+decl.Name+`"`) || strings.Contains(in, `'`+decl.Name+`'`)
	}
	if decl.Kind == lang.Constant || decl.Kind == lang.Variable {
		return quoted(decl.Span.In(content)) || strings.Contains(decl.Span.In(content), "."+decl.Name) || (!decl.Public && quoted(content))
	}
	return !decl.Public && quoted(content)
}

// livesOn reports whether a name that no declaration matches can still be used as written.
func (c *docCheck) livesOn(r *reference, was []previousDeclaration) bool {
	name := r.Form.Name()
	owner, isMember := strings.CutSuffix(was[0].symbol, "."+name)
	now := c.snapshot.Declarations(name)
	switch {
	case isMember && len(r.Form.Names) > 1:
		types := c.resolver.Declared(strings.Split(owner, "."))
		return slices.ContainsFunc(types, func(t resolve.Target) bool { return t.Decl.Inherits }) &&
			slices.ContainsFunc(now, func(s index.Symbol) bool { return s.Owner != "" })
	case r.Form.InPath:
		return exports(c.snapshot.File(was[0].Path), name, true)
	case len(r.Form.Names) > 1: // it moved, and its old module may well offer it still
		return slices.ContainsFunc(now, func(s index.Symbol) bool {
			return s.Owner == "" && !s.File.Facts.InPackage() && source.LanguageOf(s.File.Path) == source.LanguageOf(was[0].Path)
		}) || exports(c.snapshot.File(was[0].Path), name, true)
	}
	return len(now) > 0 || slices.ContainsFunc(c.snapshot.All(), func(f *index.File) bool { return exports(f, name, false) })
}

// exports reports whether a file gives something a name of its own making, or with
// passedOn, also passes on an import under that name.
func exports(f *index.File, name string, passedOn bool) bool {
	return f != nil && f.Facts != nil && (slices.ContainsFunc(f.Facts.Aliases, func(a lang.Alias) bool { return a.As == name }) ||
		slices.ContainsFunc(f.Facts.Uses, func(u lang.Use) bool { return u.As == name && (passedOn || u.Name != name) }))
}

// looksLikeReference reports whether words are a call-like name or a path under a real folder.
func (c *docCheck) looksLikeReference(form resolve.Form) bool {
	if form.Call && !form.InPath {
		qualifier := strings.Join(form.Names[:len(form.Names)-1], ".")
		return !source.IsBuiltin(form.Name()) && len(c.snapshot.Declarations(form.Name())) == 0 &&
			(qualifier == "" || len(c.resolver.Words(qualifier, 0)) > 0)
	}
	folder := path.Dir(form.Path)
	return (form.InPath && form.Call) || (folder != "." && folder != "/" && (folder[0] != '/' || path.Ext(form.Path) != "") && !strings.Contains(form.Path, " ") &&
		slices.ContainsFunc(c.resolver.Bases(form.Path), func(base string) bool { return c.snapshot.IsFolder(path.Join(base, folder)) }) &&
		!slices.ContainsFunc(c.resolver.Bases(form.Path), func(base string) bool { return c.exists(path.Join(base, form.Path)) }))
}

// checkNeverResolved tells of a held doc's references that there is no sign of.
func (c *docCheck) checkNeverResolved(r *reference) {
	if !c.Held || r.Kind != prose.Code || r.entry != nil || !c.looksLikeReference(r.Form) {
		return
	}
	if (r.Form.Call && c.codeCalls(r.Form.Name())) || (!r.Form.Call && (c.past.HasPathLiteral(r.Form.Path) || c.past.HasPathLiteral(path.Base(r.Form.Path)))) {
		return
	}
	if r.Form.Call && c.mayBeUnread(r.Form.Name(), "") {
		return
	}
	words := keyOf(r.Reference)
	c.add(finding.New(finding.UnresolvedReference, c.wordsOf(r), words, "`%s` names nothing in this workspace", words))
}

// relatedFiles lists the code that the doc answers for or names.
func (c *docCheck) relatedFiles() []*index.File {
	if c.related != nil {
		return c.related
	}
	files := c.surfaceFiles()
	for _, r := range c.references {
		if t, ok := r.Target(); ok {
			if f := c.snapshot.File(t.Path); f != nil && f.Facts != nil && !slices.Contains(files, f) {
				files = append(files, f)
			}
		}
	}
	c.related = append([]*index.File{}, files...)
	return c.related
}

// codeCalls reports whether the code that the doc answers for or names calls a
// name: a library's function, or one of another language that it writes, such as SQL.
func (c *docCheck) codeCalls(name string) bool {
	files := c.relatedFiles()
	inString := regexp.MustCompile(`["'](?:[^"'\n]*\b)?` + regexp.QuoteMeta(name) + `["'(]`)
	return slices.ContainsFunc(files, func(f *index.File) bool {
		return f.Facts.UsesMember(name) || slices.ContainsFunc(f.Facts.Uses, func(u lang.Use) bool { return u.Name == name })
	}) || slices.ContainsFunc(files, func(f *index.File) bool {
		content := c.code(f.Path)
		return strings.Contains(content, name) && inString.MatchString(content)
	})
}
