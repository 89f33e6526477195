package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// This file observes how a program reads the model, reviews and baseline of a release.

type releasedCheck struct {
	Findings []struct{ Path, Code, Severity string }
	Verdicts map[string]string
	Checked  struct {
		Hidden int `json:"hidden_by_baseline"`
	}
}

func (r release) check(s sandbox) releasedCheck {
	out, _ := r.run(s, "check --json")
	return decode[releasedCheck](r.t, out)
}

// verdicts says what is made of the reviews, with the code as reviewed and after each list of edits.
func (r release) verdicts() []string {
	s := r.reviewed()
	statements := r.judged(s, "unchanged")
	statements = append(statements, fmt.Sprintf("the baseline: hides %d", r.check(s).Checked.Hidden))
	edges, _ := r.run(s, "graph --level node --format tsv")
	for edge := range strings.Lines(edges) {
		statements = append(statements, "edge: "+strings.Join(strings.Fields(edge), " "))
	}
	for _, list := range []string{"layout", "bodies", "signatures"} {
		s := r.reviewed()
		r.edit(s, list)
		statements = append(statements, r.judged(s, list)...)
	}
	return statements
}

// judged gives each list whole, so that one finding or change more is a difference too.
// Codes that the release did not have are left out.
func (r release) judged(s sandbox, state string) []string {
	var statements, findings []string
	checked := r.check(s)
	for _, f := range checked.Findings {
		if slices.Contains(r.lines("codes"), f.Code) {
			findings = append(findings, f.Path+" "+f.Code)
		}
	}
	statements = append(statements, state+" findings: "+wholeList(findings))
	for doc, verdict := range checked.Verdicts {
		statements = append(statements, fmt.Sprintf("%s %s verdict: %s", state, doc, verdict))
	}
	out, _ := r.run(s, "review --all --dry-run --json")
	preview := decode[struct {
		Reviews []struct {
			Doc     string
			Changes []struct{ Kind, Symbol, Path string }
		}
	}](r.t, out)
	for _, review := range preview.Reviews {
		var changes []string
		for _, change := range review.Changes {
			changes = append(changes, change.Kind+" "+change.Path+"#"+change.Symbol)
		}
		statements = append(statements, fmt.Sprintf("%s %s changes: %s", state, review.Doc, wholeList(changes)))
	}
	return statements
}

func wholeList(items []string) string {
	slices.Sort(items)
	return "[" + strings.Join(slices.Compact(items), ", ") + "]"
}

// codes says which codes the model's `severity` takes, and the default severity of those that are seen.
func (r release) codes() []string {
	var statements []string
	bare := newSandbox(r.t)
	for _, code := range r.lines("codes") {
		bare.write("archls.yml", "severity: {"+code+": error}\n")
		statements = append(statements, fmt.Sprintf("%s in a model: %d findings", code, len(r.check(bare).Findings)))
	}
	for _, list := range []string{"bodies", "signatures", "faults"} {
		s := r.reviewed()
		r.edit(s, list)
		if list != "faults" {
			must(r.t, os.Remove(s.path(".archls/baseline.json")))
		}
		for _, f := range r.check(s).Findings {
			statements = append(statements, fmt.Sprintf("%s with %s: %s", f.Code, list, f.Severity))
		}
	}
	return statements
}
