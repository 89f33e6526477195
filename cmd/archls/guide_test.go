package main

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// fencesOf lists the code of a doc's fences in one language.
func fencesOf(t *testing.T, doc, language string) (fences []string) {
	content, err := os.ReadFile("../../" + doc)
	must(t, err)
	for _, fence := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```$").FindAllStringSubmatch(string(content), -1) {
		fences = append(fences, fence[1])
	}
	if len(fences) == 0 {
		t.Fatalf("%s has no %s fence", doc, language)
	}
	return fences
}

// replay runs each command of a doc's console sessions, and holds it to the output that is shown.
func (s sandbox) replay(doc string) {
	for _, session := range fencesOf(s.t, doc, "console") {
		for _, step := range strings.Split("\n"+session, "\n$ ")[1:] {
			command, want, _ := strings.Cut(step, "\n")
			got, _ := s.command("sh", "-c", command).CombinedOutput() // a finding is exit status 1
			if strings.TrimSpace(string(got)) != strings.TrimSpace(want) {
				s.t.Errorf("in %s, `%s` now prints:\n%s", doc, command, got)
			}
		}
	}
}

func committedShop(t *testing.T) sandbox {
	s := newSandbox(t)
	s.root = s.path("shop")
	must(t, os.CopyFS(s.root, os.DirFS("../../testdata/example")))
	must(t, os.Remove(s.path("archls.yml")))
	s.git("init", "--quiet", "--initial-branch=main")
	s.commit()
	return s
}

func TestReadmeShowsRealOutput(t *testing.T) {
	t.Parallel()
	committedShop(t).replay("README.md")
}

// TestGuide follows the guide, and then runs its workflow's commands and its hook on a change that breaks a doc.
func TestGuide(t *testing.T) {
	t.Parallel()
	s := committedShop(t)
	s.replay("docs/guide.md")
	must(t, os.WriteFile(s.path(".git/hooks/pre-commit"), []byte(fencesOf(t, "docs/guide.md", "sh")[0]), 0o755))
	s.commit()
	s.git("update-ref", "refs/remotes/origin/main", "HEAD")

	s.git("mv", "shop/billing/refunds.py", "shop/billing/payback.py")
	if out, err := s.command("git", "commit", "--message", "Move").CombinedOutput(); err == nil || !strings.Contains(string(out), "[dead-reference]") {
		t.Errorf("the hook let a stale doc through:\n%s", out)
	}
	s.git("commit", "--quiet", "--no-verify", "--message", "Move")

	script := "set -e"
	for _, step := range regexp.MustCompile(`- run: (archls .*)`).FindAllStringSubmatch(fencesOf(t, "docs/guide.md", "yaml")[0], -1) {
		script += "\n" + step[1]
	}
	s.env = append(s.env, "GITHUB_BASE_REF=main", "GITHUB_STEP_SUMMARY="+s.path("../summary"))
	out, err := s.command("sh", "-c", script).CombinedOutput()
	summary, _ := os.ReadFile(s.path("../summary")) // it is empty if that step failed
	if err == nil || !strings.Contains(string(out), "::warning file=docs/billing.md,line=3") || !strings.Contains(string(summary), "docs/billing.md:3") {
		t.Errorf("the workflow ended with %v, and gave:\n%s\n%s", err, out, summary)
	}
}
