package symbolgraph_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/symbolgraph"
	"github.com/archls/archls/index/text"
)

var update = flag.Bool("update", false, "rewrite the expected dependents in testdata")

// TestDependents reads each workspace in testdata. Its last file, "dependents", lists the direct dependents of every symbol.
func TestDependents(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txtar")
	if len(files) == 0 {
		t.Fatal("no workspaces in testdata")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			archive, err := txtar.ParseFile(file)
			if err != nil {
				t.Fatal(err)
			}
			last := len(archive.Files) - 1
			root := t.TempDir()
			if err := txtar.Write(&txtar.Archive{Files: archive.Files[:last]}, root); err != nil {
				t.Fatal(err)
			}
			t.Setenv("ARCHLS_CACHE_DIR", t.TempDir())
			cold := listDependents(t, root)
			if warm := listDependents(t, root); warm != cold {
				t.Errorf("from the cache:\n%s\nfrom the source:\n%s", warm, cold)
			}
			if *update {
				archive.Files[last].Data = []byte(cold)
				if err := os.WriteFile(file, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			} else if want := string(archive.Files[last].Data); cold != want {
				t.Errorf("got:\n%s\nwant:\n%s", cold, want)
			}
		})
	}
}

// listDependents asks for one symbol at a time, as a hover does.
func listDependents(t *testing.T, root string) string {
	t.Helper()
	workspace, err := index.Open(root)
	if err != nil {
		t.Fatal(err)
	}
	defer workspace.Close()
	if _, err := workspace.Scan(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	snapshot := workspace.Snapshot()
	var rows []string
	for _, f := range snapshot.All() {
		if f.Facts == nil {
			continue
		}
		for _, decl := range f.Facts.Decls {
			symbol := symbolgraph.Symbol{Path: f.Path, Name: decl.Symbol()}
			var places []string
			for _, use := range snapshot.SymbolGraph().Dependents(t.Context(), []symbolgraph.Symbol{symbol}, symbolgraph.Options{}).Uses {
				places = append(places, describe(snapshot, use))
			}
			row := fmt.Sprintf("%s#%s: %s\n", f.Path, symbol.Name, strings.Join(slices.Compact(places), ", "))
			if len(places) > 0 && !slices.Contains(rows, row) {
				rows = append(rows, row)
			}
		}
	}
	return strings.Join(rows, "")
}

func describe(snapshot *index.Snapshot, use symbolgraph.Use) string {
	place := fmt.Sprintf("%s:%d", filepath.Base(use.Path), text.NewLines(snapshot.Text(use.Path)).Number(use.Span.Start)+1)
	if use.Relation != symbolgraph.Uses {
		place += " " + use.Relation.String()
	}
	if !use.Certain {
		place += " guessed"
	}
	return place
}
