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

func (c Hover) requirement(t resolve.Target) string {
	it := t.Item
	head := []string{c.strong(c.link(it.UID, t)), c.words(it.Type)}
	if it.Header != "" {
		head = slices.Insert(head, 1, c.words(it.Header))
	}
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
	suspect := map[string]bool{}
	for _, link := range requirements.Suspect(c.Snapshot, it) {
		suspect[link.UID] = true
	}
	var parents, children, tests []string
	for _, uid := range slices.Compact(it.Parents()) {
		if file := c.Snapshot.Requirements().Path(uid); file == "" {
			parents = append(parents, c.words(uid)+" (unknown)")
		} else if parents = append(parents, c.link(uid, resolve.OfPath(c.Snapshot, file))); suspect[uid] {
			parents[len(parents)-1] += " (suspect)"
		}
	}
	below := requirements.Children(c.Snapshot, it)
	own := requirements.TestsOf(c.Snapshot, it)
	for _, child := range below[:min(len(below), 2*mostNames)] {
		children = append(children, c.link(child.UID, resolve.OfPath(c.Snapshot, c.Snapshot.Requirements().Path(child.UID))))
	}
	for _, test := range own[:min(len(own), mostNames)] {
		tests = append(tests, c.link(path.Base(test.Name()[:len(test.Path)])+test.Name()[len(test.Path):], resolve.OfPath(c.Snapshot, test.Path)))
	}
	testLine := listed("Tests", tests, len(own))
	if more := c.testsUnder(it) - len(own); more > 0 && len(own) > 0 {
		testLine += fmt.Sprintf(" · %d more through its children", more)
	} else if more > 0 {
		testLine = fmt.Sprintf("Tests: %d, through its children", more)
	} else if len(own) == 0 && it.Normative() && it.Testable {
		testLine = "Tests: none"
	}
	review := map[requirements.ReviewState]string{requirements.NotReviewed: "never reviewed", requirements.Reviewed: "reviewed", requirements.Outdated: "changed since it was reviewed"}[requirements.StateOf(it)]
	return c.paragraphs([]string{strings.Join(head, " · "), c.words(string(words))},
		[]string{listed("Parents", parents, len(parents)), listed("Children", children, len(below)), testLine, "Review: " + review})
}

func listed(title string, names []string, all int) string {
	if all == 0 {
		return ""
	} else if all > len(names) {
		names = append(names, fmt.Sprintf("+%d", all-len(names)))
	}
	return title + ": " + strings.Join(names, ", ")
}

func (c Hover) testsUnder(it *requirement.Item) int {
	return len(requirements.TestsOf(c.Snapshot, append(requirements.Descendants(c.Snapshot, it), it)...))
}

func (c Hover) requirementLens(it *requirement.Item) string {
	children := fmt.Sprintf("%d children", len(requirements.Children(c.Snapshot, it)))
	if children == "1 children" {
		children = "1 child"
	}
	return children + " · " + text.Count(c.testsUnder(it), "test")
}
