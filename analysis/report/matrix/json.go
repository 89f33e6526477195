package matrix

import (
	"encoding/json"

	"github.com/archls/archls/analysis/requirements"
)

// Data is the matrix as JSON. Rows name items and tests by id.
type Data struct {
	Version     string                 `json:"software_version,omitempty"`
	Tester      string                 `json:"tester,omitempty"`
	Date        string                 `json:"date,omitempty"`
	Environment string                 `json:"environment,omitempty"`
	Tools       string                 `json:"test_tools,omitempty"`
	Results     []requirements.Reading `json:"results"`
	Statuses    map[string]int         `json:"statuses"`
	Outcomes    map[string]int         `json:"outcomes"`
	Uncovered   []string               `json:"uncovered"`
	Unproven    []string               `json:"not_passed"`
	Untraced    []string               `json:"untraced"`
	Broken      []string               `json:"broken"`
	Tables      []tableData            `json:"tables"`
	Items       map[string]itemData    `json:"items"`
	Records     []*requirements.Record `json:"records"`
}

type tableData struct {
	Documents []string  `json:"documents"`
	Rows      []rowData `json:"rows"`
}

type rowData struct {
	Ancestors    []string                 `json:"traces_to,omitempty"`
	Items        []string                 `json:"items"`
	Review       requirements.ReviewState `json:"review"`
	SuspectLinks []string                 `json:"suspect_links"`
	Extras       map[string]string        `json:"columns,omitempty"`
	Tests        []string                 `json:"tests"`
	Status       requirements.RowStatus   `json:"status"`
}

type itemData struct {
	Type   string `json:"type"`
	Header string `json:"header,omitempty"`
	Text   string `json:"text"`
}

func byState(counts []count, _ int) map[string]int {
	states := map[string]int{}
	for _, c := range counts {
		states[c.state] = c.n
	}
	return states
}

// NewData lays a matrix out for JSON.
func NewData(m *requirements.Matrix) Data {
	list := func(names []string) []string { return append([]string{}, names...) }
	data := Data{m.Version, m.Tester, m.Date, m.Environment, m.Tools, m.Readings, byState(rowCounts(m)), byState(testCounts(m)),
		list(m.Uncovered), list(m.Unproven), list(m.Untraced), list(m.Broken), []tableData{}, map[string]itemData{}, m.Records}
	for _, table := range m.Tables {
		rows := []rowData{}
		for _, row := range table.Rows {
			r := rowData{row.Ancestors, []string{}, row.Review, row.SuspectLinks, map[string]string{}, []string{}, row.Status}
			for _, it := range row.Items {
				if it != nil {
					r.Items = append(r.Items, it.UID)
					data.Items[it.UID] = itemData{it.Type, it.Header, it.Text}
				}
			}
			for i, value := range row.Extras {
				r.Extras[m.Extras[i]] = value
			}
			for _, record := range row.Tests {
				r.Tests = append(r.Tests, record.ID)
			}
			rows = append(rows, r)
		}
		data.Tables = append(data.Tables, tableData{table.Documents, rows})
	}
	return data
}

func toJSON(m *requirements.Matrix) ([]byte, error) {
	content, err := json.MarshalIndent(NewData(m), "", "  ")
	return append(content, '\n'), err
}
