// Package briefing answers "what should I know before I edit this?". It only gathers the
// answers of other packages, so it cannot disagree with why, check or affected.
package briefing

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/change"
	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/gate"
	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/analysis/rules"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/text"
)

// Briefing is a target's context. Its JSON is a contract, and its lists are never null.
type Briefing struct {
	Target impact.Subject `json:"target"`
	// Node is the node that owns a target which is not one.
	Node  *impact.Subject `json:"node,omitempty"`
	Docs  []Doc           `json:"docs"`
	Rules []Rule          `json:"rules"`
	Reach impact.Reach    `json:"reach"`
	// Dependents and Dependencies are the direct ones.
	Dependents   []Neighbour `json:"dependents"`
	Dependencies []Neighbour `json:"dependencies"`
	// Uses is there for a symbol.
	Uses []impact.Use `json:"uses,omitzero"`
	// The rest is what `archls affected` says of the target's files.
	Tests        []string             `json:"tests"`
	Requirements []change.DocToReview `json:"requirements"`
	Owners       []change.Reviewer    `json:"owners"`
	CoChanges    []change.CoChange    `json:"co_changes"`
	Unknown      []string             `json:"unknown"`
}

// Doc is a doc that the target's node declares, or that names the target.
type Doc struct {
	Path string `json:"path"`
	// Line is where it first names the target, if it does.
	Line    int               `json:"line,omitempty"`
	Verdict freshness.Verdict `json:"verdict"`
	Reason  string            `json:"reason,omitempty"`
}

// Rule is a rule that bears on the target.
type Rule struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Demands     string `json:"demands"`
	Severity    string `json:"severity"`
	Path        string `json:"path"`
	Line        int    `json:"line"`
	// Violations lists those that concern the target. HiddenByBaseline counts more.
	Violations       []finding.Located `json:"violations"`
	HiddenByBaseline int               `json:"hidden_by_baseline,omitempty"`
}

// Neighbour is a target at the other end of an edge.
type Neighbour struct {
	RefID    string `json:"ref_id"`
	EdgeKind string `json:"edge_kind"`
	// Path and Line say where the edge is written.
	Path string `json:"path"`
	Line int    `json:"line"`
	// Uncertain is set if only a name ties it to a symbol.
	Uncertain bool `json:"uncertain,omitempty"`
}

// History is what a briefing asks of the past.
type History interface {
	freshness.History
	change.History
	Diff(index.DiffRequest) (*index.Diff, error)
}

// Of gathers a target's context.
func Of(ctx context.Context, snapshot *index.Snapshot, past History, t resolve.Target) (*Briefing, error) {
	mentions := resolve.ReadMentions(ctx, snapshot)
	radius := impact.Of(ctx, snapshot, func() *resolve.Mentions { return mentions }, t, impact.Filter{})
	b := &Briefing{
		Target: radius.Subject(), Docs: []Doc{}, Rules: []Rule{},
		Reach: radius.Reach(), Dependents: neighbours(snapshot, radius.Direct), Dependencies: neighbours(snapshot, radius.Dependencies),
		Tests: []string{}, Requirements: []change.DocToReview{}, Owners: []change.Reviewer{}, CoChanges: []change.CoChange{}, Unknown: append([]string{}, radius.Gaps().Doubts()...),
	}
	if t.Kind == resolve.Symbol {
		b.Uses = impact.LocateUses(snapshot, radius.Uses)
	}
	if node := snapshot.Owner(t.Path); node != nil {
		b.Node = &impact.Subject{RefID: node.ID.Value, Kind: node.Kind, Summary: node.Summary}
	}
	b.judge(ctx, mentions, past, t)

	files := t.Paths(snapshot)
	if len(files) == 0 {
		return b, ctx.Err()
	}
	diff, err := past.Diff(index.DiffRequest{Paths: files})
	if err != nil {
		return nil, err
	}
	touched, err := change.Of(ctx, diff, past, change.Options{})
	if err != nil {
		return nil, err
	}
	b.Tests, b.Requirements, b.Owners, b.CoChanges = touched.Tests, touched.Requirements, touched.Reviewers, touched.CoChanges
	for _, note := range touched.Unknown {
		if !slices.Contains(b.Unknown, note) {
			b.Unknown = append(b.Unknown, note)
		}
	}
	return b, nil
}

// judge adds the docs and the rules, as the gate sees them.
func (b *Briefing) judge(ctx context.Context, mentions *resolve.Mentions, past History, t resolve.Target) {
	snapshot, docs, first := mentions.Snapshot, []string{}, map[string]text.Place{}
	if t.Kind == resolve.Doc {
		docs = append(docs, t.Path)
	}
	docs = append(docs, mentions.Docs(t)...)
	for _, mention := range mentions.Of(t) {
		if _, seen := first[mention.Path]; !seen {
			first[mention.Path] = mention.Place
			if !slices.Contains(docs, mention.Path) {
				docs = append(docs, mention.Path)
			}
		}
	}
	result := gate.Run(ctx, snapshot, past, gate.Options{Docs: docs, Mentions: mentions})
	for _, name := range docs {
		doc := Doc{Path: name, Verdict: result.Docs[name].Verdict, Reason: result.Docs[name].Reason}
		if place, ok := first[name]; ok {
			doc.Line = lineOf(snapshot, place)
		}
		b.Docs = append(b.Docs, doc)
	}
	b.Unknown = append(b.Unknown, result.Unknown()...)
	scope := rules.ScopeOf(snapshot, t)
	for _, rule := range snapshot.Model.Rules {
		if violations := scope.Violations(rule, result.Findings); len(violations) > 0 || scope.Applies(rule) {
			b.Rules = append(b.Rules, Rule{
				rule.Name.Value, rule.Description, demands(rule), rule.Severity.String(), rule.Name.Path, lineOf(snapshot, rule.Name.Place),
				finding.Locate(snapshot.Text, violations), len(scope.Violations(rule, result.Accepted)),
			})
		}
	}
}

func lineOf(snapshot *index.Snapshot, place text.Place) int {
	return text.NewLines(snapshot.Text(place.Path)).Number(place.Span.Start) + 1
}

func neighbours(snapshot *index.Snapshot, all []impact.Neighbour) []Neighbour {
	list := []Neighbour{}
	for _, n := range all {
		at := impact.Locate(snapshot, n.Cause)
		line := int(at.Line) + 1
		if at.Span != (text.Span{}) {
			line = lineOf(snapshot, at.Place)
		}
		list = append(list, Neighbour{n.ID(), n.Kind, at.Path, line, n.Uncertain})
	}
	return list
}

// demands gives the gist of a rule. Its options and exemptions stay in the model.
func demands(rule *model.Rule) string {
	globs := func(patterns model.Patterns) string {
		var values []string
		for _, pattern := range patterns {
			values = append(values, pattern.Value)
		}
		return "`" + strings.Join(values, "` or `") + "`"
	}
	var parts []string
	switch rule.Type {
	case model.Deny:
		return fmt.Sprintf("%s must not import %s", &rule.From, &rule.To)
	case model.Forbid:
		return fmt.Sprintf("%s must have no edge to %s", &rule.From, &rule.To)
	case model.Require:
		return fmt.Sprintf("%s needs an edge to %s", &rule.From, &rule.To)
	case model.ForbidImport:
		return fmt.Sprintf("%s must not import %s", globs(rule.FromFiles), globs(rule.ToFiles))
	case model.ForbidCycles:
		if rule.BetweenFiles {
			return "no cycles between files"
		}
		return "no cycles between nodes"
	case model.Layers:
		for _, layer := range rule.Layers {
			parts = append(parts, layer.Name)
		}
		return "dependencies run down the layers: " + strings.Join(parts, " > ")
	case model.ModuleCoverage:
		return fmt.Sprintf("each module in `%s` belongs to a node of its own", rule.SourceRoot.Value)
	case model.FeatureCandidate:
		return fmt.Sprintf("a file of %s with %d symbols or more belongs to a feature", &rule.From, rule.MinSymbols)
	}
	if rule.MaxSymbols >= 0 {
		parts = append(parts, "at most "+text.Count(rule.MaxSymbols, "symbol"))
	}
	if rule.MaxFiles >= 0 {
		parts = append(parts, "at most "+text.Count(rule.MaxFiles, "file"))
	}
	if rule.MinDocCoverage > 0 {
		parts = append(parts, fmt.Sprintf("%.0f%% of its docs up to date", 100*rule.MinDocCoverage))
	}
	return fmt.Sprintf("%s must have %s", &rule.From, strings.Join(parts, " and "))
}
