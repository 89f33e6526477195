package main

// This file asks a language server for the declarations of each file, and for the definition of every word that is the name of one.

import (
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/sourcegraph/jsonrpc2"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/server/lsptest"
	"github.com/archls/archls/server/rpc"
)

// checker is a running language server.
type checker struct {
	rows
	root    string
	process *exec.Cmd
	conn    *jsonrpc2.Conn
	// idle is sent to when rust-analyzer has loaded the workspace.
	idle chan struct{}

	lines   map[string][]string
	symbols map[declaration]*symbol
	classes map[declaration]*symbol
	names   map[string]bool
	aliases map[string][]string
}

// symbol is a declaration, with the place of its name and what it holds.
type symbol struct {
	declaration
	kind    string
	at      protocol.Position
	members map[string]*symbol
	// memberNames is set for a class of Python, even one that is no target.
	memberNames []string
}

func startChecker(root string, options lsptest.Object, command ...string) (*checker, error) {
	c := &checker{
		rows: rows{}, root: root, process: exec.Command(command[0], command[1:]...), idle: make(chan struct{}, 1),
		lines: map[string][]string{}, symbols: map[declaration]*symbol{}, classes: map[declaration]*symbol{}, names: map[string]bool{}, aliases: map[string][]string{},
	}
	c.process.Dir = root
	out, err := c.process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	in, err := c.process.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := c.process.Start(); err != nil {
		return nil, err
	}
	c.conn = jsonrpc2.NewConn(context.Background(), rpc.NewStream(out, in), jsonrpc2.HandlerWithError(c.handle))
	capabilities := json.RawMessage(`{"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": true}}, "experimental": {"serverStatusNotification": true}}`)
	folders := []protocol.WorkspaceFolder{{URI: lsptest.URI(root), Name: "root"}}
	params := lsptest.Object{"rootUri": lsptest.URI(root), "workspaceFolders": folders, "capabilities": capabilities, "initializationOptions": options}
	if err := c.conn.Call(context.Background(), "initialize", params, nil); err != nil {
		return nil, err
	}
	return c, c.conn.Notify(context.Background(), "initialized", lsptest.Object{})
}

func (c *checker) stop() { _ = c.process.Process.Kill() } // it may have ended by itself

func (c *checker) handle(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
	var status struct{ Quiescent bool }
	if request.Method == "experimental/serverStatus" && json.Unmarshal(*request.Params, &status) == nil && status.Quiescent && len(c.idle) == 0 {
		c.idle <- struct{}{}
	}
	return nil, nil
}

// readFiles takes those with an extension, outside hidden folders and builds.
func (c *checker) readFiles(extension string) error {
	return fs.WalkDir(os.DirFS(c.root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != "." && (strings.HasPrefix(entry.Name(), ".") || path == "target") {
			return fs.SkipDir
		}
		if err != nil || !entry.Type().IsRegular() || filepath.Ext(path) != extension {
			return err
		}
		content, err := os.ReadFile(filepath.Join(c.root, path))
		c.lines[path] = strings.Split(string(content), "\n")
		return err
	})
}

func (c *checker) document(path string) protocol.TextDocumentIdentifier {
	return protocol.TextDocumentIdentifier{URI: lsptest.URI(filepath.Join(c.root, path))}
}

func (c *checker) outline(path string) (outline []protocol.DocumentSymbol, err error) {
	err = c.conn.Call(context.Background(), "textDocument/documentSymbol", protocol.DocumentSymbolParams{TextDocument: c.document(path)}, &outline)
	return outline, err
}

func (c *checker) declare(path, kind string, of protocol.DocumentSymbol) *symbol {
	d := declaration{path, int(of.SelectionRange.Start.Line) + 1, of.Name}
	c.symbols[d], c.names[d.name] = &symbol{declaration: d, kind: kind, at: of.SelectionRange.Start, members: map[string]*symbol{}}, true
	c.add("declares", kind, d.String())
	return c.symbols[d]
}

// ask sends a request about a place, and returns the places of its answer as declarations of a name.
func (c *checker) ask(method, path string, at protocol.Position, name string) ([]declaration, error) {
	var locations []protocol.Location
	params := protocol.TextDocumentPositionParams{TextDocument: c.document(path), Position: at}
	if err := c.conn.Call(context.Background(), "textDocument/"+method, params, &locations); err != nil {
		return nil, err
	}
	var found []declaration
	for _, location := range locations {
		if file, err := filepath.Rel(c.root, lsptest.File(location.URI)); err == nil && c.lines[file] != nil {
			found = append(found, declaration{file, int(location.Range.Start.Line) + 1, name})
		}
	}
	return found, nil
}

var word = regexp.MustCompile(`[A-Za-z_]\w*`)

// use is a word that means a symbol. Line counts from 0, and start is an offset within it.
type use struct {
	symbol      *symbol
	line, start int
}

var renamed = regexp.MustCompile(`\b(\w+) as (\w+)`)

// findAliases notes the other names that imports give to symbols.
func (c *checker) findAliases() {
	for _, lines := range c.lines {
		for _, match := range renamed.FindAllStringSubmatch(strings.Join(lines, "\n"), -1) {
			if name, alias := match[1], match[2]; c.names[name] && !slices.Contains(c.aliases[alias], name) {
				c.aliases[alias] = append(c.aliases[alias], name)
			}
		}
	}
}

// usesIn asks about each word of a file that some symbol bears. relation tells by what stands before it on its line
// whether it uses or implements what it means, or is empty if it does not count.
func (c *checker) usesIn(path string, relation func(before string) string) ([]use, error) {
	var uses []use
	for n, line := range c.lines[path] {
		for _, match := range word.FindAllStringIndex(line, -1) {
			name, before := line[match[0]:match[1]], line[:match[0]]
			at := protocol.Position{Line: uint32(n), Character: uint32(len(utf16.Encode([]rune(before))))}
			own := c.symbols[declaration{path, n + 1, name}]
			if (!c.names[name] && c.aliases[name] == nil) || relation(before) == "" {
				continue
			}
			found, err := c.ask("definition", path, at, name)
			if err != nil {
				return nil, err
			}
			for _, d := range found {
				isDeclaration := own != nil && own.at == at && relation(before) == "uses"
				if s := c.symbolAt(d); s != nil && s != own && !isDeclaration {
					c.add(relation(before), s.String(), path)
					uses = append(uses, use{s, n, match[0]})
				}
			}
		}
	}
	return uses, nil
}

func (c *checker) symbolAt(d declaration) *symbol {
	for _, name := range append([]string{d.name}, c.aliases[d.name]...) {
		if s := c.symbols[declaration{d.path, d.line, name}]; s != nil {
			return s
		}
	}
	return nil
}
