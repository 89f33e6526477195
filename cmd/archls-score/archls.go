package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A finding is what the scorer reads of `archls check --json`.
type finding struct {
	place
	EndLine  int    `json:"end_line"`
	Severity string `json:"severity"`
	Message  string `json:"message"`
}

func (f finding) fails() bool { return f.Severity == "warning" || f.Severity == "error" }

// lastLine differs from Line where a link's text runs over the end of a line.
func (f finding) lastLine() int { return max(f.Line, f.EndLine) }

func (s *scorer) cache() string { return filepath.Join(s.scratch, "cache") }

// command prepares a run of the program under test, with a cache that starts empty.
func (s *scorer) command(args ...string) *exec.Cmd {
	command := exec.Command(s.program, args...)
	command.Env = append(os.Environ(), "ARCHLS_CACHE_DIR="+s.cache())
	return command
}

// archls runs the program under test in a clone.
func (s *scorer) archls(c clone, args ...string) ([]byte, error) {
	out, _, err := s.timed(c, args...)
	return out, err
}

// timed also returns the CPU time of a run, with that of the git processes that it waited for.
func (s *scorer) timed(c clone, args ...string) ([]byte, time.Duration, error) {
	command := s.command(append(args, "--project", string(c))...)
	var stderr bytes.Buffer
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		return nil, 0, fmt.Errorf("archls %s in %s: %w: %s", strings.Join(args, " "), filepath.Base(string(c)), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return out, command.ProcessState.UserTime() + command.ProcessState.SystemTime(), nil
}

// findings returns all that a check of some paths, or of the whole clone, reports.
func (s *scorer) findings(c clone, paths ...string) ([]finding, error) {
	out, err := s.archls(c, append([]string{"check", "--json", "--fail-on", "never"}, paths...)...)
	if err != nil {
		return nil, err
	}
	var report struct {
		Findings []finding `json:"findings"`
	}
	if err := json.Unmarshal(out, &report); err != nil {
		return nil, fmt.Errorf("reading the output of archls check: %w", err)
	}
	return report.Findings, nil
}

// failures returns what would fail a check of some paths, or of the whole clone.
func (s *scorer) failures(c clone, paths ...string) ([]finding, error) {
	findings, err := s.findings(c, paths...)
	return slices.DeleteFunc(findings, func(f finding) bool { return !f.fails() }), err
}

// warnings returns what would fail a build of the clone as it stands: one finding a place.
func (s *scorer) warnings(c clone) ([]finding, error) {
	failures, err := s.failures(c)
	var warnings []finding
	seen := map[place]bool{}
	for _, f := range failures {
		if !seen[f.place] {
			seen[f.place] = true
			warnings = append(warnings, f)
		}
	}
	return warnings, err
}

// warningsAt returns the warnings on a commit of a repository, with no set-up.
func (s *scorer) warningsAt(repository, commit string) ([]finding, error) {
	c, err := s.openAt(repository, commit)
	if err != nil {
		return nil, err
	}
	return s.warnings(c)
}

// findingsAt also returns the infos.
func (s *scorer) findingsAt(repository, commit string) ([]finding, error) {
	c, err := s.openAt(repository, commit)
	if err != nil {
		return nil, err
	}
	return s.findings(c)
}
