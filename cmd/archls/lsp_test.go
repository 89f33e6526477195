package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/server/lsptest"
)

// TestLSP runs testdata/lsp. testdata/README.md describes the commands.
func TestLSP(t *testing.T) {
	runScenarios(t, "lsp", map[string]func(*testscript.TestScript, bool, []string){"editor": runEditor})
}

// editor is the client of one scenario.
type editor struct {
	*lsptest.Client
	ts *testscript.TestScript
	// last is the latest answer.
	last json.RawMessage
}

var editors sync.Map // *testscript.TestScript to *editor

func runEditor(ts *testscript.TestScript, negated bool, args []string) {
	if args[0] == "start" {
		startEditor(ts, args[1], args[2:])
		return
	}
	found, _ := editors.Load(ts)
	e := found.(*editor)
	file := ""
	if len(args) > 1 {
		file = ts.MkAbs(args[1])
	}
	switch args[0] {
	case "open":
		ts.Check(e.Open(file))
	case "save":
		ts.Check(e.Save(file))
	case "close":
		ts.Check(e.Close(file))
	case "type":
		content, _ := e.Text(file)
		old := escapes.Replace(args[2])
		start := strings.Index(content, old)
		if start < 0 {
			ts.Fatalf("%s does not hold %q", args[1], old)
		}
		ts.Check(e.Edit(file, start, start+len(old), escapes.Replace(args[3])))
	case "text":
		content, err := e.Text(file)
		ts.Check(err)
		fmt.Fprint(ts.Stdout(), content)
	case "ask":
		params, err := e.At(ts.MkAbs(args[2]), escapes.Replace(args[3]))
		ts.Check(err)
		params["context"] = lsptest.Object{"diagnostics": []string{}, "includeDeclaration": true, "triggerKind": 1}
		for _, more := range args[4:] {
			ts.Check(json.Unmarshal(e.expand(more), &params))
		}
		e.call(negated, "textDocument/"+args[1], params)
	case "call":
		e.call(negated, args[1], e.expand(args[2]))
	case "notify":
		ts.Check(e.Notify(args[1], e.expand(args[2])))
	case "apply":
		e.apply(strings.Join(args[1:], " "))
	case "diagnostics":
		_, err := e.Settle()
		ts.Check(err)
		fmt.Fprint(ts.Stdout(), e.listDiagnostics())
	case "await":
		pattern := regexp.MustCompile("(?m)" + args[1])
		all := func() string { return e.listDiagnostics() + e.shorten(strings.Join(e.Heard(), "\n")) }
		if !e.Await(time.Minute, func() bool { return pattern.MatchString(all()) != negated }) {
			ts.Fatalf("still waiting, with:\n%s", all())
		}
	default:
		ts.Fatalf("no editor command %q", args[0])
	}
}

func startEditor(ts *testscript.TestScript, kind string, folders []string) {
	var params lsptest.Object
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(filepath.Join(ts.Getenv("TESTDATA"), "initialize", kind+".json"))), &params))
	ts.Check(json.Unmarshal([]byte(`{"initializationOptions":`+cmp.Or(ts.Getenv("OPTIONS"), `{"hoverLinks":false}`)+`}`), &params))
	process := exec.Command("archls", "serve", "--stdio")
	for _, name := range []string{"PATH", "HOME", "ARCHLS_CACHE_DIR", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM", "GORACE"} {
		process.Env = append(process.Env, name+"="+ts.Getenv(name))
	}
	var log bytes.Buffer
	process.Stderr = &log
	client, err := lsptest.Start(process)
	ts.Check(err)
	e := &editor{Client: client, ts: ts}
	editors.Store(ts, e)
	ts.Defer(func() {
		if err := client.Stop(); err != nil || log.Len() > 0 {
			ts.Fatalf("the server ended with %v, and logged:\n%s", err, &log)
		}
	})
	for i, folder := range folders {
		folders[i] = ts.MkAbs(folder)
	}
	e.last, err = client.Initialize(params, folders...)
	ts.Check(err)
	e.print()
}

// expand fills in a JSON argument: ROOT is the scenario's URI, FIRST the first item
// of the latest answer, and TOKEN its token.
func (e *editor) expand(argument string) json.RawMessage {
	var items [1]json.RawMessage
	var answer struct{ Token string }
	_ = json.Unmarshal(e.last, &items)
	_ = json.Unmarshal(e.last, &answer) // it is one or the other
	return json.RawMessage(strings.NewReplacer("ROOT", lsptest.URI(e.ts.Getenv("WORK")), "FIRST", string(items[0]), "TOKEN", answer.Token).Replace(argument))
}

func (e *editor) call(shouldFail bool, method string, params any) {
	var err error
	if e.last, err = e.Call(method, params); (err != nil) != shouldFail {
		e.ts.Fatalf("%s gave %s and the error %v", method, e.last, err)
	} else if err != nil {
		fmt.Fprintln(e.ts.Stderr(), err)
	}
	e.print()
}

var rangeJSON = regexp.MustCompile(`\{"start":\{"line":(\d+),"character":(\d+)\},"end":\{"line":(\d+),"character":(\d+)\}\}`)

// shorten writes URIs from the current folder, and ranges as people count them.
func (e *editor) shorten(s string) string {
	s = strings.ReplaceAll(s, lsptest.URI(e.ts.MkAbs("."))+"/", "")
	return rangeJSON.ReplaceAllStringFunc(s, func(r string) string {
		var n [5]int
		for i, digits := range rangeJSON.FindStringSubmatch(r) {
			n[i], _ = strconv.Atoi(digits)
		}
		return fmt.Sprintf("%d:%d-%d:%d", n[1]+1, n[2]+1, n[3]+1, n[4]+1)
	})
}

// print writes a hover's text, a list an item a line, or else the raw answer.
func (e *editor) print() {
	var hover struct{ Contents struct{ Value string } }
	items := []json.RawMessage{e.last}
	if json.Unmarshal(e.last, &hover) == nil && hover.Contents.Value != "" {
		items[0] = []byte(strings.ReplaceAll(hover.Contents.Value, "  \n", "\n"))
	} else if e.last[0] == '[' {
		items = nil
		e.ts.Check(json.Unmarshal(e.last, &items))
	}
	fmt.Fprint(e.ts.Stdout(), "")
	for _, item := range items {
		fmt.Fprintln(e.ts.Stdout(), e.shorten(string(item)))
	}
}

func (e *editor) listDiagnostics() string {
	var out strings.Builder
	all := e.Diagnostics()
	for _, file := range slices.Sorted(maps.Keys(all)) {
		for _, d := range all[file] {
			fmt.Fprintf(&out, "%s:%d:%d: %s: %s [%s]\n", strings.TrimPrefix(file, e.ts.MkAbs(".")+"/"), d.Range.Start.Line+1, d.Range.Start.Character+1,
				[]string{"", "error", "warning", "info"}[d.Severity], d.Message, d.Code)
		}
	}
	return out.String()
}

type workspaceEdit struct {
	Changes         map[string][]protocol.TextEdit
	DocumentChanges []struct {
		Kind, URI    string
		TextDocument struct{ URI string }
		Edits        []protocol.TextEdit
	}
}

// apply carries out the code action with a title, or with none the edit that the latest answer is.
func (e *editor) apply(title string) {
	var edit workspaceEdit
	var actions []struct {
		Title   string
		Edit    workspaceEdit
		Command json.RawMessage
	}
	if title == "" {
		e.ts.Check(json.Unmarshal(e.last, &edit))
	} else {
		e.ts.Check(json.Unmarshal(e.last, &actions))
	}
	for _, action := range actions {
		if action.Title == title && action.Command != nil {
			before := len(e.Heard())
			e.call(false, "workspace/executeCommand", action.Command)
			for _, heard := range e.Heard()[before:] {
				if params, asked := strings.CutPrefix(heard, "workspace/applyEdit "); asked {
					e.ts.Check(json.Unmarshal([]byte(params), &struct{ Edit *workspaceEdit }{&edit}))
				}
			}
			if len(edit.Changes)+len(edit.DocumentChanges) == 0 {
				return
			}
		} else if action.Title == title {
			edit = action.Edit
		}
	}
	if len(edit.Changes)+len(edit.DocumentChanges) == 0 {
		e.ts.Fatalf("nothing to apply in %s", e.last)
	}
	for _, change := range edit.DocumentChanges {
		if change.Kind == "create" {
			e.ts.Check(os.MkdirAll(filepath.Dir(lsptest.File(change.URI)), 0o755))
			e.ts.Check(os.WriteFile(lsptest.File(change.URI), nil, 0o644))
		} else {
			e.applyEdits(lsptest.File(change.TextDocument.URI), change.Edits)
		}
	}
	for uri, edits := range edit.Changes {
		e.applyEdits(lsptest.File(uri), edits)
	}
}

func (e *editor) applyEdits(file string, edits []protocol.TextEdit) {
	if !e.IsOpen(file) {
		e.ts.Check(e.Open(file))
	}
	content, _ := e.Text(file)
	offset := func(p protocol.Position) int {
		for i := range content + " " {
			if lsptest.Position(content, i) == p {
				return i
			}
		}
		e.ts.Fatalf("%s has no position %v", file, p)
		return 0
	}
	slices.SortFunc(edits, func(a, b protocol.TextEdit) int { return offset(b.Range.Start) - offset(a.Range.Start) })
	for _, edit := range edits {
		e.ts.Check(e.Edit(file, offset(edit.Range.Start), offset(edit.Range.End), edit.NewText))
	}
}
