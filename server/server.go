// Package server speaks LSP, and is the only package that knows it. A handler
// takes a snapshot, asks analysis one question and converts the answer.
package server

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/tliron/commonlog"
	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/server/rpc"
)

var log = commonlog.GetLogger("archls.server")

const (
	// exitTimeout gives the cache a moment to be written, but does not wait for a parse that is slow to end.
	exitTimeout = time.Second
	// callTimeout is for the calls that an editor answers by itself, with no user to ask.
	callTimeout = 10 * time.Second
	// parentPause is how often the server looks whether its editor still runs.
	parentPause = 2 * time.Second
)

// session is one client's server.
type session struct {
	ctx        context.Context
	end        context.CancelFunc
	version    string
	dispatcher *rpc.Dispatcher
	// afterIndexing is called once for each folder, when its first check has ended.
	afterIndexing func()
	// editorWatches asks the editor for its file events when first called, and reports whether it agreed.
	editorWatches func() bool
	// client is set by initialize, and not changed after.
	client client
	// state is replaced, never changed, and only by the dispatcher's worker.
	state    atomic.Pointer[state]
	settings atomic.Pointer[settings]
	running  sync.WaitGroup
}

// state is the folders and open documents at one moment.
type state struct {
	folders []*folder
	// documents is keyed by absolute path.
	documents map[string]*document
}

// Serve runs a server until the client exits, and reports whether it shut down in order.
func Serve(ctx context.Context, in io.Reader, out io.Writer, version string, afterIndexing func()) (clean bool) {
	ctx, cancel := context.WithCancel(ctx)
	s := &session{ctx: ctx, end: cancel, version: version, afterIndexing: afterIndexing}
	s.editorWatches = sync.OnceValue(s.registerWatcher)
	s.state.Store(&state{documents: map[string]*document{}})
	s.settings.Store(readSettings())
	s.dispatcher = &rpc.Dispatcher{Initialize: s.initialize, Pin: s.pin, Handler: &protocol.Handler{
		Initialized:                        s.initialized,
		WorkspaceDidChangeWorkspaceFolders: s.didChangeFolders,
		WorkspaceDidChangeConfiguration:    s.didChangeConfiguration,
		WorkspaceDidChangeWatchedFiles:     s.didChangeWatchedFiles,
		WorkspaceExecuteCommand:            s.executeCommand,
		TextDocumentDidOpen:                s.didOpen,
		TextDocumentDidChange:              s.didChange,
		TextDocumentDidSave:                s.didSave,
		TextDocumentDidClose:               s.didClose,
		TextDocumentHover:                  s.hover,
		TextDocumentCodeLens:               s.codeLens,
		TextDocumentReferences:             s.references,
		TextDocumentDefinition:             s.definition,
		TextDocumentCodeAction:             s.codeAction,
		TextDocumentCompletion:             s.completion,
		TextDocumentPrepareCallHierarchy:   s.prepareHierarchy,
		CallHierarchyIncomingCalls:         s.incoming,
		CallHierarchyOutgoingCalls:         s.outgoing,
		TextDocumentDocumentSymbol:         s.documentSymbol,
		WorkspaceSymbol:                    s.workspaceSymbol,
		TextDocumentDocumentLink:           s.documentLink,
		TextDocumentPrepareRename:          s.prepareRename,
		TextDocumentRename:                 s.rename,
		WorkspaceWillRenameFiles:           s.willRenameFiles,
	}}
	clean = s.dispatcher.Serve(ctx, in, out)
	cancel()
	stopped := make(chan struct{})
	go func() { s.running.Wait(); close(stopped) }()
	await(context.Background(), stopped, exitTimeout)
	return clean
}

func (s *session) notify(method string, params any) {
	_ = s.dispatcher.Conn().Notify(s.ctx, method, params) // it fails only if the client is gone
}

// call asks the client something. It must not run on the dispatcher's worker.
func (s *session) call(method string, params any) (json.RawMessage, error) {
	ctx, cancel := context.WithTimeout(s.ctx, callTimeout)
	defer cancel()
	var result json.RawMessage
	err := s.dispatcher.Conn().Call(ctx, method, params, &result)
	return result, err
}

func (s *session) show(kind protocol.MessageType, message string) {
	s.notify(protocol.ServerWindowShowMessage, protocol.ShowMessageParams{Type: kind, Message: literal("archls: " + message)})
}

func (s *session) initialize(params json.RawMessage) (protocol.InitializeResult, error) {
	client, err := readClient(params)
	if err != nil {
		return protocol.InitializeResult{}, err
	}
	s.client = client
	s.settings.Store(readSettings(s.client.Options))
	go s.endWithParent()
	return protocol.InitializeResult{
		Capabilities: s.capabilities(),
		ServerInfo:   &protocol.InitializeResultServerInfo{Name: "archls", Version: &s.version},
	}, nil
}

// endWithParent ends the session once the editor's process is gone. One that cannot be seen
// at the start, as from inside a container, is not watched.
func (s *session) endWithParent() {
	if s.client.ProcessID <= 0 || !isRunning(s.client.ProcessID) {
		return
	}
	for !await(context.Background(), s.ctx.Done(), parentPause) {
		if !isRunning(s.client.ProcessID) {
			s.end()
		}
	}
}

func isRunning(id int) bool {
	process, err := os.FindProcess(id)
	if err != nil {
		return false
	}
	defer func() { _ = process.Release() }() // it was only looked at
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

// capabilities are written by hand: glsp's own guess has nulls where arrays belong.
func (s *session) capabilities() protocol.ServerCapabilities {
	capabilities := protocol.ServerCapabilities{
		TextDocumentSync: protocol.TextDocumentSyncOptions{
			OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: true,
		},
		HoverProvider:           true,
		ReferencesProvider:      true,
		DefinitionProvider:      true,
		CallHierarchyProvider:   true,
		DocumentSymbolProvider:  true,
		WorkspaceSymbolProvider: true,
		DocumentLinkProvider:    &protocol.DocumentLinkOptions{},
		CompletionProvider:      &protocol.CompletionOptions{TriggerCharacters: append([]string{"`", "/", "#"}, quotes...)},
		CodeLensProvider:        &protocol.CodeLensOptions{},
		CodeActionProvider:      true,
		ExecuteCommandProvider:  &protocol.ExecuteCommandOptions{Commands: commandNames()},
		Workspace: &protocol.ServerCapabilitiesWorkspace{
			WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: &protocol.BoolOrString{Value: true}},
		},
	}
	if s.client.takesActionLiterals() {
		capabilities.CodeActionProvider = protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix, protocol.CodeActionKindSource}}
	}
	// An editor that cannot ask first would bring archls the renames of code too.
	if s.client.Capabilities.TextDocument.Rename.PrepareSupport {
		capabilities.RenameProvider = protocol.RenameOptions{PrepareProvider: new(true)}
	}
	if s.client.Capabilities.Workspace.FileOperations.WillRename {
		capabilities.Workspace.FileOperations = &protocol.ServerCapabilitiesWorkspaceFileOperations{WillRename: &protocol.FileOperationRegistrationOptions{
			Filters: []protocol.FileOperationFilter{{Scheme: new("file"), Pattern: protocol.FileOperationPattern{Glob: "**"}}},
		}}
	}
	return capabilities
}

func (s *session) initialized(*glsp.Context, *protocol.InitializedParams) error {
	for _, root := range s.client.roots {
		s.addFolder(root)
	}
	if s.client.Capabilities.Workspace.Configuration {
		go s.pullSettings()
	}
	return nil
}
