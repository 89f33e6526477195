package report

import (
	"fmt"
	"strings"

	"github.com/archls/archls/analysis/search"
)

// Search renders results for a terminal, best first.
func Search(results *search.Results) string {
	if results.Total == 0 {
		return "Nothing matches.\n"
	}
	var out strings.Builder
	if results.Partial {
		fmt.Fprintln(&out, yellow.Render("Nothing has all the words; these have some."))
	}
	for _, hit := range results.Hits {
		fmt.Fprintf(&out, "%s: %s %s\n", cyan.Render(fmt.Sprint(Plain(hit.Path), ":", hit.Line)), bold.Render(Plain(hit.Name)), faint.Render("("+Plain(hit.Detail)+")"))
		if hit.Snippet != "" {
			fmt.Fprintln(&out, "   ", Plain(hit.Snippet))
		}
	}
	if results.Total > len(results.Hits) {
		fmt.Fprintln(&out, faint.Render(fmt.Sprintf("%d of %d results; raise --limit to see more.", len(results.Hits), results.Total)))
	}
	return out.String()
}
