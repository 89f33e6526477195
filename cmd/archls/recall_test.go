package main

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// untilSettled is how long a file must lie before its stamp vouches for it.
const untilSettled = 3100 * time.Millisecond

// TestSecondCheck holds a check that may be recalled to one with no cache, after each kind of change.
func TestSecondCheck(t *testing.T) {
	t.Parallel()
	changes := map[string]func(s sandbox){
		"nothing":    func(sandbox) {},
		"a doc":      func(s sandbox) { s.write("README.md", "[a](none.md)\n") },
		"code":       func(s sandbox) { s.write("pay/pay.go", "package pay\n") },
		"a new file": func(s sandbox) { s.write("gone.md", "# Back\n") },
		"an ignored file": func(s sandbox) {
			s.write("local/tsconfig.json", `{"compilerOptions": {"paths": {"@/*": ["../web/b.ts"]}}}`)
		},
		"git's excludes": func(s sandbox) { s.write(".git/info/exclude", "gone.md\n") },
		"the commit alone": func(s sandbox) {
			s.git("reset", "--quiet", "--soft", "HEAD~")
			s.git("commit", "--quiet", "--amend", "--no-edit")
		},
		"the origin": func(s sandbox) { s.git("remote", "add", "origin", "https://github.com/a/b.git") },
	}
	check := func(s sandbox) string {
		out, _ := s.command("archls", "check", "--json").CombinedOutput() // it has findings
		return string(out)
	}
	boxes := map[string]sandbox{}
	for name := range changes {
		s := newSandbox(t)
		s.write(".gitignore", "local/\n")
		s.write("README.md", "# Pay\n\n`RefundAll()` and `PayOut()`, [gone](gone.md), [own](https://github.com/a/b/blob/main/none.md)\n")
		s.write("pay/pay.go", "package pay\n\nfunc RefundAll() {}\nfunc PayOut() {}\n")
		s.write("tsconfig.json", `{"extends": "./local/tsconfig.json"}`)
		s.write("local/tsconfig.json", `{"compilerOptions": {"paths": {"@/*": ["../web/*"]}}}`)
		s.write("web/b.ts", "")
		s.write("web/a.ts", "import '@/none'\n")
		s.git("init", "--quiet", "--initial-branch=main")
		s.commit()
		s.write("pay/pay.go", "package pay\n\nfunc RefundAll() {}\n")
		s.commit()
		boxes[name] = s
	}
	time.Sleep(untilSettled)
	for name, change := range changes {
		s := boxes[name]
		first := check(s)
		change(s)
		second, cold := check(s), check(s.withCache(t.TempDir()))
		if second != cold || (cold == first) != (name == "nothing") {
			t.Errorf("with %s changed, the first check gave\n%s\nthe second\n%s\nand one with no cache\n%s", name, first, second, cold)
		}
	}
	// A check that is recalled reads no object from git.
	s, trace := boxes["nothing"], filepath.Join(t.TempDir(), "trace")
	s.env = append(s.env, "GIT_TRACE="+trace)
	check(s)
	if calls, err := os.ReadFile(trace); err != nil || bytes.Contains(calls, []byte("cat-file")) {
		t.Errorf("a check with nothing changed ran:\n%s%v", calls, err)
	}
}

func TestCacheKeepsToItsBudget(t *testing.T) {
	t.Parallel()
	cache := t.TempDir()
	s := exampleSandbox(t).withCache(cache)
	s.env = append(s.env, "ARCHLS_CACHE_MB=2")
	for age, name := range []string{"archls-new-a.db", "archls-old-a.db", "notes.db"} {
		file, used := filepath.Join(cache, name), time.Now().Add(-time.Duration(age+1)*time.Hour)
		must(t, errors.Join(os.WriteFile(file, make([]byte, 3<<19), 0o600), os.Chtimes(file, used, used)))
	}
	must(t, s.command("archls", "why", "billing").Run())
	for name, want := range map[string]bool{"archls-new-a.db": true, "archls-old-a.db": false, "notes.db": true} {
		if _, err := os.Stat(filepath.Join(cache, name)); (err == nil) != want {
			t.Errorf("%s: %v", name, err)
		}
	}
}
