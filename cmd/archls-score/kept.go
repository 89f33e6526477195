package main

import "slices"

// kept prints how many real warnings on the repositories used in development the program still gives.
// A warning of any rule on the same line counts, so a finding may move from one rule to another.
func (s *scorer) kept() error {
	rows, err := s.readRows("development.tsv", worth, unimportant, untrue)
	if err != nil {
		return err
	}
	var lost []string
	realWarnings := 0
	checked := map[string]bool{}
	for _, at := range rows {
		revision := at.repository + " " + at.commit
		if at.label != worth || checked[revision] {
			continue
		}
		checked[revision] = true
		warnings, err := s.warningsAt(at.repository, at.commit)
		if err != nil {
			return err
		}
		for p, label := range labelsAt(rows, at) {
			if label != worth {
				continue
			}
			realWarnings++
			onLine := func(w finding) bool { return w.Path == p.Path && w.Line == p.Line }
			if !slices.ContainsFunc(warnings, onLine) {
				lost = append(lost, at.repository+" "+p.String())
			}
		}
	}
	s.printf("Real warnings from development that are kept: %s\n\n", share(realWarnings-len(lost), realWarnings))
	slices.Sort(lost)
	s.printList("Real in development, and no longer given", lost)
	return nil
}
