package freshness

import (
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/review"
	"github.com/archls/archls/index/text"
)

func (c *docCheck) deadSymbol(r *reference, was former) {
	c.gone = append(c.gone, review.File{Path: was.Path, References: []review.Reference{{Text: keyOf(r.Reference), Symbol: was.symbol, Gone: true}}})
	f := finding.New(finding.DeadReference, c.wordsOf(r), was.symbol, "`%s` is no longer declared; it was in `%s`", was.symbol, was.Path)
	elsewhere := c.resolver.Declared(strings.Split(was.symbol, "."))
	if renamed, certain := c.renamed(was); renamed.Path != "" {
		f.Message = "`" + was.symbol + "` seems to be `" + renamed.Decl.Symbol() + "` now"
		if certain {
			f.Message = "`" + was.symbol + "` was renamed to `" + renamed.Decl.Symbol() + "`"
		}
		f.Related = []finding.Note{noteAt(renamed, "its new name")}
		if place, ok := c.part(r, r.Form.NameSpan); ok {
			f.Fixes = []finding.Fix{finding.Replace(place, renamed.Decl.Name, certain)}
		}
	} else if len(elsewhere) == 1 && elsewhere[0].Path != was.Path && (r.Form.InPath || len(r.Form.Names) > 1) {
		f.Message = "`" + was.symbol + "` is no longer in `" + was.Path + "`; `" + elsewhere[0].Path + "` has one"
		f.Related = []finding.Note{noteAt(elsewhere[0], "declared here")}
		if place, ok := c.part(r, r.Form.PathSpan); ok && r.Form.InPath {
			f.Fixes = []finding.Fix{finding.Replace(place, r.Respell(elsewhere[0].Path), false)}
		}
	}
	c.add(f)
}

func noteAt(t resolve.Target, message string) finding.Note {
	return finding.Note{Place: text.Place{Path: t.Path, Span: t.Decl.NameSpan}, Message: message}
}

// renamed finds the one new symbol of a file that has the signature of one it
// lost. It is certain if the body is the same too.
func (c *docCheck) renamed(was former) (to resolve.Target, certain bool) {
	var before *lang.Outline
	if was.ID == "" {
		before = c.reviewed.outline(was.Path)
	} else if before, _ = c.past.Outline(was.Version); before == nil {
		return to, false
	}
	old, known := before.Shape(was.symbol)
	f := c.snapshot.File(was.Path)
	if f == nil {
		f = c.snapshot.File(c.past.Fates([]string{was.Path})[was.Path].To)
	}
	if !known || f == nil {
		return to, false
	}
	after, err := c.snapshot.Outline(f)
	if err != nil {
		return to, false
	}
	var alike, same []lang.Shape
	for _, shape := range after.Shapes {
		// A review lists only the surface in full. Beyond that, what looks new may have been
		// there all along, and only a function's body tells a new name from a sibling.
		if was.ID == "" && (!old.Public || !shape.Public) && (shape.Kind > lang.Method || shape.Body != old.Body) {
			continue
		}
		if _, existed := before.Shape(shape.Symbol()); !existed && shape.Owner == old.Owner && shape.Signature == old.Signature {
			if alike = append(alike, shape); shape.Body == old.Body {
				same = append(same, shape)
			}
		}
	}
	if len(same) > 0 {
		alike = same
	}
	if len(alike) != 1 {
		return to, false
	}
	// Any two flags are alike, and so are any two functions that take nothing.
	telling := len(same) == 1 && alike[0].Kind != lang.Variable || len(alike[0].Params)+len(alike[0].Members) > 1
	if !telling && !shareWord(old.Name, alike[0].Name) {
		return to, false
	}
	return resolve.Target{Kind: resolve.Symbol, Path: f.Path, Decl: alike[0].Decl}, len(same) == 1
}

var nameWord = regexp.MustCompile(`\p{Lu}?\p{Ll}{2,}|\p{Lu}{3,}`)

// shareWord reports whether two names have a word in common, as loadCart and CART_FILE do.
func shareWord(a, b string) bool {
	return slices.ContainsFunc(nameWord.FindAllString(a, -1), func(word string) bool {
		return len(word) > 2 && strings.Contains(strings.ToLower(b), strings.ToLower(word))
	})
}
