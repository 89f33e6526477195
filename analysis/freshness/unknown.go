package freshness

// This file keeps what could not be read from passing for absent. Every look-up of a doc's
// check goes through that doc's own evidence, which notes each gap. So the rules need not
// handle errors one by one:
//   - A judgement that met a gap is void.
//   - A doc that met a gap is never ok, and says why.

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
)

// gaps counts the look-ups that failed. A nil gaps keeps none.
type gaps struct {
	count int
	last  error
	// doubted is a cause that leaves the doc unverified, but voids no judgement.
	doubted error
}

func (g *gaps) doubt(err error) {
	if g != nil && err != nil {
		g.doubted = err
	}
}

func (g *gaps) cause() error { return cmp.Or(g.doubted, g.last) }

func (g *gaps) note(err error) {
	if g != nil && err != nil {
		g.count++
		g.last = err
	}
}

// watchedHistory is a History that notes what it could not tell.
type watchedHistory struct {
	History
	gaps *gaps
}

func (h *watchedHistory) Lookup(commit git.ID, name string) (git.Entry, error) {
	entry, err := h.History.Lookup(commit, name)
	h.gaps.note(err)
	return entry, err
}

func (h *watchedHistory) Files(commit git.ID, below string) ([]source.Version, error) {
	files, err := h.History.Files(commit, below)
	h.gaps.note(err)
	return files, err
}

func (h *watchedHistory) Text(blob git.ID) (string, error) {
	content, err := h.History.Text(blob)
	h.noteOld("a file", err)
	return content, err
}

func (h *watchedHistory) Facts(v source.Version) (*lang.Facts, error) {
	facts, err := h.History.Facts(v)
	h.noteOld("`"+v.Path+"`", err)
	return facts, err
}

func (h *watchedHistory) Outline(v source.Version) (*lang.Outline, error) {
	outline, err := h.History.Outline(v)
	h.noteOld("`"+v.Path+"`", err)
	return outline, err
}

func (h *watchedHistory) HasPathLiteral(name string) bool {
	spelt, err := h.History.HasPathLiteral(name)
	h.gaps.note(err)
	return spelt
}

func (h *watchedHistory) noteOld(file string, err error) {
	if err != nil && !errors.Is(err, git.ErrMissing) && !git.IsFailure(err) {
		err = fmt.Errorf("an old version of %s is left out because %w", file, err)
	}
	h.gaps.note(err)
}

// code returns the text of a source file. One that has changed since the snapshot has none, which is a gap.
func (e *evidence) code(file string) string {
	if content := e.sourceText(file); content != "" {
		return content
	}
	content, err := e.snapshot.Read(file)
	if errors.Is(err, index.ErrChanged) {
		e.gaps.note(fmt.Errorf("`%s` is left out because %w", file, err))
	}
	return content
}

// watched returns the evidence with gaps of its own, for one doc.
func (e *evidence) watched() *evidence {
	own := *e
	own.gaps = &gaps{}
	if e.past != nil {
		own.past = &watchedHistory{e.past.History, own.gaps}
	}
	return &own
}

// unwatched returns the evidence for hints, such as where a thing went: without them a finding is still true.
func (e *evidence) unwatched() *evidence {
	own := *e
	own.gaps = nil
	if e.past != nil {
		own.past = &watchedHistory{History: e.past.History}
	}
	return &own
}

// forHints returns a view of the check whose look-ups leave no gaps.
func (c *docCheck) forHints() *docCheck {
	view := *c
	view.evidence = c.unwatched()
	return &view
}

// meetsGap runs some look-ups, and reports whether one of them failed.
func (e *evidence) meetsGap(lookUp func()) bool {
	before := e.gaps.count
	lookUp()
	return e.gaps.count > before
}

// declaring returns the files that declared a name in a commit. Those found are
// evidence even if others could not be read, but the doc is then not ok.
func (c *docCheck) declaring(commit git.ID, name string) []source.Version {
	declared := c.declarers[commit][name]
	c.gaps.doubt(declared.Unknown)
	return declared.Files
}

// wantUnread asks for what mayBeUnread needs to know of a name.
func (c *docCheck) wantUnread(name string) {
	if c.isSparse && c.snapshot.Head() != "" {
		c.wants.names[c.snapshot.Head()] = append(c.wants.names[c.snapshot.Head()], name)
	}
}

// mayBeUnread reports whether a file that was not read may declare a name, which
// leaves the doc unknown. was is the file that used to. Call wantUnread first.
func (c *docCheck) mayBeUnread(name, was string) bool {
	cause := c.unreadWith(name, was)
	for _, f := range c.snapshot.Skipped() {
		if cause == nil && !f.Class.IsTest() {
			cause = c.unreadWith(name, f.Path)
		}
	}
	if cause == nil && c.isSparse {
		committed := c.declarers[c.snapshot.Head()][name]
		cause = committed.Unknown
		for _, v := range committed.Files {
			if err := c.snapshot.Unread(v.Path); errors.Is(err, index.ErrSparse) {
				cause = err
			}
		}
	}
	c.gaps.doubt(cause)
	return cause != nil
}

// noteUnreadTarget leaves the doc unknown if a reference points into a source file that was not read.
func (c *docCheck) noteUnreadTarget(r *reference) {
	file := r.Targets[0].Path
	pointsInto := r.Form.InPath || r.Form.Line > 0 || r.Link.Fragment != ""
	if err := c.snapshot.Unread(file); err != nil && pointsInto && source.LanguageOf(file) != nil {
		c.gaps.doubt(err)
	}
}

// unreadWith says why a file was not read, if it may have a name in it.
func (e *evidence) unreadWith(name, file string) error {
	if err := e.snapshot.Unread(file); err != nil && e.snapshot.MaySpell(e.snapshot.File(file), name) {
		return err
	}
	return nil
}

// Unknown says, a sentence for each cause, which docs could not be judged in full.
// A failure of git is left to the snapshot, which says it once for all.
func (s Statuses) Unknown() []string {
	byCause := map[string][]string{}
	for _, doc := range slices.Sorted(maps.Keys(s)) {
		if status := s[doc]; status.Unknown != nil && status.Verdict != OK && !git.IsFailure(status.Unknown) {
			cause := status.Unknown.Error()
			byCause[cause] = append(byCause[cause], doc)
		}
	}
	var notes []string
	for _, cause := range slices.Sorted(maps.Keys(byCause)) {
		notes = append(notes, fmt.Sprintf("Cannot verify %s: %s", index.Some(byCause[cause]), cause))
	}
	return notes
}
