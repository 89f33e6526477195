package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/report"
)

const matrixDoc = "docs/billing.md"

// matrixCase is a change to the code, and what it makes of the doc of billing.
type matrixCase struct {
	name   string
	change func(repository)
	// codes lists the doc's findings. Each of them must name symbol.
	codes, symbol string
}

func (s sample) cases() []matrixCase {
	edit := func(pairs ...string) func(repository) { return func(r repository) { r.replace(s.code, pairs...) } }
	beside := func(folder string) string { return folder + "/moved" + path.Ext(s.code) }
	head, invoice, refund, void, private := s.parts[0], s.parts[1], s.parts[2], s.parts[3], s.parts[4]
	return []matrixCase{
		{"comment", edit(s.comment...), "", ""},
		{"docstring", edit(s.docstring...), "", ""},
		{"reformat", edit(s.reformat...), "", ""},
		{"crlf", edit("\n", "\r\n"), "", ""},
		{"reorder", func(r repository) { r.write(s.code, head+private+void+refund+invoice) }, "", ""},
		{"test edit", func(r repository) { r.replace(s.test, "entry", "other") }, "", ""},
		{"another node", func(r repository) { r.replace(s.other, "entry", "other") }, "", ""},
		{"symbol moved", func(r repository) { r.replace(s.code, refund, ""); r.write(beside("billing"), head+refund) }, "", ""},
		{"file moved", func(r repository) { r.move(s.code, beside("billing")) }, "", ""},
		{"folder moved", func(r repository) { r.move("billing", "pay"); r.replace("archls.yml", "billing/", "pay/") }, "", ""},
		{"body", edit(s.body...), "changed-code", s.refund},
		{"private", edit(s.private...), "changed-code", "private code"},
		{"signature", edit(s.signature...), "stale-doc", s.refund},
		{"removed field", edit(s.field...), "stale-doc", "Invoice"},
		{"rename", edit(s.refund+"(", s.renamed+"("), "stale-doc dead-reference", s.refund},
		{"new symbol", edit(private, private+s.added), "stale-doc", "Audit"},
		{"removed symbol", edit(void, ""), "stale-doc", s.void},
		{"file to another node", func(r repository) { r.move(s.code, beside("ledger")) }, "stale-doc", s.void},
	}
}

func TestFreshnessMatrix(t *testing.T) {
	for _, s := range samples {
		for _, baseline := range []string{"git", "review"} {
			t.Run(s.name+"/"+baseline, func(t *testing.T) {
				t.Parallel()
				r := s.start(t, baseline == "review")
				for _, c := range s.cases() {
					c.change(r)
					r.expect(c, "uncommitted")
					r.commit()
					r.expect(c, "committed")
					r.run("git", "checkout", "--quiet", "--detach", "main")
				}
			})
		}
	}
}

func TestReviewsHoldInAnyClone(t *testing.T) {
	for _, s := range samples {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			r := s.start(t, true)
			r.run("git", "checkout", "--quiet", "--detach", "main~1")
			r.write("NOTES", "upstream")
			r.commit()
			r.run("git", "tag", "upstream")
			for _, c := range s.cases() {
				if !slices.Contains([]string{"reformat", "folder moved", "body", "signature", "rename"}, c.name) {
					continue
				}
				r.run("git", "checkout", "--quiet", "-B", "work", "main")
				c.change(r)
				r.commit()
				r.clone().expect(c, "in a fresh clone")
				r.clone("--depth=1").expect(c, "in a shallow clone")
				r.run("git", "rebase", "--quiet", "upstream") // this rewrites the commit of the review too
				r.expect(c, "after a rebase")
				repository{t, r.folder, isolated(t)}.expect(c, "without the cache")
			}
		})
	}
}

func TestShallowCloneWithoutReviewIsUnverified(t *testing.T) {
	for _, s := range samples {
		r := s.start(t, false)
		r.replace(s.code, s.signature...)
		r.commit()
		r.clone("--depth=1").expect(matrixCase{name: s.name, codes: "unverified-doc", symbol: "shallow"}, "in a shallow clone")
	}
}

// start commits the sample on main, and leaves HEAD detached there.
func (s sample) start(t *testing.T, reviewed bool) repository {
	r := repository{t, t.TempDir(), isolated(t)}
	r.write("archls.yml", "nodes:\n- {ref_id: billing, source: billing/, docs: "+matrixDoc+"}\n- {ref_id: ledger, source: ledger/}\n")
	r.write(matrixDoc, "# Billing\n\nCall `"+s.refund+"` to pay an `Invoice` back.\n")
	r.write(s.code, strings.Join(s.parts[:], ""))
	r.write(s.test, s.testText)
	r.write(s.other, s.otherText)
	r.run("git", "init", "--quiet", "--initial-branch=main")
	r.commit()
	if reviewed {
		r.run("archls", "review", "--all")
		r.commit()
	}
	r.run("git", "checkout", "--quiet", "--detach")
	return r
}

// repository is a folder in which a test runs git and archls.
type repository struct {
	t      *testing.T
	folder string
	env    []string
}

func (r repository) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r repository) run(program string, args ...string) []byte {
	r.t.Helper()
	var complaint strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Dir = r.folder
	cmd.Env = append(os.Environ(), r.env...)
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("%s %v: %v\n%s%s", program, args, err, out, &complaint)
	}
	return out
}

func (r repository) commit() {
	r.run("git", "add", "--all")
	r.run("git", "commit", "--quiet", "--message", "change")
}

func (r repository) clone(options ...string) repository {
	clone := repository{r.t, r.t.TempDir(), r.env}
	r.run("git", slices.Concat([]string{"clone", "--quiet", "--no-local"}, options, []string{".", clone.folder})...)
	return clone
}

func (r repository) write(name, content string) {
	r.must(os.MkdirAll(filepath.Join(r.folder, path.Dir(name)), 0o755))
	r.must(os.WriteFile(filepath.Join(r.folder, name), []byte(content), 0o644))
}

func (r repository) move(from, to string) {
	r.must(os.Rename(filepath.Join(r.folder, from), filepath.Join(r.folder, to)))
}

func (r repository) replace(name string, pairs ...string) {
	raw, err := os.ReadFile(filepath.Join(r.folder, name))
	r.must(err)
	content := string(raw)
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(content, pair[0]) {
			r.t.Fatalf("%s does not hold %q", name, pair[0])
		}
		content = strings.ReplaceAll(content, pair[0], pair[1])
	}
	r.write(name, content)
}

func (r repository) expect(c matrixCase, when string) {
	r.t.Helper()
	var check report.Check
	r.must(json.Unmarshal(r.run("archls", "check", "--json", "--fail-on", "never"), &check))
	var codes []string
	for _, f := range check.Findings {
		if f.Path == matrixDoc {
			codes = append(codes, string(f.Code))
			if !strings.Contains(f.Message, c.symbol) {
				r.t.Errorf("%s, %s: %q does not name %s", c.name, when, f.Message, c.symbol)
			}
		}
	}
	verdict := map[string]freshness.Verdict{"": freshness.OK, "changed-code": freshness.OK, "unverified-doc": freshness.Unverified}[c.codes]
	if verdict == "" {
		verdict = freshness.Stale
	}
	if got := strings.Join(codes, " "); got != c.codes || check.Verdicts[matrixDoc] != verdict {
		r.t.Errorf("%s, %s: got %s [%s], want %s [%s]\n%s", c.name, when, check.Verdicts[matrixDoc], got, verdict, c.codes, check.Text())
	}
}
