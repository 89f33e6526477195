package freshness

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/state/review"
)

// reviewed is a review, arranged for look-ups. Nothing here needs history, so a
// reviewed doc fares the same in any clone.
type reviewed struct {
	*evidence
	stored  *review.Review
	files   map[string]*review.File
	entries map[string][]*entry
}

func newReviewed(e *evidence, r *review.Review) *reviewed {
	result := &reviewed{evidence: e, stored: r, files: map[string]*review.File{}, entries: map[string][]*entry{}}
	for i, file := range r.Files {
		result.files[file.Path] = &r.Files[i]
		for _, reference := range file.References {
			result.entries[reference.Text] = append(result.entries[reference.Text], &entry{reference, file.Path})
		}
	}
	return result
}

// lineClaim starts the claim of a cited line: the line that the symbol's name was on.
const lineClaim = "line="

// keyOf is how a review knows a reference again. Arguments and punctuation are no part of it.
func keyOf(r resolve.Reference) string {
	form, key := r.Form, r.Form.Path
	if r.Kind == prose.Link {
		key = r.Link.Wanted
	}
	switch name := strings.Join(form.Names, "."); {
	case form.InPath:
		return key + "#" + name
	case form.Line > 0:
		return key + ":" + strconv.Itoa(form.Line)
	case key == "":
		return name
	}
	return key
}

// find returns the entry of a reference, best the one for the file that it names now.
// Words that have come to name a namesake of what was reviewed have none.
func (r *reviewed) find(key string, t resolve.Target) *entry {
	if r == nil {
		return nil
	}
	entries := r.entries[key]
	i := slices.IndexFunc(entries, func(e *entry) bool { return e.path == t.Path })
	if i < 0 {
		i = slices.IndexFunc(entries, func(e *entry) bool { return t.Kind != resolve.Symbol || !r.declares(e.path, e.Symbol) })
	}
	if i < 0 {
		return nil
	}
	return entries[i]
}

// outline returns what the review knows of a file's symbols.
func (r *reviewed) outline(file string) *lang.Outline {
	outline := &lang.Outline{}
	if r.files[file] == nil {
		return outline
	}
	for _, s := range r.files[file].Symbols {
		dot := strings.LastIndexByte(s.Name, '.')
		outline.Signatures = append(outline.Signatures, lang.Signature{
			Decl:          lang.Decl{Name: s.Name[dot+1:], Owner: s.Name[:max(dot, 0)], Public: s.Surface},
			SignatureHash: s.Signature, BodyHash: s.Body, Text: s.Text,
		})
	}
	slices.SortStableFunc(outline.Signatures, func(a, b lang.Signature) int { return strings.Compare(a.Symbol(), b.Symbol()) })
	// A merge of two reviews can hold a symbol twice. Both states were vouched for.
	var kept []lang.Signature
	for _, signature := range outline.Signatures {
		last := len(kept) - 1
		if last < 0 || kept[last].Symbol() != signature.Symbol() {
			kept = append(kept, signature)
		} else if r.likeness(file, signature) > r.likeness(file, kept[last]) {
			kept[last] = signature
		}
	}
	outline.Signatures = kept
	return outline
}

// lookUp returns a symbol as a file declares it now.
func (r *reviewed) lookUp(file, symbol string) (lang.Signature, bool) {
	if f := r.snapshot.File(file); f == nil || f.Facts == nil {
		return lang.Signature{}, false
	}
	return r.signatureNow(resolve.Target{Path: file, Decl: lang.Decl{Name: symbol}})
}

// likeness counts the fingerprints that a reviewed symbol still has, the signature first.
func (r *reviewed) likeness(file string, old lang.Signature) int {
	if !r.declares(file, old.Symbol()) {
		return 0
	}
	switch now, _ := r.signatureNow(resolve.Target{Path: file, Decl: old.Decl}); {
	case now.SignatureHash != old.SignatureHash:
		return 0
	case now.BodyHash != old.BodyHash:
		return 1
	}
	return 2
}

// signature returns the reviewed state of the symbol that a reference names.
func (r *reviewed) signature(e *entry, t resolve.Target) (lang.Signature, bool) {
	if e.Gone || e.Symbol != t.Decl.Symbol() || !r.stored.Comparable(e.path) {
		return lang.Signature{}, false
	}
	return r.outline(e.path).Signature(e.Symbol)
}

// reviewedSurface returns the reviewed files that today's model gives to the doc's nodes.
func (c *docCheck) reviewedSurface(files map[string]*index.File) (old surface) {
	c.confirmOtherVersions(files)
	for _, name := range slices.Sorted(maps.Keys(c.reviewed.files)) {
		sum, err := strconv.ParseUint(c.reviewed.files[name].Code, 16, 64)
		if err != nil || !c.reviewed.stored.Comparable(name) { // without a sum, the doc only refers to it
			continue
		}
		outline := c.reviewed.outline(name)
		if f := files[name]; f != nil && !c.isInSurface(name) { // today's annotations decide, as today's model does
			outline.Signatures = slices.DeleteFunc(outline.Signatures, func(s lang.Signature) bool { return c.declares(name, s.Symbol()) && !c.isAnnotated(f, s) })
		}
		counts := files[name] != nil
		if !counts && !c.exists(name) && c.mayHaveBeenSurface(name) {
			to := c.successor(name, outline)
			counts = to == "" || files[to] != nil || c.leftBehind(name)
		}
		if counts {
			old.add(name, outline, sum)
		}
	}
	return old
}

// mayHaveBeenSurface reports whether a reviewed file that is gone could count today. That of a node under `holds: named` does not.
func (c *docCheck) mayHaveBeenSurface(gone string) bool {
	owner := c.snapshot.Model.Owner(gone, nil)
	return len(c.surfaceNodes()) > 0 && (c.isSurfaceNode(owner) || !slices.Contains(c.nodes, owner))
}

// confirmOtherVersions takes out of files those whose fingerprints cannot be compared with the
// review's. Unless the review confirms their languages' symbols, the doc is unverified.
func (c *docCheck) confirmOtherVersions(files map[string]*index.File) {
	surface := map[string]*lang.Outline{}
	for name, f := range files {
		if c.reviewed.stored.Comparable(name) {
			continue
		}
		if outline, err := c.snapshot.Outline(f); err == nil { // else the caller reports it
			surface[name] = c.share(f, outline)
			delete(files, name)
		}
	}
	if err := c.reviewed.stored.Confirm(surface, c.reviewed.lookUp); err != nil {
		c.gaps.doubt(err)
	}
}

// successor finds a reviewed file again after a move: the file that the review
// does not know and that declares most of its symbols.
func (c *docCheck) successor(gone string, outline *lang.Outline) string {
	votes, best := map[string]int{}, ""
	for _, signature := range outline.Signatures {
		for _, s := range c.snapshot.Declarations(signature.Name) {
			name := s.File.Path
			if s.Owner == signature.Owner && !s.File.Class.IsTest() && c.reviewed.files[name] == nil && path.Base(name) == path.Base(gone) {
				votes[name]++
				if 2*votes[name] > len(outline.Signatures) && (best == "" || slices.Contains(c.nodes, c.snapshot.Owner(name))) {
					best = name
				}
			}
		}
	}
	return best
}
