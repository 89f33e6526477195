package freshness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/parallel"
	"github.com/archls/archls/index/state/review"
)

// Proposal is a review that is ready to be recorded, with what it would vouch for.
type Proposal struct {
	Doc     string
	Changes []Explained
	// Cleared lists the findings that the review settles; Remaining those it cannot.
	Cleared, Remaining []finding.Finding
	// Content belongs at review.PathOf(Doc). Replaces is the doc's review from before a move, if any.
	Content, Replaces string
	// Sections is set on request; see Drift.
	Sections []Section
	// Unknown says why the changes may not be all.
	Unknown error
}

// ProposeOptions says what Propose does besides.
type ProposeOptions struct {
	// Drift fills in each proposal's Sections.
	Drift bool
	// Progress, if set, is told how many docs are done, from any goroutine.
	Progress func(done, total int)
}

// Propose prepares a review of each doc.
func Propose(ctx context.Context, snapshot *index.Snapshot, past History, docs []string, options ProposeOptions) ([]Proposal, error) {
	checks := check(ctx, snapshot, past, nil, docs, true)
	proposals := make([]Proposal, len(checks))
	failures := make([]error, len(checks))
	var done atomic.Int64
	parallel.Each(ctx, len(checks), func(i int) {
		proposals[i], failures[i] = checks[i].propose()
		if options.Drift && failures[i] == nil {
			proposals[i].Sections = checks[i].drift(true).Sections
		}
		if options.Progress != nil {
			options.Progress(int(done.Add(1)), len(checks))
		}
	})
	if err := cmp.Or(failures...); err != nil {
		return nil, err
	}
	// A review would lose the dead references that only history knows of.
	if err := past.Failure(); err != nil && len(docs) > 0 {
		return nil, fmt.Errorf("cannot tell what a review would vouch for: %w", err)
	}
	return proposals, ctx.Err()
}

func (c *docCheck) propose() (Proposal, error) {
	if c.file == nil || c.file.Doc == nil {
		return Proposal{}, fmt.Errorf("%s is not a doc that archls reads in this workspace", c.path)
	}
	if errors.Is(c.Unknown, index.ErrSparse) { // the review would lose what it holds of that file
		return Proposal{}, fmt.Errorf("cannot review %s: %w", c.path, c.Unknown)
	}
	p := Proposal{Doc: c.path, Unknown: c.Unknown}
	if c.reviewFile != nil {
		if unreadable, ok := errors.AsType[*review.Error](c.reviewFile.Problem); ok && unreadable.Newer {
			return Proposal{}, fmt.Errorf("%s: %w", c.reviewFile.Path, unreadable)
		}
		if stored := c.reviewFile.Review; stored != nil && stored.Newer() != nil {
			return Proposal{}, fmt.Errorf("%s: %w", c.reviewFile.Path, stored.Newer())
		}
		if c.reviewFile.Path != review.PathOf(c.path) {
			p.Replaces = c.reviewFile.Path
		}
	}
	recorded, err := c.newReview()
	if err != nil {
		return Proposal{}, fmt.Errorf("cannot review %s: %w", c.path, err)
	}
	p.Content = recorded.Format()
	for i, change := range c.Changes {
		p.Changes = append(p.Changes, c.explain(change, i < maxExplained))
	}
	for _, f := range c.Findings {
		if f.Code == finding.DeadReference || f.Code == finding.BrokenLink {
			p.Remaining = append(p.Remaining, f)
		} else if f.Code == finding.StaleSnippet || (f.Code == finding.ChangedCode && len(c.Changes) == 0) {
			p.Cleared = append(p.Cleared, f)
		}
	}
	return p, nil
}

// recorder builds a review.
type recorder struct {
	*docCheck
	files map[string]*review.File
}

func (c *docCheck) newReview() (*review.Review, error) {
	// The new review has all that the model asks for, whatever the last one left out.
	anew := *c
	anew.reviewed = nil
	r := recorder{c, map[string]*review.File{}}
	for name, f := range anew.sharingFiles() {
		outline, err := c.snapshot.Outline(f)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		outline = anew.share(f, outline)
		r.file(name).Code = fmt.Sprintf("%012x", sumOf(outline))
		for _, signature := range outline.Signatures {
			if signature.Public {
				r.symbol(name, signature, true)
			}
		}
	}
	for i := range c.references {
		r.reference(&c.references[i])
	}
	for _, s := range c.snippets {
		if s.target.Path == "" { // it claims nothing, which settles the snippet of a symbol that is gone
			r.name(".", review.Reference{Text: s.key(), Symbol: s.Symbol()})
		} else if now, ok := c.signatureNow(s.target); ok {
			r.symbol(s.target.Path, now, false)
			r.name(s.target.Path, review.Reference{Text: s.key(), Symbol: now.Symbol(), Claims: s.restated(now)})
		}
	}
	for _, l := range c.allLists() {
		r.name(".", l.asReviewed())
	}
	for _, j := range c.judgements {
		if j.gone != nil {
			r.name(j.gone.Path, j.gone.References[0])
		}
	}
	recorded := &review.Review{Title: c.file.Doc.Title().Text}
	anew.recordHolds(recorded)
	for file := range maps.Values(r.files) {
		recorded.Files = append(recorded.Files, *file)
	}
	return recorded, nil
}

func (r recorder) file(name string) *review.File {
	if r.files[name] == nil {
		r.files[name] = &review.File{Path: name}
	}
	return r.files[name]
}

func (r recorder) name(file string, reference review.Reference) {
	r.file(file).References = append(r.file(file).References, reference)
}

func (r recorder) symbol(file string, signature lang.Signature, inSurface bool) {
	if f := r.file(file); !slices.ContainsFunc(f.Symbols, func(s review.Symbol) bool { return !inSurface && s.Name == signature.Symbol() }) {
		f.Symbols = append(f.Symbols, review.Symbol{Name: signature.Symbol(), Surface: inSurface, Signature: signature.SignatureHash, Body: signature.BodyHash, Text: signature.Text})
	}
}

func (r recorder) reference(ref *reference) {
	t, ok := ref.Target()
	// A plain link needs no baseline: it is broken or it is not. A plain word is never dead.
	if !ok || t.Kind == resolve.Node || (t.Kind != resolve.Symbol && ((ref.Kind == prose.Link && ref.Form.Line == 0) || ref.Form.IsPlainWord())) {
		return
	}
	recorded := review.Reference{Text: keyOf(ref.Reference)}
	if f := r.snapshot.File(t.Path); t.Kind == resolve.Symbol {
		if t.Decl.Kind == lang.Field && len(ref.Form.Names) == 1 && !ref.Form.InPath && !r.isMeantMember(ref) {
			return
		}
		recorded.Symbol = t.Decl.Symbol()
		if signature, ok := r.signatureNow(t); ok {
			r.symbol(t.Path, signature, false)
		}
	} else if ref.Form.Line > 0 && f != nil && f.Facts != nil {
		if decl, first, ok := r.citedAt(ref, f.Facts, r.code(t.Path)); ok {
			recorded.Symbol = decl.Symbol()
			recorded.Claims = []string{lineClaim + strconv.Itoa(first)}
		}
	}
	r.name(t.Path, recorded)
}

// HeldDocs lists the docs that a node declares or that have a review.
func HeldDocs(snapshot *index.Snapshot, past History) []string {
	reviews := locateReviews(snapshot, past)
	var held []string
	for _, f := range snapshot.Docs() {
		if reviews[f.Path] != nil || len(snapshot.Model.NodesOfDoc(f.Path)) > 0 {
			held = append(held, f.Path)
		}
	}
	return held
}
