// Package matrix renders the trace matrix and the test records. The formats share one
// layout, and in each of them users' text stays text.
package matrix

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/requirements"
	"github.com/archls/archls/index/input/results"
	"github.com/archls/archls/index/requirement"
	"github.com/archls/archls/index/text"
)

// Format makes the content of a file.
type Format func(*requirements.Matrix) ([]byte, error)

// FormatOf picks a format by a file's extension.
func FormatOf(file string) (Format, error) {
	formats := map[string]Format{".html": toHTML, ".htm": toHTML, ".md": toMarkdown, ".json": toJSON, ".csv": toCSV, ".xlsx": toXLSX}
	if format := formats[strings.ToLower(filepath.Ext(file))]; format != nil {
		return format, nil
	}
	return nil, fmt.Errorf("cannot tell a format from the name %s; end it in .html, .md, .json, .csv or .xlsx", file)
}

// kind is what a column holds.
type kind string

const (
	ofItems kind = "item"
	ofTests kind = "tests"
	ofState kind = "state"
	ofWords kind = "words"
	ofProse kind = "prose"
	ofCase  kind = "case"
	ofTime  kind = "time"
	ofName  kind = "name"
)

type column struct {
	header string
	kind   kind
}

// entry is an item, a test or a line of text. Any part may be empty.
type entry struct{ id, header, text, state string }

type cell []entry

type sheet struct {
	title   string
	columns []column
	rows    [][]cell
}

func (e entry) String() string {
	s := e.text
	if e.header != "" && s != "" {
		s = " - " + s
	}
	s = e.header + s
	if e.id != "" && s != "" {
		s = ": " + s
	}
	s = e.id + s
	if s != "" && e.state != "" {
		return s + " [" + e.state + "]"
	}
	return s + e.state
}

func (c cell) String() string {
	lines := make([]string, len(c))
	for i, e := range c {
		lines[i] = e.String()
	}
	return strings.Join(lines, "\n")
}

var spaces = strings.NewReplacer("\r\n", "\n", "\t", "    ")

func clean(s string) string {
	return text.PlainLines(strings.TrimSpace(strings.ToValidUTF8(spaces.Replace(s), "\uFFFD")))
}

func words(lines ...string) (c cell) {
	for _, line := range lines {
		if line != "" {
			c = append(c, entry{text: clean(line)})
		}
	}
	return c
}

// tone sorts a status, an outcome or a review state into the colours.
func tone(state string) string {
	switch state {
	case string(requirements.RowPassed), string(results.Passed), string(requirements.Reviewed):
		return "good"
	case string(requirements.RowFailed), string(results.Failed), string(results.Error):
		return "bad"
	case string(requirements.RowPartial), string(requirements.RowNotCovered), string(requirements.Outdated), string(results.NeverRun):
		return "warn"
	}
	return "idle"
}

func title(m *requirements.Matrix) string {
	if m.OnlyRecords {
		return "Test records"
	}
	return "Traceability matrix"
}

// traceSheet lays a table out. Without remarks, each status is the one word that a program expects.
func traceSheet(m *requirements.Matrix, table requirements.MatrixTable, withRemarks bool) sheet {
	s := sheet{title: clean(strings.Join(table.Documents, " → "))}
	if m.Ancestors {
		s.columns = append(s.columns, column{"Traces To", ofWords})
	}
	for _, prefix := range table.Documents {
		s.columns = append(s.columns, column{clean(prefix), ofItems})
	}
	s.columns = append(s.columns, column{"Review Status", ofState})
	for _, header := range m.Extras {
		s.columns = append(s.columns, column{clean(header), ofWords})
	}
	s.columns = append(s.columns, column{"Tests", ofTests}, column{"Status", ofState})
	items := map[*requirement.Item]cell{}
	for _, row := range table.Rows {
		var cells []cell
		if m.Ancestors {
			cells = append(cells, words(strings.Join(row.Ancestors, ", ")))
		}
		for _, it := range row.Items {
			if it != nil && items[it] == nil {
				items[it] = cell{{id: clean(it.UID), header: clean(it.Header), text: clean(it.Text)}}
			}
			cells = append(cells, items[it])
		}
		review := cell{{state: string(row.Review)}}
		if len(row.SuspectLinks) > 0 && withRemarks {
			review = append(review, entry{text: "suspect link to " + clean(strings.Join(row.SuspectLinks, ", "))})
		}
		cells = append(cells, review)
		for _, value := range row.Extras {
			cells = append(cells, words(value))
		}
		var tests cell
		for _, r := range row.Tests {
			tests = append(tests, entry{id: clean(r.ID), text: clean(r.Name), state: string(r.Outcome)})
		}
		s.rows = append(s.rows, append(cells, tests, cell{{state: string(row.Status)}}))
	}
	return s
}

func recordSheet(m *requirements.Matrix) sheet {
	s := sheet{title: "Test records", columns: []column{{"Test Case", ofCase}, {"Test Name", ofName}, {"Outcome", ofState}, {"Requirements", ofWords},
		{"Test Actions", ofProse}, {"Expected Results", ofProse}, {"Actual Results", ofProse}, {"Notes", ofProse}, {"Timestamp", ofTime}}}
	for _, r := range m.Records {
		s.rows = append(s.rows, []cell{{{id: clean(r.ID)}}, words(r.Test), {{state: string(r.Outcome)}}, words(strings.Join(r.Requirements, ", ")),
			words(r.Actions...), words(r.Expected...), words(r.Actual...), words(r.Notes...), words(r.Time)})
	}
	return s
}

// sheets gives the tables and then the records, without the columns of evidence that no test recorded.
func sheets(m *requirements.Matrix) (all []sheet) {
	for _, table := range m.Tables {
		all = append(all, traceSheet(m, table, true))
	}
	s := recordSheet(m)
	for i := len(s.columns) - 1; i > 3; i-- {
		if !slices.ContainsFunc(s.rows, func(row []cell) bool { return len(row[i]) > 0 }) {
			s.columns = slices.Delete(s.columns, i, i+1)
			for j := range s.rows {
				s.rows[j] = slices.Delete(s.rows[j], i, i+1)
			}
		}
	}
	return append(all, s)
}
