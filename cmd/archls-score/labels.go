package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// The labels of a warning or a red build.
const (
	worth       = "worth"       // a maintainer would edit the doc
	unimportant = "unimportant" // true, and no reason to edit
	untrue      = "false"
)

// The labels of a line that maintainers corrected.
const (
	findable = "findable" // a name, path or value that the repository's history shows to be gone
	prose    = "prose"    // only a reader could tell
)

// A row is one line of a labels file. A file has only the columns that it needs.
type row struct {
	repository, commit string
	place
	label, round string
}

// A place is what ties a warning to its label. Several warnings of one rule on one line count once.
type place struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Code string `json:"code"`
}

func (p place) String() string {
	return fmt.Sprintf("%s:%d [%s]", p.Path, p.Line, p.Code)
}

// readRows reads a file of tab-separated values whose first line names the columns.
// If any labels are given, each row must have one of them.
func (s *scorer) readRows(name string, labels ...string) ([]row, error) {
	content, err := os.ReadFile(filepath.Join(s.labels, name))
	if err != nil {
		return nil, err
	}
	all := lines(strings.ReplaceAll(string(content), "\r\n", "\n"))
	if len(all) == 0 {
		return nil, fmt.Errorf("%s does not name its columns", name)
	}
	columns := strings.Split(all[0], "\t")
	var rows []row
	for i, line := range all[1:] {
		r, err := parseRow(columns, strings.Split(line, "\t"), labels)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, i+2, err)
		}
		if s.only == "" || s.only == r.round || s.only == r.repository {
			rows = append(rows, r)
		}
	}
	return rows, nil
}

func parseRow(columns, values, labels []string) (row, error) {
	if len(values) != len(columns) {
		return row{}, fmt.Errorf("%d values for %d columns", len(values), len(columns))
	}
	cells := map[string]string{}
	for i, column := range columns {
		cells[column] = values[i]
	}
	r := row{repository: cells["repository"], commit: cells["commit"], label: cells["label"], round: cells["round"]}
	r.Path = cells["path"]
	r.Code = cells["code"]
	if len(labels) > 0 && !slices.Contains(labels, r.label) {
		return row{}, fmt.Errorf("the label %q is none of %s", r.label, strings.Join(labels, ", "))
	}
	var err error
	if line, ok := cells["line"]; ok {
		r.Line, err = strconv.Atoi(line)
	}
	return r, err
}

func lines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}
