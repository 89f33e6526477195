package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/server/lsptest"
)

var moveSeeds = flag.Uint64("move-seeds", 6, "how many random workspaces TestReferencesKeepTheirMeaning plays")

// TestReferencesKeepTheirMeaning makes random moves, renames and removals. After `check --fix`, and after
// an editor's move, a reference that was edited means the same thing as before, and nothing else. Any
// other still fits what it meant, or has a finding.
func TestReferencesKeepTheirMeaning(t *testing.T) {
	t.Parallel()
	for name, play := range map[string]func(*world) int{"fix": (*world).playFix, "editor": (*world).playEditor} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var edited atomic.Int64
			t.Cleanup(func() {
				t.Logf("%d references were edited", edited.Load())
				if edited.Load() < int64(*moveSeeds) {
					t.Error("too few references followed a move to show anything")
				}
			})
			for seed := range *moveSeeds {
				t.Run(fmt.Sprint(seed), func(t *testing.T) {
					t.Parallel()
					edited.Add(int64(play(newWorld(newSandbox(t), seed))))
				})
			}
		})
	}
}

func (w *world) playFix() (edited int) {
	before := w.readAll()
	for range 3 {
		for range 1 + w.random.IntN(4) {
			w.change()
		}
		w.commit()
	}
	if out, err := w.command("archls", "check", "--fix", "--fail-on", "never").CombinedOutput(); err != nil {
		w.t.Fatalf("--fix gave %v:\n%s", err, out)
	}
	return w.judge(before)
}

func (w *world) playEditor() (edited int) {
	client, _ := w.serve()
	w.initialize(client)
	_, err := client.Settle()
	must(w.t, err)
	before := w.readAll()
	from, to := w.pickMove()
	answer, err := client.Call("workspace/willRenameFiles", lsptest.Object{"files": []lsptest.Object{{"oldUri": lsptest.URI(w.path(from)), "newUri": lsptest.URI(w.path(to))}}})
	must(w.t, err)
	var edit protocol.WorkspaceEdit
	must(w.t, json.Unmarshal(answer, &edit))
	for uri, edits := range edit.Changes {
		raw, err := os.ReadFile(lsptest.File(uri))
		must(w.t, err)
		content := string(raw)
		slices.SortFunc(edits, func(a, b protocol.TextEdit) int {
			return b.Range.Start.IndexIn(content) - a.Range.Start.IndexIn(content)
		})
		for _, e := range edits {
			start, end := e.Range.IndexesIn(content)
			content = content[:start] + e.NewText + content[end:]
		}
		must(w.t, os.WriteFile(lsptest.File(uri), []byte(content), 0o644))
	}
	w.move(from, to)
	w.commit()
	return w.judge(before)
}

// pickMove picks a file, a folder or a doc, and a new place for it.
func (w *world) pickMove() (from, to string) {
	f := pickOne(w, w.living())
	switch w.random.IntN(6) {
	case 0:
		return f.path, w.freePath(path.Base(f.path))
	case 1:
		return path.Dir(f.path), fmt.Sprintf("%s%d", pickOne(w, movedFolders[:1])+" it's", w.next())
	case 2:
		return path.Dir(f.path), path.Join(path.Dir(path.Dir(f.path)), fmt.Sprintf("part%d", w.next()))
	case 3:
		// So deep that no link of the doc can come to lead to another file.
		doc := pickOne(w, w.docs)
		return doc.path, fmt.Sprintf("pages%d/a/b/c/%s", w.next(), path.Base(doc.path))
	}
	to = path.Join(path.Dir(f.path), pickOne(w, movedNames)+".py")
	if path.Base(f.path) == "__init__.py" || !w.isFree(to) {
		to = w.freePath(path.Base(f.path))
	}
	return f.path, to
}

func (w *world) move(from, to string) {
	w.t.Logf("move %s to %s", from, to)
	must(w.t, os.MkdirAll(filepath.Dir(w.path(to)), 0o755))
	must(w.t, os.Rename(w.path(from), w.path(to)))
	for _, f := range slices.Concat(w.living(), w.docs) {
		if f.path == from || strings.HasPrefix(f.path, from+"/") {
			f.path = to + f.path[len(from):]
			// A doc that moves along names the new path as it stands.
			w.written[f.path] = w.written[f.path] || from == "app"
		}
	}
}

func (w *world) change() {
	f := pickOne(w, w.living())
	was := f.path
	switch action := w.random.IntN(10); {
	case action < 4:
		w.move(w.pickMove())
		return
	case action < 6: // a removal, with a newcomer that git may take for the same file
		w.t.Logf("remove %s", was)
		must(w.t, os.Remove(w.path(was)))
		f.path = ""
		newcomer := path.Join(fmt.Sprintf("new%d", w.next()), pickOne(w, []string{"__init__.py", "other.py"}))
		if w.isFree(was) { // only between the docs' writing and now was a file there
			w.commit()
			newcomer = was
		}
		w.addFile(newcomer)
		return
	case f.symbol == "":
		return
	case action == 6:
		f.symbol = fmt.Sprintf("close_order%d", w.next())
	case action == 7: // an unrelated class with the same body
		f.twin = fmt.Sprintf("Refused%d", w.next())
	default:
		f.padding++
		w.write(f.path, f.content())
		w.move(f.path, w.freePath("cart.py"))
	}
	w.t.Logf("change %s", f.path)
	w.write(f.path, f.content())
}

func (w *world) readAll() map[*worldReference]string {
	words := map[*worldReference]string{}
	for _, r := range w.references {
		words[r] = w.read(r).words
	}
	return words
}

// judge holds each reference to its meaning, and counts those that were edited.
func (w *world) judge(before map[*worldReference]string) (edited int) {
	out, err := w.command("archls", "check", "--json", "--fail-on", "never").Output()
	must(w.t, err)
	type place struct {
		Path, Code, Subject string
		Line, Column        int
	}
	var result struct{ Findings []place }
	must(w.t, json.Unmarshal(out, &result))
	for _, r := range w.references {
		now := w.read(r)
		may, only := w.holds(r, now.words)
		hasFinding := slices.ContainsFunc(result.Findings, func(f place) bool {
			// In a tree, a folder's finding speaks for what is drawn below it.
			isAbove := r.kind == treeReference && strings.HasPrefix(before[r], f.Subject+"/")
			return f.Path == r.doc.path && (isAbove || (f.Line == now.line && now.from <= f.Column && f.Column <= now.to))
		})
		switch {
		case now.words != before[r] && !only:
			w.t.Errorf("%s:%d: %q became %q, but it meant %+v", r.doc.path, now.line, before[r], now.words, *r.file)
		case now.words != before[r]:
			edited++
		case !may && !hasFinding:
			w.t.Errorf("%s:%d: %q has no finding, but it meant %+v", r.doc.path, now.line, now.words, *r.file)
		}
	}
	return edited
}
