package freshness

import (
	"slices"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/text"
)

// judgeNamedSymbol compares a symbol that the doc names with its baseline.
func (c *docCheck) judgeNamedSymbol(r *reference) judgement {
	c.noteUnreadTarget(r)
	t := r.Targets[0]
	if t.Kind != resolve.Symbol || r.spared != nil {
		return judgement{spared: r.spared}
	}
	old := c.oldSignature(r.prior, t)
	if old == nil {
		return judgement{}
	}
	now, ok := c.signatureNow(t)
	if !ok || (now.SignatureHash == old.SignatureHash && now.BodyHash == old.BodyHash) {
		return judgement{}
	}
	if spared := c.suppress(changedSymbol, suspicion{reference: r, old: old, now: &now}); spared != nil {
		return judgement{spared: spared}
	}
	change := changeOfNamed(t.Path, *old, now)
	if change.Kind != lang.Changed {
		return judgement{change: &change}
	}
	code, subject := finding.ChangedCode, change.Symbol
	if c.held {
		code = finding.StaleDoc
		if owner := c.snapshot.Owner(t.Path); slices.Contains(c.nodes, owner) {
			subject = owner.ID.Value
		}
	}
	how := c.difference(change, r.baseline.commit())
	f := finding.New(code, c.wordsOf(r), subject, "`%s` changed since this was %s: %s", change.Symbol, vouched(isReviewed(r.baseline)), how)
	f.Details = []string{change.Symbol}
	f.Related = []finding.Note{noteAt(t, "`"+change.Symbol+"` changed")}
	return judgement{finding: f, change: &change}
}

// changeOfNamed compares two versions of a symbol that a doc names.
func changeOfNamed(file string, old, now lang.Signature) lang.Change {
	change := lang.ChangeOf(lang.Placed{Path: file, Signature: old}, lang.Placed{Path: file, Signature: now})
	// A doc answers neither for who may use a symbol, nor for every row of a private table.
	privateTable := now.Kind == lang.Constant && !now.Public && isCut(now.Text)
	if change.Kind == lang.Changed && (old.SignatureHash == now.SignatureHash || privateTable) {
		change.Kind = lang.Edited
	}
	return change
}

func vouched(reviewed bool) string {
	if reviewed {
		return "reviewed"
	}
	return "written"
}

// citedAt returns the innermost declaration that holds a cited line and that the
// doc names on the line of the citation, with the lines (from 1) of its name and end.
func (c *docCheck) citedAt(r *reference, facts *lang.Facts, content string) (decl lang.Decl, first int, found bool) {
	words := c.identifiersBeside(r)
	lines := text.NewLines(content)
	for _, d := range facts.Decls {
		if words[d.Name] && lines.Number(d.Span.Start) < r.Form.Line && r.Form.Line <= lines.Number(d.Span.End)+1 {
			decl = d
			first = lines.Number(d.NameSpan.Start) + 1
			found = true
		}
	}
	return decl, first, found
}

// identifiersBeside returns those on a reference's line.
func (c *docCheck) identifiersBeside(r *reference) map[string]bool {
	if c.identifiers == nil {
		c.identifiers = map[int]map[string]bool{}
	}
	line := c.linesOf(c.path).Number(r.Span.Start)
	if c.identifiers[line] == nil {
		c.identifiers[line] = map[string]bool{}
		for _, word := range identifier.FindAllString(c.linesOf(c.path).Text(line), -1) {
			c.identifiers[line][word] = true
		}
	}
	return c.identifiers[line]
}

// judgeCitedLine reports a symbol that is no longer at the line given for it.
func (c *docCheck) judgeCitedLine(r *reference) judgement {
	f := c.snapshot.File(r.Targets[0].Path)
	if r.Form.Line == 0 || f == nil || f.Facts == nil {
		return judgement{}
	}
	symbol, first := r.baseline.citedSymbol(c, r, f)
	i := slices.IndexFunc(f.Facts.Decls, func(d lang.Decl) bool { return d.Symbol() == symbol })
	if i < 0 || first == 0 {
		return judgement{}
	}
	decl, lines := f.Facts.Decls[i], c.linesOf(f.Path)
	now := lines.Number(decl.NameSpan.Start) + 1
	atName := r.Form.Line == first
	if now == first || (!atName && now <= r.Form.Line && r.Form.Line <= lines.Number(decl.Span.End)+1) {
		return judgement{}
	}
	found := finding.New(finding.ChangedCode, c.wordsOf(r), symbol, "`%s` is no longer at line %d; it starts at line %d", symbol, r.Form.Line, now)
	found.Details, found.Related = []string{symbol + " line"}, []finding.Note{{Place: text.Place{Path: f.Path, Span: decl.NameSpan}, Message: "it is here"}}
	if edits := c.shiftLines(r, now-first); len(edits) > 0 {
		isOverloaded := slices.ContainsFunc(f.Facts.Decls[i+1:], func(d lang.Decl) bool { return d.Symbol() == symbol })
		found.Fixes = []finding.Fix{{Title: "Change to " + edits[0].New, Certain: atName && !isOverloaded, Edits: edits}}
	}
	return judgement{finding: found}
}
