package freshness

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/source"
)

// surface is the code that a doc's nodes own, or the part of it that differs from the other side.
type surface struct {
	public []placed
	// sum adds up the fingerprints of all the code, so it is the same however that is spread over files.
	sum uint64
}

const sumMask = 1<<48 - 1

func sumOf(outline *lang.Outline) uint64 {
	value := func(hash lang.Hash) uint64 {
		n, _ := strconv.ParseUint(string(hash), 16, 64) // a Hash is hex
		return n
	}
	var sum uint64
	if outline.Rest != lang.HashOf() {
		sum = value(outline.Rest)
	}
	for _, shape := range outline.Shapes {
		sum += value(lang.HashOf(shape.Symbol(), string(shape.Signature), string(shape.Body)))
	}
	return sum & sumMask
}

func (s *surface) add(file string, outline *lang.Outline, sum uint64) {
	s.sum = (s.sum + sum) & sumMask
	for _, shape := range outline.Shapes {
		if shape.Public {
			s.public = append(s.public, placed{file, shape})
		}
	}
}

// surfaceFiles lists the source files of the doc's nodes, without tests.
func (c *docCheck) surfaceFiles() []*index.File {
	var files []*index.File
	for _, node := range c.nodes {
		for _, v := range c.snapshot.Owned(node) {
			if f := c.snapshot.All()[v]; f.Facts != nil && !f.Test {
				files = append(files, f)
			}
		}
	}
	return files
}

// annotatedOutline keeps the symbols of another node's file that annotations give to the doc's nodes.
func (c *docCheck) annotatedOutline(f *index.File, outline *lang.Outline) *lang.Outline {
	return &lang.Outline{Rest: lang.HashOf(), Shapes: slices.DeleteFunc(slices.Clone(outline.Shapes), func(shape lang.Shape) bool {
		return !slices.ContainsFunc(f.Facts.Annotations, func(a lang.Annotation) bool {
			return a.Symbol != "" && (a.Symbol == shape.Symbol() || a.Symbol == shape.Owner) && slices.Contains(c.nodes, c.snapshot.Model.Node(a.Value))
		})
	})}
}

// share is a file's part in the surface: all of it, or its annotated symbols.
func (c *docCheck) share(f *index.File, outline *lang.Outline) *lang.Outline {
	if f == nil || f.Facts == nil || slices.Contains(c.nodes, c.snapshot.Owner(f.Path)) {
		return outline
	}
	return c.annotatedOutline(f, outline)
}

// sharingFiles maps the path of each file with a share in the surface to it.
func (c *docCheck) sharingFiles() map[string]*index.File {
	files := map[string]*index.File{}
	for _, f := range c.surfaceFiles() {
		files[f.Path] = f
	}
	for _, node := range c.nodes {
		for _, v := range c.snapshot.Annotated(node) {
			if f := c.snapshot.All()[v]; !f.Test {
				files[f.Path] = f
			}
		}
	}
	return files
}

// checkSurface compares all that a held doc answers for, and reports what no other finding has.
func (c *docCheck) checkSurface() {
	files := c.sharingFiles()
	c.noteUnreadable(len(files))
	var old, now surface
	var err error
	if c.reviewed != nil {
		old = c.reviewedSurface(files)
	} else if c.whole.Commit != "" {
		old, err = c.committedSurface(files)
	} else {
		clear(files)
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		outline, failure := c.snapshot.Outline(files[name])
		if err = cmp.Or(err, failure); err == nil {
			outline = c.share(files[name], outline)
			now.add(name, outline, sumOf(outline))
		}
	}
	if err != nil {
		c.unknown = err
		return
	}
	for _, change := range compare(old.public, now.public) {
		if !c.isVariant(change) {
			c.record(change)
		}
	}
	c.reportSurface(old.sum != now.sum)
}

// noteUnreadable keeps a doc from reading as ok when its code could not be read.
func (c *docCheck) noteUnreadable(readable int) {
	for _, node := range c.nodes {
		for _, v := range c.snapshot.Owned(node) {
			if f := c.snapshot.All()[v]; f.Problem != nil && f.IsSource() && !f.Test {
				c.unknown = fmt.Errorf("`%s` is left out because %w", f.Path, f.Problem)
			} else if readable == 0 && source.LacksParser(f.Path) {
				c.unknown = fmt.Errorf("there is no parser for %s", path.Ext(f.Path))
			}
		}
	}
}

// committedSurface reads the surface at the doc's baseline, by today's model and
// following renames. Files that are the same on both sides are taken out of files.
func (c *docCheck) committedSurface(files map[string]*index.File) (old surface, err error) {
	was := map[string]source.Version{} // by today's path
	appeared := false
	for name := range files {
		v := c.versionAt(c.whole.Commit, name)
		if was[name] = v; v.ID == "" {
			delete(was, name)
			appeared = true
		}
	}
	// A file that is new here may have come from anywhere.
	folders := []string{"."}
	if !appeared {
		folders = sourcesOf(c.nodes)
	}
	gone := map[string]source.Version{}
	for _, folder := range folders {
		versions, err := c.past.Files(c.whole.Commit, folder)
		if err != nil {
			return old, err
		}
		for _, v := range versions {
			if language := source.LanguageOf(v.Path); language != nil && !c.snapshot.IsFile(v.Path) && !language.IsTest(v.Path) && !c.exists(v.Path) {
				gone[v.Path] = v
			}
		}
	}
	names := slices.Sorted(maps.Keys(gone))
	fates := c.past.Fates(names)
	for _, name := range names {
		if to := fates[name].To; files[to] != nil && was[to].ID == "" {
			was[to] = gone[name]
		} else if files[to] != nil || to == "" && c.wouldOwn(name, files) {
			was[name] = gone[name]
		}
	}
	for _, name := range slices.Sorted(maps.Keys(was)) {
		if f := files[name]; f != nil && f.ID == was[name].ID {
			delete(files, name)
			continue
		}
		outline, err := c.past.Outline(was[name])
		if err != nil {
			return old, err
		}
		outline = c.share(files[name], outline)
		old.add(name, outline, sumOf(outline))
	}
	return old, nil
}

// wouldOwn reports whether a file that is gone would be the doc's. If it became
// one of the doc's sources, as when a module grows into a package, it is.
func (c *docCheck) wouldOwn(gone string, files map[string]*index.File) bool {
	return slices.Contains(c.nodes, c.snapshot.Model.Owner(gone, nil)) ||
		len(files) > 0 && slices.Contains(sourcesOf(c.nodes), strings.TrimSuffix(gone, path.Ext(gone)))
}

func sourcesOf(nodes []*model.Node) []string {
	var sources []string
	for _, node := range nodes {
		for _, word := range node.Sources {
			sources = append(sources, word.Value)
		}
	}
	return sources
}

// compare pairs symbols by name, then by path. One that only moved is no change.
func compare(old, now []placed) []Change {
	var changes []Change
	pair := func(key func(placed) string, onlyUnique bool) {
		waiting := map[string][]int{}
		for i, p := range now {
			waiting[key(p)] = append(waiting[key(p)], i)
		}
		old = slices.DeleteFunc(old, func(was placed) bool {
			candidates := waiting[key(was)]
			if len(candidates) == 0 || onlyUnique && len(candidates) > 1 {
				return false
			}
			match := &now[candidates[0]]
			if change := changeOf(was, *match); change.Kind != Edited || was.Body != match.Body {
				changes = append(changes, change)
			}
			match.Name, waiting[key(was)] = "", candidates[1:]
			return true
		})
		now = slices.DeleteFunc(now, func(p placed) bool { return p.Name == "" })
	}
	pair(func(p placed) string { return p.Symbol() + " " + string(p.Signature) + p.path }, false)
	pair(func(p placed) string { return p.Symbol() + " " + p.path }, false)
	pair(func(p placed) string { return p.Symbol() + " " + string(p.Signature) }, false)
	pair(func(p placed) string { return p.Symbol() }, false)
	pair(func(p placed) string { return p.Owner + " " + string(p.Signature+p.Body) + p.path }, true)
	for _, was := range old {
		changes = append(changes, changeOf(was, placed{}))
	}
	for _, is := range now {
		changes = append(changes, changeOf(placed{}, is))
	}
	// The members of a type that came or went go without saying.
	whole := map[string]bool{}
	for _, change := range changes {
		if change.Kind != Changed && change.Kind != Edited {
			whole[change.Before.Symbol()], whole[change.After.Symbol()] = true, true
		}
	}
	delete(whole, "")
	changes = slices.DeleteFunc(changes, func(c Change) bool { return whole[c.Before.Owner] || whole[c.After.Owner] })
	order := []ChangeKind{Changed, Renamed, Lost, Gained, Edited}
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(slices.Index(order, a.Kind), slices.Index(order, b.Kind)), cmp.Compare(a.Symbol, b.Symbol))
	})
	return changes
}

// isVariant reports whether a symbol that came or went is a build variant of one that stays.
func (c *docCheck) isVariant(change Change) bool {
	if change.Kind != Gained && change.Kind != Lost {
		return false
	}
	return slices.ContainsFunc(c.snapshot.Declarations(cmp.Or(change.Before.Name, change.After.Name)), func(other index.Symbol) bool {
		name := other.File.Path
		if other.Symbol() != change.Symbol || other.File.Facts.Package == "" || other.File.Test || name == change.Place.Path || path.Dir(name) != path.Dir(change.Place.Path) {
			return false
		}
		if change.Kind == Lost {
			return true
		}
		var was bool
		if c.reviewed != nil {
			_, was = c.reviewed.outline(name).Shape(change.Symbol)
		} else {
			_, was = c.shapeIn(c.versionAt(c.whole.Commit, name), change.Symbol)
		}
		return was
	})
}

// reportSurface puts one finding on the title.
func (c *docCheck) reportSurface(codeDiffers bool) {
	reported := map[finding.Note]bool{}
	for _, f := range c.Findings {
		if f.Code == finding.StaleDoc {
			reported[f.Related[0]] = true
		}
	}
	var grave, edited []Change
	for _, change := range c.Changes {
		if change.Kind == Edited {
			edited = append(edited, change)
		} else if !reported[finding.Note{Place: change.Place, Message: change.String()}] && c.inSurface(change) {
			grave = append(grave, change)
		}
	}
	since := vouched(c.reviewed != nil)
	switch {
	case len(grave) > 0:
		subject := c.subject()
		if owner := c.snapshot.Model.Owner(grave[0].Place.Path, nil); slices.Contains(c.nodes, owner) {
			subject = owner.ID.Value
		}
		f := finding.New(finding.StaleDoc, c.title(), subject, "`%s` changed since this doc was %s: %s", subject, since, listed(grave))
		if len(grave) == 1 && grave[0].Kind == Changed {
			f.Message = fmt.Sprintf("`%s` changed since this doc was %s: %s", grave[0].Symbol, since, grave[0].Difference())
		}
		c.add(c.withChanges(f, grave))
	case len(edited) == len(c.Changes) && (codeDiffers || len(edited) > 0):
		f := finding.New(finding.ChangedCode, c.title(), c.subject(), "only bodies or private code changed since this doc was %s", since)
		if len(edited) > 0 {
			f.Message += ": " + listed(edited)
		}
		f = c.withChanges(f, edited)
		f.Details = nil
		c.add(f)
	}
}

// inSurface tells a change to the nodes' code from one to a symbol that the doc
// only names, whose own finding may have been switched off.
func (c *docCheck) inSurface(change Change) bool {
	return change.Kind != Changed || change.After.Public && slices.Contains(c.nodes, c.snapshot.Owner(change.Place.Path)) ||
		!slices.ContainsFunc(c.references, func(r reference) bool {
			t, _ := r.Target()
			return t.Path == change.Place.Path && t.Decl.Symbol() == change.Symbol
		})
}

func (c *docCheck) withChanges(f finding.Finding, changes []Change) finding.Finding {
	for _, change := range changes {
		f.Details = append(f.Details, change.Symbol)
		if len(f.Related) < 50 && c.snapshot.IsFile(change.Place.Path) {
			f.Related = append(f.Related, finding.Note{Place: change.Place, Message: change.String()})
		}
	}
	return f
}

func listed(changes []Change) string {
	const most = 6
	var words []string
	for _, change := range changes[:min(len(changes), most)] {
		words = append(words, change.String())
	}
	if len(changes) > most {
		words = append(words, fmt.Sprintf("and %d more", len(changes)-most))
	}
	return strings.Join(words, ", ")
}
