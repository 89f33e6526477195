package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

// seeds changes each symbol that a held doc names, in each way that fits it, and prints how many changes get a warning.
func (s *scorer) seeds() error {
	repositories, err := s.readRows("replays.tsv")
	if err != nil {
		return err
	}
	var missed []string
	s.printf("| Seeded changes caught |")
	for _, m := range mutations {
		s.printf(" %s |", m.name)
	}
	s.printf("\n|---|%s\n", strings.Repeat("--:|", len(mutations)))
	for _, at := range repositories {
		misses, err := s.seedOne(at)
		if err != nil {
			return err
		}
		missed = append(missed, misses...)
	}
	s.printf("\n")
	s.printList("Seeded changes with no warning", missed)
	return nil
}

// seedOne prints a repository's rows, and returns the changes that got no warning.
func (s *scorer) seedOne(at row) (missed []string, err error) {
	c, _, err := s.setUp(at)
	defer c.remove()
	if err != nil {
		return nil, err
	}
	if err := s.accept(c); err != nil {
		return nil, err
	}
	symbols, err := s.namedSymbols(c)
	if err != nil {
		return nil, err
	}
	names := []string{at.repository}
	plain := []string{at.repository + ", plain words"}
	for _, m := range mutations {
		var ofNames, ofPlain seedCounts
		for _, batch := range batchesOf(m.seed(symbols)) {
			warnings, err := s.warningsWith(c, batch)
			if err != nil {
				return nil, err
			}
			for _, one := range batch {
				counts := &ofNames
				if one.isPlain() {
					counts = &ofPlain
				}
				counts.seeded++
				if slices.ContainsFunc(warnings, one.isSubjectOf) {
					counts.caught++
				} else {
					missed = append(missed, fmt.Sprintf("%s %s#%s (%s), named at %s", at.repository, one.path, one.symbol, m.name, one.mentions[0]))
				}
			}
		}
		names = append(names, share(ofNames.caught, ofNames.seeded))
		plain = append(plain, share(ofPlain.caught, ofPlain.seeded))
	}
	s.printf("| %s |\n| %s |\n", strings.Join(names, " | "), strings.Join(plain, " | "))
	return missed, nil
}

type seedCounts struct{ seeded, caught int }

// A seed is one change to one symbol.
type seed struct {
	*namedSymbol
	changed string // its whole file
}

// batchesOf groups the seeds that one check can judge together: no two share a file, a name or a type.
func batchesOf(seeds []seed) (batches [][]seed) {
	for _, one := range seeds {
		clashes := func(other seed) bool {
			return other.path == one.path || other.name() == one.name() || other.top() == one.top()
		}
		i := slices.IndexFunc(batches, func(batch []seed) bool { return !slices.ContainsFunc(batch, clashes) })
		if i < 0 {
			batches = append(batches, []seed{one})
		} else {
			batches[i] = append(batches[i], one)
		}
	}
	return batches
}

// warningsWith returns the warnings on the docs that name some symbols, while those are changed.
func (s *scorer) warningsWith(c clone, batch []seed) ([]finding, error) {
	docs := map[string]bool{}
	for _, one := range batch {
		if err := os.WriteFile(c.file(one.path), []byte(one.changed), 0o644); err != nil {
			return nil, err
		}
		for _, m := range one.mentions {
			docs[c.file(m.doc)] = true
		}
	}
	warnings, err := s.failures(c, slices.Sorted(maps.Keys(docs))...)
	if err != nil {
		return nil, err
	}
	for _, one := range batch {
		if err := os.WriteFile(c.file(one.path), []byte(one.source), 0o644); err != nil {
			return nil, err
		}
	}
	return warnings, nil
}
