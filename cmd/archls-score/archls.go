package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A finding is what the scorer reads of `archls check --json`.
type finding struct {
	place
	Severity string `json:"severity"`
	Message  string `json:"message"`
}

// archls runs the program under test in a clone, with a cache that starts empty.
func (s *scorer) archls(c clone, args ...string) ([]byte, error) {
	command := exec.Command(s.program, append(args, "--project", string(c))...)
	command.Env = append(os.Environ(), "ARCHLS_CACHE_DIR="+filepath.Join(s.scratch, "cache"))
	var stderr bytes.Buffer
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("archls %s in %s: %w: %s", strings.Join(args, " "), filepath.Base(string(c)), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return out, nil
}

// warnings returns what would fail a build of the clone as it stands: one finding a place.
func (s *scorer) warnings(c clone) ([]finding, error) {
	out, err := s.archls(c, "check", "--json", "--fail-on", "never")
	if err != nil {
		return nil, err
	}
	var report struct {
		Findings []finding `json:"findings"`
	}
	if err := json.Unmarshal(out, &report); err != nil {
		return nil, fmt.Errorf("reading the output of archls check: %w", err)
	}
	var warnings []finding
	seen := map[place]bool{}
	for _, f := range report.Findings {
		failsBuild := f.Severity == "warning" || f.Severity == "error"
		if failsBuild && !seen[f.place] {
			seen[f.place] = true
			warnings = append(warnings, f)
		}
	}
	return warnings, nil
}

// warningsAt returns the warnings on a commit of a repository, with no set-up.
func (s *scorer) warningsAt(repository, commit string) ([]finding, error) {
	c, err := s.open(repository)
	if err != nil {
		return nil, err
	}
	if err := c.checkout(commit); err != nil {
		return nil, err
	}
	return s.warnings(c)
}
