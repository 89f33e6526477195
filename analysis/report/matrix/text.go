package matrix

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/archls/archls/analysis/requirements"
	"github.com/archls/archls/index/text"
)

// Text gives the tables, or the records, for a terminal: ids, without their text.
func Text(m *requirements.Matrix) string {
	var out strings.Builder
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	line := func(cells []string) {
		for i := range cells {
			cells[i] = cmp.Or(text.Plain(cells[i]), "-")
		}
		fmt.Fprintln(w, strings.Join(cells, "\t"))
	}
	if m.OnlyRecords {
		line([]string{"Test Case", "Outcome", "Requirements", "Test Name"})
		for _, r := range m.Records {
			line([]string{r.ID, string(r.Outcome), some(r.Requirements, 4), r.Test})
		}
		fmt.Fprintln(w)
	}
	for _, table := range m.Tables {
		s := traceSheet(m, table, false)
		tests := len(s.columns) - 2 // these go last, being the widest
		var headers []string
		for _, c := range s.columns[:tests] {
			headers = append(headers, c.header)
		}
		line(append(headers, "Status", "Tests"))
		for _, row := range s.rows {
			var cells, ids []string
			for i, c := range row[:tests] {
				if s.columns[i].kind == ofItems && len(c) > 0 {
					c = cell{{id: c[0].id}}
				}
				cells = append(cells, c.String())
			}
			var passed []string
			for _, e := range row[tests] {
				if tone(e.state) == "good" {
					passed = append(passed, e.id)
				} else {
					ids = append(ids, e.id+" "+e.state)
				}
			}
			line(append(cells, row[tests+1].String(), some(append(ids, passed...), 4)))
		}
		fmt.Fprintln(w)
	}
	_ = w.Flush() // into memory
	return out.String()
}
