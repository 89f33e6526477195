package index

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fsnotify/fsnotify"
)

func TestOutOfWatches(t *testing.T) {
	t.Setenv("ARCHLS_CACHE_DIR", t.TempDir())
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	for when, refused := range map[string]string{"at the start": "docs", "at git's folders": ".git", "at a new folder": "later"} {
		t.Run(when, func(t *testing.T) {
			t.Parallel()
			root := t.TempDir()
			shell := func(script string) {
				cmd := exec.Command("sh", "-ec", script)
				cmd.Dir = root
				if out, err := cmd.CombinedOutput(); err != nil {
					t.Fatalf("%s: %v\n%s", script, err, out)
				}
			}
			shell("git init --quiet; mkdir docs; echo one >docs/a.md")
			w, err := Open(root)
			if err == nil {
				_, err = w.Scan(t.Context(), nil)
			}
			if err != nil {
				t.Fatal(err)
			}
			changed, ended := make(chan struct{}, 1), make(chan struct{})
			t.Cleanup(func() { <-ended; w.Close() })
			go func() {
				defer close(ended)
				w.watch(t.Context(), Watching{System: true}, func(watcher *fsnotify.Watcher, folder string) error {
					if strings.HasPrefix(folder, filepath.Join(w.real, refused)) {
						return syscall.ENOSPC
					}
					return watcher.Add(folder)
				}, func() {
					select {
					case changed <- struct{}{}:
					default:
					}
				})
			}()
			noticed := func(script string, seen func(*Snapshot) bool) {
				shell(script)
				for late := time.After(5 * time.Minute); !seen(w.Snapshot()); {
					select {
					case <-changed:
					case <-late:
						t.Fatalf("%s went unnoticed", script)
					}
				}
			}
			noticed("mkdir later; echo one >later/b.md", func(s *Snapshot) bool { return s.IsFile("later/b.md") })
			noticed("echo two >later/b.md; rm docs/a.md", func(s *Snapshot) bool { return s.Text("later/b.md") == "two\n" && !s.IsFile("docs/a.md") })
			noticed("git -c user.name=A -c user.email=a@example.com commit --quiet --allow-empty --message start", func(s *Snapshot) bool { return s.disk.head != "" })
		})
	}
}

// TestPollRests runs on a pretended clock. The second scan has a checkout to parse.
func TestPollRests(t *testing.T) {
	for _, scan := range []time.Duration{time.Millisecond, 100 * time.Millisecond, time.Second} {
		synctest.Test(t, func(t *testing.T) {
			const day = 24 * time.Hour
			ctx, stop := context.WithTimeout(t.Context(), day)
			defer stop()
			scans, busy, last := 0, time.Duration(0), time.Now()
			poll(ctx, func([]string) time.Duration {
				if rested := time.Since(last); rested > max(minPoll, pollRestRatio*scan) {
					t.Errorf("with scans of %v it rested for %v", scan, rested)
				}
				took := scan
				scans++
				if scans == 2 {
					took = 30 * time.Second
				}
				time.Sleep(took)
				busy, last = busy+took, time.Now()
				return took
			})
			if scans < 3 || busy > day/100 {
				t.Errorf("%d scans of %v took %v of a day", scans, scan, busy)
			}
		})
	}
}

func TestDropSwappedFolders(t *testing.T) {
	root := t.TempDir()
	a := filepath.Join(root, "a")
	b := filepath.Join(root, "b")
	aside := filepath.Join(root, "aside")
	innerA := filepath.Join(a, "inner")
	innerB := filepath.Join(b, "inner")
	system, err := fsnotify.NewBufferedWatcher(100)
	if err != nil {
		t.Fatal(err)
	}
	defer system.Close()
	ws := watches{system, (*fsnotify.Watcher).Add}
	if err := errors.Join(
		os.MkdirAll(innerA, 0o755), os.MkdirAll(innerB, 0o755), ws.add(innerA), ws.add(innerB),
		os.Rename(a, aside), os.Rename(b, a), ws.add(innerA),
	); err != nil {
		t.Fatal(err)
	}
	ws.drop(root)
	if len(ws.WatchList()) > 0 {
		t.Errorf("still watched: %v", ws.WatchList())
	}
}
