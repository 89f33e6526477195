package report

import (
	"fmt"
	"strings"

	"github.com/archls/archls/analysis/report/style"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/text"
)

// mostRepeats is how often a cause may be told in full before it crowds out the others.
const mostRepeats = 9

// cause is what findings share that differ only in their place.
type cause struct {
	code                       finding.Code
	severity, subject, message string
}

func causeOf(f finding.Located) cause { return cause{f.Code, f.Severity, f.Subject, f.Message} }

// findingLines renders findings in order. A cause with many is told at its first, with a count and the other places.
func findingLines(findings []finding.Located) string {
	byCause := map[cause][]finding.Located{}
	for _, f := range findings {
		byCause[causeOf(f)] = append(byCause[causeOf(f)], f)
	}
	var out strings.Builder
	told := map[cause]bool{}
	for _, f := range findings {
		if told[causeOf(f)] {
			continue
		}
		out.WriteString(FindingLine(f))
		if same := byCause[causeOf(f)]; len(same) > mostRepeats {
			told[causeOf(f)] = true
			fmt.Fprintf(&out, "  %s\n", style.Faint.Render(fmt.Sprintf("%d times in all; also at %s", len(same), placesOf(same[1:]))))
		}
	}
	return out.String()
}

// placesOf lists places that are in order, as "a.md:2, 3; b.md:1".
func placesOf(findings []finding.Located) string {
	var out strings.Builder
	for i, f := range findings {
		switch {
		case i == 0:
			fmt.Fprintf(&out, "%s:%d", text.Plain(f.Path), f.Line)
		case f.Path != findings[i-1].Path:
			fmt.Fprintf(&out, "; %s:%d", text.Plain(f.Path), f.Line)
		case f.Line != findings[i-1].Line:
			fmt.Fprintf(&out, ", %d", f.Line)
		}
	}
	return out.String()
}
