package freshness

// A name is no dead reference while anything is declared under it, since history cannot tell which declaration
// a doc meant. A review can. This file reports the reviewed symbols that are gone behind a namesake.

import (
	"path"
	"slices"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/text"
)

// reportNamesakes puts a finding on the first mention of each such symbol. The next review settles what the words mean.
func (c *docCheck) reportNamesakes() (changes []lang.Change) {
	if c.reviewed == nil {
		return nil
	}
	told := map[text.Span]bool{}
	for _, j := range c.judgements {
		told[j.at] = told[j.at] || j.finding.Code != ""
	}
	seen := map[string]bool{}
	for _, r := range c.references {
		if len(r.Form.Names) == 0 || r.Form.IsPlainWord() || r.Form.Line > 0 {
			continue
		}
		t, _ := r.Target()
		for _, e := range c.meantAtReview(keyOf(r.Reference), t.Path) {
			id := e.path + "#" + e.Symbol
			if seen[id] {
				continue
			}
			seen[id] = true
			if change, gone := c.behindNamesake(e); gone && !told[r.Words] {
				c.add(c.namesakeFinding(r.Words, change))
				changes = append(changes, change)
			}
		}
	}
	return changes
}

// meantAtReview lists the symbols that some words meant. Sections can give the same words several, so the file that they name now decides, if it can.
func (c *docCheck) meantAtReview(key, file string) []*entry {
	entries := c.reviewed.entries[key]
	if i := slices.IndexFunc(entries, func(e *entry) bool { return e.path == file }); i >= 0 {
		return entries[i : i+1]
	}
	return entries
}

// behindNamesake reports whether a reviewed symbol is gone while its name is still declared, unless another finding tells of it or of its type.
func (c *docCheck) behindNamesake(e *entry) (change lang.Change, gone bool) {
	if e.Gone || e.Symbol == "" || c.snapshot.ClassOf(e.path).IsTest() || c.declares(e.path, e.Symbol) {
		return change, false
	}
	old, known := c.reviewed.outline(e.path).Signature(e.Symbol)
	if !known || !c.reviewed.stored.Comparable(e.path) || len(c.snapshot.Declarations(old.Name)) == 0 {
		return change, false
	}
	isTold := func(other lang.Change) bool {
		isSame := other.Symbol == e.Symbol && (other.Place.Path == e.path || other.Kind == lang.Changed)
		isItsType := other.Symbol == old.Owner && other.Place.Path == e.path && other.Kind != lang.Edited
		return isSame || isItsType
	}
	change = lang.ChangeOf(lang.Placed{Path: e.path, Signature: old}, lang.Placed{})
	return change, !c.livesOn(e.path, old) && !slices.ContainsFunc(c.Changes, isTold)
}

func (c *docCheck) namesakeFinding(at text.Span, change lang.Change) finding.Finding {
	file := change.Place.Path
	subject := change.Symbol
	if owner := c.snapshot.Model.Owner(file, nil); slices.Contains(c.nodes, owner) {
		subject = owner.ID.Value
	}
	f := finding.New(finding.StaleDoc, c.at(at), subject, "`%s` is gone since this was reviewed, and only namesakes are left; it was in %s", change.Symbol, c.formerHome(file))
	return c.withChanges(f, []lang.Change{change})
}

// livesOn reports whether a symbol that a file no longer declares has moved, is passed on by that file, or may be inherited.
func (c *docCheck) livesOn(file string, old lang.Signature) bool {
	namesakes := c.snapshot.Declarations(old.Name)
	hasMoved := func(s index.Symbol) bool {
		if s.Symbol() != old.Symbol() || s.File.Class.IsTest() || source.LanguageOf(s.File.Path) != source.LanguageOf(file) {
			return false
		}
		now, _ := c.reviewed.lookUp(s.File.Path, old.Symbol())
		// Types with no public member all have one signature, so among several namesakes that alone is no sign of a move.
		isLikely := len(namesakes) == 1 || now.BodyHash == old.BodyHash || path.Dir(s.File.Path) == path.Dir(file)
		return now.SignatureHash == old.SignatureHash && isLikely
	}
	if slices.ContainsFunc(namesakes, hasMoved) {
		return true
	}
	f := c.snapshot.File(file)
	if old.Owner == "" {
		return exports(f, old.Name, true)
	}
	ownerInherits := func(d lang.Decl) bool { return d.Symbol() == old.Owner && d.Inherits }
	isMember := func(s index.Symbol) bool { return s.Owner != "" && !s.File.Class.IsTest() }
	return f != nil && f.Facts != nil && slices.ContainsFunc(f.Facts.Decls, ownerInherits) && slices.ContainsFunc(namesakes, isMember)
}
