package freshness

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/text"
)

func (c *docCheck) deadSymbol(r *reference, was previousDeclaration) finding.Finding {
	f := finding.New(finding.DeadReference, c.wordsOf(r), was.symbol, "`%s` is no longer declared; it was in %s", was.symbol, c.formerHome(was.Path))
	elsewhere := c.declaredElsewhere(was)
	if renamed, certain := c.renamed(was); renamed.Path != "" {
		f.Message = "`" + was.symbol + "` seems to be `" + renamed.Decl.Symbol() + "` now"
		if certain {
			f.Message = "`" + was.symbol + "` was renamed to `" + renamed.Decl.Symbol() + "`"
		}
		f.Related = []finding.Note{noteAt(renamed, "its new name")}
		if place, ok := c.part(r, r.Form.NameSpan); ok {
			f.Fixes = []finding.Fix{finding.Replace(place, renamed.Decl.Name, certain && c.namesOnly(r, was, renamed))}
		}
	} else if len(elsewhere) == 1 && elsewhere[0].Path != was.Path && (r.Form.InPath || len(r.Form.Names) > 1) {
		f.Message = "`" + was.symbol + "` is no longer in `" + was.Path + "`; `" + elsewhere[0].Path + "` has one"
		f.Related = []finding.Note{noteAt(elsewhere[0], "declared here")}
		if r.Form.InPath && spellsPath(r, was.Path) {
			f.Fixes = c.moveFix(r, was.Path, destination{to: elsewhere[0].Path})
		}
	}
	return f
}

// declaredElsewhere lists today's declarations of a symbol's name: of several, the one whose file moved with it.
func (c *docCheck) declaredElsewhere(was previousDeclaration) []resolve.Target {
	all := c.resolver.Declared(strings.Split(was.symbol, "."))
	if len(all) < 2 {
		return all
	}
	home := c.past.FollowRenames([]string{was.Path})[was.Path].To
	if i := slices.IndexFunc(all, func(t resolve.Target) bool { return t.Path == home }); i >= 0 {
		return all[i : i+1]
	}
	return all
}

func noteAt(t resolve.Target, message string) finding.Note {
	return finding.Note{Place: text.Place{Path: t.Path, Span: t.Decl.NameSpan}, Message: message}
}

// renamed finds the one new symbol of a file that has the signature of one it
// lost. It is certain if the body is the same too, and one commit replaced the name.
func (c *docCheck) renamed(was previousDeclaration) (to resolve.Target, certain bool) {
	var before *lang.Outline
	if was.ID == "" {
		before = c.reviewed.outline(was.Path)
	} else {
		before, _ = c.past.Outline(was.Version) // a failure leaves a gap
	}
	if before == nil {
		return to, false
	}
	old, known := before.Signature(was.symbol)
	f := c.snapshot.File(was.Path)
	if f == nil {
		f = c.snapshot.File(c.past.FollowRenames([]string{was.Path})[was.Path].To)
	}
	if !known || f == nil {
		return to, false
	}
	after, err := c.snapshot.Outline(f)
	if err != nil {
		return to, false
	}
	var alike, same []lang.Signature
	for _, signature := range after.Signatures {
		// A review lists only the surface in full. Beyond that, what looks new may have been
		// there all along, and only a function's body tells a new name from a sibling.
		if was.ID == "" && (!old.Public || !signature.Public) && (signature.Kind > lang.Method || signature.BodyHash != old.BodyHash) {
			continue
		}
		if _, existed := before.Signature(signature.Symbol()); !existed && signature.Owner == old.Owner && signature.SignatureHash == old.SignatureHash {
			alike = append(alike, signature)
			if signature.BodyHash == old.BodyHash {
				same = append(same, signature)
			}
		}
	}
	if len(same) > 0 {
		alike = same
	}
	if len(alike) != 1 {
		return to, false
	}
	certain = len(same) == 1 && c.unwatched().replacedName(was, f.Path, alike[0])
	if !certain && !shareWord(old.Name, alike[0].Name) { // a guess needs a like name
		return to, false
	}
	return resolve.Target{Kind: resolve.Symbol, Path: f.Path, Decl: alike[0].Decl}, certain
}

// namesOnly reports whether a reference meant nothing but a symbol, and will mean nothing else under its new name.
func (c *docCheck) namesOnly(r *reference, was previousDeclaration, renamed resolve.Target) bool {
	words := text.Apply(r.Text, []text.Edit{{Place: text.Place{Span: r.Form.NameSpan}, New: renamed.Decl.Name}})
	targets := c.resolver.Words(words, r.Span.Start)
	return !was.hasNamesake && len(targets) == 1 && targets[0].ID() == renamed.ID()
}

// replacedName reports whether one commit, or the uncommitted change, took a symbol away and brought
// its twin under another name. Twins with a trivial body are common, so then a use must have followed.
func (e *evidence) replacedName(was previousDeclaration, file string, now lang.Signature) bool {
	by, before := e.past.ChangedBy(was.Path, was.symbol, "")
	old, ok := e.signatureIn(before, was.symbol)
	if _, wasBeside := e.signatureIn(before, now.Symbol()); !ok || wasBeside {
		return false
	}
	// textAfter returns a file as the change left it.
	textAfter := func(name string) string {
		if by.ID == "" {
			return e.code(name)
		}
		content := ""
		if v := e.versionAt(by.ID, name); v.ID != "" {
			content, _ = e.past.Text(v.ID) // what cannot be read bears nothing out
		}
		return content
	}
	after := cmp.Or(textAfter(was.Path), textAfter(file))
	outline, err := e.snapshot.OutlineOf(file, after)
	if err != nil {
		return false
	}
	twin, ok := outline.Signature(now.Symbol())
	if !ok || twin.SignatureHash != old.SignatureHash || twin.BodyHash != old.BodyHash {
		return false
	}
	content, _ := e.past.Text(before.ID) // its outline was just read from it
	if hasSubstance(old, content, twin.Span.In(after)) {
		return true
	}
	parent := e.past.Parent(by.ID)
	return useFollowed(without(content, old.Span), without(after, twin.Span), old.Name, twin.Name) ||
		slices.ContainsFunc(e.filesUsing(twin.Name, file), func(name string) bool {
			v := e.versionAt(parent, name)
			if v.ID == "" {
				return false
			}
			content, _ := e.past.Text(v.ID)
			return useFollowed(content, textAfter(name), old.Name, twin.Name)
		})
}

// substantialWords is how many different words make a declaration one that is not written twice by chance.
const substantialWords = 10

// hasSubstance reports whether a declaration is long, or is a function that works on a parameter.
// Only the words that its twin has too are counted, which leaves out comments that differ.
func hasSubstance(signature lang.Signature, content, twin string) bool {
	shared := func(span text.Span) []string {
		words := identifier.FindAllString(span.In(content), -1)
		slices.Sort(words)
		theirs := identifier.FindAllString(twin, -1)
		return slices.DeleteFunc(slices.Compact(words), func(word string) bool { return !slices.Contains(theirs, word) })
	}
	if signature.Kind != lang.Function && signature.Kind != lang.Method {
		return len(shared(signature.Span)) >= substantialWords
	}
	body := shared(text.Span{Start: signature.Head.End, End: signature.Span.End})
	return len(body) >= substantialWords || slices.ContainsFunc(signature.Params, func(p lang.TypedName) bool { return slices.Contains(body, p.Name) })
}

func without(content string, span text.Span) string {
	return text.Apply(content, []text.Edit{{Place: text.Place{Span: span}}})
}

// useFollowed reports whether a line of code changed by nothing but one name for another.
func useFollowed(before, after, oldName, newName string) bool {
	for line := range strings.Lines(before) {
		if !strings.Contains(line, oldName) {
			continue
		}
		line = strings.TrimSpace(line)
		renamed := identifier.ReplaceAllStringFunc(line, func(word string) string {
			if word == oldName {
				return newName
			}
			return word
		})
		// An import or a list of exports would change just so for an unrelated name.
		isUse := renamed != line && !listsNames.MatchString(line)
		if isUse && strings.Contains(after, renamed) && !strings.Contains(before, renamed) {
			return true
		}
	}
	return false
}

var listsNames = regexp.MustCompile(`^(import|from|export \{|(pub )?use|__all__)\s|^["']?\w+["']?,?$`)

// filesUsing lists some of the other files that use a name.
func (e *evidence) filesUsing(name, own string) []string {
	const most = 20
	var files []string
	for _, f := range e.snapshot.All() {
		if f.Facts == nil || f.Path == own || len(files) == most {
			continue
		}
		if f.Facts.UsesMember(name) || slices.ContainsFunc(f.Facts.Uses, func(u lang.Use) bool { return u.Name == name }) {
			files = append(files, f.Path)
		}
	}
	return files
}

var nameWord = regexp.MustCompile(`\p{Lu}?\p{Ll}{2,}|\p{Lu}{3,}`)

// shareWord reports whether two names have a word in common, as loadCart and CART_FILE do.
func shareWord(a, b string) bool {
	return slices.ContainsFunc(nameWord.FindAllString(a, -1), func(word string) bool {
		return len(word) > 2 && strings.Contains(strings.ToLower(b), strings.ToLower(word))
	})
}
