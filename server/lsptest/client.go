// Package lsptest is an editor for tests and benchmarks. It drives a real archls
// process over standard input and output, and keeps answers as raw JSON.
package lsptest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf16"

	"github.com/sourcegraph/jsonrpc2"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/server/rpc"
)

// waitTimeout bounds every wait, so that a hang fails rather than blocks.
const waitTimeout = 5 * time.Minute

// Object is a JSON object.
type Object = map[string]any

// Client is an editor with one server.
type Client struct {
	Process *exec.Cmd
	// Input is the server's standard input.
	Input io.WriteCloser
	conn  *jsonrpc2.Conn

	buffers  map[string]string
	versions map[string]int

	mu          sync.Mutex
	diagnostics map[string][]Diagnostic
	heard       []string
	news        chan struct{}
}

// Diagnostic is a published diagnostic. glsp's own type loses the code.
type Diagnostic struct {
	Range         protocol.Range
	Severity      int
	Code, Message string
}

// URI returns a file's URI.
func URI(file string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(file)}).String()
}

// File returns a URI's file.
func File(uri string) string {
	file, _ := url.PathUnescape(strings.TrimPrefix(uri, "file://")) // the server escapes what it sends
	return file
}

// Start runs a server.
func Start(process *exec.Cmd) (*Client, error) {
	c := &Client{Process: process, buffers: map[string]string{}, versions: map[string]int{}, diagnostics: map[string][]Diagnostic{}, news: make(chan struct{}, 1)}
	out, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if c.Input, err = process.StdinPipe(); err != nil {
		return nil, err
	}
	c.conn = jsonrpc2.NewConn(context.Background(), rpc.NewStream(out, c.Input), jsonrpc2.HandlerWithError(c.handle), jsonrpc2.SetLogger(silent{}))
	return c, process.Start()
}

type silent struct{}

func (silent) Printf(string, ...any) {}

func (c *Client) handle(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var params struct {
		URI         string
		Diagnostics []Diagnostic
		Actions     []json.RawMessage
	}
	raw := json.RawMessage("null")
	if request.Params != nil {
		raw = *request.Params
	}
	err := json.Unmarshal(raw, &params)
	if request.Method == protocol.ServerTextDocumentPublishDiagnostics {
		c.diagnostics[File(params.URI)] = params.Diagnostics
	} else {
		c.heard = append(c.heard, request.Method+" "+string(raw))
	}
	select {
	case c.news <- struct{}{}:
	default:
	}
	if len(params.Actions) > 0 { // the user always agrees
		return params.Actions[0], err
	}
	if request.Method == protocol.ServerWorkspaceApplyEdit {
		return protocol.ApplyWorkspaceEditResponse{Applied: true}, err
	}
	return nil, err
}

// Initialize opens folders. params holds the editor's capabilities and options.
func (c *Client) Initialize(params Object, folders ...string) (json.RawMessage, error) {
	params = maps.Clone(params)
	var open []Object
	for _, folder := range folders {
		open = append(open, Object{"uri": URI(folder), "name": filepath.Base(folder)})
		params["workspaceFolders"], params["rootUri"] = open, URI(folders[0])
	}
	result, err := c.Call("initialize", params)
	if err == nil {
		err = c.Notify("initialized", Object{})
	}
	return result, err
}

// Call makes a request.
func (c *Client) Call(method string, params any, options ...jsonrpc2.CallOption) (json.RawMessage, error) {
	ctx, cancel := context.WithTimeout(context.Background(), waitTimeout)
	defer cancel()
	result := json.RawMessage("null")
	err := c.conn.Call(ctx, method, params, &result, options...)
	return result, err
}

// Cancelled makes a request and cancels it at once.
func (c *Client) Cancelled(method string, params any) error {
	id := jsonrpc2.ID{Str: "cancelled", IsString: true}
	ctx, cancel := context.WithTimeout(context.Background(), waitTimeout)
	defer cancel()
	waiter, err := c.conn.DispatchCall(ctx, method, params, jsonrpc2.PickID(id))
	if err = errors.Join(err, c.Notify("$/cancelRequest", Object{"id": id})); err != nil {
		return err
	}
	return waiter.Wait(ctx, nil)
}

// Notify sends a notification.
func (c *Client) Notify(method string, params any) error {
	return c.conn.Notify(context.Background(), method, params)
}

// Settle returns once the server has published the diagnostics of all it has been told.
func (c *Client) Settle() (staleDocs json.RawMessage, err error) {
	return c.Call("workspace/executeCommand", Object{"command": "archls.staleDocs"})
}

// Diagnostics returns the diagnostics of each file that has any.
func (c *Client) Diagnostics() map[string][]Diagnostic {
	c.mu.Lock()
	defer c.mu.Unlock()
	all := maps.Clone(c.diagnostics)
	maps.DeleteFunc(all, func(_ string, list []Diagnostic) bool { return len(list) == 0 })
	return all
}

// Heard returns the method and parameters of all that the server has sent besides diagnostics.
func (c *Client) Heard() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.heard)
}

// Await tests a condition after each message from the server, until it holds or time is up.
func (c *Client) Await(limit time.Duration, holds func() bool) bool {
	for late := time.After(limit); !holds(); {
		select {
		case <-c.news:
		case <-late:
			return false
		}
	}
	return true
}

// Text returns a file's buffer, or else its text on disk.
func (c *Client) Text(file string) (string, error) {
	if content, open := c.buffers[file]; open {
		return content, nil
	}
	raw, err := os.ReadFile(file)
	return string(raw), err
}

// IsOpen reports whether a file has a buffer.
func (c *Client) IsOpen(file string) bool {
	_, open := c.buffers[file]
	return open
}

// Open opens a file, which need not exist.
func (c *Client) Open(file string) error {
	content, _ := c.Text(file)
	c.buffers[file], c.versions[file] = content, 1
	return c.Notify("textDocument/didOpen", Object{"textDocument": Object{"uri": URI(file), "languageId": "", "version": 1, "text": content}})
}

// Edit replaces the bytes from start to end of an open file.
func (c *Client) Edit(file string, start, end int, words string) error {
	content := c.buffers[file]
	c.buffers[file] = content[:start] + words + content[end:]
	c.versions[file]++
	return c.Notify("textDocument/didChange", Object{
		"textDocument":   Object{"uri": URI(file), "version": c.versions[file]},
		"contentChanges": []Object{{"range": protocol.Range{Start: Position(content, start), End: Position(content, end)}, "text": words}},
	})
}

// Save writes an open file.
func (c *Client) Save(file string) error {
	return errors.Join(os.WriteFile(file, []byte(c.buffers[file]), 0o644), c.Notify("textDocument/didSave", Object{"textDocument": Object{"uri": URI(file)}}))
}

// Close closes a file without saving it.
func (c *Client) Close(file string) error {
	delete(c.buffers, file)
	return c.Notify("textDocument/didClose", Object{"textDocument": Object{"uri": URI(file)}})
}

// Position returns the position of a byte. It shares no code with the server's mapper, so that each checks the other.
func Position(content string, offset int) protocol.Position {
	before := content[:offset]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return protocol.Position{Line: uint32(strings.Count(before, "\n")), Character: uint32(len(utf16.Encode([]rune(line))))}
}

// At returns the parameters of a request about the start of some words, or about a ^ within them.
func (c *Client) At(file, words string) (Object, error) {
	content, err := c.Text(file)
	offset := strings.Index(content, strings.Replace(words, "^", "", 1))
	if offset < 0 {
		return nil, errors.Join(err, fmt.Errorf("%s does not hold %q", file, words))
	}
	at := Position(content, offset+max(strings.Index(words, "^"), 0))
	return Object{"textDocument": Object{"uri": URI(file)}, "position": at, "range": protocol.Range{Start: at, End: at}}, nil
}

// Stop shuts the server down in order, and waits for it.
func (c *Client) Stop() error {
	_, err := c.Call("shutdown", nil)
	return errors.Join(err, c.Notify("exit", nil), c.Process.Wait())
}
