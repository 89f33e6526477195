package freshness

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/text"
)

// isBare reports whether the words are one name, and were matched with a declaration that was read.
func (s suspicion) isBare() bool { return len(s.Form.Names) == 1 && !s.Form.InPath && s.was.ID != "" }

func isValue(decl lang.Decl) bool { return decl.Kind == lang.Constant || decl.Kind == lang.Variable }

// shortestName is the fewest letters at which a bare word is taken for a symbol.
const shortestName = 3

func isFieldOrShort(_ *docCheck, s suspicion) bool {
	return s.isBare() && (s.was.decl.Kind == lang.Field || len(s.was.decl.Name) < shortestName)
}

var acronym = regexp.MustCompile(`^[A-Z0-9]{2,5}$`)

func isAcronym(c *docCheck, s suspicion) bool {
	return s.isBare() && !s.Form.Call && isValue(s.was.decl) && acronym.MatchString(s.was.decl.Name) && !c.namesFile(s.was.Path)
}

// namesFile reports whether the doc names a file, or answers for it.
func (c *docCheck) namesFile(file string) bool {
	return c.owns(file) || strings.Contains(c.snapshot.Text(c.path), path.Base(file))
}

func isAlsoString(c *docCheck, s suspicion) bool {
	if !s.isBare() || s.Form.Call {
		return false
	}
	decl := s.was.decl
	content, _ := c.past.Text(s.was.ID) // a failure leaves a gap
	quoted := func(in string) bool {
		return strings.Contains(in, `"`+decl.Name+`"`) || strings.Contains(in, `'`+decl.Name+`'`)
	}
	namesItself := quoted(decl.Span.In(content)) || strings.Contains(decl.Span.In(content), "."+decl.Name)
	return (isValue(decl) && namesItself) || (!decl.Public && quoted(content))
}

// owner returns the type that the words name a member of, if they do.
func (s suspicion) owner() (string, bool) {
	owner, isMember := strings.CutSuffix(s.was.symbol, "."+s.Form.Name())
	return owner, isMember && len(s.Form.Names) > 1
}

func mayBeInherited(c *docCheck, s suspicion) bool {
	dot := strings.LastIndexByte(s.was.symbol, '.')
	if dot < 0 {
		return false
	}
	isMember := func(other index.Symbol) bool { return other.Owner != "" }
	hasOtherOwner := slices.ContainsFunc(c.snapshot.Declarations(s.Form.Name()), isMember)
	return slices.ContainsFunc(c.resolver.Declared(strings.Split(s.was.symbol[:dot], ".")), func(owner resolve.Target) bool {
		return owner.Decl.Inherits && (hasOtherOwner || c.hasNewSupertype(owner, s.was))
	})
}

// hasNewSupertype reports whether a type names a supertype that it did not when it had a member.
// That may be a library's, whose members are unknown.
func (c *docCheck) hasNewSupertype(owner resolve.Target, member previousDeclaration) bool {
	old, found := c.signatureIn(member.Version, owner.Decl.Symbol())
	if !found {
		return false
	}
	content, _ := c.past.Text(member.ID) // a failure leaves a gap
	before := wordsAfterName(member.Path, old.Decl, content)
	isNew := func(word string) bool { return !slices.Contains(before, word) }
	return !old.Inherits || slices.ContainsFunc(wordsAfterName(owner.Path, owner.Decl, c.code(owner.Path)), isNew)
}

// wordsAfterName lists the names between that of a type and its body.
func wordsAfterName(file string, decl lang.Decl, content string) []string {
	opening := "{"
	if source.TraitsOf(file).IndentationMatters {
		opening = ":"
	}
	head, _, _ := strings.Cut(text.Span{Start: decl.NameSpan.End, End: decl.Span.End}.In(content), opening)
	return identifier.FindAllString(head, -1)
}

// isStillCalled reports whether a bare word for a method that is gone may as well mean a library's.
func isStillCalled(c *docCheck, s suspicion) bool {
	if !s.isBare() || s.was.decl.Owner == "" || c.held {
		return false
	}
	return slices.ContainsFunc(c.snapshot.All(), func(f *index.File) bool {
		return f.Facts != nil && !f.Class.IsTest() && f.Facts.UsesMember(s.Form.Name()) && source.LanguageOf(f.Path) == source.LanguageOf(s.was.Path)
	})
}

func isStillExported(c *docCheck, about suspicion) bool {
	name, was := about.Form.Name(), about.was
	now := c.snapshot.Declarations(name)
	switch _, isMember := about.owner(); {
	case isMember:
		return false
	case about.Form.InPath:
		return exports(c.snapshot.File(was.Path), name, true)
	case len(about.Form.Names) > 1: // it moved, and its old module may well re-export it
		return exports(c.snapshot.File(was.Path), name, true) || slices.ContainsFunc(now, func(s index.Symbol) bool {
			return s.Owner == "" && !s.File.Facts.InPackage() && source.LanguageOf(s.File.Path) == source.LanguageOf(was.Path)
		})
	}
	return len(now) > 0 || slices.ContainsFunc(c.snapshot.All(), func(f *index.File) bool { return exports(f, name, false) })
}

// exports reports whether a file gives something a name of its own making, or with
// passedOn, also passes on an import under that name.
func exports(f *index.File, name string, passedOn bool) bool {
	return f != nil && f.Facts != nil && (slices.ContainsFunc(f.Facts.Aliases, func(a lang.Alias) bool { return a.As == name }) ||
		slices.ContainsFunc(f.Facts.Uses, func(u lang.Use) bool { return u.As == name && (passedOn || u.Name != name) }))
}

func isImported(c *docCheck, s suspicion) bool {
	name := s.Form.Name()
	if owner, isMember := s.owner(); isMember && len(c.snapshot.Declarations(owner)) == 0 {
		name = owner // its type may be a library's by now
	} else if len(s.Form.Names) > 1 {
		return false
	}
	return !s.Form.InPath && slices.ContainsFunc(c.snapshot.All(), func(f *index.File) bool {
		takesName := func(u lang.Use) bool { return u.Name == name && u.Import != lang.None }
		if f.Facts == nil || f.Class.IsTest() || source.LanguageOf(f.Path) != source.LanguageOf(s.was.Path) || !slices.ContainsFunc(f.Facts.Uses, takesName) {
			return false
		}
		// An import from the workspace that finds nothing is as stale as the doc.
		links := c.snapshot.Linker(f)(f.Path)
		return slices.ContainsFunc(f.Facts.Uses, func(u lang.Use) bool {
			isOwn := slices.Contains(links.Unresolved, u.Import) || slices.ContainsFunc(links.Links, func(l lang.Link) bool { return l.Import == u.Import })
			return takesName(u) && !isOwn
		})
	})
}

// isOptional reports whether a call may leave out a parameter of a snippet's declaration.
func (c *docCheck) isOptional(s *snippet, part lang.TypedName) bool {
	written := strings.ReplaceAll(part.Span.In(c.code(s.target.Path)), "=>", "")
	return strings.ContainsAny(written, "=?") || strings.Contains(written, "...") || strings.HasPrefix(written, "*")
}

func isValidCall(c *docCheck, about suspicion) bool {
	s := about.snippet
	// Defaults, keywords and marks of options make it a signature, and names in another order are wrong in a call too.
	isSignature := strings.ContainsAny(s.ParamsSpan.In(c.snapshot.Text(c.path)), "=:?[*")
	isReordered := slices.ContainsFunc(about.broken, func(said statement) bool { return said.key == "order" })
	if !s.namesOnly || isSignature || isReordered {
		return false
	}
	all := visible(about.now.Params)
	required := slices.DeleteFunc(slices.Clone(all), func(part lang.TypedName) bool { return c.isOptional(s, part) })
	return len(required) <= len(s.Params) && len(s.Params) <= len(all)
}

func isOwnFunction(c *docCheck, about suspicion) bool {
	s := about.snippet
	if !s.Callable || s.inline || s.Owner != "" || about.now.Owner == "" || !s.showsBody(c.snapshot.Text(c.path)) {
		return false
	}
	// A method that is shown without its class still has its receiver.
	first, _, _ := strings.Cut(strings.TrimLeft(s.ParamsSpan.In(c.snapshot.Text(c.path)), "(& \t\r\n"), ",")
	return len(s.Params) > 0 && strings.HasPrefix(first, s.Params[0].Name) && source.TraitsOf(s.target.Path).ShowsReceiver
}

func lacksOnlyOptions(c *docCheck, about suspicion) bool {
	s := about.snippet
	if s.inline || len(about.broken) != 1 || about.broken[0].key != "every-parameter" || !s.showsBody(c.snapshot.Text(c.path)) {
		return false
	}
	return !slices.ContainsFunc(visible(about.now.Params), func(part lang.TypedName) bool {
		_, shown := find(s.Params, part.Name)
		return !shown && !c.isOptional(s, part)
	})
}

func mayBeInUnreadFile(c *docCheck, s suspicion) bool {
	if s.snippet != nil {
		return c.mayBeUnread(s.snippet.Name, s.was.Path)
	}
	return (s.Form.Call || s.was.Path != "") && c.mayBeUnread(s.Form.Name(), s.was.Path)
}

func isAboveWorkspace(c *docCheck, s suspicion) bool {
	return c.snapshot.CodeAboveHas(s.Form.Name(), s.was.Path)
}

func isUsedInCode(c *docCheck, s suspicion) bool {
	if s.Form.Call {
		return c.codeCalls(s.Form.Name())
	}
	return c.past.HasPathLiteral(s.Form.Path) || c.past.HasPathLiteral(path.Base(s.Form.Path))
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

func isFieldOrTest(c *docCheck, s suspicion) bool {
	return s.Targets[0].Decl.Kind == lang.Field || c.snapshot.File(s.Targets[0].Path).Class.IsTest()
}

func hasCaughtUp(c *docCheck, s suspicion) bool {
	return !isReviewed(s.baseline) && c.caughtUp(s.reference, *s.old, *s.now)
}

// isOwnExample reports whether a fence defines a function for its own use, and so needs no other by that name.
func isOwnExample(c *docCheck, about suspicion) bool {
	s := about.snippet
	content := c.snapshot.Text(c.path)
	return s.Callable && s.unit.Covers(s.Head) && bodyStart.MatchString(content[s.Head.End:s.unit.End]) && strings.Count(s.unit.In(content), s.Name+"(") > 1
}

var bodyStart = regexp.MustCompile(`^[ :{]*\r?\n[ \t]+[^\s.#/"]`)

// isOwnHandler reports whether a fence hands a plain function to a decorator, while the declaration of that name is a method.
func isOwnHandler(c *docCheck, about suspicion) bool {
	s := about.snippet
	if s.inline || s.Owner != "" || s.target.Decl.Owner == "" || !s.unit.Covers(s.NameSpan) {
		return false
	}
	before := text.Span{Start: s.unit.Start, End: s.NameSpan.Start}.In(c.snapshot.Text(c.path))
	above := before[:max(0, strings.LastIndexByte(before, '\n'))]
	return registration.MatchString(above[strings.LastIndexByte(above, '\n')+1:])
}

// registration matches a decorator that is a member of some object, as `@app.route("/")` is.
var registration = regexp.MustCompile(`^\s*@\w+(\.\w+)+\(`)

// isAlias reports whether a type now takes all its members from another, as `type T = other.T` does.
func isAlias(c *docCheck, s suspicion) bool {
	t, now := s.snippet.target, s.now
	rest := text.Span{Start: now.NameSpan.End, End: now.Span.End}.In(c.code(t.Path))
	return !s.snippet.Callable && len(now.Members) == 0 && !strings.Contains(now.Span.In(c.code(t.Path)), "{") && !strings.Contains(strings.ReplaceAll(rest, "::", ""), ":")
}

// isVariant reports whether a symbol that came or went is a build variant of one that stays.
func isVariant(c *docCheck, s suspicion) bool {
	change := s.change
	if change.Kind != lang.Added && change.Kind != lang.Removed {
		return false
	}
	return slices.ContainsFunc(c.snapshot.Declarations(cmp.Or(change.Before.Name, change.After.Name)), func(other index.Symbol) bool {
		name := other.File.Path
		if other.Symbol() != change.Symbol || !other.File.Facts.InPackage() || other.File.Class.IsTest() || name == change.Place.Path || path.Dir(name) != path.Dir(change.Place.Path) {
			return false
		}
		if change.Kind == lang.Removed {
			return true
		}
		var was bool
		if c.reviewed != nil {
			_, was = c.reviewed.outline(name).Signature(change.Symbol)
		} else {
			_, was = c.signatureIn(c.versionAt(c.whole.Commit, name), change.Symbol)
		}
		return was
	})
}
