package requirements

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/input/results"
	"github.com/archls/archls/index/requirement"
)

// MatrixOptions says what a matrix is made from, and what it shows.
type MatrixOptions struct {
	Results []ResultFile
	// From is the first document; by default the first without parents.
	From                   string
	Ancestors, OnlyRecords bool
	Tester, Version        string
}

// Matrix is the trace matrix and the test records.
type Matrix struct {
	Version, Tester, Date, Environment, Tools string
	Readings                                  []Reading
	Ancestors, OnlyRecords                    bool
	// Extras holds the headers of the configured columns.
	Extras  []string
	Tables  []MatrixTable
	Records []*Record
	// Untraced lists the requirements that are in no row. Broken lists the files that could not be read in full.
	Untraced, Broken []string
	// Of the requirements that need a test, Uncovered lists those with none, and Unproven those with one that did not pass.
	Needed              int
	Uncovered, Unproven []string
}

// MatrixTable is one path of documents, from the first to a leaf.
type MatrixTable struct {
	Documents []string
	Rows      []MatrixRow
}

// MatrixRow is one chain of items. Its slices are shared with other rows.
type MatrixRow struct {
	// Items has an entry for each document, which is nil after the chain's end.
	Items             []*requirement.Item
	Ancestors, Extras []string
	Review            ReviewState
	// SuspectLinks names the parents in the chain to which their child's link is not verified.
	SuspectLinks []string
	Tests        []*Record
	Status       RowStatus
}

// RowStatus sums up the tests of a row.
type RowStatus string

// The statuses, as jamb spells them.
const (
	RowPassed     RowStatus = "Passed"
	RowPartial    RowStatus = "Partial"
	RowFailed     RowStatus = "Failed"
	RowSkipped    RowStatus = "Skipped"
	RowNotCovered RowStatus = "Not Covered"
	RowUntestable RowStatus = "N/A"
)

// Paths multiply where documents or items have several parents.
const (
	mostTables = 500
	mostRows   = 200_000
	mostSteps  = 5_000_000
)

// inMatrix reports whether an item exists, is active and is not excluded.
func inMatrix(snapshot *index.Snapshot, it *requirement.Item) bool {
	c := snapshot.Requirements()
	return it != nil && it.Active && !c.Settings.Excludes(it.UID) && !c.Settings.Excludes(c.DocumentOf(c.Path(it.UID)).Prefix.Value)
}

// NewMatrix makes the matrix of a workspace.
func NewMatrix(snapshot *index.Snapshot, options MatrixOptions) (*Matrix, error) {
	catalog := snapshot.Requirements()
	if len(catalog.Documents) == 0 {
		return nil, errors.New("this workspace has no requirements; a document of them is a folder with a " + requirement.DocumentFile)
	}
	m := &Matrix{Version: options.Version, Tester: options.Tester, Ancestors: options.Ancestors, OnlyRecords: options.OnlyRecords}
	for _, run := range options.Results {
		m.Version = cmp.Or(m.Version, run.Version)
		m.Tester = cmp.Or(m.Tester, run.Tester)
		m.Date = cmp.Or(m.Date, run.Date)
		m.Environment = cmp.Or(m.Environment, run.Environment)
		m.Tools = cmp.Or(m.Tools, run.Tools)
	}
	m.Version = cmp.Or(m.Version, catalog.Settings.SoftwareVersion)
	m.Records, m.Readings = gatherRecords(snapshot, options.Results)
	for _, f := range catalog.Findings {
		m.Broken = append(m.Broken, f.Path)
	}
	b := newChains(snapshot, m)
	for _, it := range b.items {
		if it.Broken {
			m.Broken = append(m.Broken, catalog.Path(it.UID))
		}
		if !NeedsTest(snapshot, it.Item) {
			continue
		}
		m.Needed++
		if len(it.tests) == 0 {
			m.Uncovered = append(m.Uncovered, it.UID)
		} else if slices.ContainsFunc(it.tests, func(r *Record) bool { return r.Outcome != results.Passed }) {
			m.Unproven = append(m.Unproven, it.UID)
		}
	}
	m.Broken = slices.Compact(m.Broken)
	if options.OnlyRecords {
		return m, nil
	}
	start, err := firstDocument(catalog, options.From)
	if err == nil {
		err = b.tables([]*requirement.Document{start})
	}
	for _, it := range b.items {
		if it.Normative() && !it.traced && !b.ignored(it.document) {
			m.Untraced = append(m.Untraced, it.UID)
		}
	}
	return m, err
}

func firstDocument(catalog *requirement.Catalog, prefix string) (*requirement.Document, error) {
	var prefixes []string
	for _, d := range catalog.Documents {
		if catalog.Settings.Excludes(d.Prefix.Value) {
			continue
		} else if d.Prefix.Value == prefix || (prefix == "" && len(d.Parents) == 0) {
			return d, nil
		}
		prefixes = append(prefixes, d.Prefix.Value)
	}
	if len(prefixes) == 0 {
		return nil, errors.New("`exclude_patterns` under [tool.jamb] leaves out every document")
	} else if prefix == "" {
		return nil, fmt.Errorf("every document has a parent; give --trace-from one of %s", strings.Join(prefixes, ", "))
	}
	return nil, fmt.Errorf("cannot trace from `%s`; the documents are %s", prefix, strings.Join(prefixes, ", "))
}

func statusOf(tests []*Record, testable bool) RowStatus {
	has := func(outcome results.Outcome) bool {
		return slices.ContainsFunc(tests, func(r *Record) bool { return r.Outcome == outcome })
	}
	switch failed, passed := has(results.Failed) || has(results.Error), has(results.Passed); {
	case len(tests) == 0 && testable:
		return RowNotCovered
	case len(tests) == 0:
		return RowUntestable
	case failed && !passed:
		return RowFailed
	case passed && !failed:
		return RowPassed
	case !failed && has(results.Skipped):
		return RowSkipped
	}
	return RowPartial
}
