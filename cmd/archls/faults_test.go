package main

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sourcegraph/jsonrpc2"
)

const driftedPackages = 40

// driftedSandbox has packages that each changed after their doc was written, so that
// its answers rest on all that is cached: facts, docs, fingerprints and history.
func driftedSandbox(t *testing.T) sandbox {
	s := newSandbox(t)
	writeCode := func(parameters string) {
		for i := range driftedPackages {
			s.write(fmt.Sprintf("p%d/code.go", i), fmt.Sprintf(
				"package p%d\n\nimport \"shop/p%[2]d\"\n\nfunc PayOrder%[1]d(%[3]s) { p%[2]d.PayOrder%[2]d() }\n", i, (i+1)%driftedPackages, parameters))
		}
	}
	model := "nodes:\n"
	for i := range driftedPackages {
		model += fmt.Sprintf("  - {ref_id: p%d, kind: domain, source: p%[1]d/, docs: docs/p%[1]d.md}\n", i)
		s.write(fmt.Sprintf("docs/p%d.md", i), fmt.Sprintf("# Part %d\n\n`PayOrder%[1]d()` pays.\n", i))
	}
	s.write("archls.yml", model)
	s.write("go.mod", "module shop\n")
	writeCode("")
	s.git("init", "--quiet")
	s.commit()
	writeCode("cents int")
	s.commit()
	return s
}

// answers returns all that `check` and `graph` print. prelude is shell code to run first.
func (s sandbox) answers(prelude string) string {
	out, err := s.command("sh", "-c", prelude+"\narchls check --json; echo status $?; archls graph --format tsv").CombinedOutput()
	return fmt.Sprint(string(out), err)
}

func (s sandbox) wantAnswers(prelude, want string) {
	s.t.Helper()
	if got := s.answers(prelude); got != want {
		s.t.Errorf("the answers are:\n%s\nwant:\n%s", got, want)
	}
}

// killWhen runs archls and kills it once a file matches a pattern, unless it ends first.
func (s sandbox) killWhen(pattern string, args ...string) {
	process := s.command("archls", args...)
	must(s.t, process.Start())
	ended := make(chan error)
	go func() { ended <- process.Wait() }()
	for {
		select {
		case <-ended:
			return
		case <-time.After(200 * time.Microsecond):
			if found, _ := filepath.Glob(pattern); len(found) > 0 {
				_ = process.Process.Kill() // it may just have ended
			}
		}
	}
}

func cacheFile(t *testing.T, folder string) string {
	files, err := filepath.Glob(filepath.Join(folder, "*.db"))
	if err != nil || len(files) != 1 {
		t.Fatalf("the cache holds %v, %v", files, err)
	}
	return files[0]
}

func openCache(t *testing.T, file string) *sql.DB {
	db, err := sql.Open("sqlite", file)
	must(t, err)
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { must(t, db.Close()) })
	return db
}

func TestCacheFaults(t *testing.T) {
	t.Parallel()
	first := t.TempDir()
	project := driftedSandbox(t).withCache(first)
	want := project.answers("")
	if strings.Count(want, `"code": "stale-doc"`) < driftedPackages || !strings.Contains(want, "p0/code.go\tp1/code.go") {
		t.Fatalf("with a sound cache the answers are:\n%s", want)
	}
	name := filepath.Base(cacheFile(t, first))
	sound, err := os.ReadFile(filepath.Join(first, name))
	must(t, err)
	// run gives a case an empty cache folder, and the name that the database will have in it.
	run := func(title string, test func(t *testing.T, s sandbox, file string)) {
		t.Run(title, func(t *testing.T) {
			s, folder := project, t.TempDir()
			s.t = t
			test(t, s.withCache(folder), filepath.Join(folder, name))
		})
	}

	overwritten := bytes.Clone(sound)
	copy(overwritten[len(sound)/3:], bytes.Repeat([]byte{0xff}, len(sound)/3))
	for title, c := range map[string]struct {
		content   []byte
		statement string
	}{
		"empty":                 {},
		"truncated":             {content: sound[:len(sound)/2+1]},
		"damaged in the middle": {content: overwritten},
		"damaged within values": {content: bytes.ReplaceAll(sound, []byte("PayOrder"), []byte("PayOther"))},
		"not a database":        {content: bytes.Repeat([]byte("words\n"), 1000)},
		"another version":       {sound, "ALTER TABLE entries_v1 RENAME TO entries_v0"},
		"another schema":        {sound, "ALTER TABLE entries_v1 RENAME COLUMN value TO other"},
	} {
		run(title, func(t *testing.T, s sandbox, file string) {
			must(t, os.WriteFile(file, c.content, 0o600))
			if c.statement != "" {
				db := openCache(t, file)
				_, err := db.Exec(c.statement)
				must(t, errors.Join(err, db.Close()))
			}
			s.wantAnswers("", want)
			s.wantAnswers("", want)
			var entries int
			if err := openCache(t, file).QueryRow("SELECT sum(length(value) > 0) FROM entries_v1").Scan(&entries); err != nil || entries < driftedPackages {
				t.Errorf("the cache was not rebuilt: %d entries, %v", entries, err)
			}
		})
	}
	run("read-only", func(t *testing.T, s sandbox, file string) {
		must(t, errors.Join(os.WriteFile(file, sound, 0o400), os.Chmod(filepath.Dir(file), 0o500)))
		s.wantAnswers("", want)
		must(t, os.Chmod(filepath.Dir(file), 0o700))
	})
	// Modes do not stop root; the next two do.
	run("below a file", func(t *testing.T, s sandbox, file string) {
		must(t, os.WriteFile(file, nil, 0o600))
		s.withCache(filepath.Join(file, "cache")).wantAnswers("", want)
	})
	run("a folder in its place", func(t *testing.T, s sandbox, file string) {
		must(t, os.MkdirAll(filepath.Join(file, "inner"), 0o700))
		s.wantAnswers("", want)
	})
	run("locked", func(t *testing.T, s sandbox, file string) {
		must(t, os.WriteFile(file, sound, 0o600))
		_, err := openCache(t, file).Exec("BEGIN IMMEDIATE")
		must(t, err)
		s.wantAnswers("", want)
	})
	for _, blocks := range []string{"0", "16", "80"} {
		run("full after "+blocks+" blocks", func(_ *testing.T, s sandbox, _ string) {
			s.wantAnswers("ulimit -f "+blocks, want)
			s.wantAnswers("", want)
		})
	}
	for title, content := range map[string][]byte{"new": nil, "damaged": overwritten} {
		run("four processes on a cache that is "+title, func(t *testing.T, s sandbox, file string) {
			must(t, os.WriteFile(file, content, 0o600))
			var all sync.WaitGroup
			for range 4 {
				all.Go(func() { s.wantAnswers("", want) })
			}
			all.Wait()
			s.wantAnswers("", want)
		})
	}
	for _, suffix := range []string{"", "-wal"} {
		run("killed once there is a db"+suffix, func(_ *testing.T, s sandbox, file string) {
			s.killWhen(file+suffix, "check")
			s.wantAnswers("", want)
		})
	}
	run("server killed while indexing", func(t *testing.T, s sandbox, _ string) {
		client, _ := s.serve()
		s.initialize(client)
		_, err := client.Call("archls/nothing", nil) // by its answer, indexing has begun
		wantCode(t, "an unknown method", err, jsonrpc2.CodeMethodNotFound)
		must(t, client.Process.Process.Kill())
		s.wantAnswers("", want)
	})
}

// reviews returns each file in the folder of reviews.
func (s sandbox) reviews() map[string]string {
	entries, err := os.ReadDir(s.path(".archls/reviews/docs"))
	must(s.t, err)
	files := map[string]string{}
	for _, entry := range entries {
		content, err := os.ReadFile(s.path(".archls/reviews/docs/" + entry.Name()))
		must(s.t, err)
		files[entry.Name()] = string(content)
	}
	return files
}

func TestInterruptedReview(t *testing.T) {
	t.Parallel()
	s := driftedSandbox(t)
	must(t, s.command("archls", "review", "--all").Run())
	want := s.reviews()
	wantReviews := func(when string, complete bool) {
		t.Helper()
		got := s.reviews()
		for name, content := range want {
			if written, exists := got[name]; written != content && (exists || complete) {
				t.Errorf("%s, %s is %q, want %q", when, name, written, content)
			}
		}
	}

	s.write("p0/code.go", "package p0\n\nfunc PayOrder0() {}\n")
	out, err := s.command("sh", "-c", "ulimit -f 0; archls review --all").CombinedOutput()
	if err == nil || !strings.Contains(string(out), "archls: cannot write .archls/reviews/docs/p0.md.review") {
		t.Errorf("on a full disk a review gave %v:\n%s", err, out)
	}
	wantReviews("on a full disk", true)
	if left := len(s.reviews()); left != driftedPackages {
		t.Errorf("a full disk left %d files, want %d", left, driftedPackages)
	}
	s.git("checkout", "--quiet", "p0")

	must(t, os.RemoveAll(s.path(".archls")))
	s.killWhen(s.path(".archls/reviews/docs/p1.md*"), "review", "--all")
	wantReviews("after a kill", false)
	added, err := s.command("git", "ls-files", "--others").Output()
	must(t, err)
	if !strings.Contains(string(added), "p0.md.review\n") {
		t.Errorf("after a kill git would add only:\n%s", added)
	}
	// A kill can land between the naming of a file and its rename, so this stands for what one leaves.
	const leftover = ".archls/reviews/docs/.ABC.archls-tmp"
	s.write(leftover, "archls-rev")
	if answers := s.answers(""); strings.Contains(answers, "invalid-review") {
		t.Errorf("after a kill the answers are:\n%s", answers)
	}
	must(t, s.command("archls", "review", "--all").Run())
	wantReviews("after a second try", true)
	if _, err := os.Lstat(s.path(leftover)); err == nil {
		t.Errorf("after a second try %s is still there", leftover)
	}
	if out, err := s.command("archls", "check", "--fail-on", "info").CombinedOutput(); err != nil {
		t.Errorf("after a second try the check gave %v:\n%s", err, out)
	}
}
