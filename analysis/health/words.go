package health

import (
	"strings"

	"github.com/archls/archls/index/text"
)

// Pace says how many commits there were in the shortest period that has any.
func (a *Activity) Pace() string {
	if a.Commits30 > 0 {
		return text.Count(a.Commits30, "commit") + " in 30 days"
	}
	return text.Count(a.Commits90, "commit") + " in 90 days"
}

// Names lists the contributors.
func (a *Activity) Names() string {
	names := make([]string, len(a.Contributors))
	for i, c := range a.Contributors {
		names[i] = c.Name
	}
	return strings.Join(names, ", ")
}
