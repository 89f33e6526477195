package index_test

import (
	"slices"
	"testing"

	"github.com/archls/archls/index/input/patch"
	"github.com/archls/archls/index/requirement"
	"github.com/archls/archls/index/text"
)

// A review that can be recorded at all leaves the item's content as it was.
func FuzzItem(f *testing.F) {
	f.Add("header: 0x1F\ntext: |\n  a\nlinks:\n- A1\n- 'B2': AAAAAAAAAAAAAAAAAAAAAAAA # c\nreviewed:\n")
	f.Add("{text: &a 1:30.5, links: [A1, {B2: *a}], level: 2026-01-02 03:04:05Z}")
	f.Fuzz(func(t *testing.T, content string) {
		it := requirement.ParseItem("A3.yml", content)
		for _, want := range []requirement.Stamps{{}, {Reviewed: it.Hash, Links: map[string]string{"A1": it.Hash}}} {
			if edits, err := requirement.Restamp("A3.yml", content, want); err == nil {
				if after := requirement.ParseItem("A3.yml", text.Apply(content, edits)); after.Text != it.Text || after.Reviewed != want.Reviewed {
					t.Fatalf("%+v became %+v", it, after)
				}
			}
		}
	})
}

// A diff that applies can be undone.
func FuzzPatch(f *testing.F) {
	f.Add("diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1,3 +1,3 @@\n x\n-y\n+z\n\n\\ No newline at end of file\n", "x\ny\n\n")
	f.Add("--- /dev/null\n+++ \"b/\\303\\251\"\n@@ -0,0 +1 @@\n+x\n", "")
	f.Fuzz(func(t *testing.T, written, content string) {
		files, _ := patch.Parse(written) // most are no diff
		for _, file := range files {
			if after, ok := file.Apply(content, false); ok && !slices.Contains([]byte(written+content), '\r') {
				if before, ok := file.Apply(after, true); !ok || !slices.Equal(patch.Lines(before), patch.Lines(content)) {
					t.Fatalf("%q became %q, and then %q", content, after, before)
				}
			}
		}
	})
}
