package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
)

// sampleSize keeps one noisy repository from deciding a round.
const sampleSize = 15

// sample prints warnings on a clone's HEAD as rows to label, each followed by its message and its line.
func (s *scorer) sample(repository string) error {
	c, err := s.open(repository)
	if err != nil {
		return err
	}
	head, err := c.git("", "rev-parse", "HEAD")
	if err != nil {
		return err
	}
	commit := head[:hashLength]
	warnings, err := s.warningsAt(repository, commit)
	if err != nil {
		return err
	}
	// Ordered by a hash, a warning keeps its rank when others come and go.
	slices.SortFunc(warnings, func(a, b finding) int { return bytes.Compare(s.rank(a.place), s.rank(b.place)) })
	drawn := warnings[:min(sampleSize, len(warnings))]
	s.printf("# %s %s: %d of %d warnings\n", repository, commit, len(drawn), len(warnings))
	for _, w := range drawn {
		s.printf("%s\t%s\t%s\t%d\t%s\n#   %s\n", repository, commit, w.Path, w.Line, w.Code, w.Message)
		content, err := os.ReadFile(c.file(w.Path))
		text := lines(string(content))
		if err == nil && w.Line >= 1 && w.Line <= len(text) {
			s.printf("#   > %s\n", text[w.Line-1])
		}
	}
	return nil
}

func (s *scorer) rank(p place) []byte {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d\t%s\t%d\t%s", s.seed, p.Path, p.Line, p.Code))
	return sum[:]
}
