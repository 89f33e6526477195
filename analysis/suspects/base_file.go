package suspects

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/input/patch"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/text"
)

// baseFile is a file as the base commit has it, with the lines that point at the bug.
type baseFile struct {
	path  string
	lines []string
	// drift leads from the text that the user's line numbers mean to the committed one.
	drift []patch.Hunk
	// declarations holds the ranges of functions and types.
	declarations []git.Range
	// uses counts the lines of code that hold each name.
	uses        map[string]int
	markedLines []*markedLine
	// ranges are the places of the fix or the frames, for the timeline.
	ranges []weightedRange
	// latest lists the last commits to the file, newest first.
	latest []git.ID
	aside  bool
}

type weightedRange struct {
	git.Range
	weight float64
}

// markedLine is a line that the fix or the trace points at. It counts against whoever wrote it.
type markedLine struct {
	*baseFile
	kind   string
	line   int
	weight float64
	// faulty holds the tokens that the fix takes out of the line, and inserted those that it puts in.
	faulty, inserted []string
	// authors lists who wrote the line, and then who wrote what it was made from.
	authors []author
}

// open reads a file of the base commit. It returns nil if that has no such text. seen is the text that line numbers will mean.
func (r *ranker) open(file, seen string) (*baseFile, error) {
	entry, err := r.past.Lookup(r.base.ID, file)
	if err != nil || !entry.Regular {
		return nil, err
	}
	content, err := r.past.Text(entry.ID)
	if errors.Is(err, source.ErrBinary) || (errors.Is(err, git.ErrMissing) && seen == "") {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	s := &baseFile{path: file, lines: patch.Lines(content), uses: map[string]int{}, aside: r.isAside(file)}
	if seen != content {
		s.drift = patch.Between(seen, content)
	}
	for _, line := range s.lines {
		if !isCode(line) {
			continue
		}
		for _, word := range namesIn(line) {
			s.uses[word]++
		}
	}
	if source.LanguageOf(file) == nil {
		return s, nil
	}
	if facts, _ := r.past.Facts(source.Version{Path: file, ID: entry.ID}); facts != nil { // without them, nearness stands in
		lines := text.NewLines(content)
		for _, d := range facts.Decls {
			if at := (git.Range{First: lines.Number(d.Span.Start) + 1, Last: lines.Number(d.Span.End) + 1}); at.Last > at.First {
				s.declarations = append(s.declarations, at)
			}
		}
	}
	return s, nil
}

// committed returns where a line that the user sees is in the commit, or would be, and whether it is there.
func (s *baseFile) committed(line int) (int, bool) {
	shift := 0
	for _, h := range s.drift {
		if line < h.OldStart {
			break
		} else if line < h.OldStart+len(h.Removed) {
			return h.NewStart, false
		}
		shift += len(h.Added) - len(h.Removed)
	}
	return line + shift, line+shift <= len(s.lines)
}

func (s *baseFile) note(kind string, line int, weight float64) *markedLine {
	c := &markedLine{baseFile: s, kind: kind, line: line, weight: weight}
	s.markedLines = append(s.markedLines, c)
	return c
}

func (s *baseFile) mark(at git.Range, weight float64) {
	at = git.Range{First: max(1, at.First), Last: min(len(s.lines), at.Last)}
	if at.First <= at.Last {
		s.ranges = append(s.ranges, weightedRange{at, weight})
	}
}

const (
	// nearLines stands in for a function where there is none, and farLines bounds a long one.
	nearLines = 12
	farLines  = 100
	// Of the weight of some lines, neighbourShare goes to the nearest on each side, and
	// functionShare, over its distance, to each other line of the function.
	neighbourShare = 0.5
	functionShare  = 0.25
)

// surround notes the code around some lines: the nearest on each side, and the rest of the function,
// above all where it has one of the names. A range that ends before it starts is the gap between two lines.
func (s *baseFile) surround(at git.Range, names []string, neighbour string, weight float64) {
	around, size := git.Range{First: at.First - nearLines, Last: at.Last + nearLines}, math.MaxInt
	for _, d := range s.declarations {
		if d.First <= at.Last && at.First <= d.Last && d.Last-d.First < size {
			around, size = git.Range{First: max(d.First, at.First-farLines), Last: min(d.Last, at.Last+farLines)}, d.Last-d.First
		}
	}
	for _, way := range [][2]int{{at.First - 1, -1}, {at.Last + 1, 1}} {
		distance := 0.0
		for line := way[0]; line >= max(1, around.First) && line <= min(len(s.lines), around.Last); line += way[1] {
			if !isCode(s.lines[line-1]) {
				continue
			}
			distance++
			if distance == 1 {
				s.note(neighbour, line, weight*neighbourShare)
			} else {
				s.note(sameFunction, line, weight/distance*functionShare)
			}
			shared := 0.0
			for _, word := range namesIn(s.lines[line-1]) {
				if _, found := slices.BinarySearch(names, word); found {
					shared += 1 / float64(s.uses[word])
				}
			}
			if shared > 0 {
				s.note(sharesNames, line, weight*min(1, shared))
			}
		}
	}
}

// heaviest returns at most n of some items, by falling weight.
func heaviest[T any](items []T, n int, weight func(T) float64) []T {
	items = slices.Clone(items)
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(weight(b), weight(a)) })
	return items[:min(n, len(items))]
}
