package requirements

import (
	"slices"
	"strings"
	"sync"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/requirement"
	"github.com/archls/archls/index/text"
)

type checker struct {
	*index.Snapshot
	catalog  *requirement.Catalog
	findings []finding.Finding
	// cycles maps the first item of each cycle to its members.
	cycles func() map[int32][]int32
	// some is set if only some files are checked.
	some bool
}

// Check returns the findings about requirements: in some files, or in all if that is nil.
// Those about documents are always among them.
func Check(snapshot *index.Snapshot, files []string) []finding.Finding {
	c := &checker{Snapshot: snapshot, catalog: snapshot.Requirements(), some: files != nil}
	c.findings = slices.Clone(c.catalog.Findings)
	if len(c.catalog.Documents) == 0 || !snapshot.Complete() {
		return c.findings
	}
	c.cycles = sync.OnceValue(c.findCycles)
	c.checkDocuments()
	verifiers := snapshot.Verifiers()
	anyTest := slices.ContainsFunc(verifiers, func(f *index.File) bool {
		return slices.ContainsFunc(f.TestLinks(), func(v lang.TestLink) bool { return !v.InProse || c.hasPrefixOf(v.UID) })
	})
	if files == nil {
		files = snapshot.Paths()
	}
	for _, name := range files {
		f := snapshot.File(name)
		if d := c.catalog.DocumentOf(name); d != nil && f.Item != nil {
			c.checkItem(d, f, anyTest)
		}
	}
	for _, f := range verifiers {
		if !c.some || slices.Contains(files, f.Path) {
			c.checkTests(f)
		}
	}
	return c.findings
}

func (c *checker) add(code finding.Code, place text.Place, subject, format string, args ...any) *finding.Finding {
	c.findings = append(c.findings, finding.New(code, place, subject, format, args...))
	return &c.findings[len(c.findings)-1]
}

func (c *checker) checkDocuments() {
	documents := c.catalog.Documents
	prefixes, out := make([]string, len(documents)), make([][]graph.Edge, len(documents))
	for i, d := range documents {
		prefixes[i] = d.Prefix.Value
		for _, parent := range d.Parents {
			out[i] = append(out[i], graph.Edge{From: int32(i), To: int32(slices.Index(documents, parent))})
		}
	}
	for _, d := range documents {
		if len(d.Items) == 0 {
			c.add(finding.EmptyDocument, d.Prefix.Place, d.Prefix.Value, "document `%s` has no items", d.Prefix.Value)
		}
		for _, parent := range d.Written {
			if c.catalog.Document(parent.Value) == nil {
				f := c.add(finding.UnknownDocument, parent.Place, d.Prefix.Value, "no document has the prefix `%s`", parent.Value)
				*f = f.Suggest(parent.Place, text.Nearest(parent.Value, slices.Values(prefixes), 1))
				f.Details = []string{parent.Value}
			}
		}
	}
	g := graph.New(prefixes, out)
	all := func(*graph.Edge) bool { return true }
	for _, members := range g.Components(all) {
		d, round := documents[members[0]], []string{prefixes[members[0]], prefixes[members[0]]}
		if len(members) > 1 {
			round = namesRound(g, g.Loops(members[0], all)[0], func(name string) string { return name })
		} else if !slices.Contains(d.Parents, d) {
			continue
		}
		for _, parent := range d.Written {
			if parent.Value == round[1] {
				c.add(finding.DocumentCycle, parent.Place, d.Prefix.Value, "documents are each other's parents: `%s`", strings.Join(round, "` → `"))
				break
			}
		}
	}
}

func namesRound(g *graph.Graph, loop []*graph.Edge, spell func(string) string) []string {
	names := []string{spell(g.Names[loop[0].From])}
	for _, e := range loop {
		names = append(names, spell(g.Names[e.To]))
	}
	return names
}

func (c *checker) checkItem(d *requirement.Document, f *index.File, anyTest bool) {
	it := f.Item
	add := func(code finding.Code, span text.Span, format string, args ...any) *finding.Finding {
		return c.add(code, text.Place{Path: f.Path, Span: span}, it.UID, format, args...)
	}
	for _, problem := range it.Problems {
		if found := add(finding.InvalidItem, problem.Span, "%s", problem.Message); !it.Broken {
			found.Severity = finding.Warning // jamb reads on
		}
	}
	if it.Broken || !it.Active {
		return
	}
	c.checkLinks(d, f)
	title := it.Key("header", "text")
	if strings.TrimSpace(it.Text) == "" {
		add(finding.EmptyText, it.Key("text"), "`%s` has no text", it.UID)
	}
	if it.Level != 0 && it.Type != requirement.Heading {
		add(finding.InvalidLevel, it.Key("level"), "`level` is for headings, and `%s` is of type %s", it.UID, it.Type)
	} else if it.Level < 0 {
		add(finding.InvalidLevel, it.Key("level"), "a heading's level is 1 or more, not %d", it.Level)
	}
	if !it.Normative() {
		return
	}
	if state := StateOf(it); state == NotReviewed {
		add(finding.UnreviewedItem, it.Key("reviewed", "header", "text"), "`%s` has never been reviewed", it.UID)
	} else if state == Outdated {
		add(finding.UnreviewedItem, it.Key("reviewed"), "`%s` has changed since it was reviewed", it.UID).Details = []string{it.Hash}
	}
	if len(d.Children) > 0 && len(Children(c.Snapshot, it)) == 0 {
		add(finding.NoChildren, title, "no active item links to `%s`", it.UID)
	}
	if len(d.Written) > 0 && len(it.Links) == 0 && !it.Derived {
		add(finding.UnlinkedItem, it.Key("links", "header", "text"), "`%s` links to no item of %s; add a link, or set `derived: true`", it.UID, parentsOf(d))
	}
	if anyTest && NeedsTest(c.Snapshot, it) && !slices.ContainsFunc(into(c.Snapshot, it), func(e *graph.Edge) bool { return e.Kind == index.Verifies }) {
		add(finding.UntestedRequirement, title, "no test verifies `%s`; link one, or set `testable: false`", it.UID)
	}
}

func parentsOf(d *requirement.Document) string {
	var prefixes []string
	for _, parent := range d.Written {
		prefixes = append(prefixes, parent.Value)
	}
	return "`" + strings.Join(prefixes, "` or `") + "`"
}

func (c *checker) checkLinks(d *requirement.Document, f *index.File) {
	it := f.Item
	add := func(code finding.Code, link requirement.Link, format string, args ...any) *finding.Finding {
		found := c.add(code, text.Place{Path: f.Path, Span: link.Span}, it.UID, format, args...)
		found.Details = []string{link.UID}
		if link.UID != it.UID && c.Item(link.UID) != nil {
			found.Related = []finding.Note{{Place: c.placeOf(link.UID), Message: "`" + link.UID + "`"}}
		}
		return found
	}
	if !it.Normative() && len(it.Links) > 0 {
		add(finding.NonNormativeLink, it.Links[0], "`%s` is of type %s, and only a requirement has links", it.UID, it.Type)
	}
	for _, link := range it.Links {
		parent, file := c.Item(link.UID), c.catalog.Path(link.UID)
		switch {
		case link.UID == it.UID:
			add(finding.SelfLink, link, "`%s` links to itself", it.UID)
			continue
		case file == "":
			c.suggest(add(finding.UnknownRequirement, link, "no item has the id `%s`", link.UID), link.UID)
			continue
		case parent == nil || parent.Broken:
			continue
		case !parent.Active:
			add(finding.InactiveLink, link, "`%s` is inactive", link.UID)
			continue
		}
		if !parent.Normative() {
			add(finding.NonNormativeLink, link, "`%s` is of type %s, not a requirement", link.UID, parent.Type)
		}
		if home := c.catalog.DocumentOf(file); len(d.Written) > 0 && !slices.Contains(d.Parents, home) {
			add(finding.WrongDocument, link, "`%s` is in `%s`, and items of `%s` link to %s", link.UID, home.Prefix.Value, d.Prefix.Value, parentsOf(d))
		}
	}
	for _, link := range Suspect(c.Snapshot, it) {
		if link.Hash == "" {
			add(finding.SuspectLink, link, "the link to `%s` has never been verified", link.UID)
		} else {
			found := add(finding.SuspectLink, link, "`%s` has changed since this link was verified", link.UID)
			found.Details = append(found.Details, c.Item(link.UID).Hash)
		}
	}
	c.checkCycle(f)
}

func (c *checker) placeOf(uid string) text.Place {
	return text.Place{Path: c.catalog.Path(uid), Span: c.Item(uid).Key("header", "text")}
}

func (c *checker) betweenActive(e *graph.Edge) bool {
	if e.Kind != index.TracesTo {
		return false
	}
	parent := c.At(e.To).Item
	return c.At(e.From).Item.Active && parent != nil && parent.Active
}

func (c *checker) findCycles() map[int32][]int32 {
	cycles := map[int32][]int32{}
	for _, members := range c.FileGraph().Components(c.betweenActive) {
		if len(members) > 1 {
			cycles[members[0]] = members
		}
	}
	return cycles
}

// checkCycle reports a cycle once, on its first member.
func (c *checker) checkCycle(f *index.File) {
	v, _ := c.Vertex(f.Path)
	// For one file, a walk up its links costs less than finding every cycle.
	if (c.some && len(c.FileGraph().Loops(v, c.betweenActive)) == 0) || c.cycles()[v] == nil {
		return
	}
	loop := c.FileGraph().Loops(v, c.betweenActive)[0]
	at := func(e *graph.Edge) text.Place {
		return text.Place{Path: c.Paths()[e.From], Span: c.At(e.From).Item.Links[e.Cause.Index].Span}
	}
	round := namesRound(c.FileGraph(), loop, requirement.UIDOf)
	found := c.add(finding.ItemCycle, at(loop[0]), f.Item.UID, "items link in a circle: `%s`", strings.Join(round, "` → `"))
	for i, e := range loop[1:] {
		found.Related = append(found.Related, finding.Note{Place: at(e), Message: "`" + round[i+1] + "` links to `" + round[i+2] + "`"})
	}
}

func (c *checker) checkTests(f *index.File) {
	seen := map[text.Span]bool{} // a class's marker is each of its tests'
	for _, v := range f.TestLinks() {
		place := text.Place{Path: f.Path, Span: v.Span}
		if it := c.Item(v.UID); seen[v.Span] || (v.InProse && it == nil && !c.hasPrefixOf(v.UID)) {
			continue
		} else if c.catalog.Path(v.UID) == "" {
			c.suggest(c.add(finding.UnknownRequirement, place, v.UID, "no item has the id `%s`", v.UID), v.UID)
		} else if it != nil && !it.Active {
			c.add(finding.InactiveLink, place, v.UID, "`%s` is inactive", v.UID)
		}
		seen[v.Span] = true
	}
}

func (c *checker) hasPrefixOf(uid string) bool {
	return c.catalog.Document(strings.TrimRight(uid, "0123456789-_.")) != nil
}

// suggest lists the ids that differ only in case, separator or leading zeros. One with
// another number is another requirement, however near its spelling.
func (c *checker) suggest(f *finding.Finding, uid string) {
	digits := len(strings.TrimRight(uid, "0123456789"))
	for _, d := range c.catalog.Documents {
		if len(d.Items) == 0 || !strings.EqualFold(strings.TrimRight(uid[:digits], "-_. "), d.Prefix.Value) {
			continue
		}
		start := strings.TrimRight(requirement.UIDOf(d.Items[0]), "0123456789")
		for zeros := range 8 {
			if near := start + strings.Repeat("0", zeros) + strings.TrimLeft(uid[digits:], "0"); c.catalog.Path(near) != "" {
				*f = f.Suggest(f.Place, []string{near})
				return
			}
		}
	}
}
