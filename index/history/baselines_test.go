package history

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/store"
	"github.com/archls/archls/index/text"
)

// blameCase is a doc in three commits. It asks about `Refund` in the last, or about the inside of its fence.
type blameCase struct {
	name     string
	versions [3]string
	// reference and whole are the versions that should be the baselines.
	reference, whole int
}

func fence(lines ...string) string {
	return "Call it so:\n\n```go\n" + strings.Join(lines, "\n") + "\n```\n\nThat is all.\n"
}

// editedOnce is a doc that changes in the second commit only.
func editedOnce(before, after string) [3]string { return [3]string{before, after, after} }

var blameCases = []blameCase{
	{"wrapped anew", editedOnce("Orders are paid back\nby `Refund` when the\nbuyer asks.\n", "Orders are paid\nback by `Refund`\nwhen the buyer asks.\n"), 0, 0},
	{"lines joined", editedOnce("Orders are paid back\nby `Refund` at once.\n", "Orders are paid back by `Refund` at once.\n"), 0, 0},
	{"an edit to another line, then lines joined", [3]string{
		"Orders are paid back\nby `Refund` at once.\n", "Bills are paid back\nby `Refund` at once.\n", "Bills are paid back by `Refund` at once.\n"}, 0, 1},
	{"an edit to its line, then wrapped anew", [3]string{
		"Orders are paid back\nby `Refund` at once.\n", "Orders are paid back\nby `Refund` next day.\n", "Orders are paid\nback by `Refund` next\nday.\n"}, 1, 1},
	{"punctuation and emphasis", editedOnce("Use `Refund`, always.\n", "> Use `Refund` *always*!\n"), 0, 0},
	{"a moved line", editedOnce("Use `Refund` here.\n\nOther words.\n", "Other words.\n\nUse `Refund` here.\n"), 0, 1},
	{"an edit beside the reference", editedOnce("Use `Refund` here.\n", "Never use `Refund` here.\n"), 1, 1},
	{"an edit to the next line", editedOnce("Use `Refund` here.\nIt is slow.\n", "Use `Refund` here.\nIt is fast.\n"), 0, 1},
	{"a line that lost its last word", editedOnce("Use `Refund` here sometimes\nThe end.\n", "Use `Refund` here\nThe end.\n"), 1, 1},
	{"a line that lost its first word", editedOnce("The start.\nNever use `Refund`\n", "The start.\nuse `Refund`\n"), 1, 1},
	{"a line that went and came back", [3]string{"Use `Refund` here.\n", "Nothing.\n", "Use `Refund` here.\n"}, 2, 2},
	{"a link's destination", editedOnce("See [`Refund`](old/pay.go).\n", "See [`Refund`](new/billing.go).\n"), 0, 0},
	{"a link's label", editedOnce("See [old `Refund`](pay.go).\n", "See [new `Refund`](pay.go).\n"), 1, 1},
	{"a link definition", editedOnce("See [`Refund`][r].\n\n[r]: old.go\n", "See [`Refund`][r].\n\n[r]: new.go\n"), 0, 0},
	{"list numbers", editedOnce("1. Call `Refund`.\n", "1. Log in.\n2. Call `Refund`.\n"), 0, 1},
	{"a number in the text", editedOnce("Call `Refund` 2 times.\n", "Call `Refund` 3 times.\n"), 1, 1},
	{"a fence indented anew", editedOnce(fence("open()", "Refund()"), fence("  open()", "  Refund()")), 0, 0},
	{"a fence that lost its first line", editedOnce(fence("open()", "Refund()", "done()"), fence("Refund()", "done()")), 1, 1},
	{"a fence that lost a middle line", editedOnce(fence("open()", "check()", "Refund()"), fence("open()", "Refund()")), 1, 1},
	{"a fence that lost its last line", editedOnce(fence("open()", "Refund()", "done()"), fence("open()", "Refund()")), 1, 1},
	{"an edit above a fence", editedOnce(fence("open()", "Refund()"), "New words.\n\n"+fence("open()", "Refund()")), 0, 1},
}

// committedDoc is a workspace whose docs are as HEAD has them. Blame asks nothing else of it.
type committedDoc struct {
	Present
	content string
}

func (d committedDoc) Text(string) string { return d.content }

func (d committedDoc) Content(string) (git.ID, *lang.Facts) {
	return git.BlobID([]byte(d.content)), nil
}

func (c blameCase) span() text.Span {
	content := c.versions[2]
	if _, inside, isFence := strings.Cut(content, "```go\n"); isFence {
		start := len(content) - len(inside)
		return text.At(start, start+strings.Index(inside, "```"))
	}
	start := strings.Index(content, "Refund")
	return text.At(start, start+len("Refund"))
}

// commitCases makes a repository with a doc for each case, and returns its commits, oldest first.
func commitCases(t *testing.T, root string) (commits [3]git.ID) {
	t.Helper()
	for version := range commits {
		for i, c := range blameCases {
			if err := os.WriteFile(filepath.Join(root, fmt.Sprintf("%d.md", i)), []byte(c.versions[version]), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		commit := exec.CommandContext(t.Context(), "sh", "-ec",
			"git init -q; git add .; git -c user.name=A -c user.email=a@example.com commit -qm docs; git rev-parse HEAD")
		commit.Dir = root
		out, err := commit.Output()
		if err != nil {
			t.Fatal(err)
		}
		commits[version] = git.ID(strings.TrimSpace(string(out)))
	}
	return commits
}

func TestBaselines(t *testing.T) {
	t.Setenv("ARCHLS_CACHE_DIR", t.TempDir())
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	root := t.TempDir()
	commits := commitCases(t, root)
	repository, err := git.Open(t.Context(), root)
	if err != nil {
		t.Fatal(err)
	}
	defer repository.Close()
	cache := store.Open(root)
	defer cache.Close()
	reader := NewReader(repository, nil, &source.Reader{Store: cache})
	for i, c := range blameCases {
		t.Run(c.name, func(t *testing.T) {
			for _, state := range []string{"cold", "warm"} {
				h := reader.At(t.Context(), commits[2], nil, committedDoc{content: c.versions[2]})
				whole, each := h.Baselines(fmt.Sprintf("%d.md", i), []text.Span{c.span()})
				if each[0] != (Baseline{Commit: commits[c.reference]}) || whole != (Baseline{Commit: commits[c.whole]}) {
					t.Errorf("%s: the reference has %v and the doc %v, want numbers %d and %d of %v", state, each[0], whole, c.reference, c.whole, commits)
				}
			}
		})
	}
}
