package main

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
)

// withheldDoc matches a doc that `archls init` binds only in a comment.
var withheldDoc = regexp.MustCompile(`(?m)^( +)# (- )`)

// replay gates the last commits of each repository in replays.tsv, and prints the builds that went red.
func (s *scorer) replay() error {
	repositories, err := s.readRows("replays.tsv")
	if err != nil {
		return err
	}
	rows, err := s.readRows("builds.tsv", worth, unimportant, untrue)
	if err != nil {
		return err
	}
	var details []string
	s.printf("| Replay | Red builds | Worth an edit | Needed no edit | No label |\n|---|--:|--:|--:|--:|\n")
	for _, at := range repositories {
		builds, err := s.replayOne(at)
		if err != nil {
			return err
		}
		red := 0
		n := map[string]int{}
		for _, b := range builds {
			if len(b.warnings) == 0 {
				continue
			}
			red++
			label := unlabelled
			i := slices.IndexFunc(rows, func(r row) bool { return r.repository == at.repository && r.commit == b.commit })
			if i >= 0 {
				label = rows[i].label
			}
			n[label]++
			for _, w := range b.warnings {
				details = append(details, fmt.Sprintf("%s %s (%s) %s %s", at.repository, b.commit, label, w.place, w.Message))
			}
		}
		s.printf("| %s | %d of %d | %d | %d | %d |\n", at.repository, red, len(builds), n[worth], n[unimportant]+n[untrue], n[unlabelled])
	}
	s.printf("\n")
	s.printList("Warnings of red builds", details)
	return nil
}

// A build is the gate's answer on one commit.
type build struct {
	commit   string
	warnings []finding
}

// replayOne sets archls up before the commits and checks each. A red build is accepted
// before the next, as a team would have to, so that one cause is counted once.
func (s *scorer) replayOne(at row) ([]build, error) {
	c, commits, err := s.setUp(at)
	defer c.remove()
	if err != nil {
		return nil, err
	}
	if err := s.accept(c); err != nil {
		return nil, err
	}
	var builds []build
	for _, commit := range commits {
		if err := c.checkout(commit); err != nil {
			return nil, err
		}
		warnings, err := s.warnings(c)
		if err != nil {
			return nil, err
		}
		builds = append(builds, build{commit[:hashLength], warnings})
		if len(warnings) == 0 {
			continue
		}
		if err := s.accept(c); err != nil {
			return nil, err
		}
	}
	return builds, nil
}

// setUp checks out the commit before those of a replay, which it returns, and writes the model of `archls init`
// with all its docs bound. The architecture doc, if one is given, is held too: a review does that.
// The caller removes the clone, since no other measurement may see its model and reviews.
func (s *scorer) setUp(at row) (c clone, commits []string, err error) {
	c, err = s.open(at.repository)
	if err != nil {
		return c, nil, err
	}
	history, err := c.git("", "rev-list", "--first-parent", "--reverse", "--max-count="+strconv.Itoa(s.commits+1), at.commit)
	if err != nil {
		return c, nil, err
	}
	commits = lines(history)
	if err := c.checkout(commits[0]); err != nil {
		return c, nil, err
	}
	model, err := s.archls(c, "init", "--dry-run")
	if err != nil {
		return c, nil, err
	}
	if err := os.WriteFile(c.file("archls.yml"), withheldDoc.ReplaceAll(model, []byte("$1$2")), 0o644); err != nil {
		return c, nil, err
	}
	if at.Path != "" {
		_, err = s.archls(c, "review", c.file(at.Path))
	}
	return c, commits[1:], err
}

// accept reviews every held doc, and puts the findings that are left into the baseline.
func (s *scorer) accept(c clone) error {
	if _, err := s.archls(c, "review", "--all"); err != nil {
		return err
	}
	_, err := s.archls(c, "check", "--write-baseline")
	return err
}
