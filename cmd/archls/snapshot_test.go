package main

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/gate"
	"github.com/archls/archls/index"
)

// heldWorkspace is a scanned repository whose disk a test changes behind its back.
type heldWorkspace struct {
	*index.Workspace
	t *testing.T
}

func newHeldWorkspace(t *testing.T) heldWorkspace {
	t.Setenv("ARCHLS_CACHE_DIR", t.TempDir())
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	workspace, err := index.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(workspace.Close)
	w := heldWorkspace{workspace, t}
	w.shell(`
		git init -q; git config user.name A; git config user.email a@example.com
		mkdir pay other; ln -s pay alias; echo 'module old' >go.mod; echo '*.log' >.gitignore; touch old.log other/x.txt
		printf 'package main\nimport "old/pay"\nvar _ = pay.Refund\n' >main.go
		printf 'package pay\nfunc Refund(order string) {}\n' >pay/pay.go
		printf '# Pay\n\nSee [the code](pay/pay.go).\n\n~~~go\nfunc Refund(order string)\n~~~\n' >README.md
		git add .; git commit -qm first`)
	w.scan()
	return w
}

func (w heldWorkspace) shell(script string) {
	w.t.Helper()
	cmd := exec.CommandContext(w.t.Context(), "sh", "-ec", script)
	cmd.Dir = w.Root
	if out, err := cmd.CombinedOutput(); err != nil {
		w.t.Fatalf("%v: %s", err, out)
	}
}

func (w heldWorkspace) scan() *index.Snapshot {
	w.t.Helper()
	if _, err := w.Scan(w.t.Context(), nil); err != nil {
		w.t.Fatal(err)
	}
	return w.Snapshot()
}

func TestHeldSnapshotNeverShowsNewSource(t *testing.T) {
	for name, change := range map[string]string{"edited": "echo 'package pay' >pay/pay.go", "removed": "rm pay/pay.go"} {
		t.Run(name, func(t *testing.T) {
			w := newHeldWorkspace(t)
			held := w.Snapshot()
			if content, err := held.Read("pay/pay.go"); err != nil || !strings.Contains(content, "Refund") || held.Unseen() != nil {
				t.Fatalf("before the change: %q, %v, %v", content, err, held.Unseen())
			}
			w.shell(change)
			if content, err := held.Read("pay/pay.go"); content != "" || !errors.Is(err, index.ErrChanged) {
				t.Errorf("Read = %q, %v", content, err)
			}
			if _, err := held.Outline(held.File("pay/pay.go")); !errors.Is(err, index.ErrChanged) {
				t.Errorf("Outline: %v", err)
			}
			if got := held.Unseen(); !slices.Equal(got, []string{"These files changed while they were read: pay/pay.go"}) {
				t.Errorf("Unseen = %q", got)
			}
			w.shell("git checkout -q pay")
			if got := w.scan().Unseen(); got != nil {
				t.Errorf("with the file restored and scanned, Unseen = %q", got)
			}
		})
	}
}

func TestHeldSnapshotKeepsItsAnswers(t *testing.T) {
	type answers struct {
		alias, manifest string
		oldLog, newLog  bool
		imports         int
	}
	ask := func(s *index.Snapshot) (a answers) {
		a.alias, _ = s.Find("alias")
		a.manifest = s.Text("go.mod")
		_, a.oldLog = s.Find("old.log")
		_, a.newLog = s.Find("new.log")
		main, _ := s.Vertex("main.go")
		a.imports = len(s.FileGraph().Out(main))
		return a
	}
	w := newHeldWorkspace(t)
	held := w.Snapshot()
	first := answers{alias: "pay", manifest: "module old\n", oldLog: true, imports: 1}
	for _, step := range []struct {
		change string
		next   answers
	}{
		{"true", first},
		{"mv old.log new.log", answers{alias: "pay", manifest: "module old\n", newLog: true, imports: 1}}, // no listed file changes
		{"rm alias; ln -s other alias; echo 'module newer' >go.mod", answers{alias: "other", manifest: "module newer\n", newLog: true}},
	} {
		w.shell(step.change)
		if got := ask(w.scan()); got != step.next {
			t.Errorf("after %q, a new snapshot says %+v, want %+v", step.change, got, step.next)
		}
		if got := ask(held); got != first {
			t.Errorf("after %q, the held snapshot says %+v, want %+v", step.change, got, first)
		}
	}
}

func TestChangedSourceIsAGapInItsDoc(t *testing.T) {
	w := newHeldWorkspace(t)
	w.shell(`printf 'package pay\nfunc Refund(order string, cents int) {}\n' >pay/pay.go; git commit -qam second`)
	held := w.scan()
	check := func() *freshness.Status {
		return gate.Run(t.Context(), held, w.History(t.Context(), held), gate.Options{}).Docs["README.md"]
	}
	if status := check(); status.Verdict != freshness.Stale || status.Unknown != nil { // which also caches the outline, so that only the text is missed
		t.Fatalf("before the change: %+v", status)
	}
	w.shell("echo 'package pay' >pay/pay.go")
	if status := check(); status.Verdict == freshness.OK || !errors.Is(status.Unknown, index.ErrChanged) {
		t.Errorf("after the change: %+v", status)
	}
}

func TestDiffRefusesChangedSource(t *testing.T) {
	w := newHeldWorkspace(t)
	w.shell("echo 'package pay' >pay/new.go")
	held := w.scan()
	w.shell("echo '// more' >>pay/new.go")
	if _, err := w.History(t.Context(), held).Diff(index.DiffRequest{}); !errors.Is(err, index.ErrChanged) {
		t.Errorf("Diff: %v", err)
	}
}
