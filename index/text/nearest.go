package text

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longestWord is the longest that gets suggestions. Comparing takes the square of the length.
const longestWord = 256

// Nearest returns up to limit candidates that word may be a slip for, best first.
func Nearest(word string, candidates iter.Seq[string], limit int) []string {
	if len(word) > longestWord {
		return nil
	}
	type scored struct {
		name     string
		distance int
	}
	allowed := min(1+len(word)/4, 4)
	lower := strings.ToLower(word)
	var near []scored
	for name := range candidates {
		if name == word || len(name) > len(word)+allowed || len(name) < len(word)-allowed {
			continue
		}
		if d := levenshtein.ComputeDistance(lower, strings.ToLower(name)); d <= allowed && d < len(word) {
			near = append(near, scored{name, d})
		}
	}
	slices.SortFunc(near, func(a, b scored) int {
		return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(a.name, b.name))
	})
	near = slices.Compact(near)
	var names []string
	for _, s := range near[:min(limit, len(near))] {
		names = append(names, s.name)
	}
	return names
}
