package main

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"time"
)

// reviews prints, for the set-up of each replay, the size of the reviews and the CPU time of the first `review --all`.
func (s *scorer) reviews() error {
	repositories, err := s.readRows("replays.tsv")
	if err != nil {
		return err
	}
	s.printf("| Reviews | Held docs | Lines | CPU of the first `review --all` | CPU of a cold check |\n|---|--:|--:|--:|--:|\n")
	for _, at := range repositories {
		if err := s.reviewOne(at); err != nil {
			return err
		}
	}
	s.printf("\n")
	return nil
}

func (s *scorer) reviewOne(at row) error {
	c, _, err := s.setUp(at)
	defer c.remove()
	if err != nil {
		return err
	}
	check, err := s.cold(c, "check", "--fail-on", "never")
	if err != nil {
		return err
	}
	review, err := s.cold(c, "review", "--all")
	if err != nil {
		return err
	}
	docs, size, err := countReviews(os.DirFS(c.file(".archls/reviews")))
	if err != nil {
		return err
	}
	s.printf("| %s | %d | %d | %.1f s | %.1f s |\n", at.repository, docs, size, review.Seconds(), check.Seconds())
	return nil
}

// cold returns the CPU time of a command that finds no cache.
func (s *scorer) cold(c clone, args ...string) (time.Duration, error) {
	if err := os.RemoveAll(s.cache()); err != nil {
		return 0, err
	}
	_, took, err := s.timed(c, args...)
	return took, err
}

// countReviews counts the reviews in a folder, and their lines.
func countReviews(folder fs.FS) (docs, size int, err error) {
	err = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path.Ext(name) != ".review" {
			return err
		}
		content, err := fs.ReadFile(folder, name)
		docs++
		size += bytes.Count(content, []byte("\n"))
		return err
	})
	return docs, size, err
}
