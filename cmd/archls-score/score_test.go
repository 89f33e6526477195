package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestScore runs each command with the real archls. The made-up repository has four pages:
// one commit removes three of them, and the next corrects one link and one sentence.
func TestScore(t *testing.T) {
	folder := t.TempDir()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	write := func(name, content string) {
		file := filepath.Join(folder, name)
		must(os.MkdirAll(filepath.Dir(file), 0o755))
		must(os.WriteFile(file, []byte(content), 0o644))
	}
	shop := clone(filepath.Join(folder, "shop"))
	git := func(args ...string) string {
		out, err := shop.git("", append([]string{"-c", "user.name=T", "-c", "user.email=t@example.com"}, args...)...)
		must(err)
		return out
	}
	commit := func(subject string) string {
		git("add", "--all")
		git("commit", "--message", subject)
		return git("rev-parse", "HEAD")[:hashLength]
	}
	program := filepath.Join(folder, "archls.exe")
	must(exec.Command("go", "build", "-o", program, "../archls").Run())

	write("shop/cart/cart.py", "def net_total():\n    return 0\n")
	write("shop/README.md", "[a](a.md)\n[b](b.md)\n[c](c.md)\n[d](d.md)\nIt is slow.\n\nSee `net_total()`.\n")
	for _, page := range []string{"a", "b", "c", "d"} {
		write("shop/"+page+".md", "# "+page+"\n")
	}
	git("init")
	commit("Start")
	git("rm", "a.md", "b.md", "c.md")
	removal := commit("Drop three pages")
	write("shop/README.md", "[a](d.md)\n[b](b.md)\n[c](c.md)\n[d](d.md)\nIt is fast.\n\nSee `net_total()`.\n")
	correction := commit("Mend what is outdated")

	table := func(name string, rows ...string) {
		write("labels/"+name, strings.ReplaceAll(strings.Join(rows, "\n"), " ", "\t"))
	}
	before, after := "acme/shop "+removal, "acme/shop "+correction
	table("rounds.tsv", "repository commit round", before+" 1")
	table("warnings.tsv", "repository commit path line code label round",
		before+" README.md 1 broken-link worth 1", before+" README.md 2 broken-link false 1", before+" README.md 4 broken-link worth 1")
	table("development.tsv", "repository commit path line code label round",
		before+" README.md 1 dead-reference worth development", before+" README.md 4 broken-link worth development",
		before+" README.md 5 broken-link false development", after+" README.md 2 broken-link worth development")
	table("corrections.tsv", "repository commit path line code label round",
		after+" README.md 1 link findable 1", after+" README.md 5 prose prose 1", after+" README.md 4 link findable 2")
	table("replays.tsv", "repository commit path", after+" README.md")
	table("builds.tsv", "repository commit label", before+" worth")

	for command, wanted := range map[string][]string{
		"score": {
			"| Round 1 | 2 of 3 (67%) | 0 | 1 of 3 (33%) | 0 |",
			"| `broken-link` | 1 of 2 (50%) | 0 | 1 of 2 (50%) | 1 |",
			"that remain: 1 of 2",
			"no label: 1\n- acme/shop README.md:3",
			"that are kept: 2 of 3",
			"| Round 1 | 1 of 2 (50%) | 1 of 1 (100%) | 1 of 1 (100%) | 0 of 1 (0%) | 0 |",
			"| All rounds | 1 of 3 (33%) | 1 of 2 (50%) |",
			"README.md:4 (link): nothing",
			"| acme/shop | 1 of 2 | 1 | 0 | 0 |",
			"| acme/shop | 1 | 10 |",
			"| acme/shop | 1 of 1 (100%) | 1 of 1 (100%) | 1 of 1 (100%) |",
		},
		"kept":             {"that are kept: 2 of 3", "no longer given: 1\n- acme/shop README.md:4 [broken-link]"},
		"sample acme/shop": {"2 of 2 warnings", "#   > [c](c.md)"},
		"mine acme/shop":   {correction + "\tREADME.md\t5\n#   -It is slow.\n#   +It is fast."},
	} {
		var out strings.Builder
		flags := []string{"-archls", program, "-clones", folder, "-labels", filepath.Join(folder, "labels")}
		must(run(append(flags, strings.Fields(command)...), &out))
		for _, want := range wanted {
			if !strings.Contains(out.String(), want) {
				t.Errorf("%s lacks %q:\n%s", command, want, out.String())
			}
		}
	}
	if status := git("status", "--short", "--ignored"); status != "" {
		t.Errorf("the user's clone changed:\n%s", status)
	}
}
