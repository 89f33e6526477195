package main

import (
	"fmt"
	"slices"
)

// recall prints how many corrected lines get a warning just before their correction.
// A row names the correcting commit, and the line as it stood in that commit's parent.
func (s *scorer) recall() error {
	rows, err := s.readRows("corrections.tsv", findable, prose)
	if err != nil {
		return err
	}
	all, caught := map[string]int{}, map[string]int{}
	var missed []string
	var warnings []finding
	checked := ""
	for _, r := range rows {
		if r.commit != checked {
			warnings, err = s.warningsAt(r.repository, r.commit+"^")
			if err != nil {
				return err
			}
			checked = r.commit
		}
		all[r.label]++
		onLine := func(w finding) bool { return w.Path == r.Path && w.Line == r.Line }
		if slices.ContainsFunc(warnings, onLine) {
			caught[r.label]++
		} else if r.label == findable {
			missed = append(missed, fmt.Sprintf("%s %s^ %s:%d (%s)", r.repository, r.commit, r.Path, r.Line, r.Code))
		}
	}
	s.printf("Corrected lines with a warning: %s\n", share(caught[findable]+caught[prose], len(rows)))
	s.printf("Of those that a rule could find: %s\n\n", share(caught[findable], all[findable]))
	s.printList("Missed, though a rule could find them", missed)
	return nil
}
