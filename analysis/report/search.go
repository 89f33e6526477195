package report

import (
	"fmt"
	"strings"

	"github.com/archls/archls/analysis/report/style"
	"github.com/archls/archls/analysis/search"
	"github.com/archls/archls/index/text"
)

// Search renders results for a terminal, best first.
func Search(results *search.Results) string {
	if results.Total == 0 {
		return "Nothing matches.\n"
	}
	var out strings.Builder
	if results.Partial {
		fmt.Fprintln(&out, style.Yellow.Render("Nothing has all the words; these have some."))
	}
	for _, hit := range results.Hits {
		fmt.Fprintf(&out, "%s: %s %s\n", style.Cyan.Render(fmt.Sprint(text.Plain(hit.Path), ":", hit.Line)),
			style.Bold.Render(text.Plain(hit.Name)), style.Faint.Render("("+text.Plain(hit.Detail)+")"))
		if hit.Snippet != "" {
			fmt.Fprintln(&out, "   ", text.Plain(hit.Snippet))
		}
	}
	if results.Total > len(results.Hits) {
		fmt.Fprintln(&out, style.Faint.Render(fmt.Sprintf("%d of %d results; raise --limit to see more.", len(results.Hits), results.Total)))
	}
	return out.String()
}
