package freshness

import (
	"fmt"
	"slices"

	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/text"
)

// manyAnchors is how many anchors a page must lack, none of them a slip, for the page to be the one cause:
// it is unfinished, or was split up.
const manyAnchors = 5

// tellMissingAnchorsOnce folds the findings about such a page into the first.
func (c *docCheck) tellMissingAnchorsOnce() {
	byPage := map[string][]*judgement{}
	for i := range c.judgements {
		if j := &c.judgements[i]; j.lackingPage != "" && j.spared == nil && j.doubted == nil && len(j.finding.Fixes) == 0 {
			byPage[j.lackingPage] = append(byPage[j.lackingPage], j)
		}
	}
	for _, judgements := range byPage {
		anchors := map[string]bool{}
		for _, j := range judgements {
			anchors[j.finding.Subject] = true
		}
		if len(anchors) >= manyAnchors {
			c.foldIntoFirst(judgements, fmt.Sprintf("; %d more anchors that this doc links to are missing there", len(anchors)-1))
		}
	}
}

func (c *docCheck) foldIntoFirst(judgements []*judgement, count string) {
	var others []finding.Note
	folded := map[text.Place]bool{}
	for _, j := range judgements[1:] {
		folded[j.finding.Place] = true
		others = append(others, finding.Note{Place: j.finding.Place, Message: "missing too"})
		j.spared = toldElsewhere
	}
	place := judgements[0].finding.Place
	c.Findings = slices.DeleteFunc(c.Findings, func(f finding.Finding) bool {
		return f.Code == finding.BrokenLink && folded[f.Place] && f.Place != place
	})
	first := &c.Findings[slices.IndexFunc(c.Findings, func(f finding.Finding) bool { return f.Code == finding.BrokenLink && f.Place == place })]
	first.Message += count
	first.Related = append(first.Related, others...)
}
