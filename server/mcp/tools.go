package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/archls/archls/analysis/briefing"
	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/gate"
	"github.com/archls/archls/analysis/health"
	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/analysis/report"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/analysis/search"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/text"
)

func (s *server) addTools() {
	addTool(s, "context", 20, "What to know before editing a target: its docs and whether each is still true, the architecture rules that apply "+
		"and their present violations, its direct dependents and dependencies, the tests to run, and its owners.", (*call).context)
	addTool(s, "why", 50, "What breaks if a target changes: trees of its dependents (downstream) and dependencies (upstream) in the import graph. "+
		"`reach` counts all dependents, however the trees are cut. Tests are counted apart.", (*call).why)
	addTool(s, "check", 20, "Docs that are no longer true, broken links, violations of architecture rules and faults in the model, "+
		"each with its place. These are the findings that fail CI. It fixes nothing.", (*call).check)
	addTool(s, "drift", 10, "The sections of a doc whose code has moved since they were written, each with its changed signatures and the commits "+
		"to its code. `check` cannot judge prose: read these sections against those changes, and correct what is no longer true.", (*call).drift)
	addTool(s, "search", 10, "Find symbols, doc sections and nodes of the model by their words, best first. "+
		"The `ref_id` of a symbol or a node is a target for `context` and `why`.", (*call).search)
	addTool(s, "status", 20, "The project at a glance: its size, its parts with their activity and tests, doc coverage, and the trend.", (*call).status)
	addTool(s, "affected", 20, "The blast radius of a change: changed symbols, dependents, entry points, docs to reread, tests to run, "+
		"reviewers and a risk score. With no arguments, the change is all that is not committed.", (*call).affected)
	addTool(s, "verify_fix", 20, "Judge a change as a bug fix. `verification` has the verdict (complete, partial or risky), the untouched users of "+
		"changed symbols, and whether a test was added; the rest is as in `affected`. It runs no tests.", (*call).verifyFix)
	addTool(s, "suspects", 20, "The commits most likely to have brought a bug in, best first, each with its evidence and message. "+
		"Give a stack trace, or the fix as for `affected`; with neither, the fix is all that is not committed.", (*call).suspects)
}

type targetArguments struct {
	Target string `json:"target" jsonschema:"A file, a folder, path#Symbol, a unique symbol name, a doc, a node id, service:NAME or a requirement id."`
	window
}

func (c *call) context(ctx context.Context, a targetArguments) (*briefing.Briefing, error) {
	target, err := c.target(a.Target)
	if err != nil {
		return nil, err
	}
	return briefing.Of(ctx, c.snapshot, c.history, target)
}

type whyArguments struct {
	targetArguments
	Depth    uint     `json:"depth,omitempty" jsonschema:"How many steps to walk. Default 3."`
	MaxNodes uint     `json:"max_nodes,omitempty" jsonschema:"How many targets to list in each direction. Default 50."`
	Edges    []string `json:"edges,omitempty" jsonschema:"Follow only edges of these kinds, such as value, type, dynamic or part_of."`
	Declared bool     `json:"declared,omitempty" jsonschema:"Between nodes, leave out the edges that come from imports."`
}

func (c *call) why(ctx context.Context, a whyArguments) (*impact.Why, error) {
	target, err := c.target(a.Target)
	if err != nil {
		return nil, err
	}
	depth := int(min(cmp.Or(a.Depth, 3), math.MaxInt32))
	most := int(min(cmp.Or(a.MaxNodes, 50), math.MaxInt32))
	mentions := resolve.ReadMentions(ctx, c.snapshot)
	radius := impact.Of(ctx, c.snapshot, func() *resolve.Mentions { return mentions }, target, impact.Filter{Kinds: a.Edges, Declared: a.Declared})
	why := briefing.Why(ctx, radius, mentions, c.history, depth, most)
	if why.Truncated {
		c.note = fmt.Sprintf("The trees stop at `depth` %d or at `max_nodes` %d; raise these for more. `reach` counts all dependents.", depth, most)
	}
	return &why, nil
}

type checkArguments struct {
	Paths    []string `json:"paths,omitempty" jsonschema:"Keep only the findings that stand in these files or folders, or concern the code there."`
	Narrow   bool     `json:"narrow,omitempty" jsonschema:"Keep only the verdicts of the docs that lie in the paths or have a finding. Set it whenever you give paths."`
	Severity string   `json:"severity,omitempty" jsonschema:"The lowest severity to list: error, warning or info. Default info."`
	window
}

// checked adds counts, since a list that is cut may hide the worst findings.
type checked struct {
	BySeverity map[string]int `json:"by_severity"`
	report.Check
}

func (c *call) check(ctx context.Context, a checkArguments) (*checked, error) {
	lowest, ok := finding.ParseSeverity(cmp.Or(a.Severity, "info"))
	if !ok || lowest == finding.Off {
		return nil, fmt.Errorf("there is no severity %q; it is one of error, warning, info", a.Severity)
	}
	paths := make([]string, len(a.Paths))
	for i, argument := range a.Paths {
		var err error
		if paths[i], err = c.path(argument); err != nil {
			return nil, err
		}
	}
	result := gate.Run(ctx, c.snapshot, c.history, gate.Options{})
	if len(paths) > 0 {
		result.Within(paths)
	}
	counts := map[string]int{"error": 0, "warning": 0, "info": 0}
	for _, f := range result.Findings {
		counts[f.Severity.String()]++
	}
	result.Findings = slices.DeleteFunc(result.Findings, func(f finding.Finding) bool { return f.Severity < lowest })
	answer := report.NewCheck(result)
	if a.Narrow {
		maps.DeleteFunc(answer.Verdicts, func(doc string, _ freshness.Verdict) bool {
			isAsked := slices.ContainsFunc(paths, func(asked string) bool { return text.Within(doc, asked) })
			return !isAsked && !slices.ContainsFunc(result.Findings, func(f finding.Finding) bool { return f.Path == doc })
		})
	}
	return &checked{counts, answer}, nil
}

type driftArguments struct {
	Doc string `json:"doc" jsonschema:"The path of a doc."`
	window
}

func (c *call) drift(ctx context.Context, a driftArguments) (*report.Drift, error) {
	doc, err := c.path(a.Doc)
	if err != nil {
		return nil, err
	}
	drift, err := freshness.Drift(ctx, c.snapshot, c.history, doc, true)
	if err != nil {
		return nil, err
	}
	return new(report.NewDrift(c.snapshot, drift)), nil
}

type searchArguments struct {
	Query string   `json:"query" jsonschema:"Words or identifiers. No word or sign has a special meaning."`
	Kinds []string `json:"kinds,omitempty" jsonschema:"List only these kinds: node, doc, symbol, a symbol's kind such as function, or a node's."`
	window
}

func (c *call) search(ctx context.Context, a searchArguments) (*search.Results, error) {
	if strings.TrimSpace(a.Query) == "" {
		return nil, errors.New("`query` is empty; give the words to look for")
	}
	return search.Find(ctx, c.snapshot, c.workspace, a.Query, a.Kinds, 0)
}

type statusArguments struct {
	Since string `json:"since,omitempty" jsonschema:"The git ref that the trend starts from. Default: the last commit of 30 days ago."`
	window
}

func (c *call) status(ctx context.Context, a statusArguments) (*health.Status, error) {
	historyOf := func(s *index.Snapshot) health.History { return c.workspace.History(ctx, s) }
	return health.Of(ctx, c.snapshot, historyOf, a.Since, time.Now())
}
