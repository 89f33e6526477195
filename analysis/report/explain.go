package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/gate"
	"github.com/archls/archls/analysis/report/style"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/text"
)

// Explanation is what `check --explain` tells of one doc. Its JSON is a contract.
type Explanation struct {
	Path       string            `json:"path"`
	Verdict    freshness.Verdict `json:"verdict"`
	Reason     string            `json:"reason,omitempty"`
	Scope      string            `json:"scope"`
	References []explained       `json:"references"`
}

type explained struct {
	Line       int                 `json:"line"`
	Column     int                 `json:"column"`
	Text       string              `json:"text"`
	ResolvesTo []string            `json:"resolves_to"`
	Baseline   string              `json:"baseline"`
	Outcomes   []freshness.Outcome `json:"outcomes"`
}

// Explain prepares the explanations of the docs at some paths, and of the references to what is there. No paths mean all.
func Explain(result *gate.Result, docs []freshness.DocExplanation, paths []string) (all []Explanation) {
	isAsked := func(name string) bool {
		return len(paths) == 0 || slices.ContainsFunc(paths, func(folder string) bool { return text.Within(name, folder) })
	}
	for _, doc := range docs {
		e := Explanation{Path: doc.Path, Verdict: doc.Verdict, Reason: doc.Reason, Scope: doc.Scope, References: []explained{}}
		lines := text.NewLines(result.Snapshot.Text(doc.Path))
		for _, claim := range doc.Claims {
			if !isAsked(doc.Path) && !slices.ContainsFunc(claim.Targets, func(t resolve.Target) bool { return isAsked(t.Path) }) {
				continue
			}
			row := explained{Text: claim.Words, ResolvesTo: []string{}, Baseline: claim.Baseline, Outcomes: claim.Outcomes}
			row.Line, row.Column = lines.Position(claim.Span.Start)
			for _, t := range claim.Targets {
				row.ResolvesTo = append(row.ResolvesTo, t.ID())
			}
			for i, outcome := range row.Outcomes {
				if slices.ContainsFunc(result.Accepted, func(f finding.Finding) bool { return f.Path == doc.Path && f.Message == outcome.Reason }) {
					row.Outcomes[i].Reason += " (hidden by the baseline file)"
				}
			}
			e.References = append(e.References, row)
		}
		if isAsked(doc.Path) || len(e.References) > 0 {
			all = append(all, e)
		}
	}
	return all
}

func (e Explanation) text() string {
	var out strings.Builder
	verdict := string(e.Verdict)
	if e.Reason != "" {
		verdict += " (" + e.Reason + ")"
	}
	fmt.Fprintf(&out, "%s is %s; %s\n", style.Bold.Render(text.Plain(e.Path)), text.Plain(verdict), e.Scope)
	for _, r := range e.References {
		targets := "nothing"
		if len(r.ResolvesTo) > 0 {
			targets = strings.Join(r.ResolvesTo, " or ")
		}
		fmt.Fprintf(&out, "  %d:%d %s\n    resolves to: %s\n    baseline: %s\n", r.Line, r.Column, text.Plain(text.CodeSpan(r.Text)), text.Plain(targets), text.Plain(r.Baseline))
		for _, outcome := range r.Outcomes {
			label := "no finding"
			if outcome.Code != "" {
				label = string(outcome.Code)
			} else if outcome.Suppression != "" {
				label = "suppressed by " + outcome.Suppression
			}
			fmt.Fprintf(&out, "    %s: %s\n", label, text.Plain(outcome.Reason))
		}
	}
	return out.String() + "\n"
}
