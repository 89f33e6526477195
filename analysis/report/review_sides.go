package report

import (
	"fmt"
	"strings"

	"github.com/archls/archls/analysis/freshness"
)

// ReviewSides returns the changed declarations as they were and as they are, for a diff editor.
func ReviewSides(proposal freshness.Proposal) (before, after string) {
	var sides [2]strings.Builder
	for _, change := range proposal.Changes {
		comment := "//"
		if strings.Contains(change.Place.Path, ".py") {
			comment = "#"
		}
		for i, code := range []string{change.Old, change.New} {
			fmt.Fprintf(&sides[i], "%s %s: %s\n", comment, Plain(change.Place.Path), Plain(strings.ReplaceAll(change.String(), "`", "")))
			if story := Story(change); story != "" {
				fmt.Fprintf(&sides[i], "%s %s\n", comment, Plain(story))
			}
			if code != "" {
				fmt.Fprintln(&sides[i], strings.ReplaceAll(code, "\r\n", "\n"))
			}
			fmt.Fprintln(&sides[i])
		}
	}
	return sides[0].String(), sides[1].String()
}
