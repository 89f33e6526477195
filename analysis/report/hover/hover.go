// Package hover renders the small texts that an editor shows about a target: hovers and lenses.
package hover

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/change"
	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/health"
	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/text"
)

// Hover renders the small texts that an editor shows about a target.
type Hover struct {
	Snapshot *index.Snapshot
	Mentions *resolve.Mentions
	// Docs holds the verdicts known so far.
	Docs freshness.Statuses
	// Markdown picks that over plain text. Link, if set, gives the address of a target.
	Markdown bool
	Link     func(resolve.Target) string
	// Health, if set, gives a node's activity and tests.
	Health func(*model.Node) health.Part
	// Company, if set, gives a target's owners and co-changing files.
	Company func(resolve.Target) change.OwnersAndCoChanges
}

// mostNames keeps each list to one line of a small window.
const mostNames = 4

func (c Hover) words(s string) string {
	if c.Markdown {
		return text.EscapeMarkdown(s)
	}
	return text.Plain(text.OneLine(s))
}

func (c Hover) strong(s string) string {
	if c.Markdown {
		return "**" + s + "**"
	}
	return s
}

func (c Hover) link(label string, t resolve.Target) string {
	if !c.Markdown || c.Link == nil {
		return c.words(label)
	}
	return "[" + c.words(label) + "](" + c.Link(t) + ")"
}

// message shows a finding's words, in which names stand in backticks.
func (c Hover) message(s string) string {
	parts := strings.Split(s, "`")
	for i, part := range parts {
		if i%2 == 1 {
			parts[i] = text.CodeSpan(text.Plain(part))
		} else if c.Markdown {
			parts[i] = strings.Replace(part, strings.TrimSpace(part), c.words(part), 1)
		}
	}
	return strings.Join(parts, "")
}

func (c Hover) paragraphs(blocks ...[]string) string {
	lineBreak := "\n"
	if c.Markdown {
		lineBreak = "  \n"
	}
	var out []string
	for _, block := range blocks {
		block = slices.DeleteFunc(block, func(line string) bool { return line == "" })
		if len(block) > 0 {
			out = append(out, strings.Join(block, lineBreak))
		}
	}
	return strings.Join(out, "\n\n")
}

// ShortName names a target in as few words as tell it from others of its name.
func ShortName(snapshot *index.Snapshot, t resolve.Target) string {
	switch t.Kind {
	case resolve.Node, resolve.Requirement:
		return t.ID()
	case resolve.Symbol:
		return t.Decl.Symbol()
	}
	name := path.Base(t.Path)
	if len(snapshot.Named(name)) > 1 {
		name = path.Join(path.Base(path.Dir(t.Path)), name)
	}
	if t.Kind == resolve.Folder {
		name += "/"
	}
	return name
}

func (c Hover) head(t resolve.Target) []string {
	name, details := t.ID(), []string{c.words(t.KindName())}
	switch t.Kind {
	case resolve.Node:
		if t.Node.Lifecycle != model.Active {
			details = append(details, t.Node.Lifecycle)
		}
		for _, word := range t.Node.Sources[:min(len(t.Node.Sources), 2)] {
			source := resolve.OfPath(c.Snapshot, word.Value)
			if source.Kind == resolve.Folder {
				word.Value += "/"
			}
			details = append(details, c.link(word.Value, source))
		}
	case resolve.Symbol:
		name = t.Decl.Symbol()
		details = append(details, c.link(t.Path, resolve.OfPath(c.Snapshot, t.Path)))
	case resolve.Folder:
		name += "/"
	}
	if owner := c.Snapshot.Owner(t.Path); owner != nil && t.Kind != resolve.Doc && t.Kind != resolve.Folder {
		details = append(details, "in "+c.link(owner.ID.Value, resolve.OfNode(owner)))
	}
	details = slices.DeleteFunc(details, func(detail string) bool { return detail == "" })
	return []string{strings.Join(append([]string{c.strong(c.link(name, t))}, details...), " · "), c.words(lang.Shorten(t.Summary()))}
}

// Indexing is the hover while the code is still being read.
func (c Hover) Indexing(targets []resolve.Target) string {
	var head []string
	if len(targets) == 1 {
		head = c.head(targets[0])
	}
	return c.paragraphs(head, []string{"archls is still indexing; dependents are not known yet."})
}

// Ambiguous is the hover of words that name several things.
func (c Hover) Ambiguous(targets []resolve.Target) string {
	const most = 8
	lines := []string{c.strong(fmt.Sprintf("%d things have this name", len(targets)))}
	for _, t := range targets[:min(len(targets), most)] {
		lines = append(lines, c.link(t.ID(), t))
	}
	if len(targets) > most {
		lines = append(lines, fmt.Sprintf("+%d", len(targets)-most))
	}
	return c.paragraphs(lines)
}

// Hover sums up a blast radius.
func (c Hover) Hover(r *impact.Radius) string {
	t, gaps := r.Target, r.Gaps()
	switch t.Kind {
	case resolve.Requirement:
		return c.requirement(t)
	case resolve.Doc:
		return c.paragraphs(c.head(t), []string{c.strong(text.Count(len(r.Direct), "doc") + " linking here"),
			c.names("Linked from", r.Direct), c.names("Refers to", r.Dependencies), "This doc" + c.verdict(t.Path, " is up to date"), c.people(t)})
	}
	counts := c.strong(text.Count(len(r.Direct), "direct dependent")) + c.kinds(r) + fmt.Sprintf(" · %d transitive · %s", len(r.Transitive), text.Count(r.Tests(), "test"))
	var notes []string
	if len(gaps.NoParser) > 0 {
		notes = append(notes, "no parser for "+strings.Join(gaps.NoParser, ", "))
	}
	if gaps.Skipped > 0 {
		notes = append(notes, text.Count(gaps.Skipped, "file")+" left out")
	}
	if gaps.Own > 0 {
		notes = append(notes, text.Count(gaps.Own, "import")+" unresolved here")
	} else if gaps.Unresolved > 0 {
		notes = append(notes, text.Count(gaps.Unresolved, "import")+" unresolved in the workspace")
	}
	warning := ""
	if len(notes) > 0 {
		warning = "May be incomplete: " + strings.Join(notes, ", ")
	}
	if t.Kind == resolve.File && len(gaps.NoParser) > 0 {
		counts = c.strong("Dependents unknown") + ": " + notes[0]
		warning = ""
	}
	return c.paragraphs(c.head(t), []string{counts, c.names("Used by", r.Direct), c.names("Depends on", r.Dependencies), c.docs(r), c.health(t), c.people(t), warning})
}

// health is a node's activity, once that is known, and its own tests.
func (c Hover) health(t resolve.Target) string {
	if t.Kind != resolve.Node || c.Health == nil {
		return ""
	}
	var parts []string
	part := c.Health(t.Node)
	if a := part.Activity; a != nil && a.Level != health.Unknown {
		line := "Activity: " + string(a.Level)
		if a.Level != health.Dormant {
			line += ", " + a.Pace() + ", last " + a.LastCommit + " (" + c.words(a.Names()) + ")"
		}
		parts = append(parts, line)
	}
	if part.Tests.Files > 0 {
		parts = append(parts, "Own tests: "+text.Count(part.Tests.Files, "file"))
	}
	return strings.Join(parts, " · ")
}

// people is a target's owners, and the files that usually change with it.
func (c Hover) people(t resolve.Target) string {
	if c.Company == nil {
		return ""
	}
	var parts []string
	list := func(title string, all []string, show func(string) string) {
		var names []string
		for _, name := range all[:min(len(all), 2)] {
			names = append(names, show(name))
		}
		if len(all) > len(names) {
			names = append(names, fmt.Sprintf("+%d", len(all)-len(names)))
		}
		if len(names) > 0 {
			parts = append(parts, title+": "+strings.Join(names, ", "))
		}
	}
	people := c.Company(t)
	list("Owners", people.Owners, c.words)
	list("Cannot read", people.Unread, c.words)
	list("Changes with", people.CoChanges, func(file string) string {
		other := resolve.OfPath(c.Snapshot, file)
		return c.link(ShortName(c.Snapshot, other), other)
	})
	return strings.Join(parts, " · ")
}

// kinds breaks the direct dependents down, unless they all simply import the target.
func (c Hover) kinds(r *impact.Radius) string {
	counts := map[string]int{}
	var order []string
	for _, n := range r.Direct {
		kind := n.Kind
		if r.Target.Kind == resolve.Node && n.Cause.Kind != graph.Declared && kind != model.PartOf {
			kind = "value"
		}
		counts[kind]++
		if counts[kind] == 1 {
			order = append(order, kind)
		}
	}
	if len(order) == 0 || (len(order) == 1 && order[0] == "value") {
		return ""
	}
	slices.SortStableFunc(order, func(a, b string) int { return counts[b] - counts[a] })
	for i, kind := range order {
		switch n := counts[kind]; kind {
		case "value":
			order[i] = fmt.Sprint(n, " import it")
			if n == 1 {
				order[i] = "1 imports it"
			}
		case "type":
			order[i] = fmt.Sprint(n, " for types only")
		case model.PartOf:
			order[i] = text.Count(n, "part")
		case model.DependsOn, "":
			order[i] = fmt.Sprint(n, " declared")
		default:
			order[i] = fmt.Sprint(n, " ", c.words(kind))
		}
	}
	return " (" + strings.Join(order, ", ") + ")"
}

func (c Hover) names(title string, neighbours []impact.Neighbour) string {
	var names []string
	width := 0
	for _, n := range neighbours {
		name := ShortName(c.Snapshot, n.Target)
		width += len(name)
		if len(names) == mostNames || (len(names) > 1 && width > 64) {
			names = append(names, fmt.Sprintf("+%d", len(neighbours)-len(names)))
			break
		}
		names = append(names, c.link(name, n.Target))
	}
	if len(names) == 0 {
		return ""
	}
	return title + ": " + strings.Join(names, ", ")
}

// verdict is the words that follow a doc's name.
func (c Hover) verdict(doc, ok string) string {
	status := c.Docs[doc]
	switch {
	case status == nil:
		return " (still checking)"
	case status.Verdict == freshness.OK:
		return ok
	case status.Verdict == freshness.Stale:
		return " is stale (" + c.message(status.Reason) + ")"
	}
	return " is " + string(status.Verdict)
}

func (c Hover) docs(r *impact.Radius) string {
	docs := c.Mentions.Docs(r.Target)
	shown := slices.Concat(c.Docs.Stale(docs), docs)
	var names []string
	for i, doc := range shown {
		if len(names) == 2 {
			break
		}
		if t := resolve.OfPath(c.Snapshot, doc); !slices.Contains(shown[:i], doc) {
			names = append(names, c.link(ShortName(c.Snapshot, t), t)+c.verdict(doc, ""))
		}
	}
	if len(docs) > len(names) {
		names = append(names, fmt.Sprintf("+%d", len(docs)-len(names)))
	}
	line := "Docs: " + strings.Join(names, ", ")
	if len(docs) == 0 {
		line += "none"
	}
	if len(r.Direct) > 0 {
		percent, stale := impact.Coverage(r.Dependents(), c.Mentions, c.Docs.Stale)
		line += fmt.Sprintf(" · %.0f%% of dependents documented", percent)
		if stale > 0 {
			line += fmt.Sprintf(", %d stale", stale)
		}
	}
	return line
}

// Lens is the one line above a target.
func (c Hover) Lens(r *impact.Radius) string {
	if r.Target.Kind == resolve.Requirement {
		return c.requirementLens(r.Target.Item)
	}
	parts := []string{text.Count(len(r.Direct), "dependent")}
	if gaps := r.Gaps(); len(r.Direct) == 0 && len(gaps.NoParser) > 0 {
		parts[0] = "no parser for " + strings.Join(gaps.NoParser, ", ")
	} else if gaps.Own > 0 {
		parts = append(parts, text.Count(gaps.Own, "import")+" unresolved")
	}
	if len(r.Transitive) > 0 {
		parts = slices.Insert(parts, 1, fmt.Sprint(len(r.Transitive), " transitive"))
	}
	if stale := len(c.Docs.Stale(c.Mentions.Docs(r.Target))); stale > 0 {
		parts = append(parts, text.Count(stale, "stale doc"))
	}
	return strings.Join(parts, " · ")
}
