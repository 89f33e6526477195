// Package navigate says what stands at a place in a file, and which edits follow
// from a rename or a move. It works in byte offsets and knows no editor.
package navigate

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/names"
	"github.com/archls/archls/index/text"
)

// Occurrence is words in a file that name something.
type Occurrence struct {
	Span text.Span
	// Targets has several entries if the words are ambiguous, and none for an unresolved import.
	Targets []resolve.Target
	// Line, from 1, and Anchor narrow where a jump lands.
	Line   int
	Anchor string
	// Declares is set if this is the target's own place: a node's id, a declaration, a first line.
	Declares bool
	// Foreign is set on an id of another repository, which has no target here.
	Foreign string
	// Job is set on the name of one, which is no target.
	Job *Job
}

// IsName reports whether the words are a name that a manifest or the code gives. Its targets are then the places that do, and have no dependents.
func (o Occurrence) IsName() bool { return len(o.Targets) > 0 && o.Targets[0].Kind == resolve.Name }

// Package returns the folder of the package that the words name, if they do.
func (o Occurrence) Package(snapshot *index.Snapshot) (resolve.Target, bool) {
	if len(o.Targets) != 1 || !o.IsName() || o.Targets[0].Given.Kind != names.Package || path.Dir(o.Targets[0].Path) == "." {
		return resolve.Target{}, false
	}
	return resolve.OfPath(snapshot, path.Dir(o.Targets[0].Path)), true
}

func one(span text.Span, t resolve.Target, declares bool) Occurrence {
	return Occurrence{Span: span, Targets: []resolve.Target{t}, Declares: declares}
}

// At returns what the cursor is on.
func At(snapshot *index.Snapshot, file string, offset int) (Occurrence, bool) {
	var occurrences []Occurrence
	switch f := snapshot.File(file); {
	case f == nil:
	case f.Doc != nil:
		occurrences = inDoc(snapshot, f, offset)
	case f.YAML != nil:
		occurrences = inModel(snapshot, file)
		if f.Config != nil { // a Backstage catalog
			occurrences = append(occurrences, inConfig(snapshot, f)...)
		}
	case f.Config != nil:
		occurrences = inConfig(snapshot, f)
		if f.Config.IsContract() {
			occurrences = append(occurrences, inSource(snapshot, f, offset)...)
		}
	case f.Item != nil:
		occurrences = inItem(snapshot, f)
	case f.JambSettings == nil:
		occurrences = inSource(snapshot, f, offset)
	}
	// An id wins over a whole line or heading, but a link leads where it says.
	if occurrence, found := idAt(snapshot, file, offset); found && !slices.ContainsFunc(occurrences, func(s Occurrence) bool {
		return s.Span.Touches(offset) && !s.Declares && strings.HasPrefix(s.Span.In(snapshot.Text(file)), "[")
	}) {
		return occurrence, true
	}
	i := slices.IndexFunc(occurrences, func(s Occurrence) bool { return s.Span.Touches(offset) })
	if i < 0 {
		return Occurrence{}, false
	}
	return occurrences[i], true
}

func occurrenceOf(r resolve.Reference) Occurrence {
	return Occurrence{Span: r.Span, Targets: r.Targets, Line: r.Form.Line, Anchor: r.Link.Fragment}
}

// inDoc lists a code span before the link around it, and both before their heading.
func inDoc(snapshot *index.Snapshot, f *index.File, offset int) []Occurrence {
	resolver := resolve.In(snapshot, f)
	if r, found := resolver.LinkedName(offset); found {
		return []Occurrence{occurrenceOf(r)}
	}
	var occurrences []Occurrence
	for _, written := range slices.Backward(f.Doc.References) {
		if written.Words.Touches(offset) && !written.Span.Touches(offset) {
			written.Span = written.Words
		}
		if written.Span.Touches(offset) {
			if r := resolver.Resolve(written); len(r.Targets) == 1 {
				return []Occurrence{occurrenceOf(r)}
			} else if len(r.Targets) > 1 {
				occurrences = append(occurrences, occurrenceOf(r))
			}
		}
	}
	if span, targets := resolver.NameAt(offset); len(targets) > 0 {
		return []Occurrence{{Span: span, Targets: targets}}
	}
	for _, r := range resolver.Imports() {
		if r.Span.Touches(offset) && len(r.Targets) > 0 {
			return []Occurrence{occurrenceOf(r)}
		}
	}
	// A code span that names nothing must not borrow the answer of its neighbour in a heading.
	inCode := slices.ContainsFunc(f.Doc.References, func(r prose.Reference) bool { return r.Kind == prose.Code && r.Span.Touches(offset) })
	for i, heading := range f.Doc.Headings {
		if heading.Span.Touches(offset) && (!inCode || (i == 0 && len(inTitle(snapshot, f)) > 0)) {
			occurrences = append(occurrences, inHeading(snapshot, resolver, f, i)...)
		}
	}
	return occurrences
}

// inHeading returns what a heading names. A declared doc's title names its nodes.
func inHeading(snapshot *index.Snapshot, resolver *resolve.Resolver, f *index.File, i int) []Occurrence {
	heading := f.Doc.Headings[i]
	var occurrences []Occurrence
	if i == 0 {
		occurrences = inTitle(snapshot, f)
		if len(occurrences) > 0 {
			return occurrences
		}
	}
	for _, written := range f.Doc.References {
		if heading.Span.Covers(written.Span) && written.Kind == prose.Code {
			if t, ok := resolver.Resolve(written).Target(); ok && t.Kind != resolve.Doc {
				occurrences = append(occurrences, one(heading.Span, t, false))
			}
		}
	}
	if len(occurrences) > 0 {
		return occurrences
	}
	if node := snapshot.Model.Node(strings.ReplaceAll(strings.ToLower(heading.Text), " ", "-")); node != nil {
		return []Occurrence{one(heading.Span, resolve.OfNode(node), false)}
	}
	// "Usage" and "Options" are English, whatever the code declares.
	if heading.Text == "" || (!strings.ContainsAny(heading.Text, "./_(") && snapshot.Model.Node(heading.Text) == nil && snapshot.Item(heading.Text) == nil &&
		(!strings.ContainsFunc(heading.Text[1:], unicode.IsUpper) || !strings.ContainsFunc(heading.Text, unicode.IsLower))) {
		return nil
	}
	if targets := resolver.Words(heading.Text, heading.Span.Start); len(targets) == 1 && targets[0].Kind != resolve.Doc {
		return []Occurrence{one(heading.Span, targets[0], false)}
	}
	return nil
}

func inTitle(snapshot *index.Snapshot, f *index.File) []Occurrence {
	var occurrences []Occurrence
	for _, node := range snapshot.Model.NodesOfDoc(f.Path) {
		occurrences = append(occurrences, one(f.Doc.Title().Span, resolve.OfNode(node), false))
	}
	return occurrences
}

func inModel(snapshot *index.Snapshot, file string) []Occurrence {
	var occurrences []Occurrence
	for _, mention := range snapshot.Model.References {
		if mention.Path != file {
			continue
		}
		if node := snapshot.Model.Node(mention.Value); mention.IsNode && node != nil {
			occurrences = append(occurrences, one(mention.Span, resolve.OfNode(node), node.ID.Place == mention.Place && !node.Implied))
		} else if mention.IsNode && model.IsForeign(mention.Value) {
			occurrences = append(occurrences, Occurrence{Span: mention.Span, Foreign: mention.Value})
		} else if _, found := snapshot.Spelling(mention.Value); !mention.IsNode && found {
			occurrences = append(occurrences, one(mention.Span, resolve.OfPath(snapshot, mention.Value), false))
		}
	}
	for _, node := range snapshot.Model.Nodes {
		for _, name := range node.Services {
			if service := snapshot.Services().Named(name.Value); name.Path == file && service != nil {
				occurrences = append(occurrences, one(name.Span, resolve.OfService(service), false))
			}
		}
	}
	return occurrences
}

// inSource finds an import, a declaration's name, or the first line.
func inSource(snapshot *index.Snapshot, f *index.File, offset int) []Occurrence {
	content := snapshot.Text(f.Path)
	firstLine := text.At(0, strings.IndexAny(content+"\n", "\r\n"))
	whole := one(firstLine, resolve.OfPath(snapshot, f.Path), true)
	if f.Facts == nil {
		return []Occurrence{whole}
	}
	for i, imported := range f.Facts.Imports {
		if imported.Span.Touches(offset) {
			if occurrence, ok := atImport(snapshot, f, int32(i)); ok {
				return []Occurrence{occurrence}
			}
		}
	}
	for _, decl := range f.Facts.Decls {
		if decl.NameSpan.Touches(offset) {
			return []Occurrence{one(decl.NameSpan, resolve.OfSymbol(index.Symbol{File: f, Decl: decl}), true)}
		}
	}
	return []Occurrence{whole}
}

func atImport(snapshot *index.Snapshot, f *index.File, i int32) (Occurrence, bool) {
	occurrence := Occurrence{Span: f.Facts.Imports[i].Span}
	links := snapshot.Linker(nil)(f.Path)
	var files []string
	for _, link := range links.Links {
		if link.Import == i && !slices.Contains(files, link.To) {
			files = append(files, link.To)
		}
	}
	switch {
	case len(files) == 0:
		return occurrence, slices.Contains(links.Unresolved, i)
	case len(files) > 1 || links.Scope == path.Dir(f.Path): // the import names a package
		occurrence.Targets = []resolve.Target{resolve.OfPath(snapshot, path.Dir(files[len(files)-1]))}
	default:
		occurrence.Targets = []resolve.Target{resolve.OfPath(snapshot, files[0])}
	}
	return occurrence, true
}

// Lenses lists the places in a file that carry a count of dependents.
func Lenses(snapshot *index.Snapshot, file string) []Occurrence {
	switch f := snapshot.File(file); {
	case f == nil || f.Class.IsTest():
		return nil
	case f.Item != nil:
		occurrences := inItem(snapshot, f)
		return occurrences[:min(len(occurrences), 1)]
	case f.YAML != nil:
		return slices.DeleteFunc(inModel(snapshot, file), func(s Occurrence) bool { return !s.Declares })
	case f.Config != nil:
		return configLenses(snapshot, f)
	case f.Doc != nil && len(f.Doc.Headings) == 0:
		return inTitle(snapshot, f)
	case f.Doc != nil:
		var occurrences []Occurrence
		resolver := resolve.In(snapshot, f)
		for i := range f.Doc.Headings {
			occurrences = append(occurrences, inHeading(snapshot, resolver, f, i)...)
		}
		return occurrences
	case f.Facts != nil:
		return []Occurrence{one(text.Span{}, resolve.OfPath(snapshot, file), true)}
	}
	return nil
}

// Home returns where a target is declared. For a folder that is its most telling file.
func Home(snapshot *index.Snapshot, t resolve.Target) text.Place {
	switch t.Kind {
	case resolve.Node:
		return t.Node.ID.Place
	case resolve.Symbol:
		return text.Place{Path: t.Path, Span: t.Decl.NameSpan}
	case resolve.Name:
		return text.Place{Path: t.Path, Span: t.Given.Span}
	case resolve.Service:
		return t.Service.Home().Place()
	case resolve.Requirement:
		return text.Place{Path: t.Path, Span: t.Item.Key("header", "text")}
	case resolve.Folder:
		return text.Place{Path: entryOf(snapshot, t.Path)}
	}
	return text.Place{Path: t.Path}
}

func entryOf(snapshot *index.Snapshot, folder string) string {
	rank := func(f *index.File) int {
		stem, _, _ := strings.Cut(path.Base(f.Path), ".")
		score := -10 * strings.Count(f.Path, "/")
		if f.Facts != nil && !f.Class.IsTest() {
			score += 100 + slices.Index([]string{"doc", "main", "lib", "mod", "__init__", "index", path.Base(folder)}, stem)
		}
		return score
	}
	from, to := snapshot.Below(folder)
	if from == to {
		return folder
	}
	return slices.MaxFunc(snapshot.All()[from:to], func(a, b *index.File) int { return rank(a) - rank(b) }).Path
}

// Destinations returns where a jump from a spot lands. From a node's own id it goes into the node's code.
func Destinations(snapshot *index.Snapshot, occurrence Occurrence) []text.Place {
	if occurrence.Job != nil {
		return []text.Place{occurrence.Job.Place}
	}
	var places []text.Place
	for _, t := range occurrence.Targets {
		place := Home(snapshot, t)
		switch f := snapshot.File(t.Path); {
		case t.Kind == resolve.Node && occurrence.Declares:
			places = append(places, sourcesOf(snapshot, t.Node)...)
			continue
		case t.Kind == resolve.Service && occurrence.Declares:
			for _, d := range t.Service.Declarations {
				places = append(places, d.Place())
			}
			continue
		case occurrence.Line > 0:
			start := text.NewLines(snapshot.Text(t.Path)).Span(occurrence.Line - 1).Start
			place.Span = text.Span{Start: start, End: start}
		case occurrence.Anchor != "" && f != nil && f.Doc != nil:
			heading, _ := format.OfDoc(f.Path).HeadingAt(f.Doc, occurrence.Anchor)
			place.Span = heading.Span
		}
		places = append(places, place)
	}
	return places
}

func sourcesOf(snapshot *index.Snapshot, node *model.Node) []text.Place {
	var places []text.Place
	for _, word := range node.Sources {
		if _, found := snapshot.Spelling(word.Value); found {
			places = append(places, Home(snapshot, resolve.OfPath(snapshot, word.Value)))
		}
	}
	return places
}
