package hover

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/requirements"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index/requirement"
	"github.com/archls/archls/index/text"
)

// mostText keeps a requirement's text to a small window.
const mostText = 600

func (c Renderer) requirement(t resolve.Target) string {
	it := t.Item
	head := []string{c.strong(c.link(it.UID, t)), c.words(it.Header), c.words(it.Type)}
	if !it.Active {
		head = append(head, "inactive")
	}
	if it.Derived {
		head = append(head, "derived")
	}
	words := []rune(text.OneLine(it.Text))
	if len(words) > mostText {
		words = append(words[:mostText], '…')
	}
	children := firstFew(requirements.Children(c.Snapshot, it), 2*mostNames, func(child *requirement.Item) string { return c.item(child.UID) })
	return c.paragraphs([]string{joined(" · ", head...), c.words(string(words))},
		[]string{c.parents(it), listed("Children", children), c.tests(it), "Review: " + reviewWords[requirements.StateOf(it)]})
}

var reviewWords = map[requirements.ReviewState]string{
	requirements.NotReviewed: "never reviewed", requirements.Reviewed: "reviewed", requirements.Outdated: "changed since it was reviewed",
}

func (c Renderer) item(uid string) string {
	if file := c.Snapshot.Requirements().Path(uid); file != "" {
		return c.link(uid, resolve.OfPath(c.Snapshot, file))
	}
	return c.words(uid) + " (unknown)"
}

func (c Renderer) parents(it *requirement.Item) string {
	remarks := map[string]string{}
	for _, link := range requirements.Suspect(c.Snapshot, it) {
		remarks[link.UID] = " (suspect)"
	}
	parents := slices.Compact(it.Parents())
	return listed("Parents", firstFew(parents, len(parents), func(uid string) string { return c.item(uid) + remarks[uid] }))
}

func (c Renderer) tests(it *requirement.Item) string {
	own := requirements.TestsOf(c.Snapshot, it)
	line := listed("Tests", firstFew(own, mostNames, func(test requirements.Test) string {
		return c.linkAt(path.Base(test.Path)+strings.TrimPrefix(test.Name(), test.Path), test.Place())
	}))
	switch more := len(requirements.TestsUnder(c.Snapshot, it)) - len(own); {
	case more > 0 && len(own) > 0:
		return line + fmt.Sprintf(" · %d more through its children", more)
	case more > 0:
		return fmt.Sprintf("Tests: %d, through its children", more)
	case len(own) == 0 && it.Normative() && it.Testable:
		return "Tests: none"
	}
	return line
}
