package suspects

import (
	"math"
	"regexp"
	"slices"

	"github.com/archls/archls/analysis/change"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/input/patch"
)

// mostFiles bounds the files that are blamed.
const mostFiles = 40

// readFix finds the lines that a fix points at.
func (r *ranker) readFix(d *index.Diff) error {
	for _, gap := range change.Summarize(d).Gaps {
		r.cannot("%s", gap)
	}
	files := slices.DeleteFunc(slices.Clone(d.Files), func(f *index.FileDiff) bool { return f.OldPath == "" || f.Opaque || (!f.Whole && len(f.Hunks) == 0) })
	if len(files) > mostFiles {
		r.cannot("Only %d of the %d files were read; name those that hold the fix", mostFiles, len(files))
		files = heaviest(files, mostFiles, func(f *index.FileDiff) float64 { return map[bool]float64{false: 1}[r.isAside(f.OldPath)] })
	}
	baseFiles := make([]*baseFile, len(files))
	if err := r.each(len(files), func(i int) (err error) {
		baseFiles[i], err = r.open(files[i].OldPath, files[i].OldText())
		return err
	}); err != nil {
		return err
	}
	r.inCode = slices.ContainsFunc(files, func(f *index.FileDiff) bool { return !r.isAside(f.OldPath) })
	r.codeless = !r.inCode && slices.ContainsFunc(d.Files, func(f *index.FileDiff) bool { return len(f.Hunks) > 0 })
	for _, f := range d.Files {
		for _, h := range f.Hunks {
			r.wording.read(!r.inCode || !r.isAside(f.Name()), slices.Concat(h.Added, h.Removed)...)
		}
	}
	for i, s := range baseFiles {
		if s == nil {
			continue
		}
		r.baseFiles, s.aside = append(r.baseFiles, s), s.aside && r.inCode
		if files[i].Whole {
			s.readWhole()
		}
		lost := false
		for _, h := range files[i].Hunks {
			lost = !r.readHunk(s, h, 1/math.Sqrt(float64(len(files[i].Hunks)))) || lost
		}
		if lost {
			r.cannot("The fix changes lines of `%s` that `%s` lacks; if the fix is committed, give the commit before it as the base", s.path, r.base.ID.Short())
		}
	}
	return nil
}

func (s *baseFile) readWhole() {
	for i, line := range s.lines {
		if isCode(line) {
			s.note(inFile, i+1, 1/float64(len(s.lines)))
		}
	}
	s.mark(git.Range{First: 1, Last: len(s.lines)}, 1)
}

// readHunk reports whether the base has all the lines that the hunk removes.
func (r *ranker) readHunk(s *baseFile, h patch.Hunk, weight float64) bool {
	code := func(lines []string) []string {
		return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !isCode(line) })
	}
	removed, added := code(h.Removed), code(h.Added)
	before, after := tokensOf(removed...), tokensOf(added...)
	if slices.Equal(before, after) { // only comments, imports or layout, which may yet be all of the fix
		weight, removed = weight*minorHunk, h.Removed
	}
	faulty := without(before, after)
	inserted := without(after, before)
	whole := true
	for i, content := range h.Removed {
		line, found := s.committed(h.OldStart + i)
		whole = whole && found
		if found && slices.Contains(removed, content) {
			c := s.note(changed, line, weight/float64(len(removed)))
			c.faulty, c.inserted = faulty, inserted
		}
	}
	first, _ := s.committed(h.OldStart)
	at := git.Range{First: first, Last: first + len(h.Removed) - 1}
	neighbour := besideChange
	names := namesIn(append(added, removed...)...)
	if len(removed) == 0 {
		neighbour = besideAddition
	}
	s.surround(at, names, neighbour, weight)
	if len(h.Removed) == 0 {
		at = git.Range{First: first - 1, Last: first}
	}
	if s.aside {
		s.mark(at, 0)
		return whole
	}
	s.mark(at, weight)
	for _, line := range added {
		if len(namesIn(line)) > 0 && !slices.ContainsFunc(removed, func(old string) bool { return form(old) == form(line) }) {
			r.added[form(line)] = true
		}
	}
	return whole
}

var trailer = regexp.MustCompile(`(?im)^(?:Fixes:|This reverts commit)\s+([0-9a-f]{7,64})\b`)

// readTrailers takes the word of a fix that names the commit at fault.
func (r *ranker) readTrailers(commits []git.Commit) {
	for _, commit := range commits {
		for _, match := range trailer.FindAllStringSubmatch(commit.Body, -1) {
			named, err := r.past.Resolve(match[1])
			if err == nil && !slices.ContainsFunc(commits, func(own git.Commit) bool { return own.ID == named.ID }) {
				r.candidate(named.ID).add(namedByFix, 1, nil)
			}
		}
	}
}
