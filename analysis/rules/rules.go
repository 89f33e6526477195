// Package rules holds the code to the model's rules. It reads the graphs that hovers
// and reports read, so a violation is always a dependency that they show too.
package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/text"
)

// Memory keeps the last verdict on the whole workspace, which stands for as long as the graphs do. The zero Memory is ready.
type Memory struct {
	// judging lets checks of the whole workspace share one verdict. A check of some files does not wait for it.
	judging sync.Mutex
	last    atomic.Pointer[verdict]
}

// verdict is how the rules fare on a graph.
type verdict struct {
	graph    *index.NodeGraph
	outcomes []*outcome
}

// Options is what a check needs besides the snapshot.
type Options struct {
	// Memory may be nil.
	Memory *Memory
	// Docs gives the verdicts for min_doc_coverage. A doc that it lacks counts as sound.
	Docs freshness.Statuses
	// Files, if not nil, lists those whose violations are wanted. With a Memory, only their imports
	// are judged again, and what stands in the model is as of the last check of all files.
	Files []string
}

// outcome is how one rule fares, in terms that outlive an edit which only moves text.
type outcome struct {
	*model.Rule
	violations []violation
	// used follows Exemptions.
	used []bool
	// idle says why the rule can match nothing.
	idle []finding.Finding
	// isAboutTests is set if the rule's importers are all tests.
	isAboutTests bool
	// searched is the graph in which cycles were sought. ranks numbers its components, so that no edge leads to a higher one.
	searched *graph.Graph
	ranks    []int
}

// violation is a breach of a rule, at a place of the model or else at a cause in a file.
type violation struct {
	place   text.Place
	cause   graph.Cause
	message string
	// from and to hold the names by which an exemption can mean each end, the most exact first.
	from, to []string
	// link is the blamed one of a cycle, and path holds the other steps.
	link link
	path []step
}

// Check returns what the rules find.
func Check(snapshot *index.Snapshot, options Options) []finding.Finding {
	if len(snapshot.Model.Rules) == 0 || !snapshot.Complete() {
		return nil
	}
	var findings []finding.Finding
	places := newPlaces(snapshot)
	today := time.Now().Format(time.DateOnly)
	for _, o := range cmp.Or(options.Memory, &Memory{}).outcomes(snapshot, options.Files) {
		o = o.withDocCoverage(snapshot, options.Docs)
		for _, v := range o.violations {
			if options.Files == nil || slices.Contains(options.Files, places.pathOf(v)) {
				findings = append(findings, o.report(v, places))
			}
		}
		findings = append(append(findings, o.idle...), o.checkExemptions(today)...)
	}
	return findings
}

func (m *Memory) outcomes(snapshot *index.Snapshot, files []string) []*outcome {
	nodes := snapshot.NodeGraph()
	if last := m.last.Load(); last != nil && last.graph == nodes {
		return last.outcomes
	} else if last != nil && files != nil && nodes.HasOwnersOf(last.graph) {
		return last.rejudge(snapshot, files)
	}
	m.judging.Lock()
	defer m.judging.Unlock()
	if last := m.last.Load(); last != nil && last.graph == nodes {
		return last.outcomes
	}
	now := &verdict{graph: nodes}
	d := newDependencies(snapshot)
	for _, rule := range snapshot.Model.Rules {
		if rule.Severity != finding.Off {
			j := newJudge(d, rule)
			judges[rule.Type](j)
			now.outcomes = append(now.outcomes, j.outcome)
		}
	}
	m.last.Store(now)
	return now.outcomes
}

// judge applies one rule.
type judge struct {
	*dependencies
	*outcome
}

func newJudge(d *dependencies, rule *model.Rule) *judge {
	return &judge{d, &outcome{Rule: rule, used: make([]bool, len(rule.Exemptions))}}
}

var judges = map[string]func(*judge){
	model.Deny: (*judge).deny, model.Forbid: (*judge).forbid, model.Layers: (*judge).layers,
	model.ForbidImport: (*judge).forbidImport, model.ForbidCycles: (*judge).forbidCycles,
	model.Require: (*judge).require, model.Check: (*judge).checkSize,
	model.ModuleCoverage: (*judge).moduleCoverage, model.FeatureCandidate: (*judge).featureCandidates,
}

func (o *outcome) add(v violation, format string, args ...any) {
	v.message = fmt.Sprintf(format, args...)
	if !o.excuses(v) {
		o.violations = append(o.violations, v)
	}
}

// excuses reports whether an exemption covers a violation, and marks the first that does as used.
func (o *outcome) excuses(v violation) bool {
	covers := func(patterns model.Patterns, names []string) bool {
		return len(patterns) == 0 || slices.ContainsFunc(names, patterns.Match)
	}
	i := slices.IndexFunc(o.Exemptions, func(e model.Exemption) bool { return covers(e.From, v.from) && covers(e.To, v.to) })
	if i >= 0 {
		o.used[i] = true
	}
	return i >= 0
}

func (o *outcome) report(v violation, places *places) finding.Finding {
	place := v.place
	if place.Path == "" {
		place = places.of(v.cause)
	}
	f := finding.New(finding.RuleViolation, place, o.Name.Value, "%s (rule `%s`%s)", v.message, o.Name.Value, strings.TrimSuffix(": "+o.Description, ": "))
	f.Severity = o.Severity
	f.Details = []string{strings.Join(slices.Concat(v.from[:1], v.to[:min(1, len(v.to))]), " -> ")}
	f.Related = []finding.Note{{Place: o.Name.Place, Message: "rule `" + o.Name.Value + "`"}}
	for _, s := range v.path {
		f.Related = append(f.Related, finding.Note{Place: places.of(s.cause), Message: s.words})
	}
	return f
}

// checkExemptions reports an exemption on the day after its last. It goes on excusing, so
// that one finding says what lapsed, not one for each import.
func (o *outcome) checkExemptions(today string) []finding.Finding {
	var findings []finding.Finding
	for i, e := range o.Exemptions {
		var f finding.Finding
		switch {
		case !o.used[i]:
			f = finding.New(finding.UnusedExemption, e.Place, o.Name.Value, "this exemption from rule `%s` excuses nothing; remove it", o.Name.Value)
		case e.LastDay != "" && e.LastDay < today:
			f = finding.New(finding.ExpiredExemption, e.Until.Place, o.Name.Value,
				"this exemption from rule `%s` ended on %s (%s); mend what it excuses, or move the day", o.Name.Value, e.LastDay, text.OneLine(e.Reason))
		default:
			continue
		}
		for _, pattern := range slices.Concat(e.From, e.To) {
			f.Details = append(f.Details, pattern.Value)
		}
		findings = append(findings, f)
	}
	return findings
}

func (o *outcome) matchesNothing(place text.Place, format string, args ...any) {
	o.idle = append(o.idle, finding.New(finding.UnmatchedRule, place, o.Name.Value, "rule `%s` can match nothing: %s", o.Name.Value, fmt.Sprintf(format, args...)))
}

// picks lists the nodes of a matcher, and reports the rule if there are none.
func (j *judge) picks(m *model.Matcher) []*model.Node {
	nodes := slices.DeleteFunc(slices.Clone(j.Model.Nodes), func(n *model.Node) bool { return !m.Match(n) })
	if len(nodes) == 0 {
		j.matchesNothing(m.Place, "the model lacks %s", m)
	}
	return nodes
}
