package main

import (
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"
)

func TestCodeMapListsEveryPackage(t *testing.T) {
	page, err := os.ReadFile("../../docs/architecture.md")
	must(t, err)
	for _, top := range []string{"cmd", "server", "analysis", "index"} {
		must(t, fs.WalkDir(os.DirFS("../.."), top, func(name string, _ fs.DirEntry, err error) error {
			if path.Ext(name) == ".go" && !strings.Contains(string(page), "`"+path.Dir(name)+"/`") {
				t.Errorf("docs/architecture.md does not list %s", path.Dir(name))
				return fs.SkipDir
			}
			return err
		}))
	}
}
