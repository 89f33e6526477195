package freshness

// Step 2 gives each claim its baseline, and looks up what was there. Searching old code and following
// renames are costly, so a doc only lists what it wants of them, and they are done once for all docs.

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/history"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/text"
)

// baseline is when a claim was last vouched for: in a review, or in a commit.
type baseline interface {
	fmt.Stringer
	// commit is empty for a review, for words that are not committed yet, and if history cannot tell.
	commit() git.ID
	// formerPaths lists the paths that a reference which names nothing may have meant, the likeliest first.
	formerPaths(c *docCheck, r *reference) []string
	// signature returns a symbol as it was, or nil. With search, its file did not have it then.
	signature(c *docCheck, t resolve.Target) (old *lang.Signature, search bool)
	// namesToSearch lists the names whose old files declarations needs.
	namesToSearch(c *docCheck, r *reference) []string
	// declarations lists what a name that resolves to nothing meant.
	declarations(c *docCheck, r *reference) []previousDeclaration
	// citedSymbol returns the symbol at a reference's cited line, and the line of its name.
	citedSymbol(c *docCheck, r *reference, f *index.File) (symbol string, line int)
	// restated lists the statements of a snippet that were true, and of which declaration.
	restated(c *docCheck, s *snippet) ([]string, previousDeclaration)
}

// prior is what a claim's baseline holds of it.
type prior struct {
	baseline baseline
	// origin is the commit that wrote a name, which may be older than its line. It is empty if unknown or not needed.
	origin git.ID
	// gone is a path that the words meant and no longer do. ledTo is where a link led before its doc moved.
	gone, ledTo string
	// signature is the symbol's, if that differs and was in the same file.
	signature *lang.Signature
	// searched lists the names that are looked for in all the old code.
	searched []string
	// spared is the rule by which the words are not taken for a path that is gone, or for any name.
	spared *suppression
	// hasGap is set if history could not answer.
	hasGap bool
}

// baselines is what step 2 knows of a doc as a whole.
type baselines struct {
	reviewed *reviewed // nil without a readable review
	whole    history.Baseline
	// undated says why what was written since the review has no baseline. Where there
	// is simply no history that leaves the doc ok, as a review fares the same in any clone.
	undated error
	wants   wants
}

// wants lists the costly look-ups.
type wants struct {
	names map[git.ID][]string
	files []string
}

func (c *docCheck) loadBaselines() {
	c.wants.names = map[git.ID][]string{}
	if c.againstCode() {
		c.assignBaselines()
	}
	for i := range c.references {
		r := &c.references[i]
		r.hasGap = c.meetsGap(func() { c.lookUpReference(r) })
		c.want(r.prior)
		if len(r.Targets) == 0 && len(r.searched) > 0 && c.resolver.InSite() {
			c.wantHorizon(r.prior, r.Form.Name())
		}
		c.lookUpOrigin(r)
	}
	for i := range c.names {
		c.wantName(&c.names[i])
	}
	for i := range c.snippets {
		s := &c.snippets[i]
		s.hasGap = c.meetsGap(func() { c.lookUpSnippet(s) })
		c.want(s.prior)
		if s.target.Path == "" {
			c.wantHorizon(s.prior, s.Name)
		}
	}
}

func (c *docCheck) want(p prior) {
	if len(p.searched) > 0 {
		c.wants.names[p.baseline.commit()] = append(c.wants.names[p.baseline.commit()], p.searched...)
	}
	for _, name := range []string{p.gone, p.ledTo} {
		if name != "" && !c.exists(name) {
			c.wants.files = append(c.wants.files, c.formerFiles(name)...)
		}
	}
}

// fetch makes the look-ups that some docs want.
func (e *evidence) fetch(checks []*docCheck) {
	names := map[git.ID][]string{}
	var files []string
	for _, c := range checks {
		for commit, wanted := range c.wants.names {
			names[commit] = append(names[commit], wanted...)
		}
		files = append(files, c.wants.files...)
	}
	slices.Sort(files)
	maps.Copy(e.renameTargets, e.past.FollowRenames(slices.Compact(files)))
	maps.Copy(e.declarers, e.past.DeclaringFiles(names))
}

// assignBaselines gives each claim its entry in the review, or else its commit.
func (c *docCheck) assignBaselines() {
	if c.reviewFile != nil && c.reviewFile.Review != nil {
		c.reviewed = newReviewed(c.evidence, c.reviewFile.Review)
	}
	var spans []text.Span
	var undated []*prior
	assign := func(p *prior, reviewed *entry, span text.Span, needsCommit bool) {
		if reviewed != nil {
			p.baseline = reviewed
		} else if needsCommit {
			spans = append(spans, span)
			undated = append(undated, p)
		}
	}
	var names []text.Span
	var followed []*prior
	follow := func(p *prior, name text.Span) {
		names = append(names, name)
		followed = append(followed, p)
	}
	for i := range c.references {
		r := &c.references[i]
		t, _ := r.Target()
		assign(&r.prior, c.reviewed.find(keyOf(r.Reference), t), r.Words, c.needsCommit(r) || r.inList)
		if c.needsOrigin(r) && !isReviewed(r.baseline) {
			follow(&r.prior, r.Words)
		}
	}
	for i := range c.names {
		assign(&c.names[i].prior, nil, c.names[i].Span, true)
		follow(&c.names[i].prior, c.names[i].Span)
	}
	for i := range c.defaults {
		assign(&c.defaults[i].prior, nil, c.defaults[i].span, true)
		follow(&c.defaults[i].prior, c.defaults[i].span)
	}
	for i := range c.snippets {
		s := &c.snippets[i]
		assign(&s.prior, c.reviewed.find(s.key(), s.target), s.unit, true)
	}
	if c.reviewed != nil && len(spans) == 0 {
		return
	}
	var each, origins []history.Baseline
	c.whole, each, origins = c.past.BaselinesAndOrigins(c.path, spans, names)
	for i, origin := range origins {
		followed[i].origin = origin.Commit
	}
	for i, found := range each {
		undated[i].baseline = gitBaseline{found, true}
	}
	for _, found := range append(each, c.whole) {
		switch err := found.Unknown; {
		case err == nil:
		case c.reviewed == nil, git.IsFailure(err), errors.Is(err, git.ErrMissing):
			c.gaps.doubt(err)
		default:
			c.undated = err
		}
	}
	if c.reviewFile != nil && c.reviewed == nil {
		c.gaps.doubt(errors.New("its review cannot be read"))
	}
}

// needsCommit reports whether a reference's judgement can depend on when it was written.
func (c *docCheck) needsCommit(r *reference) bool {
	t, _ := r.Target()
	namesNothing := len(r.Targets) == 0 && (r.Form.Path != "" || len(r.Form.Names) > 0 || r.Address == prose.ByLabel)
	citesLine := len(r.Targets) <= 1 && r.CitedLines().Line > 0
	return t.Kind == resolve.Symbol || namesNothing || citesLine || c.mayBeCaptured(r)
}

func (c *docCheck) lookUpReference(r *reference) {
	if r.Kind == prose.Link && c.past != nil {
		c.lookUpLink(r)
	}
	if !c.againstCode() {
		return
	}
	if len(r.Targets) == 0 && r.Kind != prose.Link {
		c.lookUpUnresolved(r)
	} else if r.baseline.commit() != "" && c.mayBeCaptured(r) {
		r.gone = c.capturedPath(r)
	}
	if t, _ := r.Target(); t.Kind == resolve.Symbol {
		r.spared = c.suppress(namedSymbol, suspicion{reference: r})
		if r.spared == nil {
			c.lookUpSignature(&r.prior, t)
		}
	}
}

func (c *docCheck) lookUpSignature(p *prior, t resolve.Target) {
	var search bool
	p.signature, search = p.baseline.signature(c, t)
	if search {
		p.searched = []string{t.Decl.Name}
	}
}

// lookUpUnresolved looks for what words that name nothing once named: a path, a module or a symbol.
func (c *docCheck) lookUpUnresolved(r *reference) {
	r.spared = c.suppress(anyWords, suspicion{reference: r})
	if r.spared != nil {
		return
	}
	for _, name := range r.baseline.formerPaths(c, r) {
		r.spared = c.suppress(formerPath, suspicion{reference: r, gone: name})
		if r.spared == nil {
			r.gone = name
			return
		}
	}
	if r.Kind == prose.Import && r.Form.Path != "" {
		r.gone = c.formerImport(r)
		return
	}
	r.gone = c.formerModule(r)
	if r.gone == "" && isName(r.Form) {
		r.searched = r.baseline.namesToSearch(c, r)
		c.wantUnread(r.Form.Name())
	}
}

func isName(form resolve.Form) bool { return len(form.Names) > 0 && !form.IsPlainWord() }

func (c *docCheck) lookUpSnippet(s *snippet) {
	if s.target.Path == "" {
		c.wantUnread(s.Name)
	}
	switch {
	case s.baseline.commit() == "":
	case s.target.Path == "":
		s.searched = []string{s.Name}
	default:
		c.lookUpSignature(&s.prior, s.target)
	}
}
