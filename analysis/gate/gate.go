// Package gate gathers every finding of a workspace. The editor, `archls check`
// and agents all show its result, so they cannot disagree.
package gate

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/living"
	"github.com/archls/archls/analysis/requirements"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/analysis/rules"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/state/accepted"
	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/yamldoc"
)

// Result is the outcome of a check.
type Result struct {
	Snapshot *index.Snapshot
	// Findings are sorted. Accepted holds those that the baseline file hides.
	Findings, Accepted []finding.Finding
	Docs               freshness.Statuses
}

// Options narrows a check. The zero Options checks everything.
type Options struct {
	// Docs, if not nil, lists the only docs to check.
	Docs []string
	// Quick checks only what needs neither history nor source files.
	Quick bool
	// Mentions saves resolving the docs again.
	Mentions *resolve.Mentions
	// Open, if not nil, lists the files besides Docs whose findings are wanted. Others may be left out.
	Open []string
	// Known holds earlier verdicts, for the docs that are not checked now.
	Known freshness.Statuses
	// Rules saves judging an unchanged graph again.
	Rules *rules.Memory
}

// Run checks a snapshot against the history that looks back from it. If ctx ends first, the result is incomplete.
func Run(ctx context.Context, snapshot *index.Snapshot, past freshness.History, options Options) *Result {
	if options.Quick {
		past = nil
	}
	if options.Docs == nil {
		options.Docs = freshness.AllDocs(snapshot)
	}
	r := &Result{Snapshot: snapshot, Docs: freshness.Check(ctx, snapshot, past, options.Mentions, options.Docs)}
	verdicts := r.Docs
	if countsSoundDocs(snapshot.Model) && options.Known != nil {
		verdicts = maps.Clone(options.Known)
		maps.Copy(verdicts, r.Docs)
	}
	broken := rules.Check(snapshot, rules.Options{Memory: options.Rules, Docs: verdicts, Files: options.Open})
	for _, f := range slices.Concat(snapshot.Findings(), freshness.CheckNodes(snapshot, past, options.Open), broken, requirements.Check(snapshot, options.Open)) {
		f = snapshot.Model.Weigh(f)
		if f.Severity != finding.Off {
			r.Findings = append(r.Findings, inSyntax(snapshot, f))
		}
	}
	drawer := living.Drawer{Snapshot: snapshot, Mentions: options.mentionsOf(ctx, snapshot)}
	for _, f := range slices.Concat(freshness.CheckConfigs(ctx, snapshot, past, options.Open), drawer.Check(options.Docs)) {
		f = snapshot.Model.Weigh(f)
		if f.Severity != finding.Off {
			r.Findings = append(r.Findings, f)
		}
	}
	for _, status := range r.Docs {
		r.Findings = append(r.Findings, status.Findings...)
	}
	finding.Sort(r.Findings)
	r.Findings, r.Accepted = splitAccepted(snapshot, r.Findings)
	return r
}

// mentionsOf resolves the docs when first asked, unless the caller has done so.
func (o Options) mentionsOf(ctx context.Context, snapshot *index.Snapshot) func() *resolve.Mentions {
	return sync.OnceValue(func() *resolve.Mentions {
		if o.Mentions != nil {
			return o.Mentions
		}
		return resolve.ReadMentions(ctx, snapshot)
	})
}

// splitAccepted sets apart the findings that the baseline file hides.
func splitAccepted(snapshot *index.Snapshot, findings []finding.Finding) (fresh, hidden []finding.Finding) {
	if f := snapshot.File(accepted.Path); f != nil && f.Accepted != nil {
		return f.Accepted.Split(findings)
	}
	return findings, nil
}

// countsSoundDocs reports whether a rule depends on the verdicts of docs.
func countsSoundDocs(m *model.Model) bool {
	return slices.ContainsFunc(m.Rules, func(rule *model.Rule) bool { return rule.MinDocCoverage > 0 })
}

// inSyntax writes the fixes of a finding in a YAML file as YAML. Each gives a scalar another value.
func inSyntax(snapshot *index.Snapshot, f finding.Finding) finding.Finding {
	if len(f.Fixes) == 0 || !yamldoc.IsYAML(f.Path) {
		return f
	}
	var fixes []finding.Fix
	for _, fix := range f.Fixes {
		if fix.Create != "" {
			fixes = append(fixes, fix)
		} else if edit, ok := yamldoc.InSyntax(snapshot.Text(f.Path), fix.Edits[0]); ok {
			fix.Edits = []text.Edit{edit}
			fixes = append(fixes, fix)
		}
	}
	f.Fixes = fixes
	return f
}

// Within keeps what concerns some files or folders: the findings that stand there,
// and those about the code or the declared docs there, even if these are gone.
func (r *Result) Within(paths []string) {
	declared := map[text.Place]string{}
	for _, mention := range r.Snapshot.Model.References {
		if !mention.IsNode {
			declared[mention.Place] = mention.Value
		}
	}
	outside := func(f finding.Finding) bool {
		concerned := []string{f.Path}
		for _, note := range f.Related {
			concerned = append(concerned, note.Path)
		}
		if name, ok := declared[f.Place]; ok {
			concerned = append(concerned, name)
		}
		if node := r.Snapshot.Model.Node(f.Subject); node != nil && (f.Code == finding.StaleDoc || f.Code == finding.ChangedCode) {
			for _, source := range node.Sources {
				concerned = append(concerned, source.Value)
			}
		}
		return !slices.ContainsFunc(paths, func(folder string) bool {
			return slices.ContainsFunc(concerned, func(name string) bool { return text.Within(name, folder) })
		})
	}
	r.Findings = slices.DeleteFunc(r.Findings, outside)
	r.Accepted = slices.DeleteFunc(r.Accepted, outside)
}

// Worst is the highest severity among the findings, or Off.
func (r *Result) Worst() finding.Severity {
	worst := finding.Off
	for _, f := range r.Findings {
		worst = max(worst, f.Severity)
	}
	return worst
}

// Checked says how much was looked at, so that "no findings" cannot mean "nothing read". Its JSON is a contract.
type Checked struct {
	Files                int `json:"files"`
	Docs                 int `json:"docs"`
	References           int `json:"references"`
	UnresolvedReferences int `json:"unresolved_references"`
	UnresolvedImports    int `json:"unresolved_imports"`
	UnverifiedDocs       int `json:"unverified_docs"`
	ExemptDocs           int `json:"exempt_docs"`
	HiddenByBaseline     int `json:"hidden_by_baseline"`
	// UnreadDocs counts the docs in a format that has no reader.
	UnreadDocs int `json:"unread_docs,omitempty"`
}

// Checked counts what the check covered.
func (r *Result) Checked() Checked {
	checked := Checked{UnresolvedImports: r.Snapshot.UnresolvedCount(), HiddenByBaseline: len(r.Accepted), UnreadDocs: len(r.unreadDocs())}
	for _, f := range r.Snapshot.All() {
		if f.Facts != nil {
			checked.Files++
		}
	}
	for _, status := range r.Docs {
		checked.References += status.References
		checked.UnresolvedReferences += status.Unresolved
		switch status.Verdict {
		case freshness.Missing:
			continue
		case freshness.Unverified:
			checked.UnverifiedDocs++
		case freshness.Exempt:
			checked.ExemptDocs++
		}
		checked.Docs++
	}
	return checked
}
