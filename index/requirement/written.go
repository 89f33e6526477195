package requirement

import (
	"strings"

	"github.com/archls/archls/index/yamldoc"
)

// Written returns a field for a reader, with its scalars as they were typed: 1.10 is not 1.1,
// and a list has no Python quotes. A field without a value gives "".
func (it *Item) Written(key string) string { return written(it.root.Get(key), false) }

func written(v *yamldoc.Value, nested bool) string {
	if v.Is(yamldoc.Null) {
		return ""
	} else if !v.Is(yamldoc.List) && !v.Is(yamldoc.Mapping) {
		return v.Text
	}
	var parts []string
	for _, item := range v.Items {
		parts = append(parts, strings.TrimSpace(written(item, true)))
	}
	for _, entry := range v.Entries {
		parts = append(parts, strings.TrimSpace(entry.Key.Text+": "+written(entry.Value, true)))
	}
	if nested {
		return "(" + strings.Join(parts, ", ") + ")"
	}
	return strings.Join(parts, ", ")
}
