package freshness

import (
	"cmp"
	"context"
	"slices"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/text"
)

// DocExplanation tells how a doc was judged.
type DocExplanation struct {
	Path string
	Status
	// Scope says what is checked in it.
	Scope  string
	Claims []Explanation
}

// Explanation tells what a reference or a snippet resolved to, its baseline, and what came of it.
type Explanation struct {
	text.Place
	Words    string
	Targets  []resolve.Target
	Baseline string
	Outcomes []Outcome
}

// Outcome is a finding, a suppression, or with neither the reason why nothing is amiss.
type Outcome struct {
	Code        finding.Code `json:"code,omitempty"`
	Suppression string       `json:"suppression,omitempty"`
	Reason      string       `json:"reason"`
}

// Explain judges docs as Check does, and tells why.
func Explain(ctx context.Context, snapshot *index.Snapshot, past History, docs []string) []DocExplanation {
	var all []DocExplanation
	for _, c := range check(ctx, snapshot, past, nil, docs, false) {
		outcomes := map[text.Span][]Outcome{}
		for _, j := range c.judgements {
			outcomes[j.at] = append(outcomes[j.at], j.outcome())
		}
		doc := DocExplanation{Path: c.path, Status: c.Status, Scope: c.scope()}
		add := func(span text.Span, words string, targets []resolve.Target, b baseline, quiet string) {
			found := outcomes[span]
			if len(found) == 0 {
				found = []Outcome{{Reason: quiet}}
			}
			doc.Claims = append(doc.Claims, Explanation{c.at(span), words, targets, b.String(), found})
		}
		for _, r := range c.references {
			add(r.Words, r.Text, r.Targets, r.baseline, whyQuiet(r))
		}
		for _, s := range c.snippets {
			var targets []resolve.Target
			if s.target.Path != "" {
				targets = append(targets, s.target)
			}
			if !s.inline { // its code span has its outcome
				add(s.NameSpan, s.Symbol(), targets, s.baseline, "nothing that the snippet had right at its baseline is wrong now")
			}
		}
		// Most words that could be a name or a default are not, so only those with an outcome are listed.
		for _, n := range c.names {
			if len(outcomes[n.Span]) > 0 && !slices.ContainsFunc(c.references, func(r reference) bool { return r.Words == n.Span }) {
				add(n.Span, n.Span.In(snapshot.Text(c.path)), nil, n.baseline, "")
			}
		}
		for _, d := range c.defaults {
			if len(outcomes[d.span]) > 0 && !slices.ContainsFunc(c.references, func(r reference) bool { return r.Words == d.span }) {
				add(d.span, d.span.In(snapshot.Text(c.path)), nil, d.baseline, "")
			}
		}
		slices.SortStableFunc(doc.Claims, func(a, b Explanation) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
		all = append(all, doc)
	}
	return all
}

func (j judgement) outcome() Outcome {
	switch {
	case j.spared != nil:
		return Outcome{Suppression: j.spared.id, Reason: j.spared.why}
	case j.doubted != nil:
		return Outcome{Code: j.finding.Code, Reason: j.finding.Message + "; an info by " + j.doubted.id + ": " + j.doubted.why}
	case j.finding.Code != "":
		return Outcome{Code: j.finding.Code, Reason: j.finding.Message}
	}
	return Outcome{Reason: "only its body changed"}
}

func (c *docCheck) scope() string {
	switch {
	case c.resolver == nil && c.Verdict == Exempt:
		return "nothing is checked in a vendored doc, a template or test data"
	case c.resolver == nil:
		return "it cannot be read"
	case !c.describes:
		return "only links are checked in a doc that tells of plans or of the past"
	case c.held:
		return "it is held to the code"
	}
	return "it is not held to the code"
}

// whyQuiet says why a reference has raised no suspicion.
func whyQuiet(r reference) string {
	t, _ := r.Target()
	switch {
	case r.Kind == prose.Link && r.Link.State == resolve.External:
		return "links that leave the workspace are not checked"
	case r.Kind == prose.Link && r.Link.State == resolve.Unresolved:
		return "a site generator or a build may supply it"
	case len(r.Targets) > 1:
		return "an ambiguous reference raises nothing"
	case t.Kind == resolve.Symbol && (r.baseline.commit() != "" || isReviewed(r.baseline)):
		return "it has not changed since its baseline, or was not there then"
	case len(r.Targets) == 1:
		return "it exists"
	case r.Form.IsPlainWord():
		return "a plain lower-case word is not taken for a symbol"
	case r.Form.Path == "" && len(r.Form.Names) == 0:
		return "it is neither a path nor a name"
	}
	return "there is no sign that it named anything at its baseline"
}
