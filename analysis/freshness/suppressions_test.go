package freshness

import (
	"os"
	"strings"
	"testing"
)

func TestEachSuppressionIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/explain.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range append([]suppression{*unknownPast, *toldElsewhere}, suppressions...) {
		if line := "| `" + row.id + "` | " + strings.ToUpper(row.why[:1]) + row.why[1:] + ". |"; !strings.Contains(string(page), line) {
			t.Errorf("docs/explain.md lacks the row %s", line)
		}
	}
}
