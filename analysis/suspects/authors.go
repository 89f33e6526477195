package suspects

import (
	"slices"

	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/input/patch"
)

// author is a commit that had a hand in a line.
type author struct {
	git.Blamed
	did editKind
}

// editKind is what a commit did to a line.
type editKind int

const (
	wrote editKind = iota
	// moved leaves the tokens as they were.
	moved
	// placed moves a few lines elsewhere, which changes what runs where.
	placed
	// retouched changes the line, but not in the tokens that the fix takes out.
	retouched
	// altered puts in a token that the fix takes out, or takes out one that it puts in. In a trace, any token may be at fault.
	altered
	// edited changes a line that is only near the bug.
	edited
)

const (
	// mostHops and mostBlames bound how far lines are followed, and how many files each time.
	mostHops   = 3
	mostBlames = 8
	// mostRead bounds the commits whose patches are read at a time, and wideCommit the files read of each.
	mostRead   = 30
	wideCommit = 50
	// mostFollowed, mostRemoved and longHunk bound the work on a huge change: the lines that are
	// followed back, the old lines that each is compared with, and the hunks that are compared whole.
	mostFollowed = 400
	mostRemoved  = 500
	longHunk     = 100
	// leastLikeness is the share of tokens above which a line is taken for an edit of another, and not for a new one.
	leastLikeness = 0.6
	// telling is the length from which a line that goes in one place and comes in another has moved.
	telling = 12
	// fewLines is the most that are moved for a reason of their own, and not along with their function.
	fewLines = 3
	// latestCommits is how many of the last commits to a file count, whatever lines they left.
	latestCommits = 25
	// tipCommits is how many of the last commits of all count, when a fix points at no code.
	tipCommits = 3
)

// place is a file in a commit.
type place struct {
	commit git.ID
	path   string
}

// blameQuery asks who wrote a marked line, which is at another number in an older commit.
type blameQuery struct {
	*markedLine
	at int
}

// findCandidates finds the candidates and all that speaks against them.
func (r *ranker) findCandidates() error {
	steps := []func() error{r.findAuthors, r.findTimeline, r.findLatest, func() (err error) {
		if len(r.baseFiles) > 0 || r.codeless {
			r.recentCommits, err = r.past.RecentCommits(r.base.ID)
		}
		return err
	}}
	if err := r.each(len(steps), func(i int) error { return steps[i]() }); err != nil {
		return err
	}
	r.addLatest()
	r.addSubjects()
	return r.compareWithFix()
}

// findLatest lists the last commits to the files, those of code first.
func (r *ranker) findLatest() error {
	baseFiles := heaviest(r.baseFiles, mostBlames, func(s *baseFile) float64 { return map[bool]float64{false: 1}[s.aside] })
	return r.each(len(baseFiles), func(i int) (err error) {
		baseFiles[i].latest, err = r.past.FileLog(r.base.ID, baseFiles[i].path, latestCommits)
		return err
	})
}

// findAuthors finds whoever wrote each marked line, and whoever wrote what that was made from.
func (r *ranker) findAuthors() error {
	queries := map[place][]blameQuery{}
	var places []place
	var markedLines []*markedLine
	for _, s := range r.baseFiles {
		if len(s.markedLines) > 0 {
			places = append(places, place{r.base.ID, s.path})
			markedLines = append(markedLines, s.markedLines...)
		}
		for _, c := range s.markedLines {
			queries[place{r.base.ID, s.path}] = append(queries[place{r.base.ID, s.path}], blameQuery{c, c.line})
		}
	}
	for hop := 0; len(places) > 0; hop++ {
		followed, err := r.blame(places, queries)
		if err != nil {
			return err
		} else if hop == mostHops {
			break
		}
		if places, queries, err = r.follow(followed); err != nil {
			return err
		}
	}
	for _, c := range markedLines {
		r.attribute(c)
	}
	return nil
}

// blame adds an author to the line of each query. It returns the lines that are worth following further.
func (r *ranker) blame(places []place, queries map[place][]blameQuery) (followed []*markedLine, err error) {
	found := make([]map[int]git.Blamed, len(places))
	err = r.each(len(places), func(i int) (err error) {
		var lines []int
		for _, l := range queries[places[i]] {
			lines = append(lines, l.at)
		}
		slices.Sort(lines)
		found[i], err = r.past.Blame(places[i].commit, places[i].path, lines, r.ignored)
		return err
	})
	for i, p := range places {
		for _, l := range queries[p] {
			if blamed, ok := found[i][l.at]; ok {
				l.authors = append(l.authors, author{Blamed: blamed})
				if !l.aside {
					followed = append(followed, l.markedLine)
				}
			}
		}
	}
	return followed, err
}

// follow works out what its last known author did to each line, and where the line was before.
func (r *ranker) follow(markedLines []*markedLine) ([]place, map[place][]blameQuery, error) {
	markedLines = heaviest(markedLines, mostFollowed, func(c *markedLine) float64 { return c.weight * kinds[c.kind].points })
	var authors []*candidate
	for _, c := range markedLines {
		if by := r.candidate(c.authors[len(c.authors)-1].Commit); !slices.Contains(authors, by) && len(authors) < mostRead {
			authors = append(authors, by)
		}
	}
	if err := r.read(authors); err != nil {
		return nil, nil, err
	}
	var places []place
	queries := map[place][]blameQuery{}
	for _, c := range markedLines {
		last := &c.authors[len(c.authors)-1]
		by := r.candidate(last.Commit)
		did, file, line := by.sourceOf(last.Blamed, c)
		p := place{by.Parent, file}
		if did == wrote || (queries[p] == nil && len(places) == mostBlames) {
			continue
		} else if queries[p] == nil {
			places = append(places, p)
		}
		last.did, queries[p] = did, append(queries[p], blameQuery{c, line})
	}
	return places, queries, nil
}

// read fetches the messages and patches of candidates.
func (r *ranker) read(all []*candidate) error {
	all = slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool { return c.known })
	ids := make([]git.ID, len(all))
	for i, c := range all {
		ids[i] = c.ID
	}
	commits, err := r.past.WithPaths(ids)
	if err != nil {
		return err
	}
	return r.each(len(commits), func(i int) error {
		c := all[i]
		c.Commit, c.known = commits[i], true
		changesCode := slices.ContainsFunc(c.Paths, func(file string) bool { return !r.isAside(file) })
		c.aside = r.inCode && len(c.Paths) > 0 && !changesCode
		var only []string
		if len(c.Paths) > wideCommit {
			for _, s := range r.baseFiles {
				only = append(only, s.path)
			}
		}
		var err error
		if c.patch, err = r.past.Patch(c.ID, only); err != nil { // it is still ranked, by its lines
			r.cannot("The change of `%s` could not be read: %v", c.ID.Short(), err)
		}
		return nil
	})
}

// sourceOf finds the line that a commit made one of its own lines from: the same tokens anywhere, or the most alike in the hunk.
func (c *candidate) sourceOf(written git.Blamed, of *markedLine) (did editKind, file string, line int) {
	i := slices.IndexFunc(c.patch, func(f *patch.File) bool { return f.Path == written.Path })
	if i < 0 || written.Path == "" {
		return wrote, "", 0
	}
	own := c.patch[i]
	i = slices.IndexFunc(own.Hunks, func(h patch.Hunk) bool { return h.NewStart <= written.Line && written.Line < h.NewStart+len(h.Added) })
	if i < 0 {
		return wrote, "", 0
	}
	hunk := own.Hunks[i]
	content := hunk.Added[written.Line-hunk.NewStart]
	now, best := tokensOf(content), leastLikeness
	var then []string
	for i, old := range hunk.Removed[:min(len(hunk.Removed), mostRemoved)] {
		if tokens := tokensOf(old); likeness(now, tokens) > best {
			best = likeness(now, tokens)
			then = tokens
			line = hunk.OldStart + i
		}
	}
	if line > 0 && form(hunk.Removed[line-hunk.OldStart]) == form(content) {
		return moved, own.OldPath, line
	}
	wrappedAnew := len(hunk.Removed) > 0 && len(hunk.Added) < longHunk && slices.Equal(tokensOf(hunk.Removed...), tokensOf(hunk.Added...))
	if wrappedAnew {
		return moved, own.OldPath, hunk.OldStart + (written.Line-hunk.NewStart)*len(hunk.Removed)/len(hunk.Added)
	}
	if from, ok := c.removed()[form(content)]; ok && len(form(content)) >= telling {
		if len(hunk.Added) <= fewLines {
			return placed, from.Path, from.Line
		}
		return moved, from.Path, from.Line
	}
	switch {
	case line == 0:
		return wrote, "", 0
	case of.kind != changed && of.kind != inTrace:
		return edited, own.OldPath, line
	case of.kind == inTrace || meet(without(now, then), of.faulty) || meet(without(then, now), of.inserted):
		return altered, own.OldPath, line
	}
	return retouched, own.OldPath, line
}

// removed maps the form of each line that the commit removed to its place in the parent.
func (c *candidate) removed() map[string]git.Blamed {
	if c.gone == nil {
		c.gone = map[string]git.Blamed{}
		for _, f := range c.patch {
			for _, h := range f.Hunks {
				for i, line := range h.Removed {
					c.gone[form(line)] = git.Blamed{Path: f.OldPath, Line: h.OldStart + i}
				}
			}
		}
	}
	return c.gone
}
