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
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/text"
)

// Renderer writes hovers and lenses from what is known already. It reads no history, so it waits for none.
type Renderer struct {
	Snapshot *index.Snapshot
	Mentions *resolve.Mentions
	// Docs holds the verdicts known so far.
	Docs freshness.Statuses
	// Markdown picks that over plain text.
	Markdown bool
	// These, if set, give the editor's address for a target, for where a dependency is written, and for any place.
	Link      func(resolve.Target) string
	LinkEdge  func(graph.Cause) string
	LinkPlace func(text.Place) string
	// LinkAll, if set, gives the address of a page that lists all of a target's neighbours and docs.
	LinkAll func(resolve.Target) string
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

// linkRest links the count at the end of some names, if they are fewer than all, to a page that has all.
func (c Renderer) linkRest(names []string, shown int, t resolve.Target) []string {
	if len(names) > shown && c.Markdown && c.LinkAll != nil {
		names[shown] = "[" + names[shown] + "](" + c.LinkAll(t) + ")"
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

func (c Renderer) linkAt(label string, at text.Place) string {
	if !c.Markdown || c.LinkPlace == nil {
		return c.words(label)
	}
	return "[" + c.words(label) + "](" + c.LinkPlace(at) + ")"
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
	case resolve.Service:
		return t.Service.Name
	}
	name := path.Base(t.Path)
	namesakes := snapshot.Named(name)
	isShared := func(other string) bool { return other != t.Path && strings.HasSuffix("/"+other, "/"+name) }
	for name != t.Path && slices.ContainsFunc(namesakes, isShared) {
		name = path.Join(path.Base(strings.TrimSuffix(t.Path, name)), name)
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
			code := resolve.OfPath(c.Snapshot, word.Value)
			if code.Kind == resolve.Folder {
				word.Value += "/"
			}
			details = append(details, c.link(word.Value, code))
		}
	case resolve.Symbol:
		name = t.Decl.Symbol()
		details = append(details, c.link(t.Path, resolve.OfPath(c.Snapshot, t.Path)))
	case resolve.Folder:
		name += "/"
	case resolve.Service:
		name = t.Service.Name
		if image := t.Service.Home().Image; !strings.Contains(image, "$") {
			details = append(details, c.words(image))
		}
	}
	if owner := c.Snapshot.Owner(t.Path); owner != nil && t.Kind != resolve.Doc && t.Kind != resolve.Folder && t.Kind != resolve.Service {
		details = append(details, "in "+c.link(owner.ID.Value, resolve.OfNode(owner)))
	}
	return []string{joined(" · ", c.strong(c.link(name, t)), joined(" · ", details...)), c.words(lang.Shorten(cmp.Or(t.Summary(), t.Declaration(c.Snapshot).Comment)))}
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
	case resolve.Service:
		return c.service(r)
	case resolve.Doc:
		return c.paragraphs(c.head(t), []string{c.strong(text.Count(len(r.Direct), "doc") + " linking here"),
			c.dependents("Linked from", r), c.dependencies("Refers to", r), c.namedBy(r), "This doc" + c.verdict(t.Path, t, " is up to date"), c.people(s.People)})
	}
	counts, warning := c.counts(r), listed("May be incomplete", each(caveats(gaps), c.words))
	if gaps.ByImports {
		counts = strings.Replace(counts, " · ", " · at most ", 1)
	}
	if t.Kind == resolve.File && len(gaps.NoParser) > 0 {
		counts, warning = c.strong("Dependents unknown")+": "+caveats(gaps)[0], ""
	}
	facts := []string{
		counts, c.uses(r), c.contracts(t), c.dependents("Used by", r), c.dependencies("Depends on", r),
		c.shipping(r), c.namedBy(r), c.docs(r), c.health(s.Health), c.people(s.People), warning,
	}
	return c.paragraphs([]string{c.signature(t)}, c.head(t), facts)
}

func each(items []string, convert func(string) string) []string {
	return firstFew(items, len(items), convert)
}

// signature is a symbol's, as a block of code.
func (c Renderer) signature(t resolve.Target) string {
	signature := text.Plain(t.Declaration(c.Snapshot).Signature)
	if signature == "" || !c.Markdown {
		return signature
	}
	fence := "```"
	for strings.Contains(signature, fence) {
		fence += "`"
	}
	return fence + source.TraitsOf(t.Path).Fence + "\n" + signature + "\n" + fence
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

// dependencies lists them, each linked to its own place.
func (c Renderer) dependencies(title string, r *impact.Radius) string {
	return c.namesBy(title, r.Target, r.Dependencies, func(label string, n impact.Neighbour) string { return c.link(label, n.Target) })
}

// dependents lists the direct ones. Each is linked to the line that makes it one.
func (c Renderer) dependents(title string, r *impact.Radius) string {
	return c.namesBy(title, r.Target, r.Direct, func(label string, n impact.Neighbour) string {
		link := c.link(label, n.Target)
		if c.Markdown && c.LinkEdge != nil && (n.Target.Kind != resolve.Node || n.Cause.Kind != graph.Declared) {
			link = "[" + c.words(label) + "](" + c.LinkEdge(n.Cause) + ")"
		}
		if n.Uncertain {
			link += " (not certain)"
		}
		return link
	})
}

func (c Renderer) namesBy(title string, of resolve.Target, neighbours []impact.Neighbour, link func(label string, n impact.Neighbour) string) string {
	fit, width := 0, 0
	for _, n := range neighbours[:min(len(neighbours), mostNames)] {
		width += len(ShortName(c.Snapshot, n.Target))
		if width <= mostWidth {
			fit++
		}
	}
	fit = max(fit, fewNames)
	names := firstFew(neighbours, fit, func(n impact.Neighbour) string { return link(ShortName(c.Snapshot, n.Target), n) })
	return listed(title, c.linkRest(names, fit, of))
}

// verdict is the words that follow a doc's name. It is stale only in what it tells of the target.
func (c Renderer) verdict(doc string, about resolve.Target, ok string) string {
	status := c.Docs[doc]
	switch reason := status.StaleAbout(c.Snapshot, about); {
	case status == nil:
		return " (still checking)"
	case reason != "":
		return " is stale (" + c.message(reason) + ")"
	case status.Verdict == freshness.OK || status.Verdict == freshness.Stale:
		return ok
	}
	return " is " + string(status.Verdict)
}

// StaleDocs lists the docs that are missing, or stale in what they tell of a target.
func (c Renderer) StaleDocs(t resolve.Target) []string {
	return c.Docs.StaleAbout(c.Snapshot, t, c.Mentions.Docs(t))
}

func (c Renderer) docs(r *impact.Radius) string {
	first := c.StaleDocs(r.Target)
	rest := slices.DeleteFunc(c.Mentions.Docs(r.Target), func(doc string) bool { return slices.Contains(first, doc) })
	names := firstFew(slices.Concat(first, rest), fewNames, func(doc string) string {
		return c.linkAt(ShortName(c.Snapshot, resolve.OfPath(c.Snapshot, doc)), c.Mentions.First(r.Target, doc)) + c.verdict(doc, r.Target, "")
	})
	line := cmp.Or(listed("Docs", c.linkRest(names, fewNames, r.Target)), "Docs: none")
	if len(r.Direct) == 0 {
		return line
	}
	dependents := r.Dependents()
	percent, _ := impact.Coverage(dependents, c.Mentions, c.Docs.Stale)
	line += fmt.Sprintf(" · %.0f%% of dependents documented", percent)
	stale := map[string]bool{}
	for _, dependent := range dependents {
		for _, doc := range c.StaleDocs(dependent) {
			stale[doc] = true
		}
	}
	if len(stale) > 0 {
		line += fmt.Sprintf(", %d stale", len(stale))
	}
	return line
}
