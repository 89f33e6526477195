package freshness

import (
	"regexp"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/history"
	"github.com/archls/archls/index/text"
)

func (c *docCheck) at(span text.Span) text.Place { return text.Place{Path: c.path, Span: span} }

func (c *docCheck) title() text.Place { return c.at(c.file.Doc.Title().Span) }

// subject is what a finding about the whole doc is about.
func (c *docCheck) subject() string {
	if len(c.nodes) > 0 {
		return c.nodes[0].ID.Value
	}
	return c.path
}

// wordsOf is where a finding about a reference stands.
func (c *docCheck) wordsOf(r *reference) text.Place {
	if r.Kind == prose.Link && r.Span.Covers(r.Words) {
		return c.at(r.Span)
	}
	return c.at(r.Words)
}

// part returns the place of a part of a reference's text, if the doc spells it without escapes.
func (c *docCheck) part(r *reference, part text.Span) (text.Place, bool) {
	return c.at(part.Shift(int(r.Words.Start))), r.Words.In(c.snapshot.Text(c.path)) == r.Text && r.Kind != prose.TreeEntry
}

// docCheck is the check of one doc. Each step writes its own part, and only reads the earlier ones.
type docCheck struct {
	*evidence
	claims
	baselines
	conclusion
	memos
}

// memos keep what many references ask, so that a doc does not cost the square of their number.
type memos struct {
	caught      map[catchUp]bool
	spelt       map[text.Span]history.Baseline
	identifiers map[int]map[string]bool // by line
	// realEntries counts, by fence, how many more of a tree's entries were real than were not.
	realEntries map[int]int
	symbolIDs   map[string]bool
	// readersPaths and othersNames are what the doc places in the reader's project, and in other packages.
	readersPaths, othersNames map[string]bool
	// asWords is the doc as asWord spells it.
	asWords      string
	related      []*index.File
	manual       *bool
	formerPlaces []history.FormerPlace
}

var identifier = regexp.MustCompile(`[\pL_$][\pL\pN_$]*`)
