// Package results reads what a test run left behind: JUnit XML, or jamb's .jamb file.
// It does not know which file of the workspace holds a test.
package results

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/archls/archls/index/text"
)

// JambFile is where `pytest --jamb` saves its results.
const JambFile = ".jamb"

// Outcome is how a test ended.
type Outcome string

// The outcomes. An Error is a failure around the test, as in its setup.
const (
	NeverRun Outcome = "never run"
	Skipped  Outcome = "skipped"
	Passed   Outcome = "passed"
	Failed   Outcome = "failed"
	Error    Outcome = "error"
)

// IsFailure reports whether the test failed or had an error.
func (o Outcome) IsFailure() bool { return o == Failed || o == Error }

// Evidence is what a run recorded of one test.
type Evidence struct {
	Outcome  Outcome  `json:"outcome"`
	Actions  []string `json:"actions,omitempty"`
	Expected []string `json:"expected,omitempty"`
	Actual   []string `json:"actual,omitempty"`
	Notes    []string `json:"notes,omitempty"`
	Time     string   `json:"timestamp,omitempty"`
}

// Case is one result. Its names are the runner's own.
type Case struct {
	Suite, Class, Name, File string
	// Suites names the suites around it, outermost first. A Case with no Name is a failure of the last.
	Suites []string
	// NodeID is pytest's name for the test. Only jamb gives it, the ids verified, and a test case id.
	NodeID, ID string
	UIDs       []string
	Evidence
}

// Run is a file of results.
type Run struct {
	Path     string
	Modified time.Time
	Cases    []Case
	// These are empty where the file does not say.
	Date, Tester, Version, Environment, Tools string
}

// Read reads a file of either kind. An error names the file and, where it can, the line.
func Read(path string) (*Run, error) {
	raw, err := os.ReadFile(path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot read the results in %s: %w", path, failure.Err)
	}
	run := &Run{Path: path}
	if info, err := os.Stat(path); err == nil {
		run.Modified = info.ModTime()
	}
	content, err := text.Decode(raw)
	if err != nil { // a test's output may hold any bytes
		content = string(raw)
	}
	switch start := strings.TrimSpace(content); {
	case strings.HasPrefix(start, "<"):
		err = run.readJUnit(content)
	case strings.HasPrefix(start, "{"):
		err = run.readJamb(content)
	case start == "":
		err = fmt.Errorf("%s is empty; did the test run finish?", path)
	default:
		err = fmt.Errorf("%s:1: this is neither JUnit XML nor a %s file", path, JambFile)
	}
	return run, err
}
