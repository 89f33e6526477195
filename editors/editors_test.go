// Package editors holds the editor plugins, and tests them in the real editors.
// A test whose editor is not installed is skipped, unless ARCHLS_TEST_EDITORS is set.
package editors

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// need returns the path of a program that a test cannot do without.
func need(t *testing.T, program string) string {
	t.Helper()
	found, err := exec.LookPath(program)
	if err != nil && os.Getenv("ARCHLS_TEST_EDITORS") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("%s is not on the PATH", program)
	}
	return found
}

// sandbox is a committed copy of the example workspace, with a home of its own.
type sandbox struct {
	t               *testing.T
	home, workspace string
	env             []string
}

func newSandbox(t *testing.T) *sandbox {
	home := t.TempDir()
	s := &sandbox{t: t, home: home, workspace: filepath.Join(home, "shop")}
	s.env = []string{"HOME=" + home, "PATH=" + home + string(os.PathListSeparator) + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "LANG=C.UTF-8"}
	if err := os.CopyFS(s.workspace, os.DirFS("../testdata/example")); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *sandbox) commit() {
	s.run("git", "init", "--quiet")
	s.commitAs("First")
}

func (s *sandbox) commitAs(subject string) {
	s.run("git", "add", "--all")
	s.run("git", "-c", "user.name=Author", "-c", "user.email=author@example.com", "commit", "--quiet", "--message="+subject)
}

// commitWithFormats adds a doc in each format, with a broken link and a path; a Compose file and owners; and then a commit to the code at that path.
func (s *sandbox) commitWithFormats() {
	s.write("tools/export.py", "def export():\n    return []\n")
	s.write("tools/nightly.py", "from tools.export import export\n\nexport()\n")
	s.write("guides/one.md", "# Exports\n\nSee `tools/export.py` and [the limits](limits.md).\n")
	s.write("guides/two.rst", "Exports\n=======\n\nSee ``tools/export.py``.\n\n.. include:: limits.rst\n")
	s.write("guides/three.adoc", "= Exports\n\nSee `tools/export.py`.\n\ninclude::limits.adoc[]\n")
	s.write("compose.yaml", "services:\n  exporter:\n    build: ./tools\n  mailer:\n    build: ./mailer\n    depends_on: [exporter]\n")
	s.write(".github/CODEOWNERS", "/gone/ @shop\n")
	s.commit()
	s.write("tools/export.py", "def export():\n    return ['orders']\n")
	s.commitAs("Export the orders")
}

// buildServer puts archls on the sandbox's PATH.
func (s *sandbox) buildServer() {
	if out, err := exec.Command("go", "build", "-o", s.home, "../cmd/archls").CombinedOutput(); err != nil {
		s.t.Fatalf("%v\n%s", err, out)
	}
}

func (s *sandbox) run(program string, args ...string) string {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), 8*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = s.workspace, s.env, time.Second
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s", strings.Join(slices.Insert(args, 0, program), " "), err, out)
	}
	return string(out)
}

func absolute(t *testing.T, name string) string {
	full, err := filepath.Abs(name)
	if err != nil {
		t.Fatal(err)
	}
	return full
}

func TestNeovim(t *testing.T) {
	nvim, s := need(t, "nvim"), newSandbox(t)
	s.buildServer()
	s.commitWithFormats()
	// A copy, so that the plugin runs the server just built and not one in this checkout.
	plugin := filepath.Join(s.home, "clone", "editors", "nvim")
	if err := os.CopyFS(plugin, os.DirFS("nvim")); err != nil {
		t.Fatal(err)
	}
	s.write("../init.lua", "vim.opt.runtimepath:append('"+plugin+"')\nvim.g.loaded_python3_provider = 0\n") // the first line is the README's
	s.run(nvim, "--headless", "-n", "-u", filepath.Join(s.home, "init.lua"), "-l", absolute(t, "nvim/test/plugin.lua"))
}
