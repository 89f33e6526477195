package matrix

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/requirements"
	"github.com/archls/archls/index/text"
)

func inMarkdown(s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = text.EscapeMarkdown(line)
	}
	return strings.Join(lines, "<br>")
}

func toMarkdown(m *requirements.Matrix) ([]byte, error) {
	var out bytes.Buffer
	fmt.Fprintf(&out, "# %s\n\n", title(m))
	for _, f := range slices.Concat(about(m), totals(m), coverage(m, namedInFile)) {
		fmt.Fprintf(&out, "- **%s:** %s\n", f.label, inMarkdown(f.value))
	}
	for i, f := range legend(m) {
		if i == 0 {
			out.WriteString("\n| Status | Meaning |\n|---|---|\n")
		}
		fmt.Fprintf(&out, "| %s | %s |\n", f.label, f.value)
	}
	for _, s := range sheets(m) {
		if !m.OnlyRecords {
			fmt.Fprintf(&out, "\n## %s\n", inMarkdown(s.title))
		}
		out.WriteString("\n|")
		for _, c := range s.columns {
			fmt.Fprintf(&out, " %s |", inMarkdown(c.header))
		}
		fmt.Fprintf(&out, "\n|%s\n", strings.Repeat("---|", len(s.columns)))
		for _, row := range s.rows {
			out.WriteString("|")
			for _, c := range row {
				fmt.Fprintf(&out, " %s |", inMarkdown(c.String()))
			}
			out.WriteString("\n")
		}
	}
	return out.Bytes(), nil
}
