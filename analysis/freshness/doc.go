package freshness

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/history"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/state/review"
	"github.com/archls/archls/index/text"
)

// docCheck is the check of one doc.
type docCheck struct {
	*evidence
	Status
	path       string
	file       *index.File
	reviewFile *index.File
	reviewed   *reviewed // nil without a readable review
	nodes      []*model.Node
	resolver   *resolve.Resolver
	references []reference
	snippets   []snippet
	whole      history.Baseline
	// formerPlaces is nil until a broken link asks for it.
	formerPlaces []history.FormerPlace

	// prepare asks for these, and leaves in later what needs the answers.
	wantedNames   map[git.ID][]string
	wantedRenames []string
	later         []func()
	// gone lists the dead references, for the next review to keep.
	gone []review.File
	// These keep what many references ask, so that a doc does not cost the square of their number.
	caught      map[catchUp]bool
	spelt       map[text.Span]history.Baseline
	identifiers map[int]map[string]bool // by line
	related     []*index.File
	// ignored holds the symbols whose finding at a mention is switched off.
	ignored []text.Place
	// unknown says why some part of the doc cannot be judged.
	unknown error
	// undated says why what was written since the review has no baseline. Where there
	// is simply no history that leaves the doc ok, as a review fares the same in any clone.
	undated error
}

// reference is a reference with its baseline: its entry in the review, if it has one, else a commit.
type reference struct {
	resolve.Reference
	entry  *entry
	commit git.ID
}

func (c *docCheck) prepare(mentions *resolve.Mentions) {
	c.nodes = c.snapshot.Model.NodesOfDoc(c.path)
	c.Held = c.Held || len(c.nodes) > 0 || c.reviewFile != nil
	if c.file == nil || c.file.Doc == nil {
		c.prepareUnreadable()
		return
	}
	if !c.Held && resolve.IsExempt(c.snapshot, c.path) {
		c.Verdict = Exempt
		return
	}
	c.resolver = resolve.In(c.snapshot, c.file)
	var resolved []resolve.Reference
	describes := c.snapshot.Model.Describes(c.path, c.Held)
	if mentions != nil && describes {
		resolved = mentions.References(c.path)
	}
	if resolved == nil {
		for _, written := range c.file.Doc.References {
			if describes || written.Kind == prose.Link {
				resolved = append(resolved, c.resolver.Resolve(written))
			}
		}
	}
	for _, r := range resolved {
		c.references = append(c.references, reference{Reference: r})
		if len(r.Targets) > 0 {
			c.References++
		} else if r.Link.State == resolve.Unresolved || (r.Kind == prose.Code && c.looksLikeReference(r.Form)) {
			c.Unresolved++
		}
	}
	c.checkLinks()
	if !describes {
		c.Verdict = Exempt
	} else if c.past != nil {
		c.prepareAgainstCode()
	}
}

func (c *docCheck) prepareUnreadable() {
	if _, found := c.snapshot.Find(c.path); !found {
		c.Verdict = Missing // the finding stands in the model
		return
	}
	c.Reason = "archls reads only Markdown within the workspace"
	if c.file != nil && c.file.Problem != nil {
		c.Reason = c.file.Problem.Error()
	} else if c.snapshot.Unread(c.path) != nil {
		c.Reason = index.ErrSparse.Error()
	}
	c.Unknown = errors.New(c.Reason)
	for _, node := range c.nodes {
		for _, doc := range node.Docs {
			if doc.Value == c.path {
				c.add(finding.New(finding.UnverifiedDoc, doc.Place, node.ID.Value, "`%s` cannot be checked: %s", c.path, c.Reason))
			}
		}
	}
}

func (c *docCheck) prepareAgainstCode() {
	if c.reviewFile != nil && c.reviewFile.Review != nil {
		c.reviewed = newReviewed(c.evidence, c.reviewFile.Review)
	}
	c.findSnippets()
	c.assignBaselines()
	if c.reviewFile != nil && c.reviewed == nil {
		c.unknown = errors.New("its review cannot be read")
	}
	// Snippets go first, since a span that is one gets that finding, which has a fix.
	for i := range c.snippets {
		c.attempt(func() { c.checkSnippet(&c.snippets[i]) })
	}
	c.later = append(c.later, c.holdBackFixes)
	for i := range c.references {
		r := &c.references[i]
		c.checkCaptured(r)
		switch {
		case len(r.Targets) == 1:
			c.noteUnreadTarget(r)
			c.attempt(func() { c.checkNamedSymbol(r) })
			c.attempt(func() { c.checkCitedLine(r) })
		case len(r.Targets) == 0 && r.Kind != prose.Link:
			c.attempt(func() { c.checkUnresolved(r) })
		}
	}
	c.later = append(c.later, c.checkDiagrams)
	if c.Held {
		c.later = append(c.later, c.checkSurface)
	}
}

// assignBaselines gives each reference and snippet its entry in the review, or else its commit.
func (c *docCheck) assignBaselines() {
	var spans []text.Span
	var commits []*git.ID
	for i := range c.references {
		r := &c.references[i]
		t, resolved := r.Target()
		matters := t.Kind == resolve.Symbol || r.Form.Line > 0
		if !resolved {
			matters = len(r.Targets) == 0 && (r.Form.Path != "" || len(r.Form.Names) > 0)
		}
		matters = matters || r.CitedLines().Line > 0 || c.mayBeCaptured(r)
		r.entry = c.reviewed.find(keyOf(r.Reference), t)
		if r.entry == nil && matters {
			spans = append(spans, r.Words)
			commits = append(commits, &r.commit)
		}
	}
	for i := range c.snippets {
		s := &c.snippets[i]
		s.entry = c.reviewed.find(s.key(), s.target)
		if s.entry == nil {
			spans = append(spans, s.unit)
			commits = append(commits, &s.commit)
		}
	}
	if c.reviewed != nil && len(spans) == 0 {
		return
	}
	var each []history.Baseline
	c.whole, each = c.past.Baselines(c.path, spans)
	for i, baseline := range each {
		*commits[i] = baseline.Commit
	}
	for _, baseline := range append(each, c.whole) {
		switch err := baseline.Unknown; {
		case err == nil:
		case c.reviewed == nil, git.IsFailure(err), errors.Is(err, git.ErrMissing):
			c.unknown = err
		default:
			c.undated = err
		}
	}
}

// wantName asks which files declared a name in a commit.
func (c *docCheck) wantName(commit git.ID, name string) {
	if c.wantedNames == nil {
		c.wantedNames = map[git.ID][]string{}
	}
	c.wantedNames[commit] = append(c.wantedNames[commit], name)
}

func (c *docCheck) conclude() {
	for _, step := range c.later {
		c.attempt(step)
	}
	if c.resolver != nil && c.past != nil && c.Verdict != Exempt {
		c.judge()
	}
	// One place gets one finding, the gravest.
	finding.Sort(c.Findings)
	c.Findings = slices.CompactFunc(c.Findings, func(a, b finding.Finding) bool { return a.Place == b.Place })
}

func (c *docCheck) judge() {
	c.unknown = cmp.Or(c.unknown, c.gaps.last)
	c.Unknown = cmp.Or(c.unknown, c.undated)
	finding.Sort(c.Findings)
	for _, f := range c.Findings {
		switch f.Code {
		case finding.DeadReference:
			c.Reason = fmt.Sprintf("`%s` is gone", path.Base(f.Subject))
		case finding.StaleSnippet, finding.StaleDoc:
			c.Reason = fmt.Sprintf("`%s` changed", f.Details[0])
		default:
			continue
		}
		c.Verdict = Stale
		return
	}
	if c.unknown == nil {
		c.Verdict = OK
		return
	}
	c.Reason = c.unknown.Error()
	if c.Held {
		c.add(finding.New(finding.UnverifiedDoc, c.title(), c.subject(), "this doc cannot be checked against the code: %v", c.unknown))
	}
}

func (c *docCheck) at(span text.Span) text.Place { return text.Place{Path: c.path, Span: span} }

func (c *docCheck) title() text.Place { return c.at(c.file.Doc.Title().Span) }

// subject is what a finding about the whole doc is about.
func (c *docCheck) subject() string {
	if len(c.nodes) > 0 {
		return c.nodes[0].ID.Value
	}
	return c.path
}

// add keeps a finding, unless a comment or the model switches it off.
func (c *docCheck) add(f finding.Finding) bool {
	f = c.snapshot.Model.Weigh(f)
	if f.Severity == finding.Off || (f.Path == c.path && c.file.Doc.Ignored(string(f.Code), f.Span)) {
		return false
	}
	c.Findings = append(c.Findings, f)
	return true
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
