package freshness

// An edit elsewhere in a line does not vouch for a name that is gone. So words that name nothing have
// an origin besides their baseline: the commit that wrote them, whatever became of their line since.

import (
	"path"
	"strings"

	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/history"
	"github.com/archls/archls/index/names"
	"github.com/archls/archls/index/text"
)

// commits lists the commits at which a claim may have been true: its baseline, then its origin if that is older.
func (p prior) commits() (commits []git.ID) {
	if commit := p.baseline.commit(); commit != "" {
		commits = append(commits, commit)
	}
	if p.origin != "" && p.origin != p.baseline.commit() {
		commits = append(commits, p.origin)
	}
	return commits
}

// needsOrigin reports whether words that name nothing can only mean what they once did. Whoever
// left `setup.py` in a line, or a name that the code still spells, may have read it anew and been right.
func (c *docCheck) needsOrigin(r *reference) bool {
	if len(r.Targets) > 0 || r.Kind == prose.Link || r.Kind == prose.TreeEntry {
		return false
	}
	stem, extension, _ := strings.Cut(path.Base(r.Form.Path), ".")
	isOwnFile := extension != "" && names.IsCompound(stem) && !c.snapshot.CodeSpells(names.WordOf(stem))
	isOwnName := isName(r.Form) && (r.Form.Call || names.IsCompound(r.Form.Name())) && !c.snapshot.CodeSpells(names.WordOf(r.Form.Name()))
	return r.Kind != prose.Code || isOwnFile || isOwnName
}

// lookUpOrigin looks a reference up again as of its origin, unless its line was reworded to tell of the past.
func (c *docCheck) lookUpOrigin(r *reference) {
	if r.gone != "" || r.origin == "" || r.origin == r.baseline.commit() || c.speaksOfPast(r.Span) {
		return
	}
	first := &reference{Reference: r.Reference, prior: prior{baseline: gitBaseline{history.Baseline{Commit: r.origin}, true}}}
	if !c.meetsGap(func() { c.lookUpUnresolved(first) }) {
		r.atOrigin = first
		c.want(first.prior)
	}
}

// judgeSinceOrigin judges words that name nothing by their baseline, and if that shows nothing, by their origin.
func (c *docCheck) judgeSinceOrigin(r *reference) judgement {
	j := c.judgeUnresolved(r)
	if r.atOrigin == nil || j.spared != nil || j.finding.Code == finding.DeadReference {
		return j
	}
	rule := (*docCheck).judgeUnresolved
	if r.atOrigin.gone != "" {
		rule = (*docCheck).judgePath
	}
	if first := rule(c, r.atOrigin); first.finding.Code == finding.DeadReference {
		return first
	}
	return j
}

// speaksOfPast reports whether the sentence around some words says that something is no more.
func (c *docCheck) speaksOfPast(span text.Span) bool {
	if written, found := c.file.Doc.CodeSpanAt(span.Start); found {
		span = written.Span
	}
	return pastWords.MatchString(c.sentenceAround(span))
}
