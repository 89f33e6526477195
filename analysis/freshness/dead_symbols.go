package freshness

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/state/review"
)

// previousDeclaration is a declaration as it was at a baseline. Under a review the version has no ID.
type previousDeclaration struct {
	source.Version
	symbol string
	// decl is set if its file was read.
	decl lang.Decl
	// hasNamesake is set if the doc's words fitted another declaration too.
	hasNamesake bool
}

// judgeUnresolved reports a name that was declared at its baseline and is not now.
func (c *docCheck) judgeUnresolved(r *reference) judgement {
	if r.spared != nil && r.spared.stage == anyWords {
		return judgement{spared: r.spared}
	}
	var was []previousDeclaration
	coincidence := r.spared
	if isName(r.Form) {
		for _, previous := range r.baseline.declarations(c, r) {
			spared := c.suppress(namesake, suspicion{reference: r, was: previous})
			if spared == nil {
				was = append(was, previous)
			}
			coincidence = cmp.Or(spared, coincidence)
		}
	}
	if len(was) == 0 {
		j := c.judgeNeverResolved(r)
		if j.isEmpty() {
			j.spared = coincidence
		}
		return j
	}
	if spared := c.suppress(goneSymbol, suspicion{reference: r, was: was[0]}); spared != nil {
		return judgement{spared: spared}
	}
	was[0].hasNamesake = slices.ContainsFunc(was, func(other previousDeclaration) bool {
		return other.Version != was[0].Version || other.symbol != was[0].symbol
	})
	gone := review.File{Path: was[0].Path, References: []review.Reference{{Text: keyOf(r.Reference), Symbol: was[0].symbol, Gone: true}}}
	return judgement{finding: c.deadSymbol(r, was[0]), gone: &gone}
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
		if resolve.Matches(form.Names, v.Path, facts, decl) {
			was = append(was, previousDeclaration{Version: v, symbol: decl.Symbol(), decl: decl})
		}
	}
	return was
}

// looksLikeReference reports whether words are a call-like name or a path under a real folder.
func (c *docCheck) looksLikeReference(form resolve.Form) bool {
	if form.Call && !form.InPath {
		qualifier := strings.Join(form.Names[:len(form.Names)-1], ".")
		return !source.IsBuiltin(form.Name()) && len(c.snapshot.Declarations(form.Name())) == 0 &&
			(qualifier == "" || len(c.resolver.Words(qualifier, 0)) > 0)
	}
	if form.Call {
		return true
	}
	folder := path.Dir(form.Path)
	isRoute := strings.HasPrefix(folder, "/") && path.Ext(form.Path) == ""
	if folder == "." || folder == "/" || isRoute || strings.Contains(form.Path, " ") {
		return false
	}
	bases := c.resolver.Bases(form.Path)
	return slices.ContainsFunc(bases, func(base string) bool { return c.snapshot.IsFolder(path.Join(base, folder)) }) &&
		!slices.ContainsFunc(bases, func(base string) bool { return c.exists(path.Join(base, form.Path)) })
}

// judgeNeverResolved tells of a held doc's references that there is no sign of.
func (c *docCheck) judgeNeverResolved(r *reference) judgement {
	if !c.held || r.Kind != prose.Code || isReviewed(r.baseline) || !c.looksLikeReference(r.Form) {
		return judgement{}
	}
	if spared := c.suppress(neverResolved, suspicion{reference: r}); spared != nil {
		return judgement{spared: spared}
	}
	words := keyOf(r.Reference)
	return judgement{finding: finding.New(finding.UnresolvedReference, c.wordsOf(r), words, "`%s` names nothing in this workspace", words)}
}
