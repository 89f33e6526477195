package gate

import (
	"slices"
	"strings"
	"testing"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/text"
)

func TestPreviewAgreesWithTheCheck(t *testing.T) {
	filler := strings.Repeat("So many words.\n\n", 40)
	content := strings.Join([]string{
		"# Intro\n\n[a](none.md)\n", "[b](#intro) [c](#end) ONE\n", "```\n" + filler + "TWO\n" + filler + "```\n",
		"<!-- archls:ignore -->\nTHREE\n", "<!--\n" + filler + "[d](none.md) FOUR\n" + filler + "-->\n", "# End\n\n[e](nothing.md)\n",
	}, "\n"+filler)
	root := t.TempDir()
	t.Setenv("ARCHLS_CACHE_DIR", t.TempDir())
	workspace, err := index.Open(root)
	if err != nil {
		t.Fatal(err)
	}
	defer workspace.Close()
	if _, err := workspace.Scan(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	check := func(content string) *Result {
		workspace.SetBuffer("a.md", content, true)
		return Run(t.Context(), workspace.Snapshot(), nil, Options{Quick: true})
	}
	places := func(findings []finding.Finding) (places []text.Place) {
		for _, f := range findings {
			places = append(places, f.Place)
		}
		return places
	}
	before := check(content)
	for _, c := range []struct {
		old, new    string
		isPreviewed bool
	}{
		{"ONE", "[f](lost.md)", true},
		{"ONE", "[f](#end)", true},
		{"#intro", "#stop", true},
		{"[a](none.md)", "[a](#intro)", true},
		{"[a]", "\n\n[a]", true},
		{"TWO", "[f](lost.md)", true},
		{"THREE", "[f](lost.md)", true},
		{"FOUR", "[f](lost.md)", false},
		{"ONE", strings.Repeat(filler, 10), false},
	} {
		edited := strings.Replace(content, c.old, c.new, 1)
		got, isPreviewed := Preview(t.Context(), before.Snapshot, "a.md", before.Findings, edited)
		if want := check(edited).Findings; isPreviewed != c.isPreviewed || (isPreviewed && !slices.Equal(places(got), places(want))) {
			t.Errorf("%.20q for %q: the preview is %t, with %v; the check has %v", c.new, c.old, isPreviewed, places(got), places(want))
		}
	}
}
