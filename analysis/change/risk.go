package change

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
)

// Levels lists the levels of risk, rising. They start at 0, 30 and 60.
var Levels = []string{"low", "medium", "high"}

// Risk is a rough score from 0 to 100: the sum of its factors. The weights are a judgement, not a measurement.
type Risk struct {
	Score   int      `json:"score"`
	Level   string   `json:"level"`
	Factors []Factor `json:"factors"`
}

// Reaches reports whether the risk is at or above a level.
func (r Risk) Reaches(level string) bool {
	return slices.Contains(Levels, level) && slices.Index(Levels, r.Level) >= slices.Index(Levels, level)
}

const (
	// hotspotFixes is how many fixes make a file a hotspot.
	hotspotFixes = 3
	// Each search for a test costs a walk of the graph. mostUntested files reach the factor's cap, and no more than mostSearched are tried.
	mostUntested, mostSearched = 4, 200
)

const strandedWords = "a file moved or went, and these importers have not followed: %s"

func (a *analyzer) score() {
	r := Risk{Factors: []Factor{}}
	add := func(name string, points, most int, format string, args ...any) {
		points = min(points, most, 100-r.Score)
		if points > 0 {
			r.Factors = append(r.Factors, Factor{name, points, fmt.Sprintf(format, args...)})
			r.Score += points
		}
	}
	var code, untested []string
	lines, testChanged := 0, false
	for _, e := range a.edits {
		testChanged = testChanged || (e.file.Test && !e.file.Cosmetic)
		if e.isCode() {
			code = append(code, e.Name())
			lines += e.file.Added + e.file.Removed
			if len(untested) < mostUntested && len(code) < mostSearched && a.lacksTest(e.Path) {
				untested = append(untested, e.Path)
			}
		}
	}
	add("dependents", a.Dependents.Direct+a.Dependents.Transitive/10, 25, "dependents: %d direct, %d transitive", a.Dependents.Direct, a.Dependents.Transitive)
	var broken []string
	for _, s := range a.Symbols {
		if len(s.MayBreak) > 0 {
			broken = append(broken, s.Name)
		}
	}
	add("signatures", 7*len(broken), 20, "changed or removed, with users that were not touched: %s", few(broken))
	add("moves", 7*len(sorted(a.stranded)), 20, strandedWords, few(sorted(a.stranded)))
	if c := a.Coverage; c != nil && c.Covered < c.Lines {
		add("uncovered", 5+25*(c.Lines-c.Covered)/c.Lines, 30, "changed lines not covered: %d of %d", c.Lines-c.Covered, c.Lines)
	}
	add("untested", 8*len(untested), 30, "no test reaches %s", few(untested))
	if lines > 0 && !testChanged {
		add("no-test-changed", 10, 10, "code changed, and no test did")
	}
	hot := a.hotspots(code)
	add("hotspots", 8*len(hot), 15, "fixed %d times or more before: %s", hotspotFixes, few(hot))
	add("co-changes", 3*len(a.CoChanges), 9, "files that usually change with these and did not: %d", len(a.CoChanges))
	add("size", len(code)/5+lines/100, 15, "lines of code changed: %d; files: %d", lines, len(code))
	if len(a.reverts()) > 0 {
		add("revert", 5, 5, "it reverts a commit")
	}
	r.Level = Levels[min(r.Score/30, 2)]
	a.Risk = r
}

// wantsTest leaves out the code that projects do not test.
func wantsTest(name string) bool {
	return !lang.InFolder(name, "examples", "example", "samples", "scripts", "docs", "bench", "benchmarks") &&
		!source.IsHeader(name) && !strings.Contains(name, ".config.") && !strings.HasSuffix(name, ".d.ts") && path.Base(name) != "setup.py"
}

// lacksTest reports whether no test reaches a file that wants one. A coverage report that measures it knows better.
func (a *analyzer) lacksTest(name string) bool {
	f := a.File(name)
	unmeasured := a.Coverage == nil || slices.Contains(a.Coverage.Unmeasured, name)
	return f != nil && f.Facts != nil && wantsTest(name) && unmeasured && !impact.IsTested(a.Snapshot, name)
}

func (a *analyzer) hotspots(files []string) []string {
	fixes := map[string]int{}
	for _, commit := range a.recentCommits {
		if len(commit.Paths) <= sweep && IsFix(commit.Subject) {
			for _, name := range commit.Paths {
				fixes[name]++
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(files), func(name string) bool { return fixes[name] < hotspotFixes })
}

func few(names []string) string {
	const most = 3
	words := "`" + strings.Join(names[:min(len(names), most)], "`, `") + "`"
	if len(names) > most {
		words += " and more"
	}
	return words
}
