package editors

import (
	"archive/zip"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// TestRelease builds a release, and uses both of its parts away from this checkout.
func TestRelease(t *testing.T) {
	codeServer := need(t, "code-server")
	browser := need(t, "chromium")
	node := need(t, "node")
	release, prefix := t.TempDir(), filepath.Dir(filepath.Dir(codeServer))
	if out, err := exec.Command("../.ci/release", release).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}

	t.Run("archive", func(t *testing.T) {
		s := newSandbox(t)
		s.commit()
		archives, _ := filepath.Glob(filepath.Join(release, "*.tar.gz"))
		s.run("tar", "-xzf", archives[0], "-C", s.home, "--strip-components=1")
		s.expect(s.run(filepath.Join(s.home, "archls"), "why", "ledger"), "1 direct dependent · 2 transitive")
		s.expect(s.run("cat", filepath.Join(s.home, "NOTICES.txt")), "==== github.com/smacker/go-tree-sitter@")
		s.expect(s.run(filepath.Join(s.home, "archls"), "--version"), strings.Split(filepath.Base(archives[0]), "-")[1])
	})

	t.Run("VSCode", func(t *testing.T) {
		s := newSandbox(t)
		s.write("web/tsconfig.json", "{}\n")
		s.write("web/total.ts", "export function totalCents(): number {\n  return 0;\n}\n")
		s.write("web/page.ts", "import { totalCents } from './total';\n\ntotalCents();\n")
		s.commitWithFormats()
		t.Log(s.run(node, absolute(t, "vscode/test/drive.mjs"), prefix, browser, filepath.Join(release, "archls.vsix")))
	})

	t.Run("VSCode without a model", func(t *testing.T) {
		s := newSandbox(t)
		s.unpack("vscode/test/first-run.txtar")
		s.commit()
		t.Log(s.run(node, absolute(t, "vscode/test/first-run.mjs"), prefix, browser, filepath.Join(release, "archls.vsix")))
	})
}

// TestCrossRelease builds for other platforms, which takes minutes the first time. Of Windows it sees only that the files are there.
func TestCrossRelease(t *testing.T) {
	qemu := need(t, "qemu-aarch64")
	for _, program := range []string{"aarch64-linux-gnu-g++", "x86_64-w64-mingw32-g++", "zip", "node"} {
		need(t, program)
	}
	release, s := t.TempDir(), newSandbox(t)
	if out, err := exec.Command("../.ci/release", release, "linux-arm64", "windows-amd64").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	only := func(pattern string) string {
		found, _ := filepath.Glob(filepath.Join(release, pattern))
		if len(found) != 1 {
			t.Fatalf("%s matches %v", pattern, found)
		}
		return found[0]
	}
	s.commit()
	s.run("tar", "-xzf", only("*-linux-arm64.tar.gz"), "-C", s.home, "--strip-components=1")
	program := []string{"-L", "/usr/aarch64-linux-gnu", filepath.Join(s.home, "archls")}
	s.expect(s.run(qemu, append(program, "why", "ledger")...), "1 direct dependent · 2 transitive")
	s.expect(s.run(qemu, append(program, "check")...), "No findings")

	for pattern, want := range map[string]string{
		"*-windows-amd64.zip": "*/archls.exe", "*-windows-amd64.vsix": "extension/bin/archls.exe", "*-linux-arm64.vsix": "extension/NOTICES.txt",
	} {
		archive, err := zip.OpenReader(only(pattern))
		if err != nil {
			t.Fatal(err)
		}
		if found, _ := fs.Glob(archive, want); len(found) != 1 {
			t.Errorf("%s lacks %s", pattern, want)
		}
		_ = archive.Close() // it was only read
	}
}

// unpack puts the files of an archive in place of the example.
func (s *sandbox) unpack(file string) {
	archive, err := txtar.ParseFile(file)
	if err := errors.Join(err, os.RemoveAll(s.workspace)); err != nil {
		s.t.Fatal(err)
	}
	for _, f := range archive.Files {
		s.write(f.Name, string(f.Data))
	}
}

func (s *sandbox) write(name, content string) {
	file := filepath.Join(s.workspace, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(content), 0o644)); err != nil {
		s.t.Fatal(err)
	}
}

func (s *sandbox) expect(got, want string) {
	s.t.Helper()
	if !strings.Contains(got, want) {
		s.t.Fatalf("no %q in:\n%s", want, got)
	}
}
