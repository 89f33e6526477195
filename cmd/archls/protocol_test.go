package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/archls/archls/server/lsptest"
)

const (
	codeNotInitialized = -32002
	codeCancelled      = -32800
)

// sandbox is a workspace folder, and an environment with a cache of its own.
type sandbox struct {
	t    *testing.T
	root string
	env  []string
}

func newSandbox(t *testing.T) sandbox {
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	return sandbox{t, root, append(os.Environ(), isolated(t)...)}
}

func exampleSandbox(t *testing.T) sandbox {
	s := newSandbox(t)
	must(t, os.CopyFS(s.root, os.DirFS("../../testdata/example")))
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (s sandbox) withCache(folder string) sandbox {
	s.env = append(s.env[:len(s.env):len(s.env)], "ARCHLS_CACHE_DIR="+folder)
	return s
}

func (s sandbox) path(name string) string { return filepath.Join(s.root, name) }

func (s sandbox) write(name, content string) {
	must(s.t, os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
	must(s.t, os.WriteFile(s.path(name), []byte(content), 0o644))
}

func (s sandbox) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.t.Context(), program, args...)
	cmd.Dir, cmd.Env = s.root, s.env
	return cmd
}

func (s sandbox) git(args ...string) {
	s.t.Helper()
	if out, err := s.command("git", append([]string{"-c", "maintenance.auto=false"}, args...)...).CombinedOutput(); err != nil {
		s.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func (s sandbox) commit() {
	s.git("add", "--all")
	s.git("commit", "--quiet", "--allow-empty", "--message", "change")
}

// serve starts a server. Its log may be read once it has ended.
func (s sandbox) serve() (*lsptest.Client, *bytes.Buffer) {
	var log bytes.Buffer
	process := s.command("archls", "serve")
	process.Stderr = &log
	client, err := lsptest.Start(process)
	must(s.t, err)
	s.t.Cleanup(func() { _ = process.Wait() }) // the test's context has ended it, unless the test did
	return client, &log
}

func (s sandbox) initialize(client *lsptest.Client) {
	_, err := client.Initialize(lsptest.Object{"capabilities": lsptest.Object{}}, s.root)
	must(s.t, err)
}

func wantCode(t *testing.T, what string, err error, code int64) {
	t.Helper()
	if failure, ok := errors.AsType[*jsonrpc2.Error](err); !ok || failure.Code != code {
		t.Errorf("%s gave %v, want the error %d", what, err, code)
	}
}

func TestProtocolErrors(t *testing.T) {
	t.Parallel()
	s := exampleSandbox(t)
	client, log := s.serve()
	at, err := client.At(s.path("docs/billing.md"), "ref^und()")
	must(t, err)
	refused := func(what, method string, params lsptest.Object, code int64) {
		t.Helper()
		_, err := client.Call(method, params)
		wantCode(t, what, err, code)
	}
	stillAnswers := func() {
		t.Helper()
		_, err := client.Settle()
		must(t, err)
		if hover, err := client.Call("textDocument/hover", at); err != nil || !bytes.Contains(hover, []byte("refunds.py")) {
			t.Fatalf("a hover gave %s, %v", hover, err)
		}
	}

	refused("a request before initialize", "textDocument/hover", at, codeNotInitialized)
	refused("a shutdown before initialize", "shutdown", nil, codeNotInitialized)
	must(t, client.Notify("textDocument/didOpen", lsptest.Object{"textDocument": lsptest.Object{"uri": lsptest.URI(s.path("docs/billing.md")), "text": "dropped"}}))
	refused("a malformed initialize", "initialize", lsptest.Object{"rootUri": 1}, jsonrpc2.CodeInvalidParams)
	s.initialize(client)
	stillAnswers()

	refused("a second initialize", "initialize", lsptest.Object{"capabilities": lsptest.Object{}}, jsonrpc2.CodeInvalidRequest)
	refused("an unknown method", "archls/nothing", at, jsonrpc2.CodeMethodNotFound)
	refused("a method with no handler", "textDocument/formatting", at, jsonrpc2.CodeMethodNotFound)
	refused("a position that is text", "textDocument/hover", lsptest.Object{"position": "here"}, jsonrpc2.CodeInvalidParams)
	refused("a negative line", "textDocument/hover", lsptest.Object{"position": lsptest.Object{"line": -1}}, jsonrpc2.CodeInvalidParams)
	must(t, client.Notify("$/nothing", nil))
	must(t, client.Notify("$/cancelRequest", lsptest.Object{"id": 12345}))
	must(t, client.Notify("$/cancelRequest", nil))
	stillAnswers()

	for _, method := range []string{
		"hover", "definition", "references", "completion", "codeAction", "codeLens", "documentSymbol", "documentLink", "prepareCallHierarchy", "prepareRename", "rename",
	} {
		far := lsptest.Object{"line": uint32(math.MaxUint32), "character": uint32(math.MaxUint32)}
		requests := []lsptest.Object{{}}
		for _, name := range []string{"docs/billing.md", "archls.yml", "shop/billing/refunds.py", "absent.md", "docs", "../outside.md"} {
			requests = append(requests, lsptest.Object{
				"textDocument": lsptest.Object{"uri": lsptest.URI(s.path(name))}, "position": far, "range": lsptest.Object{"start": far, "end": far},
			})
		}
		for _, params := range requests {
			_, err := client.Call("textDocument/"+method, params)
			if failure, ok := errors.AsType[*jsonrpc2.Error](err); err != nil && (!ok || failure.Code == jsonrpc2.CodeInternalError) {
				t.Errorf("%s with %v gave %v", method, params, err)
			}
		}
	}
	stillAnswers()

	_, err = client.Call("shutdown", nil)
	must(t, err)
	refused("a request after shutdown", "textDocument/hover", at, jsonrpc2.CodeInvalidRequest)
	must(t, errors.Join(client.Notify("exit", nil), client.Process.Wait()))
	if strings.Contains(log.String(), "goroutine") {
		t.Errorf("the server panicked:\n%s", log)
	}
}

func TestProtocolCancel(t *testing.T) {
	t.Parallel()
	s := exampleSandbox(t)
	s.git("init", "--quiet")
	// Indexing waits at this git until the file appears, so the answer cannot outrun the cancellation.
	tools := newSandbox(t)
	git, err := exec.LookPath("git")
	must(t, err)
	script := fmt.Sprintf("case \"$*\" in *ls-files*) while [ -d '%[1]s' ] && [ ! -e '%[1]s/go' ]; do sleep 0.02; done;; esac\nexec '%[2]s' \"$@\"\n", tools.root, git)
	// Another process writes it: a fork in this one could hold it open, and a file open for writing cannot be run.
	writer := tools.command("sh", "-c", "cat >git && chmod +x git")
	writer.Stdin = strings.NewReader("#!/bin/sh\n" + script)
	must(t, writer.Run())
	s.env = append(s.env, "PATH="+tools.root+string(os.PathListSeparator)+os.Getenv("PATH"))

	client, _ := s.serve()
	s.initialize(client)
	wantCode(t, "a cancelled request", client.Cancelled("workspace/executeCommand", lsptest.Object{"command": "archls.staleDocs"}), codeCancelled)
	tools.write("go", "")
	_, err = client.Settle()
	must(t, errors.Join(err, client.Stop()))
}

func TestProtocolStreams(t *testing.T) {
	t.Parallel()
	frame := func(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }
	s := exampleSandbox(t)
	start := frame(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"capabilities":{},"rootUri":"`+lsptest.URI(s.root)+`"}}`) +
		frame(`{"jsonrpc":"2.0","method":"initialized","params":{}}`)
	shutdown := frame(`{"jsonrpc":"2.0","id":2,"method":"shutdown"}`)
	exit := frame(`{"jsonrpc":"2.0","method":"exit"}`)
	for name, c := range map[string]struct {
		input, output string
		// hangUp closes the input. Otherwise the server has to end by itself.
		hangUp bool
		status int
	}{
		"exit after shutdown":      {input: start + shutdown + exit, output: `"id":2,"result":null`},
		"exit without shutdown":    {input: start + exit, output: `"capabilities"`, status: 1},
		"exit before initialize":   {input: exit, status: 1},
		"malformed JSON":           {input: start + frame(`{"id":`) + shutdown + exit, output: `"id":null,"error":{"code":-32700`},
		"an empty message":         {input: start + frame(``) + shutdown + exit, output: `"code":-32700`},
		"JSON that is no message":  {input: start + frame(`7`) + frame(`[]`) + frame(`{}`) + frame(`null`) + frame(`[null]`) + shutdown + exit, output: `"code":-32600`},
		"an answer to no question": {input: start + frame(`{"jsonrpc":"2.0","id":99,"result":1}`) + shutdown + exit, output: `"id":2,"result":null`},
		"a negative id":            {input: start + frame(`{"jsonrpc":"2.0","id":-1,"method":"shutdown"}`) + exit, output: `"id":-1,"result":null`},
		"a further header":         {input: start + "Content-Type: application/vscode-jsonrpc; charset=utf-8\r\n" + shutdown + exit, output: `"id":2,"result":null`},
		"an absurd length":         {input: start + "Content-Length: 99999999999\r\n\r\n", status: 1},
		"gone at once":             {hangUp: true, status: 1},
		"gone while indexing":      {input: start, hangUp: true, status: 1},
		"gone within a message":    {input: start + shutdown[:30], hangUp: true, status: 1},
		"gone after shutdown":      {input: start + shutdown, hangUp: true},
	} {
		t.Run(name, func(t *testing.T) {
			var out, log bytes.Buffer
			process := s.command("archls", "serve")
			process.Stdout, process.Stderr = &out, &log
			input, err := process.StdinPipe()
			must(t, errors.Join(err, process.Start()))
			_, err = io.WriteString(input, c.input)
			must(t, err)
			if c.hangUp {
				must(t, input.Close())
			}
			err = process.Wait()
			if process.ProcessState.ExitCode() != c.status || !strings.Contains(out.String(), c.output) || strings.Contains(log.String(), "goroutine") {
				t.Errorf("it ended with %v; want status %d and %s in:\n%s\nIt logged:\n%s", err, c.status, c.output, &out, &log)
			}
		})
	}
}

func TestServerEndsWithItsParent(t *testing.T) {
	t.Parallel()
	s := exampleSandbox(t)
	parent := s.command("sleep", "600")
	must(t, parent.Start())
	client, _ := s.serve()
	_, err := client.Initialize(lsptest.Object{"capabilities": lsptest.Object{}, "processId": parent.Process.Pid}, s.root)
	must(t, err)
	_, err = client.Settle()
	must(t, errors.Join(err, parent.Process.Kill()))
	_ = parent.Wait() // it was killed
	if err := client.Process.Wait(); client.Process.ProcessState.ExitCode() != 1 {
		t.Errorf("with its input still open, the server ended with %v", err)
	}
}

func TestMCPSurvivesBadLines(t *testing.T) {
	t.Parallel()
	process := exampleSandbox(t).command("archls", "mcp")
	input, err := process.StdinPipe()
	must(t, err)
	output, err := process.StdoutPipe()
	must(t, errors.Join(err, process.Start()))
	answers := bufio.NewScanner(output)
	answers.Buffer(nil, 1<<20)
	for _, exchange := range [][2]string{
		{`{"id":`, `"code":-32700`},
		{`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"a"}}}`, `"serverInfo"`},
		{`{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n\n7", `"code":-32600`},
		{`{"jsonrpc":"2.0","id":2,"method":"tools/list"}`, `"inputSchema"`},
	} {
		_, err := fmt.Fprintln(input, exchange[0])
		if err != nil || !answers.Scan() || !strings.Contains(answers.Text(), exchange[1]) {
			t.Fatalf("%s got %q, %v", exchange[0], answers.Text(), err)
		}
	}
	for _, tool := range decode[struct {
		Result struct {
			Tools []struct{ InputSchema json.RawMessage }
		}
	}](t, answers.Text()).Result.Tools {
		if bytes.Contains(tool.InputSchema, []byte(`"type":[`)) {
			t.Errorf("a schema has a list of types: %s", tool.InputSchema)
		}
	}
	must(t, errors.Join(input.Close(), process.Wait()))
}
