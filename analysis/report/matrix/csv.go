package matrix

import (
	"bytes"
	"encoding/csv"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/requirements"
	"github.com/archls/archls/index/requirement"
)

// toCSV gives one table: the records, or all paths with a column for each document.
func toCSV(m *requirements.Matrix) ([]byte, error) {
	s := recordSheet(m)
	if !m.OnlyRecords {
		s = traceSheet(m, joined(m.Tables), false)
		s.columns = slices.Insert(s.columns, 0, column{header: "Path"})
		i := 0
		for _, table := range m.Tables {
			for range table.Rows {
				s.rows[i] = slices.Insert(s.rows[i], 0, words(strings.Join(table.Documents, " -> ")))
				i++
			}
		}
	}
	var header, run []string
	for _, c := range s.columns {
		header = append(header, c.header)
	}
	for _, f := range stated(fact{"Software Version", m.Version}, fact{"Tester", m.Tester}) {
		header, run = append(header, f.label), append(run, f.value)
	}
	lines := [][]string{header}
	for _, row := range s.rows {
		var line []string
		for _, c := range row {
			line = append(line, c.String())
		}
		lines = append(lines, append(line, run...))
	}
	for _, line := range lines {
		for i, value := range line {
			if start := strings.TrimSpace(value); len(start) > 1 && strings.ContainsAny(start[:1], "=+-@") {
				line[i] = "'" + value // or a spreadsheet would take it for a formula
			}
		}
	}
	var out bytes.Buffer
	err := csv.NewWriter(&out).WriteAll(lines)
	return out.Bytes(), err
}

// joined makes one table of several, with parents still to the left of their children.
func joined(tables []requirements.MatrixTable) (all requirements.MatrixTable) {
	for _, table := range tables {
		at := len(all.Documents)
		for _, prefix := range slices.Backward(table.Documents) {
			if i := slices.Index(all.Documents, prefix); i >= 0 {
				at = i
			} else {
				all.Documents = slices.Insert(all.Documents, at, prefix)
			}
		}
	}
	for _, table := range tables {
		for _, row := range table.Rows {
			items := make([]*requirement.Item, len(all.Documents))
			for i, prefix := range table.Documents {
				items[slices.Index(all.Documents, prefix)] = row.Items[i]
			}
			row.Items = items
			all.Rows = append(all.Rows, row)
		}
	}
	return all
}
