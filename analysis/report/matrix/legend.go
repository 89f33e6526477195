package matrix

import (
	"slices"

	"github.com/archls/archls/analysis/requirements"
)

// meanings explains the words of the two columns of statuses.
var meanings = []fact{
	{string(requirements.RowPassed), "a test passed, and none failed"},
	{string(requirements.RowPartial), "some tests passed and some failed, or none has run"},
	{string(requirements.RowFailed), "a test failed, and none passed"},
	{string(requirements.RowSkipped), "every test with a result was skipped"},
	{string(requirements.RowNotCovered), "there is no test"},
	{string(requirements.RowUntestable), "there is no test, and none is needed"},
	{string(requirements.Reviewed), "the row's last item is as it was at its review; a suspect link is named below it"},
	{string(requirements.Outdated), "the row's last item has changed since its review"},
	{string(requirements.NotReviewed), "the row's last item has never been reviewed"},
}

// legend explains the statuses that a matrix has.
func legend(m *requirements.Matrix) []fact {
	used := map[string]bool{}
	for _, table := range m.Tables {
		for _, row := range table.Rows {
			used[string(row.Status)], used[string(row.Review)] = true, true
		}
	}
	return slices.DeleteFunc(slices.Clone(meanings), func(f fact) bool { return !used[f.label] })
}
