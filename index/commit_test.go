package index

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// A snapshot of a commit must not show the disk, here emptied but for a decoy.
func TestAtCommitReadsOnlyTheCommit(t *testing.T) {
	t.Setenv("ARCHLS_CACHE_DIR", t.TempDir())
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	root := t.TempDir()
	setup := exec.Command("sh", "-ec", `
		git init -q; git config user.name A; git config user.email a@example.com
		mkdir -p app/pay app/skip app/vendor; cd app
		echo 'module old' >go.mod; echo 'out/' >.gitignore; echo 'exclude: [skip/**]' >archls.yml
		printf 'package main\nimport "old/pay"\nvar _ = pay.Refund\n' >main.go
		printf 'package pay\nfunc Refund() {}\n' >pay/pay.go
		echo x | tee skip/x.go vendor/v.go ../outside.go; ln -s pay alias; ln -s loop loop; ln -s ../outside.go up
		git add ..; git commit -qm first
		git rm -qr .; mkdir -p ../app; cd ../app; echo 'module new' >go.mod; echo 'package main' >later.go
		git add .; git commit -qm second`)
	setup.Dir = root
	if out, err := setup.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	w, err := Open(filepath.Join(root, "app"))
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	if _, err := w.Scan(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	s, err := w.History(t.Context(), w.Snapshot()).AtCommit("HEAD~1")
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"alias/pay.go": "pay/pay.go", "alias": "pay", "vendor/v.go": "vendor/v.go", "later.go": "", "loop": "loop", "../outside.go": "",
	} {
		if got, found := s.Find(name); found != (want != "") || (found && got != want) {
			t.Errorf("Find(%q) = %q, %v; want %q", name, got, found, want)
		}
	}
	main, _ := s.Vertex("main.go")
	if out := s.FileGraph().Out(main); len(out) != 1 || s.Paths()[out[0].To] != "pay/pay.go" {
		t.Errorf("main.go depends on %v, want pay/pay.go by the old go.mod", out)
	}
	if outline, err := s.Outline(s.File("pay/pay.go")); err != nil || len(outline.Signatures) != 1 {
		t.Errorf("outline = %v, %v", outline, err)
	}
	if s.Text("go.mod") != "module old\n" || s.Text("later.go") != "" || s.Text("up") != "" {
		t.Error("Text read something other than the commit's part of the workspace")
	}
	if !s.Ignored("out") || s.IsFile("skip/x.go") || s.IsFile("vendor/v.go") {
		t.Errorf("the commit's ignore rules were not followed: %v", s.Paths())
	}
	if past := w.History(t.Context(), s); past.Existed("later.go") || !past.Existed("main.go") {
		t.Error("history does not look back from the commit")
	}
	if !w.History(t.Context(), w.Snapshot()).Existed("later.go") || s.Lacking() != nil {
		t.Errorf("the present was disturbed, or content is lacking: %v", s.Lacking())
	}
}
