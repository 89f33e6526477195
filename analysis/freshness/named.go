package freshness

import (
	"slices"
	"strconv"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/text"
)

// askSignature asks what a symbol was like in a commit. The result may be called in
// the last step; it gives false if the symbol was not there, or its file is unchanged.
func (c *docCheck) askSignature(commit git.ID, t resolve.Target) func() (lang.Signature, bool) {
	symbol := t.Decl.Symbol()
	if commit == "" || c.versionAt(commit, t.Path).ID == c.snapshot.File(t.Path).ID {
		return func() (lang.Signature, bool) { return lang.Signature{}, false }
	}
	if old, ok := c.signatureIn(c.versionAt(commit, t.Path), symbol); ok {
		return func() (lang.Signature, bool) { return old, true }
	}
	c.wantName(commit, t.Decl.Name)
	return func() (old lang.Signature, found bool) {
		for _, v := range c.declaring(commit, t.Decl.Name) {
			signature, ok := c.signatureIn(v, symbol)
			// A file that still has it holds a namesake, not its past.
			if !ok || source.LanguageOf(v.Path) != source.LanguageOf(t.Path) || c.declares(v.Path, symbol) {
				continue
			}
			if found && signature.SignatureHash != old.SignatureHash {
				return lang.Signature{}, false
			}
			old, found = signature, true
		}
		return old, found
	}
}

// declares reports whether a file declares a symbol now. One that was not read, and may, leaves a gap.
func (e *evidence) declares(file, symbol string) bool {
	if err := e.unreadWith(symbol[strings.LastIndexByte(symbol, '.')+1:], file); err != nil {
		e.gaps.note(err)
		return true
	}
	f := e.snapshot.File(file)
	return f != nil && f.Facts != nil && slices.ContainsFunc(f.Facts.Decls, func(d lang.Decl) bool { return d.Symbol() == symbol })
}

// checkNamedSymbol compares a symbol that the doc names with its baseline.
func (c *docCheck) checkNamedSymbol(r *reference) {
	t := r.Targets[0]
	if t.Kind != resolve.Symbol || t.Decl.Kind == lang.Field || c.snapshot.File(t.Path).Test {
		return
	}
	before := c.askSignature(r.commit, t)
	if r.entry != nil {
		before = func() (lang.Signature, bool) { return c.reviewed.signature(r.entry, t) }
	}
	c.later = append(c.later, func() {
		old, known := before()
		if !known {
			return
		}
		now, ok := c.signatureNow(t)
		if !ok || (now.SignatureHash == old.SignatureHash && now.BodyHash == old.BodyHash) || (r.entry == nil && c.caughtUp(r, old, now)) {
			return
		}
		change := changeOfNamed(t.Path, old, now)
		c.record(change)
		if change.Kind == lang.Changed {
			c.reportNamed(r, t, change)
		}
	})
}

// reportNamed gives a symbol one finding, at its first mention that has none.
func (c *docCheck) reportNamed(r *reference, t resolve.Target, change lang.Change) {
	if slices.ContainsFunc(c.Findings, func(f finding.Finding) bool { return f.Code == finding.StaleSnippet && f.Place == c.wordsOf(r) }) {
		return
	}
	code, subject := finding.ChangedCode, change.Symbol
	if c.Held {
		code = finding.StaleDoc
		if owner := c.snapshot.Owner(t.Path); slices.Contains(c.nodes, owner) {
			subject = owner.ID.Value
		}
	}
	note := noteAt(t, "`"+change.Symbol+"` changed")
	for i, f := range c.Findings {
		if f.Code == code && len(f.Related) > 0 && f.Related[0] == note {
			c.Findings[i].Related = append(f.Related, finding.Note{Place: c.wordsOf(r), Message: "named here too"})
			return
		}
	}
	f := finding.New(code, c.wordsOf(r), subject, "`%s` changed since this was %s: %s", change.Symbol, vouched(r.entry != nil), Difference(change))
	f.Details, f.Related = []string{change.Symbol}, []finding.Note{note}
	if !c.add(f) {
		c.ignored = append(c.ignored, change.Place)
	}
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

// checkCitedLine reports a symbol that is no longer at the line given for it.
func (c *docCheck) checkCitedLine(r *reference) {
	f := c.snapshot.File(r.Targets[0].Path)
	if r.Form.Line == 0 || f == nil || f.Facts == nil {
		return
	}
	var symbol string
	var first int
	if r.entry != nil && len(r.entry.Claims) == 1 {
		symbol = r.entry.Symbol
		first, _ = strconv.Atoi(strings.TrimPrefix(r.entry.Claims[0], lineClaim))
	} else if r.commit != "" {
		v := c.versionAt(r.commit, f.Path)
		if v.ID == "" || v.ID == f.ID {
			return
		}
		facts, err := c.past.Facts(v)
		if content, _ := c.past.Text(v.ID); err == nil {
			var decl lang.Decl
			decl, first, _ = c.citedAt(r, facts, content)
			symbol = decl.Symbol()
		}
	}
	i := slices.IndexFunc(f.Facts.Decls, func(d lang.Decl) bool { return d.Symbol() == symbol })
	if i < 0 || first == 0 {
		return
	}
	decl, lines := f.Facts.Decls[i], c.linesOf(f.Path)
	now := lines.Number(decl.NameSpan.Start) + 1
	atName := r.Form.Line == first
	if now == first || (!atName && now <= r.Form.Line && r.Form.Line <= lines.Number(decl.Span.End)+1) {
		return
	}
	found := finding.New(finding.ChangedCode, c.wordsOf(r), symbol, "`%s` is no longer at line %d; it starts at line %d", symbol, r.Form.Line, now)
	found.Details, found.Related = []string{symbol + " line"}, []finding.Note{{Place: text.Place{Path: f.Path, Span: decl.NameSpan}, Message: "it is here"}}
	if edits := c.shiftLines(r, now-first); len(edits) > 0 {
		isOverloaded := slices.ContainsFunc(f.Facts.Decls[i+1:], func(d lang.Decl) bool { return d.Symbol() == symbol })
		found.Fixes = []finding.Fix{{Title: "Change to " + edits[0].New, Certain: atName && !isOverloaded, Edits: edits}}
	}
	c.add(found)
}
