package matrix

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/archls/archls/analysis/requirements"
	"github.com/archls/archls/index/input/results"
	"github.com/archls/archls/index/text"
)

type count struct {
	state string
	n     int
}

func tally[S ~string](found map[S]int, order ...S) (counts []count, total int) {
	for _, state := range order {
		total += found[state]
		if found[state] > 0 {
			counts = append(counts, count{string(state), found[state]})
		}
	}
	return counts, total
}

func rowCounts(m *requirements.Matrix) ([]count, int) {
	found := map[requirements.RowStatus]int{}
	for _, table := range m.Tables {
		for _, row := range table.Rows {
			found[row.Status]++
		}
	}
	return tally(found, requirements.RowPassed, requirements.RowPartial, requirements.RowFailed, requirements.RowSkipped, requirements.RowNotCovered, requirements.RowUntestable)
}

func testCounts(m *requirements.Matrix) ([]count, int) {
	found := map[results.Outcome]int{}
	for _, r := range m.Records {
		found[r.Outcome]++
	}
	return tally(found, results.Passed, results.Failed, results.Error, results.Skipped, results.NeverRun)
}

func spell(counts []count, total int) string {
	var parts []string
	for _, c := range counts {
		parts = append(parts, fmt.Sprint(c.n, " ", c.state))
	}
	if total == 0 {
		return "none"
	}
	return fmt.Sprintf("%d (%s)", total, strings.Join(parts, ", "))
}

func some(names []string, most int) string {
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// fact is a line above the tables.
type fact struct{ label, value string }

func stated(facts ...fact) []fact {
	for i := range facts {
		facts[i].value = text.Plain(facts[i].value)
	}
	return slices.DeleteFunc(facts, func(f fact) bool { return f.value == "" })
}

// about says what was tested, by whom and where.
func about(m *requirements.Matrix) []fact {
	var files []string
	for _, r := range m.Readings {
		files = append(files, filepath.Base(r.Path))
		if lost := len(r.Unmatched) + len(r.Ambiguous); lost > 0 {
			files[len(files)-1] += fmt.Sprintf(" (%d not matched to a test)", lost)
		}
	}
	if len(files) == 0 {
		files = []string{"none given"}
	}
	return stated(fact{"Software version", m.Version}, fact{"Tester", m.Tester}, fact{"Date", m.Date},
		fact{"Environment", m.Environment}, fact{"Test tools", m.Tools}, fact{"Results", some(files, 10)})
}

func totals(m *requirements.Matrix) []fact {
	var rows string
	if !m.OnlyRecords {
		rows = spell(rowCounts(m))
	}
	return stated(fact{"Rows", rows}, fact{"Tests", spell(testCounts(m))})
}

// coverage says what passed, and which requirements fall short, naming at most so many.
func coverage(m *requirements.Matrix, most int) []fact {
	var rate string
	if counts, total := testCounts(m); len(m.Readings) > 0 && total > 0 {
		rate = "0.0%"
		if counts[0].state == string(results.Passed) {
			rate = fmt.Sprintf("%.1f%%", float64(1000*counts[0].n/total)/10) // rounded down, so 100% means all
		}
	}
	return stated(fact{"Pass rate", rate}, fact{"Coverage", fmt.Sprintf("%d of %s with a test", m.Needed-len(m.Uncovered), text.Count(m.Needed, "requirement"))},
		fact{"Without a test", some(m.Uncovered, most)}, fact{"Not all passed", some(m.Unproven, most)}, fact{"In no row", some(m.Untraced, most)},
		fact{"Not read in full", some(m.Broken, most)})
}

const namedInFile = 100

// Summary gives the totals, for a terminal.
func Summary(m *requirements.Matrix) string {
	var out strings.Builder
	for _, f := range slices.Concat(totals(m), coverage(m, 10)) {
		fmt.Fprintf(&out, "%-17s %s\n", f.label, f.value)
	}
	return out.String()
}

func age(d time.Duration) string {
	switch {
	case d < 2*time.Hour:
		return text.Count(max(0, int(d.Minutes())), "minute")
	case d < 48*time.Hour:
		return text.Count(int(d.Hours()), "hour")
	}
	return text.Count(int(d.Hours()/24), "day")
}

// Notices says which results were used, how old they are, and what could not be matched.
func Notices(m *requirements.Matrix, files []requirements.ResultFile, now time.Time) string {
	if len(files) == 0 {
		return "No results, so every linked test is \"never run\". Give --results a JUnit XML or .jamb file.\n"
	}
	var out strings.Builder
	for i, r := range m.Readings {
		ran, err := time.Parse(time.RFC3339, r.Date) // a checkout or a download renews the file's own time
		if err != nil {
			ran = files[i].Modified
		}
		fmt.Fprintf(&out, "Read %s, %s old: %s of linked tests, %d of others\n", text.Plain(r.Path), age(now.Sub(ran)), text.Count(r.Linked, "result"), r.Unlinked)
		warn := func(names []string, what string) {
			if len(names) > 0 {
				fmt.Fprintf(&out, "  %s %s: %s\n", text.Count(len(names), "result"), what, text.Plain(some(slices.Compact(slices.Sorted(slices.Values(names))), 3)))
			}
		}
		warn(r.Unmatched, "left out, matching no test in the workspace")
		warn(r.Ambiguous, "left out, matching tests in several files or methods; have the runner name them")
		warn(r.Absent, "counted, though the test's file is not found")
	}
	return out.String()
}
