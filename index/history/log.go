package history

// This file tells which commits changed which files. It runs git twice for a head, however many files are asked about.

import (
	"fmt"
	"slices"

	"github.com/archls/archls/index/git"
)

// maxLogged is how many commits a Log holds.
const maxLogged = 5000

// Log is the latest commits with the files that each changed. It is immutable.
type Log struct {
	question string
	// commits has children before parents. Merges have no Paths, nor has the boundary of a shallow clone.
	commits []git.Commit
	byFile  map[string][]*git.Commit
}

// Log returns the log of HEAD.
func (h *History) Log() (*Log, error) {
	// A clone whose trees cannot be read shows here, with no failure of git.
	if _, err := h.journal(); err != nil {
		return nil, err
	}
	h.logMu.Lock()
	defer h.logMu.Unlock()
	question := fmt.Sprint(h.head, h.boundary)
	if h.log != nil && h.log.question == question {
		return h.log, nil
	}
	commits, err := h.repository.Lineage(h.ctx, h.head, maxLogged)
	if err != nil {
		return nil, err
	}
	plain, err := h.withPaths(slices.DeleteFunc(slices.Clone(commits), func(c git.Commit) bool { return c.Merge || slices.Contains(h.boundary, c.ID) }))
	if err != nil {
		return nil, err
	}
	paths := map[git.ID][]string{}
	for _, commit := range plain {
		paths[commit.ID] = commit.Paths
	}
	log := &Log{question: question, commits: commits, byFile: map[string][]*git.Commit{}}
	for i := range commits {
		commit := &commits[i]
		commit.Paths = paths[commit.ID]
		for _, file := range commit.Paths {
			log.byFile[file] = append(log.byFile[file], commit)
		}
	}
	h.log = log
	return log, nil
}

// Of lists the commits that changed a file, newest first.
func (l *Log) Of(file string) []*git.Commit { return l.byFile[file] }

// Since lists, newest first, the commits that changed a file which counts, and that are neither one of
// bases nor before one. isCut is set if the log ends before any base, so that there may be more.
func (l *Log) Since(bases []git.ID, counts func(file string) bool) (commits []*git.Commit, isCut bool) {
	before := map[git.ID]bool{}
	for _, base := range bases {
		before[base] = true
	}
	isCut = true
	for i := range l.commits {
		commit := &l.commits[i]
		if before[commit.ID] {
			isCut = false
			for _, parent := range commit.Parents {
				before[parent] = true
			}
		} else if slices.ContainsFunc(commit.Paths, counts) {
			commits = append(commits, commit)
		}
	}
	return commits, isCut
}
