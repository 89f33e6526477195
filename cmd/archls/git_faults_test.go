package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/report"
	"github.com/archls/archls/index/finding"
)

// faultyGit stands in for git. It numbers its calls in $CALLS, and does $FAULT at call $AT;
// a fault of cat-file comes at the object of that number. Then it leaves the file $CALLS/struck.
const faultyGit = `#!/bin/sh
n=1
until mkdir "$CALLS/$n" 2>/dev/null; do n=$((n + 1)); done
case "$FAULT $*" in
object*cat-file*)
	n=0
	while read -r id; do
		n=$((n + 1))
		[ $n = "$AT" ] && : >"$CALLS/struck" && break
		echo "$id" | "$REAL" "$@"
	done
	[ "$FAULT" = "object cut" ] && echo "$id" | "$REAL" "$@" | head -c 60
	exit 1 ;;
object*) exec "$REAL" "$@" ;;
esac
[ $n = "$AT" ] || exec "$REAL" "$@"
: >"$CALLS/struck"
case "$FAULT $*" in
fatal*) echo "fatal: out of luck" >&2; exit 128 ;;
silent*) exit 3 ;;
*cat-file*) read -r id; echo "$id" | "$REAL" "$@" | head -c 60; exit 0 ;;
esac
"$REAL" "$@" >"$CALLS/out" || exit
size=$(wc -c <"$CALLS/out")
case "$FAULT" in
killed) head -c $((size / 2)) "$CALLS/out"; kill -9 $$ ;;
cut) head -c $((size > 2 ? size - 2 : 0)) "$CALLS/out" ;;
esac
`

// historySandbox has a finding of each kind that rests on history.
func historySandbox(t *testing.T) sandbox {
	s := newSandbox(t)
	const filler = "\nOne line that stays.\nTwo lines that stay.\nThree lines that stay.\n"
	s.write("archls.yml", "nodes:\n  - {ref_id: pay, source: pay/, docs: docs/held.md}\n  - {ref_id: mail, source: mail/, docs: docs/mail.md}\n")
	s.write("pay/pay.go", "package pay\n\nfunc Charge(id string) {}\n\nfunc RefundOrder() {}\n")
	s.write("mail/send.go", "package mail\n\nfunc SendMail(to string) { println(to) }\n\nfunc One() {}\n\nfunc Two() {}\n")
	s.write("conf/app.toml", "name = 1\n")
	s.write("docs/held.md", "# Pay\n\n`Charge()` takes money.\n")
	s.write("docs/mail.md", "# Mail\n\nIt sends mail.\n")
	s.write("docs/before.md", "# Refunds\n\n`RefundOrder()` pays back.\n"+filler)
	s.write("docs/snippet.md", "# Charging\n\n```go\nfunc Charge(id string)\n```\n")
	s.write("docs/paths.md", "# Files\n\nSee `mail/send.go` and `conf/app.toml`.\n")
	s.write("docs/true.md", "# True\n\n`SendMail()` sends. See [it](https://example.com/shop/app/blob/main/docs/absent.md).\n")
	s.git("init", "--quiet")
	s.git("remote", "add", "origin", "https://example.com/shop/app.git")
	s.commit()
	s.write("pay/pay.go", "package pay\n\nfunc Charge(id string, cents int) {}\n")
	s.git("mv", "mail/send.go", "mail/post.go")
	s.git("rm", "--quiet", "conf/app.toml")
	s.commit()
	s.git("mv", "docs/before.md", "docs/after.md")
	s.write("docs/after.md", "# Refunds\n\n`RefundOrder()` pays back.\n"+filler+"Four.\n")
	s.commit()
	return s
}

// checkJSON runs a check, and returns its output and its exit status.
func (s sandbox) checkJSON(variables ...string) (string, int) {
	process := s.command("archls", "check", "--json")
	process.Env = slices.Concat(s.env, variables)
	out, err := process.Output()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		must(s.t, err)
	}
	return string(out), process.ProcessState.ExitCode()
}

// TestEachGitCallFails fails each git call of a check in turn, in several ways. The result
// must be the true one, or say that git failed and claim nothing false; and it must leave
// nothing in the cache that changes the next.
func TestEachGitCallFails(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for git is a shell script")
	}
	project := historySandbox(t)
	want, wantStatus := project.checkJSON()
	for _, sign := range []string{"`RefundOrder` is no longer declared", "stale-snippet", "stale-doc", "moved to `mail/post.go`", "`conf/app.toml` was removed", "broken-link"} {
		if !strings.Contains(want, sign) {
			t.Fatalf("with a sound git the result lacks %q:\n%s", sign, want)
		}
	}
	var truth report.Check
	must(t, json.Unmarshal([]byte(want), &truth))
	program, err := exec.LookPath("git")
	must(t, err)
	standIn := t.TempDir()
	must(t, os.WriteFile(filepath.Join(standIn, "git"), []byte(faultyGit), 0o755))
	path := "PATH=" + standIn + string(os.PathListSeparator) + os.Getenv("PATH")

	for _, fault := range []string{"fatal", "silent", "killed", "cut", "object lost", "object cut"} {
		t.Run(fault, func(t *testing.T) {
			s, at := project, 1
			for s.t = t; ; at++ {
				s, calls := s.withCache(t.TempDir()), t.TempDir()
				got, status := s.checkJSON(path, "REAL="+program, "CALLS="+calls, "FAULT="+fault, fmt.Sprint("AT=", at))
				if _, err := os.Stat(filepath.Join(calls, "struck")); err != nil {
					break
				}
				if got != want || status != wantStatus {
					if err := admitsFailure(got, status, truth); err != nil {
						t.Errorf("at %d: %v:\n%s", at, err, got)
					}
				}
				if next, _ := s.checkJSON(); next != want {
					t.Errorf("after a fault at %d, a warm check gives:\n%s\nwant:\n%s", at, next, want)
				}
			}
			const fewestCalls = 6 // to open, list, resolve HEAD, walk, diff and read
			t.Logf("%d cases", at-1)
			if at <= fewestCalls {
				t.Errorf("the fault struck only %d times", at-1)
			}
		})
	}
}

// admitsFailure holds the output of a check to what one may say when git has failed.
func admitsFailure(output string, status int, truth report.Check) error {
	var check report.Check
	if err := json.Unmarshal([]byte(output), &check); err != nil {
		return err
	}
	if status != 2 || !strings.HasPrefix(check.Failure, "git ") {
		return fmt.Errorf("the status is %d and the failure %q", status, check.Failure)
	}
	for doc, verdict := range check.Verdicts {
		if verdict != freshness.Unverified && verdict != truth.Verdicts[doc] {
			return fmt.Errorf("%s is called %s", doc, verdict)
		}
	}
	for _, f := range check.Findings {
		same := func(g finding.Located) bool { return g.Position == f.Position && g.Message == f.Message }
		if f.Code != "unverified-doc" && !slices.ContainsFunc(truth.Findings, same) {
			return fmt.Errorf("it has the false finding %q", f.Message)
		}
	}
	return nil
}

// TestShutdownWhileGitHangs has a git that never answers, and a timeout that no test would outlast.
func TestShutdownWhileGitHangs(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for git is a shell script")
	}
	s, standIn := historySandbox(t), t.TempDir()
	started := filepath.Join(standIn, "started")
	must(t, os.WriteFile(filepath.Join(standIn, "git"), []byte("#!/bin/sh\n: >\"$STARTED\"\nexec sleep 3600\n"), 0o755))
	s.env = append(s.env, "PATH="+standIn+string(os.PathListSeparator)+os.Getenv("PATH"), "STARTED="+started, "ARCHLS_GIT_TIMEOUT=3600")
	client, log := s.serve()
	s.initialize(client)
	for _, err := os.Stat(started); err != nil; _, err = os.Stat(started) {
		time.Sleep(10 * time.Millisecond)
	}
	if err := client.Stop(); err != nil || log.Len() > 0 {
		t.Errorf("the server ended with %v, and logged:\n%s", err, log)
	}
}

func TestAgentIsToldOfGitFailure(t *testing.T) {
	t.Parallel()
	s := historySandbox(t)
	settings := filepath.Join(t.TempDir(), "gitconfig")
	must(t, os.WriteFile(settings, []byte("[broken\n"), 0o644))
	s.env = append(s.env, "GIT_CONFIG_GLOBAL="+settings)
	a := s.agent()
	for tool, arguments := range map[string]string{
		"check": `{}`, "status": `{}`, "affected": `{}`, "suspects": `{}`, "why": `{"target": "pay"}`, "context": `{"target": "pay"}`,
	} {
		if answer, err := a.try(t.Context(), tool, arguments); !strings.Contains(fmt.Sprint(answer, err), "bad config line") {
			t.Errorf("%s does not give git's reason: %s %v", tool, answer, err)
		}
	}
	must(t, os.WriteFile(settings, nil, 0o644))
	if answer, err := a.try(t.Context(), "check", `{}`); !strings.Contains(answer, "dead-reference") || strings.Contains(answer, "bad config line") {
		t.Errorf("once git works, check gives: %s %v", answer, err)
	}
}
