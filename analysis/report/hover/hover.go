// Package hover renders the small texts that an editor shows about a target: hovers and lenses.
package hover

import (
	"cmp"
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

// Renderer writes hovers and lenses from what is known already. It reads no history, so it waits for none.
type Renderer struct {
	Snapshot *index.Snapshot
	Mentions *resolve.Mentions
	// Docs holds the verdicts known so far.
	Docs freshness.Statuses
	// Markdown picks that over plain text. Link, if set, gives the editor's address for a target.
	Markdown bool
	Link     func(resolve.Target) string
}

// Subject is what a hover tells of one target. What is not known yet stays zero, and is left out.
type Subject struct {
	Radius *impact.Radius
	// Health is a node's activity and tests.
	Health health.Part
	People change.OwnersAndCoChanges
}

// A hover fits one small window.
const (
	// A list of names keeps to one line: mostNames of them, or mostWidth characters.
	mostNames, mostWidth = 4, 64
	// fewNames is for a list that shares its line with others.
	fewNames = 2
	// mostCandidates is for a list with a line for each name.
	mostCandidates = 8
)

// firstFew names at most so many items, and counts the rest.
func firstFew[T any](items []T, most int, name func(T) string) (names []string) {
	for _, item := range items[:min(len(items), most)] {
		names = append(names, name(item))
	}
	if len(items) > most {
		names = append(names, fmt.Sprintf("+%d", len(items)-most))
	}
	return names
}

// listed puts names on a line after a title. With no names there is no line.
func listed(title string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	return title + ": " + strings.Join(names, ", ")
}

// joined joins the parts that are not empty.
func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func (c Renderer) words(s string) string {
	if c.Markdown {
		return text.EscapeMarkdown(s)
	}
	return text.Plain(text.OneLine(s))
}

func (c Renderer) strong(s string) string {
	if c.Markdown {
		return "**" + s + "**"
	}
	return s
}

func (c Renderer) link(label string, t resolve.Target) string {
	if !c.Markdown || c.Link == nil {
		return c.words(label)
	}
	return "[" + c.words(label) + "](" + c.Link(t) + ")"
}

// file links a file by its short name.
func (c Renderer) file(name string) string {
	t := resolve.OfPath(c.Snapshot, name)
	return c.link(ShortName(c.Snapshot, t), t)
}

// message shows a finding's words, in which names stand in backticks.
func (c Renderer) message(s string) string {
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

func (c Renderer) paragraphs(blocks ...[]string) string {
	lineBreak := "\n"
	if c.Markdown {
		lineBreak = "  \n"
	}
	var out []string
	for _, block := range blocks {
		out = append(out, joined(lineBreak, block...))
	}
	return joined("\n\n", out...)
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

func (c Renderer) head(t resolve.Target) []string {
	name, details := t.ID(), []string{c.words(t.KindName())}
	switch t.Kind {
	case resolve.Node:
		if t.Node.Lifecycle != model.Active {
			details = append(details, t.Node.Lifecycle)
		}
		for _, word := range t.Node.Sources[:min(len(t.Node.Sources), fewNames)] {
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
	return []string{joined(" · ", c.strong(c.link(name, t)), joined(" · ", details...)), c.words(lang.Shorten(t.Summary()))}
}

// Indexing is the hover while the code is still being read.
func (c Renderer) Indexing(targets []resolve.Target) string {
	var head []string
	if len(targets) == 1 {
		head = c.head(targets[0])
	}
	return c.paragraphs(head, []string{"archls is still indexing; dependents are not known yet."})
}

// Ambiguous is the hover of words that name several things.
func (c Renderer) Ambiguous(targets []resolve.Target) string {
	title := c.strong(fmt.Sprintf("%d things have this name", len(targets)))
	names := firstFew(targets, mostCandidates, func(t resolve.Target) string { return c.link(t.ID(), t) })
	return c.paragraphs(append([]string{title}, names...))
}

// Hover sums up a blast radius.
func (c Renderer) Hover(s Subject) string {
	r := s.Radius
	t, gaps := r.Target, r.Gaps()
	switch t.Kind {
	case resolve.Requirement:
		return c.requirement(t)
	case resolve.Doc:
		return c.paragraphs(c.head(t), []string{c.strong(text.Count(len(r.Direct), "doc") + " linking here"),
			c.names("Linked from", r.Direct), c.names("Refers to", r.Dependencies), "This doc" + c.verdict(t.Path, " is up to date"), c.people(s.People)})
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
	warning := listed("May be incomplete", notes)
	if t.Kind == resolve.File && len(gaps.NoParser) > 0 {
		counts = c.strong("Dependents unknown") + ": " + notes[0]
		warning = ""
	}
	return c.paragraphs(c.head(t), []string{counts, c.names("Used by", r.Direct), c.names("Depends on", r.Dependencies), c.docs(r), c.health(s.Health), c.people(s.People), warning})
}

// health is a node's activity, once that is known, and its own tests.
func (c Renderer) health(part health.Part) string {
	var activity, tests string
	if a := part.Activity; a != nil && a.Level != health.Unknown {
		activity = "Activity: " + string(a.Level)
		if a.Level != health.Dormant {
			activity += ", " + a.Pace() + ", last " + a.LastCommit + " (" + c.words(a.Names()) + ")"
		}
	}
	if part.Tests.Files > 0 {
		tests = "Own tests: " + text.Count(part.Tests.Files, "file")
	}
	return joined(" · ", activity, tests)
}

// people is a target's owners, and the files that usually change with it.
func (c Renderer) people(people change.OwnersAndCoChanges) string {
	return joined(" · ",
		listed("Owners", firstFew(people.Owners, fewNames, c.words)),
		listed("Cannot read", firstFew(people.Unread, fewNames, c.words)),
		listed("Changes with", firstFew(people.CoChanges, fewNames, c.file)))
}

// kinds breaks the direct dependents down, unless they all simply import the target.
func (c Renderer) kinds(r *impact.Radius) string {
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

func (c Renderer) names(title string, neighbours []impact.Neighbour) string {
	fit, width := 0, 0
	for _, n := range neighbours[:min(len(neighbours), mostNames)] {
		width += len(ShortName(c.Snapshot, n.Target))
		if width <= mostWidth {
			fit++
		}
	}
	return listed(title, firstFew(neighbours, max(fit, fewNames), func(n impact.Neighbour) string { return c.link(ShortName(c.Snapshot, n.Target), n.Target) }))
}

// verdict is the words that follow a doc's name.
func (c Renderer) verdict(doc, ok string) string {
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

func (c Renderer) docs(r *impact.Radius) string {
	docs := c.Mentions.Docs(r.Target)
	first := c.Docs.Stale(docs)
	rest := slices.DeleteFunc(slices.Clone(docs), func(doc string) bool { return slices.Contains(first, doc) })
	names := firstFew(slices.Concat(first, rest), fewNames, func(doc string) string { return c.file(doc) + c.verdict(doc, "") })
	line := cmp.Or(listed("Docs", names), "Docs: none")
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
func (c Renderer) Lens(r *impact.Radius) string {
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
