package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"
)

var update = flag.Bool("update", false, "rewrite the expected files in scenarios")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"archls": main})
}

// TestCLI runs testdata/cli. testdata/README.md describes the commands.
func TestCLI(t *testing.T) { runScenarios(t, "cli", nil) }

func runScenarios(t *testing.T, folder string, more map[string]func(*testscript.TestScript, bool, []string)) {
	commands := map[string]func(*testscript.TestScript, bool, []string){
		"commit": commit, "replace": replace, "status": status, "capped": capped, "resave": resave, "fill": fill, "example": example,
	}
	for name, command := range more {
		commands[name] = command
	}
	testdata, err := filepath.Abs("../../testdata")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join(testdata, folder), UpdateScripts: *update, RequireExplicitExec: true, Cmds: commands,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, isolated(t)...)
			env.Setenv("TESTDATA", testdata)
			return nil
		},
	})
}

// isolated is an environment with its own cache, and a git that ignores the machine's settings.
func isolated(t *testing.T) []string {
	return []string{
		"ARCHLS_CACHE_DIR=" + t.TempDir(), "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GORACE=atexit_sleep_ms=0",
		"GIT_AUTHOR_NAME=Author", "GIT_AUTHOR_EMAIL=author@example.com", "GIT_AUTHOR_DATE=2024-05-06T07:08:09Z",
		"GIT_COMMITTER_NAME=Author", "GIT_COMMITTER_EMAIL=author@example.com", "GIT_COMMITTER_DATE=2024-05-06T07:08:09Z",
	}
}

func commit(ts *testscript.TestScript, _ bool, args []string) {
	if ts.Exec("git", "rev-parse", "--git-dir") != nil {
		ts.Check(ts.Exec("git", "init", "--quiet", "--initial-branch=main"))
	}
	ts.Check(ts.Exec("git", "add", "--all"))
	ts.Check(ts.Exec("git", "commit", "--quiet", "--allow-empty", "--message", strings.Join(append(args, "."), " ")))
}

var escapes = strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\r`, "\r", `\0`, "\x00", `\e`, "\x1b")

func replace(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) != 3 {
		ts.Fatalf("usage: replace FILE OLD NEW")
	}
	content := ts.ReadFile(args[0])
	old := escapes.Replace(args[1])
	if !strings.Contains(content, old) {
		ts.Fatalf("%s does not hold %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(content, old, escapes.Replace(args[2]))), 0o644))
}

func status(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit status %d, want %s", code, args[0])
	}
}

// capped is status with 2 GiB of memory and two minutes of CPU, on two cores so that
// the machine's size does not count.
func capped(ts *testscript.TestScript, negated bool, args []string) {
	caps := "ulimit -t 120 && ulimit -d 2097152"
	if build, ok := debug.ReadBuildInfo(); runtime.GOOS != "linux" || (ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"})) {
		caps = "ulimit -t 1200" // the race detector is slow, and maps far more than it uses
	}
	status(ts, negated, append([]string{args[0], "sh", "-c", caps + ` && GOMAXPROCS=2 exec "$@"`, "sh"}, args[1:]...))
}

func resave(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args[1:] {
		content := ts.ReadFile(name)
		switch args[0] {
		case "crlf":
			content = strings.ReplaceAll(content, "\n", "\r\n")
		case "bom":
			content = "\uFEFF" + content
		case "utf16":
			encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(content)
			ts.Check(err)
			content = encoded
		default:
			ts.Fatalf("usage: resave crlf|bom|utf16 FILE...")
		}
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(content), 0o644))
	}
}

func fill(ts *testscript.TestScript, _ bool, args []string) {
	var content strings.Builder
	for i := 1; i+1 < len(args); i += 2 {
		count, err := strconv.Atoi(args[i])
		ts.Check(err)
		content.WriteString(strings.Repeat(escapes.Replace(args[i+1]), count))
	}
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[0])), 0o755))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(content.String()), 0o644))
}

func example(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[0]), os.DirFS(filepath.Join(ts.Getenv("TESTDATA"), "example"))))
}
