package main

import (
	"fmt"
	"slices"
)

// recall prints how many corrected lines get a warning just before their correction, by round.
// A row names the correcting commit, and the line as it stood in that commit's parent.
func (s *scorer) recall() error {
	rows, err := s.readRows("corrections.tsv", findable, prose)
	if err != nil {
		return err
	}
	var total recallCounts
	var rounds, missed []string
	byRound := map[string]*recallCounts{}
	var findings []finding
	checked := ""
	for _, r := range rows {
		if r.commit != checked {
			findings, err = s.findingsAt(r.repository, r.commit+"^")
			if err != nil {
				return err
			}
			checked = r.commit
		}
		if byRound[r.round] == nil {
			byRound[r.round] = &recallCounts{}
			rounds = append(rounds, r.round)
		}
		got := outcomeOf(r, findings)
		byRound[r.round].add(r, got)
		total.add(r, got)
		if got != warned && r.label == findable {
			missed = append(missed, fmt.Sprintf("%s %s^ %s:%d (%s): %s", r.repository, r.commit, r.Path, r.Line, r.Code, got))
		}
	}
	s.printf("| Corrected lines with a warning | All | Findable | Links | All but links | Missed, with an info |\n|---|--:|--:|--:|--:|--:|\n")
	for _, round := range rounds {
		s.printRecall("Round "+round, *byRound[round])
	}
	if len(rounds) > 1 {
		s.printRecall("All rounds", total)
	}
	s.printf("\n")
	s.printList("Missed, though a rule could find them", missed)
	return nil
}

// An outcome is the most that archls says of a corrected line.
type outcome string

const (
	warned   outcome = "a warning"
	informed outcome = "an info"
	silent   outcome = "nothing"
)

func outcomeOf(r row, findings []finding) outcome {
	onLine := slices.DeleteFunc(slices.Clone(findings), func(f finding) bool { return f.Path != r.Path || r.Line < f.Line || r.Line > f.lastLine() })
	switch {
	case slices.ContainsFunc(onLine, finding.fails):
		return warned
	case len(onLine) > 0:
		return informed
	}
	return silent
}

// linkKind is the `code` of a corrected line whose link was stale.
const linkKind = "link"

type recallCounts struct {
	all, findable, links, others catches
	infos                        int
}

type catches struct{ lines, caught int }

func (c *catches) add(got outcome) {
	c.lines++
	if got == warned {
		c.caught++
	}
}

func (c *catches) share() string { return share(c.caught, c.lines) }

func (n *recallCounts) add(r row, got outcome) {
	n.all.add(got)
	if r.label == findable {
		n.findable.add(got)
	}
	if r.Code == linkKind {
		n.links.add(got)
	} else {
		n.others.add(got)
	}
	if got == informed {
		n.infos++
	}
}

func (s *scorer) printRecall(title string, n recallCounts) {
	s.printf("| %s | %s | %s | %s | %s | %d |\n", title, n.all.share(), n.findable.share(), n.links.share(), n.others.share(), n.infos)
}
