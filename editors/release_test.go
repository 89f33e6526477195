package editors

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestRelease builds a release, and uses both of its parts away from this checkout.
func TestRelease(t *testing.T) {
	codeServer := need(t, "code-server")
	browser := need(t, "chromium")
	node := need(t, "node")
	release := t.TempDir()
	if out, err := exec.Command("../.ci/release", release).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}

	t.Run("archive", func(t *testing.T) {
		s := newSandbox(t)
		s.commit()
		archives, _ := filepath.Glob(filepath.Join(release, "*.tar.gz"))
		s.run("tar", "-xzf", archives[0], "-C", s.home, "--strip-components=1")
		s.expect(s.run(filepath.Join(s.home, "archls"), "why", "ledger"), "1 direct dependent · 2 transitive")
		s.expect(s.run(filepath.Join(s.home, "archls"), "--version"), strings.Split(filepath.Base(archives[0]), "-")[1])
	})

	t.Run("VSCode", func(t *testing.T) {
		s := newSandbox(t)
		s.write("web/tsconfig.json", "{}\n")
		s.write("web/total.ts", "export function totalCents(): number {\n  return 0;\n}\n")
		s.write("web/page.ts", "import { totalCents } from './total';\n\ntotalCents();\n")
		s.commitWithFormats()
		prefix := filepath.Dir(filepath.Dir(codeServer))
		t.Log(s.run(node, absolute(t, "vscode/test/drive.mjs"), prefix, browser, filepath.Join(release, "archls.vsix")))
	})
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
