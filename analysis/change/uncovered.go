package change

import (
	"maps"
	"slices"
	"strings"

	"github.com/archls/archls/index/input/coverage"
)

// Coverage says which of the added lines a test run reached. Lines that it did not measure, such as comments, do not count.
type Coverage struct {
	Lines     int         `json:"lines"`
	Covered   int         `json:"covered"`
	Uncovered []Uncovered `json:"uncovered"`
	// Unmeasured lists the changed code that the report does not mention.
	Unmeasured []string `json:"unmeasured"`
}

// Uncovered is the added lines of a file that no test reached.
type Uncovered struct {
	Path  string `json:"path"`
	Lines []int  `json:"lines"`
}

// FileMeant returns the one file among some that shares the most of its path's end with a
// path from a report or a stack trace, where it may have any root. One must end in the other,
// unless a folder as well as the name is shared.
func FileMeant(written string, files []string) (string, bool) {
	best, most, tied := "", 0, false
	for _, file := range files {
		shared := sharedComponents(written, file)
		score := 2 * shared
		if shared == strings.Count(file, "/")+1 {
			score++
		} else if shared < min(2, strings.Count(written, "/")+1) {
			continue
		}
		if score > most {
			best, most, tied = file, score, false
		} else if score == most {
			tied = true
		}
	}
	return best, best != "" && !tied
}

// sharedComponents counts the components that two paths end in.
func sharedComponents(a, b string) int {
	first := strings.Split(a, "/")
	second := strings.Split(b, "/")
	shared := 0
	for shared < min(len(first), len(second)) && first[len(first)-1-shared] == second[len(second)-1-shared] {
		shared++
	}
	return shared
}

func (a *analyzer) findUncovered(report coverage.Report) {
	if report == nil {
		return
	}
	measured := a.measuredLines(report)
	a.Coverage = &Coverage{Uncovered: []Uncovered{}, Unmeasured: []string{}}
	for _, e := range a.edits {
		if !e.isCode() || e.Path == "" {
			continue
		} else if measured[e.Path] == nil {
			a.Coverage.Unmeasured = append(a.Coverage.Unmeasured, e.Path)
		}
		missed := Uncovered{Path: e.Path}
		for _, line := range slices.Sorted(maps.Keys(measured[e.Path])) {
			if !e.adds(line) {
				continue
			} else if a.Coverage.Lines++; measured[e.Path][line] {
				a.Coverage.Covered++
			} else {
				missed.Lines = append(missed.Lines, line)
			}
		}
		if len(missed.Lines) > 0 {
			a.Coverage.Uncovered = append(a.Coverage.Uncovered, missed)
		}
	}
}

func (e *edit) adds(line int) bool {
	for _, h := range e.Hunks {
		if h.NewStart <= line && line < h.NewStart+len(h.Added) {
			return true
		}
	}
	return e.Whole
}
