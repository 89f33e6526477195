package results

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

type jambResults struct {
	Version  int
	Coverage map[string]struct {
		Tests []struct {
			NodeID   string   `json:"test_nodeid"`
			Outcome  Outcome  `json:"test_outcome"`
			Actions  []string `json:"test_actions"`
			Expected []string `json:"expected_results"`
			Actual   []string `json:"actual_results"`
			Notes    []string `json:"notes"`
			Time     string   `json:"execution_timestamp"`
		} `json:"linked_tests"`
	}
	IDs      map[string]string `json:"manual_tc_ids"`
	Metadata struct {
		Version     string `json:"software_version"`
		Tester      string `json:"tester_id"`
		Date        string `json:"execution_timestamp"`
		Environment struct {
			OS                 string            `json:"os_name"`
			Release            string            `json:"os_version"`
			Python             string            `json:"python_version"`
			Tools              map[string]string `json:"test_tools"`
			Platform, Hostname string
		}
	}
}

func (r *Run) readJamb(content string) error {
	var file jambResults
	err := json.Unmarshal([]byte(content), &file)
	line := func(offset int64) int { return 1 + strings.Count(content[:min(int(offset), len(content))], "\n") }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s:%d: bad JSON: %w", r.Path, line(syntax.Offset), err)
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s:%d: in a %s file, `%s` is no %s", r.Path, line(wrong.Offset), JambFile, wrong.Field, wrong.Value)
	} else if file.Coverage == nil {
		return fmt.Errorf("%s: this JSON has no `coverage`, so it is no %s file; give that or JUnit XML", r.Path, JambFile)
	} else if file.Version != 1 && file.Version != 2 {
		return fmt.Errorf("%s: archls reads versions 1 and 2 of a %s file, and this is version %d", r.Path, JambFile, file.Version)
	}
	at := map[string]int{}
	for _, uid := range slices.Sorted(maps.Keys(file.Coverage)) {
		for _, t := range file.Coverage[uid].Tests {
			outcome := cmp.Or(t.Outcome, NeverRun)
			if !slices.Contains([]Outcome{NeverRun, Skipped, Passed, Failed, Error}, outcome) {
				return fmt.Errorf("%s: under %s, %s has the unknown outcome `%s`", r.Path, uid, t.NodeID, outcome)
			} else if t.NodeID == "" {
				return fmt.Errorf("%s: a test under %s has no `test_nodeid`", r.Path, uid)
			}
			if _, seen := at[t.NodeID]; !seen {
				at[t.NodeID] = len(r.Cases)
				r.Cases = append(r.Cases, Case{NodeID: t.NodeID, ID: file.IDs[t.NodeID], Evidence: Evidence{outcome, t.Actions, t.Expected, t.Actual, t.Notes, t.Time}})
			}
			c := &r.Cases[at[t.NodeID]]
			c.UIDs = append(c.UIDs, uid)
		}
	}
	about, machine := file.Metadata, file.Metadata.Environment
	r.Date, r.Version = about.Date, about.Version
	if about.Tester != "Unknown" {
		r.Tester = about.Tester
	}
	if machine.OS != "" {
		r.Environment = fmt.Sprintf("%s %s, %s, Python %s, %s", machine.OS, machine.Release, machine.Platform, machine.Python, machine.Hostname)
	}
	var tools []string
	for _, name := range slices.Sorted(maps.Keys(machine.Tools)) {
		tools = append(tools, name+" "+machine.Tools[name])
	}
	r.Tools = strings.Join(tools, ", ")
	return nil
}
