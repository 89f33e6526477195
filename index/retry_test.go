package index

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/archls/archls/index/lang/syntax"
)

// A parse that timed out on a busy machine is tried again, though the file has not changed.
func TestTimedOutParseIsRetried(t *testing.T) {
	t.Setenv("ARCHLS_CACHE_DIR", t.TempDir())
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "pay.go"), []byte("package pay\n\nfunc Refund() {}\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	w, err := Open(root)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	if _, err := w.Scan(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	// No input times out only once, so the state that it leaves is made by hand.
	d := w.currentDisk()
	v := d.number["pay.go"]
	d.files[v] = &File{Path: "pay.go", ID: d.files[v].ID, Problem: syntax.ErrTimeout}
	d.files[v].failAgain(nil)
	d.stamps[v].Settled = true
	if !w.NeedsRetry() {
		t.Error("no retry is asked for")
	}
	if _, err := w.Scan(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	if f := w.Snapshot().File("pay.go"); f.Facts == nil || w.NeedsRetry() {
		t.Errorf("after a scan the file has the problem %v", f.Problem)
	}
}
