package suspects

import (
	"slices"

	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/input/patch"
)

// author is a commit that had a hand in a line.
type author struct {
	git.Blamed
	did deed
}

// deed is what a commit did to a line.
type deed int

const (
	wrote deed = iota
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

// lead is a line whose author is to be found for a clue.
type lead struct {
	*clue
	at int
}

// investigate finds the candidates and all that speaks against them.
func (q *inquiry) investigate() error {
	steps := []func() error{q.findAuthors, q.findTimeline, q.findLatest, func() (err error) {
		if len(q.scenes) > 0 || q.codeless {
			q.recentCommits, err = q.past.RecentCommits(q.base.ID)
		}
		return err
	}}
	if err := q.each(len(steps), func(i int) error { return steps[i]() }); err != nil {
		return err
	}
	q.chargeLatest()
	q.chargeSubjects()
	return q.compareWithFix()
}

// findLatest lists the last commits to the files, those of code first.
func (q *inquiry) findLatest() error {
	scenes := heaviest(q.scenes, mostBlames, func(s *scene) float64 { return map[bool]float64{false: 1}[s.aside] })
	return q.each(len(scenes), func(i int) (err error) {
		scenes[i].latest, err = q.past.FileLog(q.base.ID, scenes[i].path, latestCommits)
		return err
	})
}

// findAuthors charges whoever wrote the line of each clue, and whoever wrote what that was made from.
func (q *inquiry) findAuthors() error {
	leads := map[place][]lead{}
	var places []place
	var clues []*clue
	for _, s := range q.scenes {
		if len(s.clues) > 0 {
			places = append(places, place{q.base.ID, s.path})
			clues = append(clues, s.clues...)
		}
		for _, c := range s.clues {
			leads[place{q.base.ID, s.path}] = append(leads[place{q.base.ID, s.path}], lead{c, c.line})
		}
	}
	for hop := 0; len(places) > 0; hop++ {
		followed, err := q.blame(places, leads)
		if err != nil {
			return err
		} else if hop == mostHops {
			break
		}
		if places, leads, err = q.follow(followed); err != nil {
			return err
		}
	}
	for _, c := range clues {
		q.charge(c)
	}
	return nil
}

// blame adds an author to the clue of each lead. It returns the clues that are worth following further.
func (q *inquiry) blame(places []place, leads map[place][]lead) (followed []*clue, err error) {
	found := make([]map[int]git.Blamed, len(places))
	err = q.each(len(places), func(i int) (err error) {
		var lines []int
		for _, l := range leads[places[i]] {
			lines = append(lines, l.at)
		}
		slices.Sort(lines)
		found[i], err = q.past.Blame(places[i].commit, places[i].path, lines, q.ignored)
		return err
	})
	for i, p := range places {
		for _, l := range leads[p] {
			if blamed, ok := found[i][l.at]; ok {
				l.authors = append(l.authors, author{Blamed: blamed})
				if !l.aside {
					followed = append(followed, l.clue)
				}
			}
		}
	}
	return followed, err
}

// follow works out what its last known author did to each clue's line, and where the line was before.
func (q *inquiry) follow(clues []*clue) ([]place, map[place][]lead, error) {
	clues = heaviest(clues, 400, func(c *clue) float64 { return c.weight * kinds[c.kind].points })
	var authors []*candidate
	for _, c := range clues {
		if by := q.candidate(c.authors[len(c.authors)-1].Commit); !slices.Contains(authors, by) && len(authors) < mostRead {
			authors = append(authors, by)
		}
	}
	if err := q.read(authors); err != nil {
		return nil, nil, err
	}
	var places []place
	leads := map[place][]lead{}
	for _, c := range clues {
		last := &c.authors[len(c.authors)-1]
		by := q.candidate(last.Commit)
		did, file, line := by.sourceOf(last.Blamed, c)
		p := place{by.Parent, file}
		if did == wrote || (leads[p] == nil && len(places) == mostBlames) {
			continue
		} else if leads[p] == nil {
			places = append(places, p)
		}
		last.did, leads[p] = did, append(leads[p], lead{c, line})
	}
	return places, leads, nil
}

// read fetches the messages and patches of candidates.
func (q *inquiry) read(all []*candidate) error {
	all = slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool { return c.known })
	ids := make([]git.ID, len(all))
	for i, c := range all {
		ids[i] = c.ID
	}
	commits, err := q.past.WithPaths(ids)
	if err != nil {
		return err
	}
	return q.each(len(commits), func(i int) error {
		c := all[i]
		c.Commit, c.known = commits[i], true
		changesCode := slices.ContainsFunc(c.Paths, func(file string) bool { return !isAside(file) })
		c.aside = q.inCode && len(c.Paths) > 0 && !changesCode
		var only []string
		if len(c.Paths) > wideCommit {
			for _, s := range q.scenes {
				only = append(only, s.path)
			}
		}
		var err error
		if c.patch, err = q.past.Patch(c.ID, only); err != nil { // it is still ranked, by its lines
			q.cannot("The change of `%s` could not be read: %v", c.ID.Short(), err)
		}
		return nil
	})
}

// sourceOf finds the line that a commit made one of its own lines from: the same tokens anywhere, or the most alike in the hunk.
func (c *candidate) sourceOf(written git.Blamed, of *clue) (did deed, file string, line int) {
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
	now, best := tokensOf(content), 0.6
	var then []string
	for i, old := range hunk.Removed[:min(len(hunk.Removed), 500)] {
		if tokens := tokensOf(old); likeness(now, tokens) > best {
			best = likeness(now, tokens)
			then = tokens
			line = hunk.OldStart + i
		}
	}
	if line > 0 && form(hunk.Removed[line-hunk.OldStart]) == form(content) {
		return moved, own.OldPath, line
	}
	if len(hunk.Removed) > 0 && len(hunk.Added) < 100 && slices.Equal(tokensOf(hunk.Removed...), tokensOf(hunk.Added...)) { // wrapped anew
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
	case of.kind == inTrace || meet(without(now, then), of.faulty) || meet(without(then, now), of.cure):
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
