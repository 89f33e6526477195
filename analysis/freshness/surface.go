package freshness

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/text"
)

// surface is the code that a doc's nodes own, or the part of it that differs from the other side.
type surface struct {
	public []lang.Placed
	// sum adds up the fingerprints of all the code, so it is the same however that is spread over files.
	sum uint64
}

const sumMask = 1<<48 - 1

// noRest holds each language's fingerprint of no statements. It adds nothing to a
// sum, or splitting a file would change that.
var noRest = sync.OnceValue(func() []lang.Hash {
	hashes := []lang.Hash{lang.HashOf()}
	for _, language := range source.Languages {
		if empty, err := source.ReadOutline(language.Extensions()[0], ""); err == nil {
			hashes = append(hashes, empty.Rest)
		}
	}
	return hashes
})

func sumOf(outline *lang.Outline) uint64 {
	value := func(hash lang.Hash) uint64 {
		n, _ := strconv.ParseUint(string(hash), 16, 64) // a Hash is hex
		return n
	}
	var sum uint64
	if !slices.Contains(noRest(), outline.Rest) {
		sum = value(outline.Rest)
	}
	for _, signature := range outline.Signatures {
		sum += value(lang.HashOf(signature.Symbol(), string(signature.SignatureHash), string(signature.BodyHash)))
	}
	return sum & sumMask
}

func (s *surface) add(file string, outline *lang.Outline, sum uint64) {
	s.sum = (s.sum + sum) & sumMask
	for _, signature := range outline.Signatures {
		if signature.Public {
			s.public = append(s.public, lang.Placed{Path: file, Signature: signature})
		}
	}
}

// surfaceFiles lists the source files of the doc's nodes, without tests.
func (c *docCheck) surfaceFiles() []*index.File {
	var files []*index.File
	for _, node := range c.nodes {
		for _, v := range c.snapshot.Owned(node) {
			if f := c.snapshot.At(v); f.Facts != nil && !f.Class.IsTest() {
				files = append(files, f)
			}
		}
	}
	return files
}

func (c *docCheck) owns(file string) bool {
	return c.snapshot.IsFile(file) && slices.Contains(c.nodes, c.snapshot.Owner(file))
}

// isInSurface reports whether the doc answers for all of a file.
func (c *docCheck) isInSurface(file string) bool {
	return c.snapshot.IsFile(file) && c.isSurfaceNode(c.snapshot.Owner(file))
}

// isAnnotated reports whether an annotation gives a symbol to the doc's nodes.
func (c *docCheck) isAnnotated(f *index.File, signature lang.Signature) bool {
	return slices.ContainsFunc(f.Facts.Annotations, func(a lang.Annotation) bool {
		return a.Symbol != "" && (a.Symbol == signature.Symbol() || a.Symbol == signature.Owner) && c.isSurfaceNode(c.snapshot.Model.Node(a.Value))
	})
}

// share is a file's part in the surface: all of it, or its annotated symbols.
func (c *docCheck) share(f *index.File, outline *lang.Outline) *lang.Outline {
	if f == nil || f.Facts == nil || c.isInSurface(f.Path) {
		return outline
	}
	return &lang.Outline{Rest: lang.HashOf(), Signatures: slices.DeleteFunc(slices.Clone(outline.Signatures), func(s lang.Signature) bool { return !c.isAnnotated(f, s) })}
}

// sharingFiles maps the path of each file with a share in the surface to it.
func (c *docCheck) sharingFiles() map[string]*index.File {
	files := map[string]*index.File{}
	for _, f := range c.surfaceFiles() {
		if c.isInSurface(f.Path) {
			files[f.Path] = f
		}
	}
	for _, node := range c.surfaceNodes() {
		for _, v := range c.snapshot.Annotated(node) {
			if f := c.snapshot.At(v); !f.Class.IsTest() {
				files[f.Path] = f
			}
		}
	}
	return files
}

// judgeSurface compares all that a held doc answers for. codeDiffers is set if any of it does, if only in a body.
func (c *docCheck) judgeSurface() (changes []lang.Change, codeDiffers bool, err error) {
	files := c.sharingFiles()
	partial := c.noteUnreadable(len(files) > 0 || len(c.surfaceFiles()) > 0)
	c.noteUnreviewedSurface()
	var old, now surface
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
		return nil, false, err
	}
	for _, change := range lang.WithoutImplied(lang.DiffOutlines(old.public, now.public)) {
		// A symbol that seems to have come or gone may have been in the code that was not read.
		inDoubt := partial && change.Kind != lang.Changed && change.Kind != lang.Edited
		if !inDoubt && c.suppress(surfaceChange, suspicion{change: &change}) == nil {
			changes = append(changes, change)
		}
	}
	return changes, old.sum != now.sum && !partial, nil
}

// noteUnreadable keeps a doc from reading as ok when its code could not be read.
// It reports whether a source file was left out.
func (c *docCheck) noteUnreadable(someReadable bool) (partial bool) {
	for _, node := range c.nodes {
		for _, v := range c.snapshot.Owned(node) {
			f := c.snapshot.At(v)
			if err := c.snapshot.Unread(f.Path); err != nil && f.IsSource() && !f.Class.IsTest() && c.isSurfaceNode(node) {
				c.gaps.doubt(err)
				partial = true
			} else if !someReadable && source.LacksParser(f.Path) {
				c.gaps.doubt(fmt.Errorf("there is no parser for %s", path.Ext(f.Path)))
			}
		}
	}
	return partial
}

// committedSurface reads the surface at the doc's baseline, by today's model and
// following renames. Files that are the same on both sides are taken out of files.
func (c *docCheck) committedSurface(files map[string]*index.File) (old surface, err error) {
	was := map[string]source.Version{} // by today's path
	appeared := false
	for name := range files {
		v := c.versionAt(c.whole.Commit, name)
		was[name] = v
		if v.ID == "" {
			delete(was, name)
			appeared = true
		}
	}
	// A file that is new here may have come from anywhere.
	folders := []string{"."}
	if !appeared {
		folders = sourcesOf(c.surfaceNodes())
	}
	gone := map[string]source.Version{}
	for _, folder := range folders {
		versions, err := c.past.Files(c.whole.Commit, folder)
		if err != nil {
			return old, err
		}
		for _, v := range versions {
			if source.LanguageOf(v.Path) != nil && !c.snapshot.IsFile(v.Path) && !c.snapshot.ClassOf(v.Path).IsTest() && !c.exists(v.Path) {
				gone[v.Path] = v
			}
		}
	}
	names := slices.Sorted(maps.Keys(gone))
	renameTargets := c.past.FollowRenames(names)
	for _, name := range names {
		switch to := renameTargets[name].To; {
		case to != "" && c.changedHands(name, to):
			if c.wouldOwn(name, files) {
				was[name] = gone[name]
			}
		case files[to] != nil && was[to].ID == "":
			was[to] = gone[name]
		case files[to] != nil || (to == "" && c.wouldOwn(name, files)):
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

// changedHands reports whether a file moved into or out of the doc's nodes. It did
// not if the source that held it moved too, which shows in a source that is new.
func (c *docCheck) changedHands(from, to string) bool {
	giver := c.snapshot.Model.Owner(from, nil)
	taker := c.snapshot.Model.Owner(to, nil)
	if gave := c.isSurfaceNode(giver); giver == nil || gave == c.isSurfaceNode(taker) || (gave && !c.leftBehind(from)) {
		return false
	}
	return taker == nil || slices.ContainsFunc(taker.Sources, func(source model.LocatedString) bool {
		entry, _ := c.past.Lookup(c.whole.Commit, source.Value)
		return text.Within(to, source.Value) && entry.ID != ""
	})
}

// leftBehind reports whether a file that is gone lay in a source that is still there.
func (c *docCheck) leftBehind(gone string) bool {
	owner := c.snapshot.Model.Owner(gone, nil)
	return owner != nil && slices.ContainsFunc(owner.Sources, func(source model.LocatedString) bool {
		return text.Within(gone, source.Value) && c.snapshot.IsFolder(source.Value)
	})
}

// wouldOwn reports whether a file that is gone would be the doc's. If it became
// one of the doc's sources, as when a module grows into a package, it is.
func (c *docCheck) wouldOwn(gone string, files map[string]*index.File) bool {
	return c.isSurfaceNode(c.snapshot.Model.Owner(gone, nil)) ||
		(len(files) > 0 && slices.Contains(sourcesOf(c.surfaceNodes()), strings.TrimSuffix(gone, path.Ext(gone))))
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
