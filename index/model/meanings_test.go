package model

import "testing"

func TestEveryKeyHasAMeaning(t *testing.T) {
	var visit func(above []string)
	visit = func(above []string) {
		for _, key := range KeysAt(above) {
			if MeaningOf(above, key) == "" {
				t.Errorf("%q under %v has no meaning to show in completion", key, above)
			}
			visit(append(above[:len(above):len(above)], key))
		}
	}
	visit(nil)
}
