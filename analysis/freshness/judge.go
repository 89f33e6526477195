package freshness

// Step 3 judges each claim by itself: a judgement depends on no other, and on no order.
// What several findings have in common is settled afterwards, in conclude.go.

import (
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/state/review"
	"github.com/archls/archls/index/text"
)

// judgement is what comes of one claim. The zero judgement has nothing to say.
type judgement struct {
	// at is where the claim stands.
	at text.Span
	// finding has no code if there is none.
	finding finding.Finding
	// spared is the rule by which a suspicion gives no finding.
	spared *suppression
	// doubted is the rule by which the finding is only an info.
	doubted *suppression
	// broken is what a snippet gets wrong.
	broken []statement
	// change is what happened to a symbol that the claim names.
	change *lang.Change
	// gone is a dead reference, for the next review to keep.
	gone *review.File
	// isTreeEntry is set if the claim is drawn in a folder tree.
	isTreeEntry bool
	// lackingPage is the page that lacks the anchor of a link.
	lackingPage string
}

func (j judgement) isEmpty() bool { return j.finding.Code == "" && j.spared == nil && j.change == nil }

func (c *docCheck) judgeClaims() (all []judgement) {
	// judge keeps a judgement, unless it rests on something that could not be read.
	judge := func(at text.Span, hasGap bool, rule func() judgement) {
		var j judgement
		if hasGap || c.meetsGap(func() { j = rule() }) {
			j = judgement{spared: unknownPast}
		}
		j.at = at
		if !j.isEmpty() {
			all = append(all, j)
		}
	}
	// Snippets go first, since a span that is one gets that finding, which has a fix.
	for i := range c.snippets {
		s := &c.snippets[i]
		judge(s.NameSpan, s.hasGap, func() judgement { return c.doubt(c.judgeSnippet(s), suspicion{snippet: s}) })
	}
	for i := range c.references {
		r := &c.references[i]
		for _, rule := range c.rulesFor(r) {
			judge(r.Words, r.hasGap && r.Kind != prose.Link, func() judgement { return c.doubt(rule(c, r), suspicion{reference: r}) })
		}
	}
	if c.againstCode() {
		for _, diagram := range c.file.Doc.Diagrams {
			all = append(all, c.judgeDiagram(diagram)...)
		}
		for i := range c.names {
			judge(c.names[i].Span, false, func() judgement { return c.judgeName(&c.names[i]) })
		}
		for i := range c.defaults {
			judge(c.defaults[i].span, false, func() judgement { return c.judgeDefault(&c.defaults[i]) })
		}
		for _, l := range c.lists {
			judge(l.rows[len(l.rows)-1].Span, false, func() judgement { return c.judgeList(l) })
		}
	}
	return all
}

type rule func(*docCheck, *reference) judgement

func (c *docCheck) rulesFor(r *reference) (rules []rule) {
	switch {
	case r.Address == prose.ByLabel:
		rules = append(rules, (*docCheck).judgeLabel)
	case r.Kind == prose.Link:
		rules = append(rules, (*docCheck).judgeLink)
	case r.gone != "":
		rules = append(rules, (*docCheck).judgePath)
	case len(r.Targets) == 0 && c.againstCode():
		rules = append(rules, (*docCheck).judgeSinceOrigin)
	}
	if len(r.Targets) == 1 && c.againstCode() {
		rules = append(rules, (*docCheck).judgeNamedSymbol, (*docCheck).judgeCitedLine)
	}
	return rules
}
