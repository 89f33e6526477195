package main

import (
	"maps"
	"slices"
)

// unlabelled counts the warnings that no row judges.
const unlabelled = "unlabelled"

// A tally counts warnings by group (a round, a rule) and then by label.
type tally map[string]map[string]int

func (t tally) add(round, code, label string) {
	for _, group := range []string{"Round " + round, "`" + code + "`"} {
		if t[group] == nil {
			t[group] = map[string]int{}
		}
		t[group][label]++
	}
}

// precision prints the labels as they were given, and then those of the warnings that the program gives now.
func (s *scorer) precision() error {
	repositories, err := s.readRows("rounds.tsv")
	if err != nil {
		return err
	}
	rows, err := s.readRows("warnings.tsv", worth, unimportant, untrue)
	if err != nil {
		return err
	}
	first := tally{}
	for _, r := range rows {
		first.add(r.round, r.Code, r.label)
	}
	now := tally{}
	var unjudged, lost []string
	realWarnings := 0
	for _, at := range repositories {
		warnings, err := s.warningsAt(at.repository, at.commit)
		if err != nil {
			return err
		}
		labels := labelsAt(rows, at)
		given := map[place]bool{}
		for _, w := range warnings {
			given[w.place] = true
			label, ok := labels[w.place]
			if !ok {
				label = unlabelled
				unjudged = append(unjudged, at.repository+" "+w.String()+" "+w.Message)
			}
			now.add(at.round, w.Code, label)
		}
		for p, label := range labels {
			if label != worth {
				continue
			}
			realWarnings++
			if !given[p] {
				lost = append(lost, at.repository+" "+p.String())
			}
		}
	}
	s.printTally("At first sight", first)
	s.printTally("This program", now)
	s.printf("Warnings worth an edit that remain: %s\n\n", share(realWarnings-len(lost), realWarnings))
	slices.Sort(lost)
	s.printList("Worth an edit, and no longer given", lost)
	s.printList("Warnings with no label", unjudged)
	return nil
}

func labelsAt(rows []row, at row) map[place]string {
	labels := map[place]string{}
	for _, r := range rows {
		if r.repository == at.repository && r.commit == at.commit {
			labels[r.place] = r.label
		}
	}
	return labels
}

func (s *scorer) printTally(title string, t tally) {
	s.printf("| %s | Worth an edit | Unimportant | False | No label |\n|---|--:|--:|--:|--:|\n", title)
	for _, group := range slices.Sorted(maps.Keys(t)) {
		n := t[group]
		labelled := n[worth] + n[unimportant] + n[untrue]
		s.printf("| %s | %s | %d | %s | %d |\n", group, share(n[worth], labelled), n[unimportant], share(n[untrue], labelled), n[unlabelled])
	}
	s.printf("\n")
}

func (s *scorer) printList(title string, items []string) {
	if len(items) == 0 {
		return
	}
	s.printf("%s: %d\n", title, len(items))
	for _, item := range items {
		s.printf("- %s\n", item)
	}
	s.printf("\n")
}
