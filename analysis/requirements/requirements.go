// Package requirements answers for requirements: whether their links and reviews hold, and
// which tests verify them. Its checks and statuses are jamb's.
package requirements

import (
	"slices"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/requirement"
	"github.com/archls/archls/index/text"
)

// ReviewState says whether an item's content is what was reviewed.
type ReviewState string

// The states, as jamb's matrix spells them.
const (
	NotReviewed ReviewState = "Not Reviewed"
	Reviewed    ReviewState = "Reviewed"
	Outdated    ReviewState = "Suspect"
)

// StateOf returns an item's review state.
func StateOf(it *requirement.Item) ReviewState {
	switch it.Reviewed {
	case "":
		return NotReviewed
	case it.Hash:
		return Reviewed
	}
	return Outdated
}

// Suspect lists the links of an item that are not verified against their parent as it is now.
func Suspect(snapshot *index.Snapshot, it *requirement.Item) []requirement.Link {
	return slices.DeleteFunc(slices.Clone(it.Links), func(link requirement.Link) bool {
		parent := snapshot.Item(link.UID)
		return parent == nil || parent == it || parent.Broken || !parent.Active || parent.Hash == link.Hash
	})
}

func into(snapshot *index.Snapshot, it *requirement.Item) []*graph.Edge {
	v, _ := snapshot.Vertex(snapshot.Requirements().Path(it.UID))
	return snapshot.FileGraph().In(v)
}

// Children lists the active items that link to an item, by path.
func Children(snapshot *index.Snapshot, it *requirement.Item) []*requirement.Item {
	var children []*requirement.Item
	for _, e := range into(snapshot, it) {
		if child := snapshot.At(e.From).Item; child != nil && child.Active {
			children = append(children, child)
		}
	}
	return children
}

// Descendants lists the active items below an item, nearest first.
func Descendants(snapshot *index.Snapshot, it *requirement.Item) []*requirement.Item {
	all, seen := []*requirement.Item{it}, map[*requirement.Item]bool{it: true}
	for i := 0; i < len(all); i++ {
		for _, child := range Children(snapshot, all[i]) {
			if !seen[child] {
				seen[child], all = true, append(all, child)
			}
		}
	}
	return all[1:]
}

// Test is a test in a file, with one item that it verifies.
type Test struct {
	Path string
	lang.TestLink
}

// Place is where the test names the item.
func (t Test) Place() text.Place { return text.Place{Path: t.Path, Span: t.Span} }

// Name is the test's name as pytest would write it.
func (t Test) Name() string {
	name := t.Path
	if t.Test != "" {
		name += "::" + t.Test
	}
	if t.Case != "" {
		name += "[" + t.Case + "]"
	}
	return name
}

// TestsOf lists the tests that verify any of some items, each once.
func TestsOf(snapshot *index.Snapshot, items ...*requirement.Item) []Test {
	var tests []Test
	seen := map[string]bool{}
	for _, it := range items {
		for _, e := range into(snapshot, it) {
			f := snapshot.At(e.From)
			for _, v := range f.TestLinks() {
				if t := (Test{f.Path, v}); v.UID == it.UID && !seen[t.Name()] {
					seen[t.Name()], tests = true, append(tests, t)
				}
			}
		}
	}
	return tests
}

// NeedsTest reports whether an item counts as uncovered without a test of its own.
func NeedsTest(snapshot *index.Snapshot, it *requirement.Item) bool {
	catalog := snapshot.Requirements()
	d := catalog.DocumentOf(catalog.Path(it.UID))
	return it.Active && it.Testable && it.Normative() && catalog.Tested(d) && !catalog.Settings.Excludes(it.UID) && !catalog.Settings.Excludes(d.Prefix.Value)
}

// TestsUnder lists the tests of an item and of all below it.
func TestsUnder(snapshot *index.Snapshot, it *requirement.Item) []Test {
	return TestsOf(snapshot, append(Descendants(snapshot, it), it)...)
}
