package freshness

// A plain word such as `launch` is too weak to be a dead reference. In a held doc it names a symbol
// all the same if the doc's own node declared it. A surface shows that going; this file does without one.

import (
	"maps"
	"slices"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
)

// gonePlainWords lists the symbols that the doc names by a plain word, and that its nodes under `holds: named` have lost.
func (c *docCheck) gonePlainWords() (changes []lang.Change) {
	words := map[string]bool{}
	for _, r := range c.references {
		if len(r.Targets) == 0 && r.Form.IsPlainWord() && len(r.Form.Names) == 1 && !c.isDeclaredInProduct(r.Form.Name()) {
			words[r.Form.Name()] = true
		}
	}
	if len(words) == 0 {
		return nil
	}
	former := c.formerOutlines()
	for _, file := range slices.Sorted(maps.Keys(former)) {
		for _, old := range former[file].Signatures {
			// A review does not say whether a named symbol was public, but has only those that the doc meant.
			wasMeant := old.Public || c.reviewed != nil
			if words[old.Name] && old.Owner == "" && wasMeant && c.unreadWith(old.Name, file) == nil {
				changes = append(changes, lang.ChangeOf(lang.Placed{Path: file, Signature: old}, lang.Placed{}))
			}
		}
	}
	return changes
}

func (c *docCheck) isDeclaredInProduct(name string) bool {
	return slices.ContainsFunc(c.snapshot.Declarations(name), func(s index.Symbol) bool { return s.Owner == "" && !s.File.Class.IsTest() })
}

// formerOutlines returns what the baseline has of the files of nodes under `holds: named`. It may leave out those that have not changed.
func (c *docCheck) formerOutlines() map[string]*lang.Outline {
	outlines := map[string]*lang.Outline{}
	if c.reviewed != nil {
		for file := range c.reviewed.files {
			if c.isOfNamedNode(file) && c.reviewed.stored.Comparable(file) {
				outlines[file] = c.reviewed.outline(file)
			}
		}
		return outlines
	}
	for _, v := range c.changedVersions() {
		if outline, err := c.past.Outline(v); err == nil { // a failure leaves a gap
			outlines[v.Path] = outline
		}
	}
	return outlines
}

// changedVersions lists the source files of nodes under `holds: named` as they were at the doc's commit, if they differ now.
func (c *docCheck) changedVersions() (changed []source.Version) {
	if c.whole.Commit == "" {
		return nil
	}
	for _, folder := range sourcesOf(slices.DeleteFunc(slices.Clone(c.nodes), c.snapshot.Model.HoldsSurface)) {
		versions, _ := c.past.Files(c.whole.Commit, folder) // a failure leaves a gap
		for _, v := range versions {
			now := c.snapshot.File(v.Path)
			differs := (now == nil && !c.exists(v.Path)) || (now != nil && now.ID != v.ID)
			if differs && c.isProductSource(v.Path) && c.isOfNamedNode(v.Path) {
				changed = append(changed, v)
			}
		}
	}
	return changed
}

func (c *docCheck) isProductSource(file string) bool {
	return source.LanguageOf(file) != nil && !c.snapshot.ClassOf(file).IsTest()
}

func (c *docCheck) isOfNamedNode(file string) bool {
	owner := c.snapshot.Model.Owner(file, nil)
	return slices.Contains(c.nodes, owner) && !c.snapshot.Model.HoldsSurface(owner)
}
